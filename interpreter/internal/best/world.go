package best

import (
	"cmp"
	"context"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

type call = vm.Call

// A world is the game that both the solver and the learner see: whose decision it is, the legal plans, what each can lead to,
// and the payoff. It serves one goroutine.
type world struct {
	*setup
	space  *enumerate.Space
	fight  *game.Fight
	budget enumerate.Budget

	follows  func(who int) bool
	requests []*schedule.Request
}

func (g *setup) newWorld(ctx context.Context, budget enumerate.Budget) *world {
	fight := g.start.Clone(g.code)
	fight.Free = g.start.Free
	return &world{
		setup: g, space: enumerate.NewSpaceOn(ctx, fight, budget), fight: fight, budget: budget,
		follows: func(who int) bool { return g.sides[who] == bystander },
	}
}

const draw = 0.5

// payoff is what a fight that is over is worth to Max.
func (w *world) payoff() float64 {
	survivor := w.fight.Survivor()
	if survivor == program.Nobody {
		return draw
	}
	return float64(program.Truth(w.fight.Entrants[survivor].Side == w.names[graph.Max]))
}

// decides reports whether somebody who follows best play must make the decision that a step is.
func (w *world) decides(step schedule.Step) bool {
	if step.Kind != schedule.Decide {
		return false
	}
	return len(w.deciders(graph.Max))+len(w.deciders(graph.Min)) > 0
}

// deciders lists those of a side who have a say in the decision that the fight has come to.
func (w *world) deciders(side graph.Side) (list []int) {
	if who := w.fight.Turn(); who != program.Nobody {
		if at := slices.Index(w.members[side], who); at >= 0 {
			return w.members[side][at : at+1]
		}
		return nil
	}
	for _, who := range w.members[side] {
		if w.fight.Defeat(who) == nil {
			list = append(list, who)
		}
	}
	return list
}

// A horizon is how far advance goes.
type horizon bool

const toDecision, toRest horizon = false, true

// advance runs the steps that are certain, until a decision of best play or the end of the fight. It returns the next step.
func (w *world) advance(until horizon) schedule.Step {
	f := w.fight
	// A fight in which nothing is uncertain any more may have no end.
	for left := 8 * (f.State.N + 2); ; left-- {
		step := f.Next(schedule.Anyone)
		if left == 0 || step.Kind == schedule.Done || step.Kind == schedule.Decide || until == toRest && f.Resting() {
			return step
		}
		mark := len(f.State.Journal)
		if !w.space.RunIfCertain(f.Start(step)) {
			f.State.Rewind(mark)
			return step
		}
	}
}

// submit makes a decision of both sides' plans.
func (w *world) submit(first, second []*schedule.Request) call {
	w.requests = append(append(w.requests[:0], first...), second...)
	call, _ := w.fight.Submit(schedule.Decision{Requests: w.requests, Follows: w.follows})
	return call
}

// plans appends every legal plan of a side at the present decision, in the order in which equal ones are preferred: those that
// change the fewest options, and then as they are declared, with a pass last. A side that has no say has the empty plan.
func (w *world) plans(side graph.Side, plans [][]*schedule.Request) [][]*schedule.Request {
	return w.plansOf(w.deciders(side), plans)
}

func (w *world) plansOf(whos []int, plans [][]*schedule.Request) [][]*schedule.Request {
	lister := w.space.Lister()
	switch {
	case len(whos) == 0:
		return append(plans, nil)
	case w.fight.InRounds():
		for plan := range lister.Plans(whos) {
			w.space.Spend(enumerate.VetWork * int64(len(plan)))
			if len(plan) > 0 && w.fight.Allows(plan...) {
				plans = append(plans, slices.Clone(plan))
			}
			if len(plans) > limits.RankedMoves {
				fault.Abort(enumerate.ErrTooLarge)
			}
		}
		plans = append(plans, nil)
	default:
		legal := append(lister.AppendAll(make([]*schedule.Request, 0, 4), whos[0]), w.fight.Menu().Pass(whos[0]))
		for i := range legal {
			plans = append(plans, legal[i:i+1:i+1])
		}
	}
	if !slices.ContainsFunc(plans, func(plan []*schedule.Request) bool { return slices.ContainsFunc(plan, hasOptions) }) {
		return plans
	}
	changed := map[*schedule.Request]int{}
	count := func(plan []*schedule.Request) (sum int) {
		for _, request := range plan {
			if _, known := changed[request]; !known {
				changed[request] = w.optionsChanged(request)
			}
			sum += changed[request]
		}
		return sum
	}
	slices.SortStableFunc(plans, func(a, b []*schedule.Request) int { return cmp.Compare(count(a), count(b)) })
	return plans
}

func hasOptions(request *schedule.Request) bool { return len(request.Options) > 0 }

// optionsChanged counts the options of a request that differ from their defaults.
func (w *world) optionsChanged(request *schedule.Request) (changed int) {
	if !hasOptions(request) {
		return 0
	}
	args, _ := request.Vet(&w.fight.Runtime)
	m := request.Maneuver
	for i, option := range m.Options {
		if args != nil && option.Default != nil && args[1+len(m.Params)+i] != w.fight.Evaluate(option.Default,
			w.code.Rules.Facts.Maneuvers[m].Vars, args...) {
			changed++
		}
	}
	return changed
}

// adopt puts the world in the state that some cells of another fight describe.
func (w *world) adopt(from *game.Fight, cells []int64) {
	w.space.Load(0)
	s := &w.fight.State
	plans := s.Bases[s.Layout.Plan.ID]
	for address, v := range cells {
		switch {
		case w.fixed[address]:
			continue
		case v != 0 && address >= plans && address < plans+s.N:
			v = w.fight.Plans.Import(&from.Plans, v)
		}
		if s.Cells[address] != v {
			s.Write(address, v)
		}
	}
}
