package enumerate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Goal is shown the Machine at the end of a path. If that will do, it gives any totals that are needed from there on.
type Goal func() (totals []int64, reached bool)

// Witness finds the totals, in the order of the rolls, that take a stage to a goal or, with orFault, to an error
// in the rules. The Machine is left as it was found.
func (s *Space) Witness(stage vm.Stage, goal Goal, orFault bool) (totals []int64, found bool) {
	return s.witness(stage, func(int64) ([]int64, bool) { return goal() }, orFault)
}

// Recover makes a Space usable after an error, with a new budget. A state must then be loaded.
func (s *Space) Recover(budget Budget) {
	s.budget, s.work, s.checkAt, s.depth, s.tracker.Epoch = budget, 0, 0, 0, 0
}

// A quest is a depth-first search of one procedure.
type quest struct {
	*enumerator
	tried   *frame // the paths that have come to each stop
	goal    func(result int64) ([]int64, bool)
	orFault bool
}

func (e *enumerator) witness(stage vm.Stage, goal func(result int64) ([]int64, bool), orFault bool) ([]int64, bool) {
	q := quest{e, &frame{proc: stage.Proc, base: len(e.m.Journal)}, goal, orFault}
	registers := make([]int64, stage.Proc.Registers())
	copy(registers, stage.Args)
	e.m.Pending = e.m.Pending[:0]
	totals, found := q.from(vm.Start, registers)
	e.m.Rewind(q.tried.base)
	e.m.Pending = e.m.Pending[:0]
	return totals, found
}

// faults reports whether step meets an error in the rules.
func (e *enumerator) faults(step func()) bool {
	depth, mark := e.depth, len(e.m.Journal)
	err := e.m.Try(step)
	if errors.Is(err, ErrTooLarge) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		vm.Abort(err)
	}
	if err != nil {
		e.depth, e.tracker.Epoch = depth, 0
		e.m.Rewind(mark)
	}
	return err != nil
}

func (q quest) from(after int, registers []int64) ([]int64, bool) {
	m, f := q.m, q.tried
	q.spend(1)
	var result int64
	var at int
	var stopped bool
	if q.faults(func() { result, at, stopped = m.Resume(f.proc, after, registers) }) {
		return nil, q.orFault
	}
	if !stopped {
		return q.goal(result)
	}
	f.registers = registers
	known := len(f.waveAt(at).paths)
	if f.capture(m, at, 1, 0); len(f.waveAt(at).paths) == known {
		return nil, false
	}
	return q.fork(at, registers)
}

func (q quest) fork(at int, registers []int64) ([]int64, bool) {
	m := q.m
	pending, mark := slices.Clone(m.Pending), len(m.Journal)
	stop := m.StopAt(q.tried.proc, at, registers)
	var possible *effects
	if q.faults(func() { possible = q.effectsOf(stop) }) {
		if !q.orFault {
			return nil, false
		}
		return q.witness(stop.Call, func(int64) ([]int64, bool) { return nil, false }, true)
	}
	// The likeliest come first, so that the dice look like those of a real fight.
	for _, o := range slices.SortedStableFunc(slices.Values(possible.outcomes), likelier) {
		q.apply(o.writes)
		m.Pending = append(append(m.Pending[:0], pending...), o.pending...)
		onward := slices.Clone(registers)
		onward[stop.Register] = o.result
		rest, found := q.from(at, onward)
		if m.Rewind(mark); found {
			return slices.Concat(q.totalsFor(stop, o), rest), true
		}
	}
	return nil, false
}

func likelier(a, b outcome) int { return cmp.Compare(b.p, a.p) }

// totalsFor gives the totals with which a stop has one of its outcomes.
func (e *enumerator) totalsFor(stop vm.Stop, o outcome) []int64 {
	if stop.Call.Proc == nil {
		if stop.Dice.Parts().Count == 0 {
			return nil
		}
		return []int64{o.result}
	}
	call := &frame{base: len(e.m.Journal)}
	totals, _ := e.witness(stop.Call, func(result int64) ([]int64, bool) {
		e.m.Tidy()
		return nil, result == o.result && slices.Equal(call.appendWrites(nil, e.m), o.writes) && slices.Equal(e.m.Pending, o.pending)
	}, false)
	return totals
}
