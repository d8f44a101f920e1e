package dsl

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
)

// termNames translates the productions and tokens that participle may say it expected.
var termNames = map[string]string{
	"<name>": "a name", "Name": "a name", "Path": "a name", "Param": "a name", "Call": "a name", "Setting": "a name", "Action": "a name",
	"<string>": "text in double quotes", "Text": "text in double quotes", "Argument": "an answer like effort=2", "Operand": "a value",
	"<number>": "a number", "Signed": "a number", "Total": "a number", "Band": "a number", "Key": "a key",
}

// plainError turns an error of participle's into an expected. Participle cites the EBNF that it was trying to match,
// so what was expected is the first term of each alternative there.
func plainError(err error) error {
	var unexpected *participle.UnexpectedTokenError
	switch err.(type) {
	case expected, *Diagnostic:
		return err
	case *participle.ParseError: // a group with "!" matched nothing
		if strings.Contains(err.Error(), "Bound") {
			return expected("a number")
		}
		return expected("a type or a range")
	}
	if !errors.As(err, &unexpected) {
		return expected("")
	}
	unexpected.Unexpected = token{} // the user's text could look like EBNF
	_, ebnf, _ := strings.Cut(unexpected.Message(), "(expected ")
	var firsts []string
	depth, skipTo := 0, -1 // while skipTo isn't -1, the rest of an alternative at that depth is being passed over
	for _, term := range regexp.MustCompile(`"[^"]+"|[\w<>]+|[()|]`).FindAllString(ebnf, -1) {
		switch {
		case term == "(":
			depth++
		case term == ")":
			depth--
			skipTo = min(skipTo, depth)
		case term == "|" && depth == skipTo:
			skipTo = -1
		case skipTo == -1:
			firsts, skipTo = append(firsts, cmp.Or(termNames[term], term)), depth
		}
		if skipTo == 0 {
			break
		}
	}
	return expected(Series(slices.Compact(firsts), "or"))
}

// explain turns an error of the parser into a Diagnostic about the next token. Its hint is the example,
// unless the mistake is a common one that has advice of its own.
func (c *cursor) explain(err error, example string) *Diagnostic {
	if known, ok := err.(*Diagnostic); ok {
		return known
	}
	next, last := c.Peek(), c.behind(1)
	if next.Type == badToken {
		return badTokenError(next)
	}
	d := c.knownMistake(err.Error())
	if d != nil {
		return d
	}
	switch wanted, ended := err.Error(), next.Type == newlineToken || next.EOF(); {
	case last.Type == newlineToken && ended:
		d = Errorf(spanOf(next), "%s is missing", wanted)
	case last.Type == newlineToken:
		d = Errorf(spanOf(next), "a line cannot start with %s here", describe(next))
	case wanted == "" && ended:
		d = Errorf(spanOf(last), "the line cannot end with %s", describe(last))
	case wanted == "":
		d = Errorf(spanOf(next), "%s cannot follow %s", describe(next), describe(last))
	case ended:
		d = Errorf(spanOf(last), "%s must follow %s", wanted, describe(last))
	default:
		d = Errorf(spanOf(next), "%s must follow %s, not %s", wanted, describe(last), describe(next))
	}
	d.Hint = c.advice(err.Error())
	if d.Hint == "" && example != "" {
		d.Hint = "for example: " + example
	}
	return d
}

// knownMistake has the messages for mistakes that are more than one wrong token, and for what the language cannot say.
func (c *cursor) knownMistake(wanted string) *Diagnostic {
	next, last := c.Peek(), c.behind(1)
	switch {
	case c.atLoopOverNumbers(wanted):
		return Errorf(spanOf(next), "the language has no loop over numbers").
			WithHint(`for several dice write "roll each (n)d6 by who" and go through that pool, and for several attacks give a maneuver a "cost"`)
	case c.atList(wanted):
		return Errorf(spanOf(next), "the language has no lists").
			WithHint(`write "x in (a, b)" to test for several values, a table to look one up, ` +
				`or "stat armor by Place" to keep one for each member of an enum`)
	case wanted == `".."`:
		start := 1
		for c.behind(start+1).Value != ":" && c.behind(start+1).Type != newlineToken {
			start++
		}
		return Errorf(c.since(startOf(c.behind(start))), "this is neither a type nor a range").
			WithHint(`a range is written like 1..20, and a value comes after "="`)
	case blockOf(next) == tableBlock && wanted == `":"` && last.Type == numberToken && isOneOf(next, "-", "+"):
		return Errorf(spanOf(next), "a band is written with two dots").WithHint(`write 3..4 for "3 to 4", and 5.. for "5 or more"`)
	case c.lineHas("until") && !c.lineHas("'s") && wanted != "" && wanted != `"longer"` && next.Value != "'s":
		return Errorf(spanOf(next), `"until" must be followed by a time that the language knows`).
			WithHint(`write "end of this round", "end of next round", "end of target's next turn" or "start of target's next turn"`)
	case next.Value == "before" && opensLine(c.behind(2).Value) && c.ahead(1).Type == nameToken:
		return Errorf(spanOf(c.ahead(1)), `"before" places only the parts inside a declaration`).
			WithHint("take it out: declarations may stand in any order")
	}
	return nil
}

