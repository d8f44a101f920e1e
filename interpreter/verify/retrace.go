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
	r, failing := &route{fault: fault}, s.trying
	s.space.Recover(enumerate.Budget{Work: math.MaxInt64, Bytes: 2 * limits.OddsBytes})
	err := s.m.Try(func() {
		path := s.pathTo(state)
		for i, from := range path[:len(path)-1] {
			s.hop(r, from, path[i+1])
		}
	})
	if err != nil || fault == nil {
		return r, err
	}
	err = s.m.Try(func() {
		s.space.Load(state)
		stage := automatic(s.m)
		if stage.Proc == nil {
			r.steps = append(r.steps, actionsOf(failing))
			if inRounds(s.m) || len(failing) > 0 {
				stage = begin(s.m, failing)
			}
		}
		s.extend(r, stage, -1)
	})
	if errors.As(err, new(*dsl.Diagnostic)) { // it is met as the actions are tested, before any roll
		err = nil
	}
	return r, err
}

func (s *search) hop(r *route, from, to int32) {
	if s.space.Load(from); automatic(s.m).Proc != nil {
		s.extend(r, automatic(s.m), to)
		return
	}
	for step := range s.steps() {
		s.m.Refill()
		if s.extend(r, begin(s.m, step), to) {
			r.steps = append(r.steps, actionsOf(step))
			return
		}
		s.m.Rewind(0)
	}
}

// extend adds to a route the totals that take a stage to a state or, for a negative one, to a fault.
func (s *search) extend(r *route, stage vm.Stage, to int32) bool {
	if stage.Proc == nil {
		return false
	}
	var goal enumerate.Goal
	goal = func() ([]int64, bool) {
		switch {
		case !midRound(s.m):
			return nil, s.space.Intern() == to
		case s.space.Add(&s.passing):
			return s.space.Witness(s.m.Resolve(), goal, to < 0)
		}
		return nil, false
	}
	s.passing.Clear()
	totals, found := s.space.Witness(stage, goal, to < 0)
	r.totals = append(r.totals, totals...)
	return found
}
