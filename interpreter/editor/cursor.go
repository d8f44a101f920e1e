package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl"
)

// A cursor is what stands before the place where somebody is typing. It is read word by word,
// since what is half typed doesn't parse.
type cursor struct {
	start     int      // of the word or the quoted text being typed
	declared  []string // the words and symbols since the declaration began, with "\n" between its lines
	line      []string // the end of declared: those since the line or its block began
	openers   []string // the first word of the line that opened each enclosing block
	quoted    bool     // in quotes, and not in the braces there
	inComment bool
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func isWord(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return isWordRune(r)
}

func isQuote(r rune) bool { return r == '"' || r == '“' || r == '”' }

// carriesOn are the words that join a line to the one above it, on either side of the break.
var carriesOn = []string{"and", "or", "then", "else", "when", "because", "|"}

func cursorAt(text string, at int) *cursor {
	c := &cursor{start: len(strings.TrimRightFunc(text[:at], isWordRune))}
	text = text[:c.start]
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		rest := text[i:]
		if end := strings.IndexAny(rest, "\r\n"); r == '#' || isQuote(r) {
			if end >= 0 {
				rest = rest[:end]
			}
			size = c.readText(rest, i, end < 0)
		} else if isWordRune(r) {
			size = len(rest) - len(strings.TrimLeftFunc(rest, isWordRune))
			c.add(rest[:size], i == 0 || text[i-1] == '\n' || text[i-1] == '\r')
		} else if r == '\n' || r == '\r' {
			c.breakLine()
		} else if !unicode.IsSpace(r) {
			c.add(string(r), false)
		}
		i += size
	}
	if c.last(0) == "\n" {
		c.line = nil
	}
	return c
}

// readText reads the comment or the quoted text that starts the rest of a line, and gives its length.
func (c *cursor) readText(rest string, at int, typing bool) int {
	if rest[0] == '#' {
		c.inComment = typing
		return len(rest)
	}
	_, opening := utf8.DecodeRuneInString(rest)
	escaped := false
	for i, r := range rest[opening:] {
		if isQuote(r) && !escaped {
			c.add(`"`, false)
			return opening + i + utf8.RuneLen(r)
		}
		escaped = r == '\\' && !escaped
	}
	switch brace := strings.LastIndexAny(rest, "{}"); {
	case !typing:
	case brace >= 0 && rest[brace] == '{':
		c.line = slices.Concat([]string{"let", "="}, cursorAt(rest[brace+1:], len(rest)-brace-1).line)
		c.declared = append(c.declared, c.line[1:]...)
	default:
		c.quoted, c.start = true, at+opening
	}
	return len(rest)
}

func (c *cursor) breakLine() {
	if last := c.last(0); last != "\n" && !slices.Contains(carriesOn, last) && !(len(last) == 1 && strings.Contains(",:=+-*/(", last)) {
		c.declared = append(c.declared, "\n")
	}
}

// add takes the next token. A keyword at the margin starts afresh, whatever was left unfinished above.
func (c *cursor) add(token string, atMargin bool) {
	switch broken := c.last(0) == "\n"; {
	case broken && slices.Contains(carriesOn, token) && c.first() != "":
		c.declared = c.declared[:len(c.declared)-1]
	case broken && len(c.openers) == 0, atMargin && slices.Contains(dsl.DeclarationKeywords(), token):
		c.declared, c.line, c.openers = nil, nil, nil
	case broken:
		c.line = nil
	}
	c.declared, c.line = append(c.declared, token), append(c.line, token)
	switch token {
	case "{":
		c.openers, c.line = append(c.openers, c.keyword()), nil
	case "}":
		c.openers, c.line = c.openers[:max(0, len(c.openers)-1)], nil
	}
}

// last is a token before the cursor, counting back from 0, or "".
func (c *cursor) last(back int) string { return nth(c.declared, len(c.declared)-1-back) }

func (c *cursor) first() string { return nth(c.line, 0) }

// keyword is the word that says what the line is, past a "replace" or an "amend".
func (c *cursor) keyword() string { return nth(bare(c.line), 0) }

func bare(tokens []string) []string {
	if first := nth(tokens, 0); (first == "replace" || first == "amend") && len(tokens) > 1 {
		return tokens[1:]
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

// listAfter gives the word before the list of names, such as "on a, b.c,", whose next item is being typed.
func (c *cursor) listAfter() string {
	back := 0
	for (c.last(back) == "," || c.last(back) == ".") && isWord(c.last(back+1)) {
		back += 2
	}
	return c.last(back)
}

// beforeBrackets gives the token before the brackets that end some tokens back, or else the token there.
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
	return nth(bare(c.line), 2) == "(" && !slices.Contains(c.line, ")")
}
