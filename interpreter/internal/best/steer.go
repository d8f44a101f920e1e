package best

import (
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// Space returns, for play that is solved, a Space in which those who follow it do so, for finding exact odds.
// State 0 is the start. Nothing else may use the play meanwhile.
func (p *Play) Space() *enumerate.Space {
	p.solver.w.space.Steering = p.solver
	return p.solver.w.space
}

// Next makes a solver an enumerate.Steering.
func (s *solver) Next(state int32) []enumerate.Edge {
	w := s.w
	s.edges = s.edges[:0]
	w.space.Load(state)
	if step := w.fight.Next(schedule.Anyone); !w.decides(step) {
		s.follow(w.fight.Start(step), 1, true)
		return s.edges
	}
	mixes := s.decide()
	for _, row := range mixes[0] {
		for _, column := range mixes[1] {
			w.space.Load(state)
			s.follow(w.submit(row.requests, column.requests), row.p*column.p, true)
		}
	}
	return s.edges
}

// Follow makes a solver an enumerate.Steering.
func (s *solver) Follow(call call) []enumerate.Edge {
	s.edges = s.edges[:0]
	s.follow(call, 1, false)
	return s.edges
}

// follow adds the edges of a call that is made with probability p, and may go on as far as is certain.
func (s *solver) follow(call call, p float64, goOn bool) {
	w, t := s.w, &s.tree
	t.sides = w.sides
	t.reset(w.space.Results(call))
	states, mark := make([]int32, len(t.Outcomes)), len(w.fight.State.Journal)
	for i := range t.Outcomes {
		w.space.Apply(&t.Outcomes[i])
		if goOn {
			w.advance(toRest)
		}
		states[i] = w.space.Intern()
		w.fight.State.Rewind(mark)
	}
	add := func(q float64) {
		reach := t.forward()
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
	t.equilibria(w.fight.InRounds(), add)
}
