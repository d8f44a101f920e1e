// Package graph stores a graph of states and solves it, as a Markov chain or as a two-player zero-sum stochastic game.
// It knows nothing of rules or machines: a state is an int32, which the caller numbers from 0 in order of discovery.
//
// Every state that isn't terminal is a matrix of probability distributions over next states, in which [Max] picks the
// row and [Min] the column, both at once. So a chance state is 1×1, a decision of Max is n×1, and one of Min is 1×n.
// A game in which one side never has a choice is a Markov decision process, whose solution is the best reply.
//
// Both solvers take the strongly connected components one at a time, so they iterate only where play can return to a
// state. A [Chain] is solved forward, for the expected visits to each state, and a [Game] backward, for its values:
//
//	g := graph.New(meter)
//	g.Set(state, node)             // for each state that the roots lead to
//	game := g.Game(roots)
//	best := game.Solve(nil)        // best.Value(state), best.Strategy(graph.Max, state), best.Gap
//	without := game.Solve(forbids) // the same graph, with some moves forbidden
//
// Results are deterministic. Work and memory are reported to a [Meter], which is also how a caller cancels.
package graph

import (
	"math"
	"slices"
)

// A Meter is told what a graph and its solvers use. To enforce a budget or to cancel, either function may panic,
// and the caller recover. The package starts no goroutine and holds no lock.
type Meter struct {
	Spend func(operations int) // about so many multiplications and additions have been done
	Hold  func(bytes int64)    // about so much memory is now needed in all
}

// A Node describes one state to [Graph.Set]. With no edges, the state is terminal.
type Node struct {
	To []int32   // the targets of its edges, one distribution after another; a target may be repeated
	P  []float64 // their probabilities, which add up to 1 in each distribution

	Ends    []int32 // where each distribution ends in To, row by row; empty for a chance state
	Columns int32   // how many moves Min has; 0 means 1

	Instant bool    // it takes next to no time, when moves that are equally good are compared by how soon play ends
	Payoff  float64 // of a terminal state, to Max: 1 for a win, 0 for a loss and 1/2 for a draw
	Tallies []Tally // what the caller counts on the way out; the solvers ignore it
}

func (n *Node) duration() float64 {
	if n.Instant {
		return 1.0 / 1024 // so that a cycle of such nodes still takes time
	}
	return 1
}

// A Tally is how many times one of the caller's events is expected.
type Tally struct {
	Event int32
	Times float64
}

// Add adds an edge to the current distribution.
func (n *Node) Add(to int32, p float64) { n.To, n.P = append(n.To, to), append(n.P, p) }

// EndMove ends the distribution of a move, or of a pair of simultaneous moves. It must have an edge.
func (n *Node) EndMove() { n.Ends = append(n.Ends, int32(len(n.To))) }

// Reset empties the node and keeps its buffers.
func (n *Node) Reset() { *n = Node{To: n.To[:0], P: n.P[:0], Ends: n.Ends[:0], Tallies: n.Tallies[:0]} }

// A Graph holds the states that have been set. Many differ only in their targets, so all the rest of a node
// is interned as a shape, and an edge costs four bytes.
type Graph struct {
	meter   Meter
	states  []record
	blocks  [][]int32        // of targets; they are never moved, so growing leaves no garbage
	shapes  []Node           // without To; shape 0 is that of a state that hasn't been set
	shapeOf map[uint64]int32 // by hash
	bytes   int64            // of blocks and shapes
}

// A record locates a state's shape and targets.
type record struct{ shape, block, first int32 }

// New returns an empty graph.
func New(meter Meter) *Graph {
	return &Graph{meter: meter, blocks: make([][]int32, 1), shapes: make([]Node, 1), shapeOf: map[uint64]int32{}}
}

// Len returns how many states there are: one more than the highest that was set, or is the target of an edge.
func (g *Graph) Len() int { return len(g.states) }

// Grow makes Len at least n.
func (g *Graph) Grow(n int) { g.states = grown(g.states, n) }

