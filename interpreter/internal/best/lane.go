package best

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A lane expands some states into a fragment of the graph. In that, an edge leads either to a state, by its number in the lane's
// own set, or to an inner node, by the bitwise complement of its number.
type lane struct {
	w *world

	from    []int32  // the nodes to expand
	keys    [][]byte // of their states
	nodes   []graph.Node
	inner   []graph.Node // those in the middle of a step
	reached state.Set
	err     error

	plans [2][][]*schedule.Request
}

func (l *lane) expandAll() {
	l.reached.Clear()
	l.inner, l.nodes = l.inner[:0], slices.Grow(l.nodes[:0], len(l.keys))[:len(l.keys)]
	l.err = l.w.fight.Try(func() {
		for i, key := range l.keys {
			l.w.space.LoadKey(key)
			l.expand(&l.nodes[i])
		}
	})
}

func (l *lane) expand(n *graph.Node) {
	w := l.w
	n.Reset()
	step := w.fight.Next(schedule.Anyone)
	switch {
	case step.Kind == schedule.Done:
		n.Payoff = w.payoff()
	case !w.decides(step):
		n.Instant = step.Kind != schedule.Decide
		l.addEdges(n, w.fight.Start(step))
	default:
		rows, columns := w.plans(graph.Max, l.plans[0][:0]), w.plans(graph.Min, l.plans[1][:0])
		l.plans, n.Columns = [2][][]*schedule.Request{rows, columns}, int32(len(columns))
		for _, row := range rows {
			for _, column := range columns {
				l.addEdges(n, w.submit(row, column))
				n.EndMove()
				w.fight.State.Rewind(0)
			}
		}
	}
}

// arrive returns the number of the state that an outcome comes to, when all that is certain has followed.
func (l *lane) arrive(outcome *enumerate.Outcome) int32 {
	w := l.w
	mark := len(w.fight.State.Journal)
	w.space.Apply(outcome)
	w.advance(toDecision)
	id, _ := w.space.Add(&l.reached)
	w.fight.State.Rewind(mark)
	return id
}

// addEdges gives a node the distribution of a call's results.
func (l *lane) addEdges(n *graph.Node, call call) {
	w := l.w
	results := w.space.Results(call)
	w.space.Spend(1 + int64(len(results.Outcomes)))
	if len(results.Links) == 0 {
		for i := range results.Outcomes {
			n.Add(l.arrive(&results.Outcomes[i]), results.Outcomes[i].P)
		}
		return
	}
	leaves := make([]int32, len(results.Outcomes))
	for i := range leaves {
		leaves[i] = l.arrive(&results.Outcomes[i])
	}
	t := &tree{sides: w.sides}
	t.reset(results)
	var sets []*informationSet
	if w.fight.InRounds() {
		sets = t.informationSets()
	}
	if sets != nil {
		n.Add(l.addMatrix(t, sets, leaves), 1)
	} else {
		n.Add(l.addTree(t, leaves), 1)
	}
}

// addTree adds an inner node for each of a tree's nodes and choices, and returns the root's.
func (l *lane) addTree(t *tree, leaves []int32) int32 {
	first := int32(len(l.inner))
	l.inner = append(l.inner, make([]graph.Node, t.Nodes+1)...)
	node := func(number int32) *graph.Node { return &l.inner[first+number] }
	for i, outcome := range t.Outcomes {
		node(outcome.From).Add(leaves[i], outcome.P)
	}
	for _, link := range t.Links {
		if link.Offer == nil {
			node(link.From).Add(^(first + link.To), link.P)
			continue
		}
		choice := graph.Node{}
		for answer := link.To; answer < targets(&link); answer++ {
			choice.Add(^(first + answer), 1)
			choice.EndMove()
		}
		if t.sides[link.Offer.Who] == graph.Min {
			choice.Columns = int32(len(link.Offer.Answers))
		}
		l.inner = append(l.inner, choice)
		node(link.From).Add(^int32(len(l.inner)-1), link.P)
	}
	return ^first
}

// addMatrix adds one inner node for simultaneous choices, and returns it.
func (l *lane) addMatrix(t *tree, sets []*informationSet, leaves []int32) int32 {
	form, fits := t.normalForm(sets)
	if !fits {
		fault.Abort(enumerate.ErrTooLarge)
	}
	matrix := graph.Node{Columns: int32(form.counts[graph.Min])}
	for profile := range form.counts[0] * form.counts[1] {
		form.use([2]int{profile / form.counts[1], profile % form.counts[1]})
		reach := t.forward()
		for i, outcome := range t.Outcomes {
			if reach[outcome.From] > 0 {
				matrix.Add(leaves[i], reach[outcome.From]*outcome.P)
			}
		}
		matrix.EndMove()
		l.w.space.Spend(int64(len(t.Links)+len(t.Outcomes)) / 8)
	}
	l.inner = append(l.inner, matrix)
	return ^int32(len(l.inner) - 1)
}
