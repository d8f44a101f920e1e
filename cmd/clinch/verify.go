package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/verify"
)

type verifyCommand struct {
	encounterArgs
	Effort effort `default:"1" placeholder:"N" help:"Search N times as far."`
	Seed   uint64 `placeholder:"N" help:"Take other random walks."`
	jsonFlag
}

func (c *verifyCommand) Help() string {
	return `Tries every legal action, choice and roll, whatever the tactics, and looks for a broken invariant, an error in a rule
or a tactic, or a situation from which the fight can never end. What it finds is printed as a test to paste into the rules.
A fight too large to search in full is searched for some steps ahead, and then by random walks.

Examples:

	clinch verify gurps/tiny
	clinch verify gurps/duel --rules ours.rules`
}

func (c *verifyCommand) Run(ctx context.Context, console *term.Console) error {
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	report, err := verify.Run(ctx, encounter, verify.Options{Effort: float64(c.Effort), Seed: c.Seed})
	switch {
	case err != nil:
		return err
	case report.Finding == nil:
		return c.print(console.Out, report, func() { printExtent(console.Out, report) })
	}
	return cmp.Or(c.print(console.Out, report, func() { printFinding(console, report) }), errReported)
}

// printFinding keeps standard output to what can be appended to a rules file.
func printFinding(console *term.Console, report *verify.Report) {
	f := report.Finding
	console.Err.Error(f.Problem)
	if f.Test == "" {
		return
	}
	way := "The shortest way there takes " + term.Count(f.Steps, report.Step) + "."
	if !f.Shortest {
		way = "A random walk got there in " + term.Count(f.Steps, report.Step) + ", and there may be a shorter way."
	}
	switch {
	case f.Fails:
		way += " This test fails until it is mended:"
	case f.Kind == verify.Tactic:
		way += " A test cannot follow a tactic, so this one only shows the way. The error comes where its last line passes:"
	default:
		way += " This test shows the way, but does not fail as it stands, since a test cannot give every answer or begin every scene:"
	}
	console.Err.Println()
	console.Err.Wrap("", "", way)
	console.Out.Println()
	console.Out.Lines(strings.TrimSuffix(f.Test, "\n"))
}

// printExtent says how far a search went that found nothing.
func printExtent(out *term.Writer, report *verify.Report) {
	states, depth := term.Count(report.States, "situation"), term.Count(report.Depth, report.Step)
	switch {
	case report.Complete:
		out.Println(term.Green.Of("Nothing is wrong, and the search was complete."))
		out.Wrap("", "", fmt.Sprintf("It met %s, all within %s. From each of them the fight can end.", states, depth))
	case report.Limit == "":
		out.Println(term.Yellow.Of("Nothing was found, but some values of options were not tried."))
		out.Wrap("", "", fmt.Sprintf("Those that were tried lead to %s, all within %s. From each of them the fight can end.", states, depth))
	default:
		out.Println(term.Yellow.Of("Nothing was found, but the search was not complete."))
		reach := fmt.Sprintf("It tried everything for %s ahead and met %s before its budget of %s ran out.", depth, states, report.Limit)
		if report.Depth == 0 {
			reach = fmt.Sprintf("Its budget of %s ran out before it had tried everything in the first %s.", report.Limit, report.Step)
		}
		out.Wrap("", "", fmt.Sprintf("%s It then took %s, of %s in all.",
			reach, term.Count(report.Walks, "random walk"), term.Count(report.WalkSteps, report.Step)))
	}
	out.Println()
	table := &term.Table{}
	table.Row("Invariants", cmp.Or(strings.Join(report.Invariants, ", "), "the rules declare none"))
	if len(report.ByGM) > 0 {
		table.Row("Left to the GM", strings.Join(report.ByGM, ", "))
	}
	if len(report.Bounded) > 0 {
		table.Row("Too many values", strings.Join(report.Bounded, ", "))
	}
	out.Table(table)
}
