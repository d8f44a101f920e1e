package core

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// Check reports every mistake in the rules and their own tests or, if there is none, every warning.
// It gives no ruleset if their files couldn't all be loaded.
func (r Recipe) Check() (*link.Ruleset, dsl.Diagnostics) {
	r.Options.Tests = true
	linked, checked, problems := r.Analyze()
	if linked == nil {
		return nil, problems
	}
	_, inTests := checked.Tests(linked.Tests)
	if problems = append(problems, inTests...); problems.Err() != nil {
		return linked, problems // what a mistake has left unused isn't worth a warning
	}
	return linked, append(problems, checked.Warnings()...)
}
