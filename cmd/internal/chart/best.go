package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/odds"
)

// inPoints spells a difference between chances in points of percentage.
func inPoints(p float64) string { return fmt.Sprintf("%.1f points", 100*p) }

// withBest adds to a note on tactics how the best play in some results was found, at its worst. Any of them may be nil.
func withBest(tactics string, all ...*odds.Best) string {
	var worst odds.Best
	learned, found := 0, 0
	for _, best := range all {
		if best == nil {
			continue
		}
		found++
		if best.Learned() {
			learned++
		}
		worst.Gap, worst.Margin = max(worst.Gap, best.Gap), max(worst.Margin, best.Margin)
		worst.Sides, worst.Bounded = union(worst.Sides, best.Sides), union(worst.Bounded, best.Bounded)
	}
	if found == 0 {
		return tactics
	}
	note := tactics + " Best play for " + strings.Join(worst.Sides, " and ")
	const shows = 0.0005
	switch {
	case learned > 0:
		note += " is learned"
		if learned < found {
			note += fmt.Sprintf(" in %d of %d cases, and otherwise solved", learned, found)
		}
		note += fmt.Sprintf(". The most that a side was found to gain by changing its play is %s, and the margins of chances allow %s for "+
			"the learning.", inPoints(worst.Gap), inPoints(worst.Margin))
	case worst.Gap >= shows:
		note += " is solved to within " + inPoints(worst.Gap) + "."
	default:
		note += " is solved."
	}
	return strings.TrimSpace(note + " " + Bounded(worst.Bounded))
}

func union(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Bounded names the options that had too many values for all to be tried, if there are any.
func Bounded(options []string) string {
	if len(options) == 0 {
		return ""
	}
	return "Only some values were tried of " + strings.Join(options, ", ") + "."
}

// addBest gives the sheet columns for the best play behind each row after its header, unless there is none.
func (s sheet) addBest(prefix string, each []*odds.Best) {
	if !slices.ContainsFunc(each, func(best *odds.Best) bool { return best != nil }) {
		return
	}
	for _, name := range []string{"best play for", "best play", "gap", "margin of learning", "options cut"} {
		s[0] = append(s[0], prefix+name)
	}
	for i, best := range each {
		cells := make([]string, 5)
		if best != nil {
			cells = []string{strings.Join(best.Sides, "; "), best.Method, number(best.Gap), number(best.Margin), strings.Join(best.Bounded, "; ")}
		}
		s[1+i] = append(s[1+i], cells...)
	}
}

func bestOf(r *odds.Result) *odds.Best {
	if r == nil {
		return nil
	}
	return r.Best
}
