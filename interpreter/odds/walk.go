package odds

// A walk carries probability through the graph a turn at a time, keeping all fights in the same round.
type walk struct {
	*fightGraph
	start  arrivals
	stop   func(state int32, p float64) // is told of each arrival at a final state
	totals *totals                      // if set, it takes the tallies
	tiny   float64                      // a state with no more than this chance is dropped

	round      int
	moving     []edge
	resting    []edge // between this round and the next
	sums       []float64
	touched    []int32
	operations int64
}

// goesOn reports whether more than a chance is still fighting, or has yet to arrive.
func (w *walk) goesOn(chance float64) bool {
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
	for len(w.moving) > 0 {
		w.turn()
	}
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
		if operations += 4 + len(to); w.totals != nil {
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
			if waiting--; 2*w.round <= w.Rounds {
				w.expandIfAllMayFit(state)
			} else {
				w.expandIfRestMayFit(state, waiting)
			}
		}
	}
}
