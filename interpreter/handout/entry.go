package handout

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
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
	play
	defeat
	forbid
	choice
	stacking
	threshold
	table
	// Each of these has a card, as the home of other entries.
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
	minor    bool   // it is printed only as a house rule's change
	replaced *entry // what a house rule put it in place of
}

// A place identifies an entry in any book that has its file.
type place struct {
	file   string
	offset int
}

func (e *entry) place() place { return place{e.span.Source.Name, e.span.Start} }

// add makes the entry of a declaration, which it tells by its own comment or else by its own line.
func (b *book) add(k kind, home string, d program.Decl) *entry {
	e := &entry{row: row{Name: title(d.Name)}, kind: k, name: d.Name, home: home, label: labels[k], doc: prose(d.Doc), span: d.Span}
	b.trace(e)
	// A replacement with no comment inherits that of what it replaced, which need not be true of it.
	if e.doc != "" && strings.ReplaceAll(e.doc, "#", "") == strings.ReplaceAll(commentAbove(d.Span), "#", "") {
		e.Text = e.doc
	} else {
		e.Code, e.Was = e.lines(), originally(e.doc)
	}
	b.under[home], b.named[[2]string{home, d.Name}], b.at[e.place()] = append(b.under[home], e), e, e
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

// lines is the entry's source, after that of what it replaced if it builds on that. A card's parts speak for themselves.
func (e *entry) lines() string {
	text := e.span.Text()
	if e.kind == maneuver || e.kind == family {
		text, _, _ = strings.Cut(text, "{")
	}
	var lines []string
	if e.replaced != nil && (slices.Contains(names.FindAllString(text, -1), "previous") || e.kind == modifier && e.doc == "") {
		lines = append(lines, e.replaced.lines())
	}
	for line := range strings.Lines(text) {
		if line = prose(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// commentAbove joins the lines of comment that stand directly over a span.
func commentAbove(span dsl.Span) string {
	var comment string
	before := span.Source.Text[:span.Start]
	for end := strings.LastIndexByte(before, '\n'); end >= 0; {
		start := strings.LastIndexByte(before[:end], '\n')
		line, isComment := strings.CutPrefix(strings.TrimSpace(before[start+1:end]), "#")
		if !isComment {
			break
		}
		comment, end = line+" "+comment, start
	}
	return prose(comment)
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
		switch f := x.Function; {
		case x.Op != program.Call || b.Linked.Hidden[f.Name]:
		case f.Kind == program.Threshold:
			e.note(b.number(f.Name))
		case f.Kind == program.Table || len(f.Modifiers) > 0:
			e.note("see " + title(f.Name))
		}
		return true
	}})
}

func (b *book) number(threshold string) string {
	return words(threshold) + " " + minus(b.numbers[threshold])
}

var (
	signs     = map[program.ModifierKind]string{program.MinusDice: "-", program.Times: "×", program.AtMost: "max ", program.AtLeast: "min "}
	roundings = map[program.Op]string{
		program.Floor: "rounded down", program.Ceil: "rounded up", program.Trunc: "rounded toward zero", program.Round: "rounded",
	}
)

func (b *book) addModifier(home string, m *program.Applied) *entry {
	e := b.add(modifier, home, m.Decl)
	b.declared[m.Name] = e
	e.cite(b, func(v program.Visitor) { v.Exprs(m.When) })
	if m.BestAndWorst {
		e.note("stacks as " + words(m.Stacking))
	}
	sign, amount := signs[m.Kind], b.value(m.Amount)
	_, fixed := b.constant(m.Amount)
	if m.Kind == program.Times && (!fixed || strings.ContainsAny(amount, "./")) {
		e.note(roundings[m.Round])
	}
	if !fixed {
		e.Value, e.Code = "varies", cmp.Or(e.Code, strings.ReplaceAll(minus(sign+amount), "*", "×"))
	} else if sign == "" && !strings.HasPrefix(amount, "-") {
		e.Value = "+" + amount
	} else {
		e.Value = minus(sign + amount)
	}
	return e
}

// value spells an expression's value or, if that depends on the fight, its source with the thresholds filled in.
func (b *book) value(e *program.Expr) string {
	if value, fixed := b.constant(e); fixed {
		return e.Type.Format(value)
	}
	return b.withNumbers(dsl.Printable(core.OneLine(e.Span)))
}

var names = regexp.MustCompile(`\.?[\pL_][\pL\pN_]*`) // a field keeps its dot, and so is never taken for a threshold

func (b *book) withNumbers(source string) string {
	return names.ReplaceAllStringFunc(source, func(name string) string {
		number := cmp.Or(b.numbers[name], name)
		if strings.ContainsAny(number, "+-/ ") {
			return "(" + number + ")"
		}
		return number
	})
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
