package main

import (
	"fmt"

	"github.com/clinch-rules/clinch/cmd/internal/rulefiles"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
)

type checkCommand struct {
	Files []string `arg:"" sep:"none" help:"Rulesets, house rules, encounters or folders."`
	Set   []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a threshold another value."`
	jsonFlag
}

func (c *checkCommand) Help() string {
	return `Each file is checked on its own, with its tests. One that has neither "extends" nor "play" is stacked on the rules named before it. Warnings point out what can have no effect, and don't fail the check.

Examples:

	clinch check ours.rules fight.yaml
	clinch check gurps tweak.rules`
}

func (c *checkCommand) Run(console *term.Console) error {
	names, err := rulefiles.Expand(c.Files)
	if err != nil {
		return err
	}
	report := problemReport{Problems: []problemJSON{}}
	for _, result := range rulefiles.Check(names, c.Set) {
		fresh := report.add(result.Problems)
		if c.JSON {
			continue
		}
		if console.Err.Error(fresh); result.Problems.Err() == nil {
			console.Out.Printf("%s: %s\n", result.Name, term.Green.Of("no errors"))
		}
	}
	if c.JSON {
		err = console.Out.JSON(report)
	} else if len(report.Problems) > 0 {
		console.Err.Printf("%s, %s\n", term.Count(report.Errors, "error"), term.Count(report.Warnings, "warning"))
	}
	if err == nil && report.Errors > 0 {
		return errReported
	}
	return err
}

// A problemReport gathers diagnostics, each once, though several files load the one at fault.
type problemReport struct {
	Errors   int           `json:"errors"`
	Warnings int           `json:"warnings"`
	Problems []problemJSON `json:"problems"`
	seen     map[string]bool
}

type problemJSON struct {
	File    string        `json:"file,omitempty"`
	Line    int           `json:"line,omitempty"`
	Column  int           `json:"column,omitempty"`
	Warning bool          `json:"warning,omitempty"`
	Message string        `json:"message"`
	Hint    string        `json:"hint,omitempty"`
	Notes   []problemJSON `json:"notes,omitempty"`
}

func problemAt(span dsl.Span, message string) problemJSON {
	problem := problemJSON{Line: span.Line(), Column: span.Column(), Message: message}
	if span.Source != nil {
		problem.File = span.Source.Name
	}
	return problem
}

// add gives those of the problems that are new.
func (r *problemReport) add(problems dsl.Diagnostics) (fresh dsl.Diagnostics) {
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	for _, d := range problems.Sorted() {
		identity := fmt.Sprint(d.Span, d.Message)
		if r.seen[identity] {
			continue
		}
		problem := problemAt(d.Span, d.Message)
		problem.Warning, problem.Hint = d.Warning, d.Hint
		for _, note := range d.Notes {
			problem.Notes = append(problem.Notes, problemAt(note.Span, note.Message))
		}
		if d.Warning {
			r.Warnings++
		} else {
			r.Errors++
		}
		r.seen[identity], r.Problems, fresh = true, append(r.Problems, problem), append(fresh, d)
	}
	return fresh
}
