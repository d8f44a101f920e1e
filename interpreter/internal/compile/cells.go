package compile

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// cells is the layer of a Builder that reaches the fight: its cells, its combatants and its Runtime.
// Here, and only here, the grades of code differ.
type cells struct {
	numbers
	Code  *Code
	Rules *Rules
	facts *analysis.Facts
}

// Native emits a call of a Go function.
func (c *cells) Native(within asm.Interval, f func(r *Runtime, args []int64) int64, args ...asm.Operand) asm.Operand {
	return c.Builder.Native(within, func(host vm.Host, args []int64) int64 { return f(host.(*Runtime), args) }, args...)
}

// Do emits a call of a Go function that has no result.
func (c *cells) Do(f func(r *Runtime, args []int64), args ...asm.Operand) {
	c.Scope(func() {
		c.Builder.Native(asm.Anything, func(host vm.Host, args []int64) int64 { f(host.(*Runtime), args); return 0 }, args...)
	})
}

// Assert emits a call of a Go function that aborts, unless test jumps.
func (c *cells) Assert(test func(fine *asm.Label), abort func(r *Runtime, args []int64), args ...asm.Operand) {
	c.Block(func(fine *asm.Label) {
		test(fine)
		c.Abort(func(host vm.Host, args []int64) { abort(host.(*Runtime), args) }, args...)
	})
}

// A Ref is a cell as the compiler knows it.
type Ref struct {
	plane *state.Plane
	index asm.Operand
}

func (r Ref) in(plane *state.Plane) Ref { return Ref{plane, r.index} }

// Global is one of the cells of the first plane.
func (c *cells) Global(address int64) Ref { return Ref{c.Rules.Planes[0], asm.Const(address)} }

// address is a constant for a global, and in unrolled code for any cell whose index is.
func (c *cells) address(r Ref) (address int, isConst bool) {
	switch {
	case !r.index.IsConst():
		return 0, false
	case c.Code.sized != nil:
		return c.Code.sized.Bases[r.plane.ID] + int(r.index.Value()), true
	}
	return int(r.index.Value()), r.plane.ID == 0
}

// nested is the index outer*combatants + who.
func (c *cells) nested(outer, who asm.Operand) asm.Operand {
	switch {
	case outer == zero:
		return who
	case c.Code.sized != nil:
		return c.Add(c.Mul(outer, asm.Const(int64(c.Code.sized.N))), who)
	}
	return c.Binary(vm.Pair, outer, who, asm.Between(0, limits.Cells))
}

func (c *cells) pair(plane *state.Plane, first, second asm.Operand) Ref {
	switch {
	case plane.Relation == nil || !plane.Relation.Mutual:
		return Ref{plane, c.nested(first, second)}
	case first.IsConst() && second.IsConst():
		return Ref{plane, c.nested(c.Min(first, second), c.Max(first, second))}
	}
	return Ref{plane, c.Binary(vm.SortedPair, first, second, asm.Between(0, limits.Cells))}
}

// Load reads a cell.
func (c *cells) Load(r Ref) asm.Operand {
	address, fixed := c.address(r)
	within, constant, op := c.Code.bounds[r.plane.ID], c.Code.IsConstant(r.plane), vm.Load
	switch {
	case fixed && constant && !c.Dead():
		return asm.Const(c.Code.sized.Cells[address])
	case fixed && c.Code.Mode.Use != Enumerating:
		return asm.Cell(address, within)
	case !constant && c.Code.Mode.Use == Enumerating:
		op = vm.LoadTracked
	}
	return c.Compute(c.Scaled(vm.Instr{Op: op, C: r.plane.ID}, r.index), within)
}

// Store writes a cell, with none of the rules that should follow a change.
func (c *cells) Store(r Ref, x asm.Operand) {
	address, fixed := c.address(r)
	switch {
	case !fixed:
		c.Emit(c.Scaled(vm.Instr{Op: vm.StoreIndexed, A: c.Register(x), C: r.plane.ID}, r.index))
	case c.Code.Mode.Use == Sampling:
		c.Emit(c.Scaled(vm.Instr{Op: vm.Store, A: int32(address)}, x))
	default:
		c.Emit(c.Scaled(vm.Instr{Op: vm.StoreJournaled, A: int32(address)}, x))
	}
}

// Clear sets every cell of a plane to 0.
func (c *cells) Clear(plane *state.Plane) {
	if c.Code.sized == nil || plane.Size(c.Code.sized.N) > analysis.MostUnrolled {
		c.Do(func(r *Runtime, _ []int64) { r.State.Clear(plane) })
		return
	}
	for index := range plane.Size(c.Code.sized.N) {
		c.Store(Ref{plane, asm.Const(int64(index))}, zero)
	}
}

// isDuel reports whether the code serves only fights of two.
func (c *cells) isDuel() bool { return c.Code.sized != nil && c.Code.sized.N == 2 }

// Defeated is whether a combatant is out of a fight that isn't over.
func (c *cells) Defeated(who asm.Operand) asm.Operand {
	// A defeat ends a duel at once, unless changes are simultaneous.
	if fight := c.Code.specialized; fight != nil && c.isDuel() && fight.Entrants[0].Side != fight.Entrants[1].Side && !c.facts.Simultaneous {
		return zero
	}
	return c.Load(Ref{c.Rules.Defeat, who})
}

func (c *cells) jumpAllied(x, y asm.Operand, want bool, to *asm.Label) {
	c.JumpEqual(c.Load(Ref{c.Rules.Side, x}), c.Load(Ref{c.Rules.Side, y}), want, to)
}

// updateDegrees keeps a relation's degrees in step with its cell, which is about to say whether it exists.
func (c *cells) updateDegrees(r Ref, owners []asm.Operand, exists bool) {
	partner := asm.Const(state.Partner)
	if c.isDuel() && owners[0].IsConst() && owners[1].IsConst() && owners[0] != owners[1] {
		for side, who := range owners {
			c.Store(Ref{r.plane.Degrees[side], who}, c.Mul(asm.Truth(exists), c.Add(owners[1-side], partner)))
		}
		return
	}
	c.Block(func(same *asm.Label) {
		c.JumpIf(c.Load(r), exists, same)
		for side, who := range owners {
			degree, sign := Ref{r.plane.Degrees[side], who}, asm.Const(2*asm.Truth(exists).Value()-1)
			c.Store(degree, c.Add(c.Load(degree), c.Mul(sign, c.Add(owners[1-side], partner))))
		}
	})
}
