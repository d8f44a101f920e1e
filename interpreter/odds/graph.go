package odds

import (
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

type edge = enumerate.Edge

// A fightGraph is the states of a fight in which everybody follows a tactic, and the turns that join them.
type fightGraph struct {
	*compiled
	*graph.Graph
	space *enumerate.Space

	kinds   []kind  // of each state
	met     []int32 // the states that are not final, in the order in which they were classified
	scratch graph.Node

	expanded int // how many of the states that have been met
	forecast forecast
}

type kind uint8

const (
	unmet kind = iota // the space has it, but no edge of the graph leads there yet
	midRound
	betweenRounds
	final // the fight is over, or Until holds
)

func newGraph(c *compiled, space *enumerate.Space) *fightGraph {
	g := &fightGraph{compiled: c, space: space, forecast: forecast{budget: c.budget().Work}}
	held := space.Held
	g.Graph = graph.New(graph.Meter{Spend: g.spend, Hold: func(bytes int64) { space.Held = held + bytes }})
	return g
}

// classify finds the kinds of those of some states that are new to the graph.
func (g *fightGraph) classify(states []int32) {
	fight := g.space.Fight
	g.kinds = grown(g.kinds, g.space.Len())
	for _, state := range states {
		if g.kinds[state] != unmet {
			continue
		}
		g.space.Load(state)
		k := midRound
		switch {
		case fight.Over() || fight.Resting() && g.meetsUntil(fight):
			k = final
		case fight.BetweenRounds():
			k = betweenRounds
		}
		g.kinds[state] = k
		if k != final {
			g.met = append(g.met, state)
		}
	}
	g.Grow(len(g.kinds))
}

// isOpen reports whether a state has yet to be expanded.
func (g *fightGraph) isOpen(state int32) bool { return !g.IsSet(state) && g.kinds[state] != final }

// expand finds a state's edges.
func (g *fightGraph) expand(state int32) {
	n := &g.scratch
	n.Reset()
	for _, e := range g.space.Next(state) {
		if e.To < 0 {
			n.Tallies = append(n.Tallies, graph.Tally{Event: ^e.To, Times: e.P})
		} else {
			n.Add(e.To, e.P)
		}
	}
	g.Set(state, n)
	g.classify(n.To)
	g.expanded++
}

func targets(edges []edge) []int32 {
	states := make([]int32, len(edges))
	for i, e := range edges {
		states[i] = e.To
	}
	return states
}

// expandAll expands every state that those met so far lead to, breadth first. None may have been expanded yet.
func (g *fightGraph) expandAll() {
	for g.expanded < len(g.met) {
		g.expandIfAllMayFit(g.met[g.expanded])
	}
}

// countTallies adds the tallies that are expected from so many visits to a state.
func (g *fightGraph) countTallies(t *totals, state int32, visits float64) {
	for _, tally := range g.Tallies(state) {
		t.tally(tally.Event, visits*tally.Times)
	}
}

// spend counts floating-point operations against the budget.
func (g *fightGraph) spend(operations int) {
	g.space.Spend(1 + int64(operations)/enumerate.ArithmeticInUnit)
}
