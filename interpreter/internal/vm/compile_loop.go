package vm

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (b *builder) workOf(exprs ...*program.Expr) int64 {
	if b.cast != nil {
		return 0
	}
	return b.rules.functions.exprs(exprs...).work
}

// combatants compiles body for each combatant: once for each in a cast, and otherwise as a loop
// whose laps cost work.
func (b *builder) combatants(work int64, body func(who operand, next *label)) {
	if b.cast != nil {
		for who := range b.cast.n {
			b.skippable(func(next *label) { body(number(int64(who)), next) })
		}
		return
	}
	who := inRegister(b.held(number(-1)), interval{0, limits.Combatants - 1})
	b.repeat(func(done *label) {
		b.jumpBy(instr{op: opNext, b: who.index, k: work + 1}, done)
		b.skippable(func(next *label) { body(who, next) })
	})
}

// everyone compiles body, which costs work, with v bound to each combatant who passes a filter.
func (b *builder) everyone(v *program.Var, filter *program.Expr, work int64, body func(next *label)) {
	b.skippable(func(idle *label) {
		b.skipIfIdle(v, idle, filter)
		b.combatants(b.workOf(filter), func(who operand, next *label) {
			b.vars[v] = who
			b.unless(filter, next)
			b.charge(work)
			body(next)
		})
	})
}

func (b *builder) charge(work int64) {
	if b.cast == nil && work > 1 {
		b.emit(instr{op: opCharge, k: work})
	}
}

// pairs compiles body for each pair that is joined by the relation that a plane belongs to.
func (b *builder) pairs(plane *Plane, body func(first, second operand, next *label)) {
	presence := b.rules.relations[plane.Relation]
	b.combatants(0, func(first operand, next *label) {
		b.unlessRelated(presence, 0, first, next)
		b.combatants(0, func(second operand, next *label) {
			// A mutual relation is kept only with the lesser first.
			if first == second || presence.Relation.Mutual && first.low > second.high {
				return
			}
			b.jumpIf(b.load(spot{presence, b.nested(first, second)}), false, next)
			body(first, second, next)
		})
	})
}

func (b *builder) sum(e *program.Expr) operand {
	total := b.newVariable(number(0))
	b.update(total, func(idle *label) { b.skipIfIdle(e.Var, idle, e.Args...) }, func() operand { return b.sumOverEveryone(e) })
	return total.operand
}

func (b *builder) sumOverEveryone(e *program.Expr) operand {
	total := b.newVariable(number(0))
	if b.cast == nil {
		b.settleIn(total)
		total.interval = anything
	}
	filterWork, work := b.workOf(e.Args[0]), b.workOf(e.Args[1])
	b.combatants(filterWork, func(who operand, _ *label) {
		b.vars[e.Var] = who
		b.update(total, func(skip *label) { b.unless(e.Args[0], skip) }, func() operand {
			b.charge(work)
			return b.plus(e.Type, total.operand, b.value(e.Args[1]))
		})
		// The lap's own registers are about to be used again.
		if b.cast == nil || total.place == register && total.index != total.home {
			b.settleIn(total)
		}
	})
	return total.operand
}

// best compiles the Least or the Most.
func (b *builder) best(e *program.Expr) operand {
	op := program.Min
	if e.Op == program.Most {
		op = program.Max
	}
	best, found := b.held(number(0)), inRegister(b.held(number(0)), yesOrNo)
	result := inRegister(best, b.boundsOfType(e.Type))
	b.everyone(e.Var, e.Args[0], b.workOf(e.Args[1]), func(*label) {
		x := b.value(e.Args[1])
		b.move(best, b.either(func(first *label) { b.jumpIf(found, false, first) },
			func() operand { return b.extreme(op, e.Type, result, x) }, func() operand { return x }))
		b.move(found.index, number(1))
	})
	b.needSomebody(found, e)
	return result
}

func (b *builder) needSomebody(found operand, e *program.Expr) {
	b.skippable(func(fine *label) {
		b.jumpIf(found, true, fine)
		b.abort(func(*Machine, []int64) {
			fail(e.Span, "test with any(…) first", "nobody fits the condition, so there is nothing to choose from")
		})
	})
}

// pick goes through the candidates twice: to count them, and to find the one that was drawn.
func (b *builder) pick(e *program.Expr) operand {
	count := inRegister(b.held(number(0)), interval{0, limits.Combatants})
	candidates := func(each func()) {
		b.purely(func() { b.everyone(e.Var, e.Args[0], 0, func(*label) { each() }) })
	}
	if b.mode.Use == Playing {
		b.do(func(m *Machine, _ []int64) { m.log.candidates = m.log.candidates[:0] })
	}
	candidates(func() {
		b.move(count.index, b.add(count, number(1)))
		if b.mode.Use == Playing {
			b.do(func(m *Machine, v []int64) { m.log.candidates = append(m.log.candidates, int(v[0])) }, b.vars[e.Var])
		}
	})
	b.needSomebody(count, e)
	b.move(count.index, b.lot(count, e))
	drawn := b.newJoin()
	candidates(func() {
		b.move(count.index, b.add(count, number(-1)))
		b.skippable(func(later *label) {
			b.jumpIf(count, true, later)
			b.arm(drawn, b.vars[e.Var])
		})
	})
	b.arm(drawn, number(0))
	b.vars[e.Var] = b.joined(drawn)
	return b.value(e.Args[1])
}
