package dsl

import (
	"strconv"
	"strings"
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
	for c.at(ops...) {
		op := c.Next()
		right := operand(c)
		left = &Binary{c.since(start), op.Value, spanOf(op), left, right}
	}
	return left
}

func (c *cursor) negation() Expr {
	start := c.here()
	if !c.take("not") {
		return c.comparison()
	}
	x := c.negation()
	return &Unary{c.since(start), "not", x}
}

var comparisons = []string{"is", "==", "!=", "<", "<=", ">", ">="}

func (c *cursor) comparison() Expr {
	start := c.here()
	left := c.verbPhrase()
	if not := c.take("not", "in") || c.take("is", "not", "in"); not || c.take("in") || c.take("is", "in") {
		c.need("(")
		list := c.arguments(c.expr())
		return &In{c.since(start), left, not, list}
	}
	if !c.at(comparisons...) {
		return left
	}
	opStart, op := c.here(), "=="
	if c.take("is", "not") {
		op = "!="
	} else if !c.take("is") {
		op = c.Next().Value
	}
	opSpan := c.since(opStart)
	right := c.verbPhrase()
	if c.at(comparisons...) {
		panic(Errorf(spanOf(c.Peek()), "one comparison cannot follow another").
			WithHint(`join them with "and", as in 1 < size and size < 5`))
	}
	return &Binary{c.since(start), op, opSpan, left, right}
}

func (c *cursor) verbPhrase() Expr {
	start := c.here()
	subject := c.sum()
	if c.Peek().Type != nameToken || !canBeVerb(c.Peek().Value) || !isPlainWord(c.ahead(1)) && c.ahead(1).Value != "(" {
		return subject
	}
	if c.inFactor && c.at("after", "before") && isOneOf(c.ahead(2), "\n", "}", ",", "as", "when", "rounded", "after", "before") {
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
	case c.at("-", "+"):
		op := c.Next().Value
		x := c.unary()
		return &Unary{c.since(start), op, x}
	case c.at("roll") && startsValue(c.ahead(1)):
		c.Next()
		each := c.atEach() && c.take("each")
		dice := c.sum()
		if !c.take("by") {
			panic(expected(`"by" and whoever rolls`))
		}
		by := c.postfix()
		return &Roll{c.since(start), each, dice, by}
	}
	return c.postfix()
}

// atEach tells the "each" of a pool from dice that are called each, as in "roll each by who" and "roll each(who) by who".
func (c *cursor) atEach() bool {
	if !c.at("each") || !startsValue(c.ahead(1)) {
		return false
	}
	if !touch(c.Peek(), c.ahead(1)) {
		return true
	}
	lookahead := cursor{PeekingLexer: new(*c.PeekingLexer)}
	for depth := 0; !lookahead.at("\n", ""); {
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
	return c.touching() && (c.Peek().Type == diceToken && c.Peek().Value[0] == 'd' || c.at("d"))
}

// startsValue reports whether t can start an operand. Signs don't count, so that in "roll - 1" the word is a name.
func startsValue(t *token) bool {
	return t.Type == numberToken || t.Type == diceToken || t.Value == "(" || isPlainWord(t)
}

func (c *cursor) postfix() Expr {
	start := c.here()
	x := c.primary()
	for {
		switch {
		case c.take("."):
			name := c.name()
			x = &Dot{c.since(start), x, name}
		case c.take("["):
			key := c.expr()
			c.need("]")
			x = &Index{c.since(start), x, key}
		case c.at("exploding") && c.ahead(1).Value != "=": // with "=" it is an action's option
			c.Next()
			x = &Exploding{c.since(start), x}
		case c.at("keep") && c.ahead(1).Value != "=":
			c.Next()
			lowest := c.take("lowest")
			if !lowest && !c.take("highest") {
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
	case t.Type == numberToken:
		return c.number()
	case t.Type == diceToken:
		return c.dice(start, nil)
	case t.Type == stringToken:
		text := nameOf(c.Next())
		return &String{text.Span, text.Text}
	case c.at("("):
		inner := c.bracketed()
		if c.atSides() {
			return c.dice(start, inner)
		}
		return inner
	case c.at("true", "false"):
		return &Bool{spanOf(t), c.Next().Value == "true"}
	case c.take("if"):
		return c.conditional(start)
	case t.Type != nameToken || c.at("True", "False", "TRUE", "FALSE"):
		panic(expected("a value"))
	case c.ahead(1).Value == "(":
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
	if c.take(")") {
		return &Call{Span: c.since(start), Name: name}
	}
	first := c.expr()
	switch {
	case name.Text == "declared" || name.Text == "times_declared":
		c.need(",")
		action := production[Action](c)
		c.need(")")
		return &Declared{c.since(start), name.Text != "declared", first, action}
	case c.take("for"):
		over := &Aggregate{Func: name, Value: first, Var: c.name()}
		c.need("in")
		if !c.take("everyone") {
			over.Pool = c.sum()
		}
		if c.take("if") {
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
	for c.take(",") {
		if !c.at(")") {
			list = append(list, c.expr())
		}
	}
	if !c.take(")") {
		panic(expected(`"," or ")"`))
	}
	return list
}

func (c *cursor) number() *Number {
	if c.Peek().Type != numberToken {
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
		count = part(before, "1", startOf(t))
	}
	sides := part(after, "6", endOf(t)-len(after))
	if after == "" && c.at("(") && c.touching() {
		sides = c.bracketed()
	}
	return &Dice{c.since(start), count, sides}
}
