package ruletest

import (
	"context"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Base is how the tests of a house rule's base fare under it.
type Base struct {
	Tests int `json:"tests"`
	// Changed are the tests that pass without the house rule, and with it fail or name something that is gone.
	Changed []Result `json:"changed"`
}

func changedBehavior(ctx context.Context, house *core.Ruleset, only string) (*Base, error) {
	if len(house.Linked.Bases) == 0 {
		return nil, dsl.Errorf(dsl.Span{}, "%s extends nothing, so it has no base to compare with", house.Recipe.Refs[0].Name).
			WithHint(`name a house rule: a file with a line such as extends "./base.rules"`)
	}
	recipe := house.Recipe
	recipe.Refs, recipe.Options.Set = house.Linked.Bases, nil
	base, err := withTests(recipe)
	if err != nil {
		return nil, err
	}
	after := attempt(ctx, house, titled(house.Linked.BaseTests, only))
	changed := slices.DeleteFunc(slices.Clone(after), func(r Result) bool { return r.Failure == nil })

	// A base that is itself a house rule has broken some tests of its own base already.
	failing := map[[2]string]bool{}
	for _, result := range changed {
		failing[[2]string{result.Place, result.Title}] = true
	}
	suspects := slices.DeleteFunc(slices.Concat(base.Linked.BaseTests, base.Linked.Tests), func(test *dsl.Test) bool {
		return !failing[[2]string{vm.Place(test.Span), test.Name.Text}]
	})
	for _, before := range attempt(ctx, base, suspects) {
		failing[[2]string{before.Place, before.Title}] = before.Failure == nil
	}
	return &Base{len(after), slices.DeleteFunc(changed, func(r Result) bool { return !failing[[2]string{r.Place, r.Title}] })}, nil
}

// attempt runs tests that were written for other rules, so one that has a mistake merely fails.
func attempt(ctx context.Context, rules *core.Ruleset, written []*dsl.Test) []Result {
	s, results := &suite{Ruleset: rules}, make([]Result, len(written))
	var positions []int
	for i, test := range written {
		if sound, problems := rules.Checked.Tests([]*dsl.Test{test}); len(sound) == 0 {
			results[i] = Result{test.Name.Text, vm.Place(test.Span), failureOf(problems[0])}
		} else {
			s.tests, positions = append(s.tests, sound[0]), append(positions, i)
		}
	}
	for i, result := range s.run(ctx, false) {
		results[positions[i]] = result
	}
	return results
}
