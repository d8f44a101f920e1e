// Package enumerate finds every result of a step, with its probability.
//
// It runs the same code as play does, forking at each roll. Paths that reach a fork with the same live
// registers and the same writes are merged, and what a call can do is memoized by the cells that it read.
// A Space numbers the states that these paths lead to, and joins steps into whole turns (turn.go).
// In code for best play it forks at each open choice too, and the results are then a game tree with its equal branches merged.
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
	fight  *compile.Runtime
	reads  *state.ReadLog
	epochs uint32 // how many the ReadLog has had
	frames []*frame
	depth  int // how many of the frames are in use

	memos      map[*vm.Proc]*tree
	memoBytes  int64
	dice       map[value.Dice]*Results
	listed     []uint32            // for each cell, the last epoch whose reads have been found to include it
	firstReads []int32             // scratch for an epoch's reads without repeats
	hashes     numbering           // scratch for merging landings
	effects    []uint64            // likewise
	salts      map[*vm.Proc]uint64 // a number for each concealed procedure

	script  []int64 // the results that the next rolls and choices must have
	breadth int     // if not 0, a wave of more paths is thinned

	ctx        context.Context
	budget     Budget
	work       int64
	checkAt    int64
	otherBytes func() int64
}

// explore runs a call down every path, and leaves the fight as it was found. The Results are valid until the next exploration
// at the same depth. Given a sink, it calls that at the end of each path, with the fight in that state, and lists no outcomes.
func (e *enumerator) explore(call vm.Call, sink func(p float64)) *Results {
	f := e.enter(call, sink)
	e.fight.State.Pending = e.fight.State.Pending[:0]
	e.advance(f, vm.Start, 0, 1)
	e.fight.State.Rewind(f.base)
	for w := f.nextWave(); w != nil; w = f.nextWave() {
		e.thin(f, w)
		for i := range w.paths {
			e.fork(f, w, &w.paths[i])
		}
		f.recycle(w)
	}
	e.fight.State.Pending = e.fight.State.Pending[:0]
	e.depth--
	if sink != nil {
		return &f.Results
	}
	e.thin(f, f.waves[0])
	return f.finish()
}

// fork carries a path on past its stop, once for each thing that can happen there.
func (e *enumerator) fork(f *frame, w *wave, from *Outcome) {
	r := e.fight
	e.apply(from.Writes)
	saved := w.savedBy(from.number)
	f.restore(w.live, saved)
	stop := r.StopAt(f.body, w.pc, f.registers)
	possible := e.resultsOf(stop)
	e.depth++ // the next frame may hold those results, so a sink that explores must leave it alone
	if len(possible.Links) > 0 && e.isRare(f, from.From) {
		possible = possible.byDefault()
	}
	g := graft{root: from.From, p: from.P}
	if len(possible.Links)+len(possible.Tallies) > 0 {
		g = f.graft(from, possible, e.salt(stop, w.hashes.hashes[from.number], w.pc))
	}
	mark, outcomes := len(r.State.Journal), possible.Outcomes
	if callee := stop.Call.Proc; callee != nil && len(outcomes) > 1 && callee.Body().Lands {
		f.landings = e.mergeLandings(f.landings[:0], possible)
		outcomes = f.landings
	}
	for i := range outcomes {
		o := &outcomes[i]
		e.apply(o.Writes)
		r.State.Pending = r.State.Pending[:0]
		if len(from.pending)+len(o.pending) > 0 {
			r.State.Pending = append(append(r.State.Pending, from.pending...), o.pending...)
		}
		f.restore(w.live, saved)
		f.registers[stop.Register] = o.result
		node, p := g.place(o.From, o.P)
		e.advance(f, w.pc, node, p)
		r.State.Rewind(mark)
	}
	e.depth--
	r.State.Rewind(f.base)
}

// salt returns a hash of what a chooser within a stop has seen on the way there. That is the whole path, unless the stop's call
// is concealed: then he knows only which call it is.
func (e *enumerator) salt(stop vm.Stop, path uint64, pc int) uint64 {
	callee := stop.Call.Proc
	if callee == nil || !callee.Body().Concealed {
		return state.Mix(path + uint64(pc) + 1)
	}
	if e.salts[callee] == 0 {
		e.salts[callee] = uint64(len(e.salts) + 1)
	}
	salt := state.Mix(e.salts[callee])
	for _, arg := range stop.Call.Args {
		salt = state.Mix(salt + uint64(arg))
	}
	return salt
}

func (e *enumerator) apply(writes []int64) {
	for i := 0; i < len(writes); i += 2 {
		if address, v := int(writes[i]), writes[i+1]; !e.fight.State.TryWrite(address, v) {
			e.fight.State.Write(address, v)
		}
	}
}

// advance runs a path from after an instruction to its next stop, or to its end. The path leaves a node with probability p.
func (e *enumerator) advance(f *frame, after int, node int32, p float64) {
	r := e.fight
	r.Refill()
	size := int64(len(r.State.Pending))
	result, at, stopped := r.Resume(f.body, after, f.registers)
	for _, index := range r.Tallies {
		f.tally(Tally{node, index, p})
	}
	r.Tallies = r.Tallies[:0]
	running := max(e.reads.Count/readsInUnit, r.Effort/effortInUnit)
	e.spend(1 + r.Spent()/operationsInUnit + running + (size+int64(len(r.State.Journal)-f.base))/writesInUnit)
	e.reads.Count, r.Effort = e.reads.Count%readsInUnit, 0
	switch {
	case stopped:
		e.spend(f.capture(&r.State, at, node, p, 0) / bytesInUnit)
	case f.sink != nil:
		f.sink(p)
	default:
		e.spend(f.capture(&r.State, finished, node, p, result) / bytesInUnit)
	}
}

// These are the exchange rates from each kind of work to units of the Budget.
const operationsInUnit, readsInUnit, writesInUnit, bytesInUnit, effortInUnit, mergesInUnit = 64, 8, 6, 16, 1024, 8

// finished is the position of the paths that have returned, which sorts after every instruction.
const finished = math.MaxInt32

func (e *enumerator) spend(work int64) {
	e.work += work
	if e.work >= e.checkAt {
		e.checkBudget()
	}
}

// checkBudget aborts if the context has ended, or the Budget is passed.
func (e *enumerator) checkBudget() {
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

// resultsOf returns what can happen at a stop. The results are valid for as long as those of explore are.
func (e *enumerator) resultsOf(stop vm.Stop) *Results {
	switch {
	case stop.Call.Proc != nil:
		return e.resultsOfCall(stop.Call)
	case len(e.script) > 0 && (stop.Offer != nil || stop.Dice.Count() > 0):
		result := e.script[0]
		e.script = e.script[1:]
		return certain(result)
	case stop.Offer != nil:
		return offered(stop.Offer)
	case stop.Site != nil:
		return e.classesOf(stop)
	}
	known := e.dice[stop.Dice]
	if known == nil {
		totals, listed := stop.Dice.Totals()
		if !listed {
			fault.Abort(ErrTooLarge)
		}
		known = &Results{Outcomes: make([]Outcome, len(totals))}
		for i, total := range totals {
			known.Outcomes[i] = Outcome{P: total.P, result: total.Value}
		}
		e.dice[stop.Dice] = known
		e.memoBytes += int64(len(totals)) * outcomeBytes
		e.spend(int64(len(totals)) * (1 + stop.Dice.Count()))
	}
	return known
}
