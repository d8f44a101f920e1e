package dsl

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// A cursor reads tokens for the hand-written parts of the parser. At a mistake they panic with a *Diagnostic or an expected,
// which catch turns into an error.
type cursor struct {
	*lexer.PeekingLexer
	inFactor bool // the expression follows "times"
}

// expected says in plain words what should have come next. It is empty when the line should have ended.
type expected string

func (e expected) Error() string { return string(e) }

func catch(read func()) (err error) {
	defer func() {
		switch mistake := recover().(type) {
		case nil:
		case expected:
			err = mistake
		case *Diagnostic:
			err = mistake
		default:
			panic(mistake)
		}
	}()
	read()
	return nil
}

func newCursor(tokens []token) cursor {
	peeking, _ := lexer.Upgrade(&tokenList{tokens}) // a tokenList has no errors
	return cursor{PeekingLexer: peeking}
}

// ahead is the token n places after the next one.
func (c *cursor) ahead(n int) *token {
	lookahead := *c.PeekingLexer
	for range n {
		lookahead.Next()
	}
	return lookahead.Peek()
}

// behind is the token n places before the next one. Before the first token it is a line break.
func (c *cursor) behind(n int) *token {
	at := c.RawCursor() - lexer.RawCursor(n)
	if at < 0 {
		return &token{Type: newlineToken, Value: "\n"}
	}
	return &c.Range(at, at+1)[0]
}

func (c *cursor) at(values ...string) bool { return isOneOf(c.Peek(), values...) }

func isOneOf(t *token, values ...string) bool { return slices.Contains(values, t.Value) }

// take passes over the given tokens if all of them come next.
func (c *cursor) take(values ...string) bool {
	start := c.MakeCheckpoint()
	for _, value := range values {
		if c.Next().Value != value {
			c.LoadCheckpoint(start)
			return false
		}
	}
	return true
}

func (c *cursor) need(value string) {
	if !c.take(value) {
		panic(expected(quote(value)))
	}
}

// touching reports whether the next token follows the last with no space between.
func (c *cursor) touching() bool { return touch(c.behind(1), c.Peek()) }

func touch(left, right *token) bool { return endOf(left) == startOf(right) }

// here is the offset of the next token, and since is the span from an offset to the end of the last token read.
func (c *cursor) here() int            { return startOf(c.Peek()) }
func (c *cursor) since(start int) Span { return Span{Start: start, End: endOf(c.behind(1))} }

func (c *cursor) name() Name {
	if c.Peek().Type != nameToken {
		panic(expected("a name"))
	}
	return nameOf(c.Next())
}

var errTooDeep = Errorf(Span{}, "this is nested or chained too deeply: the limit is %d", limits.Nesting).
	WithHint("split it up, and give the pieces names with let or define")

func tooDeep(span Span) *Diagnostic {
	return &Diagnostic{Span: span, Message: errTooDeep.Message, Hint: errTooDeep.Hint}
}
