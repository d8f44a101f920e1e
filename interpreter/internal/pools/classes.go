package pools

import (
	"encoding/binary"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A plan is some dice, and the queries that are put to them as columns of numbers with a row for each face.
type plan struct {
	dice      value.Dice
	sums      [][]int64 // the answer is the sum over the dice
	maxima    [][]int64 // the answer is the greatest over the dice, and at least 0
	positions []int64   // the answer is the face of the nth highest die
	everyPool bool      // the answer is the whole pool
}

func (p *plan) equal(q plan) bool {
	return p.dice == q.dice && p.everyPool == q.everyPool && slices.Equal(p.positions, q.positions) &&
		slices.EqualFunc(p.sums, q.sums, slices.Equal) && slices.EqualFunc(p.maxima, q.maxima, slices.Equal)
}

func (p *plan) addPosition(n int64) {
	if n >= 1 && n <= p.dice.Kept() && !slices.Contains(p.positions, n) {
		p.positions = append(p.positions, n)
	}
}

// addAggregate adds a query, given its value for each face and whether that face passes its filter.
func (p *plan) addAggregate(query *program.Expr, values []int64, passes []bool) {
	column := func(of func(v int64) int64) []int64 {
		column := make([]int64, len(values))
		for face, v := range values {
			if passes[face] {
				column[face] = of(v)
			}
		}
		return column
	}
	t := query.Args[1].Type
	ordered := slices.Compact(slices.SortedStableFunc(slices.Values(values), t.Compare))
	rank := func(v int64) int64 {
		at, _ := slices.BinarySearchFunc(ordered, v, t.Compare)
		return int64(at)
	}
	const largestTerm = 1 << 50 // no sum of these overflows
	switch {
	case query.Op == program.Any:
		p.maxima = append(p.maxima, column(func(v int64) int64 { return v }))
	case query.Op == program.All:
		p.maxima = append(p.maxima, column(func(v int64) int64 { return 1 - v }))
	case query.Op == program.Most:
		p.maxima = append(p.maxima, column(func(v int64) int64 { return 1 + rank(v) }))
	case query.Op == program.Least:
		p.maxima = append(p.maxima, column(func(v int64) int64 { return int64(len(ordered)) - rank(v) }))
	case t.Kind == program.Int && ordered[0] > -largestTerm && ordered[len(ordered)-1] < largestTerm:
		p.sums = append(p.sums, column(func(v int64) int64 { return v }))
	case len(ordered) > fewTerms:
		p.everyPool = true
	default: // count the dice that give each term
		for _, term := range ordered {
			p.sums = append(p.sums, column(func(v int64) int64 { return program.Truth(v == term) }))
		}
	}
}

// fewTerms is the most different terms of a sum of fractions that are worth counting apart.
const fewTerms = 100

// A group is faces that no query tells apart.
type group struct {
	value.Total     // the face that stands for it, and the chance of any of them
	row         int // in the columns
}

// groups lists the groups in the order in which dice are kept.
func (p *plan) groups() (groups []group) {
	parts, columns := p.dice.Parts(), slices.Concat(p.sums, p.maxima)
	positions := map[string]int{}
	var key []byte
	for row, face := range parts.Faces() {
		key = key[:0]
		for _, column := range columns {
			key = binary.AppendVarint(key, column[row])
		}
		at, alike := positions[string(key)]
		// Which dice are kept depends on their order, so then only neighbors can be joined.
		if alike && !p.everyPool && p.positions == nil && (parts.Keep == 0 || at == len(groups)-1) {
			groups[at].P += face.P
			continue
		}
		positions[string(key)], groups = len(groups), append(groups, group{face, row})
	}
	if !parts.Lowest {
		slices.Reverse(groups)
	}
	return groups
}

// A class is the pools that give the same answers: one of them, and the chance of any.
type class struct {
	pool  value.Pool
	total int64 // instead, for a class of totals
	p     float64
}

// A deal is a state of the dynamic program: the pools so far that have the same number of dice and the same answers.
type deal struct {
	class
	dealt   int64
	answers []int64 // of the sums, the maxima and the positions
}

// classes runs the dynamic program. Given that the dice not yet dealt show none of the groups already done, the number
// that show the next group is binomial. It reports false if there are too many classes.
func (p *plan) classes(spend func(int64)) ([]class, bool) {
	groups := p.groups()
	if p.everyPool && multisets(len(groups), p.dice.Kept()) > limits.PoolClasses {
		return nil, false
	}
	remaining := make([]float64, len(groups)+1) // the chance of this group or a later one
	for i, g := range slices.Backward(groups) {
		remaining[i] = remaining[i+1] + g.P
	}
	deals := []deal{{class: class{p: 1}, answers: make([]int64, len(p.sums)+len(p.maxima)+len(p.positions))}}
	for i, g := range groups {
		deals = p.dealGroup(deals, g, g.P/remaining[i], i == len(groups)-1, spend)
		if len(deals) > limits.PoolClasses {
			return nil, false
		}
	}
	classes := make([]class, len(deals))
	for i, d := range deals {
		classes[i] = d.class
		if p.dice.Parts().Lowest {
			slices.Reverse(d.pool)
		}
	}
	return classes, true
}

// multisets is the number of ways to choose n of some kinds, with repeats and without order.
func multisets(kinds int, n int64) float64 {
	ways := 1.0
	for i := range n {
		ways *= float64(int64(kinds)+i) / float64(i+1)
	}
	return ways
}

// dealGroup gives each deal every number of dice of a group, of which the last takes all that are left. It stops past the limit.
func (p *plan) dealGroup(deals []deal, g group, share float64, last bool, spend func(int64)) (next []deal) {
	count, kept := p.dice.Count(), p.dice.Kept()
	chances := make([][]float64, kept+1) // by how many have been dealt
	positions := make(map[string]int, len(deals))
	var key []byte
	var answers []int64
	for _, d := range deals {
		room, fewest := kept-d.dealt, int64(0)
		if chances[d.dealt] == nil {
			chances[d.dealt] = chancesOf(count-d.dealt, room, share)
			spend(count - d.dealt)
		}
		if last {
			fewest = room
		}
		spend((1 + room - fewest) * int64(1+len(d.answers)/8))
		for n := fewest; n <= room && len(next) <= limits.PoolClasses; n++ {
			answers = p.answer(append(answers[:0], d.answers...), g, d.dealt, n)
			chance := d.p * chances[d.dealt][n]
			if !p.everyPool {
				key = binary.AppendVarint(key[:0], d.dealt+n)
				for _, answer := range answers {
					key = binary.AppendVarint(key, answer)
				}
				if at, seen := positions[string(key)]; seen {
					next[at].p += chance
					continue
				}
				positions[string(key)] = len(next)
			}
			grown := deal{class{pool: d.pool, p: chance}, d.dealt + n, d.answers}
			if n > 0 {
				grown.pool, grown.answers = append(slices.Clip(d.pool), value.Run{Face: int32(g.Value), Count: int32(n)}), slices.Clone(answers)
			}
			next = append(next, grown)
		}
	}
	return next
}

// chancesOf gives the chance that each number of n dice show a group. The last entry, for room, is that of so many or more.
func chancesOf(n, room int64, share float64) []float64 {
	chances := make([]float64, room+1)
	for k := range n + 1 {
		chances[min(k, room)] += value.Binomial(n, k, share)
	}
	return chances
}

// answer updates the running answers for n dice of a group, which come after some that have been dealt.
func (p *plan) answer(answers []int64, g group, dealt, n int64) []int64 {
	if n == 0 {
		return answers
	}
	for i, column := range p.sums {
		answers[i] += n * column[g.row]
	}
	maxima := answers[len(p.sums):]
	for i, column := range p.maxima {
		maxima[i] = max(maxima[i], column[g.row])
	}
	faces := maxima[len(p.maxima):]
	for i, position := range p.positions {
		if p.dice.Parts().Lowest {
			position = p.dice.Kept() + 1 - position
		}
		if position > dealt && position <= dealt+n {
			faces[i] = g.Value
		}
	}
	return answers
}
