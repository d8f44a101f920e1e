package usage

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Unused is odds.Unused, which describes its kinds.
type Unused struct{ Kind, Name, Maneuver, Value string }

// UnusedBetween lists what a house rule adds or changes that had no part in the play before it, nor in that after.
func UnusedBetween(was, is *Usage) (unused []Unused) {
	old := was.rules
	changes := Changes(was.Ruleset, is.Ruleset)
	for _, change := range changes {
		unused = append(unused, unusedOf(change, was, is)...)
	}
	for _, m := range is.tried {
		unused = append(unused, is.unusedOptions(m, old, changes)...)
	}
	for _, f := range is.rules.Functions {
		if f.Kind == program.Choice && is.live[f.Name] {
			for _, member := range is.ungiven(f.Type, append([]*program.Expr{f.Result}, is.answers[f]...), old) {
				unused = append(unused, Unused{Kind: "choice", Name: f.Name, Value: member})
			}
		}
	}
	slices.SortStableFunc(unused, func(x, y Unused) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Maneuver, y.Maneuver),
			cmp.Compare(x.Name, y.Name), cmp.Compare(x.Value, y.Value))
	})
	return slices.Compact(unused)
}

// unusedOf judges one change. One that reaches several maneuvers, as one to a family does, is used if any was made.
func unusedOf(change link.Change, was, is *Usage) (unused []Unused) {
	old, rules := was.rules, is.rules
	name, isNew := change.Name, change.Verb == link.Declares
	reached := slices.Concat(reachedBy(name, rules), reachedBy(name, old))
	isMade := func(m *program.Maneuver) bool { return slices.Contains(reached, m.Name) }
	if reached != nil && !slices.ContainsFunc(slices.Concat(was.tried, is.tried), isMade) && !was.live[name] && !is.live[name] {
		for _, maneuver := range reached {
			unused = append(unused, Unused{Kind: "maneuver", Name: maneuver})
		}
		return unused
	}
	for _, m := range is.tried {
		isOutcome := func(s *program.Step) bool { return s.Name == change.Part && s.Kind == program.OutcomeStep }
		if !isMade(m) || !slices.ContainsFunc(m.Steps, isOutcome) {
			continue
		}
		if slices.Contains(slices.Concat(was.Tried[m.Name], is.Tried[m.Name]), change.Part) {
			return nil
		}
		unused = append(unused, Unused{Kind: "outcome", Name: change.Part, Maneuver: m.Name})
	}
	if unused != nil {
		return unused
	}
	isIdle := !was.live[name] && !is.live[name]
	field, function := named(slices.Concat(rules.Fields, rules.Shared, rules.Pairs), name), named(rules.Functions, name)
	switch {
	case field != nil && isNew && field.Default != nil && len(is.fieldValues(field)) == 1:
		return []Unused{{Kind: "stat", Name: name}}
	case function != nil && function.Kind == program.Choice && isNew && len(is.answers[function]) == 0:
		if function.Type.Kind == program.Bool && is.mayBe(function.Result, true) { // its default takes it up
			return nil
		}
		return []Unused{{Kind: "choice", Name: name}}
	case named(rules.Tactics, name) != nil && isIdle:
		return []Unused{{Kind: "tactic", Name: name}}
	case isIdle && (isRule(rules, name, !isNew) || isRule(old, name, true)):
		return []Unused{{Kind: "rule", Name: name}}
	}
	return nil
}

// isRule reports whether a declaration acts on a fight by itself or, with orValue, is a value that such a one may read.
func isRule(p *program.Program, name string, orValue bool) bool {
	if f := named(p.Functions, name); f != nil {
		return f.Kind == program.Effect || orValue && f.Kind != program.Invariant
	}
	return named(p.Modifiers, name) != nil || named(p.Rules, name) != nil || named(p.Forbids, name) != nil ||
		orValue && named(slices.Concat(p.Fields, p.Shared, p.Pairs), name) != nil
}

// unusedOptions lists the options of a maneuver that are new or have a new range, and the new values of the others,
// as far as nobody gave them.
func (u *Usage) unusedOptions(m *program.Maneuver, old *program.Program, changes []link.Change) (unused []Unused) {
	for _, option := range m.Options {
		var was *program.Option
		if maneuver := named(old.Maneuvers, m.Name); maneuver != nil {
			was = named(maneuver.Options, option.Name)
		}
		sources := u.options[option.Var]
		isAtDefault := option.Default != nil && (len(sources) == 1 || len(u.values(sources...)) == 1)
		isAmended := slices.ContainsFunc(changes, func(c link.Change) bool {
			return c.Part == option.Name && slices.Contains(reachedBy(c.Name, u.rules), m.Name)
		})
		if isAtDefault && (was == nil || isAmended && was.Default != nil && was.Default.Span.Text() == option.Default.Span.Text()) {
			unused = append(unused, Unused{Kind: "option", Name: option.Name, Maneuver: m.Name})
			continue
		}
		for _, member := range u.ungiven(option.Var.Type, sources, old) {
			unused = append(unused, Unused{Kind: "option", Name: option.Name, Maneuver: m.Name, Value: member})
		}
	}
	return unused
}

// ungiven lists the members that an enum has gained since the old rules, and that none of some expressions can be.
func (u *Usage) ungiven(t program.Type, sources []*program.Expr, old *program.Program) (members []string) {
	if t.Kind != program.Member {
		return nil
	}
	was, given := named(old.Enums, t.Enum.Name), u.values(sources...)
	for i, member := range t.Enum.Members {
		if was != nil && given != nil && !slices.Contains(was.Members, member) && !slices.Contains(given, int64(i+1)) {
			members = append(members, member)
		}
	}
	return members
}

// named finds a declaration in a list, or gives nil.
func named[T interface{ Called() string }](list []T, name string) (none T) {
	if i := slices.IndexFunc(list, func(d T) bool { return d.Called() == name }); i >= 0 {
		return list[i]
	}
	return none
}
