package solver

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

// A builder makes the graph of one part, breadth first. Its lanes are workers that take turns in a fixed order: each hands in
// a fragment, which is merged into the graph while the other lanes work, and takes the next batch of waiting states.
// The number of lanes is fixed too, so the graph and the work that is counted are the same on any number of cores.
type builder struct {
	*Solver
	number    int32 // of the part
	graph     *graph.Graph
	states    []int32         // for each node, or notAState
	dealt     int             // how many of the states have been given to a lane
	waiting   int             // how many have yet to be expanded, not counting nodes in the middle of a step
	working   int             // how many have been, not counting states between turns, which cost next to nothing
	solved    map[int32]int32 // the nodes of the states that an earlier part has
	firstWork int64           // what the Space had spent before

	numbers []int32 // scratch: the node of each state that a lane has reached
}

func (b *builder) newNode(state int32) int32 {
	b.states = append(b.states, state)
	return int32(len(b.states) - 1)
}

// nodeOf returns a state's node, adding one if need be. A state that an earlier part has solved becomes a terminal node.
func (b *builder) nodeOf(state int32) int32 {
	at := b.place(state)
	switch at.part {
	case 0:
		*at = place{b.number, b.newNode(state)}
		b.waiting++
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

// batchWork is about the work of one batch, and batchStates the most states that it has.
const batchWork, batchStates = 1 << 17, 4096

// build begins with one lane, in the solver's own world. Once the game has proved large, three with worlds of their own take over,
// so that two cores stay busy while one lane waits for its merge.
// In rounds they never do, since a state refers to declarations by numbers that mean nothing in another world.
func (b *builder) build() {
	space, own := b.w.Space, &lane{w: b.w}
	for b.dealt < len(b.states) && (space.Work()-b.firstWork < 4*batchWork || b.w.Fight.InRounds()) {
		b.deal(own, 1)
		own.expandAll()
		b.merge(own)
	}
	if b.dealt == len(b.states) {
		return
	}
	var lanes [3]lane
	for i := range lanes {
		lanes[i].w = b.w.NewWorld(space.Context(), enumerate.Budget{Work: b.allowance, Bytes: b.w.Budget.Bytes / 4})
		defer lanes[i].running.Wait() // if the build is aborted
	}
	for turn, idle := 0, 0; idle < len(lanes); turn++ {
		l := &lanes[turn%len(lanes)]
		l.running.Wait()
		b.merge(l)
		space.Spend(l.w.Space.Work() - l.charged)
		l.charged = l.w.Space.Work()
		b.deal(l, len(lanes))
		idle++
		if len(l.from) > 0 {
			idle = 0
		}
		l.running.Go(l.expandAll)
		if b.cores == 1 {
			l.running.Wait()
		}
	}
	for i := range lanes {
		all := slices.Concat(space.Lister().Bounded, lanes[i].w.Space.Lister().Bounded)
		space.Lister().Bounded = slices.Compact(slices.Sorted(slices.Values(all)))
	}
}

// deal gives a lane its share of the waiting states. It aborts if those, at the mean cost so far, would take several times
// the budget. Until an eighth of that is spent the mean is less sure, so they must take more in proportion.
func (b *builder) deal(l *lane, lanes int) {
	const judgedFrom, safety = 8, 3
	spent, allowance := float64(b.w.Space.Work()-b.firstWork), float64(b.allowance)
	each := (spent + 1) / float64(b.working+1)
	if (spent+each*float64(b.waiting))*min(judgedFrom*spent/allowance, 1) > safety*allowance {
		fault.Abort(enumerate.ErrTooLarge)
	}
	size := min(int(batchWork/each), batchStates, b.working, b.waiting/lanes) + 1
	l.from, l.keys = l.from[:0], l.keys[:0]
	for ; len(l.from) < size && b.dealt < len(b.states); b.dealt++ {
		if state := b.states[b.dealt]; state != notAState {
			l.from, l.keys = append(l.from, int32(b.dealt)), append(l.keys, b.w.Space.Key(state))
		}
	}
}

// merge adds a lane's fragment to the graph.
func (b *builder) merge(l *lane) {
	fault.Must(l, l.err)
	b.waiting, b.working = b.waiting-len(l.from), b.working+l.working
	b.numbers = b.w.Space.InternAll(&l.reached, b.numbers)
	for i, state := range b.numbers {
		b.numbers[i] = b.nodeOf(state)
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
		set(b.newNode(notAState), &l.inner[i])
	}
	for i, node := range l.from {
		set(node, &l.nodes[i])
	}
}
