package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

var diceParts = map[string]program.Op{"count": program.DiceCount, "sides": program.DiceSides, "add": program.DiceAdd}

// pack turns dice that are written out into a constant.
func (c *checker) pack(span dsl.Span, parts value.DiceParts) *program.Expr {
	packed, err := parts.Pack()
	if err != nil {
		c.errorf(span, "%v", err).WithHint("write dice that can be rolled, such as 3d6 or 2d20 keep highest 1")
		return invalid(span)
	}
	return constant(span, diceType, int64(packed))
}

// writtenParts returns the constant parts of a MakeDice, with valid placeholders for those that are computed in play.
func writtenParts(made *program.Expr) value.DiceParts {
	parts := value.DiceParts{Count: 1, Sides: 2}
	if count := made.Args[0]; isConstant(count) {
		parts.Count = count.Value
	}
	if sides := made.Args[1]; isConstant(sides) {
		parts.Sides = sides.Value
	}
	return parts
}

func (s *site) dice(e *dsl.Dice) *program.Expr {
	count, sides := s.typed(e.Count, intType), s.typed(e.Sides, intType)
	made := operation(e.Span, program.MakeDice, diceType, count, sides)
	if packed := s.pack(e.Span, writtenParts(made)); packed.Type == unknown || isConstant(count) && isConstant(sides) {
		return packed
	}
	return made
}

func (s *site) keep(e *dsl.Keep) *program.Expr {
	dice, count := s.typed(e.Dice, diceType), s.typed(e.Count, intType)
	switch {
	case isConstant(count) && count.Value < 1:
		s.errorf(count.Span, "cannot keep %d dice", count.Value).WithHint("keep at least 1")
		return invalid(e.Span)
	case isConstant(dice) && isConstant(count):
		parts := value.Dice(dice.Value).Parts()
		parts.Keep, parts.Lowest = count.Value, e.Lowest
		return s.pack(e.Span, parts)
	case e.Lowest:
		return operation(e.Span, program.KeepLowest, diceType, dice, count)
	}
	return operation(e.Span, program.KeepHighest, diceType, dice, count)
}

func (s *site) exploding(e *dsl.Exploding) *program.Expr {
	dice := s.typed(e.Dice, diceType)
	if isConstant(dice) {
		parts := value.Dice(dice.Value).Parts()
		parts.Exploding = true
		return s.pack(e.Span, parts)
	}
	if dice.Op == program.MakeDice {
		parts := writtenParts(dice)
		parts.Exploding = true
		s.pack(e.Span, parts)
	}
	return operation(e.Span, program.Exploding, diceType, dice)
}

func (s *site) addToDice(span dsl.Span, op program.Op, dice, amount *program.Expr) *program.Expr {
	if !isConstant(dice) || !isConstant(amount) {
		return operation(span, op, diceType, dice, amount)
	}
	if op == program.Sub {
		amount = negate(span, amount)
	}
	parts := value.Dice(dice.Value).Parts()
	parts.Add += amount.Value // a sum that wraps around is still far too large to pack
	return s.pack(span, parts)
}
