package odds

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
)

// A Part is one of several that the odds of a whole fight are split into, for a host whose threads share no memory,
// such as a browser. Each has its share of the usual sample and of its budget.
type Part struct {
	Index int `json:"index"` // from 0
	Of    int `json:"of"`
}

// has reports whether a chunk of a sample is this part's to play. The zero Part has them all.
func (p Part) has(chunk int) bool { return p.Of == 0 || chunk%p.Of == p.Index }

// Counts are what came of the fights of one Part. A host only passes them on to Pool.
type Counts struct {
	Sample     Sample             `json:"sample"`
	Endings    map[string]float64 `json:"endings"`
	Unfinished float64            `json:"unfinished"`
	Lengths    []float64          `json:"lengths"`
	Outcomes   []float64          `json:"outcomes"`
	Moments    [][3]float64       `json:"moments"`
}

// OfPart works out one part of the odds of a whole fight, with its Maneuvers. The first part tries for exact odds,
// and if it gives them, no other is needed. Under best play, any part gives the whole Result. Otherwise a part gives Counts.
func OfPart(ctx context.Context, start Start, part Part) (*Result, *Counts, error) {
	if part.Index < 0 || part.Index >= part.Of {
		return nil, nil, fmt.Errorf("there is no part %d of %d: they count from 0", part.Index, part.Of)
	}
	p, err := newPlan(start, Query{Maneuvers: true}, nil)
	if err != nil {
		return nil, nil, err
	}
	if best.Wanted(p.position) { // it would be found again for each part
		result, err := p.answer(ctx)
		return result, nil, err
	}
	if part.Index == 0 {
		if result, err := p.exact(ctx); !errors.Is(err, enumerate.ErrTooLarge) {
			return result, nil, err
		}
	}
	t, sample, err := p.playPart(ctx, TooSlow, part)
	if err != nil {
		return nil, nil, err
	}
	counts := &Counts{Sample: *sample, Endings: map[string]float64{}, Unfinished: t.unfinished, Lengths: t.lengths, Outcomes: t.outcomes}
	for key, count := range t.endings {
		counts.Endings[key] = *count
	}
	for _, m := range t.moments {
		counts.Moments = append(counts.Moments, [3]float64{m.xx, m.xt, m.tt})
	}
	return nil, counts, nil
}

var errOtherCounts = errors.New("these counts are not from parts of this fight's odds")

// Pool gives the odds that some different parts add up to. With them all, that is the sample which Of would give,
// unless the budget of work cuts it short.
func Pool(start Start, parts []Counts) (*Result, error) {
	p, err := newPlan(start, Query{Maneuvers: true}, nil)
	if err != nil {
		return nil, err
	}
	all, sample := (&compiled{plan: p}).newTotals(), &Sample{}
	for _, counts := range parts {
		if !all.addCounts(counts) {
			return nil, errOtherCounts
		}
		pooled := counts.Sample
		pooled.Fights, pooled.GivenUp = pooled.Fights+sample.Fights, leastButZero(pooled.GivenUp, sample.GivenUp)
		*sample = pooled
	}
	if sample.Fights == 0 {
		return nil, errOtherCounts
	}
	return sampled(all, sample), nil
}

// addCounts adds one part's counts. It reports whether they fit the fight, since the host may have changed them.
func (t *totals) addCounts(counts Counts) bool {
	part, fights := t.newTotals(), counts.Unfinished
	if len(counts.Outcomes) != len(part.outcomes) || len(counts.Moments) != len(part.moments) {
		return false
	}
	isNoDefeat := func(defeat rune) bool { return int(defeat) >= len(t.ruleset.Rules.Defeats) }
	for text, count := range counts.Endings {
		key := []rune(text)
		if len(key) == 0 || int(key[0]) > len(t.sides) || slices.ContainsFunc(key[1:], isNoDefeat) || count < 0 {
			return false
		}
		part.endings[text], fights = &count, fights+count
	}
	for i, m := range counts.Moments {
		part.moments[i] = moments{m[0], m[1], m[2]}
	}
	part.unfinished, part.lengths, part.outcomes = counts.Unfinished, slices.Clone(counts.Lengths), slices.Clone(counts.Outcomes)
	t.take(part)
	return counts.Unfinished >= 0 && fights == float64(counts.Sample.Fights)
}
