package dsl

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// buildGrammar lists the members of each union. Participle tries them in turn, so the common ones come first.
func buildGrammar() *participle.Parser[File] {
	declarations := []Decl{
		&Test{}, &Threshold{}, &Modifier{}, &Define{}, &Field{}, &Maneuver{}, &Rule{}, &Effect{}, &Forbid{}, &Score{}, &Table{},
		&Enum{}, &Relation{}, &Choice{}, &Event{}, &Defeat{}, &Tactic{}, &Invariant{}, &Stacking{}, &Play{},
		&Ruleset{}, &Extends{}, &Include{}, &Replace{}, &Remove{}, &Amend{},
	}
	parts := []Part{&Outcome{}, &Requires{}, &Let{}, &Option{}, &Score{}, &Phase{}, &Cost{}, &Free{}, &Replace{}, &Remove{}}
	// Those without a keyword come early, as they may start with any word.
	pieces := []Piece{&Replace{}, &Remove{}, &Member{}, &Row{}, &Choose{}, &TacticLine{}, &While{}, &Field{}}
	for _, part := range parts[:len(parts)-2] {
		pieces = append(pieces, part)
	}
	for _, declaration := range declarations[:len(declarations)-5] {
		pieces = append(pieces, declaration)
	}
	return participle.MustBuild[File](
		participle.Lexer(lex.Definition{}),
		participle.UseLookahead(0),
		participle.Union(declarations...),
		participle.Union(parts...),
		participle.Union(pieces...),
		participle.Union[Line](&Choose{}, &TacticLine{}),
		participle.Union[Stmt](
			&Expect{}, &Do{}, &Given{}, &Assign{}, // Assign comes early, so that in "end.size = 2" the first word is a name
			&If{}, &Return{}, &Perform{}, &Let{}, &Say{}, &Start{}, &EndTurn{}, &End{}, &For{}, &Emit{}, &ActAgain{}, &GivenPair{},
		),
		byHand((*cursor).wholeExpr), byHand((*cursor).target), byHand((*cursor).operand),
		onlyIn[inRelation](lex.RelationBlock), onlyIn[inTable](lex.TableBlock), onlyIn[inEnum](lex.EnumBlock),
		onlyIn[inTactic](lex.TacticBlock),
	)
}

// byHand makes a production of a hand-written function, which returns nil to let the next alternative try.
func byHand[T Expr](read func(*cursor) T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (node T, err error) {
		err = catch(func() { node = read(&cursor{Reader: lex.Reader{PeekingLexer: tokens}}) })
		if err == nil && any(node) == nil {
			err = participle.NextMatch
		}
		return node, err
	})
}

// These productions are guards: they consume nothing, and match only in one kind of block. See lex.LabelLine.
type (
	inRelation any
	inTable    any
	inEnum     any
	inTactic   any
)

func onlyIn[T any](block string) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (nothing T, err error) {
		if lex.Block(tokens.Peek()) != block {
			err = participle.NextMatch
		}
		return nothing, err
	})
}

// syntax is the type of a field that is there only to carry a tag.
type syntax struct{}

// matched is where participle puts the tokens that a node matched. complete reads and then drops them.
type matched struct{ Tokens []token }

// place is the Span of a node that participle reads, and the tokens that it is worked out from.
type place struct {
	Span
	matched
}

var (
	building sync.Once
	built    *participle.Parser[File]
)

// grammar is built on first use.
func grammar() *participle.Parser[File] {
	building.Do(func() { built = buildGrammar() })
	return built
}

// actionGrammar is the part of the grammar below Action. It is built in a tenth of the time, and many commands parse nothing else.
var actionGrammar = sync.OnceValue(func() *participle.Parser[Action] {
	return participle.MustBuild[Action](participle.Lexer(lex.Definition{}), participle.UseLookahead(0), byHand((*cursor).operand))
})

// production parses one T, and leaves the cursor after it or at the mistake. The conversion is what
// participle.ParserForProduction does, which cannot be used because in version 2.1.4 it refuses unions.
func production[T any](c *cursor) *T {
	return parseWith((*participle.Parser[T])(grammar()), c)
}

func parseWith[T any](parser *participle.Parser[T], c *cursor) *T {
	node, err := parser.ParseFromLexer(c.PeekingLexer, participle.AllowTrailing(true))
	if err != nil {
		panic(plainError(err))
	}
	return node
}

// termNames translates the productions and tokens that participle may say it expected.
var termNames = map[string]string{
	"<name>": "a name", "Name": "a name", "Path": "a name", "Param": "a name", "Call": "a name", "Setting": "a name", "Action": "a name",
	"<string>": "text in double quotes", "Text": "text in double quotes", "Argument": "an answer like effort=2", "Operand": "a value",
	"<number>": "a number", "Signed": "a number", "Total": "a number", "Band": "a number", "Key": "a key",
}

// plainError turns an error of participle's into an expected. Participle cites the EBNF that it was trying to match,
// so what was expected is the first term of each alternative there.
func plainError(err error) error {
	var unexpected *participle.UnexpectedTokenError
	switch err.(type) {
	case expected, *Diagnostic:
		return err
	case *participle.ParseError: // a group with "!" matched nothing
		if strings.Contains(err.Error(), "Bound") {
			return expected("a number")
		}
		return expected("a type or a range")
	}
	if !errors.As(err, &unexpected) {
		return expected("")
	}
	unexpected.Unexpected = token{} // the user's text could look like EBNF
	_, ebnf, _ := strings.Cut(unexpected.Message(), "(expected ")
	var firsts []string
	depth, skipTo := 0, -1 // while skipTo isn't -1, the rest of an alternative at that depth is being passed over
	for _, term := range regexp.MustCompile(`"[^"]+"|[\w<>]+|[()|]`).FindAllString(ebnf, -1) {
		switch {
		case term == "(":
			depth++
		case term == ")":
			depth--
			skipTo = min(skipTo, depth)
		case term == "|" && depth == skipTo:
			skipTo = -1
		case skipTo == -1:
			firsts, skipTo = append(firsts, cmp.Or(termNames[term], term)), depth
		}
		if skipTo == 0 {
			break
		}
	}
	return expected(Series(slices.Compact(firsts), "or"))
}
