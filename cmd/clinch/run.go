package main

import (
	"context"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

type runCommand struct {
	encounterArgs
	Seed uint64 `placeholder:"N" help:"Repeat the fight that had this seed."`
	jsonFlag
}

func (c *runCommand) Help() string {
	return `Example:

	clinch run gurps/duel --seed 7`
}

func (c *runCommand) Run(ctx context.Context, console *term.Console) error {
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	fight, err := encounter.Start(interpreter.Options{Seed: c.Seed})
	if err != nil {
		return err
	}
	return fight.Finish(ctx, 100, func(step interpreter.Step) { console.Out.Account(explain.Account(step.Events, false)) })
}
