package game

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Watched finds the fields whose changes have consequences at once: those that a default, a range, the turn order,
// a change rule, a defeat or an invariant reads. Any other stat matters only as it is read, or to a while condition.
func Watched(l *state.Layout) map[*program.Field]bool {
	p, watched := l.Program, map[*program.Field]bool{}
	v := program.Reach(func(e *program.Expr) { watched[e.Field] = true })
	for f := range l.Fields {
		v.Exprs(f.Default, f.Range.Min, f.Range.Max)
	}
	v.Exprs(p.Play.Order...)
	v.Triggers(p.Play.Change)
	for _, f := range slices.Concat(l.Defeats, p.Invariants) {
		v.Function(f)
	}
	return watched
}

// Retest leaves the fight Unsettled if a while condition of a relation no longer holds, and reports whether that is so.
func (e Editor) Retest(relation *program.Relation) (failed bool) {
	e.Visit(e.Layout.Relations[relation], func(c state.Cell, _ int64) {
		first, second := int64(c.Who[0]), int64(c.Who[1])
		for _, condition := range relation.While {
			failed = failed || e.fight.Evaluate(condition, relation.Params[:], first, second) == 0 ||
				relation.Mutual && e.fight.Evaluate(condition, relation.Params[:], second, first) == 0
		}
	})
	if failed {
		e.Write(state.Unsettled, 1)
	}
	return failed
}

// Vet refuses a value from the host that is outside the range of a cell's field.
func (e Editor) Vet(c state.Cell, v int64) {
	f := c.Plane.Field
	if low, high := e.Range(c); f.Type.Clamp(v, low, high) != v {
		fault.Fail(f.Span, "keep the bound function within this range, or widen it",
			"%s must be %s, and the host gives %s", e.Label(c), f.Type.FormatRange(low, high), f.Type.Format(v))
	}
}
