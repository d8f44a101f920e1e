package schedule

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Request is an action compiled for one Code, ready to be asked for any number of times. Goroutines may share it.
type Request struct {
	*program.Action
	// constants are the actor, the arguments and the options, with 0 for each that is computed or left to its default.
	constants []int64
	computed  []*vm.Proc              // for each of those, or nil if none is computed
	resolve   atomic.Pointer[vm.Proc] // for OptionRange
	vet, act  *vm.Proc
	// last is, in specialized code, the call that was compiled for the arguments that it last had.
	last atomic.Pointer[vm.Call]
	// fused is its latest WholeTurn, and misses counts the times that that did not serve.
	fused  atomic.Pointer[wholeTurn]
	misses atomic.Int64
}

// Prepare compiles an action.
func Prepare(code *compile.Code, action *program.Action) *Request {
	exprs := slices.Concat(action.Args, action.Options)
	if action.Effect == nil {
		exprs = slices.Insert(exprs, 0, action.Actor)
	}
	q := &Request{Action: action, constants: make([]int64, len(exprs))}
	for i, e := range exprs {
		switch {
		case e == nil:
		case e.Op == program.Const:
			q.constants[i] = e.Value
		default:
			if q.computed == nil {
				q.computed = make([]*vm.Proc, len(exprs))
			}
			q.computed[i] = code.Expression(e)
		}
	}
	var known []int64
	if q.computed == nil {
		known = q.constants[:len(exprs)-len(action.Options)]
	}
	switch m, inRounds := action.Maneuver, code.Rules.Program.Play.Rounds; {
	case action.Effect != nil:
		q.act = effectProc(code, action.Effect)
	case inRounds && m != nil:
		q.vet = vetProc(code, m, compile.ToResolve, known, action.Options)
	case m != nil:
		q.vet, q.act = vetProc(code, m, compile.InFull, known, action.Options), actProc(code, m, known)
	case !inRounds:
		q.act = actProc(code, nil, known)
	}
	return q
}

func effectProc(code *compile.Code, effect *program.Function) *vm.Proc {
	type name struct{ called *program.Function }
	return code.Proc(name{effect}, program.TypesOf(effect.Params...), nil, func(b *compile.Builder, args []asm.Operand) {
		b.Together(func() { b.Effect(effect, args) })
		forgetAnswers(b)
		b.Judge(nil)
	})
}

// vetProc returns the procedure that tests a maneuver whose options are given except where options has a nil. With no list,
// all are given. If the maneuver is legal, the procedure returns 1 and leaves all its arguments in Runtime.Args.
func vetProc(code *compile.Code, m *program.Maneuver, how compile.Scrutiny, known []int64, options []*program.Expr) *vm.Proc {
	type name struct {
		maneuver *program.Maneuver
		how      compile.Scrutiny
		omitted  string
	}
	omitted := make([]byte, len(m.Options))
	for i, option := range options {
		omitted[i] = byte(program.Truth(option == nil))
	}
	return code.Proc(name{m, how, string(omitted)}, program.TypesOf(m.Vars()...), known, func(b *compile.Builder, args []asm.Operand) {
		b.Block(func(refused *asm.Label) {
			combatants, given := args[:1+len(m.Params)], args[1+len(m.Params):]
			resolved := b.Maneuver(m).Vet(combatants, compile.Vetting{
				Scrutiny: how, Refused: refused, SetsRefusal: true,
				Option: func(at int) (asm.Operand, bool) { return given[at], omitted[at] == 0 },
			})
			if slices.Contains(omitted, 1) {
				b.Do(func(r *compile.Runtime, resolved []int64) { copy(r.Args, resolved) }, resolved...)
			}
			b.Return(one)
		})
	})
}

