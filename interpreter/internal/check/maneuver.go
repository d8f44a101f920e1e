package check

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/stmt"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// declareManeuver declares a maneuver or a family. A family's parts are checked in each of its members,
// or, if it has none, as though it were a maneuver.
func (c *checker) declareManeuver(sym *names.Symbol) {
	head := sym.Head
	m := &names.Maneuver{
		Maneuver: &program.Maneuver{Decl: names.DeclOf(head), Params: sym.Vars()}, Head: head,
		ByName: map[string]dsl.Part{}, WrittenIn: map[dsl.Part]*dsl.Head{}, Removed: map[string]dsl.Span{},
	}
	if dsl.Fold(m.Name) == "pass" {
		c.log.Errorf(head.Name.Span, `"pass" is built in, and always does nothing`).WithHint("give this %s another name", head.Keyword)
	}
	for _, p := range sym.Params {
		if notCombatant(p.Var) {
			c.log.Errorf(p.Head.Span, "only targets go in the brackets of %s", report.Kind(head)).
				WithHint("make it a part instead: option %s: %s", p.Name, p.Type)
		}
	}
	if sym.Is("family") {
		m.Family = &program.Family{Decl: m.Decl}
		c.program.Families = append(c.program.Families, m.Family)
	} else {
		c.program.Maneuvers = append(c.program.Maneuvers, m.Maneuver)
	}
	m.Header = &names.Symbol{Head: head, Check: c.later(func(s *expr.Site) {
		s.Scope.Maneuver, m.Locals = m, s.Scope.Locals
		c.bindTargets(&s.Scope, sym)
		c.checkOptions(s.WithoutDice("an option's default or range"), m)
	})}
	sym.Maneuver, sym.Check = m, c.later(func(s *expr.Site) {
		if len(m.Members) == 0 && c.names.Resolve(m.Header, head.Name.Span) {
			s.Scope.Maneuver, s.Scope.Locals, *s.Summary = m, m.Locals, m.Header.Summary
			c.checkParts(s, sym)
		}
	})
}

// bindTargets makes the actor known, and each target by its own name and by the name that each family has for it.
func (c *checker) bindTargets(scope *names.Scope, sym *names.Symbol) {
	m, actor := sym.Maneuver, names.BuiltIn("actor", types.Combatant)
	m.Actor = actor.Var
	for _, l := range append([]*names.Local{actor}, sym.Params...) {
		scope.Bind(l)
	}
	for _, layer := range m.Lineage {
		c.log.Spend(layer.Head.Span, len(layer.Params))
		for i, p := range layer.Params[:min(len(layer.Params), len(m.Params))] {
			switch same := m.Locals.Find(p.Name); {
			case same == nil:
				scope.Bind(&names.Local{Head: p.Head, Var: m.Params[i]})
			case same.Var != m.Params[i] && layer != sym:
				c.log.Errorf(cmp.Or(same.Head.Span, p.Head.Span), "%q stands in another place in %s", p.Name, report.Title(layer.Head)).
					WithHint("a family's targets are matched by position, so keep their order").WithNote(p.Head.Span, "the family has it here")
			}
		}
	}
}

func (c *checker) checkOptions(s *expr.Site, m *names.Maneuver) {
	taken := map[string]*dsl.Head{}
	for _, part := range m.Parts {
		d, is := part.(*dsl.Option)
		if !is || !c.addUnique(taken, &d.Head) {
			continue
		}
		option, t := &program.Option{Decl: names.DeclOf(&d.Head), ByGM: d.ByGM}, types.Unknown
		if d.Type == nil && d.Default == nil {
			c.log.Errorf(d.Name.Span, "option %s needs a default or a type", option.Name).WithHint(`add one, as in "= 0", "= false" or ": 1..3"`)
		} else {
			t, option.Range, option.Default = c.ranged(s, d.Type, d.Default)
		}
		if t == types.Combatant || t == types.Dice {
			c.log.Errorf(d.Name.Span, "an option is a number, a bool or a member of an enum, not %s", report.Describe(t)).
				WithHint("a combatant goes in the brackets, as a target; for dice, choose a member and look it up in a table")
			t = types.Unknown
		}
		option.Var, m.Options = s.Scope.Define(&d.Head, t).Var, append(m.Options, option)
	}
}

func (c *checker) checkParts(s *expr.Site, sym *names.Symbol) {
	m := sym.Maneuver
	for _, r := range c.rules.on(sym, beforeSteps) {
		m.Before = append(m.Before, r.trigger(s, report.Title(m.Head)))
	}
	steps, shared := s.Nested(), map[*rule]sharedTrigger{}
	for _, part := range m.Parts {
		if !c.log.Spend(part.Where(), len(m.Lineage)) { // each layer may have something to attach
			return
		}
		switch d := part.(type) {
		case *dsl.Free, *dsl.Cost:
			c.cost(s, m, part)
		case *dsl.Phase:
			if c.names.NeedRounds(d.Span, "a phase", "take this line out") {
				m.Phase = s.WithoutDice("a phase").Typed(d.Value, c.program.Play.Phases.Type())
			}
		case *dsl.Let:
			c.valueStep(steps, sym, &d.Head, d.Value).Hidden = d.Hidden
		case *dsl.Score:
			c.valueStep(steps, sym, &d.Head, d.Value)
		case *dsl.Outcome:
			c.outcome(steps, sym, d, shared)
		}
	}
	c.checkEnding(m)
	c.requirements(steps.WithoutDice("a requirement"), sym)
}

