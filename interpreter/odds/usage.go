package odds

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A usage finds the declarations that can have had a part in a result. It follows the rules from the maneuvers that were
// tried, and skips each branch that the sheets, the tactics and the script rule out. When in doubt, it takes a branch.
type usage struct {
	plan     *plan
	result   *Result
	tried    []*program.Maneuver
	actions  []*program.Action // of the script and of the tactics' lines
	tactics  []*program.Tactic
	options  map[*program.Var][]*program.Expr      // what may fill each option: its default, and then what is given
	answers  map[*program.Function][]*program.Expr // what is given for each choice
	assigned map[*program.Field]bool

	live    map[string]bool // by name
	visitor program.Visitor
}

func newUsage(a answer) *usage {
	p := a.plan
	u := &usage{
		plan: p, result: a.result,
		options: map[*program.Var][]*program.Expr{}, answers: map[*program.Function][]*program.Expr{}, assigned: map[*program.Field]bool{},
	}
	for _, m := range p.ruleset.Program.Maneuvers {
		if len(u.outcomesOf(m)) > 0 || slices.ContainsFunc(a.result.Maneuvers, func(made Maneuver) bool { return made.Name == m.Name }) {
			u.tried = append(u.tried, m)
		}
		for _, option := range m.Options {
			u.options[option.Var] = []*program.Expr{option.Default}
		}
	}
	for _, s := range p.steps {
		u.actions = append(u.actions, s.actions...)
	}
	for who, entrant := range p.position.Entrants {
		isPlayer := slices.ContainsFunc(a.result.Players, func(player Player) bool { return player.Who == entrant.ID })
		if tactic := p.position.TacticOf(who); tactic != nil && (isPlayer || entrant.Tactic != nil) {
			u.addTactic(tactic, isPlayer)
		}
	}
	if a.result.Best != nil {
		u.addBestPlay()
	}
	asked := slices.Clone(u.actions)
	program.Visitor{OnStmt: func(s *program.Stmt) bool {
		if s.Kind == program.Make {
			asked = append(asked, s.Action)
		}
		return true
	}}.Program(p.ruleset.Program)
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
func (u *usage) addBestPlay() {
	anything := &program.Expr{Op: program.Cond} // which values cannot see through
	rules := u.plan.ruleset.Program
	for _, f := range rules.Functions {
		u.answers[f] = append(u.answers[f], anything)
	}
	if !slices.ContainsFunc(u.result.Players, func(p Player) bool { return p.Tactic == program.Best.Name }) {
		return
	}
	for _, m := range rules.Maneuvers {
		for _, option := range m.Options {
			if !option.ByGM {
				u.options[option.Var] = append(u.options[option.Var], anything)
			}
		}
	}
}

// addTactic takes a tactic's answers to choices, and its lines too if they are followed.
func (u *usage) addTactic(tactic *program.Tactic, isFollowed bool) {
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
func (u *usage) markTactic(tactic *program.Tactic) {
	u.live[tactic.Name] = true
	for _, followed := range tactic.Follows {
		if !u.live[followed.Name] {
			u.markTactic(followed)
		}
	}
}

// outcomesOf names the outcomes of a maneuver that came up.
func (u *usage) outcomesOf(m *program.Maneuver) (names []string) {
	add := func(name string, outcomes []Outcome) {
		for _, outcome := range outcomes {
			if name == m.Name && outcome.P > 0 {
				names = append(names, outcome.Name)
			}
		}
	}
	for _, made := range u.result.Maneuvers {
		add(made.Name, made.Outcomes)
	}
	for _, action := range u.result.Actions {
		add(action.maneuver, action.Outcomes)
	}
	return names
}

func (u *usage) forget() {
	u.live, u.visitor = map[string]bool{}, program.Visitor{OnExpr: u.onExpr, OnStmt: u.onStmt}
}

// fight follows everything that was played.
func (u *usage) fight() {
	rules := u.plan.ruleset.Program
	play := &rules.Play
	u.triggers(slices.Concat(play.TurnStart, play.TurnEnd, play.RoundStart, play.RoundEnd, play.Change, slices.Concat(play.OnPhase...)))
	u.visitor.Exprs(slices.Concat(play.Order, u.plan.asks, []*program.Expr{play.Actions, u.plan.until})...)
	for _, defeat := range u.plan.ruleset.Rules.Defeats {
		u.function(defeat)
	}
	for _, relation := range rules.Relations {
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

func (u *usage) requirements(m *program.Maneuver) {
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

func (u *usage) maneuver(m *program.Maneuver) {
	u.live[m.Name] = true
	for _, family := range u.plan.ruleset.Program.Families {
		u.live[family.Name] = u.live[family.Name] || slices.Contains(family.Members, m)
	}
	u.requirements(m)
	u.visitor.Exprs(m.Cost, m.Phase)
	u.triggers(m.Before)
	outcomes := u.outcomesOf(m)
	for _, step := range m.Steps {
		u.visitor.Exprs(step.Value)
		u.modifiers(step.Modifiers)
		if len(outcomes) == 0 || slices.Contains(outcomes, step.Name) { // those of an endless fight are not counted
			u.visitor.Block(step.Body)
			u.triggers(step.Triggers)
		}
	}
}

func (u *usage) function(f *program.Function) {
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

func (u *usage) modifiers(modifiers []*program.Applied) {
	for _, m := range modifiers {
		u.visitor.Exprs(m.When)
		if u.mayBe(m.When, true) {
			u.live[m.Name] = true
			u.visitor.Exprs(m.Amount)
		}
	}
}

func (u *usage) triggers(triggers []*program.Trigger) {
	for _, t := range triggers {
		u.visitor.Exprs(t.When)
		if u.mayBe(t.When, true) {
			u.live[t.Name] = true
			u.visitor.Block(t.Body)
		}
	}
}

func (u *usage) onStmt(s *program.Stmt) bool {
	switch s.Kind {
	case program.Assign, program.Change:
		u.assigned[s.Target.Field] = true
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

func (u *usage) onExpr(e *program.Expr) bool {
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
