package best

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// An Alternative is one thing that a combatant can do at a decision: an action, or in rounds his declarations.
type Alternative struct {
	Actions []*program.Action // empty for a pass in rounds
	P       float64           // that best play does this
	Value   float64           // his side's chance of winning if he does, with a draw worth a half
}

// ErrNoDecision says that a combatant has nothing to decide.
var ErrNoDecision = errors.New("it is not for this combatant to decide now")

// Choices returns what best play has a combatant do at the decision that a fight has come to, the likeliest first.
// It leaves their Values 0.
func (p *Play) Choices(fight *game.Fight, who int) (choices []Alternative, err error) {
	err = p.atDecision(fight, who, func(_ mind, mixes [2][]plan) {
		for _, own := range mixes[p.game.sides[who]] {
			choices = append(choices, Alternative{Actions: actionsOf(own.requests, who), P: own.p})
		}
	})
	slices.SortStableFunc(choices, func(a, b Alternative) int { return cmp.Compare(b.P, a.P) })
	return choices, err
}

// Weigh returns all that a combatant can do at the decision that a fight has come to, the best first. In rounds each is weighed
// against the other side's mix, with his allies doing what they most likely would.
func (p *Play) Weigh(fight *game.Fight, who int) (all []Alternative, err error) {
	err = p.atDecision(fight, who, func(m mind, mixes [2][]plan) {
		w, side := m.world(), p.game.sides[who]
		isHis := func(request *schedule.Request) bool { return int(request.Actor.Value) == who }
		likeliest := slices.MaxFunc(mixes[side], func(a, b plan) int { return cmp.Compare(a.p, b.p) })
		allies, shares := slices.DeleteFunc(slices.Clone(likeliest.requests), isHis), map[string]float64{}
		w.adopt(fight, fight.State.Cells)
		for _, own := range mixes[side] {
			shares[w.meaning(own.requests, who)] += own.p
		}
		plans := w.plansOf([]int{who}, nil)
		for _, plan := range plans {
			meaning := w.meaning(plan, who)
			all = append(all, Alternative{Actions: actionsOf(plan, who), P: shares[meaning]})
			delete(shares, meaning)
		}
		for i, plan := range plans {
			for _, other := range mixes[1-side] {
				var requests [2][]*schedule.Request
				requests[side], requests[1-side] = slices.Concat(allies, plan), other.requests
				w.adopt(fight, fight.State.Cells)
				t := m.appraise(w.submit(requests[0], requests[1]), nil)
				t.equilibria(w.fight.InRounds(), func(q float64) {
					all[i].Value += other.p * q * (draw + sign(side)*(t.backward(neither).value-draw))
				})
			}
		}
	})
	slices.SortStableFunc(all, func(a, b Alternative) int { return cmp.Or(cmp.Compare(b.P, a.P), cmp.Compare(b.Value, a.Value)) })
	return all, err
}

func (p *Play) atDecision(fight *game.Fight, who int, use func(mind, [2][]plan)) error {
	if fight.Next(schedule.Anyone).Kind != schedule.Decide || p.game.sides[who] == bystander || fight.Defeat(who) != nil ||
		!fight.InRounds() && fight.Turn() != who {
		return ErrNoDecision
	}
	return p.think(fight, fight.State.Cells, func(m mind) { use(m, m.decide()) })
}

func actionsOf(requests []*schedule.Request, who int) (actions []*program.Action) {
	for _, request := range requests {
		if int(request.Actor.Value) == who {
			actions = append(actions, request.Action)
		}
	}
	return actions
}

// meaning is the same for two plans in which a combatant does the same, however its options are written.
func (w *world) meaning(requests []*schedule.Request, who int) string {
	var parts []string
	for _, request := range requests {
		if args, _ := request.Vet(&w.fight.Runtime); request.Maneuver != nil && int(request.Actor.Value) == who {
			parts = append(parts, fmt.Sprint(request.Maneuver.Name, args))
		}
	}
	slices.Sort(parts)
	return fmt.Sprint(parts)
}

// Without returns the Value and the Margin of the fight if some actions are forbidden, and both sides adapt to that.
// It shows forbids each action with its actor, its targets and its options. Nothing else may use the play meanwhile.
func (p *Play) Without(ctx context.Context, forbids func(m *program.Maneuver, args []int64) bool) (value, margin float64, err error) {
	if p.Learned {
		without, err := p.learner.without(ctx, forbids)
		return without.mean, without.margin, err
	}
	s, w := p.solver, p.solver.w
	w.space.SetContext(ctx)
	w.space.Allow(w.space.Work() + s.allowance)
	var plans [2][][]*schedule.Request
	listed := int32(notAState)
	err = w.fight.Try(func() {
		value = s.parts[0].game.Solve(func(side graph.Side, node, move int32) bool {
			state := s.parts[0].states[node]
			if state != notAState && state != listed {
				w.space.Load(state)
				listed, plans = state, [2][][]*schedule.Request{w.plans(graph.Max, plans[0][:0]), w.plans(graph.Min, plans[1][:0])}
			}
			return state != notAState && w.forbidden(plans[side][move], forbids)
		}).Value(0)
	})
	return value, 0, err
}

func (w *world) forbidden(plan []*schedule.Request, forbids func(*program.Maneuver, []int64) bool) bool {
	return slices.ContainsFunc(plan, func(request *schedule.Request) bool {
		args, _ := request.Vet(&w.fight.Runtime)
		return request.Maneuver != nil && args != nil && forbids(request.Maneuver, args)
	})
}