// atLoopOverNumbers spots "for n in 1..3", "in range(3)", "= 1 to 3" and the like.
func (c *cursor) atLoopOverNumbers(wanted string) bool {
	switch wanted {
	case `"in"`:
		return c.lineHas("for") && c.at("=", "from")
	case `"everyone"`:
		return c.Peek().Type == numberToken || c.at("range", "..") || c.ahead(1).Value == ".."
	}
	return c.at("..") && c.lineHas("for") && c.lineHas("in")
}

// atList spots a list, a tuple, a set or the type of one, as other languages write them.
func (c *cursor) atList(wanted string) bool {
	next, last, after := c.Peek(), c.behind(1), c.ahead(1)
	switch next.Value {
	case "[":
		return wanted == "a value" || wanted == "a type or a range" || last.Value == "in" || after.Value == "]"
	case "(":
		return wanted == `"everyone"`
	case "{":
		return wanted == "a value" && c.ahead(2).Value == ","
	case ",":
		inValue := c.lineHas("=") && (wanted == `")"` || wanted == "" && c.lineHas("threshold", "define", "let"))
		return inValue && !opensLine(after.Value) && !isDecimalComma(last, next, after)
	}
	return wanted == `".."` && c.lineHas("list", "array") && last.Value == "]"
}

func badTokenError(t *token) *Diagnostic {
	message, hint, _ := strings.Cut(t.Value, "\n")
	return &Diagnostic{Span: spanOf(t), Message: message, Hint: hint}
}

func describe(t *token) string {
	if t.Type == stringToken {
		return "text in quotes"
	}
	return quote(t.Value)
}

var conditionOpeners = []string{"when", "if", "while", "requires", "invariant", "expect", "allowing", "return", "="}

