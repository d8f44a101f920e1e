package format

import (
	"slices"
	"sort"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// spacing decides whether a space goes between two tokens of a line. A symbol is spaced by its role, such as sign or subtraction,
// so the roles are collected from the tree.
type spacing struct {
	all   []lex.Token
	tight map[int]bool // by offset, where the tree decides: whether a token has no space before it
}

func newSpacing(file *dsl.File, tokens []lex.Token) spacing {
	code := slices.DeleteFunc(slices.Clone(tokens), func(t lex.Token) bool { return t.Type == lex.Comment || t.Type == lex.Newline })
	s := spacing{code, map[int]bool{}}
	dsl.Walk(file, s.visit)
	return s
}

func (s spacing) spaceBetween(left, right *lex.Token) bool {
	if tight, decided := s.tight[lex.Start(right)]; decided {
		return !tight
	}
	return !lex.Is(left, "(", "[", ".") && !lex.Is(right, ")", "]", "[", ".", ",", ":", "%", "'s") &&
		(left.Value != "{" || right.Value != "}")
}

// from is the position of the first token at or after an offset.
func (s spacing) from(offset int) int {
	return sort.Search(len(s.all)-1, func(i int) bool { return lex.Start(&s.all[i]) >= offset })
}

func (s spacing) noSpaceBefore(position int) { s.tight[lex.Start(&s.all[position])] = true }

func (s spacing) noSpaceAround(position int) {
	s.noSpaceBefore(position)
	s.noSpaceBefore(position + 1)
}

func (s spacing) noSpaceWithin(span dsl.Span) {
	for i := s.from(span.Start) + 1; i < s.from(span.End); i++ {
		s.noSpaceBefore(i)
	}
}

// joinBracket joins a name to its "(".
func (s spacing) joinBracket(position int) {
	if s.all[position+1].Value == "(" {
		s.noSpaceBefore(position + 1)
	}
}

func (s spacing) visit(node dsl.Node) bool {
	span := node.Where()
	switch n := node.(type) {
	case *dsl.Text:
		return false
	case *dsl.Call, *dsl.Aggregate, *dsl.Declared:
		s.joinBracket(s.from(span.Start))
	case *dsl.Field, *dsl.Relation, *dsl.Define, *dsl.Table, *dsl.Score, *dsl.Maneuver,
		*dsl.Effect, *dsl.Choice, *dsl.Event, *dsl.Defeat, *dsl.Invariant:
		s.joinBracket(s.from(n.(dsl.Decl).Header().Name.Start))
	case *dsl.Total:
		s.tight[span.Start] = false
	case *dsl.Expect:
		if n.Kind == dsl.ExpectChance || n.Kind == dsl.ExpectMean {
			s.joinBracket(s.from(span.Start) + 1)
		}
	case *dsl.Unary:
		if n.Op != "not" {
			s.joinSign(s.from(span.Start))
		}
	case *dsl.Signed, *dsl.Ref, *dsl.Band:
		s.noSpaceWithin(span)
	case *dsl.Binary:
		if isOneLiteral(n) {
			s.noSpaceAround(s.from(n.OpSpan.Start))
		}
	case *dsl.Dice:
		s.joinDice(n)
	case *dsl.Type:
		s.joinRange(n)
	case *dsl.Action:
		s.joinAction(n)
	}
	return true
}

// joinSign leaves "+ +1" apart, since ++ is refused.
func (s spacing) joinSign(position int) {
	if s.all[position+1].Value != s.all[position].Value {
		s.noSpaceBefore(position + 1)
	}
}

// isOneLiteral reports whether b is like 1d6+2 or 1/2, which read as single values.
func isOneLiteral(b *dsl.Binary) bool {
	if _, plain := b.Right.(*dsl.Number); !plain {
		return false
	}
	switch b.Left.(type) {
	case *dsl.Dice:
		return b.Op == "+" || b.Op == "-"
	case *dsl.Number:
		return b.Op == "/"
	}
	return false
}

func (s spacing) joinDice(dice *dsl.Dice) {
	die, last := s.from(dice.Start), s.from(dice.End)-1
	if s.all[die].Value == "(" {
		for die = s.from(dice.Count.Where().End); s.all[die].Value == ")"; {
			die++
		}
		s.noSpaceBefore(die)
	}
	if die < last {
		s.noSpaceBefore(die + 1)
	}
}

func (s spacing) joinRange(t *dsl.Type) {
	for i := s.from(t.Start); i < s.from(t.End); i++ {
		if s.all[i].Value != ".." {
			continue
		}
		if t.Min != nil {
			s.noSpaceBefore(i)
		}
		if t.Max != nil {
			s.noSpaceBefore(i + 1)
		}
	}
}

// joinAction keeps each word and each name=value in one piece.
func (s spacing) joinAction(action *dsl.Action) {
	values := slices.Clone(action.Words)
	for _, setting := range slices.Concat(action.Options, action.Choosing) {
		s.noSpaceWithin(setting.Name.Span)
		s.noSpaceAround(s.from(setting.Name.End))
		values = append(values, setting.Value)
	}
	for _, value := range values {
		// In brackets, arithmetic is spaced as it is anywhere else.
		if binary, ok := value.(*dsl.Binary); ok && !(s.all[s.from(binary.Start)-1].Value == "(" && s.all[s.from(binary.End)].Value == ")") {
			s.noSpaceAround(s.from(binary.OpSpan.Start))
		}
	}
}
