package state

import (
	"slices"
	"sort"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A State is the cells of one fight. It is not safe for concurrent use.
type State struct {
	Layout *Layout
	N      int   // the number of combatants
	Bases  []int // as Layout.Bases returns them
	// Cells is the whole fight. Whoever changes it directly bypasses the journal.
	Cells []int64

	Journal []Entry   // every change since it was last emptied
	Pending []Pending // changes that have yet to land
	Reads   *ReadLog  // set by TrackReads

	onChange func(c Cell, old, now int64)
	watched  bool      // reads are being logged or changes observed, so every write must go through Write
	changed  []Entry   // scratch for Changes
	order    []int64   // scratch for Combine
	combined []Pending // likewise
}

// An Entry of the journal records what a cell held before a change.
type Entry struct {
	Address int
	Old     int64
}

// Copy returns the same cells with an empty journal, no observer and no ReadLog.
func (s *State) Copy() State {
	return State{Layout: s.Layout, N: s.N, Bases: s.Bases, Cells: slices.Clone(s.Cells)}
}

// Equal reports whether two states have the same cells. It compares them as arrays, many at a time.
func (s *State) Equal(other *State) bool {
	const block = 512
	x, y := s.Cells, other.Cells
	for len(x) >= block && len(y) >= block && *(*[block]int64)(x) == *(*[block]int64)(y) {
		x, y = x[block:], y[block:]
	}
	return slices.Equal(x, y)
}

// Observe has each change reported to onChange from now on, or with nil to nobody.
func (s *State) Observe(onChange func(c Cell, old, now int64)) {
	s.onChange, s.watched = onChange, onChange != nil || s.Reads != nil && s.Reads.Epoch != 0
}

// Address returns the position of a cell in Cells.
func (s *State) Address(c Cell) int { return s.Bases[c.Plane.ID] + c.index(s.N) }

// CellAt is the inverse of Address.
func (s *State) CellAt(address int) Cell {
	id := sort.SearchInts(s.Bases, address+1) - 1
	c := Cell{Plane: s.Layout.Planes[id], Slot: address - s.Bases[id]}
	for i := int(c.Plane.Shape) - 1; i >= 0; i-- {
		c.Slot, c.Who[i] = c.Slot/s.N, c.Slot%s.N
	}
	return c
}

// CellsOf returns the part of Cells that is a plane.
func (s *State) CellsOf(p *Plane) []int64 { return s.Cells[s.Bases[p.ID]:s.Bases[p.ID+1]] }

// Read returns the value at an address.
func (s *State) Read(address int) int64 {
	if s.Reads != nil {
		s.Reads.note(address)
	}
	return s.Cells[address]
}

// Write changes the value at an address, and records the change.
func (s *State) Write(address int, v int64) {
	old := s.Read(address)
	if old == v {
		return
	}
	s.Journal = append(s.Journal, Entry{address, old})
	s.Cells[address] = v
	if s.onChange != nil {
		s.onChange(s.CellAt(address), old, v)
	}
}

// TryWrite is the fast path of Write, small enough to be inlined in the run loop. It reports false, and does nothing,
// if the write would take a call.
func (s *State) TryWrite(address int, v int64) bool {
	recorded := len(s.Journal)
	if s.watched || recorded == cap(s.Journal) {
		return false
	}
	if old := s.Cells[address]; old != v {
		s.Journal = s.Journal[:recorded+1]
		s.Journal[recorded], s.Cells[address] = Entry{address, old}, v
	}
	return true
}

// Get reads a cell.
func (s *State) Get(c Cell) int64 { return s.Read(s.Address(c)) }

// Set writes a cell, with none of the rules that should follow a change.
func (s *State) Set(c Cell, v int64) { s.Write(s.Address(c), v) }

// Of reads what a plane holds for one combatant.
func (s *State) Of(p *Plane, who int) int64 { return s.Read(s.Bases[p.ID] + who) }

// SetOf writes what a plane holds for one combatant.
func (s *State) SetOf(p *Plane, who int, v int64) { s.Write(s.Bases[p.ID]+who, v) }

// Exists reports whether a cell has a value now, which that of an absent relation doesn't.
func (s *State) Exists(c Cell) bool {
	return c.Plane.Relation == nil || s.Get(c.In(s.Layout.Relations[c.Plane.Relation])) != 0
}

// Clear sets every cell of some planes to 0.
func (s *State) Clear(planes ...*Plane) {
	for _, p := range planes {
		for i, v := range s.CellsOf(p) {
			if v != 0 || s.Reads != nil {
				s.Write(s.Bases[p.ID]+i, 0)
			}
		}
	}
}

// Visit calls see for each cell of a plane that isn't 0.
func (s *State) Visit(p *Plane, see func(Cell, int64)) {
	for i, v := range s.CellsOf(p) {
		if v != 0 {
			see(s.CellAt(s.Bases[p.ID]+i), v)
		}
	}
}

// Sheet calls see for each cell of a combatant's stats and state, in dependency order of their defaults and ranges.
func (s *State) Sheet(who int, see func(Cell)) { s.cellsOf(s.Layout.Program.Fields, [2]int{who}, see) }

// Shared calls see for each cell of the shared state.
func (s *State) Shared(see func(Cell)) { s.cellsOf(s.Layout.Program.Shared, [2]int{}, see) }

// Pairs calls see for each cell of the stats of pairs, including the pair of a combatant with himself.
func (s *State) Pairs(see func(Cell)) {
	for i := 0; s.Layout.Program.Pairs != nil && i < s.N*s.N; i++ {
		s.cellsOf(s.Layout.Program.Pairs, [2]int{i / s.N, i % s.N}, see)
	}
}

// PairsWith is Pairs for those that one combatant is a part of.
func (s *State) PairsWith(who int, see func(Cell)) {
	for other := range s.N {
		s.cellsOf(s.Layout.Program.Pairs, [2]int{who, other}, see)
		s.cellsOf(s.Layout.Program.Pairs, [2]int{other, who}, see)
	}
}

func (s *State) cellsOf(fields []*program.Field, who [2]int, see func(Cell)) {
	for _, f := range fields {
		plane := s.Layout.Fields[f]
		for slot := range plane.Width {
			see(Cell{plane, slot, who})
		}
	}
}

// FollowsDefault reports whether a cell is a stat that was never given a value.
func (s *State) FollowsDefault(c Cell) bool {
	word, mask := s.defaultedBit(c)
	return s.Get(word)&mask != 0
}

// SetFollowsDefault changes what FollowsDefault reports, if the cell is a stat with a default.
func (s *State) SetFollowsDefault(c Cell, follows bool) {
	word, mask := s.defaultedBit(c)
	s.Set(word, s.Get(word)&^mask|mask*program.Truth(follows))
}

func (s *State) defaultedBit(c Cell) (word Cell, mask int64) {
	first, hasBit := s.Layout.firstBit[c.Plane.Field]
	if !hasBit {
		return Cell{Plane: s.Layout.Planes[0]}, 0
	}
	bit := first + c.Slot
	return Cell{s.Layout.defaulted[c.Plane.Shape], bit / 64, c.Who}, 1 << (bit % 64)
}

// A ReadLog lists the cells that are read, so that the enumerator knows what a result depends on.
type ReadLog struct {
	Addresses []int32
	Epoch     uint32 // each cell is listed once in an epoch, and not at all in epoch 0
	Count     int64  // of the reads that compiled code has made, as a measure of its work
	listed    []uint32
}

// TrackReads starts a ReadLog.
func (s *State) TrackReads() *ReadLog {
	s.Reads = &ReadLog{listed: make([]uint32, len(s.Cells))}
	return s.Reads
}

// LogReads sets the Epoch of the ReadLog.
func (s *State) LogReads(epoch uint32) {
	s.Reads.Epoch = epoch
	s.Observe(s.onChange)
}

// Needs reports whether a read of an address has yet to be listed.
func (l *ReadLog) Needs(address int) bool { return l.Epoch != 0 && l.listed[address] != l.Epoch }

func (l *ReadLog) note(address int) {
	if l.Needs(address) {
		l.listed[address] = l.Epoch
		l.Addresses = append(l.Addresses, int32(address))
	}
}
