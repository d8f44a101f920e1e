package enumerate

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Steering makes decisions and answers open choices. Its lists are valid until it is next used, and may repeat a state.
// It may leave the Fight in any state.
type Steering interface {
	// Next returns the states that one step or more lead to from a state, but none beyond where the fight rests.
	Next(state int32) []Edge
	// Follow returns the states that a call leads to from that of the Fight.
	Follow(call vm.Call) []Edge
}

// Waypoints are states in the middle of a turn or round. Many paths go through each, so where it leads is cached.
type waypoints struct {
	set    state.Set // numbers them, unless there is a Steering: then they have their numbers in the Space
	routes []route   // for each
	edges  []Edge    // of all the routes
	depth  int       // how many steps of the turn lead to the one that is being followed
}

// A route is a range of the waypoints' edges. It is empty until it has been found.
type route struct{ from, to int32 }

// underWay marks a route that is being found.
var underWay = route{-1, -1}

func (w *waypoints) bytes() int64 { return w.set.Bytes() + int64(8*cap(w.routes)+16*cap(w.edges)) }

// Next gives the states after one turn, or in rounds one round, in which everybody follows his tactic or the Steering.
// A turn that has a cycle, or very many steps, may also lead to states in the middle of it.
// The fight must not be over. The list is valid until the Space is next used.
func (s *Space) Next(state int32) []Edge {
	s.edges = s.edges[:0]
	if s.Steering != nil {
		s.steer(state)
	} else {
		s.Load(state)
		s.flow()
	}
	s.merge(0)
	return s.edges
}

// deepest is how many steps of one turn are followed at a stretch. A turn that has more may well have no end.
const deepest = 32

// flow plays on by tactics from the Fight's state to the end of the turn or round, and adds the states there to the edges.
func (s *Space) flow() {
	g := s.Fight
	call, outer := g.Auto(), s.keyer.Checkpoint
	s.keyer.Checkpoint = s.keyer.Digest()
	s.waypoints.depth++
	defer func() { s.keyer.Checkpoint, s.waypoints.depth = outer, s.waypoints.depth-1 }()
	s.run(call, 1, func(p float64) {
		switch {
		case g.Resting(), s.waypoints.depth > deepest && g.Turn() >= 0:
			s.edges = append(s.edges, Edge{s.Intern(), p})
		case p == 1:
			s.flow()
		default:
			if waypoint, _ := s.waypoints.set.Add(s.keyer); !s.takeRoute(waypoint, p, s.flow) {
				s.edges = append(s.edges, Edge{s.Intern(), p})
			}
		}
	})
}

// steer is flow with the Steering in place of tactics.
func (s *Space) steer(from int32) {
	s.waypoints.depth++
	defer func() { s.waypoints.depth-- }()
	for _, step := range slices.Clone(s.Steering.Next(from)) {
		goOn := func() {
			s.Load(step.To)
			if s.Fight.Resting() || s.waypoints.depth > deepest {
				s.edges = append(s.edges, Edge{step.To, 1})
			} else {
				s.steer(step.To)
			}
		}
		if step.To >= 0 && step.P == 1 {
			goOn()
		} else if step.To < 0 || !s.takeRoute(step.To, step.P, goOn) {
			s.edges = append(s.edges, step)
		}
	}
}

// takeRoute adds the edges onward from a waypoint that has probability p. If they aren't cached, it calls find to add them.
// It reports false if find has led back to the waypoint: the turn then has a cycle, which the caller's graph must solve.
func (s *Space) takeRoute(waypoint int32, p float64, find func()) bool {
	w := &s.waypoints
	if missing := int(waypoint) + 1 - len(w.routes); missing > 0 {
		w.routes = append(w.routes, make([]route, missing)...)
	}
	switch w.routes[waypoint] {
	case underWay:
		return false
	case route{}:
		start := len(s.edges)
		w.routes[waypoint] = underWay
		find()
		s.merge(start)
		w.routes[waypoint] = route{int32(len(w.edges)), int32(len(w.edges) + len(s.edges) - start)}
		w.edges, s.edges = append(w.edges, s.edges[start:]...), s.edges[:start]
	}
	edges := w.edges[w.routes[waypoint].from:w.routes[waypoint].to]
	for _, edge := range edges {
		s.edges = append(s.edges, Edge{edge.To, p * edge.P})
	}
	s.spend(int64(len(edges)) / 8)
	return true
}

// run explores a call that is made with probability p, and adds its tallies to the edges. With a Steering, it adds its states too,
// and the sink is not called.
func (s *Space) run(call vm.Call, p float64, sink func(q float64)) {
	if s.Steering != nil {
		for _, edge := range s.Steering.Follow(call) {
			s.edges = append(s.edges, Edge{edge.To, p * edge.P})
		}
		return
	}
	for _, tally := range s.explore(call, sink).Tallies {
		s.edges = append(s.edges, Edge{^tally.Index, p * tally.Times})
	}
}

// merge adds up the edges from start on that lead to the same place.
func (s *Space) merge(start int) {
	if missing := s.tallies + s.Len() - len(s.sums); missing > 0 {
		s.sums = append(s.sums, make([]int32, missing)...)
	}
	kept := s.edges[:start]
	for _, edge := range s.edges[start:] {
		if at := &s.sums[s.tallies+int(edge.To)]; *at != 0 {
			kept[*at-1].P += edge.P
		} else {
			kept = append(kept, edge)
			*at = int32(len(kept))
		}
	}
	for _, edge := range kept[start:] {
		s.sums[s.tallies+int(edge.To)] = 0
	}
	s.edges = kept
}
