package solver

import (
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Space returns a Space in which the sides follow the solution, for finding exact odds.
// State 0 is the start. Nothing else may use the solver meanwhile.
func (s *Solver) Space() *enumerate.Space {
	s.w.Space.Steering = s
	return s.w.Space
}

// Next makes a solver an enumerate.Steering.
func (s *Solver) Next(state int32) []enumerate.Edge {
	w := s.w
	s.edges = s.edges[:0]
	w.Space.Load(state)
	if step := w.Fight.Next(schedule.Anyone); !w.Decides(step) {
		s.follow(w.Fight.Start(step), 1, true)
		return s.edges
	}
	mixes := s.Decide()
	for _, row := range mixes[0] {
		for _, column := range mixes[1] {
			w.Space.Load(state)
			s.follow(w.Submit(row.Requests, column.Requests), row.P*column.P, true)
		}
	}
	return s.edges
}

// Follow makes a solver an enumerate.Steering.
func (s *Solver) Follow(call vm.Call) []enumerate.Edge {
	s.edges = s.edges[:0]
	s.follow(call, 1, false)
	return s.edges
}

// follow adds the edges of a call that is made with probability p, and may go on as far as is certain.
func (s *Solver) follow(call vm.Call, p float64, goOn bool) {
	w, t := s.w, &s.tree
	t.Sides = w.Sides
	t.Reset(w.Space.Results(call))
	states, mark := make([]int32, len(t.Outcomes)), len(w.Fight.State.Journal)
	for i := range t.Outcomes {
		w.Space.Apply(&t.Outcomes[i])
		if goOn {
			w.Advance(arena.ToRest)
		}
		states[i] = w.Space.Intern()
		w.Fight.State.Rewind(mark)
	}
	add := func(q float64) {
		reach := t.Forward()
		for i, outcome := range t.Outcomes {
			if reach[outcome.From] > 0 {
				s.edges = append(s.edges, enumerate.Edge{To: states[i], P: p * q * reach[outcome.From] * outcome.P})
			}
		}
		for _, tally := range t.Tallies {
			if reach[tally.From] > 0 {
				s.edges = append(s.edges, enumerate.Edge{To: ^tally.Index, P: p * q * reach[tally.From] * tally.Times})
			}
		}
	}
	if len(t.Links) == 0 {
		add(1)
		return
	}
	s.appraiseLeaves()
	t.Equilibria(w.Fight.InRounds(), add)
}
