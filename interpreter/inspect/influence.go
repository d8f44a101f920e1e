package inspect

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// influences finds what a declaration or a part depends on, however indirectly, that a house rule might change.
func (d *describer) influences(n named) []Influence {
	found := map[string]bool{}
	markAttached := func(modifiers []*program.Applied, triggers []*program.Trigger) {
		for _, modifier := range modifiers {
			found[modifier.Name] = true
		}
		for _, trigger := range triggers {
			found[trigger.Name] = true
		}
	}
	visitor := program.Reach(func(e *program.Expr) {
		if e.Op == program.Call {
			found[e.Function.Name] = true
			markAttached(e.Function.Modifiers, e.Function.Triggers)
		}
	})

	p, span := d.Program, n.part.Where()
	for _, f := range p.Functions {
		if f.Span == span {
			markAttached(f.Modifiers, f.Triggers)
			visitor.Function(f)
		}
	}
	for _, applied := range d.Applied() {
		if applied.Span == span {
			visitor.Modifiers([]*program.Applied{applied})
		}
	}
	for _, trigger := range d.Triggers() {
		if trigger.Span == span {
			visitor.Triggers([]*program.Trigger{trigger})
		}
	}
	for _, f := range slices.Concat(p.Fields, p.Shared, p.Pairs) {
		if f.Span == span {
			visitor.Exprs(f.Default, f.Range.Min, f.Range.Max)
		}
	}
	owner, _, _ := strings.Cut(n.path, ".")
	for _, m := range d.maneuversOf(owner) {
		whole := n.part.Keyword == "maneuver" || n.part.Keyword == "family"
		if whole {
			markAttached(nil, m.Before)
			visitor.Triggers(m.Before)
			visitor.Exprs(m.Cost)
		}
		for _, step := range m.Steps {
			if whole || step.Name == n.part.Name.Text {
				markAttached(step.Modifiers, step.Triggers)
				visitor.Step(step)
			}
		}
		for _, requirement := range m.Requires {
			if whole {
				isForbid := slices.ContainsFunc(p.Forbids, func(f *program.Decl) bool { return f.Span == requirement.Span })
				found[requirement.Name] = found[requirement.Name] || isForbid
				visitor.Exprs(requirement.Holds)
			}
		}
	}
	return d.influencesNamed(found)
}

// maneuversOf gives the maneuver of a name, or the members of the family.
func (d *describer) maneuversOf(name string) []*program.Maneuver {
	for _, family := range d.Program.Families {
		if family.Name == name {
			return family.Members
		}
	}
	return slices.DeleteFunc(slices.Clone(d.Program.Maneuvers), func(m *program.Maneuver) bool { return m.Name != name })
}

// influencesNamed describes the declarations that were found, thresholds first, since they are the easiest to change.
func (d *describer) influencesNamed(found map[string]bool) []Influence {
	list := []Influence{}
	add := func(decl *program.Decl, kind string, detail func() string) {
		if found[decl.Name] {
			list = append(list, Influence{entry(decl), kind, detail()})
		}
	}
	for _, f := range d.functions(program.Threshold) {
		add(&f.Decl, "threshold", func() string { return d.formula(f.Result).Text })
	}
	for _, m := range d.Program.Modifiers {
		add(&m.Decl, "modifier", func() string { return d.modifier(m).String() })
	}
	nothing := func() string { return "" }
	for _, f := range d.functions(program.Table) {
		add(&f.Decl, "table", nothing)
	}
	for _, forbid := range d.Program.Forbids {
		add(forbid, "forbid", nothing)
	}
	for _, rule := range d.Program.Rules {
		add(&rule.Decl, "rule", rule.Occasion)
	}
	return list
}

// String says what a modifier does, as in "-4 on aim when who.dazed".
func (m Modifier) String() string {
	return strings.TrimSuffix(m.Amount+" on "+strings.Join(m.On, ", ")+" when "+m.When, " when ")
}
