package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// queryFlags say what is played and asked, for odds and compare.
type queryFlags struct {
	Do     []string `sep:"none" placeholder:"ACTION" help:"Take this action, and stop after the last. In rounds, \"next\" opens another."`
	Then   bool     `help:"After the last --do, let everyone follow a tactic."`
	Ask    []string `sep:"none" placeholder:"EXPR" help:"Give the odds of each value that this has when the fight stops."`
	Until  string   `placeholder:"EXPR" help:"Stop after the first turn, or round, that leaves this true."`
	Rounds count    `placeholder:"N" help:"Stop after so many rounds."`
	Best   bool     `help:"Let everyone play as well as they can, rather than follow a tactic."`
	Learn  bool     `help:"Learn best play, even where it could be solved."`
	Sample count    `placeholder:"N" xor:"method" help:"Play so many fights, rather than work out exact odds."`
	Exact  bool     `xor:"method" help:"Keep to exact odds, however long they take."`
	Effort effort   `default:"1" placeholder:"N" help:"Work N times as long, at exact odds, a sample or best play."`
	Seed   uint64   `placeholder:"N" help:"Draw another sample. One seed always gives the same."`
}

func (f *queryFlags) query() odds.Query {
	return odds.Query{
		Do: f.Do, Then: f.Then, Ask: f.Ask, Until: f.Until, Rounds: int(f.Rounds), Best: f.Best, Learn: f.Learn,
		Sample: int(f.Sample), Exact: f.Exact, Effort: float64(f.Effort), Seed: f.Seed,
	}
}

// oddsFlags are what odds and compare share.
type oddsFlags struct {
	queryFlags
	sweepFlags
	formatFlags
}

// AfterApply is called by kong, so that a wrong call is refused before any file is read.
func (f *oddsFlags) AfterApply() error { return errors.Join(f.checkFormats(), f.readAxes()) }

type oddsCommand struct {
	encounterArgs
	oddsFlags
}

func (c *oddsCommand) Help() string {
	return `Without --do, everyone follows a tactic until the fight ends. The odds are exact unless the fight is too
large for that, and then it is sampled, and says so.

Examples:

	clinch odds gurps/choke
	clinch odds 5e/duel --best
	clinch odds gurps/duel --do "ada grapple bob" --ask "hold(ada, bob)"
	clinch odds gurps/choke --vary bob.HT=8..14 --target 50%
	clinch odds gurps/duel --vary bob.sheet=bestiary/`
}

func (c *oddsCommand) Run(ctx context.Context, console *term.Console) error {
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	q := c.query()
	if c.Vary != nil {
		return c.sweep(ctx, console, c.title(q), encounter, nil, q)
	}
	progress := console.Err.Progress("sampling")
	q.Progress, q.Learning = progress.Set, console.Err.Learning()
	result, err := odds.Of(ctx, odds.FromEncounter(encounter), q)
	progress.Clear()
	if err != nil {
		return err
	}
	return c.show(console, formats{
		json: result,
		text: func(w *term.Writer) { chart.Result(w, result) },
		csv:  func() []byte { return chart.ResultCSV(result) },
		svg:  func() []byte { return chart.ResultSVG(c.title(q), result) },
	})
}

// title heads a picture, which must say what it shows without the command that drew it.
func (e *encounterArgs) title(q odds.Query) string {
	var parts []string
	for _, file := range slices.Concat([]string{e.Encounter}, e.With, e.Rules) {
		if filepath.Ext(file) != "" {
			file = filepath.Base(file) // its folder is nobody else's business
		}
		if file != "" {
			parts = append(parts, file)
		}
	}
	parts = slices.Concat(parts, e.Set, e.Tactic)
	if q.Best {
		parts = append(parts, "under best play")
	}
	if q.Do != nil {
		parts = append(parts, "after "+strings.Join(q.Do, ", "))
	}
	if q.Until != "" {
		parts = append(parts, "until "+q.Until)
	}
	if q.Rounds > 0 {
		parts = append(parts, "within "+term.Count(q.Rounds, "round"))
	}
	return strings.Join(parts, ", ")
}
