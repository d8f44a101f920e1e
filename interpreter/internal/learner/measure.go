package learner

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
)

// An estimate is a mean payoff, with the half width of its 95% confidence interval.
type estimate struct {
	mean, margin float64
	stateMargin  float64 // the same for the model's value of any one state that its play comes to
	cutOff       float64 // the share of the fights that were given up, and counted as draws
}

// A tally adds up some measured fights.
type tally struct {
	sum, squares float64 // of their estimates
	// errors is the sum, over their states, of the square of how far the model's value was from the estimate that the fight gave it.
	states, errors float64
	cutOff         float64
}

// measure plays fights under a course's model for a share of the usual work.
func (l *Learner) measure(c *course, share float64) (estimate, error) {
	const parts, fewest = 16, 2
	played, seed := make([]*batch, parts), l.nextSeed()
	err := l.inParallel(parts, func(task int, p *player) {
		e := l.newEpisode(p, c, seed, task)
		for played[task] = e.batch; e.fights < fewest || float64(e.work) < l.work(share)/parts; e.work++ {
			e.measure(max(int(8*c.length), longestFight))
		}
	})
	if err != nil {
		return estimate{}, err
	}
	var fights, sum, squares, states, errors, cutOff float64
	for _, b := range played {
		fights, sum, squares = fights+float64(b.fights), sum+b.sum, squares+b.squares
		states, errors, cutOff = states+b.states, errors+b.errors, cutOff+b.cutOff
	}
	l.progress(share)
	const z = 1.96
	mean := sum / fights
	variance := max(squares/fights-mean*mean, 0)
	return estimate{min(max(mean, 0), 1), z * math.Sqrt(variance/(fights-1)), z * math.Sqrt(errors/max(states, 1)), cutOff / fights}, nil
}

// measure plays a fight from the start, and adds an estimate of its payoff to the batch. The luck of each step, which is
// the value of its outcome less its own, is a control variate: taking it away leaves the mean as it is, with far less spread.
// A fight that lasts more than some steps is a draw, whatever the model thinks of it.
func (e *episode) measure(longest int) {
	e.load(nil)
	estimate, payoff, stalemate := 0.0, arena.Draw, cycleFinder{}
	var values []float64 // of each state, with all the luck before it taken away
	for range longest {
		value, _, over := e.step(false)
		if over {
			payoff = value
			break
		}
		values = append(values, estimate+value)
		estimate += value - e.roll(byChance)
		if e.mixed || len(e.tree.Outcomes) > 1 {
			stalemate.steps = 0
		} else if stalemate.recurs(e.w.Fight.State.Cells) {
			break
		}
	}
	if len(values) == longest {
		e.cutOff++
	}
	estimate += payoff
	for _, value := range values {
		e.states, e.errors = e.states+1, e.errors+(value-estimate)*(value-estimate)
	}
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
