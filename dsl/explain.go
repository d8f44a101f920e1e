package dsl

import "strings"

// explain turns what catch caught into a Diagnostic about the next token. Unless it knows the mistake,
// its hint is the example.
func (c *cursor) explain(err error, example string) *Diagnostic {
	if known, ok := err.(*Diagnostic); ok {
		return known
	}
	next, last := c.Peek(), c.behind(1)
	if next.Type == badToken {
		message, hint, _ := strings.Cut(next.Value, "\n")
		return &Diagnostic{Span: spanOf(next), Message: message, Hint: hint}
	}
	var d *Diagnostic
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
	if d.Hint = c.knownSlip(err.Error()); d.Hint == "" && example != "" {
		d.Hint = "for example: " + example
	}
	return d
}

func describe(t *token) string {
	if t.Type == stringToken {
		return "text in quotes"
	}
	return quote(t.Value)
}

var conditionOpeners = []string{"when", "if", "while", "requires", "invariant", "expect", "allowing", "return", "="}

// knownSlip says how to mend the mistakes that people often make, or gives "".
func (c *cursor) knownSlip(wanted string) string {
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
	case c.atDecimalComma():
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
	case next.Value == "'s":
		return "write " + last.Value + "." + after.Value
	case next.Value == "," && c.lineHas("enum"):
		return `put "|" between the members`
	case next.Value == "|":
		return `between conditions, write "or"`
	case next.Value == ")" && wanted == "":
		return `it has no "(" to close`
	case isOneOf(next, "x", "X", "times") && (last.Type == numberToken || after.Type == numberToken), next.Value == "*" && wantsValue && last.Value == ":":
		return `multiply with "*" between two values; a modifier that multiplies says "times 2"`
	case isOneOf(next, "than", "equals") || last.Value == "than":
		return "compare with <, <=, >, >=, is or is not"
	case isOneOf(next, "if", "unless", "while") && !wantsValue && (wanted == "" || strings.Contains(wanted, `"when"`)) && !c.lineHas("="):
		return `start the condition with "when", or "when not"`
	case next.Value == "then" && wanted == `"{"`:
		return `leave out "then", and put the statements between "{" and "}"`
	case next.Type == diceToken && last.Type == numberToken:
		return "write dice with no space: " + last.Value + next.Value
	case next.Type == wordToken && wanted != "" && Suggest(next.Value, quotedWords(wanted)) != "":
		return "did you mean " + quote(Suggest(next.Value, quotedWords(wanted))) + "?"
	case last.Type == wordToken && next.Value == "-" && after.Type == wordToken && c.touching():
		return "a name cannot have a hyphen: write " + last.Value + "_" + after.Value
	case isPlainWord(last) && isPlainWord(next) && !isKeyword(last.Value) && !isKeyword(next.Value) && c.nameHasSpace(wanted):
		return "a name cannot have a space: write " + last.Value + "_" + next.Value
	case wanted == "text in double quotes" && next.Type != newlineToken && !next.EOF():
		return `put it between double quotes, "like this"`
	}
	return ""
}

// nameHasSpace tells a name in two words from a keyword or symbol left out between two names.
func (c *cursor) nameHasSpace(wanted string) bool {
	if isOneOf(c.behind(2), "given", "start", "end") {
		return false
	}
	switch wanted {
	case `"on"`, `"when"`, `"when" or "otherwise"`, `":"`, `"="`:
		return strings.Contains(wanted, quote(c.ahead(1).Value)) || isOneOf(c.ahead(1), "(")
	}
	return wanted == "" || wanted == `"{"` || wanted == `"("` || c.behind(2).Value == "."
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

// miscasedKeyword looks at the next token and the two before it, since "Not a b" goes wrong only at b.
func (c *cursor) miscasedKeyword() string {
	for n := range 4 {
		t := c.behind(n)
		if t.Type == newlineToken && n > 0 {
			break
		}
		lower := strings.ToLower(t.Value)
		opensValue := isReserved(lower) || lower == "roll" || lower == "times" || lower == "at"
		if t.Type == wordToken && lower != t.Value && (opensValue || isKeyword(lower) && (n == 0 || c.behind(n+1).Type == newlineToken)) {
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
