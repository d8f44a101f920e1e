// Package grade is the layer of the compiler that reaches a fight: it reads and writes cells, and loops over combatants.
// Here, and only here, the three grades of code differ. They differ in what they take to be constant:
//
//	General      serves any fight   only the rules' own numbers are constants
//	Sized        serves one size    so are addresses, and loops are unrolled
//	Specialized  serves one fight   so are stats, and state that nothing can change
//
// Only the first has loops, so only it counts its work.
package grade

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Grade says what some code takes to be constant, and how it reads and writes. Once set up it never changes.
type Grade struct {
	TracksReads bool // it reports the cells that it reads, for the enumerator
	NoJournal   bool // its writes needn't be undone

	layout   *state.Layout
	sized    *state.State   // set if loops are unrolled; it gives the size, the addresses and any constants
	constant []bool         // for each plane; nil unless it is specialized
	bounds   []asm.Interval // what each plane can hold
}

// General is the grade that serves any fight.
func General(l *state.Layout) *Grade { return &Grade{layout: l} }

// Sized is the grade that serves any fight of n.
func Sized(l *state.Layout, n int) *Grade {
	return &Grade{layout: l, sized: &state.State{Layout: l, N: n, Bases: l.Bases(n)}}
}

// Specialized is the grade that serves one fight, in which only some visible planes and degrees are mutable. It keeps s.
func Specialized(s *state.State, mutable map[*state.Plane]bool, fixedOrder bool) *Grade {
	l := s.Layout
	g := &Grade{layout: l, sized: s, constant: make([]bool, len(l.Planes))}
	for i, p := range l.Planes {
		g.constant[i] = (p.Visible() || p.IsDegree) && !mutable[p] || p == l.Side ||
			(p == l.Seated || p == l.SeatOf) && fixedOrder && s.Cells[state.OrderStale] == 0
	}
	return g
}

// Unrolled reports whether the code has no loops over combatants, and so counts no work.
func (g *Grade) Unrolled() bool { return g.sized != nil }

// Size is the number of combatants that unrolled code serves.
func (g *Grade) Size() int { return g.sized.N }

// Specialized reports whether the code serves one fight alone.
func (g *Grade) Specialized() bool { return g.constant != nil }

// IsConstant reports whether a plane cannot change while the code is in use.
func (g *Grade) IsConstant(p *state.Plane) bool { return g.Specialized() && g.constant[p.ID] }

// Serves reports whether specialized code holds for another state of the same combatants, since nothing that it takes to be
// constant differs there.
func (g *Grade) Serves(s *state.State) bool {
	return !slices.ContainsFunc(g.layout.Planes, func(p *state.Plane) bool {
		from, to := s.Bases[p.ID], s.Bases[p.ID+1]
		return g.IsConstant(p) && !slices.Equal(s.Cells[from:to], g.sized.Cells[from:to])
	})
}

// Usual guesses what the cell at a constant address holds: what it held as the code was specialized, or else 0.
func (g *Grade) Usual(address int) int64 {
	if !g.Specialized() {
		return 0
	}
	return g.sized.Cells[address]
}
