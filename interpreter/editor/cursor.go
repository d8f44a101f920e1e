package editor

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl"
)

// A cursor is the context of the place where somebody is typing. It is worked out from tokens, since half-typed text doesn't parse.
type cursor struct {
	dsl.Typing
	declared []string // the tokens since the declaration began, with "\n" between its lines
	line     []string // the end of declared: those since the line or its block began
	openers  []string // the keyword of the line that opened each enclosing block
}

// isWord reports whether a token is a name, a keyword, a number or dice.
func isWord(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// cursorAfter returns the cursor at the end of text.
func cursorAfter(text string) *cursor {
	c, topKeywords := &cursor{Typing: dsl.Typed(text)}, dsl.DeclarationKeywords()
	for _, token := range c.Tokens {
		// A keyword at the margin starts a declaration, whatever was left unfinished above.
		atMargin := token.Offset == 0 || text[token.Offset-1] == '\n' || text[token.Offset-1] == '\r'
		if atMargin && slices.Contains(topKeywords, token.Text) || c.last(0) == "\n" && len(c.openers) == 0 {
			c.declared, c.line, c.openers = nil, nil, nil
		}
		c.declared, c.line = append(c.declared, token.Text), append(c.line, token.Text)
		switch token.Text {
		case "\n":
			c.line = nil
		case "{":
			c.openers, c.line = append(c.openers, c.keyword()), nil
		case "}":
			c.openers, c.line = c.openers[:max(0, len(c.openers)-1)], nil
		}
	}
	return c
}

// last is a token before the cursor, counting back from 0, or "".
func (c *cursor) last(back int) string { return nth(c.declared, len(c.declared)-1-back) }

func (c *cursor) first() string { return nth(c.line, 0) }

// keyword is the word that says what kind of line this is.
func (c *cursor) keyword() string { return nth(unqualified(c.line), 0) }

// unqualified drops the words that may stand before a line's keyword.
func unqualified(tokens []string) []string {
	for len(tokens) > 1 && slices.Contains([]string{"replace", "amend", "hidden", "shared"}, tokens[0]) {
		tokens = tokens[1:]
	}
	return tokens
}

func nth(tokens []string, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}

// block is the keyword of the innermost enclosing block, or "" at the top of the file.
func (c *cursor) block() string { return nth(c.openers, len(c.openers)-1) }

// listAfter returns the word that introduces the list being typed: "on" in "on a, b.c,".
func (c *cursor) listAfter() string {
	back := 0
	for (c.last(back) == "," || c.last(back) == ".") && isWord(c.last(back+1)) {
		back += 2
	}
	return c.last(back)
}

// beforeBrackets is last, except that it skips brackets that close there: it returns "hold" for "hold(a, b)".
func (c *cursor) beforeBrackets(back int) string {
	for depth := 0; c.last(back) != ""; back++ {
		switch token := c.last(back); {
		case token == ")" || token == "]":
			depth++
		case depth == 0:
			return token
		case token == "(" || token == "[":
			depth--
		}
	}
	return ""
}

// inParameters reports whether the line's first brackets are open, before any value.
func (c *cursor) inParameters() bool {
	return nth(unqualified(c.line), 2) == "(" && !slices.Contains(c.line, ")")
}
