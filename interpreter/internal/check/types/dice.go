package types

import (
	"fmt"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// folded is the constant that an operation on constant dice has given, or its error.
func (r Rules) folded(span dsl.Span, packed value.Dice, err error) *program.Expr {
	if err != nil {
		return r.invalid(span, "write dice that can be rolled, such as 3d6 or 2d20 keep highest 1", "%v", err)
	}
	return Const(span, Dice, int64(packed))
}

// pack folds a MakeDice, with a valid placeholder for a count or a number of sides that is computed in play.
func (r Rules) pack(span dsl.Span, made *program.Expr, exploding bool) *program.Expr {
	parts := value.DiceParts{Count: 1, Sides: 2, Exploding: exploding}
	if count := made.Args[0]; IsConst(count) {
		parts.Count = count.Value
	}
	if sides := made.Args[1]; IsConst(sides) {
		parts.Sides = sides.Value
	}
	packed, err := parts.Pack()
	return r.folded(span, packed, err)
}

// MakeDice types "(count)d(sides)".
func (r Rules) MakeDice(span dsl.Span, count, sides *program.Expr) *program.Expr {
	made := Op(span, program.MakeDice, Dice, count, sides)
	if packed := r.pack(span, made, false); packed.Type == Unknown || IsConst(count) && IsConst(sides) {
		return packed
	}
	return made
}

// Keep types "dice keep highest count", or lowest.
func (r Rules) Keep(span dsl.Span, dice, count *program.Expr, lowest bool) *program.Expr {
	switch {
	case IsConst(count) && count.Value < 1:
		r.Log.Errorf(count.Span, "cannot keep %d dice", count.Value).WithHint("keep at least 1")
		return Invalid(span)
	case IsConst(dice) && IsConst(count):
		kept, err := value.Dice(dice.Value).Keeping(count.Value, lowest)
		return r.folded(span, kept, err)
	case lowest:
		return Op(span, program.KeepLowest, Dice, dice, count)
	}
	return Op(span, program.KeepHighest, Dice, dice, count)
}

// Exploding types "dice exploding".
func (r Rules) Exploding(span dsl.Span, dice *program.Expr) *program.Expr {
	if IsConst(dice) {
		exploding, err := value.Dice(dice.Value).Exploding()
		return r.folded(span, exploding, err)
	}
	if dice.Op == program.MakeDice {
		r.pack(span, dice, true)
	}
	return Op(span, program.Exploding, Dice, dice)
}

// addToDice types dice plus or minus an int, or plus other dice.
func (r Rules) addToDice(span dsl.Span, op program.Op, dice, amount *program.Expr) *program.Expr {
	if amount.Type != Dice {
		amount = r.Convert(amount, Int)
	} else if op == program.Sub {
		r.Log.Errorf(amount.Span, "dice can be added to dice, but not taken from them").
			WithHint("roll them apart, as in: roll %s by actor - roll %s by actor", report.Excerpt(dice.Span), report.Excerpt(amount.Span))
		return Invalid(span)
	}
	switch {
	case !IsConst(dice) || !IsConst(amount):
		return Op(span, op, Dice, dice, amount)
	case amount.Type == Dice:
		sum, err := value.Dice(dice.Value).Plus(value.Dice(amount.Value))
		return r.folded(span, sum, err)
	case op == program.Sub:
		amount = Negate(span, amount)
	}
	sum, err := value.Dice(dice.Value).Adding(amount.Value) // a sum that wraps around is still far too large to pack
	return r.folded(span, sum, err)
}

// DiceParts are the names that may follow dice and a dot.
var DiceParts = map[string]program.Op{"count": program.DiceCount, "sides": program.DiceSides, "add": program.DiceAdd}

// Part types "x.name" for dice or a pool. op is what DiceParts has for the name.
func (r Rules) Part(e *dsl.Dot, op program.Op, x *program.Expr) *program.Expr {
	switch {
	case x.Type == Pool && op == program.DiceCount:
		return Op(e.Span, program.PoolCount, Int, x)
	case x.Type == Pool:
		r.Log.Errorf(e.Name.Span, `a pool has only a "count", and no %q`, e.Name.Text).Hint = ReadingAPool(x)
	case op == 0:
		r.Log.Errorf(e.Name.Span, "dice have no part called %q", e.Name.Text).WithHint("write count, sides or add")
	case op != program.DiceAdd && IsConst(x) && value.Dice(x.Value).Mixed():
		r.Log.Errorf(e.Span, "%v are dice of several kinds, so they have no one %q", value.Dice(x.Value), e.Name.Text).
			WithHint("keep each kind in a value of its own")
	default:
		return Op(e.Span, op, Int, x)
	}
	return Invalid(e.Span)
}

// RollEach types "roll each dice by who". It refuses dice that cannot make a pool, as far as that shows before play.
func (r Rules) RollEach(span dsl.Span, dice, who *program.Expr) *program.Expr {
	if IsConst(dice) {
		if err := value.Dice(dice.Value).CheckPool(); err != nil {
			r.Log.Errorf(dice.Span, "%v", err).WithHint("roll each kind as a pool of its own, and add any number where the dice are read")
		}
	} else if (dice.Op == program.Add || dice.Op == program.Sub) && dice.Args[1].Type == Int {
		r.Log.Errorf(dice.Span, "a pool has no total, so its dice cannot add anything").
			WithHint("for more dice, put the sum in brackets, as in (skill + 1)d6")
	}
	return Op(span, program.RollEach, Pool, dice, who)
}

// PoolDie types "pool[n]".
func (r Rules) PoolDie(span dsl.Span, pool, n *program.Expr) *program.Expr {
	if IsConst(n) && n.Value < 1 {
		r.Log.Errorf(n.Span, "a pool's dice are counted from 1").
			WithHint("write %[1]s[1] for the highest, and %[1]s[%[1]s.count] for the lowest", report.Excerpt(pool.Span))
	}
	return Op(span, program.PoolDie, Int, pool, n)
}

// ReadingAPool is the hint for a pool that is used as though it were a number.
func ReadingAPool(pool *program.Expr) string {
	return fmt.Sprintf("read its dice, as in %[1]s[1] for the highest, or sum(die for die in %[1]s) for the total", report.Excerpt(pool.Span))
}

// RefusePool returns e, and reports an error if it is a pool.
func (r Rules) RefusePool(e *program.Expr, cannot string) *program.Expr {
	if e.Type == Pool {
		r.Log.Errorf(e.Span, "%s is a pool, which %s", report.Quote(e.Span), cannot).Hint = ReadingAPool(e)
	}
	return e
}

// Stored returns the type of a value that outlasts the rule that works it out, as a pool cannot.
func (r Rules) Stored(span dsl.Span, t program.Type) program.Type {
	if t != Pool {
		return t
	}
	r.Log.Errorf(span, "a pool cannot be kept: it lives only in a let or a parameter").
		WithHint(`keep a number that is read from it, such as its highest die; dice that are yet to be rolled have the type "dice"`)
	return Unknown
}
