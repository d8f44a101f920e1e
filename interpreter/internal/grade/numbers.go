package grade

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Plus adds two numbers of a type.
func (b Builder) Plus(t program.Type, x, y asm.Operand) asm.Operand {
	if t.Kind == program.Fraction {
		return b.Pack(b.AddRatios(b.Unpack(x), b.Unpack(y)))
	}
	return b.Add(x, y)
}

// Extreme is the Min or the Max of two values of a type.
func (b Builder) Extreme(op program.Op, t program.Type, x, y asm.Operand) asm.Operand {
	switch {
	case t.Kind == program.Fraction:
		return b.Either(func(otherwise *asm.Label) { b.JumpComparison(program.Less, t, x, y, op != program.Min, otherwise) },
			func() asm.Operand { return x }, func() asm.Operand { return y })
	case op == program.Min:
		return b.Min(x, y)
	}
	return b.Max(x, y)
}

// JumpComparison compares two values of a type.
func (b Builder) JumpComparison(op program.Op, t program.Type, x, y asm.Operand, want bool, to *asm.Label) {
	if t.Kind == program.Fraction {
		b.JumpRatios(op, b.Unpack(x), b.Unpack(y), want, to)
	} else {
		b.JumpRatios(op, asm.Whole(x), asm.Whole(y), want, to)
	}
}

// JumpRatios compares by cross-multiplying, which for whole numbers folds away.
func (b Builder) JumpRatios(op program.Op, left, right asm.Ratio, want bool, to *asm.Label) {
	x, y := b.Mul(left.Num, right.Den), b.Mul(right.Num, left.Den)
	switch op {
	case program.Equal, program.NotEqual:
		b.JumpEqual(x, y, want == (op == program.Equal), to)
	case program.Less, program.GreaterEqual:
		b.JumpLess(x, y, want == (op == program.Less), to)
	default:
		b.JumpLess(y, x, want == (op == program.Greater), to)
	}
}
