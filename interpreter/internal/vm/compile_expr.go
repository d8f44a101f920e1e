package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// value compiles an expression.
func (b *builder) value(e *program.Expr) operand {
	if b.dead {
		return number(0)
	}
	outer := b.span
	b.span = e.Span
	b.spend(2)
	x := b.evaluate(e)
	b.span = outer
	return x
}

func (b *builder) values(exprs []*program.Expr) []operand {
	values := make([]operand, len(exprs))
	for i, e := range exprs {
		values[i] = b.value(e)
	}
	return values
}

// kept is values, for use after statements that may change the state.
func (b *builder) kept(exprs []*program.Expr) []operand {
	values := b.values(exprs)
	for i, x := range values {
		values[i] = b.keep(x)
	}
	return values
}

func (b *builder) evaluate(e *program.Expr) operand {
	switch e.Op {
	case program.Const:
		return number(e.Value)
	case program.Local:
		return b.vars[e.Var]
	case program.Read, program.Related:
		return b.read(e)
	case program.Call:
		return b.call(e.Function, b.values(e.Args))
	case program.ToFraction, program.Neg, program.Abs, program.Add, program.Sub, program.Mul, program.Div:
		return b.arithmetic(e)
	case program.Min, program.Max:
		args := b.values(e.Args)
		for _, arg := range args[1:] {
			args[0] = b.extreme(e.Op, e.Type, args[0], arg)
		}
		return args[0]
	case program.Floor, program.Ceil, program.Trunc, program.Round:
		x := b.ratio(e.Args[0])
		return b.quotient(x.num, x.den, e.Op)
	case program.Cond:
		return b.either(func(otherwise *label) { b.branch(e.Args[0], false, otherwise) },
			func() operand { return b.value(e.Args[1]) }, func() operand { return b.value(e.Args[2]) })
	case program.Sum:
		return b.sum(e)
	case program.Least, program.Most:
		return b.best(e)
	case program.Pick:
		return b.pick(e)
	case program.Declared:
		return b.declared(e)
	case program.Roll:
		args := b.values(e.Args)
		return b.roll(args[0], args[1], nil)
	case program.MakeDice, program.KeepHighest, program.KeepLowest, program.Exploding,
		program.DiceCount, program.DiceSides, program.DiceAdd:
		return b.diceOperation(e)
	}
	return b.either(func(otherwise *label) { b.branch(e, false, otherwise) },
		func() operand { return number(1) }, func() operand { return number(0) })
}

func (b *builder) read(e *program.Expr) operand {
	args := b.values(e.Args)
	// Nobody is related to himself, which removes one lap from every unrolled loop.
	if b.rules.planeOf(e).Shape == Pair && args[0] == args[1] {
		return number(0)
	}
	return b.load(b.locate(e, args))
}

func (b *builder) arithmetic(e *program.Expr) operand {
	switch e.Type.Kind {
	case program.Fraction:
		return b.pack(b.ratio(e))
	case program.Dice:
		return b.diceOperation(e)
	}
	x := b.value(e.Args[0])
	switch e.Op {
	case program.Neg:
		return b.subtract(number(0), x)
	case program.Abs:
		return b.absolute(x)
	case program.Add:
		return b.add(x, b.value(e.Args[1]))
	case program.Sub:
		return b.subtract(x, b.value(e.Args[1]))
	}
	return b.multiply(x, b.value(e.Args[1]))
}

func (b *builder) absolute(x operand) operand { return b.greater(x, b.subtract(number(0), x)) }

// plus adds two numbers of a type.
func (b *builder) plus(t program.Type, x, y operand) operand {
	if t.Kind == program.Fraction {
		return b.pack(b.addRatios(b.unpack(x), b.unpack(y)))
	}
	return b.add(x, y)
}

// extreme is the Min or the Max of two values of a type.
func (b *builder) extreme(op program.Op, t program.Type, x, y operand) operand {
	switch {
	case t.Kind == program.Fraction:
		return b.either(func(otherwise *label) { b.jumpComparison(program.Less, t, x, y, op != program.Min, otherwise) },
			func() operand { return x }, func() operand { return y })
	case op == program.Min:
		return b.lesser(x, y)
	}
	return b.greater(x, y)
}

