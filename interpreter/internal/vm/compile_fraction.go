package vm

import (
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A ratio is a fraction inside an expression. Its denominator is positive and usually a constant,
// so that floor(x * 1.5) is integer arithmetic. It is reduced and packed only where it must be one value.
type ratio struct{ num, den operand }

func (b *builder) ratio(e *program.Expr) ratio {
	outer := b.span
	b.span = e.Span
	defer func() { b.span = outer }()
	switch e.Op {
	case program.ToFraction:
		return ratio{b.value(e.Args[0]), number(1)}
	case program.Neg:
		return b.negated(b.ratio(e.Args[0]))
	case program.Abs:
		x := b.ratio(e.Args[0])
		return ratio{b.absolute(x.num), x.den}
	case program.Add:
		return b.addRatios(b.ratio(e.Args[0]), b.ratio(e.Args[1]))
	case program.Sub:
		return b.addRatios(b.ratio(e.Args[0]), b.negated(b.ratio(e.Args[1])))
	case program.Mul:
		return b.multiplyRatios(b.ratio(e.Args[0]), b.ratio(e.Args[1]))
	case program.Div:
		return b.multiplyRatios(b.ratio(e.Args[0]), b.reciprocal(b.ratio(e.Args[1])))
	}
	return b.unpack(b.value(e))
}

func (b *builder) negated(x ratio) ratio { return ratio{b.subtract(number(0), x.num), x.den} }

func (b *builder) addRatios(x, y ratio) ratio {
	forX, forY := y.den, x.den
	if x.den.place == constant && y.den.place == constant {
		common := max(value.GCD(x.den.offset, y.den.offset), 1)
		forX, forY = number(y.den.offset/common), number(x.den.offset/common)
	}
	return b.reduced(ratio{b.add(b.multiply(x.num, forX), b.multiply(y.num, forY)), b.multiply(x.den, forX)})
}

func (b *builder) multiplyRatios(x, y ratio) ratio {
	return b.reduced(ratio{b.multiply(x.num, y.num), b.multiply(x.den, y.den)})
}

// reduced puts x in lowest terms if that is free, or if its denominator might otherwise grow without end.
func (b *builder) reduced(x ratio) ratio {
	var common operand
	switch {
	case x.num.place == constant && x.den.place == constant:
		common = number(max(value.GCD(x.num.offset, x.den.offset), 1))
	case x.den.high > value.MaxDenominator:
		common = b.native(interval{1, highest}, func(_ *Machine, v []int64) int64 { return value.GCD(v[0], v[1]) }, x.num, x.den)
	default:
		return x
	}
	return ratio{b.quotient(x.num, common, program.Trunc), b.quotient(x.den, common, program.Trunc)}
}

func (b *builder) reciprocal(x ratio) ratio {
	span := b.span
	b.skippable(func(fine *label) {
		b.jumpIf(x.num, true, fine)
		b.abort(func(*Machine, []int64) { fail(span, "guard it with if, or divide by max(1, …)", "division by zero") })
	})
	sign := b.clamp(x.num, -1, 1)
	if x.num.low >= 0 {
		sign = number(1)
	}
	return ratio{b.multiply(x.den, sign), b.multiply(x.num, sign)}
}

func (b *builder) jumpRatios(op program.Op, x, y ratio, want bool, to *label) {
	b.jumpWhole(op, b.multiply(x.num, y.den), b.multiply(y.num, x.den), want, to)
}

func (b *builder) pack(x ratio) operand {
	if x.num.place == constant && x.den.place == constant {
		if packed, fits := value.NewFraction(x.num.offset, x.den.offset); fits {
			return number(int64(packed))
		}
	}
	if x.den == number(1) && x.num.size() <= value.MaxNumerator/4 {
		// A whole number is packed by a shift alone.
		return b.multiply(x.num, number(value.MaxDenominator))
	}
	span := b.span
	return b.native(anything, func(_ *Machine, v []int64) int64 {
		packed, fits := value.NewFraction(v[0], v[1])
		if !fits {
			overflow(span)
		}
		return int64(packed)
	}, x.num, x.den)
}

func (b *builder) unpack(x operand) ratio {
	if x.place == constant {
		f := value.Fraction(x.offset)
		return ratio{number(f.Num()), number(f.Den())}
	}
	if x.scale%value.MaxDenominator == 0 && x.offset%value.MaxDenominator == 0 {
		shrink := func(k int64) int64 { return k / value.MaxDenominator }
		x.scale, x.offset, x.interval = shrink(x.scale), shrink(x.offset), interval{shrink(x.low), shrink(x.high)}
		return ratio{x, number(1)}
	}
	packed := inRegister(b.held(x), x.interval)
	num := b.quotient(packed, number(value.MaxDenominator), program.Floor)
	den := b.compute(instr{op: opSum, b: packed.index, c: b.held(num), k: 1, l: -value.MaxDenominator}, interval{1, value.MaxDenominator})
	den.offset = 1
	return ratio{num, den}
}
