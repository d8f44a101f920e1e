package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/narrate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Runtime is one fight's machine, with all else that its code can reach. It is that machine's Host, so it must not be
// copied once Use has been called. It is not safe for concurrent use.
type Runtime struct {
	vm.Machine
	// Entrants give the combatants' ids, names, sides and tactics. Clones share them, so they are never changed in place.
	Entrants program.Entrants
	// Automatic says that tactics are playing the fight, so that the default one answers choices for those who have none.
	Automatic bool
	// Terse leaves the Reason out of a Refusal, which then takes no allocation.
	Terse bool
	// Ask gives the value of a stat that Mode.Asked names.
	Ask func(stat *state.Plane, who, with int) int64
	// Adviser answers the choices of those whose tactic is program.Best.
	Adviser Adviser
	// Free says, with Mode.OpenChoices, whose choices are open.
	Free []bool
	// Focus, counted from 1, is in rounds the only combatant whose outcomes are wanted. The round then stops after his last phase,
	// and nobody else's maneuver is made in that phase, since its changes would land too late to matter.
	Focus int

	Log     narrate.Log
	Plans   state.Plans
	Tallies []int32           // with Mode.Tally: the outcomes so far, which Rules.Tally decodes
	Covered map[dsl.Span]bool // with Mode.Cover
	Refusal *Refusal          // why the last action that was vetted is not legal
	Args    []int64           // scratch for the arguments of the next call

	code       *Code
	dealer     Dealer
	candidates []int            // of the draw by lot that is under way
	procs      map[any]*vm.Proc // spares looking in the Code, whose cache takes a lock
}

// Use sets the code that runs the fight, between steps.
func (r *Runtime) Use(code *Code) {
	r.Host, r.code, r.procs, r.Plans = r, code, nil, state.NewPlans()
	r.Pools = &code.Rules.poolTable
	r.Log.Start(&r.State, r.Entrants, code.Mode.Explain)
	r.SetDealer(r.dealer)
	if code.Mode.Cover && r.Covered == nil {
		r.Covered = map[dsl.Span]bool{}
	}
}

// Code is the code that runs the fight.
func (r *Runtime) Code() *Code { return r.code }

// Rules are the fight's rules.
func (r *Runtime) Rules() *Rules { return r.code.Rules }

// Cached returns the procedure that this fight keeps under a name, calling find the first time.
func (r *Runtime) Cached(name any, find func() *vm.Proc) *vm.Proc {
	p := r.procs[name]
	if p == nil {
		if r.procs == nil {
			r.procs = map[any]*vm.Proc{}
		}
		p = find()
		r.procs[name] = p
	}
	return p
}

// Evaluate returns the value of an expression of the program, which reads vars and cannot roll.
func (r *Runtime) Evaluate(e *program.Expr, vars []*program.Var, args ...int64) int64 {
	if e.Op == program.Const {
		return e.Value
	}
	p := r.procs[e]
	if p == nil {
		vars := slices.Clone(vars) // so that the caller's needn't be on the heap
		p = r.Cached(e, func() *vm.Proc {
			return r.code.proc(e, context{pure: true}, program.TypesOf(vars...), nil, func(b *Builder, args []asm.Operand) {
				b.bind(vars, args)
				b.Return(b.Value(e))
			})
		})
	}
	return r.Value(p, args...)
}

// Range returns the ends of what a value can be: those of a bool or an enum, or else of a range that reads vars.
func (r *Runtime) Range(t program.Type, within program.Range, vars []*program.Var, args []int64) (low, high int64) {
	switch t.Kind {
	case program.Bool:
		return 0, 1
	case program.Member:
		return 1, int64(len(t.Enum.Members))
	default:
		evaluate := func(e *program.Expr) int64 { return r.Evaluate(e, vars, args[:len(vars)]...) }
		return endsOf(within, program.NoMin, program.NoMax, evaluate)
	}
}

// endsOf evaluates the ends of a range, or returns low and high for those that are open.
func endsOf[T any](r program.Range, low, high T, evaluate func(*program.Expr) T) (T, T) {
	if r.Min != nil {
		low = evaluate(r.Min)
	}
	if r.Max != nil {
		high = evaluate(r.Max)
	}
	return low, high
}

// TacticOf returns what a combatant follows when he is played automatically. With none at all, he passes.
func (r *Runtime) TacticOf(who int) *program.Tactic {
	if tactics := r.Rules().Program.Tactics; r.Entrants[who].Tactic == nil && len(tactics) > 0 {
		return tactics[0]
	}
	return r.Entrants[who].Tactic
}

// PlanOf lists what a combatant has declared in this round.
func (r *Runtime) PlanOf(who int) []*state.Declaration {
	return r.Plans.List(r.State.Of(r.State.Layout.Plan, who))
}

// Defeat returns what has defeated a combatant, or nil.
func (r *Runtime) Defeat(who int) *program.Function {
	if defeat := r.State.Of(r.State.Layout.Defeat, who); defeat != 0 {
		return r.State.Layout.Defeats[defeat-1]
	}
	return nil
}

// Survivor returns the first combatant who is undefeated, or program.Nobody.
func (r *Runtime) Survivor() int {
	for who := range r.State.N {
		if r.Defeat(who) == nil {
			return who
		}
	}
	return program.Nobody
}

// FindOver ends the fight when at most one side is left, unless that side is all there ever was, or the host says when it ends.
func (r *Runtime) FindOver() {
	s, over := &r.State, true
	if s.Cells[state.HostsEnd] != 0 {
		return
	}
	if survivor := r.Survivor(); survivor != program.Nobody {
		side, rivals := s.Of(s.Layout.Side, survivor), false
		for who := range s.N {
			if s.Of(s.Layout.Side, who) != side {
				rivals, over = true, over && r.Defeat(who) != nil
			}
		}
		over = over && rivals
	}
	s.Write(state.Over, program.Truth(over && s.N > 0))
}
