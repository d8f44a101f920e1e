package asm

import (
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Ratio is a fraction inside an expression. Its denominator is positive and usually a constant, so that
// floor(x * 1.5) is integer arithmetic. It is reduced and packed into a value.Fraction only where it must be one value.
type Ratio struct{ Num, Den Operand }

// Whole is x as a ratio.
func Whole(x Operand) Ratio { return Ratio{x, Const(1)} }

// Negate is -x.
func (b *Builder) Negate(x Ratio) Ratio { return Ratio{b.Sub(Const(0), x.Num), x.Den} }

// AddRatios is x + y.
func (b *Builder) AddRatios(x, y Ratio) Ratio {
	forX, forY := y.Den, x.Den
	if x.Den.IsConst() && y.Den.IsConst() {
		common := max(value.GCD(x.Den.offset, y.Den.offset), 1)
		forX, forY = Const(y.Den.offset/common), Const(x.Den.offset/common)
	}
	return b.reduce(Ratio{b.Add(b.Mul(x.Num, forX), b.Mul(y.Num, forY)), b.Mul(x.Den, forX)})
}

// MulRatios is x * y.
func (b *Builder) MulRatios(x, y Ratio) Ratio {
	return b.reduce(Ratio{b.Mul(x.Num, y.Num), b.Mul(x.Den, y.Den)})
}

// reduce puts x in lowest terms if that is free, or if its denominator might otherwise grow without end.
func (b *Builder) reduce(x Ratio) Ratio {
	var common Operand
	switch {
	case x.Num.IsConst() && x.Den.IsConst():
		common = Const(max(value.GCD(x.Num.offset, x.Den.offset), 1))
	case x.Den.High > value.MaxDenominator:
		common = b.Native(Interval{1, math.MaxInt64}, func(_ *vm.Machine, v []int64) int64 { return value.GCD(v[0], v[1]) }, x.Num, x.Den)
	default:
		return x
	}
	return Ratio{b.Quotient(x.Num, common, vm.TowardZero), b.Quotient(x.Den, common, vm.TowardZero)}
}

// Reciprocal is 1 / x. The code aborts if x is 0.
func (b *Builder) Reciprocal(x Ratio) Ratio {
	span := b.Span
	b.Assert(func(fine *Label) { b.JumpIf(x.Num, true, fine) }, func(*vm.Machine, []int64) {
		fault.Fail(span, "guard it with if, or divide by max(1, …)", "division by zero")
	})
	sign := b.Clamp(x.Num, -1, 1)
	if x.Num.Low >= 0 {
		sign = Const(1)
	}
	return Ratio{b.Mul(x.Den, sign), b.Mul(x.Num, sign)}
}

// Pack is x as a value.Fraction. The code aborts if it doesn't fit.
func (b *Builder) Pack(x Ratio) Operand {
	if x.Num.IsConst() && x.Den.IsConst() {
		if packed, fits := value.NewFraction(x.Num.offset, x.Den.offset); fits {
			return Const(int64(packed))
		}
	}
	if x.Den == Const(1) && x.Num.size() <= value.MaxNumerator/4 {
		// A whole number is packed by a shift alone.
		return b.Mul(x.Num, Const(value.MaxDenominator))
	}
	span := b.Span
	return b.Native(Anything, func(_ *vm.Machine, v []int64) int64 {
		packed, fits := value.NewFraction(v[0], v[1])
		if !fits {
			fault.Overflow(span)
		}
		return int64(packed)
	}, x.Num, x.Den)
}

// Unpack is the inverse of Pack.
func (b *Builder) Unpack(x Operand) Ratio {
	if x.IsConst() {
		f := value.Fraction(x.offset)
		return Ratio{Const(f.Num()), Const(f.Den())}
	}
	const shift = value.MaxDenominator
	if x.scale%shift == 0 && x.offset%shift == 0 {
		x.scale, x.offset, x.Interval = x.scale/shift, x.offset/shift, Interval{x.Low / shift, x.High / shift}
		return Whole(x)
	}
	packed := inRegister(b.Register(x), x.Interval)
	num := b.Quotient(packed, Const(shift), vm.Down)
	den := b.Compute(vm.Instr{Op: vm.Sum, B: packed.index, C: b.Register(num), K: 1, L: -shift}, Interval{1, shift})
	den.offset = 1
	return Ratio{num, den}
}
