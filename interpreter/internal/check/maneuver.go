package check

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A maneuver is a maneuver or a family. A family's parts are checked in each of its members,
// or, if it has none, as though it were a maneuver.
type maneuver struct {
	*program.Maneuver
	family  *program.Family // nil for a maneuver
	members []*maneuver
	decl    *dsl.Maneuver
	params  []*local

	lineage    []*maneuver // its families, each after its own, and then itself
	parts      []dsl.Part  // its own and those it inherits, in the order in which they run
	byName     map[string]dsl.Part
	writtenIn  map[dsl.Part]*dsl.Maneuver // the layer of the lineage that declares or last replaces each part
	removed    map[string]dsl.Span
	incomplete bool // an error may have dropped some of its parts, so missing ones go unreported
	inCycle    bool

	// options is resolved separately from the other parts, which may use "declared" and so need the options' types.
	options *symbol
	scope   *scope // the actor, the parameters and the options

	modifiers map[string][]*modifier // by score
	rules     map[string][]*rule     // by outcome
	forbids   []*forbid
}

// The keys of the rules on a whole maneuver, and of those before it.
const anyOutcome, beforeSteps = "", " before"

func (c *checker) declareManeuver(sym *symbol, d *dsl.Maneuver) {
	m := &maneuver{
		Maneuver: &program.Maneuver{Decl: declOf(&d.Head)}, decl: d, byName: map[string]dsl.Part{}, writtenIn: map[dsl.Part]*dsl.Maneuver{},
		removed: map[string]dsl.Span{}, modifiers: map[string][]*modifier{}, rules: map[string][]*rule{},
	}
	if dsl.Fold(m.Name) == "pass" {
		c.errorf(d.Name.Span, `"pass" is built in, and always does nothing`).WithHint("give this %s another name", d.Keyword)
	}
	m.params, m.Params = c.parameters(d.Params)
	for _, p := range m.params {
		if t := p.variable.Type; t != combatantType && t != unknown {
			c.errorf(p.head.Span, "only targets go in the brackets of %s", dsl.Article(d.Keyword)).
				WithHint("make it a part instead: option %s: %s", p.variable.Name, t)
		}
	}
	if d.Keyword == "family" {
		m.family = &program.Family{Decl: m.Decl}
		c.program.Families = append(c.program.Families, m.family)
	} else {
		c.program.Maneuvers = append(c.program.Maneuvers, m.Maneuver)
	}
	m.options = &symbol{head: &d.Head, build: func(s *site) { s.checkOptions(m) }}
	sym.maneuver, sym.build = m, func(s *site) {
		if len(m.members) == 0 && c.resolve(m.options, d.Name.Span) {
			s.summary.include(m.options.summary)
			s.scope, s.maneuver = m.scope, m
			s.checkParts(m)
		}
	}
}

// bindTargets makes each target known by its own name, and by the name that each family has for it.
func (s *site) bindTargets(m *maneuver) {
	actor := builtIn("actor", combatantType)
	m.Actor = actor.variable
	s.bind(actor)
	for _, p := range m.params {
		s.bind(p)
	}
	for _, layer := range m.lineage {
		s.spend(layer.decl.Span, len(layer.params))
		for i, p := range layer.params[:min(len(layer.params), len(m.params))] {
			switch same := s.scope.locals[p.variable.Name]; {
			case same == nil:
				s.bind(&local{head: p.head, variable: m.Params[i]})
			case same.variable != m.Params[i] && layer != m:
				s.errorf(cmp.Or(same.head.Span, p.head.Span), "%q stands in another place in %s", p.variable.Name, title(&layer.decl.Head)).
					WithHint("a family's targets are matched by position, so keep their order").WithNote(p.head.Span, "the family has it here")
			}
		}
	}
}

