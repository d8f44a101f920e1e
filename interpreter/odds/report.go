package odds

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// z is how many standard deviations a 95% interval reaches on each side.
const z = 1.959963984540054

// rounding is less than any difference that exact odds vouch for.
const rounding = 1e-12

// wilson gives the interval of a chance that came up so many times in some trials.
func wilson(times, trials float64) *Interval {
	p, spread := times/trials, z*z/trials
	middle := (p + spread/2) / (1 + spread)
	margin := math.Sqrt(spread*p*(1-p)+spread*spread/4) / (1 + spread)
	return &Interval{max(min(middle-margin, p), 0), min(max(middle+margin, p), 1)}
}

// A report turns totals into a Result.
type report struct {
	*totals
	method Method
	whole  float64 // the weight of all fights
}

func (r report) share(weight, of float64) (float64, *Interval) {
	if r.method == Exact {
		return min(weight/of, 1), nil
	}
	return weight / of, wilson(weight, of)
}

// mean gives the mean of some numbers, each with its weight.
func (r report) mean(numbers, weights []float64) (float64, *Interval) {
	var count, sum, squares float64
	for i, x := range numbers {
		count, sum = count+weights[i], sum+x*weights[i]
	}
	mean := sum / count
	if r.method == Exact {
		return mean, nil
	}
	for i, x := range numbers {
		squares += (x - mean) * (x - mean) * weights[i]
	}
	freedom := max(count-1, 1)
	t := z * (1 + 1.2/freedom + 4.3/(freedom*freedom)) // a little over Student's, for a sample of a few fights
	margin := t * math.Sqrt(squares/freedom/count)
	return mean, &Interval{mean - margin, mean + margin}
}

func (r report) result() *Result {
	result := &Result{Method: r.method, Sides: r.sides, Wins: map[string]float64{}, Asks: []Answer{}, Endings: []Ending{}}
	won := make([]float64, 1+len(r.sides)) // after the draws
	for _, key := range slices.Sorted(maps.Keys(r.endings)) {
		if weight := *r.endings[key]; weight > 0 {
			winner, ending := r.describe([]byte(key))
			ending.P, ending.Interval = r.share(weight, r.whole)
			won[winner] += weight
			result.Endings = append(result.Endings, ending)
		}
	}
	slices.SortStableFunc(result.Endings, func(x, y Ending) int { return cmp.Compare(y.P, x.P) })
	intervals := &Intervals{Wins: map[string]*Interval{}}
	for i, side := range r.sides {
		result.Wins[side], intervals.Wins[side] = r.share(won[1+i], r.whole)
	}
	result.Draw, intervals.Draw = r.share(won[0], r.whole)
	result.Stopped, intervals.Stopped = r.share(r.stopped, r.whole)
	result.Endless, intervals.Endless = r.share(r.endless, r.whole)
	if r.method == Sampled {
		result.Intervals = intervals
	}
	for i := range r.asks {
		result.Asks = append(result.Asks, r.answer(i))
	}
	for i := range r.watched {
		result.Actions = append(result.Actions, r.action(i))
	}
	if r.playsOn() {
		result.Length = r.length()
	}
	return result
}

// describe reads a key of totals.endings.
func (r report) describe(key []byte) (winner int, ending Ending) {
	next := func() int {
		number, size := binary.Uvarint(key)
		key = key[size:]
		return int(number)
	}
	if winner = next(); winner > 0 {
		ending.Winner = r.sides[winner-1]
	}
	for len(key) > 0 {
		ending.By = append(ending.By, r.ruleset.Rules.Defeats[next()].Name)
	}
	return winner, ending
}

func (r report) answer(i int) Answer {
	t := r.asks[i].Type
	number := func(raw int64) float64 {
		if t.Kind == program.Fraction {
			return value.Fraction(raw).Float()
		}
		return float64(raw)
	}
	answer := Answer{Ask: r.Ask[i], Type: t.String(), Values: []Value{}}
	var numbers, weights []float64
	for _, raw := range slices.SortedFunc(maps.Keys(r.values[i]), func(x, y int64) int {
		return cmp.Or(cmp.Compare(number(x), number(y)), cmp.Compare(x, y))
	}) {
		v := Value{Value: t.Export(raw), Text: t.Format(raw)}
		if t.Kind == program.Combatant {
			v.Value, v.Text = r.roster.IDs[raw], r.roster.IDs[raw]
		}
		v.P, v.Interval = r.share(r.values[i][raw], r.whole)
		answer.Values, numbers, weights = append(answer.Values, v), append(numbers, number(raw)), append(weights, r.values[i][raw])
	}
	if len(numbers) > 0 && (t.Kind == program.Int || t.Kind == program.Fraction) {
		answer.Mean = new(float64)
		*answer.Mean, answer.Interval = r.mean(numbers, weights)
	}
	return answer
}

func (r report) length() *Length {
	length := &Length{}
	var rounds []float64
	for i, weight := range r.lengths {
		rounds, length.Rounds = append(rounds, float64(i)), append(length.Rounds, weight/r.whole)
	}
	if len(rounds) == 0 {
		return nil
	}
	length.Mean, length.Interval = r.mean(rounds, r.lengths)
	return length
}

// triesOf adds up the counts of one maneuver's outcomes.
func (r report) triesOf(maneuver *program.Maneuver, counts []float64) (tries float64) {
	for i, outcome := range r.ruleset.Rules.Outcomes {
		if outcome.Maneuver == maneuver {
			tries += counts[i]
		}
	}
	return tries
}

func (r report) outcomesOf(maneuver *program.Maneuver, counts []float64, tries float64) []Outcome {
	outcomes := []Outcome{}
	for i, outcome := range r.ruleset.Rules.Outcomes {
		if outcome.Maneuver == maneuver && tries > 0 {
			p, interval := r.share(counts[i], tries)
			outcomes = append(outcomes, Outcome{outcome.Step.Name, p, interval})
		}
	}
	return outcomes
}

func (r report) action(i int) Action {
	w := r.watched[i]
	tries := r.whole * float64(len(w.texts))
	action := Action{Action: strings.Join(w.texts, " and "), Method: r.method, last: w.last, maneuver: w.maneuver.Name}
	action.Outcomes = r.outcomesOf(w.maneuver, r.scripted[i], tries)
	skipped := tries - r.triesOf(w.maneuver, r.scripted[i])
	if skipped < rounding {
		skipped = 0
	}
	action.Skipped, action.Interval = r.share(skipped, tries)
	return action
}

// maneuvers lists those that were counted, and those of which also marks an outcome.
func (r report) maneuvers(also []float64) (maneuvers []Maneuver) {
	if !r.Maneuvers {
		return nil
	}
	for _, maneuver := range r.ruleset.Program.Maneuvers {
		if tries := r.triesOf(maneuver, r.outcomes); tries > 0 || also != nil && r.triesOf(maneuver, also) > 0 {
			maneuvers = append(maneuvers, Maneuver{maneuver.Name, tries / r.whole, r.outcomesOf(maneuver, r.outcomes, tries)})
		}
	}
	return maneuvers
}

// IntervalOf gives the interval of any chance that was measured over the whole sample, and nil without a sample.
func (s *Sample) IntervalOf(p float64) *Interval {
	if s == nil {
		return nil
	}
	return wilson(min(p, 1)*float64(s.Fights), float64(s.Fights))
}
