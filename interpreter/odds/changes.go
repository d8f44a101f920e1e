package odds

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Change is something that a house rule does to a declaration.
type Change struct {
	Verb  string   `json:"verb"` // declared, replaced, amended or removed
	Name  string   `json:"name"`
	Parts []string `json:"parts,omitempty"` // those that it amends
	Place string   `json:"place"`
}

// newChanges gives the steps in one ruleset's history that are not in another's.
func newChanges(before, after *core.Ruleset) (changes []link.Change) {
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

func changesBetween(before, after *core.Ruleset) []Change {
	changes := []Change{}
	for _, change := range newChanges(before, after) {
		if last := len(changes) - 1; change.Part != "" && last >= 0 && changes[last].Name == change.Name {
			changes[last].Parts = append(changes[last].Parts, change.Part)
		} else {
			changes = append(changes, Change{Verb: string(change.Verb), Name: change.Name, Place: change.Span.Place()})
		}
	}
	return changes
}

// markChanged adds the maneuvers that some changes are attached to, and those that made use of one when tried.
func markChanged(changed map[string]bool, a answer, changes []Change) {
	if a.result == nil {
		return
	}
	for _, change := range changes {
		for _, name := range reachedBy(change.Name, a.plan.ruleset.Program) {
			changed[name] = true
		}
	}
	u := newUsage(a)
	for _, maneuver := range u.tried {
		u.forget()
		u.maneuver(maneuver)
		if slices.ContainsFunc(changes, func(c Change) bool { return u.live[c.Name] }) {
			changed[maneuver.Name] = true
		}
	}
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
