package game

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Progress is all that a fight holds between steps, beyond its generator and what a scene can give.
type Progress struct {
	Unsettled, Over bool
	Hosted          bool
	Round           int
	UnderWay        bool // a round has begun and not ended
	Passed          int  // in turns, how many seats have had their turn or are having it
	Turn, Actions   int  // whose turn is open, or program.Nobody, and how many actions he has left
	Again, Reorder  bool
	Idle            bool // the open turn began with no action, and has yet to be passed
	Seats           []int
	Defeats         []*program.Function
	Durations       []Duration
	FreeUses        []FreeUse
	Memos           []Memo
}

// A Duration is the timer of a field or a relation.
type Duration struct {
	Cell  state.Cell
	Timer state.Timer
}

// A FreeUse is a free maneuver that the open turn has had, on a Target if it takes any.
type FreeUse struct {
	Maneuver *program.Maneuver
	Target   int
}

// A Memo is the value that a once-per-round define has for some arguments.
type Memo struct {
	Function *program.Function
	Args     []int64
	Value    int64
}

// The most that a Progress may count, which compiled code relies on.
const (
	MostRounds  = limits.StepWork
	MostActions = limits.Actions + 1
)

// Progress describes the fight, which must be between steps.
func (f *Fight) Progress() Progress {
	s, layout := &f.State, f.State.Layout
	p := Progress{
		Unsettled: f.Unsettled(), Over: f.Over(), Hosted: f.Hosted(), Round: f.Round(), UnderWay: !f.BetweenRounds(),
		Passed: int(max(s.Cells[state.Place]-1, 0)), Turn: f.Turn(), Actions: int(s.Cells[state.Actions]),
		Again: s.Cells[state.ActedAgain] != 0, Reorder: s.Cells[state.OrderStale] != 0, Idle: s.Cells[state.Idle] != 0,
	}
	for who := range s.N {
		p.Seats, p.Defeats = append(p.Seats, f.Seated(who)), append(p.Defeats, f.Defeat(who))
	}
	for _, plane := range layout.Timed {
		s.Visit(plane.Timer, func(c state.Cell, v int64) {
			p.Durations = append(p.Durations, Duration{c.In(plane), state.DecodeTimer(v)})
		})
	}
	for _, maneuver := range layout.Program.Maneuvers {
		if plane := layout.FreeUses[maneuver]; plane != nil {
			s.Visit(plane, func(c state.Cell, _ int64) { p.FreeUses = append(p.FreeUses, FreeUse{maneuver, c.Who[0]}) })
		}
	}
	for _, define := range layout.Program.Functions {
		if memo, kept := layout.Memos[define]; kept {
			s.Visit(memo.Known, func(c state.Cell, _ int64) {
				p.Memos = append(p.Memos, Memo{define, argumentsOf(define, c), s.Get(c.In(memo.Value))})
			})
		}
	}
	return p
}

// argumentsOf is the inverse of Memo.cell.
func argumentsOf(define *program.Function, c state.Cell) []int64 {
	args, owners := make([]int64, len(define.Params)), c.Owners()
	for i, param := range slices.Backward(define.Params) {
		if param.Type.Kind == program.Combatant {
			args[i], owners = owners[len(owners)-1], owners[:len(owners)-1]
		} else {
			first, count := state.MemoKeys(param.Type)
			args[i], c.Slot = int64(c.Slot%count)+first, c.Slot/count
		}
	}
	return args
}

func (memo Memo) cell(plane *state.Plane) state.Cell {
	c, combatants := state.Cell{Plane: plane}, 0
	for i, param := range memo.Function.Params {
		if param.Type.Kind == program.Combatant {
			c.Who[combatants], combatants = int(memo.Args[i]), combatants+1
		} else {
			first, count := state.MemoKeys(param.Type)
			c.Slot = c.Slot*count + int(memo.Args[i]-first)
		}
	}
	return c
}

// Restore brings a scene that has just been set to some Progress, whose parts the caller has checked.
// If the state calls for other defeats or ends a relation, as it may after an edit, the fight is left Unsettled.
func (f *Fight) Restore(p Progress) {
	s, layout := &f.State, f.State.Layout
	copy(s.Cells, []int64{
		state.Round: int64(p.Round), state.Place: program.Truth(p.UnderWay) * int64(p.Passed+1),
		state.Turn: int64(p.Turn + 1), state.Actions: int64(p.Actions), state.ActedAgain: program.Truth(p.Again),
		state.OrderStale: program.Truth(p.Reorder), state.Unsettled: program.Truth(p.Unsettled), state.Idle: program.Truth(p.Idle),
	})
	if p.Hosted {
		f.Host()
		s.Cells[state.Over] = program.Truth(p.Over)
	}
	schedule.Seat(s, p.Seats)
	for who, defeat := range p.Defeats {
		s.SetOf(layout.Defeat, who, int64(slices.Index(layout.Defeats, defeat)+1))
	}
	for _, d := range p.Durations {
		s.SetTimer(d.Cell, d.Timer.Encode())
	}
	for _, use := range p.FreeUses {
		s.SetOf(layout.FreeUses[use.Maneuver], use.Target, 1)
	}
	for _, memo := range p.Memos {
		s.Set(memo.cell(layout.Memos[memo.Function].Known), 1)
		s.Set(memo.cell(layout.Memos[memo.Function].Value), memo.Value)
	}
	f.Value(f.Code().Plain("restore rule holds", (*compile.Builder).FindRuleHolds))
	switch {
	case p.Unsettled:
	case !f.isSettled():
		s.Cells[state.Unsettled] = 1
	case !f.InRounds() || !p.UnderWay || p.Over: // a round that has begun is judged only as it ends
		f.FindOver()
		f.Value(f.Code().Plain("invariants", (*compile.Builder).TestInvariants))
	}
	s.Commit()
}

// isSettled reports whether the while conditions and the defeats would change nothing.
func (f *Fight) isSettled() bool {
	before := len(f.State.Journal)
	defer f.State.Rewind(before)
	f.Value(f.Code().Plain("is settled", func(b *compile.Builder) {
		b.TestWhiles(b.Rules.Facts.WhileClosure(b.Rules.Program.Relations))
		b.FindDefeats()
	}))
	return len(f.State.Journal) == before
}