// cost checks a maneuver's "cost" or "free". A maneuver's own takes the place of the other one in its family.
func (c *checker) cost(s *expr.Site, m *names.Maneuver, part dsl.Part) {
	if free, cost := m.ByName[" free"], m.ByName[" cost"]; free != nil && cost != nil && m.WrittenIn[free] == m.WrittenIn[cost] {
		c.log.Errorf(cost.Where(), "%s is free, so it cannot have a cost too", report.Title(m.WrittenIn[cost])).
			WithHint(`keep one of the two: a maneuver that is "free" may be made once, and one of "cost 0" again and again`)
	}
	d, costs := part.(*dsl.Cost)
	m.Free, m.Cost = !costs, nil
	if !costs {
		return
	}
	switch m.Cost = s.WithoutDice("a cost").Typed(d.Value, types.Int); {
	case !types.IsConst(m.Cost):
	case m.Cost.Value < 0:
		c.log.Errorf(m.Cost.Span, "nothing can cost %d actions", m.Cost.Value).WithHint(`write 0 or more; "act again" gives an action back`)
	case m.Cost.Value == 0:
		c.names.NeedTurns(d.Span, `"cost 0"`, `write "free"`)
	}
}

// valueStep adds a let or a score to a maneuver's steps.
func (c *checker) valueStep(s *expr.Site, sym *names.Symbol, head *dsl.Head, value dsl.Expr) *program.Step {
	m, inside := sym.Maneuver, s.WithOwnSummary()
	step := &program.Step{Decl: names.DeclOf(head), Kind: program.LetStep, Value: inside.Any(value)}
	if head.Keyword == "score" {
		step.Kind, step.Value = program.ScoreStep, s.Types.AsNumber(step.Value)
		step.Modifiers = applyAll(inside, c.modifiers.on(sym, step.Name), "score "+m.Name+"."+step.Name, step.Value.Type)
	}
	s.Summary.Include(*inside.Summary)
	if first := m.Locals.Find(step.Name); first != nil {
		c.log.Clash(head.Name, first.Head)
	} else {
		l := s.Scope.Define(head, step.Value.Type)
		step.Var, l.Summary = l.Var, *inside.Summary
	}
	m.Steps = append(m.Steps, step)
	return step
}

// A sharedTrigger is a rule on a whole maneuver. It is checked at the first outcome, and its summary counts again in each.
type sharedTrigger struct {
	trigger *program.Trigger
	summary *names.Summary
}

// outcome adds an outcome, with its rules, to a maneuver's steps.
func (c *checker) outcome(s *expr.Site, sym *names.Symbol, d *dsl.Outcome, shared map[*rule]sharedTrigger) {
	m := sym.Maneuver
	step := &program.Step{Decl: names.DeclOf(&d.Head), Kind: program.OutcomeStep, Value: s.Condition(d.When)}
	step.Body, m.Steps = stmt.Body(s.Nested(), d.Body), append(m.Steps, step)
	for _, r := range c.rules.on(sym, "") {
		if _, checked := shared[r]; !checked {
			inside := s.WithOwnSummary()
			shared[r] = sharedTrigger{r.trigger(inside, report.Title(m.Head)), inside.Summary}
		}
	}
	for _, r := range c.rules.on(sym, "", step.Name) {
		if whole, is := shared[r]; is {
			step.Triggers = append(step.Triggers, whole.trigger)
			s.Summary.Include(*whole.summary)
		} else {
			step.Triggers = append(step.Triggers, r.trigger(s, "outcome "+m.Name+"."+step.Name))
		}
	}
	c.log.Spend(d.Span, 1+len(step.Triggers))
}

func (c *checker) checkEnding(m *names.Maneuver) {
	at := slices.IndexFunc(m.Steps, func(step *program.Step) bool { return step.Kind == program.OutcomeStep && step.Value == nil })
	switch {
	case at >= 0 && at < len(m.Steps)-1:
		ending, after := m.Steps[at], m.ByName[m.Steps[at+1].Name].Header()
		c.log.Errorf(after.Name.Span, "%s is never reached, because outcome %s always ends the maneuver", report.Title(after), ending.Name).
			WithHint(`move it above that outcome, or give that outcome a "when"`).WithNote(ending.Span, "the maneuver ends here")
	case at >= 0 || m.Family != nil:
	case m.Incomplete:
		c.log.Failed = true
	default:
		c.log.Add(dsl.Errorf(m.Head.Name.Span, "maneuver %s does not say what happens when no outcome's condition holds", m.Name).
			WithHint("end it with an outcome such as: outcome nothing_happens otherwise"))
	}
}

// requirements checks a maneuver's own requirements, and then the forbids on it.
func (c *checker) requirements(s *expr.Site, sym *names.Symbol) {
	m := sym.Maneuver
	s.BeforeDice = true
	for _, part := range m.Parts {
		if d, is := part.(*dsl.Requires); is {
			m.Requires = append(m.Requires, &program.Requirement{Decl: names.DeclOf(&d.Head), Holds: s.Condition(d.Cond), Reason: s.Text(d.Reason)})
		}
	}
	s = s.AttachedTo(report.Title(m.Head)).WithoutDice("a forbid")
	for _, d := range c.forbids.on(sym, "") {
		when := s.Condition(d.When)
		allowed := types.Op(when.Span, program.Not, types.Bool, when)
		m.Requires = append(m.Requires, &program.Requirement{Decl: names.DeclOf(&d.Head), Holds: allowed, Reason: s.Text(d.Reason)})
	}
}
