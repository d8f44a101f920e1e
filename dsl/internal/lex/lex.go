// Package lex splits a ruleset's text into tokens, for the parser, the formatter and editors.
//
// Scan reads pasted punctuation as its plain spelling, and never fails: what it refuses becomes a Bad token with a message and
// a hint. JoinLines then keeps only the line breaks that end statements, and LabelLine marks each token with its kind of block.
// Participle's own lexers could do none of this, since they stop at the first error and cannot look across lines.
package lex

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// A Token has its standard spelling as its Value, except that a string keeps its own quotes. Participle's tokens have no field
// for more, so two of Pos are reused: Column holds the length in bytes, and Filename the kind of block.
type Token = lexer.Token

// The types of token.
const (
	Name lexer.TokenType = iota + 1
	Reserved
	Keyword // "given", "do" or "expect" where it opens a statement
	Number
	Dice
	String
	Symbol
	Sign // a + or - with a space before it and none after: "times -1" is a factor, and "times - 1" a difference
	Newline
	Comment
	Bad // its Value is a message, a line break and a hint
)

// Start is the offset of a token.
func Start(t *Token) int { return t.Pos.Offset }

// End is the offset just past a token.
func End(t *Token) int { return t.Pos.Offset + t.Pos.Column }

// Block is the kind of block that LabelLine found a token in.
func Block(t *Token) string { return t.Pos.Filename }

// IsWord reports whether a token is a name or a keyword.
func IsWord(t *Token) bool { return t.Type == Name || t.Type == Reserved || t.Type == Keyword }

// Definition is the lexer as participle knows it.
type Definition struct{}

// Symbols are the names by which the tags ask for a type of token.
func (Definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"Name": Name, "Keyword": Keyword, "Number": Number, "Dice": Dice,
		"String": String, "Sign": Sign, "EOL": Newline,
	}
}

// Lex completes the interface. The parser scans for itself, so as to reuse its buffers.
func (Definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &tokenList{JoinLines(Scan(nil, string(text), 0))}, err
}

// Scan splits text, which begins at offset base of its source, into tokens. It keeps comments and line breaks.
// It overwrites buffer if that has room.
func Scan(buffer []Token, text string, base int) []Token {
	tokens := slices.Grow(buffer[:0], len(text)/4+1)
	lastEnd := -1
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if IsBlank(r) {
			at += size
			continue
		}
		if len(tokens) == cap(tokens) {
			tokens = slices.Grow(tokens, len(text)-at+1) // dense text would otherwise be copied many times
		}
		kind, value, size := scanToken(text[at:], r, at == lastEnd && IsWord(&tokens[len(tokens)-1]))
		if (value == "-" || value == "+") && at > lastEnd && !strings.HasPrefix(text[at+size:], " ") {
			kind = Sign
		}
		tokens = append(tokens, Token{Type: kind, Value: value, Pos: lexer.Position{Offset: base + at, Column: size}})
		at += size
		lastEnd = at
	}
	return append(tokens, lexer.EOFToken(lexer.Position{Offset: base + len(text)}))
}

func scanToken(text string, first rune, afterWord bool) (kind lexer.TokenType, value string, size int) {
	switch {
	case strings.HasPrefix(text, "\r\n"):
		return Newline, "\n", 2
	case first == '\n' || first == '\r':
		return Newline, "\n", 1
	case first == '#':
		line := RestOfLine(text)
		return Comment, strings.TrimRightFunc(line, IsBlank), len(line)
	case isDigit(first):
		return scanNumber(text)
	case first == '_' || unicode.IsLetter(first):
		return scanWord(text)
	case strings.ContainsRune(Quotes, first):
		return scanString(text, first)
	case afterWord && (first == '\'' || first == '’'):
		size = utf8.RuneLen(first)
		if strings.HasPrefix(text[size:], "s") {
			size++
		}
		return Symbol, "'s", size
	}
	return scanSymbol(text, first)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsBlank reports whether r is space within a line. That includes no-break spaces and the invisible marks of pasted text.
func IsBlank(r rune) bool {
	return r == ' ' || r != '\n' && r != '\r' && unicode.IsSpace(r) || IsInvisible(r)
}

// IsInvisible reports whether r is a formatting mark, such as a zero-width space.
func IsInvisible(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) }

// InWord reports whether r may be part of a name.
func InWord(r rune) bool {
	return 'a' <= r && r <= 'z' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) ||
		r > unicode.MaxASCII && unicode.IsMark(r) || IsInvisible(r)
}

func lengthWhile(text string, accept func(rune) bool) int {
	for at, r := range text {
		if !accept(r) {
			return at
		}
	}
	return len(text)
}

// RestOfLine is the text up to its first line break.
func RestOfLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// readWord gives the word at the start of text without invisible marks and with its accents composed.
func readWord(text string) (word string, size int) {
	size = lengthWhile(text, InWord)
	if utf8.RuneCountInString(text[:size]) == size {
		return text[:size], size // plain ASCII
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if IsInvisible(r) {
			return -1
		}
		return r
	}, text[:size])), size
}

func scanWord(text string) (lexer.TokenType, string, int) {
	word, size := readWord(text)
	if len(word) > limits.Name && utf8.RuneCountInString(word) > limits.Name {
		return bad(size, fmt.Sprintf("this name is too long: the limit is %d characters", limits.Name),
			"shorten it, and say the rest in a comment")
	}
	if len(word) > 1 && isDie(word) {
		return Dice, strings.ToLower(word), size
	}
	if IsReserved(word) {
		return Reserved, word, size
	}
	return Name, word, size
}

