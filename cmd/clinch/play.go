package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/prompt"
	"github.com/clinch-rules/clinch/cmd/internal/saves"
	"github.com/clinch-rules/clinch/cmd/internal/term"
)

type playCommand struct {
	encounterArgs
	AskDice bool     `help:"Ask for each roll and choice, for playing with real dice."`
	Auto    []string `sep:"none" placeholder:"WHO" help:"Let a combatant play by tactic."`
	Save    string   `placeholder:"FILE" help:"Save the fight to this new file, rather than in the usual folder."`
	Without []string `sep:"none" placeholder:"RULES" help:"Go on with a saved fight without one of its house rules."`
	Effort  effort   `default:"1" placeholder:"N" help:"Work N times as long at finding best play."`
	Seed    *uint64  `placeholder:"N" help:"Decide the dice, to repeat a run."`
}

func (c *playCommand) Help() string {
	return `Name an encounter, a ruleset to start with nobody, or a saved fight. With none of these, the last fight is offered.
The fight is saved after every step. At the prompt, "help" lists what can be typed.

Examples:

	clinch play gurps/two-on-one --auto ogre
	clinch play gurps --ask-dice
	clinch play`
}

func (c *playCommand) Run(ctx context.Context, console *term.Console) error {
	options := prompt.Options{Seed: seedOr(c.Seed), Effort: float64(c.Effort), RealDice: c.AskDice, Automatic: c.Auto, Save: c.Save}
	begin := c.start
	if c.Encounter == "" && len(c.With) == 0 || saves.IsSave(c.Encounter) {
		begin = c.resume
	}
	switch err := begin(ctx, console, options); {
	case errors.Is(err, prompt.ErrMistakes):
		return errReported
	case errors.Is(err, prompt.ErrNoSave):
		return usagef("%v: name an encounter such as gurps/duel, or a ruleset such as gurps", err)
	default:
		return err
	}
}

func (c *playCommand) start(ctx context.Context, console *term.Console, options prompt.Options) error {
	if len(c.Without) > 0 {
		return usagef("--without takes a house rule off a saved fight: name the save")
	}
	c.takesRules = true
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	title := cmp.Or(c.Encounter, "fight")
	if extension := filepath.Ext(title); extension != "" {
		title = strings.TrimSuffix(filepath.Base(title), extension)
	}
	return prompt.Start(ctx, console, title, encounter, options)
}

func (c *playCommand) resume(ctx context.Context, console *term.Console, options prompt.Options) error {
	thresholds, edits, err := c.settings()
	if err != nil {
		return err
	}
	if len(edits)+len(c.With) > 0 || c.Seed != nil {
		return usagef(`a saved fight has its own combatants and dice: name an encounter, or use "set" and "add" at the prompt`)
	}
	from := prompt.Resumption{Path: c.Encounter, Rules: c.Rules, Without: c.Without, Settings: thresholds}
	return prompt.Resume(ctx, console, from, options)
}
