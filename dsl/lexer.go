package dsl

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

// A token's Value is its standard spelling, except that a string keeps its own quotes. Participle's tokens have no field for more,
// so two of Pos are reused: Column holds the length in bytes, and Filename the kind of block. Use startOf, endOf and blockOf.
type token = lexer.Token

const (
	nameToken lexer.TokenType = iota + 1
	reservedToken
	keywordToken // "given", "do" or "expect" where it opens a statement
	numberToken
	diceToken
	stringToken
	symbolToken
	signToken // a + or - with a space before it and none after: "times -1" is a factor, and "times - 1" a difference
	newlineToken
	commentToken
	badToken // its Value is a message, a line break and a hint
)

func startOf(t *token) int    { return t.Pos.Offset }
func endOf(t *token) int      { return t.Pos.Offset + t.Pos.Column }
func blockOf(t *token) string { return t.Pos.Filename }
func isWord(t *token) bool {
	return t.Type == nameToken || t.Type == reservedToken || t.Type == keywordToken
}

// spanOf returns a span without a Source, since participle passes no context to the code that it calls. parser.complete adds it.
func spanOf(t *token) Span { return Span{Start: startOf(t), End: endOf(t)} }

// definition is the lexer as participle knows it.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"Name": nameToken, "Keyword": keywordToken, "Number": numberToken, "Dice": diceToken,
		"String": stringToken, "Sign": signToken, "EOL": newlineToken,
	}
}

func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &tokenList{joinLines(scan(nil, string(text), 0))}, err
}

// A tokenList ends in EOF, after which participle asks for no more.
type tokenList struct{ rest []token }

func (l *tokenList) Next() (token, error) {
	next := l.rest[0]
	l.rest = l.rest[1:]
	return next, nil
}

// scan splits text, which begins at offset base of its source, into tokens. It keeps comments and line breaks.
// It overwrites buffer if that has room.
func scan(buffer []token, text string, base int) []token {
	tokens := slices.Grow(buffer[:0], len(text)/4+1)
	lastEnd := -1
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if isBlank(r) {
			at += size
			continue
		}
		if len(tokens) == cap(tokens) {
			tokens = slices.Grow(tokens, len(text)-at+1) // dense text would otherwise be copied many times
		}
		kind, value, size := scanToken(text[at:], r, at == lastEnd && isWord(&tokens[len(tokens)-1]))
		if (value == "-" || value == "+") && at > lastEnd && !strings.HasPrefix(text[at+size:], " ") {
			kind = signToken
		}
		tokens = append(tokens, token{Type: kind, Value: value, Pos: lexer.Position{Offset: base + at, Column: size}})
		at += size
		lastEnd = at
	}
	return append(tokens, lexer.EOFToken(lexer.Position{Offset: base + len(text)}))
}

func scanToken(text string, first rune, afterWord bool) (kind lexer.TokenType, value string, size int) {
	switch {
	case strings.HasPrefix(text, "\r\n"):
		return newlineToken, "\n", 2
	case first == '\n' || first == '\r':
		return newlineToken, "\n", 1
	case first == '#':
		line := restOfLine(text)
		return commentToken, strings.TrimRightFunc(line, isBlank), len(line)
	case isDigit(first):
		return scanNumber(text)
	case first == '_' || unicode.IsLetter(first):
		return scanWord(text)
	case strings.ContainsRune(quotes, first):
		return scanString(text, first)
	case afterWord && (first == '\'' || first == '’'):
		size = utf8.RuneLen(first)
		if strings.HasPrefix(text[size:], "s") {
			size++
		}
		return symbolToken, "'s", size
	}
	return scanSymbol(text, first)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isBlank reports whether r is space within a line. That includes no-break spaces and the invisible marks of pasted text.
func isBlank(r rune) bool {
	return r == ' ' || r != '\n' && r != '\r' && unicode.IsSpace(r) || isInvisible(r)
}

func isInvisible(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) }

func inWord(r rune) bool {
	return 'a' <= r && r <= 'z' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) ||
		r > unicode.MaxASCII && unicode.IsMark(r) || isInvisible(r)
}

