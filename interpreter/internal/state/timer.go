package state

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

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

// Later returns whichever of two timers' cells will run out later, if the turn order stays as it is.
func (s *State) Later(a, b int64) int64 {
	if a%Tick == b%Tick {
		return max(a, b)
	}
	if s.timeLeft(DecodeTimer(a)) > s.timeLeft(DecodeTimer(b)) {
		return a
	}
	return b
}

// timeLeft places a timer's end on a line that has, for each round from this one, each seat's start and end of turn,
// and then the end of the round.
func (s *State) timeLeft(t Timer) int64 {
	rounds, moment := t.Ticks-1, int64(2*s.N)
	if t.Clock != program.RoundEnds {
		seat := s.Of(s.Layout.SeatOf, t.Who)
		moment = 2*seat + program.Truth(t.Clock == program.TurnEnds)
		begun, underWay := seat < s.Read(Place)-1, s.Read(Turn) == int64(t.Who+1)
		if begun && (t.Clock == program.TurnStarts || !underWay) {
			rounds++
		}
	}
	return rounds*int64(2*s.N+1) + moment
}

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
	plane.keepsLonger = plane.keepsLonger || s.Lasts.OrLonger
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
	if plane.Shape == Global { // a duration goes over to rounds if the combatant whose turns it counts leaves
		plane.Clocks[program.RoundEnds] = AnyOwner
	}
}

// ComparesClocks reports whether an "or longer" may have to compare a duration in turns with another, which reads Place.
func (l *Layout) ComparesClocks() bool {
	return slices.ContainsFunc(l.Timed, func(p *Plane) bool {
		return p.keepsLonger && (p.Clocks[program.TurnEnds] != NoClock || p.Clocks[program.TurnStarts] != NoClock)
	})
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
