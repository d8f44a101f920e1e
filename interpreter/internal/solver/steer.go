package solver

import (
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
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
	if !w.Code.Mode.Tally && s.recall(state) {
		return s.edges
	}
	s.edges = s.edges[:0]
	w.Space.Load(state)
	if step := w.Fight.Next(schedule.Anyone); !w.Decides(step) {
		s.follow(w.Fight.Start(step), 1, s.arrive)
		return s.edges
	}
	mixes := s.decideAt(state)
	for i, row := range mixes[0] {
		for j, column := range mixes[1] {
			if i+j > 0 {
				w.Space.Load(state)
			}
			s.follow(w.Submit(row.Requests, column.Requests), row.P*column.P, s.arrive)
		}
	}
	return s.edges
}

// recall copies the edges of a state from a solved graph, which is quicker than running its step again but gives no tallies.
// It reports false unless the state is solved and leads straight to other states.
func (s *Solver) recall(state int32) bool {
	at := *s.place(state)
	if at.part == 0 {
		return false
	}
	part := s.parts[at.part-1]
	s.edges = s.edges[:0]
	for _, row := range part.Strategy(graph.Max, at.node) {
		for _, column := range part.Strategy(graph.Min, at.node) {
			nodes, p := part.graph.Move(at.node, row.Move, column.Move)
			for i, node := range nodes {
				if part.states[node] == notAState {
					return false
				}
				s.edges = append(s.edges, enumerate.Edge{To: part.states[node], P: row.P * column.P * p[i]})
			}
		}
	}
	s.w.Space.Spend(1 + int64(len(s.edges)))
	return true
}

// Follow makes a solver an enumerate.Steering.
func (s *Solver) Follow(call vm.Call) []enumerate.Edge {
	s.edges = s.edges[:0]
	s.follow(call, 1, s.w.Space.Intern)
	return s.edges
}

// follow adds the edges of a call that is made with probability p. They lead to the states that arrive numbers.
func (s *Solver) follow(call vm.Call, p float64, arrive func() int32) {
	w, t := s.w, &s.tree
	t.Sides = w.Sides
	t.Reset(w.Space.Results(call))
	s.leaves = w.Space.Arrivals(s.leaves[:0], &t.Results, arrive)
	add := func(q float64) {
		reach := t.Forward()
		for i, outcome := range t.Outcomes {
			if reach[outcome.From] > 0 {
				s.edges = append(s.edges, enumerate.Edge{To: s.leaves[i], P: p * q * reach[outcome.From] * outcome.P})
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
