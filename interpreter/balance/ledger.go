package balance

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An entry is what is known of one side's use of one feature. Its figures are for an average fight.
type entry struct {
	side string
	feature
	parent *entry // of the feature that it is within, or nil

	made, madeMargin float64
	// Of the decisions that were weighed, contested counts those at which it was legal and had a rival, and taken those it won.
	contested, taken float64
	// edge is the sum, over the decisions, of what it gained over the best alternative without it.
	edge            float64
	isLegal, isTied bool

	worth, margin float64
}

// A ledger has an entry for each side that is studied and each feature, in the rules' order.
type ledger struct {
	entries []*entry
	index   map[string]map[*program.Maneuver][]*entry // by side
}

func newLedger(sides []string, rules *program.Program) *ledger {
	l := &ledger{index: map[string]map[*program.Maneuver][]*entry{}}
	for _, side := range sides {
		l.index[side] = map[*program.Maneuver][]*entry{}
		for _, m := range rules.Maneuvers {
			byFeature := map[feature]*entry{}
			for _, f := range featuresOf(m) {
				e := &entry{side: side, feature: f, parent: byFeature[f.within()]}
				byFeature[f], l.entries, l.index[side][m] = e, append(l.entries, e), append(l.index[side][m], e)
			}
		}
	}
	return l
}

// each shows the entry of each feature of an alternative, as often as it has that.
func (l *ledger) each(side string, a best.Alternative, see func(*entry)) {
	for _, deed := range a.Deeds {
		for _, e := range l.index[side][deed.Maneuver] {
			if e.in(deed) {
				see(e)
			}
		}
	}
}

// count adds what best play does at a decision to some totals.
func (l *ledger) count(side string, alternatives []best.Alternative, add func(e *entry, times float64)) {
	for _, a := range alternatives {
		if a.P > 0 {
			l.each(side, a, func(e *entry) { add(e, a.P) })
		}
	}
}

// weigh takes in every alternative at a decision that an average fight comes to so often.
func (l *ledger) weigh(side string, alternatives []best.Alternative, visits float64) {
	played, shares := 0.0, map[*entry]float64{}
	for _, a := range alternatives {
		played += a.P * a.Value
	}
	inDoubt := played > exactness && played < 1-exactness
	for _, a := range alternatives {
		l.each(side, a, func(e *entry) { e.isLegal, e.isTied = true, e.isTied || inDoubt && a.Value > played-exactness })
	}
	l.count(side, alternatives, func(e *entry, times float64) { shares[e] += times })
	for _, e := range l.entries {
		if e.side != side || shares[e] == 0 && (e.parent != nil && shares[l.root(e)] == 0) {
			continue
		}
		without, isLegal, hasRival := math.Inf(-1), false, false
		for _, a := range alternatives {
			if slices.ContainsFunc(a.Deeds, e.in) {
				isLegal = true
				continue
			}
			without = max(without, a.Value)
			hasRival = hasRival || slices.ContainsFunc(a.Deeds, func(d arena.Deed) bool { return e.parent == nil || d.Maneuver == e.maneuver })
		}
		if shares[e] > 0 {
			e.edge += visits * max(played-max(without, 0), 0)
		}
		if isLegal && hasRival {
			chances := 1.0
			if e.parent != nil {
				chances = min(shares[l.root(e)], 1)
			}
			e.contested, e.taken = e.contested+visits*chances, e.taken+visits*min(shares[e], 1)
		}
	}
}

// root returns the entry of a feature's maneuver.
func (l *ledger) root(e *entry) *entry { return l.index[e.side][e.maneuver][0] }

// actions is how many maneuvers a side makes in an average fight.
func (l *ledger) actions(side string) (sum float64) {
	for _, e := range l.entries {
		if e.side == side && e.parent == nil {
			sum += e.made
		}
	}
	return sum
}

// hasValues reports whether an entry is for an option whose values have entries of their own.
func (l *ledger) hasValues(e *entry) bool {
	return e.parent != nil && slices.ContainsFunc(l.index[e.side][e.maneuver], func(other *entry) bool { return other.parent == e })
}
