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
}

// A wave is the paths that are suspended at one stop: a roll, a choice or a call that may have several results.
// Resuming the earliest stop first lets most equal paths be merged.
type wave struct {
	pc      int
	live    []int32
	paths   []path
	byHash  map[uint64]int32 // only for a large wave
	values  []int64          // holds the paths' registers and writes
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
	w.paths, w.byHash, w.values, w.pending = w.paths[:0], nil, w.values[:0], w.pending[:0]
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

	hash := uint64(result)
	for _, v := range w.values[start:] {
		hash = state.Mix(hash+1) ^ uint64(v)
	}
	for i := range s.Pending {
		hash = state.Mix(hash+1) ^ s.Pending[i].Hash()
	}
	split := start + len(w.live)
	candidate := path{Outcome{from, p, w.values[split:], result, s.Pending}, false, w.values[start:split], hash}
	if same := w.find(&candidate); same != nil {
		f.join(same, from, p)
		w.values = w.values[:start]
		return 0
	}
	w.pending = append(w.pending, s.Pending...)
	candidate.pending = w.pending[len(w.pending)-len(s.Pending):]
	if w.byHash != nil {
		w.byHash[hash] = int32(len(w.paths))
	}
	const largeWave = 1 << 13
	w.paths = append(w.paths, candidate)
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

// find gives the path that equals p. If two differ but hash alike it may miss one, which only costs time.
func (w *wave) find(p *path) *path {
	const few = 24
	if w.byHash == nil && len(w.paths) > few {
		w.byHash = map[uint64]int32{}
		for i := range w.paths {
			w.byHash[w.paths[i].hash] = int32(i)
		}
	}
	candidates := w.paths
	if w.byHash != nil {
		i, ok := w.byHash[p.hash]
		if !ok {
			return nil
		}
		candidates = w.paths[i : i+1]
	}
	for i := range candidates {
		q := &candidates[i]
		if q.hash == p.hash && q.result == p.result && slices.Equal(q.registers, p.registers) &&
			slices.Equal(q.Writes, p.Writes) && slices.Equal(q.pending, p.pending) {
			return q
		}
	}
	return nil
}
