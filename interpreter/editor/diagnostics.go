package editor

import (
	"fmt"
	"path"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

// A Diagnostic is a mistake or a warning, at a place in the document.
type Diagnostic struct {
	Range
	Warning bool   `json:"warning"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	Notes   []Note `json:"notes,omitempty"`
}

// A Note points to another place that has to do with a Diagnostic.
type Note struct {
	Location
	Message string `json:"message"`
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
	list := []Diagnostic{}
	for _, problem := range here.Sorted() {
		list = append(list, export(problem))
	}
	return list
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

func export(problem *dsl.Diagnostic) Diagnostic {
	out := Diagnostic{Warning: problem.Warning, Message: problem.Message, Hint: problem.Hint}
	if problem.Span.Source != nil {
		out.Range = rangeOf(problem.Span)
	}
	for _, note := range problem.Notes {
		if note.Span.Source != nil {
			out.Notes = append(out.Notes, Note{locate(note.Span), note.Message})
		}
	}
	return out
}
