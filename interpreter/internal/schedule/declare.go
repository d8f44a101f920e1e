package schedule

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

func (r *rounds) Submit(d Decision) (vm.Call, []*runtime.Refusal) {
	if len(d.Requests) == 1 && d.Requests[0].Effect != nil {
		args, _ := d.Requests[0].Vet(r.Runtime)
		return d.Requests[0].Call(r.Runtime, args), zeroed(&r.refusals, 1)
	}
	if d.Follows != nil {
		r.declareByTactics(d)
	}
	refusals := r.declare(d.Requests)
	r.assignPhases()
	r.State.Write(state.Place, declared)
	return r.Auto(), refusals
}

func (r *rounds) Consider(requests ...*Request) ([]int64, *runtime.Refusal) {
	last := requests[len(requests)-1]
	if last.Effect != nil {
		return last.Vet(r.Runtime)
	}
	defer r.State.Rewind(len(r.State.Journal))
	if m := last.Maneuver; m != nil && len(requests) > 1 { // most refusals don't depend on what else is declared
		vet := r.Cached(m, func() *vm.Proc { return vetProc(r.Code(), m, compile.ToResolve, nil, nil) })
		if r.Value(vet, last.arguments(r.Runtime)...) == 0 {
			return nil, r.Refusal
		}
	}
	if refusal := r.declare(requests)[len(requests)-1]; refusal != nil {
		return nil, refusal
	}
	return r.declarations[len(requests)-1].Args, nil
}

func (r *rounds) Allows(requests ...*Request) bool {
	defer r.State.Rewind(len(r.State.Journal))
	return !slices.ContainsFunc(r.declare(requests), func(refusal *runtime.Refusal) bool { return refusal != nil })
}

func (r *rounds) Actions(who int) int { return actionsOf(r.Runtime, who) }

// declare adds requests to their actors' plans. It returns, for each, why it was refused and left out, or nil.
func (r *rounds) declare(requests []*Request) []*runtime.Refusal {
	refusals, declarations := zeroed(&r.refusals, len(requests)), zeroed(&r.declarations, len(requests))
	for i, q := range requests {
		args, refusal := q.Vet(r.Runtime)
		if refusal == nil {
			declarations[i] = r.Plans.Declaration(q.Maneuver, args, r.Plans.AnswersID(q.Answers), 0)
			refusal = refuseExtra(r.Runtime, declarations[i])
		}
		if refusal == nil {
			addToPlan(r.Runtime, declarations[i])
		}
		refusals[i] = refusal
	}
	// A default may read the declarations, so it is worked out again now that those after it are in view.
	stale := false
	for i := 0; i < len(requests) && len(requests) > 1; i++ {
		q := requests[i]
		if args, refusal := q.Vet(r.Runtime); refusals[i] == nil && refusal == nil && !slices.Equal(args, declarations[i].Args) {
			declarations[i], stale = r.Plans.Declaration(q.Maneuver, args, declarations[i].Answers, 0), true
		}
	}
	if stale {
		r.replan()
	}
	// Each is tested with all the others in view, and only then are the illegal ones taken out.
	for i, d := range declarations {
		if refusals[i] == nil && !isLegal(r.Runtime, d) {
			refusals[i], stale = r.Refusal, true
		}
	}
	if stale {
		r.replan()
	}
	return refusals
}

// zeroed sets a list to n zero values, reusing its storage.
func zeroed[T any](list *[]T, n int) []T {
	*list = slices.Grow((*list)[:0], n)[:n]
	clear(*list)
	return *list
}

// replan makes the plans of those who have made requests hold just the ones that aren't refused.
func (r *rounds) replan() {
	for _, d := range r.declarations {
		if d != nil {
			r.State.SetOf(r.State.Layout.Plan, int(d.Args[0]), 0)
		}
	}
	for i, d := range r.declarations {
		if r.refusals[i] == nil {
			addToPlan(r.Runtime, d)
		}
	}
}

func addToPlan(r *compile.Runtime, d *state.Declaration) {
	plan, who := r.State.Layout.Plan, int(d.Args[0])
	r.State.SetOf(plan, who, r.Plans.Extend(r.State.Of(plan, who), d))
}

func takesAction(d *state.Declaration) bool { return d.Maneuver != nil && !d.Maneuver.Free }

