package odds

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
)

type edge = enumerate.Edge

// A graph is the states of a fight in which everybody follows a tactic, and the turns that join them.
// Many states have the same list of probabilities, so each list is kept once, and an edge costs only its target.
type graph struct {
	*compiled
	space *enumerate.Space

	nodes   []node
	blocks  [][]int32 // of targets; they are never moved, so growing leaves no garbage
	rows    []row
	rowOf   map[uint64]int32 // by hash
	bytes   int64            // of blocks and rows
	scratch row

	expanded int
	frontier int // how many states have been found but not expanded
	forecast forecast
}

type node struct {
	row   int32 // 0 until it is expanded
	first int32
	block uint16
	kind  kind
}

type kind uint8

const (
	midRound kind = iota
	betweenRounds
	final // the fight is over, or Until holds
)

// A row is the probabilities of a state's edges, and how often each tally is expected on the way.
type row struct {
	p       []float64
	tallies []edge
}

func newGraph(c *compiled, space *enumerate.Space) *graph {
	return &graph{compiled: c, space: space, forecast: forecast{budget: c.budget().Work}, rows: make([]row, 1), rowOf: map[uint64]int32{}, blocks: make([][]int32, 1)}
}

func (g *graph) edges(state int32) (to []int32, p []float64) {
	n := &g.nodes[state]
	p = g.rows[n.row].p
	return g.blocks[n.block][n.first:][:len(p)], p
}

// hold tells the space how much memory the graph has, with what solving it will need.
func (g *graph) hold(more int64) {
	const nodeBytes, solverBytes = 12, 32
	g.space.Held = g.bytes + int64(cap(g.nodes))*nodeBytes + int64(len(g.nodes))*solverBytes + more
}

// classify gives a node to each state that is new to the space.
func (g *graph) classify() {
	m := g.space.Machine
	for state := len(g.nodes); state < g.space.Len(); state++ {
		g.space.Load(int32(state))
		var n node
		switch {
		case m.Over() || g.meetsUntil(m):
			n.kind = final
		case m.BetweenRounds():
			n.kind = betweenRounds
		}
		if g.nodes = append(g.nodes, n); n.kind != final {
			g.frontier++
		}
	}
}

func (g *graph) isOpen(state int32) bool {
	return g.nodes[state].row == 0 && g.nodes[state].kind != final
}

// expand finds a state's edges.
func (g *graph) expand(state int32) {
	next := g.space.Next(state)
	const largestBlock = 1 << 16
	block := &g.blocks[len(g.blocks)-1]
	if cap(*block)-len(*block) < len(next) {
		g.blocks = append(g.blocks, make([]int32, 0, max(min(2*cap(*block)+256, largestBlock), len(next))))
		block = &g.blocks[len(g.blocks)-1]
		g.bytes += 4 * int64(cap(*block))
	}
	n, r := &g.nodes[state], &g.scratch
	n.block, n.first = uint16(len(g.blocks)-1), int32(len(*block))
	r.p, r.tallies = r.p[:0], r.tallies[:0]
	hash := uint64(0)
	for _, e := range next {
		if e.To < 0 {
			r.tallies, hash = append(r.tallies, edge{To: ^e.To, P: e.P}), hash+uint64(e.To)
		} else {
			*block, r.p = append(*block, e.To), append(r.p, e.P)
		}
		hash = (hash ^ hash>>29 ^ math.Float64bits(e.P)) * 0x9e3779b97f4a7c15
	}
	n.row = g.keepRow(hash)
	g.classify()
	g.expanded, g.frontier = g.expanded+1, g.frontier-1
	g.hold(0)
}

func (g *graph) keepRow(hash uint64) int32 {
	r, id := &g.scratch, g.rowOf[hash]
	if id == 0 || !slices.Equal(g.rows[id].p, r.p) || !slices.Equal(g.rows[id].tallies, r.tallies) {
		const rowBytes = 96
		id = int32(len(g.rows))
		g.rows, g.rowOf[hash] = append(g.rows, row{slices.Clone(r.p), slices.Clone(r.tallies)}), id
		g.bytes += int64(rowBytes + 8*len(r.p) + 16*len(r.tallies))
	}
	return id
}

// expandAll expands every state that the given ones lead to.
func (g *graph) expandAll(from []edge) {
	queued := make([]bool, len(g.nodes))
	var queue []int32
	enqueue := func(state int32) {
		if !queued[state] && g.nodes[state].kind != final {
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
		queued = grown(queued, len(g.nodes))
		to, _ := g.edges(queue[0])
		for _, state := range to {
			enqueue(state)
		}
	}
}

// countTallies adds what is expected of some visits to a state.
func (g *graph) countTallies(t *totals, state int32, visits float64) {
	for _, tally := range g.rows[g.nodes[state].row].tallies {
		t.tally(tally.To, visits*tally.P)
	}
}

// spend counts plain arithmetic against the budget.
func (g *graph) spend(operations int) {
	g.space.Spend(1 + int64(operations)/operationsInUnit)
}

// operationsInUnit is how many multiplications and additions take about as long as a unit of the budget.
const operationsInUnit = 32
