package grade

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Builder is an assembler that can reach the fight, in one Grade of code.
type Builder struct {
	*asm.Builder
	Grade *Grade
}

var zero, one = asm.Const(0), asm.Const(1)

// A Ref is a cell as the compiler knows it.
type Ref struct {
	Plane *state.Plane
	Index asm.Operand
}

// At is the cell of a plane that has an index.
func At(plane *state.Plane, index asm.Operand) Ref { return Ref{plane, index} }

// In is the same cell of another plane.
func (r Ref) In(plane *state.Plane) Ref { return Ref{plane, r.Index} }

// Global is one of the cells of the first plane.
func (b Builder) Global(address int64) Ref { return Ref{b.Grade.layout.Planes[0], asm.Const(address)} }

// address is a constant for a global, and in unrolled code for any cell whose index is.
func (b Builder) address(r Ref) (address int, isConst bool) {
	switch {
	case !r.Index.IsConst():
		return 0, false
	case b.Grade.sized != nil:
		return b.Grade.sized.Bases[r.Plane.ID] + int(r.Index.Value()), true
	}
	return int(r.Index.Value()), r.Plane.ID == 0
}

// Nested is the index outer*combatants + who.
func (b Builder) Nested(outer, who asm.Operand) asm.Operand {
	switch {
	case outer == zero:
		return who
	case b.Grade.sized != nil:
		return b.Add(b.Mul(outer, asm.Const(int64(b.Grade.sized.N))), who)
	}
	return b.Binary(vm.Pair, outer, who, asm.Between(0, limits.Cells))
}

// Pair is the cell of a plane for two combatants. A mutual relation is kept with the lesser first.
func (b Builder) Pair(plane *state.Plane, first, second asm.Operand) Ref {
	switch {
	case plane.Relation == nil || !plane.Relation.Mutual:
		return Ref{plane, b.Nested(first, second)}
	case first.IsConst() && second.IsConst():
		return Ref{plane, b.Nested(b.Min(first, second), b.Max(first, second))}
	}
	return Ref{plane, b.Binary(vm.SortedPair, first, second, asm.Between(0, limits.Cells))}
}

// Load reads a cell.
func (b Builder) Load(r Ref) asm.Operand {
	address, fixed := b.address(r)
	within, constant, op := b.Grade.bounds[r.Plane.ID], b.Grade.IsConstant(r.Plane), vm.Load
	switch {
	case constant && within.Low == within.High:
		return asm.Const(within.Low)
	case fixed && constant && !b.Dead():
		return asm.Const(b.Grade.sized.Cells[address])
	case fixed && !b.Grade.TracksReads:
		return asm.Cell(address, within)
	case !constant && b.Grade.TracksReads:
		op = vm.LoadTracked
	}
	return b.Compute(b.Scaled(vm.Instr{Op: op, C: r.Plane.ID}, r.Index), within)
}

// Store writes a cell, with none of the rules that should follow a change.
func (b Builder) Store(r Ref, x asm.Operand) {
	address, fixed := b.address(r)
	switch {
	case !fixed:
		b.Emit(b.Scaled(vm.Instr{Op: vm.StoreIndexed, A: b.Register(x), C: r.Plane.ID}, r.Index))
	case b.Grade.NoJournal:
		b.Emit(b.Scaled(vm.Instr{Op: vm.Store, A: int32(address)}, x))
	default:
		b.Emit(b.Scaled(vm.Instr{Op: vm.StoreJournaled, A: int32(address)}, x))
	}
}

// Clear sets every cell of a plane to 0.
func (b Builder) Clear(plane *state.Plane) {
	if b.Grade.sized == nil || plane.Size(b.Grade.sized.N) > analysis.MostUnrolled {
		b.Scope(func() {
			b.Native(asm.Anything, func(m *vm.Machine, _ []int64) int64 { m.State.Clear(plane); return 0 })
		})
		return
	}
	for index := range plane.Size(b.Grade.sized.N) {
		b.Store(Ref{plane, asm.Const(int64(index))}, zero)
	}
}

// IsDuel reports whether the code serves only fights of two.
func (b Builder) IsDuel() bool { return b.Grade.sized != nil && b.Grade.sized.N == 2 }

// Defeated returns whether a combatant has been defeated, in code that runs only while the fight is not over.
func (b Builder) Defeated(who asm.Operand) asm.Operand {
	// A defeat ends a duel at once, unless changes are simultaneous.
	s := b.Grade.sized
	if b.Grade.Specialized() && b.IsDuel() && s.Of(s.Layout.Side, 0) != s.Of(s.Layout.Side, 1) && !s.Layout.Program.Play.Rounds {
		return zero
	}
	return b.Load(Ref{b.Grade.layout.Defeat, who})
}

// JumpAllied goes to a label if two combatants are on one side, or with want false, if they aren't.
func (b Builder) JumpAllied(x, y asm.Operand, want bool, to *asm.Label) {
	b.JumpEqual(b.Load(Ref{b.Grade.layout.Side, x}), b.Load(Ref{b.Grade.layout.Side, y}), want, to)
}

// UpdateDegrees keeps a relation's degrees in step with its cell, which is about to say whether it exists.
func (b Builder) UpdateDegrees(r Ref, owners []asm.Operand, exists bool) {
	partner := asm.Const(state.Partner)
	if b.IsDuel() && owners[0].IsConst() && owners[1].IsConst() && owners[0] != owners[1] {
		for side, who := range owners {
			b.Store(Ref{r.Plane.Degrees[side], who}, b.Mul(asm.Truth(exists), b.Add(owners[1-side], partner)))
		}
		return
	}
	b.Block(func(same *asm.Label) {
		b.JumpIf(b.Load(r), exists, same)
		for side, who := range owners {
			degree, sign := Ref{r.Plane.Degrees[side], who}, asm.Const(2*asm.Truth(exists).Value()-1)
			b.Store(degree, b.Add(b.Load(degree), b.Mul(sign, b.Add(owners[1-side], partner))))
		}
	})
}
