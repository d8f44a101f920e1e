package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// showMenu lists what a combatant may do. What is aimed at an ally is left to "moves".
func (s *session) showMenu(c interpreter.Standing) error {
	heading := fmt.Sprintf("Round %d, %s's turn", s.fight.Round(), c.Name)
	if s.fight.Ruleset().InRounds() {
		heading = fmt.Sprintf("Round %d, %s declares", s.fight.Round(), c.Name)
	}
	if c.Actions > 1 {
		heading += fmt.Sprintf(" (%s left)", term.Count(c.Actions-s.spent(c.ID), "action"))
	}
	moves, err := s.moves(c.ID)
	if err != nil {
		return err
	}
	foes, err := s.foes(c.ID)
	if err != nil {
		return err
	}
	moves = slices.DeleteFunc(moves, func(m interpreter.Move) bool {
		return m.Refusal != nil || len(m.Targets) > 0 && !slices.Contains(foes, m.Targets[0])
	})
	s.out.Println(term.Bold.Of(heading + ":"))
	return s.showMoves(c.ID, moves, mostListed)
}

// showMoves gives a line with its odds to each of the first few moves that dice decide, and then names the others.
func (s *session) showMoves(who string, moves []interpreter.Move, most int) error {
	table, rows, start := term.Table{Indent: 2}, 0, odds.FromFight(s.fight)
	var others []string
	for _, move := range moves {
		text := withoutActor(move.Action, who)
		if rows == most {
			if !slices.Contains(others, move.Maneuver) {
				others = append(others, move.Maneuver)
			}
			continue
		}
		action, err := odds.Outcomes(s.ctx, start, move.Action, s.declaredTexts()...)
		switch {
		case s.ctx.Err() != nil:
			return s.ctx.Err()
		case err != nil: // a rule fails on some roll, which will be said if it comes up
			others = append(others, text)
		case len(possible(action)) < 2:
			others = append(others, text)
		default:
			table.Row(term.Cyan.Of(text), summary(action))
			rows++
		}
	}
	s.out.Table(&table)
	if len(others) > 0 {
		s.out.Wrap("  ", "    ", term.Cyan.Of(strings.Join(others, ", ")))
	}
	return nil
}

func withoutActor(action, who string) string {
	return strings.TrimPrefix(action, spell(who)+" ")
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
		percent := fmt.Sprintf("%.0f%%", 100*share.P)
		parts = append(parts, share.Label+" "+cmp.Or(map[string]string{"0%": "<1%", "100%": ">99%"}[percent], percent))
	}
	if action.Method == odds.Sampled {
		return strings.Join(parts, ", ") + " (sampled)"
	}
	return strings.Join(parts, ", ")
}

// subject is the combatant that a command names, or else whoever is to act.
func (s *session) subject(words []string) (string, error) {
	if len(words) == 0 {
		return s.actor()
	}
	return s.combatant(strings.Join(words, " "))
}

func (s *session) listMoves(words []string) error {
	who, err := s.subject(words)
	if err != nil {
		return err
	}
	moves, err := s.moves(who)
	if err != nil {
		return err
	}
	refused := term.Table{Indent: 2}
	legal := slices.DeleteFunc(moves, func(move interpreter.Move) bool {
		if move.Refusal != nil {
			refused.Row(withoutActor(move.Action, who), term.Dim.Of(move.Refusal.Reason))
		}
		return move.Refusal != nil
	})
	s.out.Println(term.Bold.Of("Legal:"))
	if err := s.showMoves(who, legal, mostListed*mostListed); err != nil {
		return err
	}
	if len(legal) < len(moves) {
		s.out.Println(term.Bold.Of("Refused:"))
		s.out.Table(&refused)
	}
	return nil
}

func (s *session) odds(words []string) error {
	if s.fight.Over() {
		return errOver
	}
	if len(words) == 0 {
		return s.winningOdds()
	}
	o, err := s.readOrder(words)
	if err != nil {
		return err
	}
	if o.actor == "" || o.verb == "pass" {
		return fmt.Errorf("%s has no outcomes to weigh: name a maneuver", o.verb)
	}
	action, err := odds.Outcomes(s.ctx, odds.FromFight(s.fight), o.String(), s.declaredTexts()...)
	if err != nil {
		return err
	}
	chart.Action(s.out, *action)
	return nil
}

// adviceEffort keeps an answer at the table to about half a second.
const adviceEffort = 0.25

func (s *session) winningOdds() error {
	result, err := odds.Of(s.ctx, odds.FromFight(s.fight), odds.Query{Do: s.declaredTexts(), Then: true, Effort: adviceEffort})
	if err != nil {
		return err
	}
	result.Actions, result.Length = nil, nil
	s.out.Println("If everybody follows a tactic from here:")
	chart.Result(s.out, result)
	return nil
}
