package dsl

import (
	"slices"
	"strings"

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
	if p.behind(1).Type == newlineToken {
		p.indent = len(p.margin())
	}
	if block == topLevel || p.lineEnd < p.Cursor() {
		p.lineEnd = p.Cursor() + labelLine(p.rest(), block)
	}
	line, indent := p.rest(), p.indent
	example := examples[exampleKey(block, line)]
	err := catch(func() { p.checkStart(block) })
	known := err == nil
	if known {
		err = catch(func() { p.checkLine(block) })
	}
	if err != nil {
		p.report(p.explain(err, example))
		p.reportBadTokens()
	}
	// Even after a mistake, the block of a line whose first word is right can be checked.
	inner := innerBlock(line)
	if known && p.tokens[p.lineEnd].Value == "{" && (err != nil && p.Cursor() <= p.lineEnd+1 || p.Cursor() > p.lineEnd) &&
		(line[0].Value != "amend" || inner != statementBlock) && (err == nil || block == topLevel || keywordless[block] == "") {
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
		after[0].Type, after[0].Value, after[1].Value = symbolToken, "}", ""
	}
	var node Node
	switch block {
	case playBlock:
		p.checkSetting()
		return
	case topLevel:
		node = *production[Decl](&p.cursor)
	case statementBlock, testBlock:
		node = *production[Stmt](&p.cursor)
	default:
		node = *production[Piece](&p.cursor)
	}
	if _, bare := node.(*Perform); bare && p.behind(1) == first && !p.at("\n", "}") && !startsAnother(block, p.Peek(), p.ahead(1)) {
		if !isWord(p.Peek()) && p.Peek().Type != stringToken {
			panic(expected(`"=", "+=" or "-="`))
		}
		panic(Errorf(spanOf(first), "%s does not start a statement", describe(first)).WithHint("for example: %s", examples["assign"]).
			WithSuggestion(first.Value, append([]string{"if", "for"}, lineKeywords...)))
	}
	p.complete(node)
	if p.Cursor() > p.lineEnd {
		return
	}
	p.needItemEnd(block, p.rest())
	if isOneOf(first, "family", "relation", "outcome", "play") && p.lacksBrace() {
		panic(expected(`"{"`))
	}
	_ = p.take(",") || p.take("|")
}

// checkSetting reads a line of a play block, which has no production of its own: all its forms are a word and a list.
func (p *parser) checkSetting() {
	if word := p.Next(); !p.take("=") && word.Value != "phases" {
		panic(expected(`"="`))
	}
	for p.expr(); p.take(","); {
		p.expr()
	}
}

// checkStart refuses a line whose first word cannot stand in its block.
func (p *parser) checkStart(block string) {
	first, second := p.Peek(), p.ahead(1)
	inStatements := block == statementBlock || block == testBlock
	isStatement := p.at(lineKeywords...) || p.at("if", "for") || second.Value == "."
	notA := func(what string) *Diagnostic {
		if !isWord(first) {
			panic(expected(what))
		}
		return Errorf(spanOf(first), "%s does not start %s", describe(first), what)
	}
	switch {
	case block == playBlock && !p.at("order", "phases", "actions") && isWord(first):
		panic(cannotBeSet(first))
	case p.at(qualifiers...) && (block == topLevel || block == maneuverBlock) && second.Value != "=":
		wanted := []string{"let"}
		if block == topLevel {
			wanted = map[string][]string{"hidden": {"state", "rule", "shared"}, "shared": {"state", "hidden"}}[first.Value]
		}
		if !isOneOf(second, wanted...) {
			p.Next()
			panic(expected(`"` + strings.Join(wanted[:max(1, len(wanted)-1)], `" or "`) + `"`))
		}
	case block == topLevel && !p.at(topKeywords...):
		d := notA("a declaration")
		switch {
		case second.Value == "=":
			panic(d.WithHint(`write "threshold %[1]s = …" for a new number, or "replace %[1]s = …" to change one`, first.Value))
		case p.at(partKeywords...):
			panic(d.WithHint(`it belongs inside a maneuver: to add it to one, put it in "amend maneuver NAME { … }"`))
		case isStatement:
			panic(d.WithHint("a statement belongs inside an outcome, an effect, a rule or a test"))
		case second.Value == "on":
			panic(d.WithHint(`put "modifier", "rule" or "forbid" before it`))
		default:
			panic(d.WithHint(`a line here starts with a word such as stat, threshold, modifier or replace, and a comment with #`).
				WithSuggestion(first.Value, topKeywords))
		}
	case block == maneuverBlock && !p.at(partKeywords...):
		d := notA("a part of a maneuver")
		if isStatement || second.Value == "(" {
			panic(d.WithHint(`a statement belongs inside an outcome, as in "outcome done otherwise { … }"`))
		}
		panic(d.WithHint("a part starts with option, requires, score, let, outcome, phase, cost or free").
			WithSuggestion(first.Value, partKeywords))
	case p.at("replace", "remove") && keywordless[block] == "" && !inStatements && !isWord(second):
		p.Next()
		panic(expected("a name"))
	case !inStatements || isOneOf(second, ".", "[", "(", "=", "+=", "-="):
	case p.at("given", "expect") && block != testBlock:
		panic(Errorf(spanOf(first), "%s belongs in a test", describe(first)).WithHint("for example: %s", examples["test"]))
	case p.at("while", "repeat", "loop") && !isOneOf(second, "\n", "}"):
		panic(Errorf(spanOf(first), "the language has no %s loop, so that every step ends", describe(first)).
			WithHint(`write "for other in everyone", or repeat over time with a rule on turn_start or a maneuver with "cost 0"`))
	case !p.at("let") && p.at(partKeywords...) && isPlainWord(second), p.atDeclaration():
		panic(Errorf(spanOf(first), "%s cannot stand among statements", describe(first)).WithHint(`move it out of this block, past the "}"`))
	}
}

