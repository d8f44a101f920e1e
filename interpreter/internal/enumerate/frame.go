package enumerate

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Sizes in bytes, for the Budget of memory.
const (
	outcomeBytes = 72
	linkBytes    = 48
	pathBytes    = 128
	writeBytes   = 64
	memoBytes    = 24
	resultsBytes = 160
)

// A frame is one procedure being explored. Frames are reused, so that a small step allocates nothing.
type frame struct {
	// Results has the links and tallies so far, and the outcomes once the exploration is complete.
	Results
	body      *vm.Body
	sink      func(p float64)
	base      int // the length of the journal on entry
	registers []int64
	waves     []*wave // by position in the code, last first
	spare     []*wave
	changed   []state.Entry // scratch for appendWrites
	reach     []float64     // of each node, if the Space thins
	landings  []Outcome     // scratch for mergeLandings
}

// A wave is the paths that are suspended at one stop: a roll, a choice or a call that may have several results.
// Resuming the earliest stop first lets most equal paths be merged.
type wave struct {
	pc    int
	live  []int32 // the registers that the code may read from here on
	paths []Outcome

	// These are indexed by the number of a path.
	hashes numbering
	saved  []int64 // the live registers of one path after another
	joined []bool  // whether the path has a node of its own, which other nodes lead to

	// These hold the lists that the paths refer to.
	writes  []int64
	pending []state.Pending
}

func (e *enumerator) enter(call vm.Call, sink func(float64)) *frame {
	for e.depth >= len(e.frames) {
		e.frames = append(e.frames, &frame{})
	}
	f := e.frames[e.depth]
	e.depth++
	for _, w := range f.waves {
		f.recycle(w)
	}
	size := call.Proc.Body().Registers
	f.body, f.sink, f.base = call.Proc.Body(), sink, len(e.fight.State.Journal)
	f.registers, f.waves = slices.Grow(f.registers[:0], size)[:size], f.waves[:0]
	f.Nodes, f.Links, f.Tallies = 0, f.Links[:0], f.Tallies[:0]
	copy(f.registers, call.Args)
	return f
}

func (f *frame) nextWave() *wave {
	last := len(f.waves) - 1
	if last < 0 || f.waves[last].pc == finished {
		return nil
	}
	w := f.waves[last]
	f.waves = f.waves[:last]
	return w
}

func (f *frame) recycle(w *wave) {
	w.paths, w.saved, w.joined, w.writes, w.pending = w.paths[:0], w.saved[:0], w.joined[:0], w.writes[:0], w.pending[:0]
	w.hashes.reset()
	f.spare = append(f.spare, w)
}

func (f *frame) waveAt(pc int) *wave {
	i := len(f.waves)
	for ; i > 0 && f.waves[i-1].pc <= pc; i-- {
		if f.waves[i-1].pc == pc {
			return f.waves[i-1]
		}
	}
	var w *wave
	if last := len(f.spare) - 1; last >= 0 {
		w, f.spare = f.spare[last], f.spare[:last]
	} else {
		w = &wave{}
	}
	w.pc, w.live = pc, f.body.Live[pc]
	f.waves = slices.Insert(f.waves, i, w)
	return w
}

func (f *frame) bytes() (bytes int64) {
	for _, w := range slices.Concat(f.waves, f.spare) {
		// Growing a list leaves the old one in use by earlier paths, hence twice the size.
		bytes += int64(cap(w.paths)*pathBytes + cap(w.saved)*8 + 2*(cap(w.writes)*8+cap(w.pending)*writeBytes))
	}
	return bytes + int64(cap(f.Links))*linkBytes
}

// tally merges a count into one of the last few, if it is for the same thing.
func (f *frame) tally(count Tally) {
	const few = 256
	for i := max(len(f.Tallies)-few, 0); i < len(f.Tallies); i++ {
		if known := &f.Tallies[i]; known.Index == count.Index && known.From == count.From {
			known.Times += count.Times
			return
		}
	}
	f.Tallies = append(f.Tallies, count)
}

func (f *frame) restore(live []int32, saved []int64) {
	for i, register := range live {
		f.registers[register] = saved[i]
	}
}

// savedBy returns the values of a path's live registers.
func (w *wave) savedBy(path int32) []int64 { return w.saved[int(path)*len(w.live):][:len(w.live)] }

// capture suspends the running path at pc, or adds its probability to an equal path that is already there.
// It returns the memory that this took, if the wave is too large for reusing frames to make that free.
func (f *frame) capture(s *state.State, pc int, from int32, p float64, result int64) (bytes int64) {
	w := f.waveAt(pc)
	number, start := int32(len(w.joined)), len(w.writes)
	for _, register := range w.live {
		w.saved = append(w.saved, f.registers[register])
	}
	w.writes = f.appendWrites(w.writes, s)
	saved, writes := w.savedBy(number), w.writes[start:]
	hash := hashAll(hashAll(state.Hash(0, result), saved), writes)
	if len(s.Pending) > 0 {
		s.Combine()
	}
	for i := range s.Pending {
		hash += s.Pending[i].Hash()
	}
	for ; ; hash++ { // a path that differs from the one with its hash takes the next hash
		at, isNew := w.hashes.add(hash)
		if isNew {
			break
		}
		known := &w.paths[at]
		if known.result == result && slices.Equal(w.savedBy(known.number), saved) && slices.Equal(known.Writes, writes) &&
			slices.Equal(known.pending, s.Pending) {
			f.join(known, &w.joined[at], from, p)
			w.saved, w.writes = w.saved[:len(w.saved)-len(saved)], w.writes[:start]
			return 0
		}
	}
	w.paths, w.joined = append(w.paths, Outcome{}), append(w.joined, false)
	added := &w.paths[number]
	added.From, added.number, added.P, added.Writes, added.result = from, number, p, writes, result
	if len(s.Pending) > 0 {
		w.pending = append(w.pending, s.Pending...)
		added.pending = w.pending[len(w.pending)-len(s.Pending):]
	}
	const largeWave = 1 << 13
	if len(w.paths) < largeWave {
		return 0
	}
	return int64(pathBytes+8*(len(saved)+len(writes))+writeBytes*len(s.Pending)) * 4 // a growing list is copied, and is not all used
}

// appendWrites lists, in order, each cell that differs from what it was on entry, and its value.
func (f *frame) appendWrites(list []int64, s *state.State) []int64 {
	f.changed = append(f.changed[:0], s.Journal[f.base:]...)
	for _, entry := range s.Net(f.changed) {
		list = append(list, int64(entry.Address), s.Cells[entry.Address])
	}
	return list
}

func hashAll(hash uint64, values []int64) uint64 {
	for _, v := range values {
		hash = state.Hash(hash, v)
	}
	return hash
}
