package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// declaring is the place in a round at which everybody declares. Each phase then has two places:
// one for its maneuvers and their landing, and one for settling what landed.
const declaring = 1

// Resolve gives the next stage of a round that has been declared, and nothing once the round is over.
func (m *Machine) Resolve() Stage {
	play := &m.rules.Program.Play
	place := m.cells[cellPlace]
	if place <= declaring {
		return Stage{}
	}
	if place%2 == 1 {
		return Stage{Proc: m.cached(afterPhase{}, func() *Proc { return m.code.plain(afterPhase{}, (*builder).afterPhase) })}
	}
	for phase := place / 2; phase <= int64(len(play.Phases.Members)); phase++ {
		if len(play.OnPhase[phase-1]) > 0 || m.nextInPhase(0, phase) != 0 {
			key := phaseKey(phase) // a copy, since a closure that took the loop's variable would put it on the heap
			return Stage{Proc: m.cached(key, func() *Proc {
				return m.code.plain(key, func(b *builder) { b.phase(int64(key)) })
			})}
		}
	}
	return m.endRound()
}

type (
	afterPhase struct{}
	phaseKey   int64
	gatherKey  int64
)

func (b *builder) phase(phase int64) {
	// As a call of its own, the phase is remembered by the enumerator, whatever the values that it only adds to.
	b.invoke(gatherKey(phase), traits{rolls: true}, nil, nil, anything, func(b *builder, _ []operand) operand {
		b.gather(phase)
		return number(0)
	})
	changed := b.land(b.rules.Program.Play.Phases.Members[phase-1])
	b.store(b.global(cellPlace), b.subtract(number(2*phase+2), changed))
}

func (b *builder) afterPhase() {
	b.settle(b.rules.Program.Relations, true)
	b.findFallen(false)
	b.store(b.global(cellPlace), b.add(b.load(b.global(cellPlace)), number(1)))
}

// gather runs the rules and the maneuvers of a phase, whose changes then wait to land.
func (b *builder) gather(phase int64) {
	b.triggersForEveryone(b.rules.Program.Play.OnPhase[phase-1])
	cursor := inRegister(b.held(number(0)), anything)
	b.repeat(func(done *label) {
		b.move(cursor.index, b.native(anything, func(m *Machine, v []int64) int64 {
			next := m.nextInPhase(v[0], phase)
			if m.Write(cellAnswers, 0); next != 0 {
				m.Write(cellAnswers, m.declarationAt(next).answers)
			}
			return next
		}, cursor))
		b.jumpIf(cursor, false, done)
		b.compute(instr{op: opPerform, b: cursor.index}, anything)
		if b.mode.Use == Enumerating && b.cast != nil {
			b.do(func(m *Machine, v []int64) { m.forget(v[0], phase) }, cursor)
		}
	})
}

// A cursor is a combatant's number times cursorStride, plus a position in his plan counted from 1.
const cursorStride = 1 << 32

func (m *Machine) declarationAt(cursor int64) *declaration {
	return m.planOf(int(cursor / cursorStride))[cursor%cursorStride-1]
}

// nextInPhase finds a phase's first maneuver after a cursor, or gives 0.
func (m *Machine) nextInPhase(cursor, phase int64) int64 {
	from := int(cursor % cursorStride)
	for who := int(cursor / cursorStride); who < m.n; who, from = who+1, 0 {
		for i, d := range m.planOf(who)[from:] {
			if d.phase == phase && d.maneuver != nil {
				return int64(who)*cursorStride + int64(from+i+1)
			}
		}
	}
	return 0
}

func (m *Machine) performing(cursor int64) Stage {
	d := m.declarationAt(cursor)
	return Stage{m.performer(d), d.args}
}

// performer tests a declaration's requirements again, and performs it unless it has lapsed.
func (m *Machine) performer(d *declaration) *Proc {
	if d.perform != nil {
		return d.perform
	}
	type key struct{ declared *program.Maneuver }
	maneuver := d.maneuver
	d.perform = m.code.entry(key{maneuver}, context{}, typesOf(varsOf(maneuver)...), d.args, func(b *builder, args []operand) {
		b.skippable(func(lapsed *label) {
			v := vetting{builder: b, maneuver: maneuver, refused: lapsed, tells: b.mode.Explain || b.mode.Cover}
			v.vetArguments(forItsPhase, args, omissions(maneuver, nil))
			b.maneuver(maneuver, args)
			b.leave(number(0))
		})
		b.note(func(m *Machine, v []int64) {
			lapse := m.openAction(explain.Lapse, maneuver, v)
			lapse.Value, lapse.Place = m.refusal.Reason, Place(m.refusal.Span)
			lapse.Text += " lapses: " + m.refusal.Reason
			m.close(nil)
		}, args...)
	})
	return d.perform
}

// forget clears the once-per-round rolls that no maneuver still to come can read,
// so that paths which differ only in those can be merged.
func (m *Machine) forget(cursor, phase int64) {
	for _, memory := range m.rules.forgettable {
		for index := m.scan(memory.known, -1); index >= 0; index = m.scan(memory.known, index) {
			if !m.recalledLater(recall{memory.known, index}, cursor, phase) {
				m.Write(m.bases[memory.known.id]+int(index), 0)
				m.Write(m.bases[memory.value.id]+int(index), 0)
			}
		}
	}
}

func (m *Machine) recalledLater(value recall, cursor, phase int64) bool {
	for who := range m.n {
		for i, d := range m.planOf(who) {
			later := d.phase > phase || d.phase == phase && int64(who)*cursorStride+int64(i+1) > cursor
			if !later || d.maneuver == nil {
				continue
			}
			if d.recalls == nil {
				d.recalls = m.performer(d).allRecalls(map[*Proc]bool{}, []recall{})
			}
			if slices.Contains(d.recalls, value) || slices.Contains(d.recalls, recall{value.known, -1}) {
				return true
			}
		}
	}
	return false
}

func (p *Proc) allRecalls(seen map[*Proc]bool, recalls []recall) []recall {
	if seen[p] {
		return recalls
	}
	seen[p] = true
	p.ready()
	for _, callee := range p.callees {
		recalls = callee.allRecalls(seen, recalls)
	}
	return append(recalls, p.recalls...)
}

// scan finds the first cell of a plane after an index that isn't 0, or gives -1.
func (m *Machine) scan(plane *Plane, after int64) int64 {
	base := m.bases[plane.id]
	for address := base + int(after) + 1; address < m.bases[plane.id+1]; address++ {
		if m.Read(address) != 0 {
			return int64(address - base)
		}
	}
	return -1
}
