package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// timer compiles the cell of a state.Timer for a duration, which is forever if there is none.
func (c change) timer(lasts *program.Duration) asm.Operand {
	if lasts == nil {
		return forever
	}
	return c.Timer(lasts, c.Value(lasts.Value))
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
	e := &edit{Builder: b, inLoop: true, changed: b.Local(0, asm.Boolean)}
	b.Note(func(r *Runtime, _ []int64) { r.Log.OpenExpiry() })
	for _, plane := range planes {
		b.Tick(plane, clock, who, func(cell grade.Ref, owners ...asm.Operand) {
			if f := plane.Field; f != nil {
				e.set(target{cell, owners}, state.Assigns, field{b, f, owners}.defaultValue(f.Span), forever)
			} else {
				e.sever(target{cell, owners})
			}
		})
	}
	b.Note(func(r *Runtime, _ []int64) { r.Log.CloseIfUsed() })
	b.Block(func(unchanged *asm.Label) {
		b.JumpIf(e.changed, false, unchanged)
		e.changed = one
		e.conclude()
	})
}
