package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The methods here change a fight from outside, between steps, in code that isn't folded.
// Each leaves the fight Unsettled.

// FollowsDefault reports whether a cell is a stat that was never given a value.
func (m *Machine) FollowsDefault(c Cell) bool {
	word, mask := m.rules.defaultedBit(c)
	return m.Get(word)&mask != 0
}

// bitsPerCell leaves the sign bit of a bit set's cells unused.
const bitsPerCell = 63

// defaultedBit locates a cell's bit in the defaulted plane. The mask is 0 unless it is a stat with a default.
func (r *Rules) defaultedBit(c Cell) (word Cell, mask int64) {
	first, ok := r.firstBit[c.Plane.Field]
	if !ok {
		return Cell{Plane: r.defaulted, Who: c.Who}, 0
	}
	bit := first + c.Slot
	return Cell{r.defaulted, bit / bitsPerCell, c.Who}, 1 << (bit % bitsPerCell)
}

// Edit gives a stat, a state or a field of an existing relation a value, and refuses one outside its range.
// Stats that follow their defaults are worked out again, and state stays within its new range.
func (m *Machine) Edit(c Cell, v int64, span dsl.Span) {
	if !m.Exists(c) {
		fail(span, "start it first", "it is not so that %s", m.Phrase(c.Plane.Relation, c.Who[0], c.Who[1]))
	}
	m.setWithin(c, v, span)
	m.setTimer(c.Plane, c.index(m.n), forever)
	m.Write(cellUnsettled, 1)
	if !c.Plane.Field.Stat {
		return
	}
	word, mask := m.rules.defaultedBit(c)
	m.Set(word, m.Get(word)&^mask)
	m.Write(cellReorder, 1)
	m.Sheet(c.Who[0], func(c Cell) {
		switch {
		case m.FollowsDefault(c):
			m.fill(c, nil, span)
		case c.Plane.Field.Stat:
			m.setWithin(c, m.Get(c), span)
		default:
			m.setClamped(c, m.Get(c))
		}
	})
	m.relationsOf(c.Who[0], func(relation Cell) {
		for _, plane := range relation.Plane.fields {
			field := Cell{Plane: plane, Who: relation.Who}
			m.setClamped(field, m.Get(field))
		}
	})
}

// Relate starts a relation, or changes the named fields of one that exists.
func (m *Machine) Relate(bond program.Bond) {
	c := Cell{Plane: m.rules.relations[bond.Relation], Who: [2]int{bond.First, bond.Second}}
	if m.Write(cellUnsettled, 1); m.Get(c) == 0 {
		m.bond(bond)
		return
	}
	for _, setting := range bond.Values {
		m.Edit(Cell{Plane: m.rules.fields[setting.Field], Who: c.Who}, setting.Value.Value, setting.Value.Span)
	}
}

// Unrelate ends the relation in a cell.
func (m *Machine) Unrelate(c Cell) {
	m.postpone(Write{address: int32(m.address(c)), plane: c.Plane.id, claim: ends, lasts: forever})
	m.land()
	m.Write(cellUnsettled, 1)
}

// relationsOf shows each relation that who is a part of.
func (m *Machine) relationsOf(who int, see func(Cell)) {
	for _, relation := range m.rules.Program.Relations {
		for other := range m.n {
			if c := (Cell{Plane: m.rules.relations[relation], Who: [2]int{who, other}}); m.Get(c) != 0 {
				see(c)
			}
			if c := (Cell{Plane: m.rules.relations[relation], Who: [2]int{other, who}}); !relation.Mutual && m.Get(c) != 0 {
				see(c)
			}
		}
	}
}

// Isolate ends every relation that who is a part of, as must be done before he leaves.
func (m *Machine) Isolate(who int) {
	m.relationsOf(who, func(c Cell) {
		if m.log.on {
			m.openLeaving(c, who)
			defer m.close(nil)
		}
		m.Unrelate(c)
	})
}

// Recast gives a copy of the fight with other entrants. Those whose ids it has keep their state and their seats,
// and newcomers sit last until the next round.
func (m *Machine) Recast(code *Code, entrants []program.Entrant) (*Machine, error) {
	next, err := newEmptyMachine(code, entrants)
	if err != nil {
		return nil, err
	}
	next.Generator, next.log.on = m.Generator, false
	moved := make([]int, m.n)
	for who, old := range m.Entrants {
		moved[who] = slices.IndexFunc(entrants, func(e program.Entrant) bool { return e.ID == old.ID })
	}
	for _, plane := range m.rules.Planes {
		if plane != m.rules.side && plane != m.rules.seat && plane != m.rules.rank {
			m.Visit(plane, func(c Cell, v int64) { next.carry(c, v, moved) })
		}
	}
	err = next.Try(func() {
		seats := next.carryTurn(m, moved)
		for who := range entrants {
			if !slices.Contains(moved, who) {
				next.fillSheet(who)
				seats = append(seats, who)
			}
		}
		next.seatAll(seats)
		next.findOver(nil)
	})
	next.cells[cellUnsettled], next.cells[cellReorder] = 1, 1
	next.Journal, next.log.on = nil, m.log.on
	return next, err
}

func (m *Machine) carry(c Cell, v int64, moved []int) {
	for i := range c.Plane.Shape {
		if c.Who[i] = moved[c.Who[i]]; c.Who[i] == nobody {
			return
		}
	}
	if timer := decodeTimer(v); c.Plane.times != nil && timer.Clock != program.RoundEnds {
		if timer.Who = moved[timer.Who]; timer.Who == nobody {
			// His turn will never come, so the next turn of whoever it is about takes its place.
			timer.Who = c.Who[0]
		}
		v = timer.Encode()
	}
	m.cells[m.address(c)] = v
}

// carryTurn keeps the fight's place in the round, and gives the seats of those who stay.
func (m *Machine) carryTurn(old *Machine, moved []int) (seats []int) {
	for seat := range old.n {
		if who := moved[old.Seated(seat)]; who != nobody {
			seats = append(seats, who)
		} else if !m.rules.Program.Play.Rounds && int64(seat+1) < old.cells[cellPlace] {
			m.cells[cellPlace]--
		}
	}
	if open, _ := old.Turn(); open != nobody {
		if m.cells[cellTurn] = int64(moved[open] + 1); moved[open] == nobody {
			m.cells[cellActions], m.cells[cellAgain] = 0, 0
			for _, plane := range m.rules.turnBound {
				m.clear(plane)
			}
		}
	}
	return seats
}
