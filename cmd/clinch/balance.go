package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/balance"
)

type balanceCommand struct {
	encounterArgs
	House  []string `arg:"" optional:"" sep:"none" help:"House rules. They are stacked together, and weighed against the fight without them."`
	Write  string   `placeholder:"FILE.rules" help:"Save each combatant's plan as a tactic, in a house rule."`
	Effort float64  `default:"1" placeholder:"X" help:"Scale the work: 0.1 for a quick look at a large fight, or 3 for narrower margins."`
	Learn  bool     `xor:"method" help:"Learn best play, even where it could be solved."`
	Exact  bool     `xor:"method" help:"Solve best play, however long it takes, if it fits in memory."`
	Seed   uint64   `placeholder:"N" help:"Learn and sample with other dice. One seed always gives the same."`
	jsonFlag
	forceFlag
}

func (c *balanceCommand) Help() string {
	return `Lets both sides play as well as they can, and tells who wins, what each maneuver and option is worth, which are never
worth it, and how to play. A small fight is solved exactly. A large one is learned, which takes minutes.

Examples:

	clinch balance gurps/duel --write plans.rules
	clinch balance gurps/duel gurps/arm-lock`
}

func (c *balanceCommand) Run(ctx context.Context, console *term.Console) error {
	if !(c.Effort > 0 && c.Effort <= 1000) {
		return usagef("--effort must be above 0 and at most 1000")
	}
	if c.Write != "" && !strings.EqualFold(filepath.Ext(c.Write), ".rules") {
		return usagef("--write needs a file whose name ends in .rules")
	}
	if c.House != nil { // a lone name is the encounter, or the sheets' rules
		c.House = c.housesAmong(c.House)
	}
	encounter, before, err := c.openBoth(console)
	if err != nil {
		return err
	}
	heading, err := c.heading(encounter.Ruleset())
	if err != nil {
		return err
	}
	progress := console.Err.Progress("weighing")
	o := balance.Options{Learn: c.Learn, Exact: c.Exact, Effort: c.Effort, Seed: c.Seed, Progress: progress.Set}
	report, err := balance.Of(ctx, encounter, before, o)
	progress.Clear()
	if err != nil {
		return err
	}
	err = c.print(console.Out, report, func() { chart.Balance(console.Out, report, c.House) })
	if err != nil || c.Write == "" {
		return err
	}
	if err := c.export(c.Write, []byte(heading+report.Rules)); err != nil {
		return err
	}
	plan := report.Plans[0]
	console.Err.Printf("wrote %s\nTo use a plan, add to a command: --rules %[1]s --tactic %s=%s\n", c.Write, plan.Who, plan.Name)
	return nil
}

// openBoth loads the encounter with all the house rules and, if there are any, without them.
func (c *balanceCommand) openBoth(console *term.Console) (with, without *interpreter.Encounter, err error) {
	each, err := c.openEach(console, c.House)
	switch {
	case err != nil:
		return nil, nil, err
	case len(c.House) == 0:
		return each[0], nil, nil
	}
	stacked := c.encounterArgs
	stacked.Rules = slices.Concat(c.Rules, c.House)
	with, err = stacked.open(&term.Console{Err: term.NewWriter(io.Discard)}) // its warnings have been shown
	return with, each[0], err
}

// heading begins the file that --write asks for. It finds what would keep that from being written before the long work, not after.
func (c *balanceCommand) heading(rules *interpreter.Ruleset) (string, error) {
	if c.Write == "" {
		return "", nil
	}
	if rules.InRounds() {
		return "", dsl.Errorf(dsl.Span{}, "these rules are played in rounds, where good play mixes its moves, and a tactic cannot").
			WithHint("leave out --write to see the mixes, or use the tactic best")
	}
	if _, err := os.Stat(filepath.Dir(c.Write)); err != nil {
		return "", term.FileError("write", c.Write, err)
	}
	files, _ := interpreter.Loader{Disk: true}.Check(rules.Names()...)
	if target, err := os.Stat(c.Write); err == nil && slices.ContainsFunc(files, func(file string) bool {
		source, err := os.Stat(file)
		return err == nil && os.SameFile(source, target)
	}) {
		return "", dsl.Errorf(dsl.Span{}, "%s is a part of this fight's rules, which the plans build on", c.Write).WithHint("give another name")
	}
	heading := "# Tactics that come near best play, as clinch balance found it for one fight.\n"
	heading += fmt.Sprintf("ruleset %s\n", dsl.Quote(rules.Title()+", with plans"))
	for _, base := range rules.Names() {
		name, err := reference(c.Write, base)
		if err != nil {
			return "", err
		}
		heading += fmt.Sprintf("extends %s\n", dsl.Quote(name))
	}
	return heading + "\n", nil
}
