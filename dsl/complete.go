package dsl

import (
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// complete is the pass after participle. It fills in what tags cannot capture, in a node and all below it: spans, heads and
// the values of literals. It also checks the few rules of syntax that would make the tags hard to read, and panics as a cursor does.
func (p *parser) complete(node Node) { p.completeValue(reflect.ValueOf(node), 0) }

func (m *matched) takeTokens() (tokens []token) {
	tokens, m.Tokens = m.Tokens, nil
	return tokens
}

func (s *Span) setSpan(span Span) { *s = span }

// completeValue completes the children before their parent. depth counts nested expressions, to limit them:
// a long chain of operators is parsed by a loop, but every later stage recurses on it.
func (p *parser) completeValue(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() && isExprField(v.Type()) {
			if depth++; depth > limits.Nesting+1 {
				panic(tooDeep(v.Interface().(Expr).Where()))
			}
		}
		p.completeValue(v.Elem(), depth)
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		var tokens []token
		if node, ok := v.Interface().(interface{ takeTokens() []token }); ok {
			tokens = node.takeTokens()
		}
		p.completeValue(v.Elem(), depth)
		p.completeNode(v.Interface().(Node), tokens)
	case reflect.Slice:
		for i := range v.Len() {
			item := v.Index(i)
			p.completeValue(item, depth)
			p.completeItem(item)
		}
	case reflect.Struct:
		switch v.Type() {
		case spanType:
			if span := v.Addr().Interface().(*Span); *span != (Span{}) {
				span.Source = p.source
			}
		case nameType:
			if name := v.Addr().Interface().(*Name); name.Token != nil {
				*name = p.nameOf(name.Token)
			} else if name.Span != (Span{}) {
				name.Source = p.source
			}
		case headType: // completeHead fills it in
		default:
			for i := range v.NumField() {
				p.completeValue(v.Field(i), depth)
			}
		}
	default: // a plain value is complete already
	}
}

func (p *parser) nameOf(t *token) Name {
	name := nameOf(t)
	name.Source = p.source
	return name
}

// from returns the tokens that start at or after an offset.
func (p *parser) from(offset int) []token {
	at, _ := slices.BinarySearchFunc(p.tokens, offset, func(t token, offset int) int { return lex.Start(&t) - offset })
	return p.tokens[min(at, len(p.tokens)-1):]
}

// failAt moves the cursor to the first token at or after an offset, and panics with what was expected there.
func (p *parser) failAt(offset int, wanted expected) {
	for p.LoadCheckpoint(p.start); p.here() < offset && !p.Peek().EOF(); {
		p.Next()
	}
	panic(wanted)
}

// completeItem checks how an element of a block ends.
func (p *parser) completeItem(item reflect.Value) {
	if item.Type() == nameType || isExprField(item.Type()) {
		return
	}
	switch node := item.Interface().(type) {
	case Decl, Stmt:
		span := node.(Node).Where()
		p.needItemEnd(lex.Block(&p.from(span.Start)[0]), p.from(span.End))
	}
}

func (p *parser) completeNode(node Node, tokens []token) {
	if len(tokens) > 0 {
		node.(interface{ setSpan(Span) }).setSpan(p.source.Span(lex.Start(&tokens[0]), lex.End(&tokens[len(tokens)-1])))
	}
	if decl, ok := node.(Decl); ok {
		p.completeHead(decl, tokens)
	}
	has := func(word string) bool {
		return slices.ContainsFunc(tokens, func(t token) bool { return t.Value == word })
	}
	switch n := node.(type) {
	case *Signed:
		number := signed(tokens)
		n.Digits, n.Places = number.Digits, number.Places
	case *Bound:
		n.Value = fraction(n.Span, tokens)
	case *Band:
		if !has("..") && !has("..<") {
			n.Max = new(*n.Min)
		} else if n.BelowMax && n.Max == nil {
			p.failAt(n.End, "a number")
		}
	case *Text:
		n.interpolate(&tokens[0])
		p.completeValue(reflect.ValueOf(n.Values), 0)
	case *Argument:
		n.Name = p.nameOf(&tokens[0])
		for i := 1; tokens[i].Value != "="; i++ {
			n.Name.Text, n.Name.End = n.Name.Text+tokens[i].Value, lex.End(&tokens[i])
		}
	case *Option:
		for i := range tokens[1:] { // the tags can capture only the first of its places
			n.ByGM = n.ByGM || tokens[i].Value == "by" && tokens[i+1].Value == "gm"
		}
	case *Duration:
		n.Kind = p.durationKind(n, tokens)
	case *Expect:
		n.Kind = p.expectKind(n, tokens)
	default:
		p.validate(node, tokens)
	}
}

func signed(tokens []token) *Number {
	digits := &tokens[len(tokens)-1]
	number := numberOf(spanOf(digits), digits.Value)
	if tokens[0].Value == "-" {
		number.Digits = -number.Digits
	}
	return number
}

