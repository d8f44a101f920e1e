package odds

import (
	"slices"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
)

// totals gather where fights stop. Exact odds add probabilities, and a sample adds 1 for each fight.
// Sums of whole numbers don't depend on their order, so neither does a sample on which core played what.
type totals struct {
	*compiled
	endings                      map[string]*float64 // keyed by runes: the winning side plus 1, and then the defeats
	stopped, endless, unfinished float64
	values                       []map[int64]float64 // for each ask
	lengths                      []float64
	outcomes                     []float64   // for each of Rules.Outcomes
	scripted                     [][]float64 // the same for each of plan.watched
	moments                      []moments   // in a sample, for each of Rules.Outcomes

	key     []byte // scratch
	defeats []int  // scratch
}

func (c *compiled) newTotals() *totals {
	kinds := len(c.ruleset.Rules.Outcomes)
	t := &totals{compiled: c, endings: map[string]*float64{}, outcomes: make([]float64, kinds), moments: make([]moments, kinds)}
	for range c.asks {
		t.values = append(t.values, map[int64]float64{})
	}
	for range c.watched {
		t.scripted = append(t.scripted, make([]float64, kinds))
	}
	return t
}

// stopAt counts a fight that has stopped in the state that g is in.
func (t *totals) stopAt(g *game.Fight, weight float64) {
	for i, reader := range t.readers {
		t.values[i][g.Value(reader)] += weight
	}
	if !g.Over() {
		t.stopped += weight
		return
	}
	winner := -1
	if survivor := g.Survivor(); survivor >= 0 {
		winner = t.sideOf[survivor]
	}
	t.defeats = t.defeats[:0]
	for who, side := range t.sideOf {
		if side != winner {
			t.defeats = append(t.defeats, slices.Index(g.Rules().Defeats, g.Defeat(who)))
		}
	}
	slices.Sort(t.defeats)
	t.key = utf8.AppendRune(t.key[:0], rune(winner+1))
	for _, defeat := range slices.Compact(t.defeats) {
		t.key = utf8.AppendRune(t.key, rune(defeat))
	}
	*t.ending(t.key) += weight
}

func (t *totals) ending(key []byte) *float64 {
	sum := t.endings[string(key)]
	if sum == nil {
		sum = new(float64)
		t.endings[string(key)] = sum
	}
	return sum
}

func (t *totals) lasted(rounds int, weight float64) {
	t.lengths = grown(t.lengths, rounds+1)
	t.lengths[rounds] += weight
}

// tally counts an entry of Runtime.Tallies.
func (t *totals) tally(index int32, times float64) {
	outcome, _, _ := t.ruleset.Rules.Tally(index, len(t.sideOf))
	t.outcomes[outcome] += times
}

// tallyStep counts an entry of Runtime.Tallies that came of a step of the script.
func (t *totals) tallyStep(step int, index int32, times float64) {
	t.tally(index, times)
	outcome, actor, outOfTurn := t.ruleset.Rules.Tally(index, len(t.sideOf))
	for _, i := range t.steps[step].watched {
		if t.watched[i].actor == actor && !outOfTurn {
			t.scripted[i][outcome] += times
		}
	}
}

// addMoments counts the tries of one sampled fight, given the counts of outcomes as they stood before it.
func (t *totals) addMoments(before []float64) {
	all := t.ruleset.Rules.Outcomes
	for first, next := 0, 0; first < len(all); first = next {
		tries := 0.0
		for ; next < len(all) && all[next].Maneuver == all[first].Maneuver; next++ {
			tries += t.outcomes[next] - before[next]
		}
		for i := first; i < next && tries > 0; i++ {
			times := t.outcomes[i] - before[i]
			t.moments[i].add(moments{times * times, times * tries, tries * tries})
		}
	}
}

// take adds another's counts, and empties it.
func (t *totals) take(other *totals) {
	move := func(to, from []float64) {
		for i, weight := range from {
			to[i] += weight
		}
		clear(from)
	}
	for key, weight := range other.endings {
		*t.ending([]byte(key)) += *weight
		*weight = 0
	}
	t.stopped, other.stopped = t.stopped+other.stopped, 0
	t.unfinished, other.unfinished = t.unfinished+other.unfinished, 0
	for i := range t.moments {
		t.moments[i].add(other.moments[i])
	}
	clear(other.moments)
	for i, values := range other.values {
		for value, weight := range values {
			t.values[i][value] += weight
		}
		clear(values)
	}
	t.lengths = grown(t.lengths, len(other.lengths))
	move(t.lengths, other.lengths)
	other.lengths = other.lengths[:0]
	move(t.outcomes, other.outcomes)
	for i := range t.scripted {
		move(t.scripted[i], other.scripted[i])
	}
}

// grown gives a list with zeros added to make it at least so long.
func grown[T any](list []T, length int) []T {
	if length > len(list) {
		return append(list, make([]T, length-len(list))...)
	}
	return list
}
