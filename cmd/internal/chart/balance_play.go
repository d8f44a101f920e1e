package chart

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/balance"
)

var opponents = map[balance.Opponent]string{
	balance.AgainstUsual: "the usual tactics", balance.AgainstPlans: "the other side's plan", balance.AgainstBest: "the best reply",
}

func printPlans(w *term.Writer, r *balance.Report) {
	if r.Plans == nil {
		return
	}
	w.Wrap("", "", term.Bold.Of("How to play: take the first line that is legal and whose condition holds"))
	for _, plan := range r.Plans {
		w.Printf("  tactic %s {\n", plan.Name)
		for _, line := range plan.Lines {
			w.Wrap("    ", "        ", line)
		}
		w.Println("  }")
	}
	table, last := term.Table{Indent: 2, Right: []int{1}}, ""
	for _, fare := range r.Fares {
		label := ""
		if fare.Who != last {
			label, last = "So played, "+fare.Who+" wins", fare.Who
		}
		opponent := opponents[fare.Against]
		if fare.Against == balance.AgainstBest && fare.Margin > 0 {
			opponent += " found"
		}
		table.Row(label, chance(fare.Value, fare.Margin), "against "+opponent)
	}
	w.Table(&table)
	w.Println()
}

func printSituations(w *term.Writer, r *balance.Report) {
	if r.Situations == nil {
		return
	}
	w.Wrap("", "", term.Bold.Of("How to play: draw lots among these, in the commonest situations"))
	for _, s := range r.Situations {
		when := "As at the start"
		if len(s.Facts) > 0 {
			when = "When " + strings.Join(s.Facts, " and ")
		}
		w.Wrap("  ", "      ", fmt.Sprintf("%s (%s times a fight)", when, times(s.PerFight, r.Best.Margin)))
		table := term.Table{Indent: 4, Right: []int{1}}
		for _, mix := range s.Mixes {
			who := mix.Who
			for _, move := range mix.Moves {
				table.Row(who, term.WholePercent(move.P), cmp.Or(strings.Join(move.Actions, "; "), "pass"))
				who = ""
			}
		}
		w.Table(&table)
	}
	w.Println()
}
