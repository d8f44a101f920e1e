package odds

// A walk carries probability through the graph a turn at a time, keeping all fights in the same round.
type walk struct {
	*graph
	start  arrivals
	stop   func(state int32, p float64) // is told of each arrival at a final state
	totals *totals                      // if set, it takes the tallies
	isFree bool                         // it counts its operations, but not against the budget

	round      int
	moving     []edge
	resting    []edge // between this round and the next
	sums       []float64
	touched    []int32
	operations int64
}

// left is the chance that the fight is still going.
func (w *walk) left() (p float64) {
	for _, states := range append([][]edge{w.resting}, w.start[min(w.round+1, len(w.start)):]...) {
		for _, e := range states {
			p += e.P
		}
	}
	return p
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
	for len(w.moving) > 0 {
		w.turn()
	}
}

func (w *walk) arrive(e edge) {
	switch w.nodes[e.To].kind {
	case final:
		w.stop(e.To, e.P)
	case betweenRounds:
		w.resting = append(w.resting, e)
	default:
		w.moving = append(w.moving, e)
	}
}

func (w *walk) turn() {
	if !w.isFree {
		w.expandMoving()
	}
	w.sums = grown(w.sums, len(w.nodes))
	sums, touched, operations := w.sums, w.touched[:0], 0
	for _, from := range w.moving {
		to, p := w.edges(from.To)
		for i, state := range to {
			if sums[state] == 0 {
				touched = append(touched, state)
			}
			sums[state] += from.P * p[i]
		}
		if operations += 4 + len(to); w.totals != nil {
			w.countTallies(w.totals, from.To, from.P)
		}
	}
	w.moving, w.touched = w.moving[:0], touched
	// Smaller chances are dropped before they come to the range in which arithmetic is slow.
	const tiny = 1e-200
	for _, state := range touched {
		if sums[state] > tiny {
			w.arrive(edge{To: state, P: sums[state]})
		}
		sums[state] = 0
	}
	if w.operations += int64(operations); !w.isFree {
		w.spend(operations)
	}
}

func (w *walk) expandMoving() {
	waiting := 0
	for _, from := range w.moving {
		if w.isOpen(from.To) {
			waiting++
		}
	}
	for i, known := 0, len(w.nodes); waiting > 0 && i < len(w.moving); i++ {
		if state := w.moving[i].To; w.isOpen(state) {
			waiting--
			if w.round < w.Rounds {
				// The states that this turn has found will be expanded too.
				w.expand(state, waiting+len(w.nodes)-known)
			} else {
				w.expand(state, waiting)
			}
		}
	}
}
