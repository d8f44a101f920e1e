package solver

import (
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

// A builder makes the graph of one part, breadth first. It deals the waiting states out to some lanes, which expand them at the
// same time, and then merges what those found in order. The lanes don't depend on the cores, so neither does the graph.
type builder struct {
	*Solver
	number    int32
	graph     *graph.Graph
	states    []int32
	solved    map[int32]int32 // the nodes of the states that an earlier part has
	firstWork int64

	lanes   []*lane // the first uses the solver's own world
	numbers []int32 // scratch: the node of each state that a lane has reached
}

func (b *builder) newNode(state int32) int32 {
	b.states = append(b.states, state)
	return int32(len(b.states) - 1)
}

func (b *builder) nodeOf(state int32) int32 {
	at := b.place(state)
	switch at.part {
	case 0:
		*at = place{b.number, b.newNode(state)}
	case b.number:
	default:
		if _, known := b.solved[state]; !known {
			b.solved[state] = b.newNode(notAState)
			b.graph.Set(b.solved[state], &graph.Node{Payoff: b.worth(state).Value})
		}
		return b.solved[state]
	}
	return at.node
}

// build gives up early if the states that are waiting, at the cost so far, are sure to pass the budget.
func (b *builder) build() {
	const judgedFrom, safety, laneWork, mostInLane, mostLanes = 8, 3, 1 << 17, 4096, 2
	space := b.w.Space
	b.lanes = []*lane{{w: b.w}}
	for next := 0; next < len(b.states); {
		spent := space.Work() - b.firstWork
		each := float64(spent+1) / float64(next+1)
		if spent > b.allowance/judgedFrom && each*float64(len(b.states)) > safety*float64(b.allowance) {
			fault.Abort(enumerate.ErrTooLarge)
		}
		// In rounds a state holds the numbers of declarations, which mean nothing in another world.
		if len(b.lanes) < mostLanes && spent > 4*laneWork && !b.w.Fight.InRounds() {
			budget := enumerate.Budget{Work: b.allowance, Bytes: b.w.Budget.Bytes / 4}
			b.lanes = append(b.lanes, &lane{w: b.w.NewWorld(space.Context(), budget)})
		}
		share := min(int(laneWork/each), mostInLane, next, (len(b.states)-next)/len(b.lanes)) + 1
		for _, l := range b.lanes {
			l.from, l.keys = l.from[:0], l.keys[:0]
			for ; len(l.from) < share && next < len(b.states); next++ {
				if state := b.states[next]; state != notAState {
					l.from, l.keys = append(l.from, int32(next)), append(l.keys, space.Key(state))
				}
			}
		}
		b.expand()
	}
	for _, l := range b.lanes[1:] {
		all := slices.Concat(space.Lister().Bounded, l.w.Space.Lister().Bounded)
		space.Lister().Bounded = slices.Compact(slices.Sorted(slices.Values(all)))
	}
}

func (b *builder) expand() {
	var group sync.WaitGroup
	var work int64
	for _, l := range b.lanes[1:] {
		work -= l.w.Space.Work()
		group.Go(l.expandAll)
		if b.cores == 1 {
			group.Wait()
		}
	}
	b.lanes[0].expandAll()
	group.Wait()
	for i, l := range b.lanes {
		fault.Must(l, l.err)
		b.merge(l)
		if i > 0 {
			work += l.w.Space.Work()
		}
	}
	b.w.Space.Spend(work)
}

func (b *builder) merge(l *lane) {
	b.numbers = b.numbers[:0]
	for id := range int32(l.reached.Len()) {
		b.numbers = append(b.numbers, b.nodeOf(b.w.Space.InternKey(l.reached.Key(id))))
	}
	firstInner := int32(len(b.states))
	set := func(node int32, n *graph.Node) {
		for i, to := range n.To {
			if to < 0 {
				n.To[i] = firstInner + ^to
			} else {
				n.To[i] = b.numbers[to]
			}
		}
		b.graph.Set(node, n)
	}
	for i := range l.inner {
		l.inner[i].Instant = true
		set(b.newNode(notAState), &l.inner[i])
	}
	for i, node := range l.from {
		set(node, &l.nodes[i])
	}
}
