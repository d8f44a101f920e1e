// Package usage finds which parts of some rules can have had a part in a fight's odds, so that a comparison can say what it
// never put to the test.
//
// It is a reachability analysis. It follows the rules from the maneuvers that were tried, and skips each branch that the sheets,
// the tactics and the script rule out (values.go). When in doubt, it takes a branch. What a house rule changes (changes.go) and
// neither play reaches is unused (unused.go).
package usage

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Play is what some odds were worked out from, and what came up in them.
type Play struct {
	Ruleset *core.Ruleset
	Start   *game.Fight
	Script  []*program.Action
	Asked   []*program.Expr     // the expressions that were read
	Tried   map[string][]string // the maneuvers that were made, each with the outcomes that came up
	Players []string            // the ids of those who followed their tactics
	// BestAnswers says that best play answered choices, and BestMoves that it made moves too.
	BestAnswers, BestMoves bool
}

// A Usage is the declarations that a Play reaches.
type Usage struct {
	Play
	rules    *program.Program
	tried    []*program.Maneuver
	actions  []*program.Action // of the script and of the tactics' lines
	tactics  []*program.Tactic
	options  map[*program.Var][]*program.Expr      // what may fill each option: its default, and then what is given
	answers  map[*program.Function][]*program.Expr // what is given for each choice
	assigned map[*program.Field]bool

	live    map[string]bool // by name
	visitor program.Visitor
}

// Of analyzes a play.
func Of(p Play) *Usage {
	u := &Usage{
		Play: p, rules: p.Ruleset.Program, actions: slices.Clone(p.Script),
		options: map[*program.Var][]*program.Expr{}, answers: map[*program.Function][]*program.Expr{}, assigned: map[*program.Field]bool{},
	}
	for _, m := range u.rules.Maneuvers {
		if _, tried := p.Tried[m.Name]; tried {
			u.tried = append(u.tried, m)
		}
		for _, option := range m.Options {
			u.options[option.Var] = []*program.Expr{option.Default}
		}
	}
	for who, entrant := range p.Start.Entrants {
		isPlayer := slices.Contains(p.Players, entrant.ID)
		if tactic := p.Start.TacticOf(who); tactic != nil && (isPlayer || entrant.Tactic != nil) {
			u.addTactic(tactic, isPlayer)
		}
	}
	if p.BestAnswers {
		u.addBestPlay()
	}
	asked := slices.Clone(u.actions)
	program.Visitor{OnStmt: func(s *program.Stmt) bool {
		if s.Kind == program.Make {
			asked = append(asked, s.Action)
		}
		return true
	}}.Program(u.rules)
	for _, action := range asked {
		for i, given := range action.Options {
			v := action.Maneuver.Options[i].Var
			if given != nil {
				u.options[v] = append(u.options[v], given)
			}
		}
		for _, answer := range action.Answers {
			u.answers[answer.Choice] = append(u.answers[answer.Choice], &program.Expr{Op: program.Const, Value: answer.Value})
		}
	}
	// Each field that is found to be assigned may open more branches.
	for known := -1; known < len(u.assigned); u.fight() {
		known = len(u.assigned)
		u.forget()
	}
	return u
}

// addBestPlay allows any answer to a choice and, if best play makes moves, any value of an option that isn't the GM's.
func (u *Usage) addBestPlay() {
	anything := &program.Expr{Op: program.Cond} // one whose values are unknown
	for _, f := range u.rules.Functions {
		u.answers[f] = append(u.answers[f], anything)
	}
	for _, m := range u.rules.Maneuvers {
		for _, option := range m.Options {
			if u.BestMoves && !option.ByGM {
				u.options[option.Var] = append(u.options[option.Var], anything)
			}
		}
	}
}

// addTactic takes a tactic's answers to choices, and its lines too if they are followed.
func (u *Usage) addTactic(tactic *program.Tactic, isFollowed bool) {
	if !slices.Contains(u.tactics, tactic) {
		u.tactics = append(u.tactics, tactic)
		for _, choose := range tactic.Chooses {
			u.answers[choose.Choice] = append(u.answers[choose.Choice], choose.Value)
		}
	}
	for _, line := range tactic.Lines {
		if isFollowed && !slices.Contains(u.actions, &line.Action) {
			u.actions = append(u.actions, &line.Action)
		}
	}
}

// markTactic marks a tactic as live, with those that it follows.
func (u *Usage) markTactic(tactic *program.Tactic) {
	u.live[tactic.Name] = true
	for _, followed := range tactic.Follows {
		if !u.live[followed.Name] {
			u.markTactic(followed)
		}
	}
}

