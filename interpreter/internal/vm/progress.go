package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Progress is all that a fight holds between steps, beyond its generator and what a scene can give.
type Progress struct {
	Unsettled, Over bool
	Round           int
	UnderWay        bool // a round has begun and not ended
	Passed          int  // in turns, how many seats have had their turn or are having it
	Turn, Actions   int  // as Machine.Turn gives them
	Again, Reorder  bool
	Seats           []int
	Defeats         []*program.Function
	Durations       []Duration
	FreeUses        []FreeUse
	Memories        []Memory
}

// A Duration is the timer of a field or a relation.
type Duration struct {
	Cell  Cell
	Timer Timer
}

// A FreeUse is a free maneuver that the open turn has had, on a Target if it takes any.
type FreeUse struct {
	Maneuver *program.Maneuver
	Target   int
}

// A Memory is the value that a once-per-round define has for some arguments.
type Memory struct {
	Function *program.Function
	Args     []int64
	Value    int64
}

// The most that a Progress may count, which compiled code relies on.
const (
	MostRounds  = limits.StepWork
	MostActions = 2
	MostTicks   = 1<<40 + 1
)

// Progress describes the fight, which must be between steps.
func (m *Machine) Progress() Progress {
	p := Progress{
		Unsettled: m.Unsettled(), Over: m.Over(), Round: m.Round(), UnderWay: !m.BetweenRounds(),
		Passed: int(max(m.cells[cellPlace]-1, 0)), Again: m.cells[cellAgain] != 0, Reorder: m.cells[cellReorder] != 0,
	}
	p.Turn, p.Actions = m.Turn()
	for who := range m.n {
		p.Seats, p.Defeats = append(p.Seats, m.Seated(who)), append(p.Defeats, m.Defeat(who))
	}
	for _, plane := range m.rules.timed {
		m.Visit(plane.Timer, func(c Cell, v int64) {
			p.Durations = append(p.Durations, Duration{Cell{plane, c.Slot, c.Who}, decodeTimer(v)})
		})
	}
	for _, maneuver := range m.rules.Program.Maneuvers {
		if plane := m.rules.freeUses[maneuver]; plane != nil {
			m.Visit(plane, func(c Cell, _ int64) { p.FreeUses = append(p.FreeUses, FreeUse{maneuver, c.Who[0]}) })
		}
	}
	for _, f := range m.rules.Program.Functions {
		if memory, kept := m.rules.memories[f]; kept {
			m.Visit(memory.known, func(c Cell, _ int64) {
				p.Memories = append(p.Memories, Memory{f, argumentsOf(f, c), m.Get(Cell{memory.value, c.Slot, c.Who})})
			})
		}
	}
	return p
}

// firstValue is the lowest value by which a define can remember a bool, an enum or an int.
func firstValue(t program.Type) int64 {
	if t.Kind == program.Int {
		return -limits.RoundKey
	}
	return truth(t.Kind == program.Member).offset
}

// argumentsOf is the inverse of memoryCell.
func argumentsOf(f *program.Function, c Cell) []int64 {
	args, owners := make([]int64, len(f.Params)), c.owners()
	for i, param := range slices.Backward(f.Params) {
		if param.Type.Kind == program.Combatant {
			args[i], owners = owners[len(owners)-1], owners[:len(owners)-1]
		} else {
			args[i], c.Slot = int64(c.Slot%variety(param.Type))+firstValue(param.Type), c.Slot/variety(param.Type)
		}
	}
	return args
}

func memoryCell(plane *Plane, memory Memory) Cell {
	c, combatants := Cell{Plane: plane}, 0
	for i, param := range memory.Function.Params {
		if param.Type.Kind == program.Combatant {
			c.Who[combatants], combatants = int(memory.Args[i]), combatants+1
		} else {
			c.Slot = c.Slot*variety(param.Type) + int(memory.Args[i]-firstValue(param.Type))
		}
	}
	return c
}

// Exists reports whether a cell has a value now, which that of an absent relation doesn't.
func (m *Machine) Exists(c Cell) bool {
	return c.Plane.Relation == nil || m.Get(Cell{Plane: m.rules.relations[c.Plane.Relation], Who: c.Who}) != 0
}

// Restore brings a scene that has just been set to some Progress, whose parts the caller has checked.
// If the state calls for other defeats or ends a relation, as it may after an edit, the fight is left Unsettled.
func (m *Machine) Restore(p Progress) {
	play := &m.rules.Program.Play
	place := int64(0)
	if p.UnderWay {
		place = int64(p.Passed) + 1
	}
	copy(m.cells, []int64{
		cellRound: int64(p.Round), cellPlace: place, cellTurn: int64(p.Turn + 1), cellActions: int64(p.Actions),
		cellAgain: truth(p.Again).offset, cellReorder: truth(p.Reorder).offset, cellUnsettled: truth(p.Unsettled).offset,
	})
	m.seatAll(p.Seats)
	for who, defeat := range p.Defeats {
		m.setOf(m.rules.fallen, who, int64(slices.Index(m.rules.Defeats, defeat)+1))
	}
	for _, d := range p.Durations {
		m.Set(Cell{d.Cell.Plane.Timer, d.Cell.Slot, d.Cell.Who}, d.Timer.Encode())
	}
	for _, use := range p.FreeUses {
		m.Set(Cell{Plane: m.rules.freeUses[use.Maneuver], Who: [2]int{use.Target}}, 1)
	}
	for _, memory := range p.Memories {
		planes := m.rules.memories[memory.Function]
		m.Set(memoryCell(planes.known, memory), 1)
		m.Set(memoryCell(planes.value, memory), memory.Value)
	}
	m.Run(Stage{Proc: m.code.plain("prime anew", (*builder).prime)})
	switch {
	case p.Unsettled:
	case !m.isSettled():
		m.cells[cellUnsettled] = 1
	case !play.Rounds || !p.UnderWay || p.Over: // a round that has begun is judged only as it ends
		m.findOver(nil)
		m.Run(Stage{Proc: m.code.plain("invariants", (*builder).testInvariants)})
	}
	m.Journal = m.Journal[:0]
}

func (m *Machine) isSettled() bool {
	before := len(m.Journal)
	defer m.Rewind(before)
	m.Run(Stage{Proc: m.code.plain("audit", func(b *builder) {
		b.testWhile(b.rules.withDependents(b.rules.Program.Relations))
		b.findFallen(false)
	})})
	return len(m.Journal) == before
}
