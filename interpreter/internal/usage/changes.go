package usage

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Changes gives the steps in one ruleset's history that are not in another's.
func Changes(before, after *core.Ruleset) (changes []link.Change) {
	type step struct{ verb, name, part, text string }
	stepOf := func(c link.Change) step { return step{string(c.Verb), c.Name, c.Part, c.Span.Text()} }
	known := map[step]int{}
	for _, change := range before.Linked.Changes {
		known[stepOf(change)]++
	}
	for _, change := range after.Linked.Changes {
		if known[stepOf(change)]--; known[stepOf(change)] < 0 && !after.Linked.Hidden[change.Name] {
			changes = append(changes, change)
		}
	}
	return changes
}

// Affected lists the maneuvers that some changes are attached to, and those that made use of one when tried.
// It follows each maneuver by itself, so the Usage serves nothing else afterward.
func (u *Usage) Affected(changes []link.Change) (maneuvers []string) {
	for _, change := range changes {
		maneuvers = append(maneuvers, reachedBy(change.Name, u.rules)...)
	}
	for _, maneuver := range u.tried {
		u.forget()
		u.maneuver(maneuver)
		if slices.ContainsFunc(changes, func(c link.Change) bool { return u.live[c.Name] }) {
			maneuvers = append(maneuvers, maneuver.Name)
		}
	}
	return maneuvers
}

// reachedBy lists the maneuvers that a declaration is, or is attached to.
func reachedBy(name string, p *program.Program) (maneuvers []string) {
	for _, family := range p.Families {
		for _, member := range family.Members {
			if family.Name == name {
				maneuvers = append(maneuvers, member.Name)
			}
		}
	}
	for _, m := range p.Maneuvers {
		isReached := m.Name == name || slices.ContainsFunc(p.Forbids, func(forbid *program.Decl) bool {
			return forbid.Name == name && slices.ContainsFunc(m.Requires, func(r *program.Requirement) bool { return r.Name == name })
		})
		isNamed := func(t *program.Trigger) bool { return t.Name == name }
		isReached = isReached || slices.ContainsFunc(m.Before, isNamed)
		for _, step := range m.Steps {
			isReached = isReached || slices.ContainsFunc(step.Triggers, isNamed) ||
				slices.ContainsFunc(step.Modifiers, func(a *program.Applied) bool { return a.Name == name })
		}
		if isReached {
			maneuvers = append(maneuvers, m.Name)
		}
	}
	return maneuvers
}
