// Package advice puts a syntax error in plain words.
//
// The parser says only where it stopped and what it wanted there. From the tokens around that place, this package recognizes
// the mistakes that people often make, and the forms of other languages, and says what to write instead.
package advice

import (
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// A Mistake is a message and a hint about the text between two offsets.
type Mistake struct {
	Start, End    int
	Message, Hint string
}

// A Speller finds the candidate that a word is a misspelling of, or gives "".
type Speller func(word string, candidates []string) string

func at(t *lex.Token, hint, format string, args ...any) *Mistake {
	return &Mistake{lex.Start(t), lex.End(t), fmt.Sprintf(format, args...), hint}
}

// BadToken is the mistake that the lexer found in a token.
func BadToken(t *lex.Token) *Mistake {
	message, hint, _ := strings.Cut(t.Value, "\n")
	return at(t, hint, "%s", message)
}

// A failure is the place where the parser stopped.
type failure struct {
	lex.Reader
	wanted            string     // in plain words; empty if the line should have ended
	last, next, after *lex.Token // the one that it last read, the one that it refused, and the one after that
}

// For describes a failure to read what was wanted at the next token. The hint is the example, unless the mistake is a common one
// that has advice of its own.
func For(r lex.Reader, wanted, example string, nearest Speller) *Mistake {
	next, last := r.Peek(), r.Behind(1)
	if next.Type == lex.Bad {
		return BadToken(next)
	}
	f := &failure{r, wanted, last, next, r.Ahead(1)}
	if known := f.knownMistake(); known != nil {
		return known
	}
	hint := f.hint(nearest(next.Value, quotedWords(wanted)))
	if hint == "" && example != "" {
		hint = "for example: " + example
	}
	switch ended := next.Type == lex.Newline || next.EOF(); {
	case last.Type == lex.Newline && ended:
		return at(next, hint, "%s is missing", wanted)
	case last.Type == lex.Newline:
		return at(next, hint, "a line cannot start with %s here", lex.Describe(next))
	case wanted == "" && ended:
		return at(last, hint, "the line cannot end with %s", lex.Describe(last))
	case wanted == "":
		return at(next, hint, "%s cannot follow %s", lex.Describe(next), lex.Describe(last))
	case ended:
		return at(last, hint, "%s must follow %s", wanted, lex.Describe(last))
	}
	return at(next, hint, "%s must follow %s, not %s", wanted, lex.Describe(last), lex.Describe(next))
}

// knownMistake has the messages for mistakes that are more than one wrong token, and for what the language cannot say.
func (f *failure) knownMistake() *Mistake {
	next, last, wanted := f.next, f.last, f.wanted
	switch {
	case f.atLoopOverNumbers():
		return at(next, `for several dice write "roll each (n)d6 by who" and go through that pool, `+
			`and for several attacks give a maneuver a "cost"`, "the language has no loop over numbers")
	case f.atList():
		return at(next, `write "x in (a, b)" to test for several values, a table to look one up, `+
			`or "stat armor by Place" to keep one for each member of an enum`, "the language has no lists")
	case wanted == `".."`:
		start := 1
		for f.Behind(start+1).Value != ":" && f.Behind(start+1).Type != lex.Newline {
			start++
		}
		m := at(last, `a range is written like 1..20, and a value comes after "="`, "this is neither a type nor a range")
		m.Start = lex.Start(f.Behind(start))
		return m
	case lex.Block(next) == lex.TableBlock && wanted == `":"` && last.Type == lex.Number && lex.Is(next, "-", "+"):
		return at(next, `write 3..4 for "3 to 4", and 5.. for "5 or more"`, "a band is written with two dots")
	case f.LineHas("until") && !f.LineHas("'s") && wanted != "" && wanted != `"longer"` && next.Value != "'s":
		return at(next, `write "end of this round", "end of next round", "end of target's next turn" or "start of target's next turn"`,
			`"until" must be followed by a time that the language knows`)
	case next.Value == "before" && lex.OpensLine(f.Behind(2).Value) && f.after.Type == lex.Name:
		return at(f.after, "take it out: declarations may stand in any order", `"before" places only the parts inside a declaration`)
	}
	return nil
}

// atLoopOverNumbers spots "for n in 1..3", "in range(3)", "= 1 to 3" and the like.
func (f *failure) atLoopOverNumbers() bool {
	switch f.wanted {
	case `"in"`:
		return f.LineHas("for") && f.At("=", "from")
	case `"everyone"`:
		return f.next.Type == lex.Number || f.At("range", "..") || f.after.Value == ".."
	}
	return f.At("..") && f.LineHas("for") && f.LineHas("in")
}

// atList spots a list, a tuple, a set or the type of one, as other languages write them.
func (f *failure) atList() bool {
	next, last, after, wanted := f.next, f.last, f.after, f.wanted
	switch next.Value {
	case "[":
		return wanted == "a value" || wanted == "a type or a range" || last.Value == "in" || after.Value == "]"
	case "(":
		return wanted == `"everyone"`
	case "{":
		return wanted == "a value" && f.Ahead(2).Value == ","
	case ",":
		inValue := f.LineHas("=") && (wanted == `")"` || wanted == "" && f.LineHas("threshold", "define", "let"))
		return inValue && !lex.OpensLine(after.Value) && !lex.IsDecimalComma(last, next, after)
	}
	return wanted == `".."` && f.LineHas("list", "array") && last.Value == "]"
}

var conditionOpeners = []string{"when", "if", "while", "requires", "invariant", "expect", "allowing", "return", "="}

// hint says how to mend the mistakes that people often make, or gives "". meant is the wanted word that the next one nearly is.
func (f *failure) hint(meant string) string {
	next, last, after, wanted := f.next, f.last, f.after, f.wanted
	if word := f.miscasedKeyword(); word != "" {
		return "write " + lex.Quote(strings.ToLower(word)) + " in small letters"
	}
	wantsValue := wanted == "a value"
	switch {
	case wanted == "a name" && lex.IsReserved(next.Value) && !lex.Is(last, "on", ","):
		return lex.Quote(next.Value) + " is one of the few words that cannot be a name"
	case wanted == "a name" && next.Type == lex.Dice:
		return lex.Quote(next.Value) + " means dice, so it cannot be a name"
	case lex.IsDecimalComma(last, next, after):
		return "write decimals with a point, as in " + last.Value + "." + after.Value + ", and thousands with no mark"
	case last.Type == lex.Newline && lex.Is(next, "+", "-", "*", "/"):
		return "to carry on from the line above, put the " + lex.Quote(next.Value) + " at the end of that line"
	case next.Value == "=" && !strings.HasPrefix(wanted, "a ") && (f.LineHas(conditionOpeners...) || f.Behind(2).Value == "."):
		return `to compare, write "==" or "is"`
	case next.Value == "==" && wanted != "a value":
		return `to give a value, write one "="`
	case next.Value == "." && after.Type == lex.Number && wantsValue:
		return "write 0." + after.Value
	case next.Value == "%" && !f.LineHas("expect"):
		return "write a share as a fraction, such as 1/2 or 0.5"
	case wanted == `"everyone"` && lex.IsWord(next) && next.Value != strings.ToLower(next.Value):
		return "the language has no loop over an enum: write an effect that takes a member, and call it once for each"
	case next.Value == "'s":
		return "write " + last.Value + "." + after.Value
	case next.Value == "," && f.LineHas("enum"):
		return `put "|" between the members`
	case lex.Block(next) == lex.TableBlock && lex.Is(next, "true", "false"):
		return `a key is a number or a member of an enum: for true and false, write "if … then … else …"`
	case next.Value == "|":
		return `between conditions, write "or"`
	case next.Value == ")" && wanted == "":
		return `it has no "(" to close`
	case lex.Is(next, "after", "before") && f.LineHas("times") && f.LineHas("when", "as"):
		return "put it directly after the amount, as in: times 2 after tough when who.frail"
	case lex.Is(next, "x", "X", "times") && (last.Type == lex.Number || after.Type == lex.Number),
		next.Value == "*" && wantsValue && last.Value == ":":
		return `multiply with "*" between two values; a modifier that multiplies says "times 2"`
	case lex.Is(next, "than", "equals") || last.Value == "than":
		return "compare with <, <=, >, >=, is or is not"
	case lex.Is(next, "if", "unless", "while") && !wantsValue && !f.LineHas("=") &&
		(wanted == "" || strings.Contains(wanted, `"when"`)):
		return `start the condition with "when", or "when not"`
	case next.Value == "then" && wanted == `"{"`:
		return `leave out "then", and put the statements between "{" and "}"`
	case next.Type == lex.Dice && last.Type == lex.Number:
		return "write dice with no space: " + last.Value + next.Value
	case lex.IsWord(next) && meant != "":
		return "did you mean " + lex.Quote(meant) + "?"
	case lex.IsWord(last) && next.Value == "-" && lex.IsWord(after) && f.Touching():
		return "a name cannot have a hyphen: write " + last.Value + "_" + after.Value
	case lex.IsPlainWord(last) && lex.IsPlainWord(next) && !lex.IsKeyword(last.Value) && !lex.IsKeyword(next.Value) && f.nameHasSpace(wanted):
		return "a name cannot have a space: write " + last.Value + "_" + next.Value
	case wanted == "text in double quotes" && next.Type != lex.Newline && !next.EOF():
		return `put it between double quotes, "like this"`
	}
	return ""
}

// nameHasSpace guesses whether two adjacent words are one name with a space in it, rather than two with something missing between.
func (f *failure) nameHasSpace(wanted string) bool {
	if lex.Is(f.Behind(2), "given", "start", "end") {
		return false
	}
	switch wanted {
	case `"on"`, `"on" or "before"`, `"when"`, `"when" or "otherwise"`, `":"`, `"="`:
		return strings.Contains(wanted, lex.Quote(f.after.Value)) || lex.Is(f.after, "(")
	}
	return wanted == "" || strings.HasSuffix(wanted, `"{"`) || wanted == `"("` || f.Behind(2).Value == "."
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
func (f *failure) miscasedKeyword() string {
	for n := range 4 {
		t := f.Behind(n)
		if t.Type == lex.Newline && n > 0 {
			break
		}
		lower := strings.ToLower(t.Value)
		opensValue := lex.IsReserved(lower) || lower == "roll" || lower == "times" || lower == "at"
		if lex.IsWord(t) && lower != t.Value && (opensValue || lex.IsKeyword(lower) && (n == 0 || f.Behind(n+1).Type == lex.Newline)) {
			return t.Value
		}
	}
	return ""
}
