package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The methods here and in rounds.go say which Stage comes next, from the state alone.
// So the same sequence serves one fight, and the enumerator's many at once.

// Over reports whether the fight has ended.
func (m *Machine) Over() bool { return m.cells[cellOver] != 0 }

// Round is how many rounds have begun in play.
func (m *Machine) Round() int { return int(m.cells[cellRound]) }

// SetRound changes what Round gives. Only code for Playing counts rounds, so a tool that runs other code
// may keep a count of its own there, which then travels with each state.
func (m *Machine) SetRound(round int) { m.Write(cellRound, int64(round)) }

// BetweenRounds reports whether one round has ended and the next has not begun.
func (m *Machine) BetweenRounds() bool { return m.cells[cellPlace] == 0 }

// Resting reports whether the last stage completed a turn, or in rounds a round, or ended the fight.
func (m *Machine) Resting() bool {
	place := m.cells[cellPlace]
	return m.Over() || place == 0 || place > 1 && !m.rules.Program.Play.Rounds && m.cells[cellTurn] == 0
}

// Turn gives whose turn is open, or -1, and how many actions he has left.
func (m *Machine) Turn() (who, actions int) {
	return int(m.cells[cellTurn]) - 1, int(m.cells[cellActions])
}

// Seated gives who has a seat in the turn order.
func (m *Machine) Seated(seat int) int { return int(m.of(m.rules.seat, seat)) }

// Defeat gives what has defeated a combatant, or nil.
func (m *Machine) Defeat(who int) *program.Function {
	if fallen := m.of(m.rules.fallen, who); fallen != 0 {
		return m.rules.Defeats[fallen-1]
	}
	return nil
}

// Survivor gives the first combatant who is undefeated, or -1.
func (m *Machine) Survivor() int {
	for who := range m.n {
		if m.of(m.rules.fallen, who) == 0 {
			return who
		}
	}
	return nobody
}

// findOver ends the fight when at most one side is left, unless that side is all there ever was.
func (m *Machine) findOver([]int64) {
	over := true
	if survivor := m.Survivor(); survivor != nobody {
		side, rivals := m.of(m.rules.side, survivor), false
		for who := range m.n {
			if m.of(m.rules.side, who) != side {
				rivals, over = true, over && m.of(m.rules.fallen, who) != 0
			}
		}
		over = over && rivals
	}
	m.Write(cellOver, truth(over && m.n > 0).offset)
}

func (m *Machine) sortSeats([]int64) {
	play := &m.rules.Program.Play
	width, seats := len(play.Order), make([]int, m.n)
	m.keys = m.keys[:0]
	for who := range m.n {
		seats[who] = who
		for _, key := range play.Order {
			m.keys = append(m.keys, m.evaluate(key, []*program.Var{play.Who}, []int64{int64(who)}))
		}
	}
	slices.SortStableFunc(seats, func(x, y int) int {
		for i, key := range play.Order {
			if order := compare(key.Type, m.keys[y*width+i], m.keys[x*width+i]); order != 0 {
				return order
			}
		}
		return 0
	})
	m.seatAll(seats)
	m.Write(cellReorder, 0)
}

func (m *Machine) seatAll(seats []int) {
	for seat, who := range seats {
		m.setOf(m.rules.seat, seat, int64(who))
		m.setOf(m.rules.rank, who, int64(seat))
	}
}

// Settle gives the stage that follows changes made by Set, or a new fight's: the change rules,
// every while condition, defeats and invariants.
func (m *Machine) Settle() Stage {
	return Stage{Proc: m.code.plain("settle all", func(b *builder) {
		b.store(b.global(cellUnsettled), number(0))
		b.store(b.global(cellStirred), number(1))
		b.settle(b.rules.Program.Relations, true)
		b.judge(nil)
	})}
}

// Unsettled reports whether Settle has yet to run. Whatever gives the next stage begins with it if so.
func (m *Machine) Unsettled() bool { return m.cells[cellUnsettled] != 0 }

func (m *Machine) startRound() Stage {
	if m.stages.startRound == nil {
		m.stages.startRound = m.code.plain("start round", func(b *builder) { b.startRound(nil) })
	}
	return Stage{Proc: m.stages.startRound}
}

func (m *Machine) endRound() Stage {
	if m.stages.endRound == nil {
		m.stages.endRound = m.code.plain("end round", (*builder).endRound)
	}
	return Stage{Proc: m.stages.endRound}
}

func (m *Machine) partOfTurn(purpose string, who int, part func(turn)) *Proc {
	return m.code.entry(purpose, context{}, oneCombatant, []int64{int64(who)}, func(b *builder, args []operand) {
		b.inTurn(args[0], false, part)
	})
}

