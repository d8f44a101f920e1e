package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/advice"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// showMenu lists what a combatant may do. What is aimed at an ally is left to "moves".
func (ui *display) showMenu(c interpreter.Standing) error {
	heading := fmt.Sprintf("Round %d, %s's turn", ui.Fight.Round(), c.Name)
	if ui.Fight.Ruleset().InRounds() {
		heading = fmt.Sprintf("Round %d, %s declares", ui.Fight.Round(), c.Name)
	}
	if c.Actions > 1 {
		left, err := ui.actionsLeft(c.ID)
		if err != nil {
			return err
		}
		heading += fmt.Sprintf(" (%s left)", term.Count(left, "action"))
	}
	declared, err := ui.Fight.PrepareAll(ui.Actions()...)
	if err != nil {
		return err
	}
	const mostTargets = 2
	moves, err := ui.Fight.Shortlist(c.ID, mostTargets+1, declared...)
	if err != nil {
		return err
	}
	targets, cut := map[string]int{}, false
	moves = slices.DeleteFunc(moves, func(m interpreter.Move) bool {
		targets[m.Maneuver]++
		cut = cut || targets[m.Maneuver] > mostTargets
		return targets[m.Maneuver] > mostTargets
	})
	ui.out.Println(term.Bold.Of(heading + ":"))
	if err := ui.showMoves(c.ID, moves); err != nil || !cut {
		return err
	}
	ui.out.Println(term.Dim.Of(`  and the same on other foes, which "moves" lists`))
	return nil
}

// showMoves gives a line with its odds to each of the first few moves that dice decide, and then names the others.
func (ui *display) showMoves(who string, moves []interpreter.Move) error {
	table, rows := term.Table{Indent: 2}, 0
	var others []string
	for _, move := range moves {
		text := strings.TrimPrefix(move.Action, spell(who)+" ")
		if rows == mostListed {
			if !slices.Contains(others, move.Maneuver) {
				others = append(others, move.Maneuver)
			}
			continue
		}
		if move.Maneuver == "pass" {
			others = append(others, text)
			continue
		}
		action, err := odds.Outcomes(ui.ctx, ui.view.start, move.Action, ui.Actions()...)
		switch {
		case ui.ctx.Err() != nil:
			return ui.ctx.Err()
		case err != nil: // a rule fails on some roll, which will be said if it comes up
			others = append(others, text)
		case len(possible(action)) < 2:
			others = append(others, text)
		default:
			table.Row(term.Cyan.Of(text), summary(action)+advice.Cost(move))
			rows++
		}
	}
	ui.out.Table(&table)
	if len(others) > 0 {
		ui.out.Wrap("  ", "    ", term.Cyan.Of(strings.Join(others, ", ")))
	}
	return nil
}

// possible lists the ways in which an action can end.
func possible(action *odds.Action) (shares []term.Share) {
	for _, outcome := range action.Outcomes {
		if outcome.P > 0 {
			shares = append(shares, term.Share{Label: dsl.Words(outcome.Name), P: outcome.P})
		}
	}
	if action.Skipped > 0 {
		shares = append(shares, term.Share{Label: "lapses", P: action.Skipped})
	}
	return shares
}

func summary(action *odds.Action) string {
	shares := possible(action)
	slices.SortStableFunc(shares, func(a, b term.Share) int { return cmp.Compare(b.P, a.P) })
	var parts []string
	for _, share := range shares {
		parts = append(parts, share.Label+" "+term.WholePercent(share.P))
	}
	if action.Method == odds.Sampled {
		return strings.Join(parts, ", ") + " (sampled)"
	}
	return strings.Join(parts, ", ")
}
