package learner

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
)

// An estimate is a mean payoff, with the half width of its 95% confidence interval.
type estimate struct{ mean, margin float64 }

// measure plays fights under a course's model for a share of the usual work.
func (l *Learner) measure(c *course, share float64) (estimate, error) {
	const parts, fewest = 16, 2
	played, seed := make([]*batch, parts), l.nextSeed()
	err := l.inParallel(parts, func(task int, p *player) {
		e := l.newEpisode(p, c, seed, task)
		for played[task] = e.batch; e.fights < fewest || float64(e.work) < l.work(share)/parts; e.work++ {
			e.measure(int(8 * c.length))
		}
	})
	if err != nil {
		return estimate{}, err
	}
	var fights, sum, squares float64
	for _, b := range played {
		fights, sum, squares = fights+float64(b.fights), sum+b.sum, squares+b.squares
	}
	l.progress(share)
	mean := sum / fights
	return estimate{min(max(mean, 0), 1), 1.96 * math.Sqrt(max(squares/fights-mean*mean, 0)/(fights-1))}, nil
}

// measure plays a fight from the start, and adds an estimate of its payoff to the batch. The luck of each step, which is
// the value of its outcome less its own, is a control variate: taking it away leaves the mean as it is, with far less spread.
// A fight that lasts more than some steps is given the value that it has come to.
func (e *episode) measure(longest int) {
	e.load(nil)
	estimate, reached, stalemate := 0.0, arena.Draw, cycleFinder{}
	for steps := 0; steps < longest; steps++ {
		value, _, over := e.step(false)
		if over {
			reached = value
			break
		}
		reached = e.roll(byChance)
		estimate += value - reached
		if e.mixed || len(e.tree.Outcomes) > 1 {
			stalemate.steps = 0
		} else if stalemate.recurs(e.w.Fight.State.Cells) {
			reached = arena.Draw
			break
		}
	}
	estimate += reached
	e.fights, e.sum, e.squares = e.fights+1, e.sum+estimate, e.squares+estimate*estimate
}

// A cycleFinder notices when a series of states repeats, by Brent's method.
type cycleFinder struct {
	steps int
	saved []int64 // the state after the last number of steps that was a power of two
}

func (c *cycleFinder) recurs(cells []int64) bool {
	if c.steps > 0 && slices.Equal(c.saved, cells) {
		return true
	}
	c.steps++
	if c.steps&(c.steps-1) == 0 {
		c.saved = append(c.saved[:0], cells...)
	}
	return false
}