func beginTurn(m *Machine, who int) *Proc { return m.partOfTurn("begin turn", who, turn.begin) }

func endTurn(m *Machine, who int) *Proc { return m.partOfTurn("end turn", who, turn.end) }

func wholeTurn(m *Machine, who int) *Proc {
	return m.aboutTactic("whole turn", who, func(b *builder, tactic *program.Tactic, who operand) {
		b.inTurn(who, true, func(t turn) { t.play(tactic) })
	})
}

// EndTurn gives the stage that ends the open turn, if there is one.
func (m *Machine) EndTurn() Stage {
	who, _ := m.Turn()
	if who == nobody || m.Over() {
		return Stage{}
	}
	return m.stageFor(&m.stages.end, who, endTurn)
}

// endSpentTurn is EndTurn, unless the turn has an action left.
func (m *Machine) endSpentTurn() Stage {
	if m.cells[cellActions] > 0 {
		return Stage{}
	}
	return m.EndTurn()
}

// TowardTurn gives the next stage on the way to who being about to act, whatever the initiative.
// Going back in the turn order begins a new round.
func (m *Machine) TowardTurn(who int) Stage {
	open, actions := m.Turn()
	switch place := m.cells[cellPlace]; {
	case m.Unsettled():
		return m.Settle()
	case m.Over(), open == who && actions > 0:
		return Stage{}
	case open != nobody:
		return m.EndTurn()
	case place == 0:
		return m.startRound()
	case m.of(m.rules.rank, who)+1 < place:
		return m.endRound()
	}
	return m.stageFor(&m.stages.begin, who, beginTurn)
}

// TowardAction gives the next stage on the way to somebody being about to act, in the turn order.
// In rounds it leads to the declarations.
func (m *Machine) TowardAction() Stage {
	open, actions := m.Turn()
	switch place := int(m.cells[cellPlace]); {
	case m.Unsettled():
		return m.Settle()
	case m.Over(), m.n == 0:
		return Stage{}
	case place == 0:
		return m.startRound()
	case m.rules.Program.Play.Rounds, open != nobody && actions > 0 && m.Defeat(open) == nil:
		return Stage{}
	case open != nobody:
		return m.EndTurn()
	case place > m.n:
		return m.endRound()
	default:
		return m.stageFor(&m.stages.begin, m.Seated(place-1), beginTurn)
	}
}

// Auto gives the next stage of a fight that isn't over, with everybody following his tactic.
func (m *Machine) Auto() Stage {
	place := int(m.cells[cellPlace])
	switch {
	case m.Unsettled():
		return m.Settle()
	case place == 0 && (m.rules.Program.Play.Rounds || m.code.mode.Use == Playing || !m.code.fixedOrder()):
		return m.startRound()
	case m.rules.Program.Play.Rounds:
		if place == declaring {
			m.Declare(nil, everybody)
		}
		return m.Resolve()
	case m.cells[cellTurn] != 0:
		return m.finishTurn()
	case place > m.n:
		return m.endRound()
	}
	return m.stageFor(&m.stages.whole, int(m.cells[m.bases[m.rules.seat.id]+max(place, 1)-1]), wholeTurn)
}

func everybody(int) bool { return true }

func (m *Machine) finishTurn() Stage {
	who, _ := m.Turn()
	p := m.aboutTactic("finish turn", who, func(b *builder, tactic *program.Tactic, who operand) {
		b.inTurn(who, false, func(t turn) {
			t.follow(tactic)
			t.end()
		})
	})
	m.args = append(m.args[:0], int64(who))
	return Stage{p, m.args}
}

// PlayOut runs a fight with Auto until it is over, or stop says so after a turn (in rounds, a round),
// or a number of rounds have ended. It gives how many rounds it played in. It empties the journal.
func (m *Machine) PlayOut(rounds int, stop func() bool) (played int) {
	if m.Unsettled() {
		m.Run(m.Settle())
	}
	if !m.BetweenRounds() {
		played = 1
	}
	if m.stages.round == nil && m.code.fixedOrder() && !m.rules.Program.Play.Rounds {
		m.stages.round = m.code.plain("whole round", (*builder).wholeRound)
	}
	for !m.Over() {
		if m.BetweenRounds() {
			if played >= rounds {
				break
			}
			played++
			m.Journal = m.Journal[:0]
			if stop == nil && m.stages.round != nil {
				m.call(m.stages.round, nil)
				continue
			}
		}
		// A turn or a round has one budget, as it does in play.
		if m.Resting() {
			m.Refill()
		}
		m.Run(m.Auto())
		if stop != nil && m.Resting() && stop() {
			break
		}
	}
	return played
}