// isDie matches d20, and d alone.
func isDie(word string) bool {
	return (word[0] == 'd' || word[0] == 'D') && lengthWhile(word[1:], isDigit) == len(word)-1
}

func scanNumber(text string) (lexer.TokenType, string, int) {
	whole := lengthWhile(text, isDigit)
	size := whole
	if len(text) > size+1 && text[size] == '.' && isDigit(rune(text[size+1])) {
		size += 1 + lengthWhile(text[size+1:], isDigit)
	}
	suffix, more := readWord(text[size:])
	switch {
	case suffix == "":
		return Number, text[:size], size
	case isDie(suffix) && size == whole:
		return Dice, text[:size] + strings.ToLower(suffix), size + more
	}
	return bad(size+more, Quote(text[:size+more])+" is not a number, dice or a name",
		"dice look like 3d6, a product like 2 * size, and a name starts with a letter")
}

// Quotes are the marks that may stand around text.
const Quotes = "\"“”„«»"

// scanString reads quoted text. Curly quotes count as straight ones, except inside a pair of straight ones.
func scanString(text string, opening rune) (lexer.TokenType, string, int) {
	curlyEnd, escaped := 0, false
	for at, r := range text {
		if r == '\n' || r == '\r' {
			break
		}
		if at > 0 && !escaped && strings.ContainsRune(Quotes, r) {
			end := at + utf8.RuneLen(r)
			if r == '"' || opening != '"' {
				return String, text[:end], end
			}
			curlyEnd = end
		}
		escaped = r == '\\' && !escaped
	}
	if curlyEnd > 0 {
		return String, text[:curlyEnd], curlyEnd
	}
	return bad(len(RestOfLine(text)), "this text has no closing quote", `end it with " on the same line`)
}

// Unquoted is what stands between the quotes of a string, and its offset.
func Unquoted(t *Token) (string, int) {
	_, opening := utf8.DecodeRuneInString(t.Value)
	_, closing := utf8.DecodeLastRuneInString(t.Value)
	return t.Value[opening : len(t.Value)-closing], Start(t) + opening
}

func scanSymbol(text string, first rune) (lexer.TokenType, string, int) {
	switch three := text[:min(3, len(text))]; three {
	case "..<":
		return Symbol, three, 3
	case "...":
		return Symbol, "..", 3
	}
	switch two := text[:min(2, len(text))]; two {
	case "==", "!=", "<=", ">=", "+=", "-=", "..":
		return Symbol, two, 2
	case "//", "/*":
		return bad(len(RestOfLine(text)), Quote(two)+" does not start a comment", "start a comment with #")
	case "&&", "||", "<>", "=<", "=>", ":=", "*=", "/=", "++", "**":
		return unknownSymbol(two)
	}
	size := len(string(first))
	switch {
	case strings.ContainsRune("+-*/<>=()[]{},.:|%", first):
		return Symbol, text[:1], 1
	case strings.ContainsRune(dashes, first) && strings.HasPrefix(text[size:], "="):
		return Symbol, "-=", size + 1
	case strings.ContainsRune(dashes, first):
		return Symbol, "-", size
	case pasted[first] != "":
		return Symbol, pasted[first], size
	}
	_, size = utf8.DecodeRuneInString(text)
	return unknownSymbol(text[:size])
}

const dashes = "−–—‐‑‒"

// pasted maps typographic symbols, as copied from a book, to their ASCII spelling.
var pasted = map[rune]string{'×': "*", '·': "*", '÷': "/", '⁄': "/", '≤': "<=", '≥': ">=", '≠': "!=", '…': ".."}

// unknownSymbolHints say what to write for the symbols of other languages.
var unknownSymbolHints = map[string]string{
	"&& &":      `write "and"`,
	"||":        `write "or"`,
	"! ¬":       `write "not"`,
	"<>":        `write "is not" or "!="`,
	"=<":        `write "<="`,
	"=>":        `write ">="`,
	":=":        `write "="`,
	"*=":        "write it out, as in who.size = who.size * 2",
	"/=":        "write it out, as in who.size = who.size / 2",
	"++":        `write "+= 1"`,
	"** ^ ²":    "write the product out, as in size * size",
	";":         "a statement ends with its line: take it out, and give each statement a line of its own",
	"' ‘ ’ `":   `put text between double quotes, "like this"`,
	"?":         `write "if … then … else …"`,
	"½ ¼ ¾ ⅓ ⅔": "write a fraction like 1/2 or 1.5",
}

// unknownSymbol refuses a symbol that the language doesn't have.
func unknownSymbol(symbol string) (lexer.TokenType, string, int) {
	hint := "take it out, or put it in a comment after #"
	for symbols, known := range unknownSymbolHints {
		if strings.Contains(symbols, symbol) && slices.Contains(strings.Fields(symbols), symbol) {
			hint = known
		}
	}
	return bad(len(symbol), Quote(symbol)+" has no meaning here", hint)
}

func bad(size int, message, hint string) (lexer.TokenType, string, int) {
	return Bad, message + "\n" + hint, size
}

// Quote sets off a piece of the source in a message.
func Quote(text string) string {
	const longest = 40
	if letters := []rune(text); len(letters) > longest {
		text = string(letters[:longest]) + "..."
	}
	return fmt.Sprintf("%q", text)
}

// Describe names a token in a message.
func Describe(t *Token) string {
	if t.Type == String {
		return "text in quotes"
	}
	return Quote(t.Value)
}
