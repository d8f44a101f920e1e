package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/cmd/internal/rulefiles"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
)

type testCommand struct {
	Files   []string `arg:"" name:"rules" sep:"none" help:"Shipped rulesets or .rules files."`
	Rules   []string `sep:"none" placeholder:"FILE" help:"Stack house rules on top."`
	Set     []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a threshold another value."`
	Only    string   `placeholder:"TEXT" help:"Run only the tests that have this in their titles."`
	Cover   bool     `help:"List the outcomes, requirements, modifiers, rules and table rows that no test reaches."`
	Mutate  bool     `help:"Nudge each number and comparison, drop each modifier, and list the changes that no test notices."`
	AtLeast float64  `placeholder:"PERCENT" help:"Fail if --cover or --mutate comes to less than this."`
	Base    bool     `help:"Run the base's tests under a house rule, and list the behaviors that it has changed."`
	jsonFlag
}

func (c *testCommand) Help() string {
	return `Each file is tested on its own, and a house rule only with its own tests. One that has neither "extends" nor "play"
is stacked on the rules named before it.

Examples:

	clinch test ours.rules
	clinch test ours.rules --base
	clinch test gurps --cover --mutate --at-least 95`
}

// A tested is the report on one of the rules that were named.
type tested struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	*ruletest.Report
}

func (c *testCommand) Run(ctx context.Context, console *term.Console) error {
	if c.AtLeast != 0 && !c.Cover && !c.Mutate || !(c.AtLeast >= 0 && c.AtLeast <= 100) {
		return usagef("--at-least takes a figure from 0 to 100, and goes with --cover or --mutate")
	}
	all := struct {
		OK       bool     `json:"ok"`
		Rulesets []tested `json:"rulesets"`
	}{true, []tested{}}
	for _, stack := range rulefiles.Stacks(c.Files) {
		name := stack[len(stack)-1]
		report, err := c.test(ctx, stack, console.Err)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			console.Err.Error(err)
			all.OK = false
			continue
		}
		result := tested{name, report.Failed == 0, report}
		if !c.JSON {
			c.printResult(console.Out, result)
		}
		for _, shortfall := range c.shortfalls(report) {
			console.Err.Printf("%s: %s is less than the %v%% asked for\n", name, shortfall, c.AtLeast)
			result.OK = false
		}
		all.OK, all.Rulesets = all.OK && result.OK, append(all.Rulesets, result)
	}
	return c.conclude(console.Out, all, all.OK)
}

func (c *testCommand) test(ctx context.Context, stack []string, status *term.Writer) (*ruletest.Report, error) {
	rules, err := interpreter.Loader{Disk: true, Set: c.Set}.Load(slices.Concat(stack, c.Rules)...)
	if err != nil {
		return nil, err
	}
	bar := status.Progress("trying changes")
	defer bar.Clear()
	return ruletest.Run(ctx, rules, ruletest.Options{
		Only: c.Only, Cover: c.Cover, Mutate: c.Mutate, Base: c.Base,
		Progress: func(done, total int) { bar.Set(float64(done) / float64(total)) },
	})
}

func (c *testCommand) shortfalls(report *ruletest.Report) (short []string) {
	if report.Coverage != nil && report.Coverage.Percent < c.AtLeast {
		short = append(short, "coverage of "+shareOf(report.Coverage.Percent))
	}
	if report.Mutation != nil && report.Mutation.Percent < c.AtLeast {
		short = append(short, "noticing "+shareOf(report.Mutation.Percent)+" of the changes")
	}
	return short
}

// shareOf rounds down, so that only all reads as 100%.
func shareOf(percent float64) string { return fmt.Sprint(math.Floor(percent*10)/10, "%") }

func (c *testCommand) printResult(out *term.Writer, result tested) {
	for _, test := range result.Tests {
		if test.Failure != nil {
			printFailure(out, test)
		}
	}
	switch {
	case result.Failed > 0:
		out.Printf("%s: %s, %d passed\n", result.Name, term.Red.Of(term.Count(result.Failed, "test")+" failed"), result.Passed)
	case result.Passed > 0:
		out.Printf("%s: %s\n", result.Name, term.Green.Of(term.Count(result.Passed, "test")+" passed"))
	default:
		out.Printf("%s: it has no test of its own\n", result.Name)
	}
	if result.Coverage != nil {
		printCoverage(out, result.Coverage)
	}
	if result.Mutation != nil {
		printMutation(out, result.Mutation)
	} else if c.Mutate {
		out.Println("No changes were tried, because the tests must pass first.")
	}
	if result.Base != nil {
		printChangedBehavior(out, result.Base)
	}
}

func printFailure(out *term.Writer, test ruletest.Result) {
	out.Wrap("", "     ", term.Bold.Of("FAIL "+test.Title))
	out.Error(test.Failure.Problem)
	for _, value := range test.Failure.Values {
		out.Wrap("  ", "    ", term.Yellow.Of(value))
	}
	if account := test.Failure.Account; len(account) > 0 {
		out.Println(`  the last "do" went like this:`)
		for i := range account {
			account[i].Depth += 2
		}
		out.Account(account)
	}
	out.Println()
}

func printCoverage(out *term.Writer, coverage *ruletest.Coverage) {
	out.Printf("The tests reach %d of %s (%s).", coverage.Reached, term.Count(coverage.Parts, "part"), shareOf(coverage.Percent))
	if len(coverage.Missed) > 0 {
		out.Printf(" None reaches:")
	}
	out.Println()
	table := term.Table{Indent: 2}
	for _, part := range coverage.Missed {
		table.Row(term.Dim.Of(part.Place), part.Kind+" "+part.Name)
	}
	out.Table(&table)
}

func printMutation(out *term.Writer, mutation *ruletest.Mutation) {
	out.Printf("The tests notice %d of %s (%s).", mutation.Caught, term.Count(mutation.Mutants, "small change"), shareOf(mutation.Percent))
	if len(mutation.Survivors) > 0 {
		out.Printf(" None notices:")
	}
	out.Println()
	for i, survivor := range mutation.Survivors {
		if i+1 < len(mutation.Survivors) && mutation.Survivors[i+1].Place == survivor.Place {
			out.Printf("%s: %s\n", survivor.Place, survivor.Change) // the next shows the line
		} else {
			out.Lines(survivor.Problem.Error())
		}
	}
}

func printChangedBehavior(out *term.Writer, base *ruletest.Base) {
	if len(base.Changed) == 0 {
		out.Printf("It changes nothing that the base's %s would notice.\n", term.Count(base.Tests, "test"))
		return
	}
	out.Printf("Of the base's %s, %d went another way. No longer true:\n", term.Count(base.Tests, "test"), len(base.Changed))
	for _, test := range base.Changed {
		out.Println()
		out.Wrap("  ", "  ", term.Bold.Of(test.Title))
		out.Printf("    %s\n", term.Dim.Of(test.Failure.Place))
		out.Wrap("    was: ", "         ", test.Failure.Source)
		now := test.Failure.Values
		if len(now) == 0 {
			now = []string{test.Failure.Message}
		}
		for _, value := range now {
			out.Wrap("    now: ", "         ", value)
		}
	}
}
