package dsl

import (
	"strings"

	"github.com/clinch-rules/clinch/dsl/internal/advice"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

type token = lex.Token

// A cursor reads tokens for the hand-written parts of the parser. At a mistake they panic with a *Diagnostic or an expected,
// which catch turns into an error.
type cursor struct {
	lex.Reader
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

func (c *cursor) need(value string) {
	if !c.Take(value) {
		panic(expected(lex.Quote(value)))
	}
}

// here is the offset of the next token.
func (c *cursor) here() int { return lex.Start(c.Peek()) }

// since is the span from an offset to the end of the last token read.
func (c *cursor) since(start int) Span { return Span{Start: start, End: lex.End(c.Behind(1))} }

func (c *cursor) name() Name {
	if c.Peek().Type != lex.Name {
		panic(expected("a name"))
	}
	return nameOf(c.Next())
}

func tooDeep(span Span) *Diagnostic {
	return &Diagnostic{Span: span, Message: lex.TooDeep, Hint: lex.TooDeepHint}
}

// explain turns an error of the parser into a Diagnostic about the next token. Its hint is the example,
// unless the mistake is a common one that has advice of its own.
func (c *cursor) explain(err error, example string) *Diagnostic {
	if known, ok := err.(*Diagnostic); ok {
		return known
	}
	return diagnosticOf(advice.For(c.Reader, err.Error(), example, Suggest))
}

func diagnosticOf(m *advice.Mistake) *Diagnostic {
	return &Diagnostic{Span: Span{Start: m.Start, End: m.End}, Message: m.Message, Hint: m.Hint}
}

// spanOf returns a span without a Source, since participle passes no context to the code that it calls. parser.complete adds it.
func spanOf(t *token) Span { return Span{Start: lex.Start(t), End: lex.End(t)} }

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`) // any other backslash stands for itself

// nameOf is a word, or the text between the quotes of a string.
func nameOf(t *token) Name {
	if t.Type != lex.String {
		return Name{Span: spanOf(t), Text: t.Value}
	}
	raw, _ := lex.Unquoted(t)
	return Name{Span: spanOf(t), Text: unescaper.Replace(raw)}
}
