package vm

import (
	"errors"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// applyToDice builds dice or reads a part of them.
func applyToDice(op program.Op, x, y int64) (int64, error) {
	p := value.Dice(x).Parts()
	switch op {
	case program.DiceCount:
		return p.Count, nil
	case program.DiceSides:
		return p.Sides, nil
	case program.DiceAdd:
		return p.Add, nil
	case program.MakeDice:
		p = value.DiceParts{Count: x, Sides: y}
	case program.KeepHighest, program.KeepLowest:
		if y < 1 {
			return 0, errors.New("at least 1 die must be kept")
		}
		p.Keep, p.Lowest = y, op == program.KeepLowest
	case program.Exploding:
		p.Exploding = true
	case program.Add:
		p.Add += max(min(y, safe), -safe)
	case program.Sub:
		p.Add -= max(min(y, safe), -safe)
	}
	if x == 0 && op != program.MakeDice {
		p.Sides = 6 // the dice of an absent relation have no sides yet
	}
	dice, err := p.Pack()
	return int64(dice), err
}

func (b *builder) diceOperation(e *program.Expr) operand {
	args := append(b.values(e.Args), number(0))
	return b.onDice(e.Op, args[0], args[1])
}

func (b *builder) onDice(op program.Op, x, y operand) operand {
	if x.place == constant && y.place == constant {
		if result, err := applyToDice(op, x.offset, y.offset); err == nil {
			return number(result)
		}
	}
	span := b.span
	return b.native(anything, func(_ *Machine, v []int64) int64 {
		result, err := applyToDice(op, v[0], v[1])
		if err != nil {
			fail(span, "keep the number in bounds with min(…) or max(…)", "%v", err)
		}
		return result
	}, x, y)
}

// A rollSite is a place in the code where dice are rolled.
type rollSite struct {
	span    dsl.Span
	purpose string // the let, score, modifier or rule that it is for, if the procedure knows
	within  string // the function that it stands in
	lot     bool   // it draws one of several, rather than being anybody's roll
	dice    value.Dice
	table   []int32
}

// largestTotal is beyond what any dice can show.
const largestTotal = 1 << 28

// roll compiles a roll of dice by who. For a draw by lot, pick is the expression that draws.
func (b *builder) roll(dice, who operand, pick *program.Expr) operand {
	site := rollSite{span: b.span, purpose: b.purpose, within: b.within, lot: pick != nil}
	totals := interval{-largestTotal, largestTotal}
	if dice.place == constant {
		site.dice = value.Dice(dice.offset)
		if totals.low, totals.high = site.dice.Bounds(); site.dice.Parts().Count == 0 {
			return number(totals.low)
		}
		if b.mode.Use != Enumerating && !b.mode.Explain {
			site.table = b.tableOf(site.dice)
		}
	}
	b.out.rolls = append(b.out.rolls, site)
	index := len(b.out.rolls) - 1
	if b.mode.Use != Playing {
		who = number(nobody) // nobody asks, so it isn't worth keeping
	}
	if site.table != nil {
		in := instr{op: opDraw, c: int32(index)}
		in.b, in.k, in.l = b.linear(who)
		return b.compute(in, totals)
	}
	return b.compute(instr{op: opRoll, b: b.held(who), c: b.held(dice), k: int64(index)}, totals)
}

func (c *Code) tableOf(dice value.Dice) []int32 {
	table, ok := c.rules.tables.Load(dice)
	if !ok {
		table, _ = c.rules.tables.LoadOrStore(dice, dice.Table())
	}
	return table.([]int32)
}

// lot draws a number from 1 to count, with no roll if there is only one.
func (b *builder) lot(count operand, e *program.Expr) operand {
	drawn := b.either(func(alone *label) { b.jumpEqual(count, number(1), true, alone) },
		func() operand { return b.roll(b.onDice(program.MakeDice, number(1), count), number(0), e) },
		func() operand { return number(1) })
	return b.clamp(drawn, 1, limits.Sides)
}
