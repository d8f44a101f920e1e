package enumerate

import (
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Spread is every state that a fight may be in, with its probability. It is a game.Runner.
type Spread struct {
	Space  *Space
	States []Edge
	// Tallies are how often each entry of Fight.Tallies has been expected so far, in code that keeps a tally.
	Tallies map[int32]float64
}

// Spread starts from one state, for certain.
func (s *Space) Spread(state int32) *Spread {
	return &Spread{Space: s, States: []Edge{{state, 1}}, Tallies: map[int32]float64{}}
}

// Each runs, in each state, the call that next gives there. The function may also change the state itself.
func (d *Spread) Each(next func(*game.Fight) vm.Call) (ran bool) {
	s := d.Space
	s.edges = s.edges[:0]
	merged := 0
	for _, state := range d.States {
		s.Load(state.To)
		s.spend(1)
		arrive := func(q float64) { s.edges = append(s.edges, Edge{s.Intern(), state.P * q}) }
		if call := next(s.Fight); call.Proc == nil {
			arrive(1)
		} else {
			ran = true
			s.run(call, state.P, arrive)
		}
		if len(s.edges) > 2*merged+1024 {
			s.merge(0)
			merged = len(s.edges)
		}
	}
	s.merge(0)
	d.States = d.States[:0]
	for _, edge := range s.edges {
		if edge.To < 0 {
			d.Tallies[^edge.To] += edge.P
		} else {
			d.States = append(d.States, edge)
		}
	}
	return ran
}

// Visit shows the Fight in each state.
func (d *Spread) Visit(see func(g *game.Fight, p float64)) {
	for _, state := range d.States {
		d.Space.Load(state.To)
		see(d.Space.Fight, state.P)
	}
}
