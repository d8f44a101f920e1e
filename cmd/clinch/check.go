package main

import (
	"fmt"

	"github.com/clinch-rules/clinch/cmd/internal/rulefiles"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/editor"
)

type checkCommand struct {
	Files []string `arg:"" sep:"none" help:"Rulesets, house rules, encounters or folders."`
	Set   []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a threshold another value."`
	jsonFlag
}

func (c *checkCommand) Help() string {
	return `Each file is checked on its own, with its tests. One that has neither "extends" nor "play" is stacked on the rules
named before it. Warnings point out what can have no effect, and don't fail the check.

Examples:

	clinch check ours.rules fight.yaml
	clinch check gurps tweak.rules`
}

func (c *checkCommand) Run(console *term.Console) error {
	names, err := rulefiles.Expand(c.Files)
	if err != nil {
		return err
	}
	report := newProblemReport()
	for _, result := range rulefiles.Check(names, c.Set) {
		fresh := report.add(result.Problems)
		if c.JSON {
			continue
		}
		console.Err.Error(fresh)
		if result.Problems.Err() == nil {
			console.Out.Printf("%s: %s\n", result.Name, term.Green.Of("no errors"))
		}
	}
	if !c.JSON && len(report.Problems) > 0 {
		console.Err.Printf("%s, %s\n", term.Count(report.Errors, "error"), term.Count(report.Warnings, "warning"))
	}
	return c.conclude(console.Out, report, report.Errors == 0)
}

// A problemReport collects diagnostics without repeats, since several of the files may load the one at fault.
type problemReport struct {
	Errors   int                 `json:"errors"`
	Warnings int                 `json:"warnings"`
	Problems []editor.Diagnostic `json:"problems"`
	seen     map[string]bool
}

func newProblemReport() *problemReport {
	return &problemReport{Problems: []editor.Diagnostic{}, seen: map[string]bool{}}
}

// add records the problems that are new, and returns them.
func (r *problemReport) add(problems dsl.Diagnostics) (fresh dsl.Diagnostics) {
	for _, d := range problems.Sorted() {
		identity := fmt.Sprint(d.Span, d.Message)
		if r.seen[identity] {
			continue
		}
		if d.Warning {
			r.Warnings++
		} else {
			r.Errors++
		}
		r.seen[identity] = true
		fresh = append(fresh, d)
	}
	r.Problems = append(r.Problems, editor.Describe(fresh)...)
	return fresh
}
