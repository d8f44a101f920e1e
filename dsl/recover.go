package dsl

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl/internal/advice"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// recovery is the state of error recovery, which parses a failed declaration again, a line at a time, to find all its mistakes.
// The nodes that it builds are thrown away.
type recovery struct {
	indent   int // of the line being read
	lineEnd  int // the index of the line break or brace that ends the line being read
	depth    int // how many blocks are open
	unclosed int // how many more { than } the rest of the file has
}

// checkItem reports the mistakes of one declaration, part or statement and of its blocks, and moves past it.
func (p *parser) checkItem(block string) {
	if p.Behind(1).Type == lex.Newline {
		p.indent = len(p.margin())
	}
	if block == lex.TopLevel || p.lineEnd < p.Cursor() {
		p.lineEnd = p.Cursor() + lex.LabelLine(p.rest(), block)
	}
	line, indent := p.rest(), p.indent
	example := advice.ExampleFor(block, line)
	var err error
	wrongStart := advice.FirstWord(p.Reader, block, example, Suggest)
	if wrongStart != nil {
		err = diagnosticOf(wrongStart)
	} else {
		err = catch(func() { p.checkLine(block) })
	}
	if err != nil {
		p.report(p.explain(err, example))
		p.reportBadTokens()
	}
	// Even after a mistake, the block of a line whose first word is right can be checked.
	inner := lex.InnerBlock(line)
	if wrongStart == nil && p.tokens[p.lineEnd].Value == "{" && (err != nil && p.Cursor() <= p.lineEnd+1 || p.Cursor() > p.lineEnd) &&
		(line[0].Value != "amend" || inner != lex.StatementBlock) && (err == nil || block == lex.TopLevel || lex.Keywordless[block] == "") {
		if err = catch(func() { p.checkBlocks(block, inner, line[0].Value == "if") }); err != nil {
			p.report(p.explain(err, example))
		}
	}
	if err != nil {
		p.skipItem(indent)
	}
}

// checkLine parses one line with the production for its block. If the line opens a block, the two tokens after the "{" are
// overwritten for the moment, so that the block looks empty.
func (p *parser) checkLine(block string) {
	p.start = p.MakeCheckpoint()
	first := p.Peek()
	if p.tokens[p.lineEnd].Value == "{" {
		after := p.tokens[p.lineEnd+1 : p.lineEnd+3] // a line break and EOF, at the least
		defer copy(after, slices.Clone(after))
		after[0].Type, after[0].Value, after[1].Value = lex.Symbol, "}", ""
	}
	var node Node
	switch block {
	case lex.PlayBlock:
		p.checkSetting()
		return
	case lex.TopLevel:
		node = *production[Decl](&p.cursor)
	case lex.StatementBlock, lex.TestBlock:
		node = *production[Stmt](&p.cursor)
	default:
		node = *production[Piece](&p.cursor)
	}
	if _, bare := node.(*Perform); bare && p.Behind(1) == first && !p.At("\n", "}") && !lex.StartsAnother(block, p.Peek(), p.Ahead(1)) {
		if !lex.IsWord(p.Peek()) && p.Peek().Type != lex.String {
			panic(expected(`"=", "+=" or "-="`))
		}
		panic(Errorf(spanOf(first), "%s does not start a statement", lex.Describe(first)).WithHint("for example: %s", advice.Examples["assign"]).
			WithSuggestion(first.Value, append([]string{"if", "for"}, lex.LineKeywords...)))
	}
	p.complete(node)
	if p.Cursor() > p.lineEnd {
		return
	}
	p.needItemEnd(block, p.rest())
	if lex.Is(first, "family", "relation", "outcome", "play") && p.lacksBrace() {
		panic(expected(`"{"`))
	}
	_ = p.Take(",") || p.Take("|")
}

// checkSetting reads a line of a play block, which has no production of its own: all its forms are a word and a list.
func (p *parser) checkSetting() {
	if word := p.Next(); !p.Take("=") && word.Value != "phases" {
		panic(expected(`"="`))
	}
	for p.expr(); p.Take(","); {
		p.expr()
	}
}

// checkBlocks goes through the block that the line opens and, after an "if", what follows each "else".
func (p *parser) checkBlocks(outer, inner string, isIf bool) {
	defer func(depth, indent int) { p.depth, p.indent = depth, indent }(p.depth, p.indent)
	for p.LoadCheckpoint(p.start); p.Cursor() < p.lineEnd; {
		p.Next()
	}
	p.checkBlock(inner)
	switch {
	case !isIf || !p.Take("else"):
	case p.At("if"):
		p.checkItem(outer)
		return
	default:
		p.depth--
		p.checkBlock(inner)
	}
	if p.Behind(1).Type != lex.Newline && !p.tooManyErrors() {
		p.start = p.MakeCheckpoint()
		p.needItemEnd(outer, p.rest())
	}
}

// checkBlock reads "{", items and "}". When the file lacks a "}", indentation tells which block it belonged to.
func (p *parser) checkBlock(block string) {
	if p.depth++; p.depth > limits.Nesting {
		panic(tooDeep(spanOf(p.Peek())))
	}
	p.need("{")
	brace, indent, indented := spanOf(p.Behind(1)), p.indent, false
	for p.Take("\n"); !p.tooManyErrors(); p.Take("\n") {
		outdented := false
		if p.unclosed > 0 && p.Behind(1).Type == lex.Newline {
			margin := len(p.margin())
			outdented = margin < indent || margin == indent && !p.At("}") && (indented || p.AtDeclaration())
			indented = margin > indent
		}
		if outdented || p.Peek().EOF() {
			p.unclosed--
			p.report(Errorf(brace, `this "{" is never closed`).WithHint(`add a "}" after the last line that belongs to it`))
			break
		}
		if p.Take("}") {
			break
		}
		p.checkItem(block)
	}
	p.indent = indent
}

// reportBadTokens reports one more token that the lexer refused on a line that has a mistake: it is wrong whatever was meant.
func (p *parser) reportBadTokens() {
	for at := p.Cursor() + 1; at < p.lineEnd && !p.tooManyErrors(); at++ {
		// A symbol that comes in pairs, such as a single quote, is one mistake, and a bracket may be open because of the first.
		t := &p.tokens[at]
		if t.Type == lex.Bad && t.Value != p.Peek().Value && !strings.ContainsAny(p.source.Text[lex.Start(t):lex.End(t)], "([") {
			p.report(diagnosticOf(advice.BadToken(t)))
			return
		}
	}
}

// skipItem skips the rest of a line that has a mistake, with its blocks and the lines indented under it.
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
		if p.Next().Type != lex.Newline {
			continue
		}
		switch margin := len(p.margin()); {
		case margin > indent && (depth > 0 || indent > 0 || !p.AtDeclaration()):
			indented = true
		case depth == 0 && indented && margin == indent && p.unclosed < 0 && p.Take("}"): // the line lacked its {
			p.unclosed++
			return
		case depth == 0:
			return
		case p.unclosed > 0 && !p.At("}"):
			p.unclosed -= depth
			return
		}
	}
}

// margin is the blank space before the next token.
func (p *parser) margin() string {
	before := p.source.Text[:p.here()]
	return before[len(strings.TrimRightFunc(before, lex.IsBlank)):]
}

// lacksBrace reports whether indented lines follow this one, in a file that has a "}" too many.
func (p *parser) lacksBrace() bool {
	defer p.LoadCheckpoint(p.MakeCheckpoint())
	return p.unclosed < 0 && p.Take("\n") && len(p.margin()) > p.indent
}
