package moves

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A situation is a query with its names resolved, with a copy of its fight.
type situation struct {
	start    odds.Start
	fight    *game.Fight
	roster   *core.Roster
	who, on  int                 // on is -1 for anybody
	most     int                 // how many moves may be ranked
	requests []*schedule.Request // Query.Declared, as prepared for fight
}

func situationOf(ctx context.Context, fight *interpreter.Fight, q Query) (s *situation, err error) {
	g, err := inside.Copy(fight)
	if err != nil {
		return nil, err
	}
	roster := core.RosterOf(g.Entrants)
	s = &situation{start: odds.FromFight(fight), fight: g.Clone(g.Rules().Code(compile.Mode{Answers: true})), roster: roster, on: -1}
	if s.who, err = roster.Find(q.Who); err == nil && q.On != "" {
		s.on, err = roster.Find(q.On)
	}
	switch {
	case err != nil:
		return nil, err
	case fight.Over():
		return nil, interpreter.ErrOver
	case len(q.Declared) > 0 && !fight.Ruleset().InRounds():
		return nil, errors.New("these rules are played in turns, so nothing is declared ahead")
	}
	for _, text := range q.Declared {
		action, _, err := inside.Of(fight.Ruleset()).Checked.Action(&dsl.Source{Name: "action", Text: text}, roster.IDs)
		if err != nil {
			return nil, err
		}
		if action.Effect != nil {
			return nil, dsl.Errorf(action.Span, "%s is an effect, and only maneuvers are declared", action.Effect.Name)
		}
		s.requests = append(s.requests, s.fight.Prepare(action))
	}
	return s, odds.Refused(ctx, s.start, q.Declared)
}

// candidates lists what is worth ranking, the plainest first, since the first of equal moves stands for the others.
func (s *situation) candidates(ctx context.Context, advice *Advice) (scripts [][]string) {
	plans := s.plans(ctx, advice)
	scripts = [][]string{{s.roster.Spell(s.fight.Menu().Pass(s.who).Action)}}
	for _, plan := range plans {
		var script []string
		for i := len(s.requests); i < len(plan); i++ {
			script = append(script, s.roster.Spell(s.fight.Plainest(plan[i].Action, plan[:i])))
		}
		scripts = append(scripts, script)
	}
	slices.SortStableFunc(scripts, func(a, b []string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(strings.Count(a[len(a)-1], "="), strings.Count(b[len(b)-1], "=")))
	})
	return scripts
}

// variants gives the ways to fill in a move's options or, with advice.Defaults, just the usual one.
func (s *situation) variants(move *game.Move, advice *Advice) iter.Seq[*schedule.Request] {
	if advice.Defaults {
		usual, _ := move.Usual(s.requests)
		return slices.Values([]*schedule.Request{usual})
	}
	return move.Variants(func(maneuver *program.Maneuver, option *program.Option) {
		if name := maneuver.Name + "." + option.Name; !slices.Contains(advice.Bounded, name) {
			advice.Bounded = append(advice.Bounded, name)
		}
	})
}

// plans gives legal lists of actions that begin with those declared so far.
func (s *situation) plans(ctx context.Context, advice *Advice) (plans [][]*schedule.Request) {
	// Most combinations of options may be illegal, so the tests are bounded too.
	const testsForEachMove = 30
	tests := 0
	add := func(before []*schedule.Request, request *schedule.Request) bool {
		if err := ctx.Err(); err != nil {
			fault.Abort(err)
		}
		tests++
		if tests > testsForEachMove*s.most || len(plans) >= s.most {
			fault.Abort(odds.ErrTooManyToRank)
		}
		plan := extended(s.fight, before, request)
		if len(plan) > len(before) {
			plans = append(plans, plan)
		}
		return len(plan) > len(before)
	}
	var free, costly []*schedule.Request
	for _, move := range s.fight.Menu().Moves(s.who) {
		if s.isOnAnother(move.Action) {
			continue
		}
		for request := range s.variants(move, advice) {
			isLegal := add(s.requests, request)
			if !move.Maneuver.Free {
				costly = append(costly, request)
			} else if isLegal && s.fight.InRounds() {
				free = append(free, request)
			}
		}
	}
	for _, first := range free {
		for _, request := range costly {
			add(append(slices.Clip(s.requests), first), request)
		}
	}
	return plans
}

// extended adds an action to a plan if it is legal there, and in rounds again for as long as it stays so.
func extended(g *game.Fight, plan []*schedule.Request, request *schedule.Request) []*schedule.Request {
	for again := true; again; again = g.InRounds() {
		longer := append(slices.Clip(plan), request)
		g.Refill()
		if !g.Allows(longer...) {
			break
		}
		plan = longer
	}
	return plan
}
