package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/balance"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// Balance prints what best play shows: what any house rules add, who wins, what each side's moves are worth, and how to play.
func Balance(w *term.Writer, r *balance.Report, house []string) {
	if r.Before != nil {
		printAdded(w, r, strings.Join(shortNames(house), " and "))
	}
	printWinners(w, r)
	for _, side := range r.Sides {
		printUses(w, r, side.Who)
	}
	printPlans(w, r)
	printSituations(w, r)
	printFoot(w, balanceNotes(r), "Worth is the points of its chance that a side would lose without the move, once both sides had adapted.",
		balanceMethod(r))
}

// chance spells a value, with its margin if it has one.
func chance(value, margin float64) string {
	if margin == 0 {
		return term.Percent(value)
	}
	return fmt.Sprintf("%.1f%% ±%.1f", 100*value, max(100*margin, 0.1))
}

// points spells a share of a win, with its margin if it has one.
func points(value, margin float64) string {
	switch {
	case margin > 0:
		return fmt.Sprintf("%.1f ±%.1f", 100*value, max(100*margin, 0.1))
	case value == 0:
		return "0"
	}
	return decimal(100 * value)
}

// times spells a mean count, which is marked if it is sampled.
func times(mean, margin float64) string {
	switch {
	case mean == 0:
		return "0"
	case margin > 0 && mean >= 0.005:
		return sampledMark + decimal(mean)
	}
	return decimal(mean)
}

func moveName(m balance.Move) string { return strings.TrimSpace(m.Maneuver + " " + m.Option) }

var reasons = map[balance.Reason]string{
	balance.Worse:     "never worth it",
	balance.Tied:      "never needed, though at times as good as the best",
	balance.Unreached: "never legal where best play goes",
}

func printAdded(w *term.Writer, r *balance.Report, house string) {
	if r.Added == nil {
		w.Wrap("", "", term.Bold.Of("With "+house+" there is no new maneuver, option or choice."))
		w.Println()
		return
	}
	w.Println(term.Bold.Of("New with " + house))
	table := term.Table{Indent: 2}
	for _, added := range r.Added {
		name := cmp.Or(moveName(balance.Move{Maneuver: added.Maneuver, Option: added.Option}), "the choice "+added.Choice)
		for _, side := range r.Sides {
			table.Row(name, side.Who, verdictOn(r, added, side.Who))
			name = ""
		}
	}
	w.Table(&table)
	w.Println()
}

// verdictOn says whether a side uses something new, and for what gain.
func verdictOn(r *balance.Report, added balance.Addition, who string) string {
	var parts []string
	if added.Choice != "" {
		for _, c := range r.Choices {
			if c.Who == who && c.Choice == added.Choice {
				parts = append(parts, fmt.Sprintf("answers %s %s times a fight", c.Answer, times(c.PerFight, c.PerFightMargin)))
			}
		}
		return cmp.Or(strings.Join(parts, "; "), "kept to the default in every sampled fight")
	}
	for _, use := range r.Uses {
		if use.Who != who || !added.Covers(use.Move) {
			continue
		}
		verdict := fmt.Sprintf("uses it %s times a fight, for %s points", times(use.PerFight, use.PerFightMargin), points(use.Worth, use.Margin))
		if reason := reasonFor(&r.Findings, use); reason != "" {
			verdict = reasons[reason]
		} else if use.Worth == 0 && use.Margin == 0 {
			verdict = fmt.Sprintf("uses it %s times a fight, but would do as well without", times(use.PerFight, 0))
		} else if use.Worth <= use.Margin {
			verdict += ", which may be no gain"
		}
		if use.Option != added.Option {
			verdict = use.Option + ": " + verdict
		}
		parts = append(parts, verdict)
	}
	return cmp.Or(strings.Join(parts, "; "), "has no use for it")
}

func reasonFor(f *balance.Findings, use balance.Use) balance.Reason {
	if at := slices.IndexFunc(f.Never, func(n balance.Never) bool { return n.Who == use.Who && n.Move == use.Move }); at >= 0 {
		return f.Never[at].Reason
	}
	return ""
}