func (s *site) checkOptions(m *maneuver) {
	s = s.withoutDice("an option's default or range")
	s.maneuver, m.scope = m, s.scope
	s.bindTargets(m)
	taken := foldedNames{}
	for _, part := range m.parts {
		d, is := part.(*dsl.Option)
		if !is || !s.addUnique(taken, &d.Head) {
			continue
		}
		option, t := &program.Option{Decl: declOf(&d.Head), ByGM: d.ByGM}, unknown
		if d.Type == nil && d.Default == nil {
			s.errorf(d.Name.Span, "option %s needs a default or a type", option.Name).WithHint(`add one, as in "= 0", "= false" or ": 1..3"`)
		} else {
			t, option.Range, option.Default = s.ranged(d.Type, d.Default)
		}
		if t == combatantType || t == diceType {
			s.errorf(d.Name.Span, "an option is a number, a bool or a member of an enum, not %s", describe(t)).
				WithHint("a combatant goes in the brackets, as a target; for dice, choose a member and look it up in a table")
			t = unknown
		}
		option.Var, m.Options = s.define(&d.Head, t).variable, append(m.Options, option)
	}
}

func (s *site) checkParts(m *maneuver) {
	for _, r := range m.rulesOn(beforeSteps) {
		m.Before = append(m.Before, s.trigger(r, title(&m.decl.Head)))
	}
	steps := s.nested()
	shared := map[*rule]summarizedTrigger{}
	for _, part := range m.parts {
		if !s.spend(part.Where(), len(m.lineage)) { // each layer may have something to attach
			return
		}
		switch d := part.(type) {
		case *dsl.Free, *dsl.Cost:
			s.cost(m, part)
		case *dsl.Phase:
			if s.needRounds(d.Span, "a phase", "take this line out") {
				m.Phase = s.withoutDice("a phase").typed(d.Value, s.enumOf[s.program.Play.Phases].valueType())
			}
		case *dsl.Let:
			step := steps.valueStep(m, &d.Head, d.Value)
			step.Hidden, m.Steps = d.Hidden, append(m.Steps, step)
		case *dsl.Score:
			m.Steps = append(m.Steps, steps.valueStep(m, &d.Head, d.Value))
		case *dsl.Outcome:
			m.Steps = append(m.Steps, steps.outcome(m, d, shared))
		}
	}
	s.checkEnding(m)
	steps.requirements(m)
}

// attachments returns what is attached to a maneuver or to its families, once each and in file order.
func attachments[T comparable](m *maneuver, from func(*maneuver) []T, order func(T) int) []T {
	var all []T
	for _, layer := range m.lineage {
		all = append(all, from(layer)...)
	}
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(order(a), order(b)) })
	return slices.Compact(all)
}

func (m *maneuver) rulesOn(outcome string) []*rule {
	return attachments(m, func(layer *maneuver) []*rule { return layer.rules[outcome] }, func(r *rule) int { return r.order })
}

func (s *site) valueStep(m *maneuver, head *dsl.Head, value dsl.Expr) *program.Step {
	step, inside := &program.Step{Decl: declOf(head), Kind: program.LetStep}, s.withOwnSummary()
	step.Value = inside.expr(value, unknown)
	if head.Keyword == "score" {
		step.Kind, step.Value = program.ScoreStep, s.asNumber(step.Value)
		attached := func(layer *maneuver) []*modifier { return layer.modifiers[step.Name] }
		score := "score " + m.Name + "." + step.Name
		for _, mod := range s.orderFactors(attachments(m, attached, func(mod *modifier) int { return mod.order }), score) {
			step.Modifiers = append(step.Modifiers, inside.apply(mod, score, step.Value.Type))
		}
	}
	s.summary.include(*inside.summary)
	if first := m.scope.locals[step.Name]; first != nil {
		s.clash(head.Name, first.head)
		return step
	}
	l := s.define(head, step.Value.Type)
	step.Var, l.rolls = l.variable, inside.summary.rolls
	return step
}

// A summarizedTrigger is a trigger with its own summary, which counts again in each outcome that runs it.
type summarizedTrigger struct {
	*program.Trigger
	order   int
	summary summary
}

func (s *site) summarized(r *rule, attachedTo string) summarizedTrigger {
	inside := s.withOwnSummary()
	trigger := inside.trigger(r, attachedTo)
	return summarizedTrigger{trigger, r.order, *inside.summary}
}

