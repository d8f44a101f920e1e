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
	offers, err := moves.List(s.ctx, s.Fight, moves.Query{Who: who, Declared: s.Actions()})
	if err == nil {
		advice.Offers(s.out, offers)
	}
	return err
}

func (s *session) best(words []string) error { return s.advise(words, moves.Advise) }

func (s *session) rank(words []string) error { return s.advise(words, moves.Best) }

func (s *session) advise(words []string, rank func(context.Context, *interpreter.Fight, moves.Query) (*moves.Advice, error)) error {
	q := moves.Query{Declared: s.Actions()}
	var err error
	if n := len(words) - 2; n >= 0 && strings.EqualFold(words[n], "on") {
		if q.On, err = s.combatant(words[n+1]); err != nil {
			return err
		}
		words = words[:n]
	}
	if q.Who, err = s.subject(words); err != nil {
		return err
	}
	ranked, err := rank(s.ctx, s.Fight, q)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return hinted(`name one target, as in "rank on WHO"`, "%v", err)
	} else if err == nil {
		advice.Ranking(s.out, ranked, false)
	}
	return err
}

func (s *session) odds(words []string) error {
	if s.Fight.Over() {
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
	action, err := odds.Outcomes(s.ctx, odds.FromFight(s.Fight), o.String(), s.Actions()...)
	if err != nil {
		return err
	}
	chart.Action(s.out, *action)
	return nil
}

// tableEffort keeps the odds of a whole fight to about half a second.
const tableEffort = 0.25

func (s *session) winningOdds() error {
	q := odds.Query{Do: s.Actions(), Then: true, Effort: tableEffort, Learning: s.console.Err.Learning()}
	result, err := odds.Of(s.ctx, odds.FromFight(s.Fight), q)
	if err != nil {
		return err
	}
	result.Actions, result.Length = nil, nil
	s.out.Println("If everybody follows a tactic from here:")
	chart.Result(s.out, result)
	return nil
}
