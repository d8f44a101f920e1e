package vm

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Declare makes a round's declarations: the requests, and what their tactics say for those whom follows picks,
// who must have no request. The others pass. It gives, for each request, why it was refused and left out, or nil.
// That list is valid until the next call.
func (m *Machine) Declare(requests []*Request, follows func(who int) bool) []*Refusal {
	if follows != nil {
		m.declareByTactics(follows)
	}
	book := m.plans
	book.refusals = zeroed(book.refusals, len(requests))
	book.declared = zeroed(book.declared, len(requests))
	refusals, declarations := book.refusals, book.declared
	for i, r := range requests {
		var args []int64
		if args, refusals[i] = m.Vet(r); refusals[i] == nil {
			declarations[i] = m.plans.declaration(r.Maneuver, args, m.plans.answerID(r.Answers), 0)
			refusals[i] = m.refuseExtra(declarations[i])
		}
		if refusals[i] == nil {
			m.addToPlan(declarations[i])
		}
	}
	// A default may read the declarations, so it is worked out again now that those after it are in view.
	if len(requests) > 1 {
		for i, r := range requests {
			if args, refusal := m.Vet(r); refusals[i] == nil && refusal == nil {
				declarations[i] = m.plans.declaration(r.Maneuver, args, declarations[i].answers, 0)
			}
		}
		m.replan(declarations, refusals)
	}
	// Each is tested with all the others in view, and only then are the illegal ones taken out.
	for i, d := range declarations {
		if refusals[i] == nil && !m.isLegal(d) {
			refusals[i] = m.refusal
		}
	}
	m.replan(declarations, refusals)
	m.assignPhases()
	m.Write(cellPlace, declaring+1)
	return refusals
}

// zeroed gives n zero values, in the room of an earlier list if they fit.
func zeroed[T any](room []T, n int) []T {
	room = slices.Grow(room[:0], n)[:n]
	clear(room)
	return room
}

// replan makes the plans of those who have made requests hold just the ones that aren't refused.
func (m *Machine) replan(declarations []*declaration, refusals []*Refusal) {
	for _, d := range declarations {
		if d != nil {
			m.setOf(m.rules.plan, int(d.args[0]), 0)
		}
	}
	for i, d := range declarations {
		if refusals[i] == nil {
			m.addToPlan(d)
		}
	}
}

// lastDeclared gives the actor, targets and options of the last declaration that who has made.
func (m *Machine) lastDeclared(who int) []int64 {
	plan := m.planOf(who)
	return plan[len(plan)-1].args
}

// Actions is how many maneuvers a combatant may declare in a round.
func (m *Machine) Actions(who int) int {
	play := &m.rules.Program.Play
	actions := m.evaluate(play.Actions, []*program.Var{play.Who}, []int64{int64(who)})
	if actions > limits.Actions {
		fail(play.Actions.Span, "give fewer", "%s has %d actions in a round: the limit is %d", m.Entrants[who].Name, actions, limits.Actions)
	}
	return int(max(actions, 0))
}

func (d *declaration) takesAction() bool { return d.maneuver != nil && !d.maneuver.Free }

// refuseExtra refuses a declaration that its actor has no action for, or a free one that he has made already.
func (m *Machine) refuseExtra(d *declaration) *Refusal {
	who, spent := int(d.args[0]), 0
	for _, earlier := range m.planOf(who) {
		if earlier.takesAction() {
			spent++
		} else if d.maneuver != nil && earlier.maneuver == d.maneuver && (len(d.maneuver.Params) == 0 || earlier.args[1] == d.args[1]) {
			return &Refusal{By: RefusedRepeat, Reason: m.Entrants[who].Name + " has already declared that this round", Span: d.maneuver.Span}
		}
	}
	if d.takesAction() && spent >= m.Actions(who) {
		reason := fmt.Sprintf("%s has no action left, of %d in a round", m.Entrants[who].Name, m.Actions(who))
		return &Refusal{By: RefusedActions, Reason: reason, Span: m.rules.Program.Play.Span}
	}
	return nil
}

func (m *Machine) isLegal(d *declaration) bool {
	if d.maneuver == nil {
		return true
	}
	if d.vet == nil {
		d.vet = m.code.vetProc(d.maneuver, inFull, numbers(d.args), nil)
	}
	return m.call(d.vet, d.args) != 0
}

// declareByTactics hides each plan until all are made, so that the order of the combatants doesn't matter.
func (m *Machine) declareByTactics(follows func(who int) bool) {
	var room [largestCast]int64
	plans := room[:0]
	for who := range m.n {
		if follows(who) && m.Defeat(who) == nil {
			for left := m.Actions(who); left > 0; {
				s := m.stageFor(&m.stages.declare, who, declareOne)
				if m.call(s.Proc, s.Args) == 0 {
					break
				}
				if plan := m.planOf(who); plan[len(plan)-1].takesAction() {
					left--
				}
			}
		}
		plans = append(plans, m.of(m.rules.plan, who))
		m.setOf(m.rules.plan, who, 0)
	}
	for who, plan := range plans {
		m.setOf(m.rules.plan, who, plan)
	}
}

// declareOne adds a tactic's first legal line to its actor's plan, and returns 0 if he passes instead.
func declareOne(m *Machine, who int) *Proc {
	return m.aboutTactic("declare", who, func(b *builder, tactic *program.Tactic, who operand) {
		b.tactic(tactic, who, toResolve, func(line *program.Line, args []operand, next *label) {
			added := b.native(yesOrNo, func(m *Machine, args []int64) int64 {
				return truth(m.tryToAdd(m.plans.declaration(line.Maneuver, args, m.plans.answerID(line.Answers), 0))).offset
			}, args...)
			b.jumpIf(added, false, next)
			b.leave(truth(line.Maneuver != nil))
		})
	})
}

// tryToAdd adds d to its actor's plan if all the plan is then legal.
func (m *Machine) tryToAdd(d *declaration) bool {
	if !d.takesAction() && m.refuseExtra(d) != nil {
		return false
	}
	who := int(d.args[0])
	before := m.of(m.rules.plan, who)
	m.addToPlan(d)
	plan := m.planOf(who)
	for i, declared := range slices.Backward(plan) {
		if (i == 0 || plan[i-1] != declared) && !m.isLegal(declared) {
			m.setOf(m.rules.plan, who, before)
			return false
		}
	}
	return true
}

func (m *Machine) assignPhases() {
	for who := range m.n {
		phased := int64(0)
		for _, d := range m.planOf(who) {
			phase := int64(1)
			if d.maneuver != nil && d.maneuver.Phase != nil {
				phase = m.evaluate(d.maneuver.Phase, m.rules.vars[d.maneuver], d.args)
			}
			phased = m.plans.extend(phased, m.plans.declaration(d.maneuver, d.args, d.answers, max(phase, 1)))
		}
		m.setOf(m.rules.plan, who, phased)
	}
}
