package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// branch goes to a label if a condition's value is want, and otherwise falls through.
func (b *Builder) branch(e *program.Expr, want bool, to *asm.Label) {
	if b.Dead() {
		return
	}
	defer with(&b.Span, e.Span)()
	b.Scope(func() {
		if !b.jumpOn(e, want, to) {
			b.JumpIf(b.Value(e), want, to)
		}
	})
}

// unless goes to a label if a condition fails. A nil condition always holds.
func (b *Builder) unless(condition *program.Expr, to *asm.Label) {
	if condition != nil {
		b.branch(condition, false, to)
	}
}

// unlessPure is unless for a condition that can't roll and isn't explained.
func (b *Builder) unlessPure(condition *program.Expr, to *asm.Label) {
	b.purely(func() { b.unless(condition, to) })
}

// jumpOn is branch for the operations that compile to jumps rather than to a value. It reports false for any other.
func (b *Builder) jumpOn(e *program.Expr, want bool, to *asm.Label) bool {
	switch e.Op {
	case program.Not:
		b.branch(e.Args[0], !want, to)
	case program.And, program.Or:
		decisive := e.Op == program.Or
		b.When(want == decisive, to, func(decided *asm.Label) {
			b.branch(e.Args[0], decisive, decided)
			b.branch(e.Args[1], decisive, decided)
		})
	case program.Any, program.All:
		decisive := e.Op == program.Any
		b.When(want == decisive, to, func(decided *asm.Label) { aggregate{b, e}.find(decisive, decided) })
	case program.In:
		x := b.Value(e.Args[0])
		b.When(want, to, func(found *asm.Label) {
			for _, candidate := range e.Args[1:] {
				b.JumpEqual(x, b.Value(candidate), true, found)
			}
		})
	case program.Happened:
		b.When(want, to, func(found *asm.Label) {
			for _, mark := range e.Marks {
				b.jumpIfReached(e.Var, mark, found)
			}
		})
	case program.Allied:
		args := b.values(e.Args)
		b.JumpAllied(args[0], args[1], want, to)
	case program.Equal, program.NotEqual, program.Less, program.LessEqual, program.Greater, program.GreaterEqual:
		if e.Args[0].Type.Kind == program.Fraction {
			b.JumpRatios(e.Op, b.ratio(e.Args[0]), b.ratio(e.Args[1]), want, to)
		} else {
			args := b.values(e.Args)
			b.JumpRatios(e.Op, asm.Whole(args[0]), asm.Whole(args[1]), want, to)
		}
	case program.Call:
		call{b, e.Function, b.values(e.Args)}.branch(want, to)
	default:
		return false
	}
	return true
}

// unlessWithin goes to a label if x is outside a range, or is no member of its enum.
func (b *Builder) unlessWithin(r program.Range, t program.Type, x asm.Operand, to *asm.Label) {
	if t.Kind == program.Member {
		b.JumpIf(x, false, to)
	}
	if r.Min != nil {
		b.JumpComparison(program.Less, t, x, b.Value(r.Min), true, to)
	}
	if r.Max != nil {
		b.JumpComparison(program.Greater, t, x, b.Value(r.Max), true, to)
	}
}
