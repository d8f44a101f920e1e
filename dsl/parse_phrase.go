package dsl

import (
	"math/big"
	"strings"

	"golang.org/x/text/unicode/norm"
)

func (c *cursor) name() Name {
	t := c.Peek()
	if t.Type != wordToken || isReserved(t.Value) {
		panic(expected("a name"))
	}
	c.Next()
	return Name{spanOf(t), t.Value}
}

func (c *cursor) path() *Path {
	start := c.here()
	path := &Path{Name: c.name()}
	if c.take(".") {
		path.Owner, path.Name = path.Name, c.name()
	}
	path.Span = c.since(start)
	return path
}

func (c *cursor) param() *Param {
	start := c.here()
	param := &Param{Name: c.name()}
	if c.take(":") {
		param.Type = c.valueType()
	}
	param.Span = c.since(start)
	return param
}

func (c *cursor) valueType() *Type {
	start := c.here()
	atBound := func() bool { return startsValue(c.Peek()) || c.at("-", "+") }
	if !atBound() && !c.at("..") {
		panic(expected("a type or a range"))
	}
	result := &Type{}
	if c.at("int", "fraction") {
		result.Name = c.name()
	}
	if atBound() {
		result.Min = c.sum()
	}
	switch ref, named := result.Min.(*Ref); {
	case c.take(".."):
		if atBound() {
			result.Max = c.sum()
		}
	case named && result.Name.Text == "":
		result.Name, result.Min = ref.Name, nil
	case result.Min != nil:
		panic(Errorf(c.since(start), "this is neither a type nor a range").
			WithHint(`a range is written like 1..20, and a value comes after "="`))
	}
	result.Span = c.since(start)
	return result
}

func (c *cursor) amount() *Amount {
	start := c.here()
	amount := &Amount{}
	switch {
	case c.take("at", "most"):
		amount.Kind = AtMost
	case c.take("at", "least"):
		amount.Kind = AtLeast
	case c.at("times") && (startsValue(c.ahead(1)) || isOneOf(c.ahead(1), "if") || c.signAhead(1)):
		c.Next()
		amount.Kind = Times
	}
	amount.Value = c.expr()
	if amount.Kind == Times && c.take("rounded") {
		switch {
		case c.take("up"):
			amount.Rounding = RoundedUp
		case c.take("down"):
			amount.Rounding = RoundedDown
		case c.take("toward") || c.take("towards"):
			c.need("zero")
			amount.Rounding = RoundedTowardZero
		default:
			amount.Rounding = RoundedNearest
		}
	}
	amount.Span = c.since(start)
	return amount
}

// signAhead tells "times -1" from "times - 1" and "times-1".
func (c *cursor) signAhead(n int) bool {
	sign := c.ahead(n)
	return isOneOf(sign, "-", "+") && !touch(c.ahead(n-1), sign) && touch(sign, c.ahead(n+1))
}

func (c *cursor) duration() *Duration {
	start := c.here()
	lasts := &Duration{}
	switch {
	case c.take("for"):
		lasts.Kind, lasts.Value = MoreRounds, c.expr()
		c.need("more")
		if !c.take("round") {
			c.need("rounds")
		}
	case !c.take("until"):
		panic(expected(`"until" or "for"`))
	case c.take("end", "of", "this", "round"):
		lasts.Kind = ThisRound
	case c.take("end", "of", "next", "round"):
		lasts.Kind = NextRound
	case c.at("end", "start") && c.ahead(1).Value == "of" && c.ahead(3).Value == "'s":
		lasts.Kind = TurnStart
		if c.Next().Value == "end" {
			lasts.Kind = TurnEnd
		}
		c.need("of")
		lasts.Value = c.ref()
		if lasts.Kind == TurnEnd && c.take("'s", "turn") {
			lasts.Kind = ComingTurnEnd
		} else {
			c.need("'s", "next", "turn")
		}
	default:
		panic(Errorf(c.since(start), `"until" must be followed by a time that the language knows`).
			WithHint(`write "end of this round", "end of next round", "end of target's next turn" or "start of target's next turn"`))
	}
	lasts.Span = c.since(start)
	return lasts
}

// plainCall reads a call that isn't part of an expression.
func (c *cursor) plainCall() *Call {
	start := c.here()
	call := &Call{Name: c.name()}
	if c.need("("); !c.take(")") {
		call.Args = c.arguments(c.expr())
	}
	call.Span = c.since(start)
	return call
}

func (c *cursor) setting() *Setting {
	start := c.here()
	setting := &Setting{Name: c.name()}
	if c.take("[") {
		setting.Key = c.name()
		c.need("]")
	}
	c.need("=")
	setting.Value = c.expr()
	setting.Span = c.since(start)
	return setting
}

// key reads the key of a table's row, and gives its standard spelling too.
func (c *cursor) key() (*Key, Name) {
	start := c.here()
	key := &Key{}
	var spelling string
	if c.Peek().Type == wordToken {
		spelling = strings.Join(separated(c, ",", func() string {
			if c.Peek().Type != wordToken {
				panic(expected("a name"))
			}
			if c.ahead(1).Value == "." && c.ahead(2).Type == wordToken {
				key.Enums = append(key.Enums, c.name())
				c.Next()
			}
			t := c.Next() // true and false are keys too
			key.Members = append(key.Members, Name{spanOf(t), t.Value})
			return t.Value
		}), ", ")
	} else {
		spelling = c.band(key)
	}
	key.Span = c.since(start)
	return key, Name{key.Span, spelling}
}

func (c *cursor) band(key *Key) (spelling string) {
	if !c.at("..", "..<") {
		key.Min = c.bound()
		spelling = key.Min.Value.RatString()
	}
	if !c.at("..", "..<") {
		key.Max = &Bound{key.Min.Span, key.Min.Value}
		return spelling
	}
	dots := c.Next().Value
	key.BelowMax = dots == "..<"
	if key.BelowMax || !c.at(":") && !c.atLineEnd() {
		key.Max = c.bound()
		return spelling + dots + key.Max.Value.RatString()
	}
	return spelling + dots
}

func (c *cursor) bound() *Bound {
	start := c.here()
	value := c.signed().Rat()
	if c.take("/") {
		below := c.number()
		if below.Digits == 0 {
			panic(Errorf(c.since(start), "this divides by zero"))
		}
		value = new(big.Rat).Quo(value, below.Rat())
	}
	return &Bound{c.since(start), value}
}

func (c *cursor) signed() *Number {
	start := c.here()
	negative := c.at("-", "+") && c.Next().Value == "-"
	number := c.number()
	if negative {
		number.Digits = -number.Digits
	}
	number.Span = c.since(start)
	return number
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// quoted reads a string in which braces mean nothing. Other backslashes than \" and \\ stand for themselves.
func (c *cursor) quoted() Name {
	if c.Peek().Type != stringToken {
		panic(expected("text in double quotes"))
	}
	t := c.Next()
	raw, _ := inside(t)
	return Name{spanOf(t), unescaper.Replace(raw)}
}

// text reads a string with expressions in braces.
func (c *cursor) text() *Text {
	text := &Text{Span: c.quoted().Span}
	raw, offset := inside(c.behind(1))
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
	return text
}

// placeholder reads "{expression}".
func placeholder(braced string, offset int) (value Expr) {
	c := newCursor(scan(braced, offset))
	if err := catch(func() {
		c.need("{")
		value = c.expr()
		c.need("}")
	}); err != nil {
		panic(c.explain(err, `"{actor} moves {actor.speed} steps"`))
	}
	return value
}
