package term

import (
	"errors"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

// Error prints an error, or warnings. A mistake in a file comes with its source line.
func (w *Writer) Error(err error) {
	problems, ok := err.(dsl.Diagnostics)
	if problem, one := err.(*dsl.Diagnostic); one {
		problems, ok = dsl.Diagnostics{problem}, true
	}
	if !ok {
		w.problem(Red, err.Error(), !errors.As(err, new(*dsl.Diagnostic)))
	}
	if refusal, ok := errors.AsType[*interpreter.Refusal](err); ok && refusal.Place != "" {
		w.Println(Dim.Of("  rule: " + refusal.By + " (" + refusal.Place + ")"))
	}
	for _, problem := range problems.Sorted() {
		style := Red
		if problem.Warning {
			style = Yellow
		}
		w.problem(style, problem.Error(), false)
	}
}

// problem wraps only on a screen, so that in a log a message stays one line that can be searched for.
func (w *Writer) problem(style Style, text string, wrap bool) {
	first, rest, _ := strings.Cut(text, "\n")
	if wrap && w.Terminal {
		w.Wrap("", "  ", style.Of(first))
	} else {
		w.Println(style.Of(first))
	}
	w.Lines(rest)
}

var eventStyles = map[explain.Kind]Style{
	explain.Round: Cyan, explain.Phase: Dim, explain.Action: Bold, explain.Lapse: Yellow, explain.Score: Dim,
	explain.Modifier: Dim, explain.Outcome: Green, explain.Say: Yellow, explain.Defeat: Red,
}

// Account prints the lines of a GM's account.
func (w *Writer) Account(lines []explain.Line) {
	for _, line := range lines {
		indent, text := strings.Repeat("  ", line.Depth), line.Text
		if line.Kind == explain.Round {
			w.Println()
		}
		if line.Place != "" {
			text += "  (" + line.Place + ")"
		}
		w.Wrap(indent, indent+"    ", eventStyles[line.Kind].Of(text))
	}
}
