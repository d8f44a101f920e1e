package dsl

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl/limits"
)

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
		if read(); !p.atItemEnd() && p.behind(1).Type != newlineToken {
			panic(expected(""))
		}
	}) {
		p.skipItem(indent)
	}
}

// atItemEnd reports whether the line ends here or, in a block, goes on with what can only be another item.
// It passes over the comma between two rows.
func (p *parser) atItemEnd() bool {
	switch word, next := p.Peek(), p.ahead(1); {
	case p.atLineEnd():
		return true
	case p.blocks == 0:
		return false
	case p.form == "row":
		// A key with a sign needs the comma: without it, the sign has been read as part of the value before.
		return p.take(",") || (word.Type == numberToken || word.Type == wordToken) && isOneOf(next, ":", "..", "..<", ",", "/", ".")
	case word.Type != wordToken || p.touching():
		return false
	case p.form == "field" || p.form == "while":
		return word.Value == "while" || isOneOf(next, "=", ":")
	case p.form == "line" || p.form == "choose" || p.form == "member":
		return false
	default:
		return opensItem(word.Value) && next.Type == wordToken || word.Value == "say" && next.Type == stringToken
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
		case p.at("{") || blockOptional && p.atItemEnd() && !p.lacksBrace():
		case blockOptional && !p.atLineEnd():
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

// lacksBrace reports whether indented lines follow this one, in a file that has a "}" too many.
func (p *parser) lacksBrace() bool {
	defer p.LoadCheckpoint(p.MakeCheckpoint())
	return p.unclosed < 0 && p.take("\n") && len(p.margin()) > p.indent
}

// block reads "{", items and "}". When the file lacks a "}", indentation tells which block it belonged to.
func (p *parser) block(read func()) {
	p.enterBlock()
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

func (p *parser) enterBlock() {
	if p.blocks++; p.blocks > limits.Nesting {
		panic(tooDeep(spanOf(p.Peek())))
	}
}

// blockOf reads a block whose lines are all of one sort.
func blockOf[T any](p *parser, read func() T) []T {
	var items []T
	p.block(func() { items = append(items, read()) })
	return items
}
