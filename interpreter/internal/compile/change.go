package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A change compiles a statement that assigns to a field, or starts or ends a relation.
type change struct {
	*Builder
	s *program.Stmt
	target
}

// A target is a cell that is being changed, with the combatants that it is about.
type target struct {
	grade.Ref
	owners []asm.Operand
}

func (t target) in(plane *state.Plane) target { return target{t.Ref.In(plane), t.owners} }

func (b *Builder) target(s *program.Stmt) change {
	owners := b.kept(s.Target.Args)
	return change{b, s, target{b.Locate(s.Target, owners), owners}}
}

// storable is the value of e, for a field.
func (c change) storable(e *program.Expr) asm.Operand {
	x := c.Value(e)
	if e.Type.Kind == program.Member {
		x = c.Member(x, e.Span)
	}
	return x
}

func (c change) assign() {
	s, plane, x := c.s, c.Plane, c.storable(c.s.Value)
	if plane.Presence != nil {
		c.Assert(func(exists *asm.Label) { c.JumpIf(c.Load(c.Ref.In(plane.Presence)), true, exists) }, func(r *Runtime, v []int64) {
			fault.Fail(s.Span, "start it first, or guard this with if", "cannot change %s, because it is not so that %s",
				plane.Field.Name, r.Entrants.Phrase(plane.Relation, int(v[0]), int(v[1])))
		}, c.owners...)
	}
	claim, lasts := state.Assigns, c.timer(s.Lasts)
	if s.Kind == program.Change {
		claim = state.OnlyAdds
		if s.Lasts == nil {
			lasts = zero // the clock goes on running
		}
	}
	e := c.newEdit()
	e.set(c.target, claim, x, c.orLonger(claim, x, lasts))
	e.conclude()
}

func (c change) start() {
	s, relation := c.s, c.Plane.Relation
	c.Assert(func(different *asm.Label) { c.JumpEqual(c.owners[0], c.owners[1], false, different) }, func(r *Runtime, v []int64) {
		fault.Fail(s.Span, "test that they differ first",
			"%s joins two different combatants, but both are %s", relation.Name, r.Entrants[v[0]].Name)
	}, c.owners[0])
	given, unnamed := make([]asm.Operand, len(s.With)), slices.Clone(c.Plane.Fields)
	for i, setting := range s.With {
		given[i] = c.Keep(c.storable(setting.Value))
		unnamed = slices.DeleteFunc(unnamed, func(p *state.Plane) bool { return p.Field == setting.Field })
	}
	lasts, e, existed := c.timer(s.Lasts), c.newEdit(), one
	if len(unnamed) > 0 {
		existed = c.Keep(c.Load(c.Ref))
	}
	e.set(c.target, state.Assigns, one, c.orLonger(state.Assigns, one, lasts))
	c.Block(func(old *asm.Label) {
		c.JumpIf(existed, true, old)
		for _, plane := range unnamed {
			f := field{c.Builder, plane.Field, c.owners}
			if x := f.clamp(f.defaultValue(s.Span)); x != zero { // a new relation's cells are 0 already
				e.set(c.target.in(plane), state.ByDefault, x, forever)
			}
		}
	})
	for i, setting := range s.With {
		e.set(c.target.in(c.Rules.Fields[setting.Field]), state.Assigns, given[i], forever)
	}
	e.whiles = append(e.whiles, relation)
	e.conclude()
}

func (c change) end() {
	e := c.newEdit()
	e.sever(c.target)
	e.conclude()
}

// A field compiles the default and the range of a field, for some owners.
type field struct {
	*Builder
	f      *program.Field
	owners []asm.Operand
}

func (f field) evaluate(e *program.Expr) asm.Operand { return f.PureValue(e, f.f.Owners, f.owners...) }

func (f field) defaultValue(span dsl.Span) asm.Operand {
	if f.f.Default != nil {
		return f.evaluate(f.f.Default)
	}
	name := f.f.Name
	f.Assert(func(*asm.Label) {}, func(*Runtime, []int64) {
		fault.Fail(span, "give it a value here, or a default", "%s has no default", name)
	})
	return zero
}

var noMin, noMax = asm.Const(program.NoMin), asm.Const(program.NoMax)

func (f field) ends() (low, high asm.Operand) { return endsOf(f.f.Range, noMin, noMax, f.evaluate) }

// clamp stops x at the ends of the range.
func (f field) clamp(x asm.Operand) asm.Operand {
	t := f.f.Type
	low, high := f.ends()
	if t.Kind == program.Int && low.IsConst() && high.IsConst() {
		return f.Clamp(x, low.Value(), high.Value())
	}
	if high != noMax {
		x = f.Extreme(program.Min, t, x, high)
	}
	if low != noMin {
		x = f.Extreme(program.Max, t, x, low)
	}
	return x
}
