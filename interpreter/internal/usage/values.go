package usage

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// mayBe reports whether a condition can have a value in this fight. An absent one is true.
func (u *Usage) mayBe(condition *program.Expr, want bool) bool {
	if condition == nil {
		return want
	}
	args := condition.Args
	switch condition.Op {
	case program.Not:
		return u.mayBe(args[0], !want)
	case program.And, program.Or:
		if want == (condition.Op == program.And) {
			return u.mayBe(args[0], want) && u.mayBe(args[1], want)
		}
		return u.mayBe(args[0], want) || u.mayBe(args[1], want)
	case program.Equal, program.NotEqual, program.Less, program.LessEqual, program.Greater, program.GreaterEqual:
		return u.mayCompare(condition.Op, args[0], args[1], want)
	case program.In:
		return !want || slices.ContainsFunc(args[1:], func(e *program.Expr) bool { return u.mayCompare(program.Equal, args[0], e, true) })
	default:
		if condition.Op == program.Call && isPlain(condition.Function) {
			return u.mayBe(condition.Function.Result, want)
		}
		values := u.values(condition)
		return values == nil || slices.ContainsFunc(values, func(v int64) bool { return v != 0 == want })
	}
}

// isPlain reports whether a function is a single expression.
func isPlain(f *program.Function) bool {
	return (f.Kind == program.Threshold || f.Kind == program.Define) && len(f.Body) == 0
}

func (u *Usage) mayCompare(op program.Op, left, right *program.Expr, want bool) bool {
	xs, ys := u.values(left), u.values(right)
	if xs == nil || ys == nil || left.Type.Kind == program.Fraction {
		return true
	}
	holdsAt := map[program.Op][]int{
		program.Equal: {0}, program.NotEqual: {-1, 1}, program.Less: {-1}, program.LessEqual: {-1, 0},
		program.Greater: {1}, program.GreaterEqual: {0, 1},
	}[op]
	return slices.ContainsFunc(xs, func(x int64) bool {
		return slices.ContainsFunc(ys, func(y int64) bool { return slices.Contains(holdsAt, cmp.Compare(x, y)) == want })
	})
}

// values lists all that some expressions can be in this fight, or gives nil if that isn't plain to see.
func (u *Usage) values(exprs ...*program.Expr) (values []int64) {
	for _, e := range exprs {
		var own []int64
		switch {
		case e == nil:
			continue
		case e.Op == program.Const:
			own = []int64{e.Value}
		case e.Op == program.Local:
			own = u.values(u.options[e.Var]...)
		case e.Op == program.Read:
			own = u.fieldValues(e.Field)
		case e.Op == program.Call && isPlain(e.Function):
			own = u.values(e.Function.Result)
		case e.Op == program.Call && e.Function.Kind == program.Choice && e.Function.Type.Kind != program.Int && len(u.answers[e.Function]) == 0:
			own = u.values(e.Function.Result)
		}
		if own == nil {
			return nil
		}
		values = append(values, own...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// fieldValues is values for a stat, or for a state that nothing assigns to.
func (u *Usage) fieldValues(field *program.Field) []int64 {
	if u.assigned[field] || field.Relation != nil {
		return nil
	}
	if len(field.Owners) != 1 {
		return u.cellValues(field)
	}
	sources := []*program.Expr{field.Default}
	for _, entrant := range u.Start.Entrants {
		for _, setting := range entrant.Values {
			if setting.Field == field {
				sources = append(sources, setting.Value)
			}
		}
	}
	return u.values(sources...)
}

// cellValues is fieldValues for shared state or a stat of a pair, which are on nobody's sheet.
func (u *Usage) cellValues(field *program.Field) []int64 {
	s := &u.Start.State
	id := s.Layout.Fields[field].ID
	return slices.Compact(slices.Sorted(slices.Values(s.Cells[s.Bases[id]:s.Bases[id+1]])))
}