func fraction(span Span, tokens []token) *big.Rat {
	slash := len(tokens) - 2
	if slash < 0 || tokens[slash].Value != "/" {
		return signed(tokens).Rat()
	}
	below := signed(tokens[slash+1:])
	if below.Digits == 0 {
		panic(Errorf(span, "this divides by zero"))
	}
	return new(big.Rat).Quo(signed(tokens[:slash]).Rat(), below.Rat())
}

func (p *parser) durationKind(d *Duration, tokens []token) DurationKind {
	switch {
	case tokens[0].Value == "for":
		return MoreRounds
	case d.Value == nil && tokens[3].Value == "this":
		return ThisRound
	case d.Value == nil:
		return NextRound
	}
	if _, named := d.Value.(*Ref); !named || tokens[4].Value != "'s" {
		p.failAt(lex.Start(&tokens[3]), "a name")
	}
	switch next := tokens[5].Value == "next"; {
	case tokens[1].Value == "end" && next:
		return TurnEnd
	case tokens[1].Value == "end":
		return ComingTurnEnd
	case !next:
		p.failAt(lex.Start(&tokens[5]), `"next"`)
	}
	return TurnStart
}

func (p *parser) expectKind(e *Expect, tokens []token) ExpectKind {
	switch percent := tokens[len(tokens)-1].Value == "%"; {
	case e.Outcome != nil:
		return ExpectOutcome
	case e.Actions != nil:
		p.refuseRolling(e.Actions...)
		return ExpectRefused
	case e.Figure == nil:
		return ExpectTrue
	case tokens[1].Value == "chance":
		if !percent {
			p.failAt(e.End, `"%"`)
		}
		return ExpectChance
	case percent:
		p.failAt(e.Figure.End, "")
	}
	return ExpectMean
}

// completeHead reads the keyword, the name and "before" from the tokens that a declaration opens with.
func (p *parser) completeHead(decl Decl, tokens []token) {
	head, block := decl.Header(), lex.Block(&tokens[0])
	head.Doc, head.Keyword = head.CommentAbove(), lex.Keywordless[block]
	if hasKeyword(decl, block) {
		for lex.Is(&tokens[0], lex.Qualifiers...) {
			tokens = tokens[1:]
		}
		head.Keyword, head.Name = tokens[0].Value, p.nameOf(&tokens[0])
		if allowed, limited := keywordsIn[block]; limited && !slices.Contains(allowed, head.Keyword) {
			p.failAt(head.Start, "")
		}
		tokens = tokens[1:]
	}
	switch d := decl.(type) {
	case *Play, *Phase, *Cost, *Free, *While:
	case *Row:
		head.Name = d.Key.spelling()
	case *TacticLine:
		first, named := d.Action.Words[0].(*Ref)
		if !named {
			p.failAt(head.Start, "a name")
		}
		head.Name = first.Name
	case *Amend:
		head.Name = p.nameOf(&tokens[1])
	case *Replace:
		head.Name = p.nameOf(&tokens[0])
		if d.With != nil {
			head.Name, d.With.Header().Doc = d.With.Header().Name, head.Doc
		}
	case *Remove:
		head.Name = p.nameOf(&tokens[len(tokens)-1])
		if d.Key != nil {
			head.Name = d.Key.spelling()
		}
	default:
		head.Name = p.nameOf(&tokens[0])
		if _, rule := decl.(*Rule); !rule && len(tokens) > 2 && tokens[1].Value == "before" {
			head.Before = p.nameOf(&tokens[2])
		}
		if head.Before.Text != "" && (block == lex.TopLevel || block == lex.StatementBlock || block == lex.TestBlock) {
			p.failAt(lex.Start(&tokens[1]), "")
		}
	}
}

// keywordsIn limits a Piece to what can stand where it is.
var keywordsIn = map[string][]string{lex.TopLevel: lex.TopKeywords, lex.ManeuverBlock: lex.PartKeywords}

func hasKeyword(decl Decl, block string) bool {
	switch decl.(type) {
	case *Member, *Row, *TacticLine:
		return false
	case *Field:
		return block != lex.RelationBlock
	}
	return true
}

// spelling is the key in its standard form, by which a house rule names the row.
func (k *Key) spelling() Name {
	var keys []string
	for _, member := range k.Members {
		keys = append(keys, member.Name.Text)
	}
	for _, band := range k.Bands {
		var text string
		if band.Min != nil {
			text = band.Min.Value.RatString()
		}
		if band.Min == nil || band.Max == nil || band.Min.Span != band.Max.Span {
			text += map[bool]string{false: "..", true: "..<"}[band.BelowMax]
			if band.Max != nil {
				text += band.Max.Value.RatString()
			}
		}
		keys = append(keys, text)
	}
	return Name{Span: k.Span, Text: strings.Join(keys, ", ")}
}
