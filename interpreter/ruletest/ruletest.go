// Package ruletest runs the tests that are written in a ruleset, and measures how much they prove.
//
// A test runs on every state that its dice can lead to, through package enumerate, so an expectation is exact. Only a test that
// fails is run again with explanations, to say why. Coverage comes from code compiled to record the parts that take effect.
// Mutation testing edits one node of the linked syntax tree at a time, checks it again, and runs the likeliest tests first.
package ruletest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Options choose what Run does beyond running the ruleset's own tests.
type Options struct {
	// Only, if set, leaves out the tests whose titles don't contain it, in any letter case.
	Only string `json:"only,omitempty"`
	// Cover finds the parts of the rules that no test reaches.
	Cover bool `json:"cover,omitempty"`
	// Mutate finds small changes to the rules that no test notices. It is skipped if a test fails.
	Mutate bool `json:"mutate,omitempty"`
	// Base runs the tests of the rules that a house rule extends, to find what it has changed.
	Base bool `json:"base,omitempty"`
	// Progress, if set, is told as mutants are tried, by one goroutine at a time.
	Progress func(done, total int) `json:"-"`
}

// A Report is what came of testing one ruleset or house rule.
type Report struct {
	Title    string    `json:"title"`
	Passed   int       `json:"passed"`
	Failed   int       `json:"failed"`
	Tests    []Result  `json:"tests"`
	Coverage *Coverage `json:"coverage,omitempty"`
	Mutation *Mutation `json:"mutation,omitempty"`
	Base     *Base     `json:"base,omitempty"`
}

// A Result is how one test went.
type Result struct {
	Title   string   `json:"title"`
	Place   string   `json:"place"`
	Failure *Failure `json:"failure,omitempty"` // nil if it passed
}

// Run tests a ruleset, or for a house rule only what that adds. A test that fails is in the report.
// The error is for tests that have mistakes (dsl.Diagnostics), for rules without any, and for a context that has ended.
func Run(ctx context.Context, rules *interpreter.Ruleset, options Options) (*Report, error) {
	recipe := inside.Of(rules).Recipe
	recipe.Options.Tests = true
	loaded, err := recipe.Load()
	if err != nil {
		return nil, err
	}
	s := &suite{Ruleset: loaded, written: titled(loaded.Linked.Tests, options.Only)}
	var problems dsl.Diagnostics
	if s.tests, problems = s.Checked.Tests(s.written); problems.Err() != nil {
		return nil, problems.Err()
	}
	if len(s.tests) == 0 && !options.Base {
		return nil, noTests(loaded, options.Only)
	}

	report := &Report{Title: rules.Title(), Tests: s.run(ctx, options.Cover || options.Mutate)}
	for _, result := range report.Tests {
		if result.Failure != nil {
			report.Failed++
		}
	}
	report.Passed = len(report.Tests) - report.Failed
	if options.Cover {
		report.Coverage = s.coverage()
	}
	if options.Base {
		if report.Base, err = changedBehavior(ctx, loaded, options.Only); err != nil {
			return nil, err
		}
	}
	if options.Mutate && report.Failed == 0 {
		report.Mutation = s.mutate(ctx, options.Progress)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return report, nil
}

func titled(tests []*dsl.Test, part string) []*dsl.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(test *dsl.Test) bool {
		return !strings.Contains(dsl.Fold(test.Name.Text), dsl.Fold(part))
	})
}

func noTests(rules *core.Ruleset, only string) error {
	name := rules.Recipe.Refs[len(rules.Recipe.Refs)-1].Name
	if len(rules.Linked.Tests) > 0 {
		return fmt.Errorf(`there is no test in %s with "%s" in its title`, name, only)
	}
	return fmt.Errorf("there is no test in %s\n  hint: %s", name, `write one, as in: test "what should be so" { … }`)
}

// A suite is a ruleset with the tests to run on it.
type suite struct {
	*core.Ruleset
	written []*dsl.Test
	tests   []*program.Test
	traces  []trace // one for each test, once they have run
}

// A trace is what one test did.
type trace struct {
	reached map[dsl.Span]bool
	work    int64
}

func (s *suite) run(ctx context.Context, cover bool) []Result {
	rules := compile.NewRules(s.Program, s.tests)
	results := make([]Result, len(s.tests))
	s.traces = make([]trace, len(s.tests))
	// The only error is that of the context, which Run reports.
	_ = parallel.Each(ctx, 0, len(s.tests), func(ctx context.Context, i int) error {
		test, t := s.tests[i], &testRun{}
		if cover {
			t.reached = map[dsl.Span]bool{}
		}
		results[i] = Result{Title: test.Name, Place: test.Span.Place()}
		if t.run(ctx, rules, test) != nil {
			results[i].Failure = explainFailure(ctx, rules, test)
		}
		s.traces[i] = t.trace
		return nil
	}, nil)
	return results
}

// ownFiles are the files of the ruleset itself, rather than of its bases.
func (s *suite) ownFiles() map[*dsl.Source]bool {
	own := map[*dsl.Source]bool{}
	for _, change := range s.Linked.Changes {
		if change.Own && !slices.Contains(s.Recipe.Options.Set, change.Span.Source) {
			own[change.Span.Source] = true
		}
	}
	return own
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 100
	}
	return 100 * float64(part) / float64(whole)
}
