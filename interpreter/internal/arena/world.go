package arena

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

// A World is the game that both the solver and the learner see: whose decision it is, the legal plans, what each can lead to,
// and the payoff. It serves one goroutine.
type World struct {
	*Setup
	Space  *enumerate.Space
	Fight  *game.Fight
	Budget enumerate.Budget

	follows  func(who int) bool
	requests []*schedule.Request
}

// NewWorld returns a world that is at the start.
func (g *Setup) NewWorld(ctx context.Context, budget enumerate.Budget) *World {
	fight := g.Start.Clone(g.Code)
	fight.Free = g.Start.Free
	return &World{
		Setup: g, Space: enumerate.NewSpaceOn(ctx, fight, budget), Fight: fight, Budget: budget,
		follows: func(who int) bool { return g.Sides[who] == Bystander },
	}
}

// Draw is the payoff of a fight that nobody wins.
const Draw = 0.5

// Payoff is what a fight that is over is worth to Max.
func (w *World) Payoff() float64 {
	survivor := w.Fight.Survivor()
	if survivor == program.Nobody {
		return Draw
	}
	return float64(program.Truth(w.Fight.Entrants[survivor].Side == w.Names[graph.Max]))
}

// Decides reports whether somebody who follows best play must make the decision that a step is.
func (w *World) Decides(step schedule.Step) bool {
	if step.Kind != schedule.Decide {
		return false
	}
	return len(w.Deciders(graph.Max))+len(w.Deciders(graph.Min)) > 0
}

// Deciders lists those of a side who have a say in the decision that the fight has come to.
func (w *World) Deciders(side graph.Side) (list []int) {
	if who := w.Fight.Turn(); who != program.Nobody {
		if at := slices.Index(w.Members[side], who); at >= 0 {
			return w.Members[side][at : at+1]
		}
		return nil
	}
	for _, who := range w.Members[side] {
		if w.Fight.Defeat(who) == nil {
			list = append(list, who)
		}
	}
	return list
}

// A Horizon is how far Advance goes.
type Horizon bool

// Advance may go on to the next decision, or stop at the first state between two turns or rounds.
const ToDecision, ToRest Horizon = false, true

// Advance runs the steps that are certain, until a decision of best play or the end of the fight. It returns the next step.
func (w *World) Advance(until Horizon) schedule.Step {
	f := w.Fight
	// A Fight in which nothing is uncertain any more may have no end.
	for left := 8 * (f.State.N + 2); ; left-- {
		step := f.Next(schedule.Anyone)
		if left == 0 || step.Kind == schedule.Done || step.Kind == schedule.Decide || until == ToRest && f.Resting() {
			return step
		}
		mark := len(f.State.Journal)
		if !w.Space.RunIfCertain(f.Start(step)) {
			f.State.Rewind(mark)
			return step
		}
	}
}

// Submit makes a decision of both sides' plans.
func (w *World) Submit(first, second []*schedule.Request) vm.Call {
	w.requests = append(append(w.requests[:0], first...), second...)
	call, _ := w.Fight.Submit(schedule.Decision{Requests: w.requests, Follows: w.follows})
	return call
}

// Plans appends every legal plan of a side at the present decision, in the order in which equal ones are preferred: those that
// change the fewest options, and then as they are declared, with a pass last. A side that has no say has the empty plan.
func (w *World) Plans(side graph.Side, plans [][]*schedule.Request) [][]*schedule.Request {
	return w.PlansOf(w.Deciders(side), plans)
}

// PlansOf is Plans for only some of a side.
func (w *World) PlansOf(whos []int, plans [][]*schedule.Request) [][]*schedule.Request {
	switch {
	case len(whos) == 0:
		return append(plans, nil)
	case w.Fight.InRounds():
		plans = append(w.declarations(whos, plans), nil)
	default:
		legal := append(w.Space.Lister().AppendAll(make([]*schedule.Request, 0, 4), whos[0]), w.Fight.Menu().Pass(whos[0]))
		for i := range legal {
			plans = append(plans, legal[i:i+1:i+1])
		}
	}
	plans = slices.DeleteFunc(plans, NeedsGM)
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

// declarations appends, in rounds, each set of declarations that some combatants may make, except the empty one.
func (w *World) declarations(whos []int, plans [][]*schedule.Request) [][]*schedule.Request {
	for plan := range w.Space.Lister().Plans(whos) {
		w.Space.Spend(enumerate.VetWork * int64(len(plan)))
		if len(plan) > 0 && w.Fight.Allows(plan...) {
			plans = append(plans, slices.Clone(plan))
		}
		if len(plans) > limits.RankedMoves {
			fault.Abort(enumerate.ErrTooLarge)
		}
	}
	return plans
}

// NeedsGM reports whether a plan has a maneuver that is the GM's to call.
func NeedsGM(plan []*schedule.Request) bool {
	return slices.ContainsFunc(plan, func(r *schedule.Request) bool { return r.Maneuver != nil && r.Maneuver.ByGM })
}

func hasOptions(request *schedule.Request) bool { return len(request.Options) > 0 }

// optionsChanged counts the options of a request that differ from their defaults.
func (w *World) optionsChanged(request *schedule.Request) (changed int) {
	if !hasOptions(request) {
		return 0
	}
	args, _ := request.Vet(&w.Fight.Runtime)
	m := request.Maneuver
	for i, option := range m.Options {
		if args != nil && option.Default != nil && args[1+len(m.Params)+i] != w.Fight.DefaultOf(m, option, args) {
			changed++
		}
	}
	return changed
}

// Adopt puts the world in the state that some cells of another fight describe.
func (w *World) Adopt(from *game.Fight, cells []int64) {
	w.Space.Load(0)
	s := &w.Fight.State
	plans := s.Bases[s.Layout.Plan.ID]
	for address, v := range cells {
		switch {
		case w.fixed[address]:
			continue
		case v != 0 && address >= plans && address < plans+s.N:
			v = w.Fight.Plans.Import(&from.Plans, v)
		}
		if s.Cells[address] != v {
			s.Write(address, v)
		}
	}
}
