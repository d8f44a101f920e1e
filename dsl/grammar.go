package dsl

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Participle stops at the first error, so it is given one line at a time, and parser.block does the braces.
// A line's grammar is in the tags of its node or, where the node has another shape, of a struct below.
// Each is built when it is first needed, so a file pays only for the forms that it uses.
var (
	assignGrammar    = newGrammar[Assign]()
	choiceGrammar    = newGrammar[Choice]()
	chooseGrammar    = newGrammar[Choose]()
	defeatGrammar    = newGrammar[Defeat]()
	defineGrammar    = newGrammar[Define]()
	effectGrammar    = newGrammar[Effect]()
	enumGrammar      = newGrammar[enumLine]()
	eventGrammar     = newGrammar[Event]()
	fieldGrammar     = newGrammar[Field]()
	forGrammar       = newGrammar[For]()
	forbidGrammar    = newGrammar[Forbid]()
	givenGrammar     = newGrammar[Given]()
	ifGrammar        = newGrammar[If]()
	invariantGrammar = newGrammar[Invariant]()
	letGrammar       = newGrammar[Let]()
	maneuverGrammar  = newGrammar[Maneuver]()
	modifierGrammar  = newGrammar[Modifier]()
	optionGrammar    = newGrammar[optionLine]()
	outcomeGrammar   = newGrammar[Outcome]()
	relationGrammar  = newGrammar[relationLine]()
	requiresGrammar  = newGrammar[Requires]()
	ruleGrammar      = newGrammar[Rule]()
	scoreGrammar     = newGrammar[Score]()
	stackingGrammar  = newGrammar[Stacking]()
	startGrammar     = newGrammar[Start]()
	tableGrammar     = newGrammar[Table]()
	thresholdGrammar = newGrammar[Threshold]()
)

type enumLine struct {
	Head
	Members []Name `parser:"'=' '|'? @@ ('|' @@)*"`
}

type optionLine struct {
	Head
	AfterName    bool  `parser:"(@'by' 'gm')?"`
	Type         *Type `parser:"(':' @@)?"`
	AfterType    bool  `parser:"(@'by' 'gm')?"`
	Default      Expr  `parser:"('=' @@)?"`
	AfterDefault bool  `parser:"(@'by' 'gm')?"`
}

type relationLine struct {
	Head
	First  Name `parser:"'(' @@"`
	Verb   Name `parser:"(',' | @@)"`
	Second Name `parser:"@@ ')'"`
	Mutual bool `parser:"@'mutual'?"`
}

// An anyLine lets all the grammars share one type of parser, as each more would add a copy of participle's code.
type anyLine any

type grammar[T any] func() *participle.Parser[anyLine]

func newGrammar[T any]() grammar[T] { return parserOf(new(T)) }

func parserOf(form anyLine) func() *participle.Parser[anyLine] {
	return sync.OnceValue(func() *participle.Parser[anyLine] {
		return participle.MustBuild[anyLine](
			participle.Union(form),
			participle.Lexer(definition{}),
			participle.UseLookahead(0), // with more, participle blames the wrong token
			participle.ParseTypeWith(func(lex *lexer.PeekingLexer) (expr Expr, err error) {
				err = catch(func() { expr = (&cursor{PeekingLexer: lex}).expr() })
				return expr, err
			}),
		)
	})
}

// read parses as much of the line as the grammar covers. At a mistake it panics as a cursor does.
func (g grammar[T]) read(p *parser) *T {
	node, err := g().ParseFromLexer(p.PeekingLexer, participle.AllowTrailing(true))
	switch mistake := err.(type) {
	case nil:
		return (*node).(*T)
	case expected, *Diagnostic:
		panic(mistake)
	}
	panic(firstWanted(err))
}

// firstWanted takes, from the EBNF in participle's message, the keywords or symbols that could have come next.
func firstWanted(err error) expected {
	var unexpected *participle.UnexpectedTokenError
	if !errors.As(err, &unexpected) {
		return ""
	}
	bare := *unexpected
	bare.Unexpected = token{} // the user's text could look like EBNF
	_, ebnf, _ := strings.Cut(bare.Message(), "(expected ")
	pattern := `^"[^"]+"`
	if strings.HasPrefix(ebnf, "(") {
		ebnf, pattern = ebnf[:strings.LastIndex(ebnf, `")`)+1], `"[^"]+"`
	}
	return expected(Series(regexp.MustCompile(pattern).FindAllString(ebnf, -1), "or"))
}

func parseInto[T any](lex *lexer.PeekingLexer, node *T, read func(*cursor) *T) error {
	return catch(func() { *node = *read(&cursor{PeekingLexer: lex}) })
}

// Parse is for participle.
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	return catch(func() { *n = (&cursor{PeekingLexer: lex}).name() })
}

// Parse is for participle.
func (t *Type) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, t, (*cursor).valueType) }

// Parse is for participle.
func (p *Param) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, p, (*cursor).param) }

// Parse is for participle.
func (p *Path) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, p, (*cursor).path) }

// Parse is for participle.
func (a *Amount) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, a, (*cursor).amount) }

// Parse is for participle.
func (t *Text) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, t, (*cursor).text) }

// Parse is for participle.
func (c *Call) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, c, (*cursor).plainCall) }

// Parse is for participle.
func (s *Setting) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, s, (*cursor).setting) }

// Parse is for participle.
func (d *Duration) Parse(lex *lexer.PeekingLexer) error { return parseInto(lex, d, (*cursor).duration) }
