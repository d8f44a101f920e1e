package odds

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/usage"
)

// A Variant is an encounter under other rules.
type Variant struct {
	Name      string
	Encounter *interpreter.Encounter
}

// Variants names the encounters that Loader.OpenEach gives after its first.
func Variants(houseRules []string, each []*interpreter.Encounter) (variants []Variant) {
	for i, name := range houseRules {
		variants = append(variants, Variant{name, each[1+i]})
	}
	return variants
}

// A Comparison is the same query answered before some house rules and after each.
type Comparison struct {
	// Best is the comparison under best play, of the house rules that add or change something which the tactics never bring into play.
	// It is then the better guide. NoBest says why it is missing, if it was wanted.
	Best   *Comparison `json:"best,omitempty"`
	NoBest string      `json:"noBest,omitempty"`

	Before *Result  `json:"before"`          // nil if the script can be played only with a house rule
	Error  string   `json:"error,omitempty"` // why it is nil
	After  []Column `json:"after"`
	// Rows has the whole fight's chances, the largest change first, and its means. Then come each maneuver's tries and outcomes:
	// first the maneuvers whose rules were changed, and otherwise by how much their outcomes change per fight.
	Rows []Row `json:"rows"`
}

// A Column is what one variant does.
type Column struct {
	Name    string   `json:"name"`
	Result  *Result  `json:"result"`          // nil if these rules refuse the script
	Error   string   `json:"error,omitempty"` // why it is nil
	Changes []Change `json:"changes"`
	// Unused is what it adds or changes that this play never tried, so that the figures say nothing of it.
	Unused []Unused `json:"unused"`
	// Untried are the names of the maneuvers among those.
	Untried []string `json:"untried"`
	// Uses are, in Comparison.Best, who uses what the tactics left unused, in a sample of Counted fights.
	Uses    []Use `json:"uses,omitempty"`
	Counted int   `json:"counted,omitempty"`
	// Verdict takes Comparison.Best into account.
	Verdict Verdict `json:"verdict"`
}

// A Verdict says whether a variant makes a difference, to one figure or to any.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Noise   Verdict = "noise" // a sample can't tell the difference from chance
	Differs Verdict = "differs"
	// NotUsed is for a whole house rule that shows no change, when nobody used some move that it adds or changes.
	NotUsed Verdict = "unused"
	// Unsure is for a figure that differs under learned play, but may only because other moves of about equal worth were learned.
	Unsure Verdict = "unsure"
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

// Compare answers a query for an encounter and for each variant of it. If tactics play the fight, and never bring into play what a
// variant adds or changes, it goes on to weigh that under best play, unless the query is TacticsOnly. That may have to be learned.
func Compare(ctx context.Context, before *interpreter.Encounter, variants []Variant, q Query) (*Comparison, error) {
	c, answers, err := compare(ctx, before, variants, q)
	if err != nil {
		return nil, err
	}
	isByTactic := func(p Player) bool { return p.Tactic != program.Best.Name }
	if !q.TacticsOnly && c.Before != nil && answers[0].plan.playsOn() && slices.ContainsFunc(c.Before.Players, isByTactic) {
		err = c.weighUntried(ctx, before, variants, q)
	}
	return c, err
}

