package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// workOf is what one lap of a loop spends on some expressions.
func (b *Builder) workOf(exprs ...*program.Expr) int64 {
	if b.Code.Unrolled() {
		return 0
	}
	return b.facts.Survey.Exprs(exprs...).Work
}

// everyone compiles body, which costs work, with v bound to each combatant who passes a filter.
func (b *Builder) everyone(v *program.Var, filter *program.Expr, work int64, body func()) {
	b.Block(func(done *asm.Label) {
		loopGuard{b, v, done}.skipUnless(filter)
		b.combatants(b.workOf(filter), func(who asm.Operand, next *asm.Label) {
			b.vars[v] = who
			b.unless(filter, next)
			b.charge(work)
			body()
		})
	})
}

// An aggregate compiles an expression that ranges over everyone, or a pool. Its Args are a filter, a value and any pool.
type aggregate struct {
	*Builder
	e *program.Expr
}

func (a aggregate) each(body func()) {
	if a.e.OverPool() != nil {
		a.eachFace(func(asm.Operand) { body() })
		return
	}
	a.everyone(a.e.Var, a.e.Args[0], a.workOf(a.e.Args[1]), body)
}

// find goes to a label if the value is as wanted for somebody.
func (a aggregate) find(want bool, found *asm.Label) {
	a.Block(func(done *asm.Label) {
		if want && a.e.Args[0].Op == program.Const && a.e.OverPool() == nil {
			loopGuard{a.Builder, a.e.Var, done}.skipUnless(a.e.Args[1])
		}
		a.each(func() { a.branch(a.e.Args[1], want, found) })
	})
}

func (a aggregate) sum() asm.Operand {
	if a.e.OverPool() != nil {
		return a.sumOverPool()
	}
	total := a.NewVariable(zero)
	a.Update(total, func(done *asm.Label) { loopGuard{a.Builder, a.e.Var, done}.skipUnless(a.e.Args...) }, a.addUp)
	return total.Operand
}

func (a aggregate) addUp() asm.Operand {
	filter, term, total := a.e.Args[0], a.e.Args[1], a.NewVariable(zero)
	if !a.Code.Unrolled() {
		a.Spill(total)
		total.Interval = asm.Anything
	}
	work := a.workOf(term)
	a.combatants(a.workOf(filter), func(who asm.Operand, _ *asm.Label) {
		a.vars[a.e.Var] = who
		a.Update(total, func(skip *asm.Label) { a.unless(filter, skip) }, func() asm.Operand {
			a.charge(work)
			return a.plus(a.e.Type, total.Operand, a.Value(term))
		})
		if !a.Code.Unrolled() || total.InTemporary() {
			a.Spill(total)
		}
	})
	return total.Operand
}

// extreme is the Min or the Max of the values.
func (a aggregate) extreme(op program.Op) asm.Operand {
	best, found := a.Local(0, a.Code.boundsOfType(a.e.Type)), a.Local(0, asm.Boolean)
	a.each(func() {
		x := a.Value(a.e.Args[1])
		a.Assign(best, a.Either(func(first *asm.Label) { a.JumpIf(found, false, first) },
			func() asm.Operand { return a.Builder.extreme(op, a.e.Type, best, x) }, func() asm.Operand { return x }))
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
	candidates := func(body func()) { a.purely(func() { a.everyone(a.e.Var, a.e.Args[0], 0, body) }) }
	if playing {
		a.Do(func(r *Runtime, _ []int64) { r.candidates = r.candidates[:0] })
	}
	candidates(func() {
		a.Assign(count, a.Add(count, one))
		if playing {
			a.Do(func(r *Runtime, v []int64) { r.candidates = append(r.candidates, int(v[0])) }, a.vars[a.e.Var])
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

// A loopGuard skips a loop over everyone whose body can matter only for those related to some combatant,
// when that combatant has no such relation.
type loopGuard struct {
	*Builder
	loop *program.Var
	skip *asm.Label
}

// skipUnless takes expressions that are evaluated in order in each lap, and of which none may be false or 0.
// An earlier one might roll or fail, so it looks only at the first that isn't a constant.
func (g loopGuard) skipUnless(exprs ...*program.Expr) {
	if at := slices.IndexFunc(exprs, func(e *program.Expr) bool { return e != nil && e.Op != program.Const }); at >= 0 {
		g.look(exprs[at], nil)
	}
}

// look finds the relation that e needs. Inside a define, args has what the loop passed for each parameter.
func (g loopGuard) look(e *program.Expr, args map[*program.Var]*program.Expr) {
	resolve := func(e *program.Expr) *program.Expr {
		if e.Op == program.Local && args != nil {
			return args[e.Var]
		}
		return e
	}
	isSimple := func(e *program.Expr) bool { return e != nil && (e.Op == program.Local || e.Op == program.Const) }
	isLoop := func(e *program.Expr) bool { return e != nil && e.Op == program.Local && e.Var == g.loop }
	plane := g.Rules.PlaneOf(e)
	switch {
	case plane != nil && plane.Shape == state.Pair:
		for side := range 2 {
			if who := resolve(e.Args[side]); isSimple(who) && !isLoop(who) && isLoop(resolve(e.Args[1-side])) {
				g.unlessRelated(plane, side, g.Value(who), g.skip)
			}
		}
	case e.Op == program.And, e.Op == program.ToFraction:
		g.look(e.Args[0], args)
	case e.Op == program.Call && e.Function.Kind == program.Define && e.Function.Body == nil && !e.Function.Once:
		inner := map[*program.Var]*program.Expr{}
		for i, param := range e.Function.Params {
			if !isSimple(e.Args[i]) {
				return
			}
			inner[param] = resolve(e.Args[i])
		}
		g.look(e.Function.Result, inner)
	}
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
