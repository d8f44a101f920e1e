package odds

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
)

// A walk propagates probability through the graph a turn at a time, keeping all fights in the same round.
type walk struct {
	*fightGraph
	start   arrivals
	stop    func(state int32, p float64) // is called for each arrival at a final state
	totals  *totals                      // if set, it takes the tallies
	tiny    float64                      // a state with no more than this chance is dropped
	allowed int64                        // if set, the operations after which a round with a cycle is abandoned

	round      int
	moving     []edge    // the states in the middle of this round, with their probabilities
	resting    []edge    // between this round and the next
	sums       []float64 // scratch: the probability of each state after a turn
	touched    []int32   // scratch: where that isn't 0
	operations int64
	endless    float64 // the chance of a turn that never ends
}

// unfinished reports whether the probability of fights still running, or yet to enter the graph, is above a cutoff.
func (w *walk) unfinished(chance float64) bool {
	for _, e := range w.resting {
		chance -= e.P
	}
	return chance < 0 || w.round < len(w.start)-1
}

func (w *walk) beginRound() {
	w.round++
	w.moving, w.resting = w.resting, w.moving[:0]
}

func (w *walk) finishRound() {
	if len(w.moving) > 0 {
		w.turn()
	}
	if w.round < len(w.start) {
		for _, e := range w.start[w.round] {
			w.arrive(e)
		}
	}
	// Only a cycle within a turn can keep a round going for long.
	for passes, check := 0, 2*limits.Combatants; len(w.moving) > 0; passes++ {
		if passes == check {
			if w.allowed > 0 && w.operations > w.allowed {
				break
			}
			w.dropTrapped()
			check *= 2
		}
		w.turn()
	}
	w.moving = w.moving[:0]
}

// dropTrapped counts as endless the fights that can never come to the end of this round.
func (w *walk) dropTrapped() {
	var leaving []int32
	sources, queue := map[int32][]int32{}, targets(w.moving)
	for _, state := range queue {
		sources[state] = nil
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if w.kinds[queue[0]] != midRound || w.isOpen(queue[0]) {
			leaving = append(leaving, queue[0])
			continue
		}
		to, _ := w.Edges(queue[0])
		w.spend(enumerate.ArithmeticInUnit * len(to))
		for _, state := range to {
			if _, met := sources[state]; !met {
				queue = append(queue, state)
			}
			sources[state] = append(sources[state], queue[0])
		}
	}
	for ; len(leaving) > 0; leaving = leaving[1:] {
		state := leaving[0]
		leaving = append(leaving, sources[state]...)
		delete(sources, state)
	}
	w.moving = slices.DeleteFunc(w.moving, func(e edge) bool {
		_, trapped := sources[e.To]
		if trapped {
			w.endless += e.P
		}
		return trapped
	})
}

func (w *walk) arrive(e edge) {
	switch w.kinds[e.To] {
	case final:
		w.stop(e.To, e.P)
	case betweenRounds:
		w.resting = append(w.resting, e)
	default:
		w.moving = append(w.moving, e)
	}
}

// turn moves each state in moving on by one turn.
func (w *walk) turn() {
	if w.Rounds > 0 { // otherwise the graph is whole
		w.expandMoving()
	}
	w.sums = grown(w.sums, len(w.kinds))
	sums, touched, operations := w.sums, w.touched[:0], 0
	for _, from := range w.moving {
		to, p := w.Edges(from.To)
		for i, state := range to {
			if sums[state] == 0 {
				touched = append(touched, state)
			}
			sums[state] += from.P * p[i]
		}
		operations += 4 + len(to)
		if w.totals != nil {
			w.countTallies(w.totals, from.To, from.P)
		}
	}
	w.moving, w.touched = w.moving[:0], touched
	for _, state := range touched {
		if sums[state] > w.tiny {
			w.arrive(edge{To: state, P: sums[state]})
		}
		sums[state] = 0
	}
	w.operations += int64(operations)
	w.spend(operations)
}

func (w *walk) expandMoving() {
	waiting := 0
	for _, from := range w.moving {
		if w.isOpen(from.To) {
			waiting++
		}
	}
	for i := 0; waiting > 0 && i < len(w.moving); i++ {
		if state := w.moving[i].To; w.isOpen(state) {
			waiting--
			if 2*w.round <= w.Rounds {
				w.expandIfAllMayFit(state)
			} else {
				w.expandIfRestMayFit(state, waiting)
			}
		}
	}
}