func (u *Usage) forget() {
	u.live, u.visitor = map[string]bool{}, program.Visitor{OnExpr: u.onExpr, OnStmt: u.onStmt}
}

// fight follows everything that was played.
func (u *Usage) fight() {
	play := &u.rules.Play
	u.triggers(slices.Concat(play.TurnStart, play.TurnEnd, play.RoundStart, play.RoundEnd, play.Change, slices.Concat(play.OnPhase...)))
	u.visitor.Exprs(slices.Concat(play.Order, u.Asked, []*program.Expr{play.Actions})...)
	for _, defeat := range u.Ruleset.Rules.Defeats {
		u.function(defeat)
	}
	for _, relation := range u.rules.Relations {
		u.visitor.Exprs(relation.While...)
	}
	for _, tactic := range u.tactics {
		u.markTactic(tactic)
		u.visitor.Tactic(tactic)
	}
	for _, action := range u.actions {
		if action.Effect != nil {
			u.function(action.Effect)
		} else if action.Maneuver != nil {
			u.requirements(action.Maneuver)
		}
	}
	for _, m := range u.tried {
		u.maneuver(m)
	}
}

func (u *Usage) requirements(m *program.Maneuver) {
	for _, option := range m.Options {
		u.visitor.Exprs(option.Default, option.Range.Min, option.Range.Max)
	}
	for _, requirement := range m.Requires {
		u.visitor.Exprs(requirement.Holds)
		if u.mayBe(requirement.Holds, false) {
			u.live[requirement.Name] = true
		}
	}
}

func (u *Usage) maneuver(m *program.Maneuver) {
	u.live[m.Name] = true
	for _, family := range u.rules.Families {
		u.live[family.Name] = u.live[family.Name] || slices.Contains(family.Members, m)
	}
	u.requirements(m)
	u.visitor.Exprs(m.Cost, m.Phase)
	u.triggers(m.Before)
	outcomes := u.Tried[m.Name]
	for _, step := range m.Steps {
		u.visitor.Exprs(step.Value)
		u.modifiers(step.Modifiers)
		if len(outcomes) == 0 || slices.Contains(outcomes, step.Name) { // those of an endless fight are not counted
			u.visitor.Block(step.Body)
			u.triggers(step.Triggers)
		}
	}
}

func (u *Usage) function(f *program.Function) {
	if u.live[f.Name] {
		return
	}
	u.live[f.Name] = true
	unconditional := *f
	unconditional.Modifiers, unconditional.Triggers = nil, nil
	u.visitor.Function(&unconditional)
	u.modifiers(f.Modifiers)
	u.triggers(f.Triggers)
}

func (u *Usage) modifiers(modifiers []*program.Applied) {
	for _, m := range modifiers {
		u.visitor.Exprs(m.When)
		if u.mayBe(m.When, true) {
			u.live[m.Name] = true
			u.visitor.Exprs(m.Amount)
		}
	}
}

func (u *Usage) triggers(triggers []*program.Trigger) {
	for _, t := range triggers {
		u.visitor.Exprs(t.When)
		if u.mayBe(t.When, true) {
			u.live[t.Name] = true
			u.visitor.Block(t.Body)
		}
	}
}

func (u *Usage) onStmt(s *program.Stmt) bool {
	if s.Target != nil && s.Target.Field != nil {
		u.assigned[s.Target.Field] = true
	}
	switch s.Kind {
	case program.Make:
		if m := s.Action.Maneuver; !u.live[m.Name] {
			u.maneuver(m)
		}
	case program.If:
		u.visitor.Exprs(s.Value)
		if u.mayBe(s.Value, true) {
			u.visitor.Block(s.Body)
		}
		if u.mayBe(s.Value, false) {
			u.visitor.Block(s.Else)
		}
		return false
	default:
	}
	return true
}

func (u *Usage) onExpr(e *program.Expr) bool {
	switch e.Op {
	case program.Call:
		u.function(e.Function)
	case program.Read:
		if field := e.Field; !u.live[field.Name] {
			u.live[field.Name] = true
			u.visitor.Exprs(field.Default, field.Range.Min, field.Range.Max)
		}
	case program.Cond:
		u.visitor.Exprs(e.Args[0])
		for i, branch := range e.Args[1:] {
			if u.mayBe(e.Args[0], i == 0) {
				u.visitor.Exprs(branch)
			}
		}
		return false
	default:
	}
	return true
}