func printWinners(w *term.Writer, r *balance.Report) {
	table, areBounds := term.Table{Right: []int{1, 2, 3}}, false
	row := func(label string, figure func(*balance.Findings) (value, margin float64), format func(value, margin float64) string) {
		value, margin := figure(&r.Findings)
		if r.Before == nil {
			table.Row("  "+label, format(value, margin))
			return
		}
		was, wasMargin := figure(r.Before)
		cells := []any{"  " + label, format(was, wasMargin), format(value, margin)}
		if !areBounds { // the difference of two bounds says nothing
			cells = append(cells, shift(value-was, math.Hypot(margin, wasMargin)))
		}
		table.Row(cells...)
	}
	if r.Before == nil {
		table.Row(term.Bold.Of("Under best play"))
	} else {
		table.Row(term.Bold.Of("Under best play"), "before", "after", "change")
	}
	for i, side := range r.Sides {
		row(side.Who+" wins", func(f *balance.Findings) (float64, float64) { return f.Sides[i].Value, f.Best.Margin }, chance)
	}
	reply, atLeast := "the best reply", ""
	if anyLearned(r) {
		reply, atLeast, areBounds = "the best reply found", " at least", true
	}
	for i, side := range r.Sides {
		if side.Usual != nil {
			row(possessive(side.Who)+" usual tactic wins, against "+reply,
				func(f *balance.Findings) (float64, float64) { return f.Sides[i].Usual.Value, f.Sides[i].Usual.Margin }, chance)
			row("  so it gives away"+atLeast+", in points",
				func(f *balance.Findings) (float64, float64) {
					return f.Sides[i].Usual.GivesAway, f.Sides[i].Usual.Margin
				}, points)
		}
	}
	w.Table(&table)
	w.Println()
}

// shift spells a change in a chance.
func shift(change, margin float64) term.Styled {
	const rounding = 1e-9
	d := odds.Difference{Change: &change, Margin: margin, Verdict: odds.Differs}
	if margin > 0 && math.Abs(change) <= margin {
		d.Verdict = odds.Noise
	} else if math.Abs(change) < rounding {
		d.Verdict = odds.Same
	}
	return spellChange(odds.Figure{Kind: odds.WinsKind}, &d)
}

func printUses(w *term.Writer, r *balance.Report, who string) {
	table, columns := term.Table{Right: []int{1, 2, 3, 4}}, []*balance.Findings{&r.Findings}
	if r.Before == nil {
		table.Row(term.Bold.Of(possessive(who)+" moves"), "a fight", "worth")
	} else {
		columns = []*balance.Findings{r.Before, &r.Findings}
		table.Row("", "before", "", "after")
		table.Row(term.Bold.Of(possessive(who)+" moves"), "a fight", "worth", "a fight", "worth")
	}
	for _, move := range movesOf(columns, who) {
		cells := []any{"  " + move.Maneuver}
		if move.Option != "" {
			cells[0] = "    " + move.Option
		}
		for _, f := range columns {
			uses := usefulTo(f, who)
			if at := slices.IndexFunc(uses, func(use balance.Use) bool { return use.Move == move }); at >= 0 {
				cells = append(cells, times(uses[at].PerFight, uses[at].PerFightMargin), points(uses[at].Worth, uses[at].Margin))
			} else {
				cells = append(cells, noReading, noReading)
			}
		}
		table.Row(cells...)
	}
	w.Table(&table)
	printVerdicts(w, &r.Findings, who)
	w.Println()
}

// usefulTo lists a side's moves, without those that it never needs.
func usefulTo(f *balance.Findings, who string) []balance.Use {
	return those(f.Uses, func(use balance.Use) bool { return use.Who == who && reasonFor(f, use) == "" })
}

// movesOf lists the moves that a side has a use for in any column: the maneuver of most worth first, each with its options.
func movesOf(columns []*balance.Findings, who string) (moves []balance.Move) {
	worth := map[balance.Move]float64{}
	for _, f := range columns {
		for _, use := range usefulTo(f, who) {
			worth[use.Move], moves = use.Worth, append(moves, use.Move, balance.Move{Maneuver: use.Maneuver})
		}
	}
	slices.SortFunc(moves, func(a, b balance.Move) int {
		return cmp.Or(cmp.Compare(worth[balance.Move{Maneuver: b.Maneuver}], worth[balance.Move{Maneuver: a.Maneuver}]),
			cmp.Compare(a.Maneuver, b.Maneuver), min(len(a.Option), 1)-min(len(b.Option), 1),
			cmp.Compare(worth[b], worth[a]), cmp.Compare(a.Option, b.Option))
	})
	return slices.Compact(moves)
}

