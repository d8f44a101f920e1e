package enumerate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Goal is shown the Fight at the end of a path. If that will do, it gives any totals that are needed from there on.
type Goal func() (totals []int64, reached bool)

// Witness finds the totals, in the order of the rolls and with a pool as its faces, that take a call to a goal or, with orFault, to
// an error in the rules. The Fight is left as it was found.
func (s *Space) Witness(call vm.Call, goal Goal, orFault bool) (totals []int64, found bool) {
	return s.witness(call, func(int64) ([]int64, bool) { return goal() }, orFault)
}

// Recover makes a Space usable after an error, with a new budget. A state must then be loaded.
func (s *Space) Recover(budget Budget) {
	s.budget, s.work, s.checkAt, s.depth, s.waypoints = budget, 0, 0, 0, waypoints{}
	s.fight.State.LogReads(0)
}

// A witnessSearch is a depth-first search of one procedure.
type witnessSearch struct {
	*enumerator
	tried   *frame // the paths that have come to each stop
	goal    func(result int64) ([]int64, bool)
	orFault bool
}

func (e *enumerator) witness(call vm.Call, goal func(result int64) ([]int64, bool), orFault bool) ([]int64, bool) {
	q := witnessSearch{e, &frame{body: call.Proc.Body(), base: len(e.fight.State.Journal)}, goal, orFault}
	registers := make([]int64, call.Proc.Body().Registers)
	copy(registers, call.Args)
	e.fight.State.Pending = e.fight.State.Pending[:0]
	totals, found := q.from(vm.Start, registers)
	e.fight.State.Rewind(q.tried.base)
	e.fight.State.Pending = e.fight.State.Pending[:0]
	return totals, found
}

// faults reports whether step meets an error in the rules.
func (e *enumerator) faults(step func()) bool {
	depth, mark := e.depth, len(e.fight.State.Journal)
	err := e.fight.Try(step)
	if errors.Is(err, ErrTooLarge) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		fault.Abort(err)
	}
	if err != nil {
		e.depth = depth
		e.fight.State.LogReads(0)
		e.fight.State.Rewind(mark)
	}
	return err != nil
}

func (q witnessSearch) from(after int, registers []int64) ([]int64, bool) {
	r, f := q.fight, q.tried
	q.spend(1)
	var result int64
	var at int
	var stopped bool
	if q.faults(func() { result, at, stopped = r.Resume(f.body, after, registers) }) {
		return nil, q.orFault
	}
	if !stopped {
		return q.goal(result)
	}
	f.registers = registers
	known := len(f.waveAt(at).paths)
	f.capture(&r.State, at, 0, 1, 0)
	if len(f.waveAt(at).paths) == known {
		return nil, false
	}
	return q.fork(at, registers)
}

func (q witnessSearch) fork(at int, registers []int64) ([]int64, bool) {
	r := q.fight
	pending, mark := slices.Clone(r.State.Pending), len(r.State.Journal)
	stop := r.StopAt(q.tried.body, at, registers)
	var possible *Results
	if q.faults(func() { possible, _ = q.resultsOf(stop).clone() }) {
		if !q.orFault {
			return nil, false
		}
		return q.witness(stop.Call, func(int64) ([]int64, bool) { return nil, false }, true)
	}
	// The likeliest come first, so that the dice look like those of a real fight.
	for _, o := range slices.SortedStableFunc(slices.Values(possible.Outcomes), likelier) {
		q.apply(o.Writes)
		r.State.Pending = append(append(r.State.Pending[:0], pending...), o.pending...)
		onward := slices.Clone(registers)
		onward[stop.Register] = o.result
		rest, found := q.from(at, onward)
		r.State.Rewind(mark)
		if found {
			return slices.Concat(q.totalsFor(stop, o), rest), true
		}
	}
	return nil, false
}

func likelier(a, b Outcome) int { return cmp.Compare(b.P, a.P) }

// totalsFor gives the totals with which a stop has one of its outcomes.
func (e *enumerator) totalsFor(stop vm.Stop, o Outcome) []int64 {
	if stop.Call.Proc == nil {
		return e.totalsOfRoll(stop, o.result)
	}
	callee := &frame{base: len(e.fight.State.Journal)}
	totals, _ := e.witness(stop.Call, func(result int64) ([]int64, bool) {
		e.fight.State.Combine()
		writes := callee.appendWrites(nil, &e.fight.State)
		return nil, result == o.result && slices.Equal(writes, o.Writes) && slices.Equal(e.fight.State.Pending, o.pending)
	}, false)
	return totals
}
