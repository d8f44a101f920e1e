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

// A frame is one procedure being explored. Frames are used again, so that a small step allocates nothing.
type frame struct {
	body      *vm.Body
	sink      func(p float64)
	base      int // the length of the journal on entry
	registers []int64
	waves     []*wave // by position in the code, last first
	spare     []*wave
	nodes     int32
	links     []Link
	tallies   []Tally
	callee    buffer // for the results of a call that are not memoized
	changed   []state.Entry
	landings  []Outcome // those of a phase, once they are merged
}

// A wave is the paths that are suspended at one stop: a roll, a choice or a call that may have several results.
// Resuming the earliest stop first lets most equal paths be merged.
type wave struct {
	pc      int
	live    []int32
	paths   []path
	hashes  numbering // of the paths
	values  []int64   // holds the paths' registers and writes
	pending []state.Pending
}

type path struct {
	Outcome
	joined    bool // its node is its own, and other nodes lead there
	registers []int64
	hash      uint64
}

func (e *enumerator) enter(call vm.Call, sink func(float64)) *frame {
	if e.depth == len(e.frames) {
		e.frames = append(e.frames, &frame{})
	}
	f := e.frames[e.depth]
	e.depth++
	for _, w := range f.waves {
		f.recycle(w)
	}
	size := call.Proc.Body().Registers
	f.body, f.sink, f.base = call.Proc.Body(), sink, len(e.fight.State.Journal)
	f.registers, f.waves, f.tallies = slices.Grow(f.registers[:0], size)[:size], f.waves[:0], f.tallies[:0]
	f.nodes, f.links = 0, f.links[:0]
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
	w.paths, w.values, w.pending = w.paths[:0], w.values[:0], w.pending[:0]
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
		bytes += int64(cap(w.paths)*pathBytes + 2*(cap(w.values)*8+cap(w.pending)*writeBytes))
	}
	return bytes + int64(cap(f.links))*linkBytes
}

// tally merges a count into one of the last few, if it is for the same thing.
func (f *frame) tally(count Tally) {
	const few = 256
	for i := max(len(f.tallies)-few, 0); i < len(f.tallies); i++ {
		if known := &f.tallies[i]; known.Index == count.Index && known.From == count.From {
			known.Times += count.Times
			return
		}
	}
	f.tallies = append(f.tallies, count)
}

func (w *wave) restore(from *path, registers []int64) {
	for i, register := range w.live {
		registers[register] = from.registers[i]
	}
}

// capture makes a state a path that waits at pc, or adds p to an equal one.
// It gives the memory that this took in a wave that has outgrown what frames use again.
func (f *frame) capture(s *state.State, pc int, from int32, p float64, result int64) (bytes int64) {
	w := f.waveAt(pc)
	start := len(w.values)
	for _, register := range w.live {
		w.values = append(w.values, f.registers[register])
	}
	w.values = f.appendWrites(w.values, s)
	s.Combine()

	hash := hashAll(state.Hash(0, result), w.values[start:])
	for i := range s.Pending {
		hash += s.Pending[i].Hash()
	}
	split := start + len(w.live)
	registers, writes := w.values[start:split], w.values[split:]
	for ; ; hash++ { // a path that differs from one with its hash takes the next
		at, isNew := w.hashes.add(hash)
		if isNew {
			break
		}
		known := &w.paths[at]
		if known.result == result && slices.Equal(known.registers, registers) && slices.Equal(known.Writes, writes) &&
			slices.Equal(known.pending, s.Pending) {
			f.join(known, from, p)
			w.values = w.values[:start]
			return 0
		}
	}
	w.pending, w.paths = append(w.pending, s.Pending...), append(w.paths, path{})
	added := &w.paths[len(w.paths)-1]
	added.From, added.P, added.result, added.hash = from, p, result, hash
	added.registers, added.Writes, added.pending = registers, writes, w.pending[len(w.pending)-len(s.Pending):]
	const largeWave = 1 << 13
	if len(w.paths) < largeWave {
		return 0
	}
	return int64(pathBytes+8*(len(w.values)-start)+writeBytes*len(s.Pending)) * 4 // a growing list is copied, and is not all used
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
