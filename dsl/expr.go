package dsl

import (
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// Expressions are read by recursive descent. From loosest to tightest:
// or, and, not, comparisons, verbs, + -, * /, signs and roll, then . [ ] keep exploding.

func (c *cursor) expr() Expr        { return c.chain((*cursor).conjunction, "or") }
func (c *cursor) conjunction() Expr { return c.chain((*cursor).negation, "and") }
func (c *cursor) sum() Expr         { return c.chain((*cursor).product, "+", "-") }
func (c *cursor) product() Expr     { return c.chain((*cursor).unary, "*", "/") }

func (c *cursor) chain(operand func(*cursor) Expr, ops ...string) Expr {
	start := c.here()
	left := operand(c)
	for c.At(ops...) {
		op := c.Next()
		right := operand(c)
		left = &Binary{c.since(start), op.Value, spanOf(op), left, right}
	}
	return left
}

func (c *cursor) negation() Expr {
	start := c.here()
	if !c.Take("not") {
		return c.comparison()
	}
	x := c.negation()
	return &Unary{c.since(start), "not", x}
}

var comparisons = []string{"is", "==", "!=", "<", "<=", ">", ">="}

func (c *cursor) comparison() Expr {
	start := c.here()
	left := c.verbPhrase()
	if not := c.Take("not", "in") || c.Take("is", "not", "in"); not || c.Take("in") || c.Take("is", "in") {
		c.need("(")
		list := c.arguments(c.expr())
		return &In{c.since(start), left, not, list}
	}
	if !c.At(comparisons...) {
		return left
	}
	opStart, op := c.here(), "=="
	if c.Take("is", "not") {
		op = "!="
	} else if !c.Take("is") {
		op = c.Next().Value
	}
	opSpan := c.since(opStart)
	right := c.verbPhrase()
	if c.At(comparisons...) {
		panic(Errorf(spanOf(c.Peek()), "one comparison cannot follow another").
			WithHint(`join them with "and", as in 1 < size and size < 5`))
	}
	return &Binary{c.since(start), op, opSpan, left, right}
}

func (c *cursor) verbPhrase() Expr {
	start := c.here()
	subject := c.sum()
	if c.Peek().Type != lex.Name || !lex.CanBeVerb(c.Peek().Value) || !lex.IsPlainWord(c.Ahead(1)) && c.Ahead(1).Value != "(" {
		return subject
	}
	if c.inFactor && c.At("after", "before") && lex.Is(c.Ahead(2), "\n", "}", ",", "as", "when", "rounded", "after", "before") {
		return subject // "times share after tough" orders two modifiers
	}
	switch subject.(type) {
	case *Ref, *Call, *Cond, *Aggregate:
		verb := c.name()
		object := c.postfix()
		return &Verb{c.since(start), subject, verb, object}
	}
	return subject
}

func (c *cursor) unary() Expr {
	start := c.here()
	switch {
	case c.At("-", "+"):
		op := c.Next().Value
		x := c.unary()
		return &Unary{c.since(start), op, x}
	case c.At("roll") && startsValue(c.Ahead(1)):
		c.Next()
		each := c.atEach() && c.Take("each")
		dice := c.sum()
		if !c.Take("by") {
			panic(expected(`"by" and whoever rolls`))
		}
		by := c.postfix()
		return &Roll{c.since(start), each, dice, by}
	}
	return c.postfix()
}

// atEach tells the "each" of a pool from dice that are called each, as in "roll each by who" and "roll each(who) by who".
func (c *cursor) atEach() bool {
	if !c.At("each") || !startsValue(c.Ahead(1)) {
		return false
	}
	if !lex.Touch(c.Peek(), c.Ahead(1)) {
		return true
	}
	lookahead := cursor{Reader: lex.Reader{PeekingLexer: new(*c.PeekingLexer)}}
	for depth := 0; !lookahead.At("\n", ""); {
		if t := lookahead.Next(); t.Value == "(" {
			depth++
		} else if t.Value == ")" {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return lookahead.atSides() // "roll each(count)d6"
}

// atSides reports whether the d6 of (count)d6 comes next.
func (c *cursor) atSides() bool {
	return c.Touching() && (c.Peek().Type == lex.Dice && c.Peek().Value[0] == 'd' || c.At("d"))
}

// startsValue reports whether t can start an operand. Signs don't count, so that in "roll - 1" the word is a name.
func startsValue(t *token) bool {
	return t.Type == lex.Number || t.Type == lex.Dice || t.Value == "(" || lex.IsPlainWord(t)
}

func (c *cursor) postfix() Expr {
	start := c.here()
	x := c.primary()
	for {
		switch {
		case c.Take("."):
			name := c.name()
			x = &Dot{c.since(start), x, name}
		case c.Take("["):
			key := c.expr()
			c.need("]")
			x = &Index{c.since(start), x, key}
		case c.At("exploding") && c.Ahead(1).Value != "=": // with "=" it is an action's option
			c.Next()
			x = &Exploding{c.since(start), x}
		case c.At("keep") && c.Ahead(1).Value != "=":
			c.Next()
			lowest := c.Take("lowest")
			if !lowest && !c.Take("highest") {
				panic(expected(`"highest" or "lowest"`))
			}
			if !startsValue(c.Peek()) {
				panic(expected("how many dice to keep"))
			}
			count := c.primary()
			x = &Keep{c.since(start), x, lowest, count}
		default:
			return x
		}
	}
}

func (c *cursor) primary() Expr {
	start := c.here()
	switch t := c.Peek(); {
	case t.Type == lex.Number:
		return c.number()
	case t.Type == lex.Dice:
		return c.dice(start, nil)
	case t.Type == lex.String:
		text := nameOf(c.Next())
		return &String{text.Span, text.Text}
	case c.At("("):
		inner := c.bracketed()
		if c.atSides() {
			return c.dice(start, inner)
		}
		return inner
	case c.At("true", "false"):
		return &Bool{spanOf(t), c.Next().Value == "true"}
	case c.Take("if"):
		return c.conditional(start)
	case t.Type != lex.Name || c.At("True", "False", "TRUE", "FALSE"):
		panic(expected("a value"))
	case c.Ahead(1).Value == "(":
		return c.call()
	}
	name := c.name()
	return &Ref{name.Span, name}
}

func (c *cursor) bracketed() Expr {
	c.need("(")
	inner := c.expr()
	c.need(")")
	return inner
}

func (c *cursor) conditional(start int) Expr {
	cond := &Cond{If: c.expr()}
	c.need("then")
	cond.Then = c.expr()
	c.need("else")
	cond.Else = c.expr()
	cond.Span = c.since(start)
	return cond
}

func (c *cursor) call() Expr {
	start := c.here()
	name := c.name()
	c.need("(")
	if c.Take(")") {
		return &Call{Span: c.since(start), Name: name}
	}
	first := c.expr()
	switch {
	case name.Text == "declared" || name.Text == "times_declared":
		c.need(",")
		action := production[Action](c)
		c.need(")")
		return &Declared{c.since(start), name.Text != "declared", first, action}
	case c.Take("for"):
		over := &Aggregate{Func: name, Value: first, Var: c.name()}
		c.need("in")
		if !c.Take("everyone") {
			over.Pool = c.sum()
		}
		if c.Take("if") {
			over.Filter = c.expr()
		}
		c.need(")")
		over.Span = c.since(start)
		return over
	}
	args := c.arguments(first)
	return &Call{Span: c.since(start), Name: name, Args: args}
}

// arguments reads the rest of a list in brackets.
func (c *cursor) arguments(first Expr) []Expr {
	list := []Expr{first}
	for c.Take(",") {
		if !c.At(")") {
			list = append(list, c.expr())
		}
	}
	if !c.Take(")") {
		panic(expected(`"," or ")"`))
	}
	return list
}

func (c *cursor) number() *Number {
	if c.Peek().Type != lex.Number {
		panic(expected("a number"))
	}
	t := c.Next()
	return numberOf(spanOf(t), t.Value)
}

func numberOf(span Span, text string) *Number {
	const mostDigits = 18
	whole, decimals, _ := strings.Cut(text, ".")
	digits, err := strconv.ParseInt(whole+decimals, 10, 64)
	if err != nil || len(decimals) > mostDigits {
		panic(Errorf(span, "this number is too large or too long: the limit is %d digits", mostDigits).
			WithHint("use a smaller number, or fewer decimals"))
	}
	return &Number{span, digits, len(decimals)}
}

// dice reads a token such as 3d6, d20 or 2d. A count in brackets has been read already.
func (c *cursor) dice(start int, count Expr) Expr {
	t := c.Next()
	before, after, _ := strings.Cut(t.Value, "d")
	part := func(text, otherwise string, offset int) Expr {
		span := Span{Start: offset, End: offset + len(text)}
		if text == "" {
			text = otherwise
		}
		return numberOf(span, text)
	}
	if count == nil {
		count = part(before, "1", lex.Start(t))
	}
	sides := part(after, "6", lex.End(t)-len(after))
	if after == "" && c.At("(") && c.Touching() {
		sides = c.bracketed()
	}
	return &Dice{c.since(start), count, sides}
}