// branch goes to a label if a condition's value is want, and otherwise falls through.
func (b *builder) branch(e *program.Expr, want bool, to *label) {
	if b.dead {
		return
	}
	outer, free := b.span, b.free
	b.span = e.Span
	b.test(e, want, to)
	b.span, b.free = outer, free
}

// unless goes to a label if a condition fails. A nil condition always holds.
func (b *builder) unless(condition *program.Expr, to *label) {
	if condition != nil {
		b.branch(condition, false, to)
	}
}

// unlessQuietly is unless for a condition that can't roll and isn't explained.
func (b *builder) unlessQuietly(condition *program.Expr, to *label) {
	b.purely(func() { b.unless(condition, to) })
}

func (b *builder) test(e *program.Expr, want bool, to *label) {
	switch e.Op {
	case program.Not:
		b.branch(e.Args[0], !want, to)
	case program.And, program.Or:
		decisive := e.Op == program.Or
		b.search(want == decisive, to, func(found *label) {
			b.branch(e.Args[0], decisive, found)
			b.branch(e.Args[1], decisive, found)
		})
	case program.Any, program.All:
		decisive := e.Op == program.Any
		b.search(want == decisive, to, func(found *label) {
			b.skippable(func(idle *label) {
				if decisive && e.Args[0].Op == program.Const {
					b.skipIfIdle(e.Var, idle, e.Args[1])
				}
				b.everyone(e.Var, e.Args[0], b.workOf(e.Args[1]), func(*label) { b.branch(e.Args[1], decisive, found) })
			})
		})
	case program.In:
		x := b.value(e.Args[0])
		b.search(want, to, func(found *label) {
			for _, candidate := range e.Args[1:] {
				b.jumpEqual(x, b.value(candidate), true, found)
			}
		})
	case program.Happened:
		b.search(want, to, func(found *label) {
			for _, mark := range e.Marks {
				b.jumpIf(b.load(spot{b.rules.happened, number(int64(b.rules.watched[mark]))}), true, found)
			}
		})
	case program.Allied:
		args := b.values(e.Args)
		b.jumpAllied(args[0], args[1], want, to)
	case program.Equal, program.NotEqual, program.Less, program.LessEqual, program.Greater, program.GreaterEqual:
		if e.Args[0].Type.Kind == program.Fraction {
			b.jumpRatios(e.Op, b.ratio(e.Args[0]), b.ratio(e.Args[1]), want, to)
		} else {
			b.jumpWhole(e.Op, b.value(e.Args[0]), b.value(e.Args[1]), want, to)
		}
	case program.Call:
		b.testCall(e.Function, b.values(e.Args), want, to)
	default:
		b.jumpIf(b.value(e), want, to)
	}
}

// search compiles tests that jump when they find something, and goes to a label if finding it is as wanted.
func (b *builder) search(want bool, to *label, tests func(found *label)) {
	if want {
		tests(to)
		return
	}
	b.skippable(func(found *label) {
		tests(found)
		b.jump(to)
	})
}

func (b *builder) jumpAllied(x, y operand, want bool, to *label) {
	b.jumpEqual(b.load(spot{b.rules.side, x}), b.load(spot{b.rules.side, y}), want, to)
}

// jumpComparison compares two values of a type.
func (b *builder) jumpComparison(op program.Op, t program.Type, x, y operand, want bool, to *label) {
	if t.Kind == program.Fraction {
		b.jumpRatios(op, b.unpack(x), b.unpack(y), want, to)
	} else {
		b.jumpWhole(op, x, y, want, to)
	}
}

func (b *builder) jumpWhole(op program.Op, x, y operand, want bool, to *label) {
	if slices.Contains([]program.Op{program.NotEqual, program.GreaterEqual, program.LessEqual}, op) {
		want = !want
	}
	switch op {
	case program.Equal, program.NotEqual:
		b.jumpEqual(x, y, want, to)
	case program.Less, program.GreaterEqual:
		b.jumpLess(x, y, want, to)
	default:
		b.jumpLess(y, x, want, to)
	}
}
