package check

import (
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// settled is the value of a condition that is the same in every fight. Thresholds are left open, since they are there to be changed.
func settled(e *program.Expr) (holds, known bool) {
	switch e.Op {
	case program.Const:
		return e.Value != 0, true
	case program.Not:
		holds, known = settled(e.Args[0])
		return !holds, known
	case program.And, program.Or:
		decisive := e.Op == program.Or
		left, leftKnown := settled(e.Args[0])
		right, rightKnown := settled(e.Args[1])
		if leftKnown && left == decisive || rightKnown && right == decisive {
			return decisive, true
		}
		return !decisive, leftKnown && rightKnown
	}
	if accepts, compares := comparisons[e.Op]; compares && isConstant(e.Args[0]) && isConstant(e.Args[1]) {
		return accepts[compareConstants(e.Args[0], e.Args[1])+1], true
	}
	return false, false
}

// comparisons say whether each accepts a left side that is less, equal and greater.
var comparisons = map[program.Op][3]bool{
	program.Less: {true, false, false}, program.LessEqual: {true, true, false}, program.Equal: {false, true, false},
	program.Greater: {false, false, true}, program.GreaterEqual: {false, true, true}, program.NotEqual: {true, false, true},
}

type interval struct{ low, high int64 }

// remaining is what the outcomes so far have left for those below: for each whole number that they compared, a range.
type remaining struct {
	nothing bool
	ranges  map[*program.Var]interval
}

// take reports whether an outcome's condition can hold, and rules it out for those that follow.
func (r *remaining) take(condition *program.Expr) bool {
	if r.nothing || condition == nil {
		return !r.nothing
	}
	if holds, known := settled(condition); known {
		r.nothing = holds
		return true // one that never holds has a warning of its own
	}
	possible := r.allows(condition)
	if v, wanted, simple := asInterval(condition); simple {
		switch left := r.rangeOf(v); {
		case wanted.low <= left.low && wanted.high >= left.high:
			r.nothing = true
		case wanted.low <= left.low:
			r.ranges[v] = interval{max(left.low, wanted.high+1), left.high}
		case wanted.high >= left.high:
			r.ranges[v] = interval{left.low, min(left.high, wanted.low-1)}
		}
	}
	return possible
}

func (r *remaining) allows(condition *program.Expr) bool {
	if condition.Op == program.And {
		return r.allows(condition.Args[0]) && r.allows(condition.Args[1])
	}
	v, wanted, simple := asInterval(condition)
	return !simple || wanted.low <= r.rangeOf(v).high && wanted.high >= r.rangeOf(v).low
}

func (r *remaining) rangeOf(v *program.Var) interval {
	if left, narrowed := r.ranges[v]; narrowed {
		return left
	}
	return interval{math.MinInt64, math.MaxInt64}
}

// asInterval reads a comparison of a named whole number with a written one, or with a threshold as it stands.
func asInterval(e *program.Expr) (*program.Var, interval, bool) {
	accepts, compares := comparisons[e.Op]
	if !compares || e.Op == program.NotEqual || e.Args[0].Op != program.Local || e.Args[0].Type != intType {
		return nil, interval{}, false
	}
	bound := e.Args[1]
	if bound.Op == program.Call && bound.Function.Kind == program.Threshold {
		bound = bound.Function.Result
	}
	if !isConstant(bound) || max(bound.Value, -bound.Value) == math.MaxInt64 {
		return nil, interval{}, false
	}
	wanted := interval{bound.Value, bound.Value}
	switch e.Op {
	case program.Less:
		wanted.high--
	case program.Greater:
		wanted.low++
	}
	if accepts[0] {
		wanted.low = math.MinInt64
	}
	if accepts[2] {
		wanted.high = math.MaxInt64
	}
	return e.Args[0].Var, wanted, true
}
