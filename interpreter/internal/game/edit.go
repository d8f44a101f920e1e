package game

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Edit gives a stat, a state or a field of an existing relation a value, and refuses one outside its range.
// Stats that follow their defaults are worked out again, and state stays within its new range.
func (e Editor) Edit(c state.Cell, v int64, span dsl.Span) {
	if !e.Exists(c) {
		fault.Fail(span, "start it first", "it is not so that %s", e.fight.Entrants.Phrase(c.Plane.Relation, c.Who[0], c.Who[1]))
	}
	e.setWithin(c, v, span)
	e.SetTimer(c, state.Forever)
	e.Write(state.Unsettled, 1)
	if !c.Plane.Field.Stat {
		return
	}
	e.SetFollowsDefault(c, false)
	e.Write(state.OrderStale, 1)
	if c.Plane.Shape == state.Pair { // no default or range reads it
		return
	}
	follow := func(c state.Cell) {
		switch {
		case e.FollowsDefault(c):
			e.fill(c, nil, span)
		case c.Plane.Field.Stat:
			e.setWithin(c, e.Get(c), span)
		default:
			e.setClamped(c, e.Get(c))
		}
	}
	e.Sheet(c.Who[0], follow)
	e.PairsWith(c.Who[0], follow)
	e.relationsOf(c.Who[0], func(relation state.Cell) {
		for _, plane := range relation.Plane.Fields {
			e.setClamped(relation.In(plane), e.Get(relation.In(plane)))
		}
	})
}

// Apply is Edit for each cell of some owners that a setting with a constant value is for.
func (e Editor) Apply(setting program.Setting, who [2]int) {
	plane := e.Layout.Fields[setting.Field]
	for slot := range plane.Width {
		if setting.Member == 0 || setting.Member == int64(slot+1) {
			e.Edit(state.Cell{Plane: plane, Slot: slot, Who: who}, setting.Value.Value, setting.Value.Span)
		}
	}
}

// Relate starts a relation, or changes the named fields of one that exists.
func (e Editor) Relate(bond program.Bond) {
	c := e.cellOf(bond)
	e.Write(state.Unsettled, 1)
	if e.Get(c) == 0 {
		e.start(bond)
		return
	}
	for _, setting := range bond.Values {
		e.Apply(setting, c.Who)
	}
}

// Unrelate ends a relation, if it exists.
func (e Editor) Unrelate(bond program.Bond) { e.end(e.cellOf(bond)) }

func (e Editor) end(c state.Cell) {
	e.Postpone(state.Pending{Address: int32(e.Address(c)), Plane: c.Plane.ID, Claim: state.Ends, Lasts: state.Forever})
	e.Land()
	e.Write(state.Unsettled, 1)
}

// relationsOf shows each relation that who is a part of.
func (e Editor) relationsOf(who int, see func(state.Cell)) {
	for _, relation := range e.Layout.Program.Relations {
		plane := e.Layout.Relations[relation]
		for other := range e.N {
			if c := (state.Cell{Plane: plane, Who: [2]int{who, other}}); e.Get(c) != 0 {
				see(c)
			}
			if c := (state.Cell{Plane: plane, Who: [2]int{other, who}}); !relation.Mutual && e.Get(c) != 0 {
				see(c)
			}
		}
	}
}

// Isolate ends every relation that who is a part of, as must be done before he leaves.
func (e Editor) Isolate(who int) {
	e.relationsOf(who, func(c state.Cell) {
		if log := &e.fight.Log; log.On {
			log.OpenLeaving(c, who)
			defer log.Close()
		}
		e.end(c)
	})
}

// WithEntrants returns a copy of the fight with other entrants. Those whose ids it has keep their state and their seats,
// and newcomers sit last until the next round.
func (f *Fight) WithEntrants(code *compile.Code, entrants []program.Entrant) (*Fight, error) {
	next, err := newEmpty(code, entrants)
	if err != nil {
		return nil, err
	}
	next.Generator = f.Generator
	move := migration{from: f, to: &next.State}
	for _, old := range f.Entrants {
		move.moved = append(move.moved, slices.IndexFunc(entrants, func(e program.Entrant) bool { return e.ID == old.ID }))
	}
	layout := f.State.Layout
	for _, plane := range layout.Planes {
		if plane != layout.Side && plane != layout.Seated && plane != layout.SeatOf && !plane.IsDegree {
			f.State.Visit(plane, move.cell)
		}
	}
	err = next.Try(func() {
		seats := move.turnOrder()
		stayed := len(seats)
		for who := range entrants {
			if !slices.Contains(move.moved, who) {
				next.Editor().fillSheet(who)
				seats = append(seats, who)
			}
		}
		for _, who := range seats[stayed:] {
			next.State.PairsWith(who, next.Editor().followDefault)
		}
		schedule.Seat(&next.State, seats)
		next.FindOver()
	})
	next.State.Cells[state.OrderStale] = 1
	next.finishSetup()
	return next, err
}

// A migration copies one fight's state into that of another with other entrants.
type migration struct {
	from  *Fight
	to    *state.State
	moved []int // each combatant's new position, or program.Nobody
}

func (m migration) cell(c state.Cell, v int64) {
	for i := range c.Plane.Shape {
		c.Who[i] = m.moved[c.Who[i]]
		if c.Who[i] == program.Nobody {
			return
		}
	}
	if timer := state.DecodeTimer(v); c.Plane.Times != nil && timer.Clock != program.RoundEnds {
		timer.Who = m.moved[timer.Who]
		if timer.Who == program.Nobody {
			// His turn will never come. That of whoever it is about takes its place, or for shared state the end of the round.
			timer.Who = c.Who[0]
			if c.Plane.Shape == state.Global {
				timer.Clock = program.RoundEnds
			}
		}
		v = timer.Encode()
	}
	if c.Plane.Relation != nil && c.Plane.Field == nil {
		m.to.SetRelated(c, true)
	} else {
		m.to.Set(c, v)
	}
}

// turnOrder keeps the fight's place in the round, and returns the seats of those who stay.
func (m migration) turnOrder() (seats []int) {
	cells := m.to.Cells
	for seat := range m.moved {
		if who := m.moved[m.from.Seated(seat)]; who != program.Nobody {
			seats = append(seats, who)
		} else if !m.from.InRounds() && int64(seat+1) < m.from.State.Cells[state.Place] {
			cells[state.Place]--
		}
	}
	if open := m.from.Turn(); open != program.Nobody {
		cells[state.Turn] = int64(m.moved[open] + 1)
		if m.moved[open] == program.Nobody {
			cells[state.Actions], cells[state.ActedAgain], cells[state.Idle] = 0, 0, 0
			m.to.Clear(m.to.Layout.PerTurn...)
		}
	}
	return seats
}
