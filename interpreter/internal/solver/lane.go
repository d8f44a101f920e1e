package solver

import (
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A lane expands batches of states into fragments of the graph. In a fragment, an edge leads either to a state, by its number in
// reached, or to an inner node, by the bitwise complement of its number.
type lane struct {
	w       *arena.World
	running sync.WaitGroup
	charged int64 // how much of its world's work has been passed on to the solver's

	from    []int32  // the nodes to expand
	keys    [][]byte // of their states
	nodes   []graph.Node
	inner   []graph.Node // those in the middle of a step
	reached state.Set
	working int // how many of the states were not between turns
	err     error

	plans   [2][][]*schedule.Request
	leaves  []int32
	node    *graph.Node     // being expanded
	addEdge func(p float64) // gives node an edge to the fight's state; it is kept, since making it allocates
}

func (l *lane) expandAll() {
	l.reached.Clear()
	l.addEdge = func(p float64) { l.node.Add(l.arrive(), p) }
	l.working, l.inner, l.nodes = 0, l.inner[:0], slices.Grow(l.nodes[:0], len(l.keys))[:len(l.keys)]
	l.err = l.w.Fight.Try(func() {
		for i, key := range l.keys {
			l.w.Space.LoadKey(key)
			if !l.w.Fight.Resting() {
				l.working++
			}
			l.expand(&l.nodes[i])
		}
	})
}

func (l *lane) expand(n *graph.Node) {
	w := l.w
	n.Reset()
	step := w.Fight.Next(schedule.Anyone)
	switch {
	case step.Kind == schedule.Done:
		n.Payoff = w.Payoff()
	case !w.Decides(step):
		n.Instant = step.Kind != schedule.Decide
		l.addEdges(n, w.Fight.Start(step))
	default:
		rows, columns := w.Plans(graph.Max, l.plans[0][:0]), w.Plans(graph.Min, l.plans[1][:0])
		l.plans, n.Columns = [2][][]*schedule.Request{rows, columns}, int32(len(columns))
		for _, row := range rows {
			for _, column := range columns {
				l.addEdges(n, w.Submit(row, column))
				n.EndMove()
				w.Fight.State.Rewind(0)
			}
		}
	}
}

// arrive is Solver.arrive for the states of a fragment.
func (l *lane) arrive() int32 {
	l.w.Advance(arena.ToRest)
	id, _ := l.w.Space.Add(&l.reached)
	return id
}

// addEdges gives a node the distribution of a call's results.
func (l *lane) addEdges(n *graph.Node, call vm.Call) {
	w := l.w
	if !w.HasChoices && !w.Fight.InRounds() { // there is no tree to build, and few paths end alike
		l.node = n
		w.Space.Paths(call, l.addEdge)
		return
	}
	results := w.Space.Results(call)
	w.Space.Spend(1 + int64(len(results.Outcomes)))
	l.leaves = w.Space.Arrivals(l.leaves[:0], results, l.arrive)
	if len(results.Links) == 0 {
		for i, leaf := range l.leaves {
			n.Add(leaf, results.Outcomes[i].P)
		}
		return
	}
	t := &arena.Tree{Sides: w.Sides}
	t.Reset(results)
	var sets []*arena.InformationSet
	if w.Fight.InRounds() {
		sets = t.InformationSets()
	}
	if sets != nil {
		n.Add(l.addMatrix(t, sets), 1)
	} else {
		n.Add(l.addTree(t), 1)
	}
}

// newInner adds an inner node, reusing the buffers of an earlier batch's. It returns the node, and what an edge to it holds.
func (l *lane) newInner() (n *graph.Node, target int32) {
	at := len(l.inner)
	l.inner = slices.Grow(l.inner, 1)[:at+1]
	l.inner[at].Reset()
	l.inner[at].Instant = true
	return &l.inner[at], ^int32(at)
}

// addTree adds an inner node for each of a tree's nodes and choices, and returns the root's.
func (l *lane) addTree(t *arena.Tree) int32 {
	first := int32(len(l.inner))
	for range t.Nodes + 1 {
		l.newInner()
	}
	node := func(number int32) *graph.Node { return &l.inner[first+number] }
	for i, outcome := range t.Outcomes {
		node(outcome.From).Add(l.leaves[i], outcome.P)
	}
	for _, link := range t.Links {
		if link.Offer == nil {
			node(link.From).Add(^(first + link.To), link.P)
			continue
		}
		choice, target := l.newInner()
		for answer := link.To; answer < link.End(); answer++ {
			choice.Add(^(first + answer), 1)
			choice.EndMove()
		}
		if t.Sides[link.Offer.Who] == graph.Min {
			choice.Columns = int32(len(link.Offer.Answers))
		}
		node(link.From).Add(target, link.P)
	}
	return ^first
}

// addMatrix adds one inner node for simultaneous choices, and returns it.
func (l *lane) addMatrix(t *arena.Tree, sets []*arena.InformationSet) int32 {
	form, fits := t.NormalForm(sets)
	if !fits {
		fault.Abort(enumerate.ErrTooLarge)
	}
	matrix, target := l.newInner()
	matrix.Columns = int32(form.Counts[graph.Min])
	for range form.Profiles {
		reach := t.Forward()
		for i, outcome := range t.Outcomes {
			if reach[outcome.From] > 0 {
				matrix.Add(l.leaves[i], reach[outcome.From]*outcome.P)
			}
		}
		matrix.EndMove()
		l.w.Space.Spend(int64(len(t.Links)+len(t.Outcomes)) / 8)
	}
	return target
}
