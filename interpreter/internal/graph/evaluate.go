package graph

import (
	"math"
	"slices"
)

const (
	endlessSteps   = 1e9     // the steps of play that never ends; finite, so that a smaller chance of it compares as quicker
	stepsTolerance = 1e-10   // the relative difference below which expected steps are equal
	largestFill    = 1 << 23 // the most edges that elimination may make
)

type edge struct {
	to int32
	p  float64
}

// A distribution is where one step leads: along some edges within a component, or out of it.
type distribution struct {
	from, to int32   // the range of its edges
	exit     float64 // the probability of leaving
	gain     worth   // the step itself, and the worth of the ways out times their probabilities
}

// distributions are the rows of a sparse matrix.
type distributions struct {
	list  []distribution
	edges []edge
	ended int32 // how many of the edges belong to the list
}

func (d *distributions) reset() { d.list, d.edges, d.ended = d.list[:0], d.edges[:0], 0 }

// end makes a distribution of the edges that were appended since the last.
func (d *distributions) end(exit float64, gain worth) {
	d.list, d.ended = append(d.list, distribution{d.ended, int32(len(d.edges)), exit, gain}), int32(len(d.edges))
}

func (d *distributions) edgesOf(i int32) []edge { return d.edges[d.list[i].from:d.list[i].to] }
func (d *distributions) size() int              { return len(d.edges) + 4*len(d.list) }
func (d *distributions) bytes() int64           { return 16*int64(cap(d.edges)) + 32*int64(cap(d.list)) }

// expect returns the worth of a distribution, given that of the states.
func (d *distributions) expect(i int32, states []worth) worth {
	w := d.list[i].gain
	for _, e := range d.edgesOf(i) {
		w.add(e.p, states[e.to])
	}
	return w
}

// staysIn reports whether a distribution is sure to lead to one of some states.
func (d *distributions) staysIn(i int32, states []bool) bool {
	return d.list[i].exit == 0 && !slices.ContainsFunc(d.edgesOf(i), func(e edge) bool { return !states[e.to] })
}

// An evaluator finds the worth of each state of the Markov chain that fixed strategies make of a component.
type evaluator struct {
	graph      *Graph
	chain      distributions // one for each state
	worth      []worth
	tolerance  float64 // the difference between values that may be due to rounding alone
	otherBytes int64   // what its owner holds

	eliminationLevel, iterationLevel int  // how often each method's allowance has doubled
	isTangled                        bool // the last chain was solved by iteration, since elimination filled it in

	reduced        distributions // the chain after elimination, in which every edge leads to a later state
	weights        []float64     // the row being reduced; all zero between rows
	earlier, later []int32       // where that row isn't zero
}

func (v *evaluator) hold() { v.graph.hold(v.otherBytes + v.chain.bytes() + v.reduced.bytes()) }

// solveChain gives elimination and iteration growing allowances of work until one finishes. Elimination suits a chain
// that is small or has few cycles, however slowly it mixes, and iteration one that mixes fast, however tangled it is.
// The winner keeps its allowance for the next strategies in the same component.
func (v *evaluator) solveChain() {
	const firstPasses = 16
	var it *iteration
	for ; !v.eliminate(firstPasses * v.chain.size() << v.eliminationLevel); v.eliminationLevel++ {
		if it == nil {
			it = v.newIteration()
		}
		for range firstPasses << v.iterationLevel {
			if it.sweep() {
				v.eliminationLevel, v.isTangled = 0, true
				return
			}
		}
		v.iterationLevel++
	}
	v.iterationLevel, v.isTangled = 0, false
}

// eliminate is sparse Gaussian elimination, which gives up after so many operations. As Grassmann, Taksar and Heyman do,
// it finds the probability of leaving a state as a sum, never by subtraction, so a rare exit loses no digits.
func (v *evaluator) eliminate(allowance int) bool {
	const reportEvery = 1 << 16
	v.reduced.reset()
	v.weights = grown(v.weights, len(v.worth))
	unreported := 0
	for i := range int32(len(v.worth)) {
		operations := v.reduce(i)
		allowance, unreported = allowance-operations, unreported+operations
		if unreported > reportEvery {
			v.hold()
			v.graph.meter.Spend(unreported)
			unreported = 0
		}
		if allowance < 0 || len(v.reduced.edges) > largestFill {
			return false
		}
	}
	v.graph.meter.Spend(unreported + v.chain.size())
	for i := int32(len(v.worth)) - 1; i >= 0; i-- {
		v.worth[i] = v.reduced.expect(i, v.worth)
	}
	return true
}