func printVerdicts(w *term.Writer, f *balance.Findings, who string) {
	say := func(style term.Style, heading string, items []string, separator string) {
		if items != nil {
			w.Wrap("  ", "    ", style.Of(strings.ToUpper(heading[:1])+heading[1:]+": "+strings.Join(items, separator)+"."))
		}
	}
	crowding := those(f.Crowding, func(c balance.Crowding) bool { return c.Who == who })
	say(term.Yellow, "crowds out the rest", each(crowding, func(c balance.Crowding) string {
		return moveName(c.Move) + ", taken " + term.WholePercent(c.Share) + " of the times that there is a choice"
	}), "; ")
	threats := those(f.Uses, func(u balance.Use) bool { return u.Who == who && u.PerFight == 0 && u.Worth > 0 })
	say(term.Plain, "never made, but having it holds the foe back",
		byManeuver(each(threats, func(u balance.Use) balance.Move { return u.Move })), ", ")
	for _, reason := range []balance.Reason{balance.Worse, balance.Tied, balance.Unreached} {
		never := those(f.Never, func(n balance.Never) bool { return n.Who == who && n.Reason == reason })
		say(term.Plain, reasons[reason], byManeuver(each(never, func(n balance.Never) balance.Move { return n.Move })), ", ")
	}
	choices := those(f.Choices, func(c balance.Choice) bool { return c.Who == who })
	say(term.Plain, "answers other than the default, a fight", each(choices, func(c balance.Choice) string {
		return fmt.Sprintf("%s=%s %s", c.Choice, c.Answer, times(c.PerFight, c.PerFightMargin))
	}), ", ")
}

// byManeuver names whole maneuvers, and then each other maneuver once with its options, as in "heave with effort or quick".
func byManeuver(moves []balance.Move) (names []string) {
	var partial []string
	options := map[string][]string{}
	for _, move := range moves {
		if move.Option == "" {
			names = append(names, move.Maneuver)
		} else {
			partial, options[move.Maneuver] = append(partial, move.Maneuver), append(options[move.Maneuver], move.Option)
		}
	}
	for _, maneuver := range slices.Compact(partial) {
		names = append(names, maneuver+" with "+strings.Join(options[maneuver], " or "))
	}
	return names
}

func anyLearned(r *balance.Report) bool {
	return r.Best.Learned() || r.Before != nil && r.Before.Best.Learned()
}

func balanceNotes(r *balance.Report) (notes []string) {
	if r.Undecided >= 0.0005 {
		notes = append(notes, fmt.Sprintf("Under best play, %s of fights are drawn or never end. Each counts as half a win.",
			term.WholePercent(r.Undecided)))
	}
	if r.Best.Bounded != nil {
		notes = append(notes, "Not every value was tried of: "+some(r.Best.Bounded)+".")
	}
	return notes
}

func balanceMethod(r *balance.Report) string {
	var usual []odds.Player
	for _, side := range r.Sides {
		if side.Usual != nil {
			usual = append(usual, side.Usual.Tactics...)
		}
	}
	text := "The other sides follow their tactics."
	if usual != nil {
		text = "Usual tactics: " + tactics(usual) + "."
	}
	if !anyLearned(r) {
		return text + " Best play was solved, so figures without ~ or ± are exact."
	}
	return text + fmt.Sprintf(" Best play was learned, and a side was found to gain at most %.1f points by changing it. Counts are from %s; "+
		"among moves of nearly equal worth, another --seed may pick others. A larger --effort narrows the margins.",
		100*r.Best.Gap, counted(r.Fights, "fight"))
}

// possessive allows for a side whose name is a plural.
func possessive(who string) string {
	if strings.HasSuffix(who, "s") {
		return who + "'"
	}
	return who + "'s"
}
