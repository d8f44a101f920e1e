package odds

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
)

// A Variant is an encounter under other rules.
type Variant struct {
	Name      string
	Encounter *interpreter.Encounter
}

// Stacked gives a variant for each house rule, stacked alone on the encounter's rules.
func Stacked(e *interpreter.Encounter, houseRules ...string) (variants []Variant, err error) {
	for _, name := range houseRules {
		rules, err := e.Ruleset().Stack(name)
		if err != nil {
			return nil, err
		}
		under, err := e.Under(rules)
		if err != nil {
			return nil, err
		}
		variants = append(variants, Variant{name, under})
	}
	return variants, nil
}

// A Comparison is the same query answered before some house rules and after each.
type Comparison struct {
	Before *Result  `json:"before"`          // nil if the script can be played only with a house rule
	Error  string   `json:"error,omitempty"` // why it is nil
	After  []Column `json:"after"`
	Rows   []Row    `json:"rows"` // the largest change of a chance first, and then the means
}

// A Column is what one variant does.
type Column struct {
	Name    string   `json:"name"`
	Result  *Result  `json:"result"`          // nil if these rules refuse the script
	Error   string   `json:"error,omitempty"` // why it is nil
	Changes []Change `json:"changes"`
	// Untried are the maneuvers that it adds or changes, but that nobody made, before or after.
	Untried []string `json:"untried"`
	Verdict Verdict  `json:"verdict"`
}

// A Verdict says whether a variant makes a difference, to one figure or to any.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Noise   Verdict = "noise" // a sample can't tell the difference from chance
	Differs Verdict = "differs"
)

// A Row is one figure, before and in each column. Where a result has no reading of it, there is nil.
type Row struct {
	Figure
	Before *Reading      `json:"before"`
	After  []*Difference `json:"after"`
}

// A Difference is a figure's reading under a variant, and how far that is from the one before.
type Difference struct {
	Reading
	Change  *float64 `json:"change"`           // nil if there was no reading before
	Margin  float64  `json:"margin,omitempty"` // of the change, at 95%, if either reading is sampled
	Verdict Verdict  `json:"verdict"`
}

// Compare answers a query for an encounter and for each variant of it.
func Compare(ctx context.Context, before *interpreter.Encounter, variants []Variant, q Query) (*Comparison, error) {
	q.Maneuvers = q.Then || len(q.Do) == 0
	encounters := []*interpreter.Encounter{before}
	for _, variant := range variants {
		encounters = append(encounters, variant.Encounter)
	}
	answers, err := answerAll(ctx, len(encounters), q, 1, func(i int) (*interpreter.Encounter, error) { return encounters[i], nil })
	if err != nil {
		return nil, err
	}
	c := &Comparison{Before: answers[0].result, Error: answers[0].why(), After: []Column{}, Rows: []Row{}}
	var all []readings
	for _, answer := range answers {
		all = append(all, read(answer.result))
	}
	for _, figure := range figuresOf(all) {
		row := Row{Figure: figure, Before: all[0].get(figure)}
		for _, after := range all[1:] {
			row.After = append(row.After, Between(row.Before, after.get(figure)))
		}
		c.Rows = append(c.Rows, row)
	}
	slices.SortStableFunc(c.Rows, func(x, y Row) int { return cmp.Compare(y.size(), x.size()) })
	for i, variant := range variants {
		column := Column{Name: variant.Name, Result: answers[1+i].result, Error: answers[1+i].why(), Verdict: c.verdict(i)}
		column.Changes = changesBetween(before.Ruleset().Core(), variant.Encounter.Ruleset().Core())
		column.Untried = untried(before.Ruleset().Core(), variant.Encounter.Ruleset().Core(), c.Before, column.Result)
		c.After = append(c.After, column)
	}
	return c, nil
}

// exactness is the least difference between exact figures that is not just rounding.
const exactness = 1e-10

// Between compares two readings of a figure. It gives nil if there is none after.
func Between(before, after *Reading) *Difference {
	if after == nil {
		return nil
	}
	d := &Difference{Reading: *after, Verdict: Differs}
	if before == nil {
		return d
	}
	change := after.Value - before.Value
	d.Change, d.Margin = &change, math.Hypot(before.Interval.Margin(), after.Interval.Margin())
	switch {
	case d.Margin > 0 && math.Abs(change) <= d.Margin:
		d.Verdict = Noise
	case math.Abs(change) <= exactness*max(1, math.Abs(before.Value)):
		d.Verdict, change = Same, 0
	}
	return d
}

// size orders rows. It is rounded, so that two sides' wins, which change alike, keep the encounter's order.
func (r Row) size() (size float64) {
	if !r.IsChance() {
		return -1
	}
	for _, d := range r.After {
		if d != nil && d.Change != nil {
			size = max(size, math.Round(math.Abs(*d.Change)/exactness/10))
		}
	}
	return size
}

// verdict weighs all of a column's figures. Of many that are sampled, one in twenty passes its margin by chance,
// so the whole differs only if one passes a margin that is widened for how many there are.
func (c *Comparison) verdict(column int) Verdict {
	widened := math.Sqrt2 * math.Erfinv(1-0.05/float64(max(len(c.Rows), 1))) / z
	verdict := Same
	for _, row := range c.Rows {
		switch d := row.After[column]; {
		case d == nil && row.Before == nil, d != nil && d.Verdict == Same:
		case d == nil || d.Change == nil:
			// A rare maneuver may well turn up in one sample and not in another.
			if row.Kind != OutcomeKind || c.Before == nil || c.Before.Method == Exact {
				return Differs
			}
			verdict = Noise
		case math.Abs(*d.Change) > widened*d.Margin:
			return Differs
		default:
			verdict = Noise
		}
	}
	return verdict
}
