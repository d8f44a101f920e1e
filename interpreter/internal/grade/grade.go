// Package grade is the layer of the compiler that reaches a fight: it reads and writes cells and timers, and loops over combatants.
// Here, and only here, the three grades of code differ. They differ in what they take to be constant:
//
//	General      serves any fight   only the rules' own numbers are constants
//	Sized        serves one size    so are addresses, and loops are unrolled
//	Specialized  serves one fight   so are stats, and state that nothing can change
//
// Only code that has loops counts its work. That is the first, and the last for a fight that is too large to unroll. There a
// constant is known only to lie between the least and the most that anybody has, which for most stats are the same.
package grade

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Grade says what some code takes to be constant, and how it reads and writes. Once set up it never changes.
type Grade struct {
	TracksReads bool // it reports the cells that it reads, for the enumerator
	NoJournal   bool // its writes needn't be undone

	layout   *state.Layout
	sized    *state.State   // set if loops are unrolled; it gives the size and the addresses
	fight    *state.State   // set if it is specialized; it gives the constants
	constant []bool         // for each plane; nil unless it is specialized
	bounds   []asm.Interval // what each plane can hold
}

// General is the grade that serves any fight.
func General(l *state.Layout) *Grade { return &Grade{layout: l} }

// Sized is the grade that serves any fight of n.
func Sized(l *state.Layout, n int) *Grade {
	return &Grade{layout: l, sized: &state.State{Layout: l, N: n, Bases: l.Bases(n)}}
}

// Specialized is the grade that serves one fight, in which only what analysis.Mutable has found can change. It keeps s.
func Specialized(s *state.State, mutable map[*state.Plane]bool, fixedOrder, unrolled bool) *Grade {
	l := s.Layout
	g := &Grade{layout: l, fight: s, constant: make([]bool, len(l.Planes))}
	if unrolled {
		g.sized = s
	}
	for i, p := range l.Planes {
		g.constant[i] = (p.Visible() || p.IsDegree || slices.Contains(l.PerTurn, p)) && !mutable[p] || p == l.Side ||
			(p == l.Seated || p == l.SeatOf) && fixedOrder && s.Cells[state.OrderStale] == 0
	}
	return g
}

// Unrolled reports whether the code has no loops over combatants, and so counts no work.
func (g *Grade) Unrolled() bool { return g.sized != nil }

// Size is the number of combatants that unrolled code serves.
func (g *Grade) Size() int { return g.sized.N }

// Specialized reports whether the code serves one fight alone, and is unrolled.
func (g *Grade) Specialized() bool { return g.fight != nil && g.Unrolled() }

// SpecializesOn reports whether a procedure is compiled anew for each constant value of an argument of a type. Code that fights
// share does that only for combatants, so that it cannot grow without end, and code for a crowd only for what has few values.
func (g *Grade) SpecializesOn(t program.Type) bool {
	if g.Unrolled() {
		return g.fight != nil || t.Kind == program.Combatant
	}
	return g.fight != nil && (t.Kind == program.Member || t.Kind == program.Bool)
}

// IsConstant reports whether a plane cannot change while the code is in use.
func (g *Grade) IsConstant(p *state.Plane) bool { return g.fight != nil && g.constant[p.ID] }

// Serves reports whether specialized code holds for another state of the same combatants, since nothing that it takes to be
// constant differs there.
func (g *Grade) Serves(s *state.State) bool {
	return !slices.ContainsFunc(g.layout.Planes, func(p *state.Plane) bool {
		return g.IsConstant(p) && !slices.Equal(s.CellsOf(p), g.fight.CellsOf(p))
	})
}

// Usual guesses what the cell at a constant address holds: what it held as the code was specialized, or else 0.
func (g *Grade) Usual(address int) int64 {
	if !g.Specialized() {
		return 0
	}
	return g.sized.Cells[address]
}
