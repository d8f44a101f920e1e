package balance

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// This file fits a decision list to examples, by local search on their regret: what is lost by not making the best move.

// An example is one decision. Its lists have an item for each foe, since a line of a tactic tries them in turn.
type example struct {
	weight   float64
	terms    [][]int64   // the value of each term
	regrets  [][]float32 // of each move, or NaN if it is illegal
	fallback float32     // the regret if no line applies
}

// A line of a decision list makes a move if that is legal and some conditions all hold.
type line struct {
	move string
	when []string
}

func (l line) String() string {
	if len(l.when) == 0 {
		return l.move
	}
	return l.move + " when " + strings.Join(l.when, " and ")
}

// widenings lists the line without each of its conditions.
func (l line) widenings() (wider []line) {
	for i := range l.when {
		wider = append(wider, line{l.move, slices.Delete(slices.Clone(l.when), i, i+1)})
	}
	return wider
}

// What a line and a condition must gain, as shares of a win, to be worth reading.
const lineCost, conditionCost, mostConditions = 0.0012, 0.0006, 3

// A set holds examples, as a bitmap for each foe.
type set [][]uint64

func (s set) and(other set) set {
	both := make(set, len(s))
	for foe := range s {
		both[foe] = slices.Clone(s[foe])
		for i, word := range other[foe] {
			both[foe][i] &= word
		}
	}
	return both
}

// A fitter holds examples in the form that the search needs.
type fitter struct {
	moves      []string
	legal      map[string]set
	regrets    map[string][][]float32 // by move, foe and example, times the example's weight
	fallbacks  []float32
	conditions []string // of those that hold for the same examples, only the first
	holds      map[string]set
}

func newFitter(moves []string, terms []term, examples []example) *fitter {
	f := &fitter{moves: moves, legal: map[string]set{}, regrets: map[string][][]float32{}, holds: map[string]set{}}
	foes := len(examples[0].terms)
	collect := func(has func(e *example, foe int) bool) set {
		s := make(set, foes)
		for foe := range s {
			s[foe] = make([]uint64, (len(examples)+63)/64)
			for i := range examples {
				if examples[i].terms[foe] != nil && has(&examples[i], foe) {
					s[foe][i/64] |= 1 << (i % 64)
				}
			}
		}
		return s
	}
	for _, e := range examples {
		f.fallbacks = append(f.fallbacks, float32(e.weight)*e.fallback)
	}
	for m, move := range moves {
		f.regrets[move] = make([][]float32, foes)
		for foe := range foes {
			f.regrets[move][foe] = make([]float32, len(examples))
			for i, e := range examples {
				if e.terms[foe] != nil {
					f.regrets[move][foe][i] = float32(e.weight) * e.regrets[foe][m]
				}
			}
		}
		f.legal[move] = collect(func(e *example, foe int) bool { return !math.IsNaN(float64(e.regrets[foe][m])) })
	}
	for t, term := range terms {
		weights := map[int64]float64{}
		for _, e := range examples {
			for _, values := range e.terms {
				if values != nil {
					weights[values[t]] += e.weight
				}
			}
		}
		for _, test := range term.tests(weights) {
			s := collect(func(e *example, foe int) bool { return test.holds(e.terms[foe][t]) })
			f.holds[test.text] = s
			if !slices.ContainsFunc(f.conditions, func(known string) bool { return slices.EqualFunc(f.holds[known], s, slices.Equal) }) {
				f.conditions = append(f.conditions, test.text)
			}
		}
	}
	return f
}

// reach returns the examples to which a line applies.
func (f *fitter) reach(l line) set {
	s := f.legal[l.move]
	for _, condition := range l.when {
		s = s.and(f.holds[condition])
	}
	return s
}

// A standing is how a list does on each example.
type standing struct {
	list    []line
	lines   []uint8   // which decides it, or len(list) for none
	regrets []float32 // of that
	cost    float64   // all the regret, and what the list takes to read
}

func (f *fitter) stand(list []line) *standing {
	s := &standing{list: list, lines: make([]uint8, len(f.fallbacks)), regrets: slices.Clone(f.fallbacks)}
	for i := range s.lines {
		s.lines[i] = uint8(len(list))
	}
	for at, l := range slices.Backward(list) {
		for foe, words := range slices.Backward(f.reach(l)) {
			regrets := f.regrets[l.move][foe]
			for w, word := range words {
				for ; word != 0; word &= word - 1 {
					i := w*64 + bits.TrailingZeros64(word)
					s.lines[i], s.regrets[i] = uint8(at), regrets[i]
				}
			}
		}
		s.cost += lineCost + conditionCost*float64(len(l.when))
	}
	for _, regret := range s.regrets {
		s.cost += float64(regret)
	}
	return s
}

