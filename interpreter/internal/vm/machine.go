package vm

import (
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Machine is one fight. It is not safe for concurrent use.
type Machine struct {
	// Entrants are the combatants' ids, names and sides, and Tactics are what they follow; a nil one passes.
	// Clones share both, so they are replaced rather than changed.
	Entrants []program.Entrant
	Tactics  []*program.Tactic

	Generator rand.PCG
	Dealer    Dealer  // nil leaves dice to the Generator, and choices to tactics and defaults
	Journal   []Entry // every change since it was last emptied
	Pending   []Write // changes that have yet to land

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

	tracker *Tracker
	log     log
	stages  stageCache
	plans   *planBook
	args    []int64 // the arguments of the next Stage
	keys    []int64 // scratch for sorting the turn order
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

// Clone copies the fight, to be run by code. It has an empty journal and no Dealer.
// The fight must be between steps.
func (m *Machine) Clone(code *Code) *Machine {
	clone := &Machine{
		Entrants: m.Entrants, Tactics: m.Tactics, Generator: m.Generator,
		rules: m.rules, n: m.n, bases: m.bases, cells: slices.Clone(m.cells),
	}
	clone.Use(code)
	return clone
}

// Use changes the code that runs the fight, between steps.
func (m *Machine) Use(code *Code) {
	m.code, m.stages, m.plans = code, stageCache{}, newPlanBook()
	m.log = log{on: code.mode.Explain}
	if code.mode.Cover && m.Covered == nil {
		m.Covered = map[dsl.Span]bool{}
	}
}

// Follow sets everybody's tactic.
func (m *Machine) Follow(tactics []*program.Tactic) { m.Tactics, m.stages = tactics, stageCache{} }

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

// Changes shows each stat, state, relation and field that differs from what it was at a length of the journal.
func (m *Machine) Changes(since int, see func(c Cell, old, now int64)) {
	seen := map[int]bool{}
	for _, entry := range m.Journal[since:] {
		c, now := m.cellAt(entry.Address), m.cells[entry.Address]
		if c.Plane.visible() && !seen[entry.Address] && entry.Old != now {
			see(c, entry.Old, now)
		}
		seen[entry.Address] = true
	}
}

func (p *Plane) visible() bool { return p.Field != nil || p.Relation != nil }

// ForgetHappenings starts afresh the record that a test's conditions about the last action read.
func (m *Machine) ForgetHappenings() { m.clear(m.rules.happened) }
