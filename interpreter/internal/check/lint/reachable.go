package lint

import (
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// constantCondition folds a condition that is the same in every fight. Thresholds count as unknown, since house rules change them.
func constantCondition(e *program.Expr) (holds, known bool) {
	switch e.Op {
	case program.Const:
		return e.Value != 0, true
	case program.Not:
		holds, known = constantCondition(e.Args[0])
		return !holds, known
	case program.And, program.Or:
		decisive := e.Op == program.Or
		left, leftKnown := constantCondition(e.Args[0])
		right, rightKnown := constantCondition(e.Args[1])
		if leftKnown && left == decisive || rightKnown && right == decisive {
			return decisive, true
		}
		return !decisive, leftKnown && rightKnown
	default:
		accepts, compares := comparisons[e.Op]
		if !compares || !types.IsConst(e.Args[0]) || !types.IsConst(e.Args[1]) {
			return false, false
		}
		return accepts[e.Args[0].Type.Compare(e.Args[0].Value, e.Args[1].Value)+1], true
	}
}

// comparisons say whether each accepts a left side that is less, equal and greater.
var comparisons = map[program.Op][3]bool{
	program.Less: {true, false, false}, program.LessEqual: {true, true, false}, program.Equal: {false, true, false},
	program.Greater: {false, false, true}, program.GreaterEqual: {false, true, true}, program.NotEqual: {true, false, true},
}

type interval struct{ low, high int64 }

// untaken is the cases that a maneuver's outcomes so far have not taken: an interval for each int variable that they compare.
type untaken struct {
	nothing bool
	ranges  map[*program.Var]interval
}

// take reports whether an outcome's condition can hold, and rules it out for those that follow.
func (r *untaken) take(condition *program.Expr) bool {
	if r.nothing || condition == nil {
		return !r.nothing
	}
	if holds, known := constantCondition(condition); known {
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

func (r *untaken) allows(condition *program.Expr) bool {
	if condition.Op == program.And {
		return r.allows(condition.Args[0]) && r.allows(condition.Args[1])
	}
	v, wanted, simple := asInterval(condition)
	return !simple || wanted.low <= r.rangeOf(v).high && wanted.high >= r.rangeOf(v).low
}

func (r *untaken) rangeOf(v *program.Var) interval {
	if left, narrowed := r.ranges[v]; narrowed {
		return left
	}
	return interval{math.MinInt64, math.MaxInt64}
}

// asInterval converts a comparison of an int variable with a literal, or with a threshold's present value, to the interval where it holds.
func asInterval(e *program.Expr) (*program.Var, interval, bool) {
	accepts, compares := comparisons[e.Op]
	if !compares || e.Op == program.NotEqual || e.Args[0].Op != program.Local || e.Args[0].Type != types.Int {
		return nil, interval{}, false
	}
	bound := e.Args[1]
	if bound.Op == program.Call && bound.Function.Kind == program.Threshold {
		bound = bound.Function.Result
	}
	if !types.IsConst(bound) || max(bound.Value, -bound.Value) == math.MaxInt64 {
		return nil, interval{}, false
	}
	wanted := interval{bound.Value, bound.Value}
	switch e.Op {
	case program.Less:
		wanted.high--
	case program.Greater:
		wanted.low++
	default: // the bound itself is included
	}
	if accepts[0] {
		wanted.low = math.MinInt64
	}
	if accepts[2] {
		wanted.high = math.MaxInt64
	}
	return e.Args[0].Var, wanted, true
}
