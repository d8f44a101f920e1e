package main

import (
	"context"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

type compareCommand struct {
	encounterArgs
	House       []string `arg:"" optional:"" sep:"none" help:"House rules. Each is stacked alone, and gets a column."`
	TacticsOnly bool     `help:"Keep to the tactics, even if they never try what a house rule adds."`
	oddsFlags
}

func (c *compareCommand) Help() string {
	return `Gives the odds without the house rules and with each, for the whole fight and for each maneuver's outcomes,
largest change first. What --rules and --set change applies to every column that has it.
If the tactics never try what a house rule adds or changes, it goes on to weigh that under best play, which can take minutes.

Examples:

	clinch compare gurps/choke gurps/thrust-strangle
	clinch compare fight.yaml ours.rules theirs.rules --vary bob.ST=8..16`
}

func (c *compareCommand) Run(ctx context.Context, console *term.Console) error {
	c.House = c.housesAmong(c.House)
	if c.House == nil {
		return usagef("name an encounter and then a house rule to compare with, as in: clinch compare gurps/choke ours.rules")
	}
	each, err := c.openEach(console, c.House)
	if err != nil {
		return err
	}
	encounter, variants, q := each[0], odds.Variants(c.House, each), c.query()
	q.TacticsOnly = c.TacticsOnly
	if c.Vary != nil {
		return c.sweep(ctx, console, c.title(q), encounter, variants, q)
	}
	progress := console.Err.Progress("comparing")
	q.Progress, q.Learning = progress.Set, console.Err.Learning()
	comparison, err := odds.Compare(ctx, encounter, variants, q)
	progress.Clear()
	if err != nil {
		return err
	}
	return c.show(console, formats{
		json:  comparison,
		notes: append(chart.BestFindings(comparison), chart.ComparisonNotes(comparison)...),
		text:  func(w *term.Writer) { chart.Comparison(w, comparison) },
		csv:   func() []byte { return chart.ComparisonCSV(comparison) },
		svg:   func() []byte { return chart.ComparisonSVG(c.title(q), comparison) },
	})
}
