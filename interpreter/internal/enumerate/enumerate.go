// Package enumerate finds every result of a step, with its probability.
//
// It runs the same code as play does, forking at each roll. Paths that reach a fork with the same live
// registers and the same writes are merged, and what a call can do is remembered by the cells that it read.
package enumerate

import (
	"context"
	"errors"
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// ErrTooLarge stops an enumeration that has passed its Budget.
var ErrTooLarge = errors.New("there are too many possibilities to follow them all")

// A Budget bounds an enumeration. A unit of work is about one path from a roll to the next.
type Budget struct{ Work, Bytes int64 }

type enumerator struct {
	m      *compile.Runtime
	reads  *state.ReadLog
	epochs uint32
	frames []*frame
	depth  int

	memos     map[*vm.Proc]*tree
	memoBytes int64
	dice      map[value.Dice]*effects
	listed    []uint32 // scratch for finding a list's first mention of each cell

	ctx        context.Context
	budget     Budget
	work       int64
	checkAt    int64
	otherBytes func() int64
}

// An outcome is one thing that a roll or a call can do.
type outcome struct {
	p       float64
	result  int64
	writes  []int64 // address, value, address, value…
	pending []state.Pending
}

// effects are all that a roll or a call can do.
type effects struct {
	outcomes []outcome
	tallies  []Edge
}

// explore runs a call down every path. With a sink, it is called at the end of each with the machine in that
// state. Without one, the paths are gathered in the frame's last wave. The machine is left as it was found.
func (e *enumerator) explore(call vm.Call, sink func(p float64)) *frame {
	f := e.enter(call, sink)
	e.m.State.Pending = e.m.State.Pending[:0]
	e.advance(f, vm.Start, 1)
	e.m.State.Rewind(f.base)
	for w := f.nextWave(); w != nil; w = f.nextWave() {
		for i := range w.paths {
			e.fork(f, w, &w.paths[i])
		}
		f.recycle(w)
	}
	e.m.State.Pending = e.m.State.Pending[:0]
	e.depth--
	return f
}

// fork carries a path on past its stop, once for each thing that can happen there.
func (e *enumerator) fork(f *frame, w *wave, from *path) {
	m := e.m
	e.apply(from.writes)
	w.restore(from, f.registers)
	stop := m.StopAt(f.body, w.pc, f.registers)
	possible := e.effectsOf(stop)
	for _, tally := range possible.tallies {
		f.tally(Edge{tally.To, from.p * tally.P})
	}
	mark := len(m.State.Journal)
	for i := range possible.outcomes {
		o := &possible.outcomes[i]
		e.apply(o.writes)
		m.State.Pending = append(append(m.State.Pending[:0], from.pending...), o.pending...)
		w.restore(from, f.registers)
		f.registers[stop.Register] = o.result
		e.advance(f, w.pc, from.p*o.p)
		m.State.Rewind(mark)
	}
	m.State.Rewind(f.base)
}

func (e *enumerator) apply(writes []int64) {
	for i := 0; i < len(writes); i += 2 {
		e.m.State.Write(int(writes[i]), writes[i+1])
	}
}

// advance runs one path to its next stop, or to its end.
func (e *enumerator) advance(f *frame, after int, p float64) {
	m := e.m
	m.Refill()
	size := int64(len(m.State.Pending))
	result, at, stopped := m.Resume(f.body, after, f.registers)
	for _, index := range m.Tallies {
		f.tally(Edge{^index, p})
	}
	m.Tallies = m.Tallies[:0]
	const operationsInUnit, readsInUnit, writesInUnit, bytesInUnit, effortInUnit = 64, 8, 6, 16, 1024
	running := max(e.reads.Count/readsInUnit, m.Effort/effortInUnit)
	e.spend(1 + m.Spent()/operationsInUnit + running + (size+int64(len(m.State.Journal)-f.base))/writesInUnit)
	e.reads.Count, m.Effort = e.reads.Count%readsInUnit, 0
	switch {
	case stopped:
		e.spend(f.capture(&m.State, at, p, 0) / bytesInUnit)
	case f.sink != nil:
		f.sink(p)
	default:
		e.spend(f.capture(&m.State, finished, p, result) / bytesInUnit)
	}
}

// finished is where paths wait that have returned.
const finished = math.MaxInt32

func (e *enumerator) spend(work int64) {
	e.work += work
	if e.work < e.checkAt {
		return
	}
	const interval = 1 << 13
	e.checkAt = e.work + interval
	if err := e.ctx.Err(); err != nil {
		fault.Abort(err)
	}
	bytes := e.memoBytes + e.otherBytes()
	for _, f := range e.frames {
		bytes += f.bytes()
	}
	if e.work > e.budget.Work || bytes > e.budget.Bytes {
		fault.Abort(ErrTooLarge)
	}
}

func (e *enumerator) effectsOf(stop vm.Stop) *effects {
	if stop.Call.Proc != nil {
		return e.effectsOfCall(stop.Call)
	}
	if stop.Pool != nil {
		return e.effectsOfPool(stop)
	}
	known := e.dice[stop.Dice]
	if known == nil {
		totals, listed := stop.Dice.Totals()
		if !listed {
			fault.Abort(ErrTooLarge)
		}
		known = &effects{outcomes: make([]outcome, len(totals))}
		for i, total := range totals {
			known.outcomes[i] = outcome{p: total.P, result: total.Value}
		}
		e.dice[stop.Dice] = known
		e.memoBytes += int64(len(totals)) * outcomeBytes
		e.spend(int64(len(totals)) * (1 + stop.Dice.Count()))
	}
	return known
}
