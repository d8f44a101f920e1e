package odds

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// rounding is the tolerance for floating-point error in exact odds.
const rounding = 1e-12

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
	return weight / of, wilson(weight, of).widened(r.learningMargin())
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
	lowest, highest := mean, mean
	for i, x := range numbers {
		if weights[i] > 0 {
			squares += (x - mean) * (x - mean) * weights[i]
			lowest, highest = min(lowest, x), max(highest, x)
		}
	}
	return mean, meanInterval(mean, squares, count, highest-lowest)
}

func (r report) result() *Result {
	result := &Result{Method: r.method, Sides: r.sides, Wins: map[string]float64{}, Asks: []Answer{}, Endings: []Ending{}}
	if r.play != nil {
		result.Best = describeBest(r.play)
	}
	won := make([]float64, 1+len(r.sides)) // after the draws
	for _, key := range slices.Sorted(maps.Keys(r.endings)) {
		if weight := *r.endings[key]; weight > 0 {
			winner, ending := r.describe([]rune(key))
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
	result.Unfinished, intervals.Unfinished = r.share(r.unfinished, r.whole)
	if r.method == Sampled {
		intervals.Endless[1] = intervals.Unfinished[1] // any fight that was cut off may be endless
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
	result.Players, result.Omitted = r.players(), r.omitted
	for i, text := range r.Do {
		if actor, ok := r.substitutes[i]; ok && actor != nobody {
			result.Replaced = append(result.Replaced, text)
		}
	}
	return result
}

// describe reads a key of totals.endings.
func (r report) describe(key []rune) (winner rune, ending Ending) {
	if winner = key[0]; winner > 0 {
		ending.Winner = r.sides[winner-1]
	}
	for _, defeat := range key[1:] {
		ending.By = append(ending.By, r.ruleset.Rules.Defeats[defeat].Name)
	}
	return winner, ending
}

func (r report) answer(i int) Answer {
	t := r.asks[i].Type
	answer := Answer{Ask: r.Ask[i], Type: t.String(), Values: []Value{}}
	var numbers, weights []float64
	for _, raw := range slices.SortedStableFunc(maps.Keys(r.values[i]), t.Compare) {
		v := Value{Value: t.Export(raw), Text: t.Format(raw)}
		if t.Kind == program.Combatant {
			v.Value, v.Text = r.roster.IDs[raw], r.roster.IDs[raw]
		}
		v.P, v.Interval = r.share(r.values[i][raw], r.whole)
		answer.Values, numbers, weights = append(answer.Values, v), append(numbers, t.Float(raw)), append(weights, r.values[i][raw])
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

// outcomesOf gives the counts of one maneuver's outcomes as shares of its tries. A sample's get their intervals from a function.
func (r report) outcomesOf(maneuver *program.Maneuver, counts []float64, tries float64, interval func(outcome int) *Interval) []Outcome {
	outcomes := []Outcome{}
	for i, outcome := range r.ruleset.Rules.Outcomes {
		if outcome.Maneuver != maneuver || tries == 0 {
			continue
		}
		found := Outcome{Name: outcome.Step.Name, P: min(counts[i]/tries, 1)}
		if r.method == Sampled {
			found.Interval = interval(i)
		}
		outcomes = append(outcomes, found)
	}
	return outcomes
}

// action counts each fight once in its intervals, however many declarations are taken together.
func (r report) action(i int) Action {
	w, counts := r.watched[i], r.scripted[i]
	each := float64(len(w.texts))
	action := Action{Action: strings.Join(w.texts, " and "), Method: r.method, last: w.last, maneuver: w.maneuver.Name}
	action.Outcomes = r.outcomesOf(w.maneuver, counts, r.whole*each, func(i int) *Interval { return wilson(counts[i]/each, r.whole) })
	skipped := r.whole - r.triesOf(w.maneuver, counts)/each
	if skipped < rounding*r.whole {
		skipped = 0
	}
	action.Skipped, action.Interval = r.share(skipped, r.whole)
	return action
}

// maneuvers lists the maneuvers that were tried, and those with an outcome that is marked in also.
func (r report) maneuvers(also []float64) (maneuvers []Maneuver) {
	if !r.Maneuvers {
		return nil
	}
	for _, maneuver := range r.ruleset.Program.Maneuvers {
		tries := r.triesOf(maneuver, r.outcomes)
		if tries == 0 && (also == nil || r.triesOf(maneuver, also) == 0) {
			continue
		}
		found := Maneuver{Name: maneuver.Name, Tries: tries / r.whole}
		found.Outcomes = r.outcomesOf(maneuver, r.outcomes, tries, func(i int) *Interval {
			return r.moments[i].shareInterval(r.outcomes[i], tries)
		})
		if r.method == Sampled {
			first := slices.IndexFunc(r.ruleset.Rules.Outcomes, func(o compile.Outcome) bool { return o.Maneuver == maneuver })
			found.Interval = r.moments[first].triesInterval(tries, r.whole)
		}
		maneuvers = append(maneuvers, found)
	}
	return maneuvers
}
