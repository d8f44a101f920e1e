package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

const withoutHouseRule = "Without a house rule"

// printFoot ends a report with its notes, whose play it assumes, and how its figures were found.
func printFoot(w *term.Writer, notes []string, play, method string) {
	for _, note := range notes {
		w.Wrap("", "  ", term.Yellow.Of(note))
	}
	if play != "" {
		w.Wrap("", "", term.Dim.Of(play))
	}
	w.Wrap("", "", term.Dim.Of(method))
}

// some lists the first few of many.
func some(items []string) string {
	const most = 6
	if len(items) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func cutOff(rounds int) string {
	return fmt.Sprintf("A fight that was still going after %s is unfinished: it is nobody's win, and means leave it out.",
		counted(rounds, "round"))
}

// tactics words who follows what, as in "ada, cy (brawler), bob (escaper)".
func tactics(players []odds.Player) string {
	var names []string
	followers := map[string][]string{}
	for _, player := range players {
		name := cmp.Or(player.Tactic, "none, so passing")
		if player.Lines != nil {
			name = "own lines"
		}
		if followers[name] == nil {
			names = append(names, name)
		}
		followers[name] = append(followers[name], player.Who)
	}
	return some(each(names, func(name string) string { return some(followers[name]) + " (" + name + ")" }))
}

// PlayNote says who follows which tactic, if anybody does.
func PlayNote(players []odds.Player) string {
	if len(players) == 0 {
		return ""
	}
	return "Tactics: " + tactics(players) + "."
}

// playOfSeveral is PlayNote, with the players who differ under each house rule.
func playOfSeveral(before []odds.Player, names []string, after [][]odds.Player) string {
	note := PlayNote(before)
	for i, players := range after {
		changed := slices.DeleteFunc(slices.Clone(players), func(p odds.Player) bool {
			return slices.ContainsFunc(before, func(was odds.Player) bool { return was.Who == p.Who && was.Tactic == p.Tactic })
		})
		if len(changed) > 0 {
			note += " With " + names[i] + ": " + tactics(changed) + "."
		}
	}
	return strings.TrimSpace(note)
}

// Assumed says what the odds of an action assume of those who have yet to declare, and of best play. It may be empty.
func Assumed(action *odds.Action) (note string) {
	if len(action.Players) > 0 {
		note = "Whoever has not declared follows a tactic: " + tactics(action.Players) + "."
	}
	if len(action.Best) > 0 {
		note += " Whoever follows best answers choices by best play."
	}
	return strings.TrimSpace(note)
}

// lackNotes say which of the asks, settings and actions one column's rules don't have.
func lackNotes(column string, omitted, replaced []string) (notes []string) {
	if len(omitted) > 0 {
		notes = append(notes, column+", these are left out, since the rules don't have them: "+some(omitted)+".")
	}
	if len(replaced) > 0 {
		notes = append(notes, column+`, there is no "`+strings.Join(replaced, `" or "`)+`", so the usual tactic is followed instead.`)
	}
	return notes
}

// unusedNotes say what a house rule adds or changes that had no part in the figures, and how to give it one.
func unusedNotes(house string, unused []odds.Unused, players []odds.Player) (notes []string) {
	lists := map[odds.UnusedKind][]string{}
	for _, u := range unused {
		kind, name := describeUnused(u)
		lists[kind] = append(lists[kind], name)
	}
	add := func(kind odds.UnusedKind, format string) {
		if lists[kind] != nil {
			notes = append(notes, fmt.Sprintf(format, house, some(lists[kind])))
		}
	}
	switch {
	case isAllBest(players):
		add(odds.UnusedManeuver, "Best play never uses what %s adds or changes in: %s.")
	case players != nil:
		add(odds.UnusedManeuver, "No tactic ever tried what %s adds or changes in: %s. Use --best, --tactic or --do to weigh it.")
	default:
		add(odds.UnusedManeuver, "No --do tries what %s adds or changes in: %s.")
	}
	add(odds.UnusedStat, "Nobody has a value of their own for what %s adds: %s. Use --set or --vary to weigh it.")
	if !isAllBest(players) {
		add(odds.UnusedTactic, "Nobody follows a tactic that %s adds or changes: %s. Use --tactic to weigh it.")
	}
	add(odds.UnusedRule, "Some of what %s adds or changes never came into play: %s.")
	return notes
}

// describeUnused names something, and gives the kind that it is listed with.
func describeUnused(u odds.Unused) (odds.UnusedKind, string) {
	kind, name := u.Kind, u.Name
	if u.Value != "" {
		name += "=" + u.Value
	}
	switch u.Kind {
	case odds.UnusedManeuver:
		name = dsl.Words(name)
	case odds.UnusedOption:
		kind, name = odds.UnusedManeuver, dsl.Words(u.Maneuver)+" (option "+name+")"
	case odds.UnusedChoice:
		kind, name = odds.UnusedManeuver, "the choice "+name
	case odds.UnusedOutcome:
		kind, name = odds.UnusedRule, dsl.Words(u.Maneuver)+" (outcome "+name+")"
	case odds.UnusedStat, odds.UnusedTactic, odds.UnusedRule:
	}
	return kind, name
}
