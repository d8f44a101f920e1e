package dsl

import (
	"reflect"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// Parse reads a file. The File is never nil, and holds every declaration that has no mistake.
func Parse(source *Source) (*File, Diagnostics) {
	file := &File{Span: source.Span(0, len(source.Text))}
	p := newParser(source)
	for p.take("\n"); !p.Peek().EOF() && !p.givenUp(); p.take("\n") {
		if p.take("}") {
			p.report(Errorf(spanOf(p.behind(1)), `this "}" has no "{" to close`).WithHint(`take it out, or add the missing "{" above`))
			continue
		}
		head, reported := p.guessHead(), len(p.diagnostics)
		var decl Decl
		p.item(func() {
			decl = p.declaration()
			p.refuseBefore(decl)
		})
		if len(p.diagnostics) == reported && p.adopt(decl) {
			file.Decls = append(file.Decls, decl)
		} else {
			head.Source, head.Name.Source = source, source
			file.Broken = append(file.Broken, head)
		}
	}
	return file, p.diagnostics.Sorted()
}

// ParseExpr reads a source that is one expression. With a mistake it gives nil.
func ParseExpr(source *Source) (Expr, Diagnostics) {
	return parseAll(source, "", (*parser).expr)
}

// ParseAction reads an action as it is typed on the command line or at the prompt. With a mistake it gives nil.
func ParseAction(source *Source) (*Action, Diagnostics) {
	return parseAll(source, "action", func(p *parser) *Action {
		action := p.action()
		action.Rolling = p.totals()
		action.Span = p.since(action.Start)
		return action
	})
}

// ParseTacticLine reads one line of a tactic: a *TacticLine or a *Choose. With a mistake it gives nil.
func ParseTacticLine(source *Source) (Part, Diagnostics) {
	return parseAll(source, "line", (*parser).tacticLine)
}

func parseAll[T Node](source *Source, form string, read func(*parser) T) (T, Diagnostics) {
	var node, none T
	p := newParser(source)
	p.form = form
	if len(p.diagnostics) == 0 && p.attempt(func() {
		node = read(p)
		if p.take("\n"); !p.Peek().EOF() {
			panic(expected(""))
		}
	}) && p.adopt(node) {
		return node, nil
	}
	return none, p.diagnostics
}

// A parser reads lines and blocks, and after a mistake carries on with the next line.
type parser struct {
	cursor
	source      *Source
	diagnostics Diagnostics
	form        string // the key in examples for the line being read
	indent      int    // of the line being read
	blocks      int    // how many are open
	unclosed    int    // how many more { than } are still to be accounted for
	inTest      bool
}

func newParser(source *Source) *parser {
	p := &parser{source: source}
	text := source.Text
	if len(text) > limits.FileBytes {
		text, p.diagnostics = "", Diagnostics{tooLarge(source.Name)}
	}
	tokens := joinLines(scan(text, 0))
	for i := range tokens {
		switch tokens[i].Value {
		case "{":
			p.unclosed++
		case "}":
			p.unclosed--
		}
	}
	p.cursor = newCursor(tokens)
	return p
}

func (p *parser) givenUp() bool { return len(p.diagnostics) > limits.Diagnostics }

func (p *parser) report(d *Diagnostic) {
	d.Span.Source = p.source
	p.diagnostics = append(p.diagnostics, d)
}

// doc is the comment on the lines directly above the next token, if that starts a line.
func (p *parser) doc() string {
	var lines []string
	above := strings.TrimRightFunc(p.source.Text[:p.here()], isBlank)
	for {
		ended := strings.TrimSuffix(strings.TrimSuffix(above, "\n"), "\r")
		if ended == above {
			break
		}
		start := strings.LastIndexAny(ended, "\r\n") + 1
		line := strings.TrimFunc(ended[start:], isBlank)
		if !strings.HasPrefix(line, "#") {
			break
		}
		lines = append(lines, strings.TrimFunc(strings.TrimLeft(line, "#"), isBlank))
		above = ended[:start]
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// adopt points every Span in a finished node to the source, and refuses expressions that are too deep:
// a long chain of operators is read by a loop, but every later stage recurses on it.
func (p *parser) adopt(node Node) bool {
	return p.attempt(func() { setSource(reflect.ValueOf(node), p.source, 0) })
}

func setSource(v reflect.Value, source *Source, depth int) {
	switch v.Kind() {
	case reflect.Interface:
		if v.Type() == exprType && !v.IsNil() {
			if depth++; depth > limits.Nesting+1 {
				panic(tooDeep(v.Interface().(Expr).Where()))
			}
		}
		setSource(v.Elem(), source, depth)
	case reflect.Pointer:
		if v.Type() != ratType {
			setSource(v.Elem(), source, depth)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			setSource(v.Index(i), source, depth)
		}
	case reflect.Struct:
		if v.Type() == spanType {
			if span := v.Addr().Interface().(*Span); *span != (Span{}) {
				span.Source = source
			}
			return
		}
		for i := range v.NumField() {
			setSource(v.Field(i), source, depth)
		}
	}
}
