package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// declared checks "declared(who, maneuver targets options)" and "times_declared".
func (s *site) declared(e *dsl.Declared) *program.Expr {
	s.needRounds(e.Span, "asking what is declared", "in turns, have the maneuver set a state that lasts, and read that")
	s.readState(e.Span, "", cause{e.Span, "reads what is declared"})
	name, targets := word(e.Action.Words[0]), e.Action.Words[1:]
	sym := s.global(name, "maneuver", "family")
	if sym == nil {
		return invalid(e.Span)
	}
	s.noteUse(name.Span, sym.head)
	m := sym.maneuver
	if len(targets) > len(m.Params) {
		s.wrongTargets(m, name, targets)
		return invalid(e.Span)
	}
	for _, setting := range e.Action.Choosing {
		s.errorf(setting.Span, "choices are not declared").WithHint(`take "choosing" out`)
	}
	pattern := &program.Pattern{Maneuvers: []*program.Maneuver{m.Maneuver}, Targets: len(targets)}
	matched := []*maneuver{m}
	if m.family != nil {
		pattern.Maneuvers = m.family.Members
		if len(m.members) > 0 {
			matched = m.members
		}
	}
	s.summary.include(summary{size: len(matched)})
	values := s.patternOptions(pattern, matched, e.Action.Options)
	times := func(who []*program.Expr) *program.Expr {
		return &program.Expr{Op: program.Declared, Type: intType, Span: e.Span, Pattern: pattern, Args: append(who, values...)}
	}
	who := append([]dsl.Expr{e.Who}, exprsOf(targets)...)
	if !e.Times {
		return s.existential(e.Span, who, func(who []*program.Expr) *program.Expr {
			return operation(e.Span, program.Greater, boolType, times(who), constant(e.Span, intType, 0))
		})
	}
	checked := make([]*program.Expr, len(who))
	for i, each := range who {
		checked[i] = s.typed(each, combatantType)
	}
	return times(checked)
}

// patternOptions checks the values that options are matched with. Each option has one type in all the maneuvers.
func (s *site) patternOptions(pattern *program.Pattern, matched []*maneuver, settings []*dsl.Argument) []*program.Expr {
	var values []*program.Expr
	s.distinctArguments(settings)
	for _, setting := range settings {
		name, common := setting.Name, unknown
		for _, m := range matched {
			d := s.option(m, name)
			if d == nil || !s.spend(name.Span, 1) {
				return nil
			}
			s.noteUse(name.Span, &d.Head)
			t := s.optionType(m, d, name.Span)
			if common != unknown && t != unknown && t != common {
				s.errorf(name.Span, "option %s is %s in %s, but %s in another maneuver", name.Text, describe(t), m.Name, describe(common)).
					WithHint("ask about each maneuver on its own")
			}
			name.Text, common = d.Name.Text, t
		}
		pattern.Options, values = append(pattern.Options, name.Text), append(values, s.typed(setting.Value, common))
	}
	return values
}

// optionType returns an option's type. It resolves the maneuver's options only if it must, since the "declared" that asks
// may be in one of their defaults, which would be a cycle.
func (s *site) optionType(m *maneuver, d *dsl.Option, span dsl.Span) program.Type {
	if d.Type != nil {
		return s.typeOf(d.Type)
	}
	if _, plain := d.Default.(*dsl.Bool); plain {
		return boolType
	}
	if s.resolve(m.options, span) && m.scope != nil && m.scope.locals[d.Name.Text] != nil {
		return m.scope.locals[d.Name.Text].variable.Type
	}
	return unknown
}
