package ruletest

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Coverage is how many of a ruleset's own parts took effect in some test. An outcome must happen, a requirement
// or a forbid must refuse an action, a modifier must apply, a rule must run, and a table's row must be looked up.
type Coverage struct {
	Parts   int     `json:"parts"`
	Reached int     `json:"reached"`
	Percent float64 `json:"percent"`
	Missed  []Part  `json:"missed"`
}

// A Part is a piece of the rules.
type Part struct {
	Kind  string `json:"kind"` // outcome, requirement, forbid, modifier, rule or row
	Name  string `json:"name"`
	Place string `json:"place"`
}

func (s *suite) coverage() *Coverage {
	own := s.ownFiles()
	parts := map[dsl.Span]Part{}
	// The names come from the syntax tree, where a family's part still stands in its family.
	for _, decl := range s.Linked.Decls {
		dsl.Walk(decl, func(node dsl.Node) bool {
			if part, ok := node.(dsl.Decl); ok && own[part.Where().Source] {
				parts[part.Where()] = describe(decl, part)
			}
			return true
		})
	}
	coverage := &Coverage{Missed: []Part{}}
	for _, span := range slices.Compact(slices.SortedStableFunc(slices.Values(coverable(s.Program)), s.Compare)) {
		if !own[span.Source] {
			continue
		}
		coverage.Parts++
		if slices.ContainsFunc(s.traces, func(t trace) bool { return t.reached[span] }) {
			coverage.Reached++
		} else {
			coverage.Missed = append(coverage.Missed, parts[span])
		}
	}
	coverage.Percent = percent(coverage.Reached, coverage.Parts)
	return coverage
}

func describe(owner, part dsl.Decl) Part {
	head := part.Header()
	described := Part{strings.Replace(head.Keyword, "requires", "requirement", 1), head.Name.Text, head.Span.Place()}
	switch {
	case head.Keyword == "row":
		described.Name += " of " + owner.Header().Name.Text
	case part != owner:
		described.Name = owner.Header().Name.Text + "." + described.Name
	}
	return described
}

// coverable lists the places that compiled code reports reaching.
func coverable(p *program.Program) (spans []dsl.Span) {
	for _, maneuver := range p.Maneuvers {
		for _, requirement := range maneuver.Requires {
			spans = append(spans, requirement.Span)
		}
		for _, step := range maneuver.Steps {
			if step.Kind == program.OutcomeStep {
				spans = append(spans, step.Span)
			}
		}
	}
	for _, modifier := range p.Modifiers {
		spans = append(spans, modifier.Span)
	}
	for _, rule := range p.Rules {
		spans = append(spans, rule.Span)
	}
	for _, function := range p.Functions {
		for _, row := range function.Rows {
			spans = append(spans, row.Span)
		}
	}
	return spans
}
