// Package state holds a fight as one flat array of integers, which makes it cheap to copy, compare, undo and save.
//
// A Layout divides the array into planes: one for each stat, state, relation and field, with a cell for each combatant
// or each pair, and some more for bookkeeping. Code names a cell by its plane and its index there, so it serves a fight
// of any size. Timers count down and spent flags return to 0, so that equal situations are equal arrays.
//
// A State is the array with its journal, which records every write so that a step can be undone. Where changes are
// simultaneous they wait as pending writes, and land together. A Set numbers the states that a search has met.
package state

import (
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Shape says what a Plane has a value for. Its number is how many combatants pick out a cell.
type Shape uint8

// The shapes.
const (
	Global Shape = iota
	Each
	Pair
)

// A Plane is a run of cells that hold the same thing for every combatant, or every pair of them.
type Plane struct {
	ID    int32  // its position in the Layout
	Name  string // stays the same when a ruleset is edited
	Shape Shape
	Width int // how many values each combatant or pair has
	Type  program.Type

	Field    *program.Field    // set where the plane holds a field
	Relation *program.Relation // set where it holds whether a relation exists, or one of its fields

	Presence *Plane   // for a relation's field: whether the relation exists
	Fields   []*Plane // for a relation: its fields
	// Degrees hold, for a relation, a sum over those of it that each combatant is the first of, and the second of: see Partner.
	// Most have none or one, which spares a loop over everyone.
	Degrees  [2]*Plane
	IsDegree bool

	Timer  *Plane        // how long each value lasts; nil if no rule gives it a duration
	Times  *Plane        // for a Timer: the plane that it times
	Clocks [3]ClockOwner // for each program.Clock, whose turns the timers may count

	keepsLonger bool // some rule sets it with "or longer"

	slotNames []string
}

// Visible reports whether rules can read the plane, as they cannot read bookkeeping.
func (p *Plane) Visible() bool { return p.Field != nil || p.Relation != nil }

// Size is the number of cells in a fight of n.
func (p *Plane) Size(n int) int {
	cells := p.Width
	for range p.Shape {
		cells *= n
	}
	return cells
}

// The addresses of the first plane's cells, which say where the fight stands.
const (
	Over         = iota
	Round        // how many have begun; counted only in play, so that the odds see equal situations as equal states
	Place        // how far the round has got, as package schedule counts it; 0 between rounds
	Turn         // whose turn is open, counted from 1
	Actions      // how many are left in the open turn
	ActedAgain   // the open turn can have no extra action, since it has had one or has been ended
	Idle         // the open turn began with no action, and has yet to be passed
	VerdictStale // something that a defeat or an invariant reads has changed
	OrderStale   // the turn order must be worked out again as the next round begins
	Unsettled    // the fight has been set up or edited, and the change rules have yet to run
	RuleHolds    // some change rule's condition holds, so it will run after any change at all
	Answers      // the answers given with the current action, as Plans numbers them
	HostsOrder   // a turn that is asked for by name never ends or begins a round
	HostsEnd     // defeats don't end the fight
	GlobalCells
)

// A Cell names one value of a fight.
type Cell struct {
	Plane *Plane
	Slot  int // which of the plane's Width values
	Who   [2]int
}

// Name is the plane's, with the member if its field has a value for each.
func (c Cell) Name() string {
	if c.Plane.slotNames != nil {
		return c.Plane.slotNames[c.Slot]
	}
	return c.Plane.Name
}

// In returns the same cell of another plane.
func (c Cell) In(plane *Plane) Cell { return Cell{plane, c.Slot, c.Who} }

// Owners lists the combatants that the cell is about, as arguments for its field's default and range.
func (c Cell) Owners() []int64 { return []int64{int64(c.Who[0]), int64(c.Who[1])}[:c.Plane.Shape] }

// index is the cell's position within its plane. A mutual relation is kept with the lesser combatant first.
func (c Cell) index(n int) int {
	if c.Plane.Relation != nil && c.Plane.Relation.Mutual && c.Who[0] > c.Who[1] {
		c.Who[0], c.Who[1] = c.Who[1], c.Who[0]
	}
	index := c.Slot
	for _, who := range c.Who[:c.Plane.Shape] {
		index = index*n + who
	}
	return index
}