// refuseExtra refuses a declaration that its actor has no action for, or a free one that he has made already.
func refuseExtra(r *compile.Runtime, d *state.Declaration) *runtime.Refusal {
	who, m, spent := int(d.Args[0]), d.Maneuver, int64(0)
	name := r.Entrants[who].Name
	for _, earlier := range r.PlanOf(who) {
		if takesAction(earlier) {
			spent += Cost(r, earlier.Maneuver, earlier.Args)
		} else if m != nil && earlier.Maneuver == m && (len(m.Params) == 0 || earlier.Args[1] == d.Args[1]) {
			return &runtime.Refusal{By: runtime.RefusedRepeat, Reason: name + " has already declared that this round", Span: m.Span}
		}
	}
	if !takesAction(d) {
		return nil
	}
	if cost, actions := Cost(r, m, d.Args), int64(actionsOf(r, who)); cost > actions-spent {
		reason := fmt.Sprintf("%s, of %d in a round", runtime.TooCostly(name, cost, actions-spent), actions)
		late := m.Cost != nil && m.Cost.Op != program.Const
		return &runtime.Refusal{By: runtime.RefusedActions, Reason: reason, Span: r.Rules().Program.Play.Span, Late: late}
	}
	return nil
}

func isLegal(r *compile.Runtime, d *state.Declaration) bool {
	if d.Maneuver == nil {
		return true
	}
	c := compiledFor(d)
	if c.vet == nil {
		c.vet = vetProc(r.Code(), d.Maneuver, compile.InFull, d.Args, nil)
	}
	return r.Value(c.vet, d.Args...) != 0
}

// declareByTactics hides each plan until all are made, so that the order of the combatants doesn't matter.
func (r *rounds) declareByTactics(d Decision) {
	s, plans := &r.State, zeroed(&r.hidden, r.State.N)
	const hasRequest = -1
	for _, q := range d.Requests {
		plans[q.ActorIn(r.Runtime)] = hasRequest
	}
	for who := range plans {
		if plans[who] != hasRequest && d.Follows(who) && r.Defeat(who) == nil {
			r.declareByTactic(who)
		}
		plans[who] = s.Of(s.Layout.Plan, who)
		s.SetOf(s.Layout.Plan, who, 0)
	}
	for who, plan := range plans {
		s.SetOf(s.Layout.Plan, who, plan)
	}
}

func (r *rounds) declareByTactic(who int) {
	find := func() *vm.Proc { return r.TacticProc("declare", who, declareOne) }
	for left := r.Actions(who); left > 0 && r.Run(r.callFor(who, &r.tactics, find)) != 0; {
		plan := r.PlanOf(who)
		left -= int(Cost(r.Runtime, plan[len(plan)-1].Maneuver, plan[len(plan)-1].Args))
	}
}

// declareOne compiles the adding of a tactic's first legal line to its actor's plan. It returns 0 if he passes instead.
func declareOne(b *compile.Builder, tactic *program.Tactic, who asm.Operand) {
	b.Tactic(tactic, who, compile.ToResolve, func(line *program.Line, args []asm.Operand, next *asm.Label) {
		added := b.Native(asm.Boolean, func(r *compile.Runtime, args []int64) int64 {
			return program.Truth(tryToAdd(r, r.Plans.Declaration(line.Maneuver, args, r.Plans.AnswersID(line.Answers), 0)))
		}, args...)
		b.JumpIf(added, false, next)
		b.Return(asm.Truth(line.Maneuver != nil))
	})
}

// tryToAdd adds d to its actor's plan, which has an action left, if all the plan is then legal.
func tryToAdd(r *compile.Runtime, d *state.Declaration) bool {
	if (!takesAction(d) || d.Maneuver.Cost != nil) && refuseExtra(r, d) != nil {
		return false
	}
	who := int(d.Args[0])
	before := r.State.Of(r.State.Layout.Plan, who)
	addToPlan(r, d)
	plan := r.PlanOf(who)
	for i, declared := range slices.Backward(plan) {
		if (i == 0 || plan[i-1] != declared) && !isLegal(r, declared) {
			r.State.SetOf(r.State.Layout.Plan, who, before)
			return false
		}
	}
	return true
}

func (r *rounds) assignPhases() {
	for who := range r.State.N {
		phased := int64(0)
		for _, d := range r.PlanOf(who) {
			phase := int64(1)
			if m := d.Maneuver; m != nil && m.Phase != nil {
				phase = r.Evaluate(m.Phase, r.Rules().Facts.Maneuvers[m].Vars, d.Args...)
			}
			phased = r.Plans.Extend(phased, r.Plans.InPhase(d, max(phase, 1)))
		}
		r.State.SetOf(r.State.Layout.Plan, who, phased)
	}
}
