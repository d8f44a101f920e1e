package vm

import (
	"sort"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Shape says what a Plane has a value for.
type Shape uint8

// The shapes, numbered by how many combatants pick out a cell.
const (
	Global Shape = iota
	Each
	Pair
)

// A Plane is a run of cells that hold the same thing for every combatant, or every pair of them.
// Code addresses a cell by its plane and its index there, so it serves a fight of any size.
type Plane struct {
	Name  string // stays the same when a ruleset is edited
	Shape Shape
	Width int // how many values each combatant or pair has
	Type  program.Type

	Field    *program.Field    // set where the plane holds a field
	Relation *program.Relation // set where it holds whether a relation exists, or one of its fields
	Timer    *Plane            // how long each value lasts; nil if no rule gives it a duration

	id        int32
	slotNames []string
	times     *Plane   // for a timer
	presence  *Plane   // for a relation's field
	fields    []*Plane // for a relation
	// counts has, for a relation, how many each combatant is the first of, and the second of.
	// Most have none, which spares a loop over everyone.
	counts   [2]*Plane
	counted  bool // it is one of a relation's counts
	clocks   [3]clockOwner
	watchers []*program.Relation // the relations whose while conditions a change here may come to break
	wakes    []wake              // the change rules whose conditions read it
	stirs    bool                // a defeat or an invariant reads it
}

// The cells of the first plane, which say where the fight stands.
const (
	cellOver      = iota
	cellRound     // counted only in play, so that equal situations are equal states in the odds
	cellPlace     // 0 between rounds; in turns, the next seat counted from 1; in rounds, a stage
	cellTurn      // whose turn is open, counted from 1
	cellActions   // left in the open turn
	cellAgain     // the open turn has had its extra action
	cellStirred   // something that a defeat or an invariant reads has changed
	cellReorder   // the turn order must be worked out again as the next round begins
	cellUnsettled // the fight has been set up, but not yet settled
	cellPrimed    // some change rule's condition holds, so it will run after any change at all
	cellAnswers   // the answers given with the current action
	globalCells
)

// cellsIn is the plane's size in a fight of n.
func (p *Plane) cellsIn(n int) int {
	cells := p.Width
	for range p.Shape {
		cells *= n
	}
	return cells
}

// A Cell is one value of a fight.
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

// bases gives each plane's first address in a fight of n, and lastly the number of cells.
func (r *Rules) bases(n int) []int {
	bases := make([]int, len(r.Planes)+1)
	for i, plane := range r.Planes {
		bases[i+1] = bases[i] + plane.cellsIn(n)
	}
	return bases
}

func (m *Machine) address(c Cell) int { return m.bases[c.Plane.id] + c.index(m.n) }

func (m *Machine) cellAt(address int) Cell {
	id := sort.SearchInts(m.bases, address+1) - 1
	c := Cell{Plane: m.rules.Planes[id], Slot: address - m.bases[id]}
	for i := int(c.Plane.Shape) - 1; i >= 0; i-- {
		c.Slot, c.Who[i] = c.Slot/m.n, c.Slot%m.n
	}
	return c
}
