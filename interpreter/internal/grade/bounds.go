package grade

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Clamp compiles the stopping of x at the ends of the range that a field has for some owners.
type Clamp func(b Builder, f *program.Field, x asm.Operand, owners ...asm.Operand) asm.Operand

// BoundFields finishes setting up. It works out what each plane can hold, which lets most arithmetic go without a check for overflow.
func (g *Grade) BoundFields(clamp Clamp) {
	r := g.layout
	g.bounds = make([]asm.Interval, len(r.Planes))
	for i, plane := range r.Planes {
		g.bounds[i] = g.BoundsOfType(plane.Type)
		if plane.IsDegree {
			g.bounds[i] = asm.Between(0, (limits.Combatants+1)*state.Partner)
		}
	}
	for _, plane := range []*state.Plane{r.Planes[0], r.Side, r.Defeat, r.Seated, r.SeatOf} {
		g.bounds[plane.ID] = asm.Between(0, limits.StepWork)
	}
	for _, plane := range r.Planes {
		if g.IsConstant(plane) && !g.Unrolled() {
			g.bounds[plane.ID] = asm.Between(slices.Min(g.fight.CellsOf(plane)), slices.Max(g.fight.CellsOf(plane)))
		} else if f := plane.Field; f != nil && f.Type.Kind == program.Int && f.Range != (program.Range{}) {
			g.bounds[plane.ID] = g.boundsOfField(f, clamp)
		}
	}
}

// Bounds is what a cell of a plane can hold.
func (g *Grade) Bounds(p *state.Plane) asm.Interval { return g.bounds[p.ID] }

// BoundsOfType is what a value of a type can be.
func (g *Grade) BoundsOfType(t program.Type) asm.Interval {
	switch {
	case t.Kind == program.Bool:
		return asm.Boolean
	case t.Kind == program.Member:
		return asm.Between(0, int64(len(t.Enum.Members)))
	case t.Kind == program.Combatant && g.sized != nil:
		return asm.Between(0, int64(g.sized.N-1))
	case t.Kind == program.Combatant:
		return asm.Between(0, limits.Combatants-1)
	}
	return asm.Anything
}

// BoundsOfCell is Bounds for a constant address, which in code for any fight is that of a global.
func (g *Grade) BoundsOfCell(address int) asm.Interval {
	if address < state.GlobalCells {
		return g.bounds[0]
	}
	return g.bounds[g.sized.CellAt(address).Plane.ID]
}

// boundsOfField compiles a clamp to the field's range, and keeps only what that tells about the result.
func (g *Grade) boundsOfField(f *program.Field, clamp Clamp) asm.Interval {
	b := Builder{&asm.Builder{}, g}
	within := func(owners ...asm.Operand) asm.Interval {
		return clamp(b, f, b.Local(0, asm.Anything), owners...).Interval
	}
	someone, bounds := b.Local(0, g.BoundsOfType(program.Type{Kind: program.Combatant})), asm.Nothing
	switch {
	case f.Relation != nil:
		bounds = within(someone, someone).Hull(asm.Between(0, 0))
	case g.sized == nil || len(f.Owners) != 1:
		bounds = within(someone, someone)
	default:
		for who := range g.sized.N {
			bounds = bounds.Hull(within(asm.Const(int64(who))))
		}
	}
	if b.Dead() || bounds.Low > bounds.High {
		return asm.Anything
	}
	return bounds
}
