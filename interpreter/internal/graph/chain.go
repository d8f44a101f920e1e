package graph

import (
	"errors"
	"slices"
)

// ErrUnderflow says that a chain can leave some states only with a probability too small to calculate with.
var ErrUnderflow = errors.New("a probability underflows")

// rarest is the least probability of leaving a component, in one step, that is safely clear of underflow.
const rarest = 1e-250

// A Chain is the part of a graph of chance states that some roots lead to: a Markov chain.
type Chain struct {
	graph *Graph
	components
	traps []bool // for each state, whether its component has no way out; nil if none is so
	flow  flow
}

// Chain returns the Markov chain that starts at any of the roots.
func (g *Graph) Chain(roots []int32) *Chain {
	c := &Chain{graph: g, components: g.findComponents(roots)}
	// States are numbered breadth first, so in that order a component's edges stay near the diagonal.
	for i := range c.ends {
		slices.Sort(c.members(i))
	}
	c.index()
	return c
}

// Values returns the payoff that is expected from each state of the Markov chain that starts at any of the roots.
// It asks for the payoffs of the terminal states. Never reaching one pays 0.
func (g *Graph) Values(roots []int32, payoff func(state int32) float64) []float64 {
	game := g.Game(roots)
	all, values := make([]worth, g.Len()), make([]float64, g.Len())
	for state, place := range game.place {
		if place == 0 {
			all[state].value = payoff(int32(state))
		}
	}
	for state, w := range game.backward(all, nil, func(sub *subgame, _ []int32) { sub.evaluate() }) {
		values[state] = w.value
	}
	return values
}

// IsTrapped reports whether Visits found a state to be in a component with no way out.
func (c *Chain) IsTrapped(state int32) bool { return c.traps != nil && c.traps[state] }

// Visits takes the probability of starting in each state, and replaces it with the expected number of visits.
// It returns the probability of entering a component with no way out, where it counts only the entries.
func (c *Chain) Visits(visits []float64) (trapped float64, err error) {
	for i := len(c.ends) - 1; i >= 0; i-- {
		members := c.members(i)
		if !c.extract(members, visits) {
			c.traps = grown(c.traps, c.graph.Len())
			for _, state := range members {
				c.traps[state], trapped = true, trapped+visits[state]
			}
			continue
		}
		if slices.Max(c.flow.exit) < rarest {
			return 0, ErrUnderflow
		}
		c.flow.solve(c.graph)
		if !(sum(c.flow.visits) < 1/rarest) { // which also catches NaN
			return 0, ErrUnderflow
		}
		first := c.place[members[0]]
		for j, state := range members {
			visits[state] = c.flow.visits[j]
			to, p := c.graph.Edges(state)
			for k, target := range to {
				if c.place[target] < first {
					visits[target] += visits[state] * p[k]
				}
			}
		}
	}
	return trapped, nil
}

// extract copies a component out of the graph, and reports whether it has a way out.
func (c *Chain) extract(members []int32, inflow []float64) (leaks bool) {
	f, first := &c.flow, c.place[members[0]]
	f.reset()
	for i, state := range members {
		to, p := c.graph.Edges(state)
		exit, onward := 0.0, 0.0
		for k, target := range to {
			switch j := c.place[target] - first; {
			case j < 0:
				exit, leaks = exit+p[k], true
			case int(j) != i:
				f.to, f.p, onward = append(f.to, j), append(f.p, p[k]), onward+p[k]
				f.below, f.above = max(f.below, i-int(j)), max(f.above, int(j)-i)
			}
		}
		f.ends, f.exit, f.leave = append(f.ends, int32(len(f.to))), append(f.exit, exit), append(f.leave, exit+onward)
		f.waiting, f.visits = append(f.waiting, inflow[state]), append(f.visits, 0)
	}
	return leaks
}
