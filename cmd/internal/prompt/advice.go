package prompt

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/advice"
	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// subject is the combatant that a command names, or else whoever is to act.
func (r *reader) subject(words []string) (string, error) {
	if len(words) == 0 {
		return r.actor()
	}
	return r.combatant(strings.Join(words, " "))
}

func (ui *display) listMoves(words []string) error {
	who, err := ui.subject(words)
	if err != nil {
		return err
	}
	offers, err := moves.List(ui.ctx, ui.Fight, moves.Query{Who: who, Declared: ui.Actions()})
	if err == nil {
		advice.Offers(ui.out, offers)
	}
	return err
}

func (ui *display) best(words []string) error { return ui.advise(words, moves.Advise) }

func (ui *display) rank(words []string) error { return ui.advise(words, moves.Best) }

func (ui *display) advise(words []string, rank func(context.Context, *interpreter.Fight, moves.Query) (*moves.Advice, error)) error {
	q := moves.Query{Declared: ui.Actions()}
	var err error
	if n := len(words) - 2; n >= 0 && strings.EqualFold(words[n], "on") {
		if q.On, err = ui.combatant(words[n+1]); err != nil {
			return err
		}
		words = words[:n]
	}
	if q.Who, err = ui.subject(words); err != nil {
		return err
	}
	ranked, err := rank(ui.ctx, ui.Fight, q)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return hinted(`name one target, as in "rank on WHO"`, "%v", err)
	} else if err == nil {
		advice.Ranking(ui.out, ranked, false)
	}
	return err
}

func (ui *display) odds(words []string) error {
	if ui.Fight.Over() {
		return errOver
	}
	if len(words) == 0 {
		return ui.winningOdds()
	}
	o, err := ui.readOrder(words)
	if err != nil {
		return err
	}
	if o.actor == "" || o.verb == "pass" {
		return fmt.Errorf("%s has no outcomes to weigh: name a maneuver", o.verb)
	}
	action, err := odds.Outcomes(ui.ctx, odds.FromFight(ui.Fight), o.String(), ui.Actions()...)
	if err != nil {
		return err
	}
	chart.Action(ui.out, *action)
	return nil
}

// tableEffort keeps the odds of a whole fight to about half a second.
const tableEffort = 0.25

func (ui *display) winningOdds() error {
	q := odds.Query{Do: ui.Actions(), Then: true, Effort: tableEffort, Learning: ui.console.Err.Learning()}
	result, err := odds.Of(ui.ctx, odds.FromFight(ui.Fight), q)
	if err != nil {
		return err
	}
	result.Actions, result.Length = nil, nil
	ui.out.Println("If everybody follows a tactic from here:")
	chart.Result(ui.out, result)
	return nil
}
