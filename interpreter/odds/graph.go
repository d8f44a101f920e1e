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

	kinds   []kind // of each state
	scratch graph.Node

	solving  int64 // the work that went into best play, before the graph was begun
	expanded int
	frontier int // how many states have been found but not expanded
	forecast forecast
}

type kind uint8

const (
	midRound kind = iota
	betweenRounds
	final // the fight is over, or Until holds
)

func newGraph(c *compiled, space *enumerate.Space) *fightGraph {
	g := &fightGraph{compiled: c, space: space, forecast: forecast{budget: c.budget().Work}}
	if c.play != nil {
		g.solving = space.Work()
	}
	held := space.Held
	g.Graph = graph.New(graph.Meter{Spend: g.spend, Hold: func(bytes int64) { space.Held = held + bytes }})
	return g
}

// classify finds the kind of each state that is new to the space.
func (g *fightGraph) classify() {
	fight := g.space.Fight
	for state := len(g.kinds); state < g.space.Len(); state++ {
		g.space.Load(int32(state))
		k := midRound
		switch {
		case fight.Over() || fight.Resting() && g.meetsUntil(fight):
			k = final
		case fight.BetweenRounds():
			k = betweenRounds
		}
		g.kinds = append(g.kinds, k)
		if k != final {
			g.frontier++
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
	g.classify()
	g.expanded, g.frontier = g.expanded+1, g.frontier-1
}

func targets(edges []edge) []int32 {
	states := make([]int32, len(edges))
	for i, e := range edges {
		states[i] = e.To
	}
	return states
}

// expandAll expands every state that the given ones lead to.
func (g *fightGraph) expandAll(from []edge) {
	queued := make([]bool, len(g.kinds))
	var queue []int32
	enqueue := func(state int32) {
		if !queued[state] && g.kinds[state] != final {
			queued[state], queue = true, append(queue, state)
		}
	}
	for _, e := range from {
		enqueue(e.To)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if g.isOpen(queue[0]) {
			g.expandIfAllMayFit(queue[0])
		}
		queued = grown(queued, len(g.kinds))
		to, _ := g.Edges(queue[0])
		for _, state := range to {
			enqueue(state)
		}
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
