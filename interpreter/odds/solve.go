package odds

import (
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// ErrTooRare says that a fight can go on for so long that its chances underflow.
var ErrTooRare = errors.New("this fight can come to where it ends only by a chance too small to calculate with: limit its rounds")

// rarest is the least chance of leaving a component, in one step, that is safely clear of underflow.
const rarest = 1e-250

// A solver finds how often each state is visited, a strongly connected component at a time.
type solver struct {
	*graph
	order []int32 // the states that aren't final, by component; a component comes after all that it leads to
	ends  []int32 // where each component ends in order
	place []int32 // for each state, where it stands in order, counted from 1
	traps []bool  // for each state, whether its component has no way out; nil if none is so
	part  component
}

// newSolver finds the components that some states lead to, by Tarjan's method with a stack of its own.
func newSolver(g *graph, roots []edge) *solver {
	s := &solver{graph: g, order: make([]int32, 0, g.expanded)}
	const done = 1<<31 - 1
	type call struct{ state, next, number int32 }
	var (
		low     = make([]int32, len(g.nodes)) // the lowest number that a state reaches, or 0 before it is met
		calls   []call
		open    []int32
		counter int32
	)
	meet := func(state int32) {
		if low[state] = done; g.nodes[state].kind != final {
			counter++
			low[state], open, calls = counter, append(open, state), append(calls, call{state, 0, counter})
		}
	}
	for _, root := range roots {
		if low[root.To] == 0 {
			meet(root.To)
		}
		for len(calls) > 0 {
			c := &calls[len(calls)-1]
			to, _ := g.edges(c.state)
			for ; int(c.next) < len(to) && low[to[c.next]] != 0; c.next++ {
				low[c.state] = min(low[c.state], low[to[c.next]])
			}
			if int(c.next) < len(to) {
				meet(to[c.next])
				continue
			}
			if calls = calls[:len(calls)-1]; low[c.state] == c.number {
				for member := int32(-1); member != c.state; open = open[:len(open)-1] {
					member = open[len(open)-1]
					low[member], s.order = done, append(s.order, member)
				}
				s.ends = append(s.ends, int32(len(s.order)))
			}
		}
	}
	// States were numbered breadth first, so in that order a component's edges stay near the diagonal.
	for i := range s.ends {
		slices.Sort(s.members(i))
	}
	s.place = low
	clear(s.place)
	for i, state := range s.order {
		s.place[state] = int32(i + 1)
	}
	return s
}

func (s *solver) members(component int) []int32 {
	if component == 0 {
		return s.order[:s.ends[0]]
	}
	return s.order[s.ends[component-1]:s.ends[component]]
}

func (s *solver) isTrapped(state int32) bool { return s.traps != nil && s.traps[state] }

// solve turns what comes into each state from outside into its expected visits.
// It gives how much comes into components that have no way out, whose visits it leaves alone.
func (s *solver) solve(visits []float64) (trapped float64) {
	for i := len(s.ends) - 1; i >= 0; i-- {
		members := s.members(i)
		if !s.extract(members, visits) {
			s.traps = grown(s.traps, len(s.nodes))
			for _, state := range members {
				s.traps[state], trapped = true, trapped+visits[state]
			}
			continue
		}
		s.part.solve(s.graph)
		if !(sum(s.part.visits) < 1/rarest) { // which also catches NaN
			vm.Abort(ErrTooRare)
		}
		first := s.place[members[0]]
		for j, state := range members {
			visits[state] = s.part.visits[j]
			to, p := s.edges(state)
			for k, target := range to {
				if s.place[target] < first {
					visits[target] += visits[state] * p[k]
				}
			}
		}
	}
	return trapped
}

// extract copies a component out of the graph, and reports whether it has a way out.
func (s *solver) extract(members []int32, inflow []float64) (leaks bool) {
	c, first := &s.part, s.place[members[0]]
	c.reset()
	for i, state := range members {
		to, p := s.edges(state)
		exit, onward := 0.0, 0.0
		for k, target := range to {
			switch j := s.place[target] - first; {
			case j < 0:
				exit, leaks = exit+p[k], true
			case int(j) != i:
				c.to, c.p, onward = append(c.to, j), append(c.p, p[k]), onward+p[k]
				c.below, c.above = max(c.below, i-int(j)), max(c.above, int(j)-i)
			}
		}
		c.ends, c.exit, c.leave = append(c.ends, int32(len(c.to))), append(c.exit, exit), append(c.leave, exit+onward)
		c.waiting, c.visits = append(c.waiting, inflow[state]), append(c.visits, 0)
	}
	if leaks && slices.Max(c.exit) < rarest {
		vm.Abort(ErrTooRare)
	}
	return leaks
}
