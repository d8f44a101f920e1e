package chart

import (
	"fmt"
	"math"
	"path"
	"path/filepath"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

const (
	draw       = "draw"
	stopped    = "still fighting"
	endless    = "never ends"
	unfinished = "unfinished"
	skipped    = "not made"
)

// Label words a figure.
func Label(f odds.Figure) string {
	switch f.Kind {
	case odds.WinsKind:
		return f.Of + " wins"
	case odds.EndingKind:
		return f.Of + " wins, foe " + dsl.Words(f.Name)
	case odds.EndKind:
		return map[string]string{"draw": draw, "stopped": stopped, "endless": endless, "unfinished": unfinished}[f.Name]
	case odds.RoundsKind:
		return "mean rounds"
	case odds.MeanKind:
		return "mean " + f.Of
	case odds.ValueKind:
		if f.Name == "true" {
			return f.Of
		}
		return f.Of + " is " + f.Name
	case odds.TriesKind:
		return dsl.Words(f.Of) + ", tries a fight"
	case odds.OutcomeKind:
		return dsl.Words(f.Of) + ": " + dsl.Words(f.Name)
	case odds.ActionKind:
	}
	if f.Name == "" {
		return f.Of + ": " + skipped
	}
	return f.Of + ": " + dsl.Words(f.Name)
}

// sampledMark goes before a sampled figure where there is no room for its margin.
const sampledMark = "~"

const noReading = "-"

// decimal spells a mean, without more digits than it is good to.
func decimal(x float64) string {
	switch {
	case math.Abs(x) >= 1e12:
		return fmt.Sprintf("%.4g", x)
	case x > 0 && x < 0.005:
		return "<0.01"
	}
	return fmt.Sprintf("%.2f", x)
}

// spell gives a reading, marked if it is sampled.
func spell(f odds.Figure, r *odds.Reading) string {
	switch {
	case r == nil:
		return noReading
	case r.Interval == nil && f.IsChance():
		return term.Percent(r.Value)
	case r.Interval == nil:
		return decimal(r.Value)
	case f.IsChance():
		return fmt.Sprintf("%s%.1f%%", sampledMark, 100*r.Value)
	}
	return fmt.Sprintf("%s%.2f", sampledMark, r.Value)
}

// spellShort is spell for a cell of a heat map.
func spellShort(f odds.Figure, r *odds.Reading) string {
	if r == nil {
		return noReading
	}
	text := fmt.Sprintf("%.1f", r.Value)
	if f.IsChance() {
		text = term.WholePercent(r.Value)
	}
	if r.Interval != nil {
		return sampledMark + text
	}
	return text
}

// spellChange gives a difference, in points of percentage for a chance.
func spellChange(f odds.Figure, d *odds.Difference) term.Styled {
	if isUnmatched(d) {
		return term.Styled{}
	}
	change, margin, style := *d.Change, d.Margin, term.Green
	if f.IsChance() {
		change, margin = 100*change, 100*margin
	}
	if change < 0 {
		style = term.Red
	}
	switch {
	case d.Verdict == odds.Same:
		return term.Dim.Of("same")
	case d.Learned() && (d.Verdict == odds.Unsure || f.Kind != odds.WinsKind):
		return term.Dim.Of(fmt.Sprintf("%+.2f %s", change, unsureMark))
	case d.Learned() && d.Verdict == odds.Noise:
		return term.Dim.Of(fmt.Sprintf("%+.2f ±%.2f", change, margin))
	case d.Verdict == odds.Noise:
		return term.Dim.Of("noise")
	case margin > 0:
		return style.Of(fmt.Sprintf("%+.2f ±%.2f", change, max(margin, 0.01)))
	case math.Abs(change) < 0.005:
		return style.Of(fmt.Sprintf("%+g", change)[:1] + "<0.01")
	}
	return style.Of(fmt.Sprintf("%+.2f", change))
}

// shortNames are house rules' names without their folders and endings, unless two would then be alike.
func shortNames(names []string) (short []string) {
	isTaken := map[string]bool{"before": true}
	for _, name := range names {
		base := strings.TrimSuffix(path.Base(filepath.ToSlash(name)), ".rules")
		if isTaken[base] {
			return names
		}
		isTaken[base], short = true, append(short, base)
	}
	return short
}

// each converts every item of a list.
func each[From, To any](list []From, convert func(From) To) (converted []To) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

// those returns the items of a list that keep accepts, or nil if there are none.
func those[T any](list []T, keep func(T) bool) (kept []T) {
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
