// Package advice prints a combatant's moves, and their ranking.
package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// Offers prints the legal moves with their odds, and then the others with their reasons.
func Offers(w *term.Writer, offers []moves.Offer) {
	legal, refused := &term.Table{Indent: 2}, &term.Table{Indent: 2}
	for _, offer := range offers {
		if offer.Refusal != nil {
			refused.Row(term.Dim.Of(offer.Action), offer.Refusal.Reason)
		} else {
			legal.Row(offer.Action, outcomes(offer))
		}
	}
	w.Println(term.Bold.Of("Legal"))
	w.Table(legal)
	if slices.ContainsFunc(offers, func(offer moves.Offer) bool { return offer.Refusal != nil }) {
		w.Println()
		w.Println(term.Bold.Of("Not now"))
		w.Table(refused)
	}
	if i := slices.IndexFunc(offers, func(offer moves.Offer) bool { return offer.Odds != nil && chart.Assumed(offer.Odds) != "" }); i >= 0 {
		w.Println()
		w.Wrap("", "", term.Dim.Of(chart.Assumed(offers[i].Odds)))
	}
}

func outcomes(offer moves.Offer) string {
	if offer.Maneuver == "pass" {
		return ""
	}
	if offer.Odds == nil {
		return "(name its target to see the odds)"
	}
	var parts []string
	add := func(name string, p float64, interval *odds.Interval) {
		if p > 0 {
			parts = append(parts, name+" "+strings.TrimSpace(term.Percent(p)+" "+margin(p, interval)))
		}
	}
	for _, outcome := range offer.Odds.Outcomes {
		add(dsl.Words(outcome.Name), outcome.P, outcome.Interval)
	}
	add("not made", offer.Odds.Skipped, offer.Odds.Interval)
	text := strings.Join(parts, ", ")
	if offer.Odds.Method == odds.Sampled {
		text += " (estimated)"
	}
	if offer.Free {
		text += " (takes no action)"
	}
	return text + Cost(offer.Move)
}

// Cost is a note to follow a move whose cost is not one action.
func Cost(move interpreter.Move) string {
	switch {
	case move.Cost == nil || *move.Cost == 1:
		return ""
	case *move.Cost == 0:
		return " (takes no action)"
	}
	return fmt.Sprintf(" (takes %d actions)", *move.Cost)
}

func margin(p float64, interval *odds.Interval) string {
	if interval == nil {
		return ""
	}
	return fmt.Sprintf("±%.1f", 100*max(interval.Margin(p), 0.0005))
}

// shown is how much of a ranking is printed unless all is asked for.
const shown = 10

// Ranking prints the best moves, or all of them, and says what the figures rest on.
func Ranking(w *term.Writer, a *moves.Advice, all bool) {
	title := fmt.Sprintf("Chance that %s wins", a.Side)
	switch {
	case a.Best != "":
		w.Printf("%s: best play, %s\n", term.Bold.Of(title), a.Best)
	case a.Method == odds.Exact:
		w.Printf("%s: exact\n", term.Bold.Of(title))
	default:
		w.Printf("%s: estimated, with 95%% intervals\n", term.Bold.Of(title))
	}
	prospects := a.Prospects
	if !all {
		prospects = prospects[:min(len(prospects), shown)]
	}
	table := &term.Table{Indent: 2, Right: []int{0}}
	for _, p := range prospects {
		chance := strings.TrimSpace(term.Percent(p.Win) + " " + margin(p.Win, p.Interval))
		table.Row(chance, spell(p.Do)+share(p.Share)+same(p.Same)+unfinished(p))
	}
	w.Table(table)
	w.Println()
	w.Wrap("", "", term.Dim.Of(strings.Join(notes(a, len(prospects)), " ")))
}

func share(p float64) string {
	switch {
	case p == 0:
		return ""
	case p > 0.995:
		return " (its choice)"
	}
	return " (its choice " + term.WholePercent(p) + " of the time)"
}

func unfinished(p odds.Prospect) string {
	if p.Unfinished == 0 {
		return ""
	}
	return " (" + term.WholePercent(float64(p.Unfinished)/float64(p.Fights)) + " of fights unfinished)"
}

func spell(actions []string) string { return strings.Join(actions, " and ") }

func same(others [][]string) string {
	switch len(others) {
	case 0:
		return ""
	case 1:
		return " (or " + spell(others[0]) + ")"
	}
	return fmt.Sprintf(" (or %d others)", len(others))
}

func notes(a *moves.Advice, listed int) []string {
	notes := []string{"After the move, everyone follows a tactic.", chart.PlayNote(a.Players)}
	if a.Best != "" {
		notes = append(notes, "A draw counts as half a win.")
	}
	if a.Best != "" && a.Method == odds.Sampled {
		notes = append(notes, "The chances are the learner's own estimates. Their margin was measured on the moves that it makes.")
	}
	if a.Rolled {
		notes = append(notes, "The rolls before the move were generated.")
	}
	if merged := a.Tried - len(a.Prospects); merged > 0 {
		notes = append(notes, fmt.Sprintf("Of %s tried, %d did just what another does.", term.Count(a.Tried, "move"), merged))
	}
	if listed < len(a.Prospects) {
		notes = append(notes, fmt.Sprintf("These are the best %d of %d.", listed, len(a.Prospects)))
	}
	if a.Defaults {
		notes = append(notes, "There were too many moves to try their options.")
	}
	if len(a.Bounded) > 0 {
		notes = append(notes, chart.Bounded(a.Bounded))
	}
	switch p := a.Prospects; {
	case len(p) < 2 || a.Best != "":
	case p[0].Win == 0 && a.Method == odds.Sampled:
		notes = append(notes, "No move was seen to win, so those that hold out longest come first.")
	case p[0].Win == 0:
		notes = append(notes, "No move wins, so their order says nothing.")
	case a.Method == odds.Sampled && p[1].Interval[1] >= p[0].Interval[0]:
		notes = append(notes, "The first two are too close to tell apart.")
	}
	return notes
}
