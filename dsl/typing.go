package dsl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// A Token is a word or a symbol in its standard spelling. A line break that ends a statement is "\n", any quoted text is `"`,
// and whatever the lexer refuses is "?".
type Token struct {
	Text   string
	Offset int
}

// Typing is what the lexer makes of the text before an editor's cursor, which need not parse.
type Typing struct {
	Start  int     // the offset of the word or the quoted text that is being typed
	Tokens []Token // those before Start
	// The cursor is in a comment, in quoted text, or in an expression between braces there, whose tokens follow the `"`.
	InComment, InQuotes, InPlaceholder bool
}

// Typed splits the text before a cursor into tokens.
func Typed(text string) Typing {
	typing := Typing{Start: len(strings.TrimRightFunc(text, lex.InWord))}
	text = text[:typing.Start]
	tokens := lex.Scan(nil, text, 0)
	if n := len(tokens) - 2; n >= 0 && lex.End(&tokens[n]) == len(text) {
		last, at := &tokens[n], lex.Start(&tokens[n])
		opening, size := utf8.DecodeRuneInString(text[at:])
		typing.InComment = last.Type == lex.Comment
		if last.Type == lex.Bad && strings.ContainsRune(lex.Quotes, opening) { // text with no closing quote yet
			last.Type = lex.String
			if brace := at + strings.LastIndexAny(text[at:], "{}"); brace > at && text[brace] == '{' {
				typing.InPlaceholder, tokens = true, append(tokens[:n+1], lex.Scan(nil, text[brace+1:], brace+1)...)
			} else {
				typing.InQuotes, typing.Start = true, at+size
			}
		}
	}
	// Finishing the line with a name and some brackets lets lex.JoinLines tell whether it continues the one above.
	tokens = slices.Concat(tokens[:len(tokens)-1], lex.Scan(nil, "name))))))))", len(text)))
	for _, t := range lex.JoinLines(tokens) {
		switch {
		case lex.Start(&t) >= len(text):
			continue
		case t.Type == lex.String:
			t.Value = `"`
		case t.Type == lex.Bad:
			t.Value = "?"
		}
		typing.Tokens = append(typing.Tokens, Token{t.Value, lex.Start(&t)})
	}
	return typing
}

// DeclarationKeywords are the words that may open a line at the top of a file.
func DeclarationKeywords() []string { return slices.Clone(lex.TopKeywords) }
