package dsl

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// wholeExpr reads an Expr where a tag asks for one.
func (c *cursor) wholeExpr() Expr {
	c.inFactor = c.Behind(1).Value == "times"
	return c.expr()
}

// target reads the left side of an assignment. It gives nil if the line is another statement.
func (c *cursor) target() Target {
	start, next := c.MakeCheckpoint(), c.Ahead(1)
	if c.Peek().Type != lex.Name || !lex.Is(next, ".", "[", "=", "+=", "-=") && (next.Value != "(" || c.At("return")) {
		return nil
	}
	switch target := c.postfix(); target.(type) {
	case *Dot, *Index, *Ref:
		return target
	}
	c.LoadCheckpoint(start)
	return nil
}

// operand reads a word of an action, or the value after an "=". It returns nil where the words end.
// Spaces separate the words, so here they matter: "a -1" is two words, and "a-1" is one name.
func (c *cursor) operand() Operand {
	if c.Behind(1).Value != "=" && !c.atActionWord() {
		return nil
	}
	value := c.actionValue()
	// The keywords of an action are often typed in haste, so their letter case is free.
	if word := strings.ToLower(c.Peek().Value); (word == "choosing" || word == "rolling" || word == "when") && c.Ahead(1).Value != "=" {
		c.Peek().Value = word
	}
	return value
}

func (c *cursor) atActionWord() bool {
	switch c.Peek().Type {
	case lex.Name:
		defer c.LoadCheckpoint(c.MakeCheckpoint())
		return !c.At("choosing", "rolling", "when", "by") && c.actionName().Text != "" && !c.At("=")
	case lex.Number, lex.Dice, lex.String:
		return true
	default:
		return c.At("(", "-", "+", "true", "false")
	}
}

// actionName reads a name that may be in quotes or have hyphens.
func (c *cursor) actionName() Name {
	start, quoted := c.here(), c.Peek().Type == lex.String
	text := nameOf(c.Next()).Text
	for !quoted && c.atTightOperator("-") && c.Ahead(1).Value != "(" {
		text += c.Next().Value + c.Next().Value
	}
	if strings.TrimSpace(text) == "" {
		panic(Errorf(c.since(start), "there is no name between these quotes"))
	}
	return Name{Span: c.since(start), Text: norm.NFC.String(text)}
}

// atTightOperator reports whether one of ops comes next, between two values and with no space on either side.
func (c *cursor) atTightOperator(ops ...string) bool {
	return c.At(ops...) && c.Touching() && lex.Touch(c.Peek(), c.Ahead(1)) && (startsValue(c.Ahead(1)) || lex.IsWord(c.Ahead(1)))
}

func (c *cursor) actionValue() Expr {
	start, next := c.here(), c.Ahead(1)
	var value Expr
	switch t := c.Peek(); {
	case t.Type == lex.String, t.Type == lex.Name && !lex.Is(next, ".", "[") && (next.Value != "(" || !lex.Touch(t, next)):
		name := c.actionName()
		if word := strings.ToLower(name.Text); t.Type == lex.Name && (word == "true" || word == "false") {
			return &Bool{name.Span, word == "true"}
		}
		return &Ref{name.Span, name}
	case c.At("if"):
		panic(expected("a value"))
	case c.At("-", "+"):
		op, number := c.Next().Value, c.literal()
		value = &Unary{c.since(start), op, number}
	default:
		value = c.postfix()
	}
	if c.atTightOperator("/", "+", "-") {
		op, right := c.Next(), c.literal()
		value = &Binary{c.since(start), op.Value, spanOf(op), value, right}
		if c.atTightOperator("/", "+", "-", "*") {
			panic(Errorf(spanOf(c.Peek()), "arithmetic in an action must be in brackets").WithHint("for example: effort=(1 + 2 + 3)"))
		}
	}
	return value
}

func (c *cursor) literal() Expr {
	if c.Peek().Type == lex.Dice {
		return c.dice(c.here(), nil)
	}
	return c.number()
}

// interpolate cuts a string into its Pieces and the Values in braces between them.
func (text *Text) interpolate(t *token) {
	raw, offset := lex.Unquoted(t)
	var piece strings.Builder
	endPiece := func() {
		text.Pieces = append(text.Pieces, norm.NFC.String(unescaper.Replace(piece.String())))
		piece.Reset()
	}
	for at := 0; at < len(raw); at++ {
		switch rest := raw[at:]; {
		case strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}"):
			piece.WriteByte(raw[at])
			at++
		case raw[at] == '{':
			length := strings.IndexByte(rest, '}') + 1
			if length == 0 {
				panic(Errorf(Span{Start: offset + at, End: offset + at + 1}, `this "{" is never closed`).
					WithHint(`add the missing "}", or write "{{" to show a brace`))
			}
			endPiece()
			text.Values = append(text.Values, placeholder(rest[:length], offset+at))
			at += length - 1
		default:
			piece.WriteByte(raw[at])
		}
	}
	endPiece()
}

// placeholder reads "{expression}".
func placeholder(braced string, offset int) (value Expr) {
	c := cursor{Reader: lex.NewReader(lex.JoinLines(lex.Scan(nil, braced, offset)))}
	if err := catch(func() {
		c.need("{")
		value = c.expr()
		c.need("}")
	}); err != nil {
		panic(c.explain(err, `"{actor} moves {actor.speed} steps"`))
	}
	return value
}
