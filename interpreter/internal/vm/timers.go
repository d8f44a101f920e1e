package vm

import (
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A timer is how many ticks are left, times tick, plus the number of its clock: 0 for the ends of rounds,
// and then two for each combatant, for the ends and the starts of his turns. It counts down to 0,
// so that equal situations are equal states.
const tick = 512

// A clockOwner says whose turns a plane's timers may count, which spares looking at most of them.
type clockOwner uint8

const (
	noClock clockOwner = iota
	firstOwner
	secondOwner
	anyOwner
)

// A Timer is a running duration.
type Timer struct {
	Clock program.Clock
	Who   int // whose turns it counts
	Ticks int64
}

// decodeTimer reads a cell of a Timer plane that isn't 0.
func decodeTimer(cell int64) Timer {
	t := Timer{Ticks: cell / tick}
	if clock := cell % tick; clock != 0 {
		t.Clock, t.Who = program.Clock(1+(clock-1)%2), int(clock-1)/2
	}
	return t
}

// Encode gives the timer's cell.
func (t Timer) Encode() int64 { return t.Ticks*tick + int64(t.Clock) + 2*int64(t.Who) }

// Counts reports whether any rule would bring t to an end, if it timed a cell of this plane.
func (p *Plane) Counts(t Timer, who [2]int) bool {
	owner := p.clocks[t.Clock]
	return owner == anyOwner || owner != noClock && who[owner-firstOwner] == t.Who
}

func (r *Rules) addTimers(tests []*program.Test) {
	v := program.Visitor{OnStmt: func(s *program.Stmt) bool {
		if s.Lasts != nil {
			r.addTimer(r.planeOf(s.Target), s)
		}
		return true
	}}
	r.visitStatements(v)
	for _, test := range tests {
		for _, line := range test.Lines {
			if line.Stmt != nil {
				v.Block([]*program.Stmt{line.Stmt})
			}
		}
	}
}

func (r *Rules) addTimer(plane *Plane, s *program.Stmt) {
	if plane.Timer == nil {
		plane.Timer = r.add(&Plane{Name: "timer " + plane.Name, Shape: plane.Shape, Width: plane.Width, times: plane})
		r.timed = append(r.timed, plane)
	}
	owner, clock := anyOwner, s.Lasts.Clock
	if clock != program.RoundEnds && (plane.Relation == nil || !plane.Relation.Mutual) {
		for i, arg := range s.Target.Args[:plane.Shape] {
			if arg.Op == program.Local && s.Lasts.Value.Op == program.Local && arg.Var == s.Lasts.Value.Var {
				owner = firstOwner + clockOwner(i)
			}
		}
	}
	if plane.clocks[clock] != noClock && plane.clocks[clock] != owner {
		owner = anyOwner
	}
	plane.clocks[clock] = owner
	r.turnTimers = r.turnTimers || clock == program.TurnEnds
}

func (b *builder) clockOf(clock program.Clock, who operand) operand {
	if clock == program.RoundEnds {
		return number(0)
	}
	return b.add(b.multiply(who, number(2)), number(int64(clock)))
}

// timer compiles the timer for a duration, which is forever if there is none.
func (b *builder) timer(lasts *program.Duration) operand {
	if lasts == nil {
		return number(forever)
	}
	const longest = 1 << 40
	x, ticks := b.value(lasts.Value), number(1)
	switch {
	case lasts.Clock == program.RoundEnds:
		ticks = b.add(b.clamp(x, 0, longest), number(1))
	case lasts.Clock == program.TurnEnds && !lasts.Current:
		// During his own turn, his next is the one after.
		ticks = b.either(func(other *label) { b.jumpEqual(b.load(b.global(cellTurn)), b.add(x, number(1)), false, other) },
			func() operand { return number(2) }, func() operand { return number(1) })
	}
	return b.keep(b.add(b.multiply(ticks, number(tick)), b.clockOf(lasts.Clock, x)))
}

// expire ticks a clock, and returns to its default whatever has run out.
func (b *builder) expire(clock program.Clock, who operand) {
	var e *edit
	for _, plane := range b.rules.timed {
		if plane.clocks[clock] == noClock || b.staysPut(plane) {
			continue
		}
		if e == nil {
			e = &edit{several: true, changed: inRegister(b.held(number(0)), yesOrNo)}
			b.note(func(m *Machine, _ []int64) { m.open(&explain.Event{Kind: explain.Expiry, Text: "wearing off"}) })
		}
		b.timedCells(plane, plane.clocks[clock], who, func(s spot, owners ...operand) {
			b.tick(e, s, owners, b.clockOf(clock, who))
		})
	}
	if e != nil {
		b.note(func(m *Machine, _ []int64) { m.closeIfUsed() })
		b.skippable(func(unchanged *label) {
			b.jumpIf(e.changed, false, unchanged)
			e.changed = number(1)
			b.conclude(e)
		})
	}
}

// timedCells compiles visit for each cell of a plane whose timer might count the turns of who.
func (b *builder) timedCells(plane *Plane, owner clockOwner, who operand, visit func(s spot, owners ...operand)) {
	slots := func(who operand, _ *label) {
		for slot := range plane.Width {
			visit(spot{plane, b.nested(number(int64(slot)), who)}, who)
		}
	}
	pair := func(first, second operand, _ *label) {
		if first != second {
			visit(b.pair(plane, first, second), first, second)
		}
	}
	switch {
	case plane.Shape == Each && owner == firstOwner:
		slots(who, nil)
	case plane.Shape == Each:
		b.combatants(0, slots)
	case owner == anyOwner:
		b.pairs(plane, pair)
	default:
		side := int(owner - firstOwner)
		b.skippable(func(none *label) {
			b.unlessRelated(plane, side, who, none)
			b.combatants(0, func(other operand, _ *label) {
				both := [2]operand{other, other}
				both[side] = who
				pair(both[0], both[1], nil)
			})
		})
	}
}

func (b *builder) tick(e *edit, s spot, owners []operand, clock operand) {
	b.skippable(func(done *label) {
		timer := s.in(s.plane.Timer)
		b.jumpIf(b.load(timer), false, done)
		left := b.keep(b.load(timer))
		left.interval = interval{0, safe / tick}
		ticks := b.quotient(left, number(tick), program.Floor)
		b.jumpEqual(b.subtract(left, b.multiply(ticks, number(tick))), clock, false, done)
		b.skippable(func(last *label) {
			b.jumpEqual(ticks, number(1), true, last)
			b.store(timer, b.add(left, number(-tick)))
			b.jump(done)
		})
		if f := s.plane.Field; f != nil {
			b.set(e, s, owners, assigns, b.defaultOf(f, owners, f.Span), number(forever))
		} else {
			b.sever(e, s, owners)
		}
	})
}
