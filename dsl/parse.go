package dsl

import (
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/clinch-rules/clinch/dsl/internal/advice"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// Parse reads a file. The File is never nil, and holds every declaration that has no mistake.
func Parse(source *Source) (*File, Diagnostics) {
	p := newParser(source, source.Text, 0)
	defer parsers.Put(p)
	return p.file()
}

func (p *parser) file() (*File, Diagnostics) {
	file := &File{Span: p.source.Span(0, len(p.source.Text))}
	for p.Take("\n"); !p.Peek().EOF() && !p.tooManyErrors(); p.Take("\n") {
		if p.Take("}") {
			p.report(Errorf(spanOf(p.Behind(1)), `this "}" has no "{" to close`).WithHint(`take it out, or add the missing "{" above`))
			continue
		}
		start := p.rest()
		if decl := p.declaration(); decl != nil {
			file.Decls = append(file.Decls, decl)
		} else {
			file.Broken = append(file.Broken, guessHead(start, p.source))
		}
	}
	return file, p.diagnostics.Sorted()
}

// ParseExpr reads a source that is one expression. With a mistake it gives nil.
func ParseExpr(source *Source) (Expr, Diagnostics) {
	return parseAll(source, "", (*cursor).expr)
}

// ParseAction reads an action as it is typed on the command line or at the prompt. With a mistake it gives nil.
func ParseAction(source *Source) (*Action, Diagnostics) {
	return parseAll(source, "action", func(c *cursor) *Action { return parseWith(actionGrammar(), c) })
}

// ParseTacticLine reads one line of a tactic. With a mistake it gives nil.
func ParseTacticLine(source *Source) (Line, Diagnostics) {
	return parseAll(source, "line", func(c *cursor) Line { return *production[Line](c) })
}

func parseAll[T Node](source *Source, form string, read func(*cursor) T) (T, Diagnostics) {
	var node, none T
	p := newParser(source, source.Text, 0)
	defer parsers.Put(p)
	lex.LabelLine(p.rest(), lex.TacticBlock)
	if p.diagnostics != nil {
		return none, p.diagnostics
	}
	if err := catch(func() {
		if form != "" && p.Peek().Type != lex.Name && p.Peek().Type != lex.String {
			panic(expected("a name"))
		}
		node = read(&p.cursor)
		p.complete(node)
		p.Take("\n")
		if !p.Peek().EOF() {
			panic(expected(""))
		}
	}); err != nil {
		p.report(p.explain(err, advice.Examples[form]))
		return none, p.diagnostics
	}
	return node, nil
}

// A parser hands participle one declaration at a time, and collects the mistakes.
type parser struct {
	cursor
	tokens      []token // shared with the cursor
	room        int     // how many tokens the cursor can hold
	scanned     []token
	source      *Source
	diagnostics Diagnostics
	start       lexer.Checkpoint // of what is being read
	recovery
}

// parsers are reused for their buffers: tokens are large, and allocating them for each file took a fifth of the time.
var parsers = sync.Pool{New: func() any { return new(parser) }}

// newParser returns a parser for text, which stands at offset base of source.
func newParser(source *Source, text string, base int) *parser {
	p := parsers.Get().(*parser)
	*p = parser{source: source, cursor: cursor{Reader: p.Reader}, scanned: p.scanned, room: p.room}
	if len(source.Text) > limits.FileBytes {
		text, p.diagnostics = "", Diagnostics{tooLarge(source.Name)}
	}
	p.scanned = lex.Scan(p.scanned, text, base)
	tokens := lex.JoinLines(p.scanned)
	if len(tokens) > p.room { // a PeekingLexer cannot be given new tokens, so an old one's are overwritten
		p.Reader, p.room = lex.NewReader(tokens), len(tokens)
	}
	p.LoadCheckpoint(lexer.Checkpoint{})
	p.tokens = p.Range(0, lexer.RawCursor(len(tokens)))
	copy(p.tokens, tokens)
	for i := range tokens {
		switch tokens[i].Value {
		case "{":
			p.unclosed++
		case "}":
			p.unclosed--
		}
	}
	return p
}

// rest is the tokens that haven't been read.
func (p *parser) rest() []token { return p.tokens[p.Cursor():] }

func (p *parser) tooManyErrors() bool { return len(p.diagnostics) > limits.Diagnostics }

func (p *parser) report(d *Diagnostic) {
	d.Span.Source = p.source
	p.diagnostics = append(p.diagnostics, d)
}

// declaration reads the next declaration, or reports its mistakes and gives nil.
func (p *parser) declaration() (decl Decl) {
	start, reported := p.MakeCheckpoint(), len(p.diagnostics)
	hasMistakes := func() bool {
		p.LoadCheckpoint(start)
		p.checkItem(lex.TopLevel)
		return len(p.diagnostics) > reported
	}
	// Participle would take an unpaired brace for the wrong block's, and overflow the stack on very deep blocks.
	if (lex.LabelDeclaration(p.rest()) > limits.Nesting || p.unclosed != 0) && hasMistakes() {
		return nil
	}
	p.LoadCheckpoint(start)
	p.start = start
	if err := catch(func() {
		decl = *production[Decl](&p.cursor)
		p.complete(decl)
		p.needItemEnd(lex.TopLevel, p.rest())
	}); err != nil {
		first := p.explain(err, "") // before recovery moves the cursor
		if !hasMistakes() {
			p.report(first) // no single line is wrong, as when a play block sets something twice
		}
		return nil
	}
	return decl
}

// guessHead names a declaration that has a mistake, from its first tokens.
func guessHead(tokens []token, source *Source) *Head {
	for lex.Is(&tokens[0], lex.Qualifiers...) {
		tokens = tokens[1:]
	}
	first, name := &tokens[0], &tokens[1]
	head := &Head{Span: source.Span(lex.Start(first), lex.End(first)), Keyword: strings.ToLower(first.Value)}
	if !slices.Contains(lex.TopKeywords, head.Keyword) {
		head.Keyword = ""
		if lex.IsWord(name) || name.Type == lex.String {
			head.Keyword = Suggest(first.Value, lex.TopKeywords)
		}
	}
	switch head.Keyword {
	case "play", "":
		name = first
	case "replace", "remove", "amend":
		if lex.Is(name, lex.TopKeywords...) && lex.IsWord(&tokens[2]) {
			name = &tokens[2]
		}
	}
	if lex.IsWord(name) {
		head.Name = Name{Span: source.Span(lex.Start(name), lex.End(name)), Text: name.Value}
	}
	return head
}
