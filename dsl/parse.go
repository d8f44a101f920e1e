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

// attempt reports the mistake, if read meets one.
func (p *parser) attempt(read func()) bool {
	blocks := p.blocks
	err := catch(read)
	p.depth, p.blocks = 0, blocks
	if err != nil && err != errReported {
		p.report(p.explain(err, examples[p.form]))
	}
	return err == nil
}

// errReported abandons a line whose mistake is on record.
var errReported error = &Diagnostic{}

// item reads one declaration, part or statement, to the end of its line.
func (p *parser) item(read func()) {
	if p.behind(1).Type == newlineToken {
		p.indent = len(p.margin())
	}
	indent := p.indent
	if !p.attempt(func() {
		if read(); !p.atLineEnd() && p.behind(1).Type != newlineToken {
			panic(expected(""))
		}
	}) {
		p.skipItem(indent)
	}
}

// margin is the blank space before the next token.
func (p *parser) margin() string {
	before := p.source.Text[:p.here()]
	return before[len(strings.TrimRightFunc(before, isBlank)):]
}

// skipItem passes over the rest of a line that went wrong, with its blocks and the lines indented under it.
func (p *parser) skipItem(indent int) {
	for depth, indented := 0, false; !p.Peek().EOF(); {
		switch p.Peek().Value {
		case "{":
			depth++
		case "}":
			if depth == 0 {
				return
			}
			depth--
		}
		if p.Next().Type != newlineToken {
			continue
		}
		switch margin := len(p.margin()); {
		case margin > indent && (depth > 0 || indent > 0 || !p.atDeclaration()):
			indented = true
		case depth == 0 && indented && margin == indent && p.unclosed < 0 && p.take("}"): // the line lacked its {
			p.unclosed++
			return
		case depth == 0:
			return
		case p.unclosed > 0 && !p.at("}"):
			p.unclosed -= depth
			return
		}
	}
}

// atDeclaration spots a line that can stand only at the top of a file.
func (p *parser) atDeclaration() bool {
	word, next := p.Peek().Value, p.ahead(1)
	return slices.Contains(topKeywords, word) && !slices.Contains(partKeywords, word) && (isPlainWord(next) || next.Type == stringToken)
}

// opening reads the line before a block. After a mistake it skips to the "{", so that the block is still checked.
func opening[T any](p *parser, g grammar[T], blockOptional bool) *T {
	node := new(T)
	if p.attempt(func() {
		node = g.read(p)
		switch {
		case p.at("{") || blockOptional && p.atLineEnd():
		case blockOptional:
			panic(expected(""))
		default:
			panic(expected(`"{"`))
		}
	}) {
		return node
	}
	for !p.at("{") {
		if p.atLineEnd() {
			panic(errReported)
		}
		p.Next()
	}
	return node
}

// block reads "{", items and "}". When the file lacks a "}", indentation tells which block it belonged to.
func (p *parser) block(read func()) {
	if p.blocks++; p.blocks > limits.Nesting {
		panic(tooDeep(spanOf(p.Peek())))
	}
	p.need("{")
	brace, indent, form, indented := spanOf(p.behind(1)), p.indent, p.form, false
	for p.take("\n"); !p.givenUp(); p.take("\n") {
		outdented := false
		if p.unclosed > 0 && p.behind(1).Type == newlineToken {
			margin := len(p.margin())
			outdented = margin < indent || margin == indent && !p.at("}") && (indented || p.atDeclaration())
			indented = margin > indent
		}
		if outdented || p.Peek().EOF() {
			p.unclosed--
			p.report(Errorf(brace, `this "{" is never closed`).WithHint(`add a "}" after the last line that belongs to it`))
			break
		}
		if p.take("}") {
			break
		}
		p.item(read)
	}
	p.blocks--
	p.indent, p.form = indent, form
}

// blockOf reads a block whose lines are all of one sort.
func blockOf[T any](p *parser, read func() T) []T {
	var items []T
	p.block(func() { items = append(items, read()) })
	return items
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
