package main

import (
	"context"
	"errors"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/advice"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

type movesCommand struct {
	encounterArgs
	Who      string   `arg:"" optional:"" help:"The combatant."`
	On       string   `placeholder:"WHO" help:"Leave out the moves on anybody else."`
	Declared []string `sep:"none" placeholder:"ACTION" help:"In rounds, an action that has been chosen already."`
	Best     bool     `xor:"ranking" help:"Rank the moves, with their options, by the chance of winning under best play."`
	Rank     bool     `xor:"ranking" help:"Rank them by the chance of winning if everyone then follows a tactic."`
	All      bool     `help:"Show the whole ranking."`
	Effort   effort   `default:"1" placeholder:"N" help:"Work N times as long on the ranking."`
	Seed     uint64   `placeholder:"N" help:"Use other dice for the ranking."`
	jsonFlag
}

func (c *movesCommand) Help() string {
	return `Lists each legal move with the odds of its outcomes, and each other move with the rule's reason. With --best, the
moves are ranked as best play sees them, which in a large fight must first be learned. --rank is quick, and assumes tactics.

Examples:

	clinch moves gurps/choke bob
	clinch moves 5e/duel ada --best
	clinch moves gurps/duel ada --rank`
}

func (c *movesCommand) Run(ctx context.Context, console *term.Console) error {
	if c.Who == "" && len(c.With) > 0 {
		c.Encounter, c.Who = "", c.Encounter
	}
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	fight, err := encounter.Start(interpreter.Options{Quiet: true})
	if err != nil {
		return err
	}
	if c.Who == "" {
		return usagef("say whose moves are wanted, one of: %s", strings.Join(fight.IDs(), ", "))
	}
	var report struct {
		Moves []moves.Offer `json:"moves"`
		Best  *moves.Advice `json:"best,omitempty"`
	}
	q := moves.Query{Who: c.Who, On: c.On, Declared: c.Declared, Effort: float64(c.Effort), Seed: c.Seed}
	fight.SetTraining(ctx, interpreter.Training{Effort: q.Effort, Progress: console.Err.Learning()})
	switch {
	case c.Best:
		report.Best, err = moves.Advise(ctx, fight, q)
	case c.Rank || c.All:
		report.Best, err = moves.Best(ctx, fight, q)
	}
	if errors.Is(err, odds.ErrTooManyToRank) && !c.Best {
		problem := dsl.Errorf(dsl.Span{}, "%v", err).WithHint("allow more work, as with --effort %g", 10*c.Effort)
		if c.On == "" && len(fight.IDs()) > 2 {
			problem.Hint += ", or name one target with --on"
		}
		return problem
	}
	if err == nil {
		report.Moves, err = moves.List(ctx, fight, q)
	}
	if err != nil {
		return err
	}
	return c.print(console.Out, report, func() {
		advice.Offers(console.Out, report.Moves)
		if report.Best != nil {
			console.Out.Println()
			advice.Ranking(console.Out, report.Best, c.All)
		}
	})
}