// IsSet reports whether a state has been described. The solvers take one that hasn't as terminal, with payoff 0.
func (g *Graph) IsSet(state int32) bool {
	return int(state) < len(g.states) && g.states[state].shape != 0
}

// Edges returns all the edges of a state, which the caller must not change.
func (g *Graph) Edges(state int32) (to []int32, p []float64) {
	r := &g.states[state]
	p = g.shapes[r.shape].P
	return g.blocks[r.block][r.first:][:len(p)], p
}

// Move returns the edges of a state for one row and column. A chance state has only row and column 0.
func (g *Graph) Move(state, row, column int32) (to []int32, p []float64) {
	to, p = g.Edges(state)
	shape, from := g.shape(state), int32(0)
	if len(shape.Ends) == 0 {
		return to, p
	}
	cell := row*max(shape.Columns, 1) + column
	if cell > 0 {
		from = shape.Ends[cell-1]
	}
	return to[from:shape.Ends[cell]], p[from:shape.Ends[cell]]
}

// Tallies returns the tallies that a state was set with.
func (g *Graph) Tallies(state int32) []Tally { return g.shape(state).Tallies }

func (g *Graph) shape(state int32) *Node { return &g.shapes[g.states[state].shape] }

// Set describes a state, once. It copies what it needs of the node.
func (g *Graph) Set(state int32, n *Node) {
	const largestBlock = 1 << 16
	block := &g.blocks[len(g.blocks)-1]
	if cap(*block)-len(*block) < len(n.To) {
		g.blocks = append(g.blocks, make([]int32, 0, max(min(2*cap(*block)+256, largestBlock), len(n.To))))
		block = &g.blocks[len(g.blocks)-1]
		g.bytes += 4 * int64(cap(*block))
	}
	highest := state
	for _, target := range n.To {
		highest = max(highest, target)
	}
	g.Grow(int(highest) + 1)
	g.states[state] = record{g.intern(n), int32(len(g.blocks) - 1), int32(len(*block))}
	*block = append(*block, n.To...)
	g.hold(0)
}

// intern returns the number of a node's shape, storing it on first use.
func (g *Graph) intern(n *Node) int32 {
	hash := uint64(n.Columns)
	mix := func(bits uint64) { hash = (hash ^ hash>>29 ^ bits) * 0x9e3779b97f4a7c15 }
	mix(math.Float64bits(n.Payoff + n.duration()))
	for _, p := range n.P {
		mix(math.Float64bits(p))
	}
	for _, end := range n.Ends {
		mix(uint64(end))
	}
	for _, tally := range n.Tallies {
		mix(math.Float64bits(tally.Times) + uint64(tally.Event))
	}
	id := g.shapeOf[hash]
	if old := &g.shapes[id]; id != 0 && old.Columns == n.Columns && old.Payoff == n.Payoff && old.Instant == n.Instant &&
		slices.Equal(old.P, n.P) && slices.Equal(old.Ends, n.Ends) && slices.Equal(old.Tallies, n.Tallies) {
		return id
	}
	const shapeBytes = 160
	id = int32(len(g.shapes))
	g.shapeOf[hash] = id
	g.shapes = append(g.shapes, Node{
		P: slices.Clone(n.P), Ends: slices.Clone(n.Ends), Columns: n.Columns, Instant: n.Instant, Payoff: n.Payoff,
		Tallies: slices.Clone(n.Tallies),
	})
	g.bytes += int64(shapeBytes + 8*len(n.P) + 4*len(n.Ends) + 16*len(n.Tallies))
	return id
}

// hold reports the memory of the graph, of what a solver keeps for each state, and some more.
func (g *Graph) hold(more int64) {
	const recordBytes, solverBytes = 12, 32
	g.meter.Hold(g.bytes + int64(cap(g.states))*recordBytes + int64(len(g.states))*solverBytes + more)
}

// grown returns a list with zeros added to make it at least so long.
func grown[T any](list []T, length int) []T {
	if length > len(list) {
		return append(list, make([]T, length-len(list))...)
	}
	return list
}
