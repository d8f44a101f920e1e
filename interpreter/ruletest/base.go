package ruletest

import (
	"context"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
)

// Base is how the tests of a house rule's base fare under it.
type Base struct {
	Tests int `json:"tests"`
	// Changed are the tests that pass without the house rule, and with it fail or name something that is gone.
	Changed []Result `json:"changed"`
}

func changedBehavior(ctx context.Context, house *core.Ruleset, only string) (*Base, error) {
	base, err := house.Base()
	if err != nil {
		return nil, err
	}
	if base == nil {
		return nil, dsl.Errorf(dsl.Span{}, "%s extends nothing, so it has no base to compare with", house.Recipe.Refs[0].Name).
			WithHint(`name a house rule: a file with a line such as extends "./base.rules"`)
	}
	written := titled(slices.Concat(base.Linked.BaseTests, base.Linked.Tests), only)
	after := runForeign(ctx, house, written)
	var suspects []*dsl.Test
	var failed []Result
	for i, result := range after {
		if result.Failure != nil {
			suspects, failed = append(suspects, written[i]), append(failed, result)
		}
	}
	// A base that is itself a house rule has already broken some tests of its own base.
	changed := []Result{}
	for i, before := range runForeign(ctx, base, suspects) {
		if before.Failure == nil {
			changed = append(changed, failed[i])
		}
	}
	return &Base{len(written), changed}, nil
}

// runForeign runs tests that were written for other rules. One that doesn't compile under these counts as failed.
func runForeign(ctx context.Context, rules *core.Ruleset, written []*dsl.Test) []Result {
	s, results := &suite{Ruleset: rules}, make([]Result, len(written))
	var positions []int
	for i, test := range written {
		if sound, problems := rules.Checked.Tests([]*dsl.Test{test}); len(sound) == 0 {
			results[i] = Result{test.Name.Text, test.Span.Place(), failureOf(problems[0])}
		} else {
			s.tests, positions = append(s.tests, sound[0]), append(positions, i)
		}
	}
	for i, result := range s.run(ctx, false) {
		results[positions[i]] = result
	}
	return results
}
