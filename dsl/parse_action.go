package dsl

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// action reads words, options and answers. Spaces part the words, so here they matter: "a -1" is two words.
func (c *cursor) action() *Action {
	start := c.here()
	if !c.atActionWord() || c.Peek().Type != wordToken && c.Peek().Type != stringToken || c.at("true", "false") {
		panic(expected("a name"))
	}
	first := c.looseName()
	action := &Action{Words: []Expr{&Ref{first.Span, first}}}
	for c.atActionWord() {
		action.Words = append(action.Words, c.actionValue())
	}
	action.Options = c.options()
	if c.takeAnyCase("choosing") {
		if action.Choosing = c.options(); action.Choosing == nil {
			panic(expected("an answer like effort=2"))
		}
	}
	action.Span = c.since(start)
	return action
}

// takeAnyCase is for the keywords of actions, which are typed in haste at the prompt.
func (c *cursor) takeAnyCase(keyword string) bool {
	return strings.EqualFold(c.Peek().Value, keyword) && c.take(c.Peek().Value)
}

func (c *cursor) atActionWord() bool {
	switch t := c.Peek(); t.Type {
	case wordToken:
		word := strings.ToLower(t.Value)
		return c.at("true", "false") ||
			!isReserved(t.Value) && word != "choosing" && word != "rolling" && word != "when" && t.Value != "by" && !c.atOption()
	case numberToken, diceToken, stringToken:
		return true
	}
	return c.at("(", "-", "+")
}

func (c *cursor) atOption() bool {
	if c.Peek().Type != wordToken || isReserved(c.Peek().Value) {
		return false
	}
	defer c.LoadCheckpoint(c.MakeCheckpoint())
	c.looseName()
	return c.at("=")
}

// options reads name=value any number of times, with or without commas.
func (c *cursor) options() []*Setting {
	var settings []*Setting
	for c.atOption() {
		start := c.here()
		name := c.looseName()
		c.need("=")
		value := c.actionValue()
		settings = append(settings, &Setting{Span: c.since(start), Name: name, Value: value})
		if c.take(",") && !c.atOption() {
			panic(expected("another name=value"))
		}
	}
	return settings
}

// looseName reads a name that may be in quotes or have hyphens.
func (c *cursor) looseName() Name {
	if c.Peek().Type == stringToken {
		name := c.quoted()
		if strings.TrimSpace(name.Text) == "" {
			panic(Errorf(name.Span, "there is no name between these quotes"))
		}
		return Name{name.Span, norm.NFC.String(name.Text)}
	}
	start := c.here()
	pieces := []string{c.name().Text}
	for c.atTightOperator("-") && c.ahead(1).Type != symbolToken && c.ahead(1).Type != stringToken {
		c.Next()
		pieces = append(pieces, c.Next().Value)
	}
	return Name{c.since(start), strings.Join(pieces, "-")}
}

func (c *cursor) atTightOperator(ops ...string) bool {
	return c.at(ops...) && c.touching() && touch(c.Peek(), c.ahead(1)) && (startsValue(c.ahead(1)) || c.ahead(1).Type == wordToken)
}

// actionValue reads a name, a signed literal such as -2, 1/2 or 1d6+2, or an expression in brackets.
func (c *cursor) actionValue() Expr {
	start := c.here()
	next := c.ahead(1)
	switch t := c.Peek(); {
	case t.Type == stringToken,
		t.Type == wordToken && !isReserved(t.Value) && !isOneOf(next, ".", "[") && (next.Value != "(" || !touch(t, next)):
		name := c.looseName()
		if word := strings.ToLower(name.Text); t.Type == wordToken && (word == "true" || word == "false") {
			return &Bool{name.Span, word == "true"}
		}
		return &Ref{name.Span, name}
	case c.at("if"):
		panic(expected("a value"))
	}
	var value Expr
	if c.at("-", "+") {
		op := c.Next().Value
		number := c.literal()
		value = &Unary{c.since(start), op, number}
	} else {
		value = c.postfix()
	}
	if c.atTightOperator("/", "+", "-") {
		op := c.Next()
		right := c.literal()
		value = &Binary{c.since(start), op.Value, spanOf(op), value, right}
		if c.atTightOperator("/", "+", "-", "*") {
			panic(Errorf(spanOf(c.Peek()), "arithmetic in an action must be in brackets").WithHint("for example: effort=(1 + 2 + 3)"))
		}
	}
	return value
}

func (c *cursor) literal() Expr {
	if c.Peek().Type == diceToken {
		return c.dice(c.here(), nil)
	}
	return c.number()
}

// totals reads "rolling 9, 12" if it is there.
func (c *cursor) totals() []*Number {
	if !c.takeAnyCase("rolling") {
		return nil
	}
	var totals []*Number
	for len(totals) == 0 || c.take(",") || c.Peek().Type == numberToken {
		total := c.signed()
		if total.Places > 0 {
			panic(Errorf(total.Span, "the total of a roll is a whole number"))
		}
		totals = append(totals, total)
	}
	return totals
}