func compare(ctx context.Context, before *interpreter.Encounter, variants []Variant, q Query) (*Comparison, []answer, error) {
	encounters := []*interpreter.Encounter{before}
	for _, variant := range variants {
		encounters = append(encounters, variant.Encounter)
	}
	answers := plansFor(encounters, q)
	if err := answerAlike(ctx, answers, q); err != nil {
		return nil, nil, err
	}
	if err := allFailed(answers); err != nil {
		return nil, nil, err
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
	var changed []string
	for i, variant := range variants {
		after := answers[1+i]
		column := Column{Name: variant.Name, Result: after.result, Error: after.why(), Verdict: c.verdict(i), Untried: []string{}}
		changes := usage.Changes(inside.Of(before.Ruleset()), inside.Of(variant.Encounter.Ruleset()))
		column.Changes, column.Unused = describeChanges(changes), unusedBetween(answers[0], after)
		for _, unused := range column.Unused {
			if unused.Kind == UnusedManeuver {
				column.Untried = append(column.Untried, unused.Name)
			}
		}
		if column.Verdict != Differs && slices.ContainsFunc(column.Unused, Unused.IsPlayable) {
			column.Verdict = NotUsed
		}
		for _, a := range []answer{answers[0], after} {
			if a.result != nil {
				changed = append(changed, a.usage().Affected(changes)...)
			}
		}
		c.After = append(c.After, column)
	}
	c.sortRows(changed)
	return c, answers, nil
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
	was, is := before.Interval.Margin(before.Value), after.Interval.Margin(after.Value)
	d.Change, d.Margin = &change, math.Hypot(was, is)
	isLearned := before.learned || after.learned
	if isLearned { // what learning gets wrong is bounded rather than random, so it adds up
		d.Margin = was + is
	}
	switch {
	case d.Margin > 0 && math.Abs(change) <= d.Margin:
		d.Verdict = Noise
	case isLearned && !(before.decisive && after.decisive):
		d.Verdict = Unsure
	case math.Abs(change) <= exactness*max(1, math.Abs(before.Value)):
		d.Verdict, change = Same, 0
	}
	return d
}

// IsOfManeuver reports whether the figure is about one maneuver's tries, rather than the whole fight or the script.
func (f Figure) IsOfManeuver() bool { return f.Kind == TriesKind || f.Kind == OutcomeKind }

// sortRows puts the rows in the order that Comparison describes, given the maneuvers whose rules were changed.
func (c *Comparison) sortRows(changed []string) {
	var whole []Row
	var maneuvers []string
	rowsOf, moved := map[string][]Row{}, map[string]float64{}
	for _, row := range c.Rows {
		if !row.IsOfManeuver() {
			whole = append(whole, row)
			continue
		}
		if rowsOf[row.Of] == nil {
			maneuvers = append(maneuvers, row.Of)
		}
		rowsOf[row.Of] = append(rowsOf[row.Of], row)
		if row.Kind == OutcomeKind {
			moved[row.Of] += c.size(row)
		}
	}
	slices.SortStableFunc(maneuvers, func(x, y string) int {
		changedFirst := program.Truth(slices.Contains(changed, y)) - program.Truth(slices.Contains(changed, x))
		return cmp.Or(int(changedFirst), cmp.Compare(moved[y], moved[x]))
	})
	largestFirst := func(x, y Row) int { return cmp.Compare(c.size(y), c.size(x)) }
	slices.SortStableFunc(whole, largestFirst)
	c.Rows = append(c.Rows[:0], whole...)
	for _, name := range maneuvers {
		slices.SortStableFunc(rowsOf[name][1:], largestFirst) // after the tries
		c.Rows = append(c.Rows, rowsOf[name]...)
	}
}

// size is the largest change in a row: of a chance or, for an outcome, of how often it comes up in a fight. It is rounded,
// so that two sides' wins, which change alike, keep the encounter's order.
func (c *Comparison) size(row Row) (size float64) {
	if !row.IsChance() {
		return -1
	}
	perFight := func(r *Result, reading *Reading) float64 {
		switch {
		case reading == nil:
			return 0
		case row.Kind == OutcomeKind:
			return reading.Value * r.tries(row.Of)
		}
		return reading.Value
	}
	before := perFight(c.Before, row.Before)
	for i, d := range row.After {
		after := 0.0
		if d != nil {
			after = perFight(c.After[i].Result, &d.Reading)
		}
		size = max(size, math.Round(math.Abs(after-before)/exactness/10))
	}
	return size
}

// verdict weighs all of a column's figures. Of many that are sampled, one in twenty passes its margin by chance,
// so the whole differs only if one passes a wider margin: the Bonferroni correction.
func (c *Comparison) verdict(column int) Verdict {
	widened := math.Sqrt2 * math.Erfinv(1-0.05/float64(max(len(c.Rows), 1))) / z
	verdict := Same
	for _, row := range c.Rows {
		switch d := row.After[column]; {
		case d == nil && row.Before == nil, d != nil && d.Verdict == Same:
		case d == nil || d.Change == nil:
			// Only one side has this figure. For the other kinds that is no evidence, or another row shows it already.
			if row.Kind == ActionKind || row.Kind == WinsKind {
				return Differs
			}
		case d.Verdict == Differs && (d.learned || math.Abs(*d.Change) > widened*d.Margin):
			return Differs
		default:
			verdict = Noise
		}
	}
	return verdict
}