// advice says how to mend the mistakes that people often make, or gives "".
func (c *cursor) advice(wanted string) string {
	next, last, after := c.Peek(), c.behind(1), c.ahead(1)
	if word := c.miscasedKeyword(); word != "" {
		return "write " + quote(strings.ToLower(word)) + " in small letters"
	}
	wantsValue := wanted == "a value"
	switch {
	case wanted == "a name" && isReserved(next.Value) && !isOneOf(last, "on", ","):
		return quote(next.Value) + " is one of the few words that cannot be a name"
	case wanted == "a name" && next.Type == diceToken:
		return quote(next.Value) + " means dice, so it cannot be a name"
	case isDecimalComma(last, next, after):
		return "write decimals with a point, as in " + last.Value + "." + after.Value + ", and thousands with no mark"
	case last.Type == newlineToken && isOneOf(next, "+", "-", "*", "/"):
		return "to carry on from the line above, put the " + quote(next.Value) + " at the end of that line"
	case next.Value == "=" && !strings.HasPrefix(wanted, "a ") && (c.lineHas(conditionOpeners...) || c.behind(2).Value == "."):
		return `to compare, write "==" or "is"`
	case next.Value == "==" && wanted != "a value":
		return `to give a value, write one "="`
	case next.Value == "." && after.Type == numberToken && wantsValue:
		return "write 0." + after.Value
	case next.Value == "%" && !c.lineHas("expect"):
		return "write a share as a fraction, such as 1/2 or 0.5"
	case wanted == `"everyone"` && isWord(next) && next.Value != strings.ToLower(next.Value):
		return "the language has no loop over an enum: write an effect that takes a member, and call it once for each"
	case next.Value == "'s":
		return "write " + last.Value + "." + after.Value
	case next.Value == "," && c.lineHas("enum"):
		return `put "|" between the members`
	case blockOf(next) == tableBlock && isOneOf(next, "true", "false"):
		return `a key is a number or a member of an enum: for true and false, write "if … then … else …"`
	case next.Value == "|":
		return `between conditions, write "or"`
	case next.Value == ")" && wanted == "":
		return `it has no "(" to close`
	case isOneOf(next, "after", "before") && c.lineHas("times") && c.lineHas("when", "as"):
		return "put it directly after the amount, as in: times 2 after tough when who.frail"
	case isOneOf(next, "x", "X", "times") && (last.Type == numberToken || after.Type == numberToken),
		next.Value == "*" && wantsValue && last.Value == ":":
		return `multiply with "*" between two values; a modifier that multiplies says "times 2"`
	case isOneOf(next, "than", "equals") || last.Value == "than":
		return "compare with <, <=, >, >=, is or is not"
	case isOneOf(next, "if", "unless", "while") && !wantsValue && !c.lineHas("=") &&
		(wanted == "" || strings.Contains(wanted, `"when"`)):
		return `start the condition with "when", or "when not"`
	case next.Value == "then" && wanted == `"{"`:
		return `leave out "then", and put the statements between "{" and "}"`
	case next.Type == diceToken && last.Type == numberToken:
		return "write dice with no space: " + last.Value + next.Value
	case isWord(next) && wanted != "" && Suggest(next.Value, quotedWords(wanted)) != "":
		return "did you mean " + quote(Suggest(next.Value, quotedWords(wanted))) + "?"
	case isWord(last) && next.Value == "-" && isWord(after) && c.touching():
		return "a name cannot have a hyphen: write " + last.Value + "_" + after.Value
	case isPlainWord(last) && isPlainWord(next) && !isKeyword(last.Value) && !isKeyword(next.Value) && c.nameHasSpace(wanted):
		return "a name cannot have a space: write " + last.Value + "_" + next.Value
	case wanted == "text in double quotes" && next.Type != newlineToken && !next.EOF():
		return `put it between double quotes, "like this"`
	}
	return ""
}

// isDecimalComma reports whether three tokens look like 1,5.
func isDecimalComma(left, comma, right *token) bool {
	return comma.Value == "," && left.Type == numberToken && right.Type == numberToken && touch(left, comma) && touch(comma, right)
}

// nameHasSpace guesses whether two adjacent words are one name with a space in it, rather than two with something missing between.
func (c *cursor) nameHasSpace(wanted string) bool {
	if isOneOf(c.behind(2), "given", "start", "end") {
		return false
	}
	switch wanted {
	case `"on"`, `"on" or "before"`, `"when"`, `"when" or "otherwise"`, `":"`, `"="`:
		return strings.Contains(wanted, quote(c.ahead(1).Value)) || isOneOf(c.ahead(1), "(")
	}
	return wanted == "" || strings.HasSuffix(wanted, `"{"`) || wanted == `"("` || c.behind(2).Value == "."
}

func quotedWords(wanted string) []string {
	var words []string
	for i, piece := range strings.Split(wanted, `"`) {
		if i%2 == 1 {
			words = append(words, piece)
		}
	}
	return words
}

// miscasedKeyword finds a keyword written with capitals, at the next token or shortly before: "Not a b" fails only at b.
func (c *cursor) miscasedKeyword() string {
	for n := range 4 {
		t := c.behind(n)
		if t.Type == newlineToken && n > 0 {
			break
		}
		lower := strings.ToLower(t.Value)
		opensValue := isReserved(lower) || lower == "roll" || lower == "times" || lower == "at"
		if isWord(t) && lower != t.Value && (opensValue || isKeyword(lower) && (n == 0 || c.behind(n+1).Type == newlineToken)) {
			return t.Value
		}
	}
	return ""
}

// lineHas reports whether the line so far has one of the values.
func (c *cursor) lineHas(values ...string) bool {
	for n := 1; n <= c.Cursor(); n++ {
		if isOneOf(c.behind(n), values...) {
			return true
		}
		if c.behind(n).Type == newlineToken {
			break
		}
	}
	return false
}
