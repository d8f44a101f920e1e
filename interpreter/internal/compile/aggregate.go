package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An aggregate compiles an expression that ranges over everyone, or a pool. Its Args are a filter, a value and any pool.
type aggregate struct {
	*Builder
	e *program.Expr
}

// each compiles body for each die, or for each combatant who passes the filter. It may skip those for whom needed is false.
func (a aggregate) each(needed *program.Expr, body func()) {
	if a.e.OverPool() != nil {
		a.eachFace(func(asm.Operand) { body() })
		return
	}
	a.everyone(a.e.Var, a.e.Args[0], needed, a.workOf(a.e.Args[1]), body)
}

// find jumps to a label if the value equals want for some combatant or die.
func (a aggregate) find(want bool, found *asm.Label) {
	filter, needed := a.e.Args[0], a.e.Args[1]
	if !want {
		needed = nil
	} else if link := a.facts.LinkOf(needed, a.e.Var); link != nil && needed.Op == program.Related && !a.IsDuel() &&
		filter.Op == program.Const && filter.Value != 0 {
		a.JumpIf(a.Degree(link.Relation, link.Side, a.Value(link.Who)), true, found)
		return
	}
	a.each(needed, func() { a.branch(a.e.Args[1], want, found) })
}

func (a aggregate) sum() asm.Operand {
	if a.e.OverPool() != nil {
		return a.sumOverPool()
	}
	total, l := a.NewVariable(zero), narrowed(a.Builder, a.e.Var, true, a.e.Args...)
	a.Update(total, l.guard, func() asm.Operand { return a.addUp(l) })
	return total.Operand
}

func (a aggregate) addUp(l loop) asm.Operand {
	filter, term, total := a.e.Args[0], a.e.Args[1], a.NewVariable(zero)
	if a.Code.Unrolled() {
		l.laps.Link = nil // the total is folded from lap to lap, so only Update may skip one
	} else {
		a.Spill(total)
		total.Interval = asm.Anything
	}
	work := a.workOf(term)
	l.each(a.workOf(filter), func(who asm.Operand, _ *asm.Label) {
		a.vars[a.e.Var] = who
		a.Update(total, func(skip *asm.Label) { a.unless(filter, skip) }, func() asm.Operand {
			a.Charge(work)
			return a.Plus(a.e.Type, total.Operand, a.Value(term))
		})
		if !a.Code.Unrolled() || total.InTemporary() {
			a.Spill(total)
		}
	})
	return total.Operand
}

// extreme is the Min or the Max of the values.
func (a aggregate) extreme(op program.Op) asm.Operand {
	best, found := a.Local(0, a.Code.BoundsOfType(a.e.Type)), a.Local(0, asm.Boolean)
	a.each(nil, func() {
		x := a.Value(a.e.Args[1])
		a.Assign(best, a.Either(func(first *asm.Label) { a.JumpIf(found, false, first) },
			func() asm.Operand { return a.Extreme(op, a.e.Type, best, x) }, func() asm.Operand { return x }))
		a.Assign(found, one)
	})
	a.needSomebody(found)
	return best
}

func (a aggregate) needSomebody(found asm.Operand) {
	span, nobody := a.e.Span, "nobody"
	if a.e.OverPool() != nil {
		nobody = "no die"
	}
	a.Assert(func(fine *asm.Label) { a.JumpIf(found, true, fine) }, func(*Runtime, []int64) {
		fault.Fail(span, "test with any(…) first", "%s fits the condition, so there is nothing to choose from", nobody)
	})
}

// pick goes through the candidates twice: to count them, and to find the one that was drawn.
func (a aggregate) pick() asm.Operand {
	count, playing := a.Local(0, asm.Between(0, limits.Combatants)), a.Code.Mode.Use == Playing
	candidates := func(body func()) { a.purely(func() { a.everyone(a.e.Var, a.e.Args[0], nil, 0, body) }) }
	if playing {
		a.Do(func(r *Runtime, _ []int64) { r.Candidates = r.Candidates[:0] })
	}
	candidates(func() {
		a.Assign(count, a.Add(count, one))
		if playing {
			a.Do(func(r *Runtime, v []int64) { r.Candidates = append(r.Candidates, int(v[0])) }, a.vars[a.e.Var])
		}
	})
	a.needSomebody(count)
	a.Assign(count, a.lot(count))
	drawn := a.NewJoin()
	candidates(func() {
		a.Assign(count, a.Sub(count, one))
		a.Block(func(later *asm.Label) {
			a.JumpIf(count, true, later)
			a.Arm(drawn, a.vars[a.e.Var])
		})
	})
	a.Arm(drawn, zero)
	a.vars[a.e.Var] = a.Joined(drawn)
	return a.Value(a.e.Args[1])
}

// declared counts a combatant's declarations that match a pattern.
func (b *Builder) declared(e *program.Expr) asm.Operand {
	pattern := e.Pattern
	// For each maneuver, which of its arguments each value of the pattern is matched with.
	positions := make([][]int, len(pattern.Maneuvers))
	for i, m := range pattern.Maneuvers {
		for target := range pattern.Targets {
			positions[i] = append(positions[i], 1+target)
		}
		for _, name := range pattern.Options {
			option := slices.IndexFunc(m.Options, func(o *program.Option) bool { return o.Name == name })
			positions[i] = append(positions[i], 1+len(m.Params)+option)
		}
	}
	return b.Native(asm.Between(0, limits.Cells), func(r *Runtime, v []int64) (count int64) {
		for _, d := range r.PlanOf(int(v[0])) {
			i := slices.Index(pattern.Maneuvers, d.Maneuver)
			if i >= 0 && slices.EqualFunc(positions[i], v[1:], func(at int, want int64) bool { return d.Args[at] == want }) {
				count++
			}
		}
		return count
	}, b.values(e.Args)...)
}
