package handout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A kind says where an entry is printed. Within a card, the kinds come in this order.
type kind int

const (
	requirement kind = iota
	option
	step
	modifier
	outcome
	rule
	term
	amendment
	play
	defeat
	forbid
	choice
	stacking
	threshold
	table
	// Each of these has a card of its own, on which other entries are printed.
	family
	maneuver
	score // one with modifiers
)

var labels = map[kind]string{requirement: "Only if", option: "Options", step: "Steps", outcome: "Outcomes", rule: "Afterward"}

// An entry is one declaration, or one part of one, as players read it.
type entry struct {
	row
	kind     kind
	name     string
	home     string // the name of the card that it is on, or ""
	label    string // of its group on that card
	doc      string
	span     dsl.Span
	minor    bool   // it is left out of the full rules, and printed only if a house rule changes it
	replaced *entry // what a house rule put it in place of
}

// A place identifies an entry in any book that has its file.
type place struct {
	file   string
	offset int
}

func (e *entry) place() place { return place{e.span.Source.Name, e.span.Start} }

// add makes the entry of a declaration. Its text is the declaration's own comment or, without one, its source.
func (b *book) add(k kind, home string, d program.Decl) *entry {
	e := &entry{row: row{Name: title(d.Name)}, kind: k, name: d.Name, home: home, label: labels[k], doc: prose(d.Doc), span: d.Span}
	b.trace(e)
	// A replacement with no comment inherits that of what it replaced, which need not be true of it.
	if e.doc != "" && e.doc == commentAbove(d.Span) {
		e.Text = e.doc
	} else {
		e.Code, e.Was = e.lines(), originally(e.doc)
	}
	b.named[[2]string{home, d.Name}], b.at[e.place()] = e, e
	if !d.Hidden {
		b.under[home] = append(b.under[home], e)
	}
	return e
}

// addDeclared is add for a whole declaration, which may be reached more than once from one home.
func (b *book) addDeclared(k kind, home string, d program.Decl) *entry {
	if e := b.named[[2]string{home, d.Name}]; e != nil && e.span == d.Span {
		return e
	}
	b.declared[d.Name] = b.add(k, home, d)
	return b.declared[d.Name]
}

// lines is the entry's source, after the source of what it replaced if it builds on that. For a maneuver or a family it is
// only the header, since their parts have entries of their own.
func (e *entry) lines() string {
	text := e.span.Text()
	if e.kind == maneuver || e.kind == family {
		text, _, _ = strings.Cut(text, "{")
	}
	var lines []string
	if e.replaced != nil && (slices.Contains(names().FindAllString(text, -1), "previous") || e.kind == modifier && e.doc == "") {
		lines = append(lines, e.replaced.lines())
	}
	for line := range strings.Lines(text) {
		if line = prose(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// commentAbove is the comment directly above the line on which a span starts.
func commentAbove(span dsl.Span) string {
	span.Start = span.Source.Offset(span.Line(), 1)
	return prose(span.CommentAbove())
}

func originally(doc string) string {
	if doc == "" {
		return ""
	}
	return "Originally: " + doc
}

func (e *entry) note(text string) {
	if text != "" && !slices.Contains(e.Notes, text) {
		e.Notes = append(e.Notes, text)
	}
}

// cite notes the present value of each threshold that a walk meets, and points to each score and table.
func (e *entry) cite(b *book, walk func(program.Visitor)) {
	walk(program.Visitor{OnExpr: func(x *program.Expr) bool {
		f := x.Function
		switch {
		case x.Op != program.Call || b.Linked.Hidden[f.Name]:
		case f.Kind == program.Threshold:
			e.note(b.number(f.Name))
		case f.Kind == program.Table || len(f.Modifiers) > 0:
			e.note("see " + title(f.Name))
		}
		return true
	}})
}

func minus(number string) string { return strings.ReplaceAll(number, "-", "−") }

// prose puts users' text on one line, without control characters.
func prose(text string) string { return dsl.Printable(strings.Join(strings.Fields(text), " ")) }

func words(name string) string { return prose(dsl.Words(name)) }

func title(name string) string {
	text := words(strings.Replace(name, ".", ": ", 1))
	if first, size := utf8.DecodeRuneInString(text); size > 0 {
		return string(unicode.ToUpper(first)) + text[size:]
	}
	return ""
}
