package dsl

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// A cursor reads what stands within a line: names, types, expressions and actions. At a mistake it panics with
// a *Diagnostic or an expected, which catch turns back into an error.
type cursor struct {
	*lexer.PeekingLexer
	depth int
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
	scout := *c.PeekingLexer
	for range n {
		scout.Next()
	}
	return scout.Peek()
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

func isOneOf(t *token, values ...string) bool {
	for _, value := range values {
		if t.Value == value {
			return true
		}
	}
	return false
}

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

func (c *cursor) need(values ...string) {
	for _, value := range values {
		if !c.take(value) {
			panic(expected(quote(value)))
		}
	}
}

// touching reports whether the next token follows the last with no space between.
func (c *cursor) touching() bool { return touch(c.behind(1), c.Peek()) }

func touch(left, right *token) bool { return endOf(left) == startOf(right) }

func (c *cursor) atLineEnd() bool { return c.at("\n", "}") || c.Peek().EOF() }

// here is where the next token starts, and since is the span from there to the last token read.
func (c *cursor) here() int            { return startOf(c.Peek()) }
func (c *cursor) since(start int) Span { return Span{Start: start, End: endOf(c.behind(1))} }

// deeper counts a level of nesting, which the caller gives back with c.depth--.
func (c *cursor) deeper() {
	if c.depth++; c.depth > limits.Nesting {
		panic(tooDeep(spanOf(c.behind(1))))
	}
}

func tooDeep(span Span) *Diagnostic {
	return Errorf(span, "this is nested or chained too deeply: the limit is %d", limits.Nesting).
		WithHint("split it up, and give the pieces names with let or define")
}

// separated reads one or more items.
func separated[T any](c *cursor, separator string, item func() T) []T {
	items := []T{item()}
	for c.take(separator) {
		items = append(items, item())
	}
	return items
}
