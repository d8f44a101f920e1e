package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

var tick = asm.Const(state.Tick)

// clockNumber is the low part of a state.Timer's cell.
func clockNumber(b *Builder, clock program.Clock, who asm.Operand) asm.Operand {
	if clock == program.RoundEnds {
		return zero
	}
	return b.Add(b.Mul(who, asm.Const(2)), asm.Const(int64(clock)))
}

// timer compiles the cell of a state.Timer for a duration, which is forever if there is none.
func (c change) timer(lasts *program.Duration) asm.Operand {
	if lasts == nil {
		return forever
	}
	x, ticks := c.Value(lasts.Value), one
	switch {
	case lasts.Clock == program.RoundEnds:
		ticks = c.Add(c.Clamp(x, 0, state.MostTicks-1), one)
	case lasts.Clock == program.TurnEnds && !lasts.Current:
		// During his own turn, his next is the one after.
		ticks = c.Add(one, c.Holds(func(other *asm.Label) { c.JumpEqual(c.Load(c.Global(state.Turn)), c.Add(x, one), false, other) }))
	}
	return c.Keep(c.Add(c.Mul(ticks, tick), clockNumber(c.Builder, lasts.Clock, x)))
}

// orLonger compiles the timer that a change leaves. That is lasts, unless the statement says "or longer", and the cell
// has the resulting value already and would keep it longer.
func (c change) orLonger(claim state.Claim, x, lasts asm.Operand) asm.Operand {
	if c.s.Lasts == nil || !c.s.Lasts.OrLonger {
		return lasts
	}
	old, endless := c.Load(c.Ref), int64(0)
	if c.facts.Simultaneous {
		endless = state.Forever
	}
	if claim == state.OnlyAdds {
		x = c.Plus(c.Plane.Type, old, x)
	}
	if f := c.Plane.Field; f != nil {
		x = field{c.Builder, f, c.owners}.clamp(x)
	}
	return c.Keep(c.Native(asm.Anything, func(r *Runtime, v []int64) int64 {
		switch old, now, running, lasts := v[0], v[1], v[2], v[3]; {
		case old != now:
			return lasts
		case running == 0:
			return endless
		default:
			return r.State.Later(running, lasts)
		}
	}, old, x, c.Load(c.Ref.In(c.Plane.Timer)), lasts))
}

// An expiry compiles one tick of a clock, which counts rounds or the turns of who.
type expiry struct {
	*edit
	clock program.Clock
	who   asm.Operand
}

// Expire ticks a clock, and returns to its default whatever has run out.
func (b *Builder) Expire(clock program.Clock, who asm.Operand) {
	var planes []*state.Plane
	for _, plane := range b.Rules.Timed {
		if plane.Clocks[clock] != state.NoClock && !b.Code.IsConstant(plane) {
			planes = append(planes, plane)
		}
	}
	if planes == nil {
		return
	}
	e := expiry{&edit{Builder: b, inLoop: true, changed: b.Local(0, asm.Boolean)}, clock, who}
	b.Note(func(r *Runtime, _ []int64) { r.Log.OpenExpiry() })
	for _, plane := range planes {
		e.tickPlane(plane)
	}
	b.Note(func(r *Runtime, _ []int64) { r.Log.CloseIfUsed() })
	b.Block(func(unchanged *asm.Label) {
		b.JumpIf(e.changed, false, unchanged)
		e.changed = one
		e.conclude()
	})
}

// tickPlane ticks each cell of a plane whose timer might be on this clock.
func (e expiry) tickPlane(plane *state.Plane) {
	slots := func(who asm.Operand, _ *asm.Label) {
		for slot := range plane.Width {
			e.tickCell(target{grade.At(plane, e.Nested(asm.Const(int64(slot)), who)), []asm.Operand{who}})
		}
	}
	pair := func(first, second asm.Operand, _ *asm.Label) {
		if first != second {
			e.tickCell(target{e.Pair(plane, first, second), []asm.Operand{first, second}})
		}
	}
	owner := plane.Clocks[e.clock]
	switch {
	case plane.Shape == state.Global:
		for slot := range plane.Width {
			e.tickCell(target{Ref: grade.At(plane, asm.Const(int64(slot)))})
		}
	case plane.Shape == state.Each && owner == state.FirstOwner:
		slots(e.who, nil)
	case plane.Shape == state.Each:
		e.Combatants(0, slots)
	case owner == state.AnyOwner:
		e.Pairs(plane.Relation, pair)
	default:
		side := int(owner - state.FirstOwner)
		e.Block(func(none *asm.Label) {
			e.UnlessRelated(plane.Relation, side, e.who, none)
			e.Partners(plane.Relation, side, e.who, 0, func(other asm.Operand, _ *asm.Label) {
				both := [2]asm.Operand{other, other}
				both[side] = e.who
				pair(both[0], both[1], nil)
			})
		})
	}
}

func (e expiry) tickCell(t target) {
	e.Block(func(done *asm.Label) {
		timer := t.Ref.In(t.Plane.Timer)
		e.JumpIf(e.Load(timer), false, done)
		left := e.Keep(e.Load(timer))
		left.Interval = asm.Between(0, asm.Safe/state.Tick)
		ticks := e.Quotient(left, tick, vm.Down)
		e.JumpEqual(e.Sub(left, e.Mul(ticks, tick)), clockNumber(e.Builder, e.clock, e.who), false, done)
		e.Block(func(last *asm.Label) {
			e.JumpEqual(ticks, one, true, last)
			e.Store(timer, e.Sub(left, tick))
			e.Jump(done)
		})
		if f := t.Plane.Field; f != nil {
			e.set(t, state.Assigns, field{e.Builder, f, t.owners}.defaultValue(f.Span), forever)
		} else {
			e.sever(t)
		}
	})
}
