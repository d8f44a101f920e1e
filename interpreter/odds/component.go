package odds

import (
	"math"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// A component is some states that all lead to one another, numbered from 0, with a way out.
// Both ways of solving it only add, multiply and divide chances, so a rare exit loses no digits to a subtraction.
type component struct {
	ends         []int32 // where each state's edges end; none leads back to its own state
	to           []int32
	p            []float64
	exit, leave  []float64 // the chance of leaving the component, and of leaving the state
	below, above int       // how far back and ahead an edge can lead

	waiting, visits []float64 // what has yet to be carried on from each state, and what has been

	band, before, gained []float64
}

func (c *component) reset() {
	c.ends, c.to, c.p, c.exit, c.leave = c.ends[:0], c.to[:0], c.p[:0], c.exit[:0], c.leave[:0]
	c.waiting, c.visits, c.below, c.above = c.waiting[:0], c.visits[:0], 0, 0
}

// solve sweeps for as long as elimination would take, and then eliminates. So a component that mixes fast
// is swept, however wide it is, and one that is small, or long and narrow, is eliminated however slowly it mixes.
func (c *component) solve(g *graph) {
	n := len(c.ends)
	if n == 1 {
		c.visits[0] = c.waiting[0] / c.leave[0]
		return
	}
	const fewestSweeps, edgeBytes, stateBytes = 16, 12, 52
	own := int64(edgeBytes*cap(c.to) + stateBytes*cap(c.ends))
	g.hold(own)
	sweep, bandBytes := len(c.to)+4*n, 8*int64(n)*int64(c.below+c.above+1)
	elimination := int64(n) * int64(c.below+1) * int64(c.above+1) / 2
	if bandBytes > limits.OddsBytes/4 {
		elimination = math.MaxInt64
	}
	if elimination > fewestSweeps*int64(sweep) {
		inflow := sum(c.waiting)
		for spent := int64(0); spent < elimination; spent += int64(sweep) {
			if g.spend(sweep); c.sweep(inflow) {
				return
			}
		}
	}
	g.hold(own + bandBytes)
	c.eliminate(g)
}

func sum(list []float64) (total float64) {
	for _, x := range list {
		total += x
	}
	return total
}

// sweep carries on what waits at each state in turn, and reports whether the component is solved.
// Soon each sweep leaves the same shape, only smaller, and then all further sweeps are a geometric series.
func (c *component) sweep(inflow float64) bool {
	c.before, c.gained = append(c.before[:0], c.waiting...), grown(c.gained, len(c.ends))
	waiting, left, from := c.waiting, 0.0, int32(0)
	for i, end := range c.ends {
		visits := waiting[i] / c.leave[i]
		waiting[i], c.gained[i] = 0, visits
		c.visits[i] += visits
		left += visits * c.exit[i]
		p := c.p[from:end]
		for k, j := range c.to[from:end] {
			waiting[j] += visits * p[k]
		}
		from = end
	}
	was, is := sum(c.before), sum(waiting)
	if is == 0 {
		return true
	}
	const tolerance, noise, drift = 1e-13, 1e-15, 1e-9
	ratio, change, isDrifting := is/was, 0.0, false
	for i, p := range waiting {
		moved := math.Abs(p - ratio*c.before[i])
		change, isDrifting = change+moved, isDrifting || moved > drift*p+rarest
	}
	// Summing the series misplaces at most change*was/left of probability. A change as small as rounding will do too,
	// unless it is a slow leak into states that hold next to nothing so far.
	if left == 0 || change*(was/left) > tolerance*inflow && (change > noise*is || isDrifting) {
		return false
	}
	for i := range c.visits {
		c.visits[i] += c.gained[i] * (is / left)
	}
	return true
}

// eliminate removes the states one at a time, sending the edges that led to each on to where it leads,
// as Grassmann, Taksar and Heyman do. That never widens the band of the matrix.
func (c *component) eliminate(g *graph) {
	n, width := len(c.ends), c.below+c.above+1
	g.spend(n * width)
	c.band = grown(c.band[:0], n*width)
	at := func(i, j int) int { return i*width + c.below + j - i }
	from := int32(0)
	for i, end := range c.ends {
		for ; from < end; from++ {
			c.band[at(i, int(c.to[from]))] = c.p[from]
		}
	}
	for k := range n {
		onward := c.band[at(k, k)+1:][:min(c.above, n-1-k)]
		c.leave[k] = c.exit[k] + sum(onward)
		for j, p := range onward {
			c.waiting[k+1+j] += c.waiting[k] * (p / c.leave[k])
		}
		operations := 0
		for i := k + 1; i < min(k+c.below+1, n); i++ {
			if share := c.band[at(i, k)] / c.leave[k]; share != 0 {
				row := c.band[at(i, k)+1:][:len(onward)]
				for j, p := range onward {
					row[j] += share * p
				}
				c.exit[i] += share * c.exit[k]
				operations += len(onward)
			}
		}
		g.spend(operations / 2)
	}
	// Each state is visited by what waited there as it was removed, and from the states that were left.
	for k := n - 1; k >= 0; k-- {
		for i := k + 1; i < min(k+c.below+1, n); i++ {
			c.waiting[k] += c.waiting[i] * c.band[at(i, k)]
		}
		c.waiting[k] /= c.leave[k]
		c.visits[k] += c.waiting[k]
	}
}