// reduce rewrites a state's distribution in terms of later states alone, and returns how many operations that took.
func (v *evaluator) reduce(i int32) (operations int) {
	weights, earlier, later := v.weights, v.earlier[:0], v.later[:0]
	exit, gain := v.chain.list[i].exit, v.chain.list[i].gain
	for share, edges := 1.0, v.chain.edgesOf(i); ; {
		for _, e := range edges {
			p := share * e.p
			if e.to == i || p == 0 {
				continue
			}
			if weights[e.to] == 0 && e.to < i {
				earlier = append(earlier, e.to)
			} else if weights[e.to] == 0 {
				later = append(later, e.to)
			}
			weights[e.to] += p
		}
		operations += len(edges) + len(earlier)
		if len(earlier) == 0 {
			break
		}
		// Substitute the earliest state, which no later substitution can bring back.
		at := 0
		for k, j := range earlier {
			if j < earlier[at] {
				at = k
			}
		}
		j := earlier[at]
		earlier[at], earlier = earlier[len(earlier)-1], earlier[:len(earlier)-1]
		share, edges, weights[j] = weights[j], v.reduced.edgesOf(j), 0
		exit += share * v.reduced.list[j].exit
		gain.add(share, v.reduced.list[j].gain)
	}
	v.earlier, v.later = earlier, later
	leave := exit
	for _, j := range later {
		leave += weights[j]
	}
	if leave == 0 {
		v.reduced.end(1, worth{steps: endlessSteps})
		return operations
	}
	for _, j := range later {
		v.reduced.edges, weights[j] = append(v.reduced.edges, edge{j, weights[j] / leave}), 0
	}
	const finite = 1e200 // so that steps, which are summed and scaled, never overflow
	v.reduced.end(exit/leave, worth{gain.value / leave, min(gain.steps/leave, finite)})
	return operations
}

// An iteration sums a chain's worth as a series, one Gauss-Seidel sweep for each term, beside the probability of having left.
type iteration struct {
	*evaluator
	trapped   []bool // the states with no way out, each of which counts as one
	term, sum []series
	begun     bool
}

type series struct {
	worth
	exit float64
}

func (v *evaluator) newIteration() *iteration {
	n := len(v.worth)
	it := &iteration{evaluator: v, trapped: slices.Repeat([]bool{true}, n), term: make([]series, n), sum: make([]series, n)}
	for shrank := true; shrank; {
		v.graph.meter.Spend(v.chain.size())
		shrank = false
		for i, trapped := range it.trapped {
			if trapped && !v.chain.staysIn(int32(i), it.trapped) {
				it.trapped[i], shrank = false, true
			}
		}
	}
	return it
}

// sweep adds a term, and reports whether the worth is now known. The rest of the series is the probability of not having
// left, times a mean of the last term's ratios of worth to exit. So the spread of those ratios bounds the error (Porteus),
// and it shrinks as fast as the chain mixes, however rare the exit.
func (it *iteration) sweep() bool {
	it.graph.meter.Spend(3 * it.chain.size())
	low, high, remaining, bounded := worth{math.Inf(1), math.Inf(1)}, worth{math.Inf(-1), math.Inf(-1)}, 0.0, true
	for i := range it.term {
		t := it.nextTerm(int32(i))
		it.term[i] = t
		it.sum[i].add(1, t.worth)
		it.sum[i].exit += t.exit
		remaining = max(remaining, 1-it.sum[i].exit)
		if t.exit > 0 {
			value, steps := t.value/t.exit, t.steps/t.exit
			low, high = worth{min(low.value, value), min(low.steps, steps)}, worth{max(high.value, value), max(high.steps, steps)}
		} else if t.steps > 0 {
			bounded = false
		}
	}
	it.begun = true
	if remaining < it.tolerance/4 {
		low = worth{}
	} else if !bounded || remaining*(high.value-low.value) > it.tolerance/4 || remaining*(high.steps-low.steps) > stepsTolerance*low.steps {
		return false
	} else if math.IsInf(low.value, 1) {
		low = worth{} // the series has ended
	}
	for i, sum := range it.sum {
		sum.add(1-sum.exit, low)
		it.worth[i] = sum.worth
	}
	return true
}

func (it *iteration) nextTerm(i int32) (t series) {
	switch {
	case it.trapped[i] && it.begun:
		return t
	case it.trapped[i]:
		return series{worth{steps: endlessSteps}, 1}
	case !it.begun:
		t = series{it.chain.list[i].gain, it.chain.list[i].exit}
	}
	for _, e := range it.chain.edgesOf(i) {
		t.add(e.p, it.term[e.to].worth)
		t.exit += e.p * it.term[e.to].exit
	}
	return t
}
