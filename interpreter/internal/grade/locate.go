package grade

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Locate finds the cell of a Read or a Related, given its arguments.
func (b Builder) Locate(e *program.Expr, args []asm.Operand) Ref {
	plane := b.Grade.layout.PlaneOf(e)
	switch {
	case plane.Shape == state.Pair:
		return b.Pair(plane, args[0], args[1])
	case len(args) == 0:
		return Ref{plane, zero}
	case plane.Shape == state.Global:
		return Ref{plane, b.Sub(b.Member(args[0], e.Args[0].Span), one)}
	case len(args) == 2:
		return Ref{plane, b.Nested(b.Sub(b.Member(args[1], e.Args[1].Span), one), args[0])}
	}
	return Ref{plane, args[0]}
}

// Member returns x, and aborts if it is no member of its enum. That is so of a field of a relation that doesn't exist.
func (b Builder) Member(x asm.Operand, span dsl.Span) asm.Operand {
	b.Assert(func(fine *asm.Label) { b.JumpIf(x, true, fine) }, func(*vm.Machine, []int64) {
		fault.Fail(span, "test that the relation exists first", "this has no value, because it comes from a relation that doesn't exist")
	})
	if x == zero {
		return one
	}
	x.Low = max(x.Low, 1)
	return x
}

// MemoIndex is the index of the cell that keeps a once-per-round define's value for some arguments.
// Those that aren't combatants make the slot, in mixed radix.
func (b Builder) MemoIndex(f *program.Function, args []asm.Operand) asm.Operand {
	index := zero
	for i, param := range f.Params {
		if param.Type.Kind != program.Combatant {
			first, count := state.MemoKeys(param.Type)
			index = b.Add(b.Mul(index, asm.Const(int64(count))), b.Sub(b.memoKey(f, param.Type, args[i]), asm.Const(first)))
		}
	}
	for i, param := range f.Params {
		if param.Type.Kind == program.Combatant {
			index = b.Nested(index, args[i])
		}
	}
	return index
}

// memoKey aborts if x is not one of the values that a memo has a slot for.
func (b Builder) memoKey(f *program.Function, t program.Type, x asm.Operand) asm.Operand {
	span, keys := cmp.Or(b.Span, f.Span), asm.Between(-limits.RoundKey, limits.RoundKey)
	if t.Kind == program.Member {
		return b.Member(x, span)
	}
	b.Assert(func(fine *asm.Label) { b.JumpIn(x, keys, true, fine) }, func(_ *vm.Machine, v []int64) {
		fault.Fail(span, "keep only the roll in this define, and do the arithmetic in another",
			"%s is once per round, so it cannot take %d: the limit is %d either side of 0", f.Name, v[0], limits.RoundKey)
	}, x)
	return b.Clamp(x, keys.Low, keys.High)
}
