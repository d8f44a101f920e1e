package encounter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/check"
)

// omits reports whether a part of the encounter is a mistake under these rules but not under one of its Alternatives,
// and if so lists it as omitted. resolve is called on a trial resolver for each ruleset, and must resolve only that part.
func (r *resolver) omits(what string, resolve func(*resolver)) bool {
	accepts := func(rules *check.Checked) bool {
		trial := &resolver{encounter: r.encounter, rules: rules, program: rules.Program, positions: r.positions}
		resolve(trial)
		return trial.errors == 0
	}
	if len(r.encounter.Alternatives) == 0 || accepts(r.rules) || !slices.ContainsFunc(r.encounter.Alternatives, accepts) {
		return false
	}
	r.omitted = append(r.omitted, what)
	return true
}

// ownPart gives a combatant without the values and the tactic, or the lines of one, that only other rules have.
func (r *resolver) ownPart(c Combatant) Combatant {
	c.Values = slices.DeleteFunc(slices.Clone(c.Values), func(v Value) bool {
		return r.omits(c.ID.Text+"'s "+v.spelled(), func(r *resolver) { r.settings([]Value{v}, r.program.Fields, "", nil) })
	})
	lacksLine := func(line Text) bool {
		return r.omits(fmt.Sprintf("%s's line %q", c.ID.Text, line.Text), func(r *resolver) { r.tactic(&Combatant{Lines: []Text{line}}) })
	}
	if written := strings.TrimSpace(c.Tactic.Text); len(r.encounter.Alternatives) > 0 && strings.ContainsAny(written, " \n") {
		var lines []string
		for line := range strings.Lines(written) {
			if !lacksLine(Text{Text: strings.TrimSpace(line)}) {
				lines = append(lines, line)
			}
		}
		c.Tactic.Text = strings.Join(lines, "")
	}
	// Without a tactic that was given later, he follows the one that he had.
	for _, earlier := range slices.Backward(slices.Concat([]Text{{}}, c.formerTactics)) {
		if !r.omits(c.ID.Text+"'s tactic "+c.Tactic.Text, func(r *resolver) { r.tactic(&Combatant{Tactic: c.Tactic}) }) {
			break
		}
		c.Tactic = earlier
	}
	if c.Tactic.Text == "" && len(c.Lines) > 0 {
		if c.Lines = slices.DeleteFunc(slices.Clone(c.Lines), lacksLine); len(c.Lines) == 0 {
			c.Lines = nil
		}
	}
	return c
}

// ownRelations gives the relations without those, or those of their fields, that only other rules have.
func (r *resolver) ownRelations() (relations []*Relation) {
	for _, given := range r.encounter.Relations {
		what := fmt.Sprintf("%s(%s, %s)", given.Name.Text, given.First.Text, given.Second.Text)
		with := func(values ...Value) func(*resolver) {
			return func(r *resolver) { r.bonds([]*Relation{{given.Name, given.First, given.Second, values}}) }
		}
		unknown := indexByName(r.pairNames(), given.Name.Text) < 0
		if r.omits(what, with()) || unknown && r.omits(what, with(given.Values...)) {
			continue
		}
		own := *given
		own.Values = slices.DeleteFunc(slices.Clone(own.Values), func(v Value) bool { return r.omits(what+"'s "+v.spelled(), with(v)) })
		relations = append(relations, &own)
	}
	return relations
}

func (v Value) spelled() string {
	if v.Member.Text != "" {
		return v.Name.Text + "[" + v.Member.Text + "]"
	}
	return v.Name.Text
}
