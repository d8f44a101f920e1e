package dsl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// A Diagnostic is a mistake, or a warning, with its place and a way to mend it.
type Diagnostic struct {
	Span          Span
	Warning       bool
	Message, Hint string
	Notes         []Note
}

// A Note points to another place that has to do with a Diagnostic.
type Note struct {
	Span    Span
	Message string
}

// Errorf makes a Diagnostic.
func Errorf(span Span, format string, args ...any) *Diagnostic {
	return &Diagnostic{Span: span, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint, and returns d.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithNote adds a note, and returns d.
func (d *Diagnostic) WithNote(span Span, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{span, fmt.Sprintf(format, args...)})
	return d
}

// WithSuggestion hints at the candidate that name nearly matches, if there is one, and returns d.
func (d *Diagnostic) WithSuggestion(name string, candidates []string) *Diagnostic {
	if near := Suggest(name, candidates); near != "" {
		d.WithHint("did you mean %q?", near)
	}
	return d
}

// Error is "file:line:column: message", the source line underlined, the hint and the notes, all safe for a terminal.
func (d *Diagnostic) Error() string {
	message := d.Message
	if d.Warning {
		message = "warning: " + message
	}
	lines := cite(d.Span, message)
	if d.Hint != "" {
		lines = append(lines, "  hint: "+Printable(d.Hint))
	}
	for _, note := range d.Notes {
		lines = append(lines, cite(note.Span, "note: "+note.Message)...)
	}
	return strings.Join(lines, "\n")
}

// A long source line is shown only this many characters before and after the start of a span.
const shownBefore, shownAfter = 80, 80

// cite returns the lines that show one message: its place and text, the source line, and the underline.
func cite(span Span, message string) []string {
	if span.Source == nil {
		return []string{Printable(message)}
	}
	lines := []string{Printable(span.String() + ": " + message)}
	span = span.clamped()
	before := []rune(strings.TrimLeft(span.lineBefore(), " \t"))
	after := []rune(lex.RestOfLine(span.Source.Text[span.Start:]))
	if len(before)+len(after) == 0 {
		return lines
	}
	if len(before) > shownBefore {
		before = append([]rune("..."), before[len(before)-shownBefore:]...)
	}
	if len(after) > shownAfter {
		after = append(after[:shownAfter], []rune("...")...)
	}
	marked := after[:min(len(after), len([]rune(span.Text())))]
	return append(lines,
		"    "+Printable(string(before)+string(after)),
		"    "+strings.Repeat(" ", cells(before))+strings.Repeat("^", max(1, cells(marked))))
}

// cells is how wide the text is in a terminal.
func cells(text []rune) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}

// Diagnostics are everything that was found in one run.
type Diagnostics []*Diagnostic

// Err is nil when there are only warnings, and otherwise the Sorted list.
func (list Diagnostics) Err() error {
	if slices.ContainsFunc(list, func(d *Diagnostic) bool { return !d.Warning }) {
		return list.Sorted()
	}
	return nil
}

// Sorted is a copy without repeats, by file in order of first mention and then by place. Past limits.Diagnostics,
// warnings give way to errors and a last entry says that there are more.
func (list Diagnostics) Sorted() Diagnostics {
	type identity struct {
		file, start int
		message     string
	}
	files := map[*Source]int{}
	seen := map[identity]bool{}
	var errors, warnings Diagnostics
	for _, d := range list {
		if _, known := files[d.Span.Source]; !known {
			files[d.Span.Source] = len(files)
		}
		id := identity{files[d.Span.Source], d.Span.Start, d.Message}
		switch {
		case seen[id]:
		case d.Warning:
			warnings = append(warnings, d)
		default:
			errors = append(errors, d)
		}
		seen[id] = true
	}
	byPlace := func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(files[a.Span.Source], files[b.Span.Source]), cmp.Compare(a.Span.Start, b.Span.Start))
	}
	slices.SortStableFunc(errors, byPlace)
	all := slices.Concat(errors, warnings)
	kept := all[:min(len(all), limits.Diagnostics)]
	slices.SortStableFunc(kept, byPlace)
	if len(kept) < len(all) {
		more := Errorf(Span{}, "there are more: only the first %d are shown", limits.Diagnostics)
		more.Warning = all[len(kept)].Warning
		return append(kept, more)
	}
	return kept
}

// Error shows each of the Sorted list.
func (list Diagnostics) Error() string {
	var texts []string
	for _, d := range list.Sorted() {
		texts = append(texts, d.Error())
	}
	return strings.Join(texts, "\n")
}

// Unwrap lets errors.As find the first *Diagnostic.
func (list Diagnostics) Unwrap() []error {
	errs := make([]error, len(list))
	for i, d := range list {
		errs[i] = d
	}
	return errs
}

// Problems returns any error as diagnostics, and nil for none.
func Problems(err error) Diagnostics {
	if problems, ok := errors.AsType[Diagnostics](err); ok || err == nil {
		return problems
	}
	if problem, ok := errors.AsType[*Diagnostic](err); ok {
		return Diagnostics{problem}
	}
	return Diagnostics{Errorf(Span{}, "%v", err)}
}
