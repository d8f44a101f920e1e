package lex

import (
	"slices"
	"strings"
)

// The words that open a line. Anywhere else they are ordinary names.
var (
	TopKeywords = []string{
		"ruleset", "extends", "include", "play", "enum", "stat", "state", "relation", "threshold", "define", "table",
		"score", "modifier", "stacking", "maneuver", "family", "forbid", "effect", "rule", "choice", "event", "defeat",
		"tactic", "invariant", "test", "replace", "remove", "amend",
	}
	PartKeywords = []string{"option", "requires", "score", "let", "outcome", "phase", "cost", "free", "replace", "remove"}
	LineKeywords = []string{"let", "return", "start", "end", "say", "emit", "given", "do", "expect"}
	Qualifiers   = []string{"hidden", "shared"} // these go before a keyword
)

// OpensLine reports whether word is a keyword that opens a declaration, a part or a statement.
func OpensLine(word string) bool {
	return slices.Contains(TopKeywords, word) || slices.Contains(PartKeywords, word) || slices.Contains(LineKeywords, word)
}

// IsReserved reports whether word is one of the few that can't be a name.
func IsReserved(word string) bool {
	switch word {
	case "and", "or", "not", "is", "in", "if", "then", "else", "when", "true", "false":
		return true
	}
	return false
}

// endsValue reports whether word is a keyword that may follow an expression, and so is never part of one.
func endsValue(word string) bool {
	switch word {
	case "for", "by", "as", "because", "until", "with", "rolling", "choosing", "allowing", "rounded", "more", "once",
		"keep", "exploding", "phases":
		return true
	}
	return IsReserved(word)
}

// opensItem reports whether word may start a statement or a part in the middle of a line.
func opensItem(word string) bool {
	switch word {
	case "let", "return", "start", "end", "emit", "option", "outcome", "while":
		return true
	}
	return false
}

// CanBeVerb reports whether word may be a relation's verb, as it can mean nothing else after an expression.
func CanBeVerb(word string) bool { return !endsValue(strings.ToLower(word)) && !opensItem(word) }

// IsPlainWord reports whether a token is a name that may stand in an expression.
func IsPlainWord(t *Token) bool { return t.Type == Name && !endsValue(t.Value) }

// IsKeyword reports whether word has a job anywhere in the grammar.
func IsKeyword(word string) bool {
	return endsValue(word) || OpensLine(word) || slices.Contains(Qualifiers, word) || slices.Contains([]string{
		"on", "otherwise", "before", "everyone", "roll", "while", "choose", "mutual", "except", "times", "at", "turns", "rounds",
	}, word)
}