// exampleKey is the key in examples for a line.
func exampleKey(block string, line []token) string {
	if isOneOf(&line[0], qualifiers...) && isOneOf(&line[1], "state", "rule", "let") ||
		line[0].Value == "replace" && opensLine(line[1].Value) && line[2].Value != "=" {
		line = line[1:]
	}
	switch word := line[0].Value; {
	case block == playBlock:
		return playBlock
	case keywordless[block] != "" && !isOneOf(&line[0], "while", "choose", "replace", "remove"):
		return keywordless[block]
	case block != statementBlock && block != testBlock:
		return word
	case slices.Contains(lineKeywords, word) || word == "if" || word == "for" || word == "act":
		return word
	}
	return "assign"
}

// checkBlocks goes through the block that the line opens and, after an "if", what follows each "else".
func (p *parser) checkBlocks(outer, inner string, isIf bool) {
	defer func(depth, indent int) { p.depth, p.indent = depth, indent }(p.depth, p.indent)
	for p.LoadCheckpoint(p.start); p.Cursor() < p.lineEnd; {
		p.Next()
	}
	p.checkBlock(inner)
	switch {
	case !isIf || !p.take("else"):
	case p.at("if"):
		p.checkItem(outer)
		return
	default:
		p.depth--
		p.checkBlock(inner)
	}
	if p.behind(1).Type != newlineToken && !p.tooManyErrors() {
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
	brace, indent, indented := spanOf(p.behind(1)), p.indent, false
	for p.take("\n"); !p.tooManyErrors(); p.take("\n") {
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
		p.checkItem(block)
	}
	p.indent = indent
}

// reportBadTokens reports one more token that the lexer refused on a line that has a mistake: it is wrong whatever was meant.
func (p *parser) reportBadTokens() {
	for at := p.Cursor() + 1; at < p.lineEnd && !p.tooManyErrors(); at++ {
		// A symbol that comes in pairs, such as a single quote, is one mistake, and a bracket may be open because of the first.
		if t := &p.tokens[at]; t.Type == badToken && t.Value != p.Peek().Value && !strings.ContainsAny(p.source.Text[startOf(t):endOf(t)], "([") {
			p.report(badTokenError(t))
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

// margin is the blank space before the next token.
func (p *parser) margin() string {
	before := p.source.Text[:p.here()]
	return before[len(strings.TrimRightFunc(before, isBlank)):]
}

// atDeclaration reports whether the next line can stand only at the top of a file.
func (p *parser) atDeclaration() bool {
	return p.at(topKeywords...) && !p.at(partKeywords...) && (isPlainWord(p.ahead(1)) || p.ahead(1).Type == stringToken)
}

// lacksBrace reports whether indented lines follow this one, in a file that has a "}" too many.
func (p *parser) lacksBrace() bool {
	defer p.LoadCheckpoint(p.MakeCheckpoint())
	return p.unclosed < 0 && p.take("\n") && len(p.margin()) > p.indent
}
