package main

import (
	"fmt"

	"github.com/clinch-rules/clinch/cmd/internal/rulefiles"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
)

type fmtCommand struct {
	Files []string `arg:"" sep:"none" help:"Rules files, or folders of them."`
	Check bool     `help:"Change nothing: list the files that would change, and fail if there are any."`
	jsonFlag
}

func (c *fmtCommand) Help() string {
	return `Comments, line breaks and line endings are kept. A file with a mistake is left as it is.

Examples:

	clinch fmt ours.rules
	clinch fmt --check .`
}

func (c *fmtCommand) Run(console *term.Console) error {
	paths, err := rulefiles.Expand(c.Files)
	if err != nil {
		return err
	}
	changed, report := []string{}, newProblemReport()
	for _, path := range paths {
		differs, err := c.format(path)
		if differs {
			changed = append(changed, path)
		}
		report.add(dsl.Problems(err))
		switch {
		case c.JSON:
		case err != nil:
			console.Err.Error(err)
		case differs && c.Check:
			console.Out.Printf("%s is not formatted\n", path)
		case differs:
			console.Out.Printf("formatted %s\n", path)
		}
	}
	ok := report.Errors == 0 && !(c.Check && len(changed) > 0)
	return c.conclude(console.Out, map[string]any{"changed": changed, "problems": report.Problems}, ok)
}

func (c *fmtCommand) format(path string) (differs bool, err error) {
	if _, shipped := rulefiles.Shipped(path); shipped || rulefiles.IsEncounter(path) {
		return false, fmt.Errorf("cannot format %s: name a .rules file of your own, or a folder", path)
	}
	return rulefiles.Format(path, !c.Check)
}
