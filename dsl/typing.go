package dsl

import (
	"slices"
	"strings"
	"unicode/utf8"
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
	typing := Typing{Start: len(strings.TrimRightFunc(text, inWord))}
	text = text[:typing.Start]
	tokens := scan(nil, text, 0)
	if n := len(tokens) - 2; n >= 0 && endOf(&tokens[n]) == len(text) {
		last, at := &tokens[n], startOf(&tokens[n])
		opening, size := utf8.DecodeRuneInString(text[at:])
		typing.InComment = last.Type == commentToken
		if last.Type == badToken && strings.ContainsRune(quotes, opening) { // text with no closing quote yet
			last.Type = stringToken
			if brace := at + strings.LastIndexAny(text[at:], "{}"); brace > at && text[brace] == '{' {
				typing.InPlaceholder, tokens = true, append(tokens[:n+1], scan(nil, text[brace+1:], brace+1)...)
			} else {
				typing.InQuotes, typing.Start = true, at+size
			}
		}
	}
	// Finishing the line with a name and some brackets lets joinLines tell whether it continues the one above.
	tokens = slices.Concat(tokens[:len(tokens)-1], scan(nil, "name))))))))", len(text)))
	for _, t := range joinLines(tokens) {
		switch {
		case startOf(&t) >= len(text):
			continue
		case t.Type == stringToken:
			t.Value = `"`
		case t.Type == badToken:
			t.Value = "?"
		}
		typing.Tokens = append(typing.Tokens, Token{t.Value, startOf(&t)})
	}
	return typing
}
