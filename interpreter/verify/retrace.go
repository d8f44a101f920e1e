package verify

import (
	"errors"
	"math"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// retrace finds the actions and the dice that lead to a state, and from there to a fault if there is one.
// The search merged those away, so it takes about as much work again as that did in the states on the way.
func (s *search) retrace(state int32, fault *dsl.Diagnostic) (*route, error) {
	r, failing := &route{fault: fault, inTactic: s.inTactic && fault != nil}, s.trying
	s.space.Recover(enumerate.Budget{Work: math.MaxInt64, Bytes: 2 * limits.OddsBytes})
	err := s.fight.Try(func() {
		path := s.pathTo(state)
		for i, from := range path[:len(path)-1] {
			s.retraceEdge(r, from, path[i+1])
		}
	})
	if err != nil || fault == nil {
		return r, err
	}
	err = s.fight.Try(func() {
		s.space.Load(state)
		call := startAutomatic(s.fight)
		if call.Proc == nil {
			r.steps = append(r.steps, actionsOf(failing))
			if s.fight.InRounds() || len(failing) > 0 {
				call = begin(s.fight, failing)
			}
		}
		s.extend(r, call, -1)
	})
	if errors.As(err, new(*dsl.Diagnostic)) { // it is met as the actions are tested, before any roll
		err = nil
	}
	return r, err
}

func (s *search) retraceEdge(r *route, from, to int32) {
	s.space.Load(from)
	if !isDecision(s.fight) {
		s.extend(r, startAutomatic(s.fight), to)
		return
	}
	for step := range s.steps() {
		s.fight.Refill()
		if s.extend(r, begin(s.fight, step), to) {
			r.steps = append(r.steps, actionsOf(step))
			return
		}
		s.fight.State.Rewind(0)
	}
}

// extend adds to a route the totals that take a call to a state or, for a negative one, to a fault.
func (s *search) extend(r *route, call vm.Call, to int32) bool {
	if call.Proc == nil {
		return false
	}
	var goal enumerate.Goal
	goal = func() ([]int64, bool) {
		if !midRound(s.fight) {
			return nil, s.space.Intern() == to
		}
		if _, isNew := s.space.Add(&s.passing); isNew {
			return s.space.Witness(s.fight.Conclude(), goal, to < 0)
		}
		return nil, false
	}
	s.passing.Clear()
	totals, found := s.space.Witness(call, goal, to < 0)
	r.totals = append(r.totals, totals...)
	return found
}
