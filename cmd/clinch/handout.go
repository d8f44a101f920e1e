package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/handout"
)

type handoutCommand struct {
	rulesArgs
	HTML    bool   `name:"html" help:"Write a page to print, instead of Markdown."`
	Changes bool   `help:"Give only what the house rules change."`
	Output  string `short:"o" placeholder:"FILE" help:"Write to a .md or .html file, replacing any that is there."`
}

func (c *handoutCommand) Help() string {
	return `Comments in the rules become the handout's text. A house rule's handout leads with what differs from its base.

Examples:

	clinch handout gurps -o gurps.html
	clinch handout ours.rules --changes`
}

func (c *handoutCommand) Run(console *term.Console) error {
	// Any other ending is more likely a slip that would overwrite the rules themselves.
	extension := strings.ToLower(filepath.Ext(c.Output))
	if c.Output != "" && !slices.Contains([]string{".md", ".markdown", ".txt", ".html", ".htm"}, extension) {
		return usagef("--output takes a file that ends in .md or .html; for a PDF, print the .html from a browser")
	}
	rules, err := c.load()
	if err != nil {
		return err
	}
	write := handout.Markdown
	if c.HTML || strings.HasPrefix(extension, ".htm") {
		write = handout.HTML
	}
	text, err := write(rules, handout.Options{OnlyChanges: c.Changes})
	if err != nil {
		return err
	}
	if c.Output == "" {
		console.Out.Lines(text)
		return nil
	}
	if err := term.WriteFile(c.Output, []byte(text)); err != nil {
		return err
	}
	console.Out.Printf("wrote %s\n", c.Output)
	return nil
}