// An insertion is a new line, with the best place for it and what it gains there.
type insertion struct {
	line
	at   int
	gain float64
}

// place finds where a line should go, which applies to the examples that are in both of two sets.
func (f *fitter) place(s *standing, l line, first, second set) insertion {
	var gains [mostLines + 1]float32 // by the line that it would take over from
	regrets := f.regrets[l.move]
	for w := range first[0] {
		open := ^uint64(0)
		for foe := range first {
			word := first[foe][w] & second[foe][w] & open
			for open &^= word; word != 0; word &= word - 1 {
				i := w*64 + bits.TrailingZeros64(word)
				gains[s.lines[i]] += s.regrets[i] - regrets[foe][i]
			}
		}
	}
	best, gain := insertion{l, 0, math.Inf(-1)}, -lineCost-conditionCost*float64(len(l.when))
	for at := len(s.list); at >= 0; at-- {
		gain += float64(gains[at])
		if gain > best.gain {
			best.at, best.gain = at, gain
		}
	}
	return best
}

// narrow returns the best way to give a line one more condition.
func (f *fitter) narrow(s *standing, l line) insertion {
	reach, best := f.reach(l), insertion{line: l, gain: math.Inf(-1)}
	narrower := line{l.move, append(slices.Clip(l.when), "")}
	for _, condition := range f.conditions {
		if placed := f.place(s, narrower, reach, f.holds[condition]); placed.gain > best.gain+1e-9 {
			best, best.when = placed, append(slices.Clip(l.when), condition)
		}
	}
	return best
}

// grow returns the best among a line and what it becomes as conditions are added greedily.
func (f *fitter) grow(s *standing, l line) insertion {
	reach := f.reach(l)
	best := f.place(s, l, reach, reach)
	for len(l.when) < mostConditions {
		narrower := f.narrow(s, l)
		if narrower.gain > best.gain {
			best = narrower
		} else if len(l.when) > 0 {
			break
		}
		if l = narrower.line; l.when == nil {
			break
		}
	}
	return best
}

// promising returns the few moves that would gain most if each were made just where it is better than the list's.
func (f *fitter) promising(s *standing, count int) []string {
	promise := map[string]float32{}
	for _, move := range f.moves {
		sum := float32(0)
		for foe, words := range f.legal[move] {
			regrets := f.regrets[move][foe]
			for w, word := range words {
				for ; word != 0; word &= word - 1 {
					i := w*64 + bits.TrailingZeros64(word)
					sum += max(s.regrets[i]-regrets[i], 0)
				}
			}
		}
		promise[move] = sum
	}
	ranked := slices.SortedStableFunc(slices.Values(f.moves), func(a, b string) int { return cmp.Compare(promise[b], promise[a]) })
	return ranked[:min(len(ranked), count)]
}

// extend returns a list with the best line that it finds among any move as it is, and some lines with more conditions.
func (f *fitter) extend(s *standing, seeds []line, tries int) *standing {
	best := insertion{}
	for _, move := range f.moves {
		if placed := f.place(s, line{move: move}, f.legal[move], f.legal[move]); placed.gain > best.gain {
			best = placed
		}
	}
	for _, move := range f.promising(s, tries) {
		seeds = append(seeds, line{move: move})
	}
	for _, seed := range seeds {
		if grown := f.grow(s, seed); grown.gain > best.gain {
			best = grown
		}
	}
	if best.gain <= 0 {
		return s
	}
	return f.stand(slices.Insert(slices.Clone(s.list), best.at, best.line))
}

// fit returns a list of at most some lines. It adds lines while they pay, and then tries to do better in place of each.
func (f *fitter) fit(most int) []line {
	const passes, adding, replacing = 3, 8, 2
	s := f.stand(nil)
	keep := func(other *standing) (kept bool) {
		if kept = other.cost < s.cost-1e-6; kept {
			s = other
		}
		return kept
	}
	for pass, improved := 0, true; improved && pass < passes; pass++ {
		for len(s.list) < most && keep(f.extend(s, nil, adding)) {
		}
		improved = false
		for at := len(s.list) - 1; at >= 0; at-- {
			old, rest := s.list[at], f.stand(slices.Delete(slices.Clone(s.list), at, at+1))
			seeds := append(old.widenings(), old)
			for _, move := range f.moves {
				if reach := f.reach(line{move, old.when}); f.place(rest, line{move, old.when}, reach, reach).gain > rest.cost-s.cost+1e-6 {
					seeds = append(seeds, line{move, old.when})
				}
			}
			improved = keep(f.extend(rest, seeds, replacing)) || improved
		}
	}
	return s.list
}
