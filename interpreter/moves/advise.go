package moves

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// Advise ranks the legal moves as best play sees them: those that it makes first, and then the others by the chance of winning if
// the combatant plays well from there. The fight's interpreter.Training says who else is taken to, and how best play is found.
// In rounds a move is all of his declarations, and is weighed without a look at what the others have declared.
func Advise(ctx context.Context, fight *interpreter.Fight, q Query) (*Advice, error) {
	s, err := situationOf(ctx, fight, q)
	if err != nil {
		return nil, err
	}
	g, coach := s.fight, best.CoachOf(inside.Of(fight))
	coach.Context, coach.Effort = ctx, cmp.Or(q.Effort, coach.Effort)
	g.Guide = &coach
	g.Use(g.Code())
	g.Seed(q.Seed)
	generator := g.Generator
	if err := g.Try(func() { g.Advance(s.who) }); err != nil {
		return nil, err
	}
	if !best.Decides(g, s.who) {
		return nil, fmt.Errorf("%s has no move to make", g.Entrants[s.who].Name)
	}
	advice := &Advice{Ranking: odds.Ranking{Side: g.Entrants[s.who].Side, Prospects: []odds.Prospect{}}, Rolled: g.Generator != generator}
	var all []best.Alternative
	var margin float64
	err = coach.With(ctx, g, g.State.Cells, s.who, func(play *best.Play) (err error) {
		advice.Method, advice.Best, advice.Bounded, advice.Players = odds.Exact, "solved", play.Bounded, s.players(play)
		if play.Learned {
			advice.Method, advice.Best, margin = odds.Sampled, "learned", play.MoveMargin
		}
		all, err = play.Weigh(g, s.who)
		return err
	})
	if errors.Is(err, enumerate.ErrTooLarge) {
		return nil, odds.ErrTooManyToRank
	} else if err != nil {
		return nil, err
	}
	return advice, g.Try(func() { s.list(advice, all, margin) })
}

// players says who is taken to play well, and what the others follow.
func (s *situation) players(play *best.Play) (players []odds.Player) {
	for who, id := range s.roster.IDs {
		player := odds.Player{Who: id}
		switch tactic := s.fight.TacticOf(who); {
		case play.Leads(who):
			player.Tactic = program.Best.Name
		case tactic != nil:
			player.Tactic, player.Lines = tactic.Name, tactic.Written
		}
		players = append(players, player)
	}
	return players
}

// list adds the alternatives that the query asks about, each spelled as plainly as it can be.
func (s *situation) list(advice *Advice, all []best.Alternative, margin float64) {
	var declared []*program.Action
	for _, request := range s.requests {
		if request.Maneuver != nil && int(request.Actor.Value) == s.who {
			declared = append(declared, request.Action)
		}
	}
	done, listed := s.spell(declared), map[string]bool{}
	for _, alternative := range all {
		do, follows := s.spell(alternative.Actions), !slices.ContainsFunc(alternative.Actions, s.isOnAnother)
		for _, action := range done {
			if at := slices.Index(do, action); at >= 0 {
				do = slices.Delete(do, at, at+1)
			} else {
				follows = false
			}
		}
		if len(do) == 0 {
			do = []string{s.roster.Spell(s.fight.Menu().Pass(s.who).Action)}
		}
		if key := fmt.Sprint(do); follows && !listed[key] {
			listed[key] = true
			p := odds.Prospect{Do: do, Win: min(max(alternative.Value, 0), 1), Share: alternative.P}
			if margin > 0 {
				p.Interval = &odds.Interval{max(p.Win-margin, 0), min(p.Win+margin, 1)}
			}
			advice.Prospects = append(advice.Prospects, p)
		}
	}
	advice.Tried = len(advice.Prospects)
}

func (s *situation) spell(actions []*program.Action) (texts []string) {
	var before []*schedule.Request
	for _, action := range actions {
		s.fight.Refill()
		texts, before = append(texts, s.roster.Spell(s.fight.Plainest(action, before))), append(before, s.fight.Prepare(action))
	}
	return texts
}

// isOnAnother reports whether an action has targets, but not the one that the query names.
func (s *situation) isOnAnother(action *program.Action) bool {
	return s.on >= 0 && len(action.Args) > 0 && !slices.ContainsFunc(action.Args, func(e *program.Expr) bool { return e.Value == int64(s.on) })
}
