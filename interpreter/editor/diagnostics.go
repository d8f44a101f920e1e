package editor

import (
	"fmt"
	"path"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

// A Diagnostic is a mistake or a warning, as editors and all of Clinch's JSON give it. Its lines and columns count from 1, in
// characters, and the end is just past it. Its Range is the same place as an editor counts it.
type Diagnostic struct {
	File      string       `json:"file"` // a shipped file's starts with "@"
	Line      int          `json:"line,omitempty"`
	Column    int          `json:"column,omitempty"`
	EndLine   int          `json:"endLine,omitempty"`
	EndColumn int          `json:"endColumn,omitempty"`
	Warning   bool         `json:"warning"`
	Message   string       `json:"message"`
	Hint      string       `json:"hint,omitempty"`
	Notes     []Diagnostic `json:"notes,omitempty"` // other places that have to do with it
	Range
}

// Describe converts problems to Diagnostics, sorted and without repeats.
func Describe(problems dsl.Diagnostics) []Diagnostic {
	list := []Diagnostic{}
	for _, problem := range problems.Sorted() {
		d := diagnosticAt(problem.Span, problem.Message)
		d.Warning, d.Hint = problem.Warning, problem.Hint
		for _, note := range problem.Notes {
			if note.Span.Source != nil {
				d.Notes = append(d.Notes, diagnosticAt(note.Span, note.Message))
			}
		}
		list = append(list, d)
	}
	return list
}

func diagnosticAt(span dsl.Span, message string) Diagnostic {
	if span.Source == nil {
		return Diagnostic{Message: message}
	}
	end := span.Source.Span(span.End, span.End)
	return Diagnostic{
		File: span.Source.Name, Line: span.Line(), Column: span.Column(), EndLine: end.Line(), EndColumn: end.Column(),
		Message: message, Range: rangeOf(span),
	}
}

// Diagnostics are the mistakes in the file and its tests, and its warnings. A mistake in another file is shown where
// this one causes it. The rest of those make one more entry, since they too keep the rules from loading.
func (d *Document) Diagnostics() []Diagnostic {
	problems := slices.Clone(d.problems)
	if d.checked.Program != nil {
		inTests := slices.DeleteFunc(slices.Clone(d.inTests), func(problem *dsl.Diagnostic) bool { return problem.Span.Source != d.source })
		problems = slices.Concat(problems, inTests, d.checked.Warnings())
	}
	var here, elsewhere dsl.Diagnostics
	for _, problem := range problems {
		cause := slices.IndexFunc(problem.Notes, func(note dsl.Note) bool { return d.isOwn(note.Span.Source) })
		switch {
		case d.isOwn(problem.Span.Source):
			here = append(here, problem)
		case cause >= 0:
			here = append(here, relocated(problem, problem.Notes[cause].Span))
		case !problem.Warning:
			elsewhere = append(elsewhere, problem)
		}
	}
	if len(elsewhere) > 0 {
		first := relocated(elsewhere.Sorted()[0], d.loadSite(elsewhere.Sorted()[0].Span.Source))
		if len(elsewhere) > 1 {
			first.Message += fmt.Sprintf(" (and %d more in other files)", len(elsewhere)-1)
		}
		here = append(here, first)
	}
	return Describe(here)
}

// relocated returns a copy of a diagnostic in another file, to show at a place in this one.
func relocated(problem *dsl.Diagnostic, to dsl.Span) *dsl.Diagnostic {
	shown := &dsl.Diagnostic{Span: to, Warning: problem.Warning, Message: problem.Message, Hint: problem.Hint}
	if from := problem.Span; from.Source != nil {
		shown.Message = fmt.Sprintf("in %s, line %d: %s", path.Base(from.Source.Name), from.Line(), problem.Message)
		shown.WithNote(from, "it is found here")
	}
	return shown
}

// loadSite returns the path after the "extends" or "include" that loads source, or else the document's start.
func (d *Document) loadSite(source *dsl.Source) dsl.Span {
	for _, name := range d.loads() {
		if source != nil && d.folders.same(beside(d.source.Name, name.Text), source.Name) {
			return name.Span
		}
	}
	return d.source.Span(0, 0)
}

// loads are the names after extends and include.
func (d *Document) loads() (names []dsl.Name) {
	for _, decl := range d.parsed.Decls {
		if head := decl.Header(); head.Keyword == "extends" || head.Keyword == "include" {
			names = append(names, head.Name)
		}
	}
	return names
}
