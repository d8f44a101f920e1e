package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// count keeps a relation's counts in step with one that has just started, or with a step of -1, ended.
func (m *Machine) count(presence *Plane, index int, step int64) {
	for side, who := range [2]int{index / m.n, index % m.n} {
		m.setOf(presence.counts[side], who, m.of(presence.counts[side], who)+step)
	}
}

// count compiles the same for a relation whose cell is about to be set to exists, a constant.
func (b *builder) count(s spot, owners []operand, exists operand) {
	b.skippable(func(same *label) {
		duel := b.cast != nil && b.cast.n == 2 && owners[0].place == constant && owners[1].place == constant && owners[0] != owners[1]
		if !duel {
			b.jumpEqual(b.load(s), exists, true, same)
		}
		for side, who := range owners {
			count, now := spot{s.plane.counts[side], who}, exists
			if !duel {
				now = b.add(b.load(count), number(2*exists.offset-1))
			}
			b.store(count, now)
		}
	})
}

// unlessRelated goes to a label if who is on one side of no such relation. In a duel, looking is as quick.
func (b *builder) unlessRelated(plane *Plane, side int, who operand, to *label) {
	if plane.presence != nil {
		plane = plane.presence
	}
	if b.cast == nil || b.cast.n > 2 {
		b.jumpIf(b.load(spot{plane.counts[side], who}), false, to)
	}
}

// skipIfIdle goes to a label if a loop over v can do nothing, because one of some expressions is false or 0
// unless a relation joins v to somebody who has none.
func (b *builder) skipIfIdle(v *program.Var, to *label, exprs ...*program.Expr) {
	// The arguments of the calls that are looked into, as the loop itself would spell them.
	type scope map[*program.Var]*program.Expr
	resolve := func(e *program.Expr, within scope) *program.Expr {
		if e.Op == program.Local && within != nil {
			return within[e.Var]
		}
		return e
	}
	isLoop := func(e *program.Expr) bool { return e != nil && e.Op == program.Local && e.Var == v }
	isOther := func(e *program.Expr) bool {
		return e != nil && !isLoop(e) && (e.Op == program.Local || e.Op == program.Const)
	}
	var guard func(e *program.Expr, within scope) bool
	guard = func(e *program.Expr, within scope) bool {
		switch plane := b.rules.planeOf(e); {
		case plane != nil && plane.Shape == Pair:
			for side := range 2 {
				if who := resolve(e.Args[side], within); isOther(who) && isLoop(resolve(e.Args[1-side], within)) {
					b.unlessRelated(plane, side, b.value(who), to)
					return true
				}
			}
		case e.Op == program.And, e.Op == program.ToFraction:
			return guard(e.Args[0], within)
		case e.Op == program.Call && e.Function.Kind == program.Define && e.Function.Body == nil && !e.Function.Once:
			inner := scope{}
			for i, param := range e.Function.Params {
				inner[param] = resolve(e.Args[i], within)
			}
			return !slices.ContainsFunc(e.Args, isComputed) && guard(e.Function.Result, inner)
		}
		return false
	}
	// An expression that is worked out first might roll or fail, so only a plain true is looked past.
	for _, e := range exprs {
		if e != nil && e.Op != program.Const {
			guard(e, nil)
			return
		}
	}
}

func isComputed(e *program.Expr) bool { return e.Op != program.Local && e.Op != program.Const }