func lengthWhile(text string, accept func(rune) bool) int {
	for at, r := range text {
		if !accept(r) {
			return at
		}
	}
	return len(text)
}

func restOfLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// readWord gives the word at the start of text without invisible marks and with its accents composed.
func readWord(text string) (word string, size int) {
	size = lengthWhile(text, inWord)
	if utf8.RuneCountInString(text[:size]) == size {
		return text[:size], size // plain ASCII
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if isInvisible(r) {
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
		return diceToken, strings.ToLower(word), size
	}
	if isReserved(word) {
		return reservedToken, word, size
	}
	return nameToken, word, size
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
		return numberToken, text[:size], size
	case isDie(suffix) && size == whole:
		return diceToken, text[:size] + strings.ToLower(suffix), size + more
	}
	return bad(size+more, quote(text[:size+more])+" is not a number, dice or a name",
		"dice look like 3d6, a product like 2 * size, and a name starts with a letter")
}

const quotes = "\"“”„«»"

// scanString reads quoted text. Curly quotes count as straight ones, except inside a pair of straight ones.
func scanString(text string, opening rune) (lexer.TokenType, string, int) {
	curlyEnd, escaped := 0, false
	for at, r := range text {
		if r == '\n' || r == '\r' {
			break
		}
		if at > 0 && !escaped && strings.ContainsRune(quotes, r) {
			end := at + utf8.RuneLen(r)
			if r == '"' || opening != '"' {
				return stringToken, text[:end], end
			}
			curlyEnd = end
		}
		escaped = r == '\\' && !escaped
	}
	if curlyEnd > 0 {
		return stringToken, text[:curlyEnd], curlyEnd
	}
	return bad(len(restOfLine(text)), "this text has no closing quote", `end it with " on the same line`)
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`) // any other backslash stands for itself

// nameOf is a word, or the text between the quotes of a string.
func nameOf(t *token) Name {
	if t.Type != stringToken {
		return Name{Span: spanOf(t), Text: t.Value}
	}
	raw, _ := inside(t)
	return Name{Span: spanOf(t), Text: unescaper.Replace(raw)}
}

// inside is what stands between the quotes of a string, and its offset.
func inside(t *token) (string, int) {
	_, opening := utf8.DecodeRuneInString(t.Value)
	_, closing := utf8.DecodeLastRuneInString(t.Value)
	return t.Value[opening : len(t.Value)-closing], startOf(t) + opening
}

func scanSymbol(text string, first rune) (lexer.TokenType, string, int) {
	switch three := text[:min(3, len(text))]; three {
	case "..<":
		return symbolToken, three, 3
	case "...":
		return symbolToken, "..", 3
	}
	switch two := text[:min(2, len(text))]; two {
	case "==", "!=", "<=", ">=", "+=", "-=", "..":
		return symbolToken, two, 2
	case "//", "/*":
		return bad(len(restOfLine(text)), quote(two)+" does not start a comment", "start a comment with #")
	case "&&", "||", "<>", "=<", "=>", ":=", "*=", "/=", "++", "**":
		return unknownSymbol(two)
	}
	size := len(string(first))
	switch {
	case strings.ContainsRune("+-*/<>=()[]{},.:|%", first):
		return symbolToken, text[:1], 1
	case strings.ContainsRune(dashes, first) && strings.HasPrefix(text[size:], "="):
		return symbolToken, "-=", size + 1
	case strings.ContainsRune(dashes, first):
		return symbolToken, "-", size
	case pasted[first] != "":
		return symbolToken, pasted[first], size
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
	return bad(len(symbol), quote(symbol)+" has no meaning here", hint)
}

func bad(size int, message, hint string) (lexer.TokenType, string, int) {
	return badToken, message + "\n" + hint, size
}

// quote sets off a piece of the source in a message.
func quote(text string) string {
	const longest = 40
	if letters := []rune(text); len(letters) > longest {
		text = string(letters[:longest]) + "..."
	}
	return fmt.Sprintf("%q", text)
}
