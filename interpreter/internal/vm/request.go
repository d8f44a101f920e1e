package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Request is an action compiled for one Code, ready to be asked for any number of times.
type Request struct {
	*program.Action
	exprs    []*program.Expr // the actor, the arguments and the options; nil for an option left to its default
	compiled []*Proc         // for those of exprs that aren't constant
	vet, act *Proc
	// turn, if set, is the action with all of its turn, and constants are its arguments.
	turn      *Proc
	constants []int64
}

// Prepare compiles an action.
func (c *Code) Prepare(action *program.Action) *Request {
	r := &Request{Action: action, exprs: slices.Concat(action.Args, action.Options)}
	if action.Effect == nil {
		r.exprs = slices.Insert(r.exprs, 0, action.Actor)
	}
	r.compiled = make([]*Proc, len(r.exprs))
	for i, e := range r.exprs {
		if e != nil && e.Op != program.Const {
			r.compiled[i] = c.Expression(e)
		}
	}
	var known []operand // the actor and the targets, as far as they are constants
	for _, e := range r.exprs[:len(r.exprs)-len(action.Options)] {
		if e.Op != program.Const || c.folded {
			break
		}
		known = append(known, number(e.Value))
	}
	switch m := action.Maneuver; {
	case action.Effect != nil:
		r.act = c.proc("call "+action.Effect.Name, context{}, typesOf(action.Effect.Params...), nil, func(b *builder, args []operand) {
			b.together(func() { b.call(action.Effect, args) })
			b.finishAction()
		})
	case c.rules.Program.Play.Rounds && m != nil:
		r.vet = c.vetProc(m, toResolve, known, action.Options)
	case m != nil:
		r.vet, r.act = c.vetProc(m, inFull, known, action.Options), c.actProc(m, known)
		if c.cast != nil && c.mode.Use == Playing && r.Answers == nil && !slices.ContainsFunc(r.compiled, func(p *Proc) bool { return p != nil }) {
			r.turn, r.constants = c.turnProc(m, known, action.Options), (&Machine{}).arguments(r)
		}
	}
	return r
}

func (b *builder) finishAction() {
	if b.mode.Answers {
		b.store(b.global(cellAnswers), number(0))
	}
	b.judge(nil)
}

// vetProc tests a maneuver whose options are given except where options has a nil; with no list, all are given.
// If it is legal the procedure returns 1, and leaves all its arguments in Machine.args.
func (c *Code) vetProc(m *program.Maneuver, how scrutiny, known []operand, options []*program.Expr) *Proc {
	type key struct {
		maneuver *program.Maneuver
		how      scrutiny
		omitted  string
	}
	omitted := omissions(m, options)
	return c.proc(key{m, how, string(omitted)}, context{}, typesOf(varsOf(m)...), known, func(b *builder, args []operand) {
		b.skippable(func(refused *label) {
			args = vetting{builder: b, maneuver: m, refused: refused, tells: true}.vetArguments(how, args, omitted)
			if slices.Contains(omitted, 1) {
				b.do(func(m *Machine, resolved []int64) { copy(m.args, resolved) }, args...)
			}
			b.leave(number(1))
		})
	})
}

// omissions has a 1 for each option that is left to its default.
func omissions(m *program.Maneuver, options []*program.Expr) []byte {
	omitted := make([]byte, len(m.Options))
	for i, option := range options {
		omitted[i] = byte(truth(option == nil).offset)
	}
	return omitted
}

// turnProc is the stages of Do in one, for a fight that is between turns. It returns 1 if the action is refused.
func (c *Code) turnProc(m *program.Maneuver, known []operand, options []*program.Expr) *Proc {
	type key struct {
		turn    *program.Maneuver
		omitted string
	}
	omitted := omissions(m, options)
	return c.proc(key{m, string(omitted)}, context{}, typesOf(varsOf(m)...), known, func(b *builder, args []operand) {
		b.skippable(func(refused *label) {
			b.inTurn(args[0], !b.rules.extraActions, func(t turn) {
				t.approach()
				t.begin()
				b.jumpIf(b.load(spot{b.rules.fallen, t.who}), true, refused)
				t.act(m, vetting{builder: b, maneuver: m, refused: refused}.vetArguments(inFull, args, omitted))
				t.mayEndFight(0, b.judge)
				if t.countsActions() {
					b.jumpIf(b.load(b.global(cellActions)), true, t.over)
				}
				t.end()
			})
			b.leave(number(0))
		})
		b.leave(number(1))
	})
}

// actProc takes a legal action in turns. Its first arguments may be known.
func (c *Code) actProc(m *program.Maneuver, known []operand) *Proc {
	type key struct{ act *program.Maneuver }
	types := oneCombatant
	if m != nil {
		types = typesOf(varsOf(m)...)
	}
	return c.proc(key{m}, context{}, types, known, func(b *builder, args []operand) {
		turn{builder: b, who: args[0]}.act(m, args)
		b.finishAction()
	})
}

// arguments evaluates a request's arguments into Machine.args.
func (m *Machine) arguments(r *Request) []int64 {
	m.args = m.args[:0]
	for i := range r.exprs {
		m.args = append(m.args, m.argument(r, i))
	}
	return m.args
}

func (m *Machine) argument(r *Request, i int) int64 {
	switch {
	case r.compiled[i] != nil:
		return m.Value(r.compiled[i])
	case r.exprs[i] != nil:
		return r.exprs[i].Value
	}
	return 0
}

// Actor is who makes a request that isn't for an effect.
func (m *Machine) Actor(r *Request) int { return int(m.argument(r, 0)) }

// Vet tests a maneuver or a pass in turns. If it is legal, it gives the actor, the targets and the options.
func (m *Machine) Vet(r *Request) ([]int64, *Refusal) {
	if m.arguments(r); r.vet != nil && m.call(r.vet, m.args) == 0 {
		return nil, m.refusal
	}
	return m.args, nil
}

// Act gives the stage for an effect at any time, or in turns for an action of the open turn.
// If the action is refused, the stage is a pass in its place.
func (m *Machine) Act(r *Request) (Stage, *Refusal) {
	args, refusal := m.Vet(r)
	if refusal != nil || r.act == nil {
		return Stage{m.cached("pass", func() *Proc { return m.code.actProc(nil, nil) }), m.args[:1]}, refusal
	}
	if len(r.Answers) > 0 {
		m.Write(cellAnswers, m.plans.answerID(r.Answers))
	}
	if m.code.folded && r.Maneuver != nil {
		return Stage{m.code.actProc(r.Maneuver, numbers(args)), args}, nil
	}
	return Stage{r.act, args}, nil
}

// OptionRange gives the ends of what an option of a request can be; an open end is the lowest or the highest int64.
// It reports false if the request is refused before its options are read.
func (m *Machine) OptionRange(r *Request, option int) (low, high int64, ok bool) {
	options := slices.Clone(r.Options)
	for i, o := range r.Maneuver.Options {
		if o.Default == nil {
			options[i] = r.Actor // any expression marks it as given, and it reads as 0 if it wasn't
		}
	}
	if m.call(m.code.vetProc(r.Maneuver, toResolve, nil, options), m.arguments(r)) == 0 {
		return 0, 0, false
	}
	o := r.Maneuver.Options[option]
	low, high = m.choicesOf(o.Var.Type, o.Range, m.rules.vars[r.Maneuver], m.args)
	return low, high, true
}
