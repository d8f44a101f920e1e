package dsl

import (
	"slices"
	"sort"
)

// spacing knows where no space goes between two tokens of a line. The same symbol is spaced differently
// in different roles, such as a sign and a subtraction, so it asks the tree.
type spacing struct {
	all   []token
	tight map[int]bool // by offset, where the tree decides: whether a token has no space before it
}

func newSpacing(file *File, tokens []token) spacing {
	code := slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.Type == commentToken || t.Type == newlineToken })
	s := spacing{code, map[int]bool{}}
	Walk(file, s.visit)
	return s
}

func (s spacing) spaceBetween(left, right *token) bool {
	if tight, decided := s.tight[startOf(right)]; decided {
		return !tight
	}
	return !isOneOf(left, "(", "[", ".") && !isOneOf(right, ")", "]", "[", ".", ",", ":", "%", "'s") && (left.Value != "{" || right.Value != "}")
}

// from is the position of the first token at or after an offset.
func (s spacing) from(offset int) int {
	return sort.Search(len(s.all)-1, func(i int) bool { return startOf(&s.all[i]) >= offset })
}

func (s spacing) closeUp(position int) { s.tight[startOf(&s.all[position])] = true }

func (s spacing) closeAround(position int) {
	s.closeUp(position)
	s.closeUp(position + 1)
}

func (s spacing) closeWithin(span Span) {
	for i := s.from(span.Start) + 1; i < s.from(span.End); i++ {
		s.closeUp(i)
	}
}

// closeBracketAfter joins a name to its "(".
func (s spacing) closeBracketAfter(position int) {
	if s.all[position+1].Value == "(" {
		s.closeUp(position + 1)
	}
}

func (s spacing) visit(node Node) bool {
	span := node.Where()
	switch n := node.(type) {
	case *Text:
		return false
	case *Call, *Aggregate, *Declared:
		s.closeBracketAfter(s.from(span.Start))
	case *Field, *Relation, *Define, *Table, *Score, *Maneuver, *Effect, *Choice, *Event, *Defeat, *Invariant:
		s.closeBracketAfter(s.from(n.(Decl).Header().Name.Start))
	case *Total:
		s.tight[span.Start] = false
	case *Expect:
		if n.Kind == ExpectChance || n.Kind == ExpectMean {
			s.closeBracketAfter(s.from(span.Start) + 1)
		}
	case *Unary:
		if n.Op != "not" {
			s.closeSign(s.from(span.Start))
		}
	case *Signed, *Ref, *Band:
		s.closeWithin(span)
	case *Binary:
		if isOneLiteral(n) {
			s.closeAround(s.from(n.OpSpan.Start))
		}
	case *Dice:
		s.closeDice(n)
	case *Type:
		s.closeRange(n)
	case *Action:
		s.closeAction(n)
	}
	return true
}

// closeSign leaves "+ +1" apart, since ++ is refused.
func (s spacing) closeSign(position int) {
	if s.all[position+1].Value != s.all[position].Value {
		s.closeUp(position + 1)
	}
}

// isOneLiteral reports whether b is like 1d6+2 or 1/2, which read as single values.
func isOneLiteral(b *Binary) bool {
	if _, plain := b.Right.(*Number); !plain {
		return false
	}
	switch b.Left.(type) {
	case *Dice:
		return b.Op == "+" || b.Op == "-"
	case *Number:
		return b.Op == "/"
	}
	return false
}

func (s spacing) closeDice(dice *Dice) {
	die, last := s.from(dice.Start), s.from(dice.End)-1
	if s.all[die].Value == "(" {
		for die = s.from(dice.Count.Where().End); s.all[die].Value == ")"; {
			die++
		}
		s.closeUp(die)
	}
	if die < last {
		s.closeUp(die + 1)
	}
}

func (s spacing) closeRange(t *Type) {
	for i := s.from(t.Start); i < s.from(t.End); i++ {
		if s.all[i].Value != ".." {
			continue
		}
		if t.Min != nil {
			s.closeUp(i)
		}
		if t.Max != nil {
			s.closeUp(i + 1)
		}
	}
}

// closeAction keeps each word and each name=value in one piece.
func (s spacing) closeAction(action *Action) {
	values := slices.Clone(action.Words)
	for _, setting := range slices.Concat(action.Options, action.Choosing) {
		s.closeWithin(setting.Name.Span)
		s.closeAround(s.from(setting.Name.End))
		values = append(values, setting.Value)
	}
	for _, value := range values {
		// In brackets, arithmetic is spaced as it is anywhere else.
		if binary, ok := value.(*Binary); ok && !(s.all[s.from(binary.Start)-1].Value == "(" && s.all[s.from(binary.End)].Value == ")") {
			s.closeAround(s.from(binary.OpSpan.Start))
		}
	}
}
