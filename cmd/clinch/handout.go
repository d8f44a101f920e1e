package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/handout"
	"github.com/clinch-rules/clinch/interpreter/inspect"
)

type handoutCommand struct {
	Rules   []string `arg:"" name:"rules" sep:"none" help:"A shipped ruleset, a .rules file or an encounter, then any house rules."`
	Set     []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a threshold another value, or a combatant's stat, as in ada.ST=12."`
	HTML    bool     `name:"html" help:"Write a page to print, instead of Markdown."`
	Changes bool     `help:"Give only what the house rules change."`
	Output  string   `short:"o" placeholder:"FILE" help:"Write to a .md or .html file."`
	forceFlag
}

func (c *handoutCommand) Help() string {
	return `The rules' comments become its text. It leads with what house rules change. An encounter adds each fighter's chances.

Examples:

	clinch handout gurps -o gurps.html
	clinch handout ours.rules --changes
	clinch handout gurps/duel ours.rules -o tonight.html`
}

func (c *handoutCommand) Run(console *term.Console) error {
	// Any other ending is more likely a slip that would overwrite the rules themselves.
	extension := strings.ToLower(filepath.Ext(c.Output))
	if c.Output != "" && !slices.Contains([]string{".md", ".markdown", ".txt", ".html", ".htm"}, extension) {
		return usagef("--output takes a file that ends in .md or .html; for a PDF, print the .html from a browser")
	}
	rules, encounter, err := c.load(console)
	if err != nil {
		return err
	}
	write := handout.Markdown
	if c.HTML || strings.HasPrefix(extension, ".htm") {
		write = handout.HTML
	}
	text, err := write(rules, handout.Options{OnlyChanges: c.Changes, Encounter: encounter})
	if err != nil {
		return err
	}
	if c.Output == "" {
		console.Out.Lines(text)
		return nil
	}
	if err := c.export(c.Output, []byte(text)); err != nil {
		return err
	}
	console.Out.Printf("wrote %s\n", c.Output)
	return nil
}

// load gives the rules, and the encounter if the first argument names one.
func (c *handoutCommand) load(console *term.Console) (*interpreter.Ruleset, *interpreter.Encounter, error) {
	loader := interpreter.Loader{Disk: true, Set: c.Set}
	if inspect.SortOf(loader, c.Rules[0]) != inspect.EncounterFile {
		rules, err := loader.Load(c.Rules...)
		return rules, nil, err
	}
	encounter, err := (&encounterArgs{Encounter: c.Rules[0], Rules: c.Rules[1:], Set: c.Set}).open(console)
	if err != nil {
		return nil, nil, err
	}
	return encounter.Ruleset(), encounter, nil
}
