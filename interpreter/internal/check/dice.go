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
	return c.folded(span, packed, err)
}

// folded is the constant that an operation on constant dice has given, or its error.
func (c *checker) folded(span dsl.Span, packed value.Dice, err error) *program.Expr {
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
		kept, err := value.Dice(dice.Value).Keeping(count.Value, e.Lowest)
		return s.folded(e.Span, kept, err)
	case e.Lowest:
		return operation(e.Span, program.KeepLowest, diceType, dice, count)
	}
	return operation(e.Span, program.KeepHighest, diceType, dice, count)
}

func (s *site) exploding(e *dsl.Exploding) *program.Expr {
	dice := s.typed(e.Dice, diceType)
	if isConstant(dice) {
		exploding, err := value.Dice(dice.Value).Exploding()
		return s.folded(e.Span, exploding, err)
	}
	if dice.Op == program.MakeDice {
		parts := writtenParts(dice)
		parts.Exploding = true
		s.pack(e.Span, parts)
	}
	return operation(e.Span, program.Exploding, diceType, dice)
}

// addToDice checks dice plus or minus an int, or plus other dice.
func (s *site) addToDice(span dsl.Span, op program.Op, dice, amount *program.Expr) *program.Expr {
	switch {
	case amount.Type != diceType:
		amount = s.convert(amount, intType)
	case op == program.Sub:
		s.errorf(amount.Span, "dice can be added to dice, but not taken from them").
			WithHint("roll them apart, as in: roll %s by actor - roll %s by actor", excerpt(dice.Span), excerpt(amount.Span))
		return invalid(span)
	}
	if !isConstant(dice) || !isConstant(amount) {
		return operation(span, op, diceType, dice, amount)
	}
	if amount.Type == diceType {
		sum, err := value.Dice(dice.Value).Plus(value.Dice(amount.Value))
		return s.folded(span, sum, err)
	}
	if op == program.Sub {
		amount = negate(span, amount)
	}
	sum, err := value.Dice(dice.Value).Adding(amount.Value) // a sum that wraps around is still far too large to pack
	return s.folded(span, sum, err)
}

// dicePart checks "dice.count", "dice.sides" or "dice.add".
func (s *site) dicePart(e *dsl.Dot, dice *program.Expr) *program.Expr {
	op, found := lookup(s.checker, diceParts, e.Name.Text)
	switch {
	case !found:
		s.errorf(e.Name.Span, "dice have no part called %q", e.Name.Text).WithHint("write count, sides or add")
	case op != program.DiceAdd && isConstant(dice) && value.Dice(dice.Value).Mixed():
		s.errorf(e.Span, "%v are dice of several kinds, so they have no one %q", value.Dice(dice.Value), e.Name.Text).
			WithHint("keep each kind in a value of its own")
	default:
		return operation(e.Span, op, intType, dice)
	}
	return invalid(e.Span)
}

// rollDice checks "roll" and "roll each".
func (s *site) rollDice(e *dsl.Roll) *program.Expr {
	rolled := operation(e.Span, program.Roll, intType, s.typed(e.Dice, diceType), s.typed(e.By, combatantType))
	s.roll(e.Span, "", cause{e.Span, "rolls dice"})
	if e.Each {
		rolled.Op, rolled.Type = program.RollEach, poolType
		s.checkPoolDice(rolled.Args[0])
	}
	return rolled
}

// totals returns what follows "rolling" in the actions, in order. An empty pool is left out, since no dice ask for nothing.
func (s *site) totals(actions ...*dsl.Action) (totals []value.Rolled) {
	for _, action := range actions {
		if action.Rolling != nil && totals == nil {
			totals = []value.Rolled{}
		}
		for _, total := range action.Rolling {
			var given value.Rolled
			for _, face := range total.Faces {
				given.Faces = append(given.Faces, face.Digits)
			}
			if total.Sum != nil {
				given.Total = total.Sum.Digits
			}
			if total.Sum != nil || given.Faces != nil {
				totals = append(totals, given)
			}
		}
	}
	return totals
}
