package runtime

import (
	"fmt"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// ApplyToDice builds dice or reads a part of them. Sum adds dice to dice, and RollEach checks that they make a pool.
func ApplyToDice(op program.Op, x, y int64) (result int64, err error) {
	dice := value.Dice(x)
	switch op {
	case program.DiceCount, program.DiceSides:
		if dice.Mixed() {
			return 0, fmt.Errorf("%v are dice of several kinds, so they have no one count or number of sides", dice)
		}
		if op == program.DiceCount {
			return dice.Count(), nil
		}
		return dice.Parts().Sides, nil
	case program.DiceAdd:
		return dice.Addend(), nil
	case program.MakeDice:
		dice, err = value.DiceParts{Count: x, Sides: y}.Pack()
	case program.KeepHighest, program.KeepLowest:
		dice, err = dice.Keeping(y, op == program.KeepLowest)
	case program.Exploding:
		dice, err = dice.Exploding()
	case program.Add:
		dice, err = dice.Adding(max(min(y, asm.Safe), -asm.Safe))
	case program.Sub:
		dice, err = dice.Adding(-max(min(y, asm.Safe), -asm.Safe))
	case program.Sum:
		dice, err = dice.Plus(value.Dice(y))
	case program.RollEach:
		err = dice.CheckPool()
	default:
		panic("runtime: not an operation on dice")
	}
	return int64(dice), err
}

// MustApplyToDice is ApplyToDice, but it aborts with an error at a place in the rules.
func MustApplyToDice(op program.Op, x, y int64, span dsl.Span) int64 {
	result, err := ApplyToDice(op, x, y)
	if err != nil && (op == program.RollEach || op != program.MakeDice && value.Dice(x).Mixed()) {
		fault.Fail(span, "keep each kind of dice in a value of its own, and what is added in another", "%v", err)
	} else if err != nil {
		fault.Fail(span, "keep the number in bounds with min(…) or max(…)", "%v", err)
	}
	return result
}
