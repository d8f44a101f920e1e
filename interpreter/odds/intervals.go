package odds

import "math"

// The fight is the unit of every interval. Fights are independent, but the tries within one are not:
// a single roll, such as one that stuns, may bear on all of them.

// z is how many standard deviations a 95% interval reaches on each side.
const z = 1.959963984540054

// wilson gives the interval of a chance that came up so many times in some independent trials.
func wilson(times, trials float64) *Interval {
	p, spread := times/trials, z*z/trials
	middle := (p + spread/2) / (1 + spread)
	margin := math.Sqrt(spread*p*(1-p)+spread*spread/4) / (1 + spread)
	return &Interval{max(min(middle-margin, p), 0), min(max(middle+margin, p), 1)}
}

// IntervalOf gives the interval of any chance that was measured over the whole sample, and nil without a sample.
func (s *Sample) IntervalOf(p float64) *Interval {
	if s == nil {
		return nil
	}
	return wilson(min(p, 1)*float64(s.Fights), float64(s.Fights)).widened(s.learning)
}

// meanInterval is Student's interval of a mean, from the sum of squared deviations. A sample can miss a rare kind of
// fight altogether, so the interval also allows for as many as Wilson's would, each off by reach.
func meanInterval(mean, squares, fights, reach float64) *Interval {
	freedom := max(fights-1, 1)
	t := z * (1 + 1.2/freedom + 4.3/(freedom*freedom)) // a little over Student's, for a sample of a few fights
	if squares <= 0 {
		squares, reach = 0, max(reach, math.Abs(mean), 1)
	}
	margin := max(t*math.Sqrt(squares/freedom/fights), reach*wilson(0, fights)[1])
	return &Interval{mean - margin, mean + margin}
}

// moments are sums over fights of the products of x, how often an outcome came up in one, and t, how often its maneuver was tried.
type moments struct{ xx, xt, tt float64 }

func (m *moments) add(more moments) { m.xx, m.xt, m.tt = m.xx+more.xx, m.xt+more.xt, m.tt+more.tt }

// shareInterval gives the interval of an outcome's share of the tries. It is Wilson's on the effective sample size of the
// ratio estimator, as Korn and Graubard give it for clustered samples.
func (m moments) shareInterval(times, tries float64) *Interval {
	p := times / tries
	size := tries * tries / m.tt // Kish's, for when all the tries of a fight go alike
	if residuals := m.xx - 2*p*m.xt + p*p*m.tt; residuals > 0 {
		effective := func(residuals float64) float64 { return p * (1 - p) * tries * tries / residuals }
		// Few fights may agree by luck, so some are imagined that went all one way and all the other, as Agresti and Coull do.
		usual := m.tt / tries
		imagined := z * z / 2 * usual * usual * (p*p + (1-p)*(1-p))
		size = max(min(size, effective(residuals)), effective(residuals+imagined))
	}
	size = min(size, tries)
	return wilson(p*size, size)
}

// triesInterval gives the interval of how often the outcome's maneuver is tried in a fight.
func (m moments) triesInterval(tries, fights float64) *Interval {
	interval := meanInterval(tries/fights, m.tt-tries*tries/fights, fights, m.tt/tries)
	interval[0] = max(interval[0], 0)
	return interval
}
