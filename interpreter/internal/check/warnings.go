package check

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Warnings point out what can have no effect. Each call checks the rules again.
func (k *Checked) Warnings() dsl.Diagnostics {
	if k.Program == nil {
		return nil
	}
	c, found := k.surveyed()
	w := &warner{survey: found}
	for _, sym := range c.ordered {
		switch {
		case sym.field != nil && !sym.field.Stat && !w.set[sym.field]:
			w.warn(sym.head.Name.Span, "no rule changes %s", title(sym.head)).
				WithHint("set it in an outcome, an effect or a rule; if it only comes from the sheet, make it a stat")
		case sym.relation != nil:
			w.relation(sym)
		case sym.function != nil:
			w.function(sym.function)
		case sym.head.Keyword == "family" && len(sym.maneuver.members) == 0 && sym.head.Doc == "":
			w.warn(sym.head.Name.Span, "no maneuver is of %s", title(sym.head)).WithHint(`add "is %s" to one, or remove it`, sym.head.Name.Text)
		case sym.event != nil || sym.stacking != nil:
			w.unused(sym.head)
		}
	}
	w.maneuvers(c)
	w.neverTrue()
	return w.list.Sorted()
}

type warner struct {
	*survey
	list dsl.Diagnostics
}

func (w *warner) warn(span dsl.Span, format string, args ...any) *dsl.Diagnostic {
	d := dsl.Errorf(span, format, args...)
	d.Warning, w.list = true, append(w.list, d)
	return d
}

// unused warns of a declaration if nothing uses it, and reports whether it did.
func (w *warner) unused(head *dsl.Head) bool {
	if w.used[head.Name.Span] {
		return false
	}
	d := w.warn(head.Name.Span, "nothing uses %s", title(head)).WithHint("use it, or remove it")
	if head.Keyword == "score" || head.Keyword == "define" || head.Keyword == "effect" {
		d.WithHint("use it or remove it; if it is there for the GM or a host, say so in a comment above it")
	}
	return true
}

func (w *warner) relation(sym *symbol) {
	r := sym.relation
	if !w.set[r.Relation] {
		w.warn(sym.head.Name.Span, "no rule starts %s", title(sym.head)).
			WithHint("write start %s in an outcome, an effect or a rule", signature(r.Name, r.Params[:]))
		return
	}
	for _, f := range r.Fields {
		if !w.set[f] && isConstant(f.Default) {
			w.warn(r.fields[f.Name].head.Name.Span, "no rule sets field %s of %s", f.Name, title(sym.head)).
				WithHint(`give it a value with "start … with" or an assignment, or make it a threshold`)
		}
	}
}

func (w *warner) function(f *function) {
	switch f.Kind {
	case program.Defeat, program.Invariant:
		return
	case program.Define, program.Score, program.Effect:
		if f.Doc != "" { // it may be there for the GM or a host
			return
		}
	}
	if w.unused(f.head) {
		for _, m := range f.modifiers {
			w.idleModifier(m, f.Name)
		}
	}
}

func (w *warner) idleModifier(m *modifier, score string) {
	w.warn(m.decl.Name.Span, "modifier %s changes score %s, which nothing reads", m.Name, score).WithHint("put it on a score that a roll is made against")
}

// maneuvers warns of a part only if it is idle in every maneuver that has it, since a family's part is written once.
func (w *warner) maneuvers(c *checker) {
	reached := map[dsl.Span]bool{}
	var doubtful []*dsl.Head
	for _, checked := range c.program.Maneuvers {
		m, left := c.symbols[checked.Name].maneuver, remaining{ranges: map[*program.Var]interval{}}
		for _, step := range m.Steps {
			head := m.byName[step.Name].Header()
			switch {
			case step.Kind == program.OutcomeStep && left.take(step.Value):
				reached[head.Name.Span] = true
			case step.Kind == program.OutcomeStep:
				doubtful = append(doubtful, head)
			case step.Kind == program.ScoreStep && !w.used[head.Name.Span]:
				for _, applied := range step.Modifiers {
					if mod := m.modifiers[step.Name]; slices.ContainsFunc(mod, func(own *modifier) bool { return own.Modifier == applied.Modifier }) {
						w.warn(c.symbols[applied.Name].head.Name.Span, "modifier %s changes score %s.%s, which nothing reads", applied.Name, m.Name, step.Name).
							WithHint("read the score in an outcome's condition or body")
					}
				}
			}
		}
	}
	for _, head := range doubtful {
		if !reached[head.Name.Span] {
			w.warn(head.Name.Span, "%s can never happen", title(head)).
				WithHint(`the first outcome whose condition holds is taken: change a condition, or place it "before" the one that takes its turn`)
		}
	}
}

func (w *warner) neverTrue() {
	for _, condition := range w.conditions {
		holds, known := settled(condition)
		if known && !holds {
			w.warn(condition.Span, "this condition is never true").WithHint("change it, or remove what it guards")
		}
	}
}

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
