package interpreter

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A player takes a fight's actions, and keeps them compiled for the fight as it is.
type player struct {
	*match     // the fight's
	fight      *Fight
	recompiled recompiled
	requests   []*schedule.Request // scratch
	// listedActions are those that AppendLegal has given from listedMenu, so that it need not make them again.
	listedActions map[*schedule.Request]*Action
	listedMenu    *game.Menu
}

// reprepare prepares an action again if the combatants have changed since.
func (p *player) reprepare(a *Action) (*Action, error) {
	if a.roster == p.roster && a.code == p.game.Code() {
		return a, nil
	}
	return recompile(p, a, a.roster, append([]*program.Expr{a.request.Action.Actor}, a.request.Args...), func() (*Action, error) {
		again, err := p.fight.Prepare(a.text)
		if err == nil {
			again.orPass = a.orPass
		}
		return again, err
	})
}

func (p *player) act(auto bool, actions []*Action) (step Step, err error) {
	if p.fight.paused != nil {
		return Step{}, ErrPaused
	}
	for _, a := range actions {
		p.fight.dealer.rolling = append(p.fight.dealer.rolling, a.rolling...)
	}
	describe := func() command {
		c := command{Kind: actCommand, Auto: auto}
		for _, a := range actions {
			c.Actions = append(c.Actions, commandAction{a.text, a.orPass})
		}
		return c
	}
	err = p.fight.step(&step, describe, func() {
		p.game.Automatic = auto
		p.fight.bound.catchUp()
		if p.ruleset.InRounds() {
			p.playRound(auto, actions)
			return
		}
		for _, a := range actions {
			p.playAction(fault.Must(p.reprepare(a)))
		}
		if auto {
			p.playTurn()
		}
	})
	return step, err
}

func (p *player) playAction(a *Action) {
	g := p.game
	start, generator := len(g.State.Journal), g.Generator
	verdict := p.game.Take(a.request)
	if !verdict.Reached {
		fault.Abort(ErrOver)
	}
	if verdict.Refusal == nil || a.orPass {
		return
	}
	// It stays a pass if it was the rules at the start of the turn that made it illegal.
	g.State.Before(start, func() {
		rolled := g.Generator
		g.Generator = generator
		if !g.Allows(a.request) {
			fault.Abort(refusalOf(a.text, verdict.Refusal))
		}
		g.Generator = rolled
	})
}

func (p *player) playTurn() {
	if p.game.Over() && !p.game.Unsettled() {
		fault.Abort(ErrOver)
	}
	p.needTurn()
	if !p.game.PlayTurn() {
		who := p.game.Turn()
		fault.Fail(p.game.TacticOf(who).Span, `let the tactic come to a maneuver that has a cost, to "end turn" or to pass`,
			"%s's turn does not end: the limit is %d maneuvers", p.game.Entrants[who].Name, limits.TurnManeuvers)
	}
}

func (p *player) playRound(auto bool, actions []*Action) {
	declared := make([]*Action, 0, 16) // a small constant capacity keeps it on the stack
	p.requests = p.requests[:0]
	for _, a := range actions {
		a = fault.Must(p.reprepare(a))
		if a.IsEffect() {
			p.game.Take(a.request)
		} else {
			declared, p.requests = append(declared, a), append(p.requests, a.request)
		}
	}
	if !auto && len(declared) == 0 && len(actions) > 0 {
		return
	}
	if p.game.Over() {
		fault.Abort(ErrOver)
	}
	p.game.Advance(schedule.Anyone)
	if p.game.Next(schedule.Anyone).Kind == schedule.Done {
		return
	}
	decision := schedule.Decision{Requests: p.requests}
	if auto {
		decision.Follows = schedule.Everybody
	}
	// A refusal comes before any roll, so that nobody is asked for dice that will be thrown away.
	call, refusals := p.game.Submit(decision)
	for i, refusal := range refusals {
		if refusal != nil && !declared[i].orPass {
			fault.Abort(refusalOf(declared[i].text, refusal))
		}
	}
	p.game.Run(call)
	game.Exhaust(p.game, (*game.Fight).Conclude)
}

func (p *player) requestsOf(actions []*Action) (requests []*schedule.Request) {
	for _, a := range actions {
		requests = append(requests, fault.Must(p.reprepare(a)).request)
	}
	return requests
}

func (p *player) listed(menu *game.Menu, request *schedule.Request) *Action {
	if p.listedMenu != menu {
		p.listedMenu, p.listedActions = menu, map[*schedule.Request]*Action{}
	}
	action := p.listedActions[request]
	if action == nil {
		action = p.actionOf(request)
		p.listedActions[request] = action
	}
	return action
}

// recompiled holds the actions and expressions that were prepared before a fight's combatants or rules changed, each with
// its counterpart for the fight as it is. So a host may keep what it has prepared, and pays only once for each change.
type recompiled struct {
	roster *core.Roster
	code   *compile.Code
	byOld  map[any]any
}

// recompile returns the counterpart of an action or an expression, whose parts name combatants by their positions in a roster.
func recompile[T any](p *player, old *T, roster *core.Roster, parts []*program.Expr, again func() (*T, error)) (*T, error) {
	const mostKept = 1024
	r := &p.recompiled
	if r.roster != p.roster || r.code != p.game.Code() || len(r.byOld) >= mostKept {
		*r = recompiled{p.roster, p.game.Code(), map[any]any{}}
	}
	if known, ok := r.byOld[old]; ok {
		return known.(*T), nil
	}
	// The text of one who has left might now fit somebody whose id differs only in letter case.
	var gone error
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		if e.Op == program.Const && e.Type.Kind == program.Combatant {
			_, err := p.roster.Exactly(roster.IDs[e.Value])
			gone = cmp.Or(gone, err)
		}
		return true
	}}.Exprs(parts...)
	if gone != nil {
		return nil, gone
	}
	fresh, err := again()
	if err == nil {
		r.byOld[old] = fresh
	}
	return fresh, err
}
