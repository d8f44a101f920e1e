package lex

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"
)

// A Reader is a place in some tokens, which participle and the hand-written parts of the parser share.
type Reader struct{ *lexer.PeekingLexer }

// A tokenList ends in EOF, after which participle asks for no more.
type tokenList struct{ rest []Token }

func (l *tokenList) Next() (Token, error) {
	next := l.rest[0]
	l.rest = l.rest[1:]
	return next, nil
}

// NewReader reads tokens that end in EOF.
func NewReader(tokens []Token) Reader {
	peeking, _ := lexer.Upgrade(&tokenList{tokens}) // a tokenList has no errors
	return Reader{peeking}
}

// Ahead is the token n places after the next one.
func (r *Reader) Ahead(n int) *Token {
	lookahead := *r.PeekingLexer
	for range n {
		lookahead.Next()
	}
	return lookahead.Peek()
}

// Behind is the token n places before the next one. Before the first token it is a line break.
func (r *Reader) Behind(n int) *Token {
	at := r.RawCursor() - lexer.RawCursor(n)
	if at < 0 {
		return &Token{Type: Newline, Value: "\n"}
	}
	return &r.Range(at, at+1)[0]
}

// At reports whether one of the values comes next.
func (r *Reader) At(values ...string) bool { return Is(r.Peek(), values...) }

// Is reports whether a token is spelled as one of the values.
func Is(t *Token, values ...string) bool { return slices.Contains(values, t.Value) }

// Take passes over the given tokens if all of them come next.
func (r *Reader) Take(values ...string) bool {
	start := r.MakeCheckpoint()
	for _, value := range values {
		if r.Next().Value != value {
			r.LoadCheckpoint(start)
			return false
		}
	}
	return true
}

// Touching reports whether the next token follows the last with no space between.
func (r *Reader) Touching() bool { return Touch(r.Behind(1), r.Peek()) }

// Touch reports whether two tokens have no space between them.
func Touch(left, right *Token) bool { return End(left) == Start(right) }

// LineHas reports whether the line so far has one of the values.
func (r *Reader) LineHas(values ...string) bool {
	for n := 1; n <= r.Cursor(); n++ {
		if Is(r.Behind(n), values...) {
			return true
		}
		if r.Behind(n).Type == Newline {
			break
		}
	}
	return false
}

// IsDecimalComma reports whether three tokens look like 1,5.
func IsDecimalComma(left, comma, right *Token) bool {
	return comma.Value == "," && left.Type == Number && right.Type == Number && Touch(left, comma) && Touch(comma, right)
}

// AtDeclaration reports whether the next line can stand only at the top of a file.
func (r *Reader) AtDeclaration() bool {
	return r.At(TopKeywords...) && !r.At(PartKeywords...) && (IsPlainWord(r.Ahead(1)) || r.Ahead(1).Type == String)
}
