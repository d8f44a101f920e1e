package graph

import (
	"math"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// A flow is the probability that passes through one component of a chain, whose states it numbers from 0.
// Both ways of solving it only add, multiply and divide probabilities, so a rare exit loses no digits to a subtraction.
type flow struct {
	ends         []int32 // where each state's edges end; none leads back to its own state
	to           []int32
	p            []float64
	exit, leave  []float64 // the probability of leaving the component, and of leaving the state
	below, above int       // the bandwidth: how far back and ahead an edge can lead

	waiting, visits []float64 // the probability yet to be pushed on from each state, and the visits so far

	band           []float64 // the matrix, for elimination
	before, gained []float64 // waiting before the last sweep, and the visits that it added
}

func (f *flow) reset() {
	f.ends, f.to, f.p, f.exit, f.leave = f.ends[:0], f.to[:0], f.p[:0], f.exit[:0], f.leave[:0]
	f.waiting, f.visits, f.below, f.above = f.waiting[:0], f.visits[:0], 0, 0
}

// solve finds the visits. It sweeps for as long as elimination would take, and then eliminates. So a component that
// mixes fast is swept, however wide it is, and one that is small, or long and narrow, is eliminated however slowly it mixes.
func (f *flow) solve(g *Graph) {
	n := len(f.ends)
	if n == 1 {
		f.visits[0] = f.waiting[0] / f.leave[0]
		return
	}
	const fewestSweeps, edgeBytes, stateBytes = 16, 12, 52
	own := int64(edgeBytes*cap(f.to) + stateBytes*cap(f.ends))
	g.hold(own)
	sweep, bandBytes := len(f.to)+4*n, 8*int64(n)*int64(f.below+f.above+1)
	elimination := int64(n) * int64(f.below+1) * int64(f.above+1) / 2
	if bandBytes > limits.OddsBytes/4 {
		elimination = math.MaxInt64
	}
	if elimination > fewestSweeps*int64(sweep) {
		inflow := sum(f.waiting)
		for spent := int64(0); spent < elimination; spent += int64(sweep) {
			g.meter.Spend(sweep)
			if f.sweep(inflow) {
				return
			}
		}
	}
	g.hold(own + bandBytes)
	f.eliminate(g)
}

func sum(list []float64) (total float64) {
	for _, x := range list {
		total += x
	}
	return total
}

// sweep is one Gauss-Seidel pass: it pushes on what waits at each state in turn, and reports whether the flow is solved.
// Once a sweep only scales down what waits, all further sweeps are a geometric series, which it sums.
func (f *flow) sweep(inflow float64) bool {
	f.before, f.gained = append(f.before[:0], f.waiting...), grown(f.gained, len(f.ends))
	waiting, left, from := f.waiting, 0.0, int32(0)
	for i, end := range f.ends {
		visits := waiting[i] / f.leave[i]
		waiting[i], f.gained[i] = 0, visits
		f.visits[i] += visits
		left += visits * f.exit[i]
		p := f.p[from:end]
		for k, j := range f.to[from:end] {
			waiting[j] += visits * p[k]
		}
		from = end
	}
	was, is := sum(f.before), sum(waiting)
	if is == 0 {
		return true
	}
	const tolerance, noise, drift = 1e-13, 1e-15, 1e-9
	ratio, change, isDrifting := is/was, 0.0, false
	for i, p := range waiting {
		moved := math.Abs(p - ratio*f.before[i])
		change, isDrifting = change+moved, isDrifting || moved > drift*p+rarest
	}
	// Summing the series misplaces at most change*was/left of probability. A change as small as rounding will do too,
	// unless it is a slow leak into states that hold next to nothing so far.
	if left == 0 || change*(was/left) > tolerance*inflow && (change > noise*is || isDrifting) {
		return false
	}
	for i := range f.visits {
		f.visits[i] += f.gained[i] * (is / left)
	}
	return true
}

// eliminate is banded Gaussian elimination. It removes the states one at a time, sending the edges that led to each
// on to where it leads, as Grassmann, Taksar and Heyman do. That never widens the band of the matrix.
func (f *flow) eliminate(g *Graph) {
	n, width := len(f.ends), f.below+f.above+1
	g.meter.Spend(n * width)
	f.band = grown(f.band[:0], n*width)
	at := func(i, j int) int { return i*width + f.below + j - i }
	from := int32(0)
	for i, end := range f.ends {
		for ; from < end; from++ {
			f.band[at(i, int(f.to[from]))] = f.p[from]
		}
	}
	for k := range n {
		onward := f.band[at(k, k)+1:][:min(f.above, n-1-k)]
		f.leave[k] = f.exit[k] + sum(onward)
		for j, p := range onward {
			f.waiting[k+1+j] += f.waiting[k] * (p / f.leave[k])
		}
		operations := 0
		for i := k + 1; i < min(k+f.below+1, n); i++ {
			if share := f.band[at(i, k)] / f.leave[k]; share != 0 {
				row := f.band[at(i, k)+1:][:len(onward)]
				for j, p := range onward {
					row[j] += share * p
				}
				f.exit[i] += share * f.exit[k]
				operations += len(onward)
			}
		}
		g.meter.Spend(operations / 2)
	}
	// Each state is visited by what waited there as it was removed, and from the states that were left.
	for k := n - 1; k >= 0; k-- {
		for i := k + 1; i < min(k+f.below+1, n); i++ {
			f.waiting[k] += f.waiting[i] * f.band[at(i, k)]
		}
		f.waiting[k] /= f.leave[k]
		f.visits[k] += f.waiting[k]
	}
}
