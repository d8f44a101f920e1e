package compile

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/pools"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Value compiles an expression.
func (b *Builder) Value(e *program.Expr) asm.Operand {
	if b.Dead() {
		return zero
	}
	defer with(&b.Span, e.Span)()
	b.Spend(2)
	switch e.Op {
	case program.Const:
		return asm.Const(e.Value)
	case program.Local:
		if l, isLazy := b.lazies[e.Var]; isLazy {
			return l.read(b)
		}
		return b.vars[e.Var]
	case program.Read, program.Related:
		if b.facts.ChangingDefines { // the cell may change before the value is used
			return b.Keep(b.read(e))
		}
		return b.read(e)
	case program.Call:
		if b.Code.Mode.Use == Enumerating && pools.Forwards(e) {
			return b.rollDice(e, e)
		}
		return call{b, e.Function, b.values(e.Args)}.value()
	case program.ToFraction, program.Neg, program.Abs, program.Add, program.Sub, program.Mul, program.Div:
		return b.arithmetic(e)
	case program.Min, program.Max:
		best := b.Value(e.Args[0])
		for _, arg := range e.Args[1:] { // one at a time, so that only one value is live at each roll
			best = b.Extreme(e.Op, e.Type, best, b.Value(arg))
		}
		return best
	case program.Floor, program.Ceil, program.Trunc, program.Round:
		x := b.ratio(e.Args[0])
		return b.Quotient(x.Num, x.Den, roundings[e.Op])
	case program.Cond:
		return b.Either(func(otherwise *asm.Label) { b.branch(e.Args[0], false, otherwise) },
			func() asm.Operand { return b.Value(e.Args[1]) }, func() asm.Operand { return b.Value(e.Args[2]) })
	case program.Sum:
		return aggregate{b, e}.sum()
	case program.Least:
		return aggregate{b, e}.extreme(program.Min)
	case program.Most:
		return aggregate{b, e}.extreme(program.Max)
	case program.Pick:
		return aggregate{b, e}.pick()
	case program.Declared:
		return b.declared(e)
	case program.Roll, program.RollEach:
		return b.rollDice(e, e)
	case program.PoolCount, program.PoolDie:
		return b.readPool(e)
	case program.MakeDice, program.KeepHighest, program.KeepLowest, program.Exploding,
		program.DiceCount, program.DiceSides, program.DiceAdd:
		return b.onDice(e.Op, b.values(e.Args)...)
	case program.Equal, program.NotEqual, program.Less, program.LessEqual, program.Greater, program.GreaterEqual,
		program.In, program.Not, program.And, program.Or, program.Any, program.All, program.Allied, program.Happened:
		return b.Holds(func(otherwise *asm.Label) {
			if !b.jumpOn(e, false, otherwise) {
				panic("compile: a condition is missing from jumpOn")
			}
		})
	}
	panic("compile: unknown operation")
}

var roundings = map[program.Op]vm.Rounding{
	program.Floor: vm.Down, program.Ceil: vm.Up, program.Trunc: vm.TowardZero, program.Round: vm.Nearest,
}

// PureValue compiles an expression that reads some variables, and neither rolls nor is explained.
func (b *Builder) PureValue(e *program.Expr, vars []*program.Var, args ...asm.Operand) (x asm.Operand) {
	b.inOwnScope(context{pure: true}, func() {
		b.bind(vars, args)
		x = b.Value(e)
	})
	return x
}

// values compiles expressions from left to right.
func (b *Builder) values(exprs []*program.Expr) []asm.Operand {
	values := make([]asm.Operand, len(exprs))
	for i, e := range exprs {
		values[i] = b.Value(e)
	}
	return values
}

// kept is values, but it reads cells at once, so that the results outlast statements that change the state.
func (b *Builder) kept(exprs []*program.Expr) []asm.Operand {
	values := b.values(exprs)
	for i, x := range values {
		values[i] = b.Keep(x)
	}
	return values
}

func (b *Builder) read(e *program.Expr) asm.Operand {
	args := b.values(e.Args)
	// Nobody is related to himself, which removes one lap from every unrolled loop.
	if b.Rules.PlaneOf(e).Relation != nil && args[0] == args[1] {
		return zero
	}
	if e.Op == program.Read && e.Field.Stat && slices.Contains(strings.Fields(b.Code.Mode.Asked), e.Field.Name) {
		plane := b.Rules.Fields[e.Field]
		return b.Native(b.Code.Bounds(plane), func(r *Runtime, v []int64) int64 { return r.Ask(plane, int(v[0]), int(v[len(v)-1])) }, args...)
	}
	return b.Load(b.Locate(e, args))
}

func (b *Builder) arithmetic(e *program.Expr) asm.Operand {
	if e.Type.Kind == program.Fraction {
		return b.Pack(b.ratio(e))
	}
	args := b.values(e.Args)
	switch {
	case e.Type.Kind == program.Dice && e.Args[1].Type.Kind == program.Dice:
		return b.onDice(program.Sum, args...)
	case e.Type.Kind == program.Dice:
		return b.onDice(e.Op, args...)
	case e.Op == program.Neg:
		return b.Sub(zero, args[0])
	case e.Op == program.Abs:
		return b.Abs(args[0])
	case e.Op == program.Add:
		return b.Add(args[0], args[1])
	case e.Op == program.Sub:
		return b.Sub(args[0], args[1])
	case e.Op == program.Mul:
		return b.Mul(args[0], args[1])
	}
	panic("compile: an operation is missing from arithmetic")
}

// ratio compiles an expression whose type is a fraction, and leaves it unpacked.
func (b *Builder) ratio(e *program.Expr) asm.Ratio {
	defer with(&b.Span, e.Span)()
	switch e.Op {
	case program.ToFraction:
		return asm.Whole(b.Value(e.Args[0]))
	case program.Neg:
		return b.Negate(b.ratio(e.Args[0]))
	case program.Abs:
		x := b.ratio(e.Args[0])
		return asm.Ratio{Num: b.Abs(x.Num), Den: x.Den}
	case program.Add:
		return b.AddRatios(b.ratio(e.Args[0]), b.ratio(e.Args[1]))
	case program.Sub:
		return b.AddRatios(b.ratio(e.Args[0]), b.Negate(b.ratio(e.Args[1])))
	case program.Mul:
		return b.MulRatios(b.ratio(e.Args[0]), b.ratio(e.Args[1]))
	case program.Div:
		return b.MulRatios(b.ratio(e.Args[0]), b.Reciprocal(b.ratio(e.Args[1])))
	default:
		return b.Unpack(b.Value(e))
	}
}
