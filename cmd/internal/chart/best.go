package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/odds"
)

// unsureMark follows a change under learned play that has no margin.
const unsureMark = "?"

// inPoints spells a difference between chances in points of percentage.
func inPoints(p float64) string { return fmt.Sprintf("%.1f points", 100*p) }

// withBest adds to a note on tactics how the best play of some results was found, with the largest gap and margin. Any may be nil.
func withBest(tactics string, all ...*odds.Best) string {
	all = those(all, func(best *odds.Best) bool { return best != nil })
	if all == nil {
		return tactics
	}
	var worst odds.Best
	for _, best := range all {
		worst.Gap, worst.Margin = max(worst.Gap, best.Gap), max(worst.Margin, best.Margin)
		worst.Sides, worst.Bounded = union(worst.Sides, best.Sides), union(worst.Bounded, best.Bounded)
	}
	note := tactics + " Best play for " + strings.Join(worst.Sides, " and ")
	const leastShown = 0.0005
	switch learned := len(those(all, (*odds.Best).Learned)); {
	case learned > 0:
		note += " is learned"
		if learned < len(all) {
			note += fmt.Sprintf(" in %d of %d cases, and otherwise solved", learned, len(all))
		}
		note += fmt.Sprintf(". The most that a side was found to gain by changing its play is %s, and the margins of chances allow %s for "+
			"the learning.", inPoints(worst.Gap), inPoints(worst.Margin))
	case worst.Gap >= leastShown:
		note += " is solved to within " + inPoints(worst.Gap) + "."
	default:
		note += " is solved."
	}
	return strings.TrimSpace(note + " " + Bounded(worst.Bounded))
}

func union(list, more []string) []string {
	return append(list, those(more, func(item string) bool { return !slices.Contains(list, item) })...)
}

// Bounded names the options that had too many values for all to be tried, if there are any.
func Bounded(options []string) string {
	if len(options) == 0 {
		return ""
	}
	return "Only some values were tried of " + strings.Join(options, ", ") + "."
}

func isAllBest(players []odds.Player) bool {
	return len(players) > 0 && !slices.ContainsFunc(players, func(p odds.Player) bool { return p.Tactic != "best" })
}

func isLearned(c *odds.Comparison) bool {
	return slices.ContainsFunc(resultsOf(c), func(r *odds.Result) bool { return r.Best.Learned() })
}

// underBest returns a column's place in the comparison under best play, or -1.
func underBest(c *odds.Comparison, column odds.Column) int {
	if c.Best == nil {
		return -1
	}
	return slices.IndexFunc(c.Best.After, func(weighed odds.Column) bool { return weighed.Name == column.Name })
}

func isWeighed(c *odds.Comparison, column odds.Column) bool { return underBest(c, column) >= 0 }

// showsNothing reports whether every house rule was weighed under best play, and changes no figure under the tactics.
func showsNothing(c *odds.Comparison) bool {
	for i, column := range c.After {
		if !isWeighed(c, column) || !c.IsAlike(i) {
			return false
		}
	}
	return true
}

// BestFindings has a paragraph for each house rule that was weighed under best play: why it was, who uses it, and for what gain.
func BestFindings(c *odds.Comparison) (findings []string) {
	for i, name := range columnNames(c) {
		at := underBest(c, c.After[i])
		if at < 0 {
			continue
		}
		var untried, uses []string
		for _, u := range those(c.After[i].Unused, odds.Unused.IsPlayable) {
			_, what := describeUnused(u)
			untried = append(untried, what)
			if users := those(c.Best.After[at].Uses, func(use odds.Use) bool { return use.Unused == u }); users != nil {
				counts := each(users, func(use odds.Use) string { return use.Who + " " + times(use.PerFight, 1) })
				uses = append(uses, "Uses of "+what+" in a fight: "+some(counts)+".")
			}
		}
		finding := "The tactics never bring " + name + " into play, so it is weighed under best play."
		if untried != nil {
			finding = "The tactics never try what " + name + " adds or changes: " + some(untried) + ". So it is weighed under best play. " +
				strings.Join(uses, " ")
		}
		if weighed := c.Best.After[at]; weighed.Counted > 0 && weighed.Uses == nil {
			finding += fmt.Sprintf("That never used it either, in %s.", counted(weighed.Counted, "fight"))
			if isLearned(c.Best) {
				finding += " Learned play can miss a trick."
			}
		}
		findings = append(findings, strings.TrimSpace(strings.TrimSpace(finding)+" "+describeGain(c.Best, at)))
	}
	return findings
}

// describeGain says whose chance of winning a column raises most.
func describeGain(c *odds.Comparison, column int) string {
	var most odds.Row
	for _, row := range c.Rows {
		if row.Kind == odds.WinsKind && !isUnmatched(row.After[column]) &&
			(most.After == nil || *row.After[column].Change > *most.After[column].Change) {
			most = row
		}
	}
	if most.After == nil {
		return ""
	}
	switch d := most.After[column]; {
	case d.Verdict == odds.Noise:
		return "Nobody's chance of winning moves by more than its margin of " + inPoints(d.Margin) + "."
	case *d.Change <= 0:
		return "Nobody gains by it."
	default:
		return fmt.Sprintf("The gain goes to %s, from %s to %s.", most.Of, spell(most.Figure, most.Before), spell(most.Figure, &d.Reading))
	}
}
