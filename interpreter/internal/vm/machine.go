package vm

import (
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Machine is one fight. It is not safe for concurrent use.
type Machine struct {
	// Entrants give the combatants' ids, names, sides and tactics. Clones share them, so they are never changed.
	Entrants []program.Entrant
	// Automatic says that tactics are playing the fight, so that the default one answers choices
	// for those who have none.
	Automatic bool

	Generator rand.PCG
	Dealer    Dealer  // nil leaves dice to the Generator, and choices to tactics and defaults
	Journal   []Entry // every change since it was last emptied
	Pending   []Write // changes that have yet to land

	// Effort grows by the length of each procedure that is run, which shows up the cost of rules that have no loops.
	Effort int64

	Tallies []int32           // with Mode.Tally: an index in Rules.Outcomes times the fight's size, plus the actor
	Covered map[dsl.Span]bool // with Mode.Cover

	rules  *Rules
	code   *Code
	n      int
	bases  []int
	cells  []int64
	stack  []int64
	top    int
	budget int64

	watched bool // writes are tracked or explained
	tracker *Tracker
	log     log
	stages  stageCache
	plans   *planBook
	args    []int64 // the arguments of the next Stage
	keys    []int64 // scratch for sorting the turn order
	changed []Entry // scratch for Changes
	refusal *Refusal
}

// An Entry of the journal records what a cell held before a change.
type Entry struct {
	Address int
	Old     int64
}

// A Stage is a procedure with its arguments, which stay valid until another Stage is asked for.
// The zero Stage means that there is nothing to do.
type Stage struct {
	Proc *Proc
	Args []int64
}

// Run runs a stage to its end.
func (m *Machine) Run(s Stage) { m.call(s.Proc, s.Args) }

// Value evaluates an expression that Code.Expression compiled.
func (m *Machine) Value(expression *Proc) int64 { return m.call(expression, nil) }

// Peek is Value for use outside Try, between steps.
func (m *Machine) Peek(expression *Proc) (int64, error) {
	// Most expressions call nothing, and then can neither change anything nor unwind.
	if expression.ready(); expression.registers <= len(m.stack) && m.top == 0 && expression.readsOnly {
		if in := m.runSimple(expression.first, m.stack, nil); in.op == opReturn {
			return m.stack[in.b]*in.k + in.l, nil
		}
	}
	return m.peekGuarded(expression)
}

func (m *Machine) peekGuarded(expression *Proc) (result int64, err error) {
	defer m.recoverFault(m.top, &err)
	defer m.Rewind(len(m.Journal))
	m.Refill()
	return m.call(expression, nil), nil
}

// Clone copies the fight, to be run by code. It has an empty journal and no Dealer.
// The fight must be between steps.
func (m *Machine) Clone(code *Code) *Machine {
	clone := &Machine{
		Entrants: m.Entrants, Automatic: m.Automatic, Generator: m.Generator,
		rules: m.rules, n: m.n, bases: m.bases, cells: slices.Clone(m.cells),
	}
	clone.Use(code)
	return clone
}

// Use changes the code that runs the fight, between steps.
func (m *Machine) Use(code *Code) {
	m.code, m.stages, m.plans = code, stageCache{}, newPlanBook()
	m.log, m.watched = log{on: code.mode.Explain}, code.mode.Explain || code.mode.Use == Enumerating
	if code.mode.Cover && m.Covered == nil {
		m.Covered = map[dsl.Span]bool{}
	}
}

// TacticOf gives what a combatant follows when he is played automatically. With none at all, he passes.
func (m *Machine) TacticOf(who int) *program.Tactic {
	if m.Entrants[who].Tactic == nil && len(m.rules.Program.Tactics) > 0 {
		return m.rules.Program.Tactics[0]
	}
	return m.Entrants[who].Tactic
}

// chooser gives the tactic that answers a combatant's choices, if any does.
func (m *Machine) chooser(who int) *program.Tactic {
	if m.Automatic {
		return m.TacticOf(who)
	}
	return m.Entrants[who].Tactic
}

func (m *Machine) tactics() (tactics []*program.Tactic) {
	for who := range m.n {
		if tactic := m.TacticOf(who); tactic != nil {
			tactics = append(tactics, tactic)
		}
	}
	return tactics
}

// Code is the code that runs the fight.
func (m *Machine) Code() *Code { return m.code }

// Rules are the fight's rules.
func (m *Machine) Rules() *Rules { return m.rules }

// Cells is the whole state. Whoever changes it directly bypasses the journal.
func (m *Machine) Cells() []int64 { return m.cells }

// Read gives the value at an address.
func (m *Machine) Read(address int) int64 {
	if m.tracker != nil {
		m.tracker.note(address)
	}
	return m.cells[address]
}

// Write changes the value at an address, and records the change.
func (m *Machine) Write(address int, v int64) {
	old := m.Read(address)
	if old == v {
		return
	}
	m.Journal = append(m.Journal, Entry{address, old})
	m.cells[address] = v
	if m.log.on {
		m.noteChange(m.cellAt(address), old, v)
	}
}

// Get reads a cell.
func (m *Machine) Get(c Cell) int64 { return m.Read(m.address(c)) }

// Set writes a cell, with none of what should follow: see Settle.
func (m *Machine) Set(c Cell, v int64) { m.Write(m.address(c), v) }

// Rewind undoes the changes after the first length entries of the journal.
func (m *Machine) Rewind(length int) {
	for i := len(m.Journal) - 1; i >= length; i-- {
		m.cells[m.Journal[i].Address] = m.Journal[i].Old
	}
	m.Journal = m.Journal[:length]
}

// Unwind is Rewind, but it gives what Wind needs to make the same changes again.
func (m *Machine) Unwind(length int) []Entry {
	undone := slices.Clone(m.Journal[length:])
	for i := range undone {
		undone[i].Old = m.cells[undone[i].Address]
	}
	m.Rewind(length)
	return undone
}

// Wind makes again the changes that Unwind took back, without telling of them twice.
func (m *Machine) Wind(undone []Entry) {
	for _, entry := range undone {
		m.Journal = append(m.Journal, Entry{entry.Address, m.cells[entry.Address]})
		m.cells[entry.Address] = entry.Old
	}
}

// Seed restarts the generator. The scrambling keeps neighboring seeds from giving related dice.
func (m *Machine) Seed(seed uint64) {
	m.Generator.Seed(seed, seed^0x9e3779b97f4a7c15)
	m.Generator.Seed(m.Generator.Uint64(), m.Generator.Uint64())
}

// of reads what a plane holds for one combatant.
func (m *Machine) of(p *Plane, who int) int64 { return m.Read(m.bases[p.id] + who) }

func (m *Machine) setOf(p *Plane, who int, v int64) { m.Write(m.bases[p.id]+who, v) }

func (m *Machine) clear(p *Plane) {
	for address := m.bases[p.id]; address < m.bases[p.id+1]; address++ {
		m.Write(address, 0)
	}
}

// Visit shows each cell of a plane that isn't 0.
func (m *Machine) Visit(p *Plane, see func(Cell, int64)) {
	for i, v := range m.cells[m.bases[p.id]:m.bases[p.id+1]] {
		if v != 0 {
			see(m.cellAt(m.bases[p.id]+i), v)
		}
	}
}

// Changes shows each stat, state, relation and field that differs from what it was as the journal began.
func (m *Machine) Changes(see func(c Cell, old, now int64)) {
	m.changed = m.changed[:0]
	bookkeeping := m.bases[m.rules.side.id]
	for _, entry := range m.Journal {
		if entry.Address >= globalCells && entry.Address < bookkeeping {
			m.changed = append(m.changed, entry)
		}
	}
	for _, entry := range m.Net(m.changed) {
		see(m.cellAt(entry.Address), entry.Old, m.cells[entry.Address])
	}
}

// Net reduces a copy of some of the journal to one entry for each cell that has really changed, in order of address.
func (m *Machine) Net(entries []Entry) []Entry {
	if len(entries) > 1 {
		slices.SortStableFunc(entries, func(x, y Entry) int { return x.Address - y.Address })
	}
	net, last := entries[:0], -1
	for _, entry := range entries {
		if entry.Address != last && m.cells[entry.Address] != entry.Old {
			net = append(net, entry)
		}
		last = entry.Address
	}
	return net
}

func (p *Plane) visible() bool { return p.Field != nil || p.Relation != nil }

// ForgetHappenings starts afresh the record that a test's conditions about the last action read.
func (m *Machine) ForgetHappenings() { m.clear(m.rules.happened) }
