package solver

import (
	"context"
	"errors"
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// Visits shows the cells of each state in which solved play comes to a decision, with how often it does in an average fight.
// Once a fight can never end, only its next state is counted. The result is the chance that nobody wins.
// Nothing else may use the solver meanwhile, except the callback.
func (s *Solver) Visits(ctx context.Context, see func(cells []int64, visits float64) error) (undecided float64, err error) {
	w := s.w
	var states []int32
	var visits []float64
	if err := s.try(ctx, func() { states, visits, undecided = s.visits() }); err != nil {
		return 0, err
	}
	for node, state := range states {
		w.Space.Load(state)
		step := w.Fight.Next(schedule.Anyone)
		if step.Kind == schedule.Done && w.Payoff() == arena.Draw {
			undecided += visits[node]
		}
		if visits[node] > 0 && w.Decides(step) {
			if err := see(w.Fight.State.Cells, visits[node]); err != nil {
				return 0, err
			}
		}
	}
	return undecided, nil
}

// visits solves the Markov chain of best play from the start. It returns its states, the visits to each, and the chance of no end.
func (s *Solver) visits() (states []int32, visits []float64, endless float64) {
	chain := graph.New(graph.Meter{Spend: func(int) { s.w.Space.Spend(1) }, Hold: func(int64) {}})
	states, nodes := []int32{0}, map[int32]int32{0: 0}
	var node graph.Node
	for at := 0; at < len(states); at++ {
		node.Reset()
		s.w.Space.Load(states[at])
		if s.w.Fight.Next(schedule.Anyone).Kind != schedule.Done {
			for _, edge := range s.Next(states[at]) {
				if edge.To < 0 { // a tally
					continue
				}
				if _, known := nodes[edge.To]; !known {
					nodes[edge.To], states = int32(len(states)), append(states, edge.To)
				}
				node.Add(nodes[edge.To], edge.P)
			}
		}
		chain.Set(int32(at), &node)
	}
	visits = make([]float64, len(states))
	visits[0] = 1
	endless, err := chain.Chain([]int32{0}).Visits(visits)
	if err != nil {
		fault.Abort(errors.New("under best play, this fight can end only by a chance too small to calculate with"))
	}
	return states, visits, endless
}

// try runs a pass over a graph that has been solved. That costs about as much as building the graph did, so it needs no budget of work.
func (s *Solver) try(ctx context.Context, work func()) error {
	s.w.Space.SetContext(ctx)
	s.w.Space.Allow(math.MaxInt64 / 2)
	return s.w.Fight.Try(work)
}
