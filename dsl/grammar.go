package dsl

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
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
		participle.Lexer(definition{}),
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
		onlyIn[inRelation](relationBlock), onlyIn[inTable](tableBlock), onlyIn[inEnum](enumBlock),
		onlyIn[inTactic](tacticBlock),
	)
}

// byHand makes a production of a hand-written function, which returns nil to let the next alternative try.
func byHand[T Expr](read func(*cursor) T) participle.Option {
	return participle.ParseTypeWith(func(lex *lexer.PeekingLexer) (node T, err error) {
		err = catch(func() { node = read(&cursor{PeekingLexer: lex}) })
		if err == nil && any(node) == nil {
			err = participle.NextMatch
		}
		return node, err
	})
}

// These productions are guards: they consume nothing, and match only in one kind of block. See labelLine.
type (
	inRelation any
	inTable    any
	inEnum     any
	inTactic   any
)

func onlyIn[T any](block string) participle.Option {
	return participle.ParseTypeWith(func(lex *lexer.PeekingLexer) (nothing T, err error) {
		if blockOf(lex.Peek()) != block {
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
	return participle.MustBuild[Action](participle.Lexer(definition{}), participle.UseLookahead(0), byHand((*cursor).operand))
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
