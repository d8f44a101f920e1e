package state

import "github.com/clinch-rules/clinch/interpreter/internal/program"

// A Timer is a running duration.
//
// Its cell holds Ticks times Tick, plus the number of its clock: 0 for the ends of rounds, and then two for each
// combatant, for the ends and the starts of his turns. A cell of 0 is no timer.
type Timer struct {
	Clock program.Clock
	Who   int // whose turns it counts
	Ticks int64
}

const (
	// Tick is more than the number of any clock.
	Tick = 512
	// MostTicks is the longest duration.
	MostTicks = 1<<40 + 1
	// Forever is the timer of a pending change that has no duration, so that it beats every other as the longest.
	Forever = program.NoMax
)

// DecodeTimer reads a cell of a Timer plane that isn't 0.
func DecodeTimer(cell int64) Timer {
	t := Timer{Ticks: cell / Tick}
	if clock := cell % Tick; clock != 0 {
		t.Clock, t.Who = program.Clock(1+(clock-1)%2), int(clock-1)/2
	}
	return t
}

// Encode returns the timer's cell.
func (t Timer) Encode() int64 { return t.Ticks*Tick + int64(t.Clock) + 2*int64(t.Who) }

// A ClockOwner says whose turns a plane's timers may count, so that a turn need look only at the cells that concern it.
type ClockOwner uint8

// The owners. The first and the second are the combatants that the timed cell is about.
const (
	NoClock ClockOwner = iota
	FirstOwner
	SecondOwner
	AnyOwner
)

// Expires reports whether any rule would bring t to an end, if it timed this cell.
func (c Cell) Expires(t Timer) bool {
	owner := c.Plane.Clocks[t.Clock]
	return owner == AnyOwner || owner != NoClock && c.Who[owner-FirstOwner] == t.Who
}

func (l *Layout) addTimers(tests []*program.Test) {
	v := program.Visitor{OnStmt: func(s *program.Stmt) bool {
		if s.Lasts != nil {
			l.addTimer(l.PlaneOf(s.Target), s)
		}
		return true
	}}
	v.Program(l.Program)
	for _, test := range tests {
		for _, line := range test.Lines {
			if line.Stmt != nil {
				v.Block([]*program.Stmt{line.Stmt})
			}
		}
	}
}

func (l *Layout) addTimer(plane *Plane, s *program.Stmt) {
	if plane.Timer == nil {
		plane.Timer = l.add(&Plane{Name: "timer " + plane.Name, Shape: plane.Shape, Width: plane.Width, Times: plane})
		l.Timed = append(l.Timed, plane)
	}
	owner, clock := AnyOwner, s.Lasts.Clock
	if clock != program.RoundEnds && (plane.Relation == nil || !plane.Relation.Mutual) {
		for i, arg := range s.Target.Args[:plane.Shape] {
			if arg.Op == program.Local && s.Lasts.Value.Op == program.Local && arg.Var == s.Lasts.Value.Var {
				owner = FirstOwner + ClockOwner(i)
			}
		}
	}
	if plane.Clocks[clock] != NoClock && plane.Clocks[clock] != owner {
		owner = AnyOwner
	}
	plane.Clocks[clock] = owner
}

// SetTimer gives a cell a duration, or with Forever none.
func (s *State) SetTimer(c Cell, lasts int64) { s.setTimer(c.Plane, c.index(s.N), lasts) }

func (s *State) setTimer(plane *Plane, index int, lasts int64) {
	if lasts == Forever {
		lasts = 0
	}
	if plane.Timer != nil {
		s.Write(s.Bases[plane.Timer.ID]+index, lasts)
	}
}
