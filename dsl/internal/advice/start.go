package advice

import (
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// FirstWord returns the mistake of a line whose first word cannot stand in its block, or nil. It may move r past that word.
func FirstWord(r lex.Reader, block, example string, nearest Speller) *Mistake {
	first, second := r.Peek(), r.Ahead(1)
	word, inStatements := lex.Describe(first), block == lex.StatementBlock || block == lex.TestBlock
	isStatement := r.At(lex.LineKeywords...) || r.At("if", "for") || second.Value == "."
	// notA is for a word that starts no declaration or part. Its hint gives way to one of keywords that the word nearly is.
	notA := func(what, hint string, keywords ...string) *Mistake {
		if !lex.IsWord(first) {
			return For(r, what, example, nearest)
		}
		if meant := nearest(first.Value, keywords); meant != "" {
			hint = fmt.Sprintf("did you mean %q?", meant)
		}
		return at(first, hint, "%s does not start %s", word, what)
	}
	const declaration, part = "a declaration", "a part of a maneuver"
	switch {
	case block == lex.PlayBlock && !r.At("order", "phases", "actions") && lex.IsWord(first):
		return CannotBeSet(first)
	case r.At(lex.Qualifiers...) && (block == lex.TopLevel || block == lex.ManeuverBlock) && second.Value != "=":
		wanted := []string{"let"}
		if block == lex.TopLevel {
			wanted = map[string][]string{"hidden": {"state", "rule", "shared"}, "shared": {"state", "hidden"}}[first.Value]
		}
		if !lex.Is(second, wanted...) {
			r.Next()
			return For(r, `"`+strings.Join(wanted[:max(1, len(wanted)-1)], `" or "`)+`"`, example, nearest)
		}
	case block == lex.TopLevel && !r.At(lex.TopKeywords...):
		switch {
		case second.Value == "=":
			return notA(declaration, fmt.Sprintf(`write "threshold %[1]s = …" for a new number, or "replace %[1]s = …" to change one`, first.Value))
		case r.At(lex.PartKeywords...):
			return notA(declaration, `it belongs inside a maneuver: to add it to one, put it in "amend maneuver NAME { … }"`)
		case isStatement:
			return notA(declaration, "a statement belongs inside an outcome, an effect, a rule or a test")
		case second.Value == "on":
			return notA(declaration, `put "modifier", "rule" or "forbid" before it`)
		}
		return notA(declaration, "a line here starts with a word such as stat, threshold, modifier or replace, and a comment with #",
			lex.TopKeywords...)
	case block == lex.ManeuverBlock && !r.At(lex.PartKeywords...):
		if isStatement || second.Value == "(" {
			return notA(part, `a statement belongs inside an outcome, as in "outcome done otherwise { … }"`)
		}
		return notA(part, "a part starts with option, requires, score, let, outcome, phase, cost or free", lex.PartKeywords...)
	case r.At("replace", "remove") && lex.Keywordless[block] == "" && !inStatements && !lex.IsWord(second):
		r.Next()
		return For(r, "a name", example, nearest)
	case !inStatements || lex.Is(second, ".", "[", "(", "=", "+=", "-="):
	case r.At("given", "expect") && block != lex.TestBlock:
		return at(first, "for example: "+Examples["test"], "%s belongs in a test", word)
	case r.At("while", "repeat", "loop") && !lex.Is(second, "\n", "}"):
		return at(first, `write "for other in everyone", or repeat over time with a rule on turn_start or a maneuver with "cost 0"`,
			"the language has no %s loop, so that every step ends", word)
	case !r.At("let") && r.At(lex.PartKeywords...) && lex.IsPlainWord(second), r.AtDeclaration():
		return at(first, `move it out of this block, past the "}"`, "%s cannot stand among statements", word)
	}
	return nil
}

// CannotBeSet is the mistake of a word that a play block doesn't take, or takes only once.
func CannotBeSet(word *lex.Token) *Mistake {
	return at(word, `play in turns takes "order = …", play in rounds takes "phases …", and both take "actions = …", each once`,
		"%s cannot be set here", lex.Describe(word))
}
