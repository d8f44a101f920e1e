package main

import (
	"context"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// queryFlags say what is played and asked, for odds and compare.
type queryFlags struct {
	Do     []string `sep:"none" placeholder:"ACTION" help:"Take this action, and stop after the last. In rounds, \"next\" opens another round."`
	Then   bool     `help:"After the last --do, let everyone follow a tactic."`
	Ask    []string `sep:"none" placeholder:"EXPR" help:"Give the odds of each value that this has when the fight stops."`
	Until  string   `placeholder:"EXPR" help:"Stop after the first turn, or round, that leaves this true."`
	Rounds *int     `placeholder:"N" help:"Stop after so many rounds."`
	Sample *int     `placeholder:"N" xor:"method" help:"Play so many fights, rather than work out exact odds."`
	Exact  bool     `xor:"method" help:"Keep to exact odds, however long they take."`
	Seed   uint64   `placeholder:"N" help:"Draw another sample. One seed always gives the same."`
}

func (f *queryFlags) query() (odds.Query, error) {
	q := odds.Query{Do: f.Do, Then: f.Then, Ask: f.Ask, Until: f.Until, Exact: f.Exact, Seed: f.Seed}
	if f.Rounds != nil {
		if q.Rounds = *f.Rounds; q.Rounds < 1 {
			return q, usagef("--rounds must be 1 or more")
		}
	}
	if f.Sample != nil {
		if q.Sample = *f.Sample; q.Sample < 1 {
			return q, usagef("--sample must be 1 or more")
		}
	}
	return q, nil
}

type oddsCommand struct {
	encounterArgs
	queryFlags
	jsonFlag
}

func (c *oddsCommand) Help() string {
	return `Without --do, everyone follows a tactic until the fight ends. The odds are exact unless the fight is too
large for that, and then it is sampled, and says so.

Examples:

	clinch odds gurps/choke
	clinch odds gurps/duel --do "ada grapple bob" --ask "hold(ada, bob)"
	clinch odds gurps/choke --vary bob.HT=8..14 --target 50%`
}

func (c *oddsCommand) Run(ctx context.Context, console *term.Console) error {
	q, err := c.query()
	if err != nil {
		return err
	}
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	result, err := odds.Of(ctx, odds.FromEncounter(encounter), q)
	if err != nil {
		return err
	}
	if c.JSON {
		return console.Out.JSON(result)
	}
	chart.Result(console.Out, result)
	return nil
}