// outcome checks an outcome and its rules. Those on the whole maneuver are checked at its first outcome, and shared.
func (s *site) outcome(m *maneuver, d *dsl.Outcome, shared map[*rule]summarizedTrigger) *program.Step {
	step := &program.Step{Decl: declOf(&d.Head), Kind: program.OutcomeStep, Value: s.condition(d.When), Body: s.nested().body(d.Body)}
	var triggers []summarizedTrigger
	for _, r := range m.rulesOn(anyOutcome) {
		if _, checked := shared[r]; !checked {
			shared[r] = s.summarized(r, title(&m.decl.Head))
		}
		triggers = append(triggers, shared[r])
	}
	for _, r := range m.rulesOn(step.Name) {
		if _, has := shared[r]; !has {
			triggers = append(triggers, s.summarized(r, "outcome "+m.Name+"."+step.Name))
		}
	}
	slices.SortFunc(triggers, func(a, b summarizedTrigger) int { return cmp.Compare(a.order, b.order) })
	if s.spend(d.Span, 1+len(triggers)) {
		for _, t := range triggers {
			step.Triggers = append(step.Triggers, t.Trigger)
			s.summary.include(t.summary)
		}
	}
	return step
}

func (c *checker) checkEnding(m *maneuver) {
	at := slices.IndexFunc(m.Steps, func(step *program.Step) bool { return step.Kind == program.OutcomeStep && step.Value == nil })
	switch {
	case at >= 0 && at < len(m.Steps)-1:
		ending, after := m.Steps[at], m.byName[m.Steps[at+1].Name].Header()
		c.errorf(after.Name.Span, "%s is never reached, because outcome %s always ends the maneuver", title(after), ending.Name).
			WithHint(`move it above that outcome, or give that outcome a "when"`).WithNote(ending.Span, "the maneuver ends here")
	case at >= 0 || m.family != nil:
	case m.incomplete:
		c.failed = true
	default:
		c.diagnose(dsl.Errorf(m.decl.Name.Span, "maneuver %s does not say what happens when no outcome's condition holds", m.Name).
			WithHint("end it with an outcome such as: outcome nothing_happens otherwise"))
	}
}

func (s *site) requirements(m *maneuver) {
	inside := s.withoutDice("a requirement")
	inside.beforeDice = true
	for _, part := range m.parts {
		if d, is := part.(*dsl.Requires); is {
			holds := inside.condition(d.Cond)
			m.Requires = append(m.Requires, &program.Requirement{Decl: declOf(&d.Head), Holds: holds, Reason: inside.text(d.Reason)})
		}
	}
	inside = inside.attached(title(&m.decl.Head)).withoutDice("a forbid")
	for _, f := range attachments(m, func(layer *maneuver) []*forbid { return layer.forbids }, func(f *forbid) int { return f.order }) {
		when := inside.condition(f.decl.When)
		allowed := operation(when.Span, program.Not, boolType, when)
		m.Requires = append(m.Requires, &program.Requirement{Decl: declOf(&f.decl.Head), Holds: allowed, Reason: inside.text(f.decl.Reason)})
	}
}

// tooEarly reports the use of a maneuver's value where it isn't known yet.
func (s *site) tooEarly(name dsl.Name) {
	m, head := s.maneuver, s.maneuver.byName[name.Text].Header()
	d := s.errorf(name.Span, "%s of %s is not worked out yet at this point", title(head), title(&m.decl.Head)).
		WithNote(head.Name.Span, "%q comes here", name.Text)
	switch {
	case s.rule != nil && s.rule.Before:
		d.WithHint(`a rule "before" a maneuver sees only its actor, its targets and its options`)
	case s.scope == m.scope && head.Keyword != "option":
		d.WithHint("options, the cost and the phase are settled before any score or let: move the calculation into a define")
	case s.attachedTo != "":
		d.WithHint("a modifier or a rule sees only what stands above its score or outcome; " +
			"a rule on a whole maneuver, what stands above its first outcome")
	default:
		d.WithHint(`parts run from the top: move it up, or place it with "before"; in a "replace", "previous" is the old value`)
	}
}
