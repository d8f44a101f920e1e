package grade

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

var tick = asm.Const(state.Tick)

// clockNumber is the low part of a state.Timer's cell.
func (b Builder) clockNumber(clock program.Clock, who asm.Operand) asm.Operand {
	if clock == program.RoundEnds {
		return zero
	}
	return b.Add(b.Mul(who, asm.Const(2)), asm.Const(int64(clock)))
}

// Timer returns the cell of a state.Timer for a duration, given its value: a number of rounds, or whose turn it waits for.
func (b Builder) Timer(lasts *program.Duration, x asm.Operand) asm.Operand {
	ticks := one
	switch {
	case lasts.Clock == program.RoundEnds:
		ticks = b.Add(b.Clamp(x, 0, state.MostTicks-1), one)
	case lasts.Clock == program.TurnEnds && !lasts.Current:
		// During his own turn, his next is the one after.
		ticks = b.Add(one, b.Holds(func(other *asm.Label) { b.JumpEqual(b.Load(b.Global(state.Turn)), b.Add(x, one), false, other) }))
	}
	return b.Keep(b.Add(b.Mul(ticks, tick), b.clockNumber(lasts.Clock, x)))
}

// Tick counts down each timer of a plane that is on a clock, which counts rounds or the turns of who.
// It compiles expire for a cell whose timer has run out.
func (b Builder) Tick(plane *state.Plane, clock program.Clock, who asm.Operand, expire func(cell Ref, owners ...asm.Operand)) {
	b.cellsOf(plane, plane.Clocks[clock], who, func(cell Ref, owners ...asm.Operand) {
		b.Block(func(done *asm.Label) {
			timer := cell.In(plane.Timer)
			b.JumpIf(b.Load(timer), false, done)
			left := b.Keep(b.Load(timer))
			left.Interval = asm.Between(0, asm.Safe/state.Tick)
			ticks := b.Quotient(left, tick, vm.Down)
			b.JumpEqual(b.Sub(left, b.Mul(ticks, tick)), b.clockNumber(clock, who), false, done)
			b.Block(func(last *asm.Label) {
				b.JumpEqual(ticks, one, true, last)
				b.Store(timer, b.Sub(left, tick))
				b.Jump(done)
			})
			expire(cell, owners...)
		})
	})
}

// cellsOf compiles body for each cell of a plane that has who as one of its owners or, with state.AnyOwner, for every cell.
func (b Builder) cellsOf(plane *state.Plane, owner state.ClockOwner, who asm.Operand, body func(cell Ref, owners ...asm.Operand)) {
	slots := func(who asm.Operand, _ *asm.Label) {
		for slot := range plane.Width {
			body(Ref{plane, b.Nested(asm.Const(int64(slot)), who)}, who)
		}
	}
	pair := func(first, second asm.Operand, _ *asm.Label) {
		if first != second {
			body(b.Pair(plane, first, second), first, second)
		}
	}
	switch {
	case plane.Shape == state.Global:
		for slot := range plane.Width {
			body(Ref{plane, asm.Const(int64(slot))})
		}
	case plane.Shape == state.Each && owner == state.FirstOwner:
		slots(who, nil)
	case plane.Shape == state.Each:
		b.Combatants(0, slots)
	case owner == state.AnyOwner:
		b.Pairs(plane.Relation, pair)
	default:
		side := int(owner - state.FirstOwner)
		b.Block(func(none *asm.Label) {
			b.UnlessRelated(plane.Relation, side, who, none)
			b.Partners(plane.Relation, side, who, 0, func(other asm.Operand, _ *asm.Label) {
				both := [2]asm.Operand{other, other}
				both[side] = who
				pair(both[0], both[1], nil)
			})
		})
	}
}
