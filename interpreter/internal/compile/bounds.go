package compile

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// MostCount is the most that a cell of bookkeeping, such as the number of the round, may hold.
const MostCount = limits.StepWork

// findBounds works out what each plane can hold, which lets most arithmetic go without a check for overflow.
func (c *Code) findBounds() {
	r := c.Rules
	c.bounds = make([]asm.Interval, len(r.Planes))
	for i, plane := range r.Planes {
		c.bounds[i] = c.boundsOfType(plane.Type)
		if plane.IsDegree {
			c.bounds[i] = asm.Between(0, (limits.Combatants+1)*state.Partner)
		}
	}
	for _, plane := range []*state.Plane{r.Planes[0], r.Side, r.Defeat, r.Seated, r.SeatOf} {
		c.bounds[plane.ID] = asm.Between(0, MostCount)
	}
	for _, plane := range r.Planes {
		if f := plane.Field; f != nil && f.Type.Kind == program.Int && f.Range != (program.Range{}) {
			c.bounds[plane.ID] = c.boundsOfField(f)
		}
	}
}

func (c *Code) boundsOfType(t program.Type) asm.Interval {
	switch {
	case t.Kind == program.Bool:
		return asm.Boolean
	case t.Kind == program.Member:
		return asm.Between(0, int64(len(t.Enum.Members)))
	case t.Kind == program.Combatant && c.sized != nil:
		return asm.Between(0, int64(c.sized.N-1))
	case t.Kind == program.Combatant:
		return asm.Between(0, limits.Combatants-1)
	}
	return asm.Anything
}

// boundsOfCell takes an address that is a constant, which in code for any fight is only that of a global.
func (c *Code) boundsOfCell(address int) asm.Interval {
	if address < state.GlobalCells {
		return c.bounds[0]
	}
	return c.bounds[c.sized.CellAt(address).Plane.ID]
}

// boundsOfField compiles a clamp to the field's range, and keeps only what that tells about the result.
func (c *Code) boundsOfField(f *program.Field) asm.Interval {
	b := c.newBuilder(&asm.Builder{}, context{pure: true})
	within := func(owners ...asm.Operand) asm.Interval {
		return field{b, f, owners}.clamp(b.Local(0, asm.Anything)).Interval
	}
	someone, bounds := b.Local(0, c.boundsOfType(combatant)), asm.Nothing
	switch {
	case f.Relation != nil:
		bounds = within(someone, someone).Hull(asm.Between(0, 0))
	case c.sized == nil || len(f.Owners) != 1:
		bounds = within(someone, someone)
	default:
		for who := range c.sized.N {
			bounds = bounds.Hull(within(asm.Const(int64(who))))
		}
	}
	if b.Dead() || bounds.Low > bounds.High {
		return asm.Anything
	}
	return bounds
}