// vetInPlace compiles Vet for a request whose arguments are constants. It goes to a label without saying why it is refused.
func (q *Request) vetInPlace(b *compile.Builder, refused *asm.Label) []asm.Operand {
	combatants := asm.Consts(q.constants[:1+len(q.Args)])
	if q.Maneuver == nil {
		return combatants
	}
	b.JumpIf(b.Defeated(combatants[0]), true, refused)
	return b.Maneuver(q.Maneuver).Vet(combatants, compile.Vetting{Refused: refused, Option: func(at int) (asm.Operand, bool) {
		return asm.Const(q.constants[len(combatants)+at]), q.Options[at] != nil
	}})
}

// SameMove reports whether two requests, whose arguments are constants, differ at most in their options.
func (q *Request) SameMove(other *Request) bool {
	combatants := 1 + len(q.Args)
	return q.Maneuver == other.Maneuver && slices.Equal(q.constants[:combatants], other.constants[:combatants])
}

// Key is the same for two requests whose arguments are constants if they are written alike.
func (q *Request) Key() string {
	if q.Maneuver == nil {
		return fmt.Sprint(q.constants)
	}
	given := make([]bool, len(q.Options))
	for i, option := range q.Options {
		given[i] = option != nil
	}
	return fmt.Sprint(q.Maneuver.Name, q.constants, given)
}

// arguments evaluates the request's arguments into Runtime.Args.
func (q *Request) arguments(r *compile.Runtime) []int64 {
	r.Args = append(r.Args[:0], q.constants...)
	for i, p := range q.computed {
		if p != nil {
			r.Args[i] = r.Value(p)
		}
	}
	return r.Args
}

// ActorIn returns who makes the request, which isn't for an effect.
func (q *Request) ActorIn(r *compile.Runtime) int {
	if q.computed != nil && q.computed[0] != nil {
		return int(r.Value(q.computed[0]))
	}
	return int(q.constants[0])
}

// Vet tests the request by itself, and in rounds only as far as working out its options needs.
// If it is legal, the result is its actor, its targets and its options.
func (q *Request) Vet(r *compile.Runtime) ([]int64, *runtime.Refusal) {
	args := q.arguments(r)
	if q.vet != nil && r.Value(q.vet, args...) == 0 {
		return nil, r.Refusal
	}
	return args, nil
}

// Call returns what carries out an effect at any time, or in turns an action of the open turn, given what Vet returned.
func (q *Request) Call(r *compile.Runtime, args []int64) vm.Call {
	if len(q.Answers) > 0 {
		r.State.Write(state.Answers, r.Plans.AnswersID(q.Answers))
	}
	if r.Code().Specialized() && q.Maneuver != nil {
		last := q.last.Load()
		if last == nil || !slices.Equal(last.Args, args) {
			known := args
			if r.Code().Mode.ManyActions {
				known = args[:1+len(q.Args)]
			}
			last = &vm.Call{Proc: actProc(r.Code(), q.Maneuver, known), Args: slices.Clone(args)}
			q.last.Store(last)
		}
		return *last
	}
	return vm.Call{Proc: q.act, Args: args}
}

// OptionRange returns the ends of what one of the request's options can be, with program.NoMin or NoMax for an open end.
// It reports false if the request is refused before its options are read.
func (q *Request) OptionRange(r *compile.Runtime, option int) (low, high int64, ok bool) {
	if q.resolve.Load() == nil {
		options := slices.Clone(q.Options)
		for i, o := range q.Maneuver.Options {
			if o.Default == nil {
				options[i] = q.Actor // any expression marks it as given, and it reads as 0 if it wasn't
			}
		}
		q.resolve.Store(vetProc(r.Code(), q.Maneuver, compile.ToResolve, nil, options))
	}
	if r.Value(q.resolve.Load(), q.arguments(r)...) == 0 {
		return 0, 0, false
	}
	o := q.Maneuver.Options[option]
	low, high = r.Range(o.Var.Type, o.Range, r.Rules().Facts.Maneuvers[q.Maneuver].Vars, r.Args)
	return low, high, true
}
