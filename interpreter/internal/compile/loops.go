package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A lap compiles the body of a loop for one combatant.
type lap func(who asm.Operand, next *asm.Label)

// combatants compiles body for each combatant: unrolled, or as a loop whose laps cost work.
func (c *cells) combatants(work int64, body lap) { c.skipping(nil, zero, work, body) }

// skipping is combatants, but a loop goes straight to the next whom find gives for a combatant, unless find is nil.
// Unrolled code skips nobody.
func (c *cells) skipping(find func(s *state.State, of, after int) int, of asm.Operand, work int64, body lap) {
	if c.Code.sized != nil {
		for who := range c.Code.sized.N {
			c.Block(func(next *asm.Label) { body(asm.Const(int64(who)), next) })
		}
		return
	}
	who := c.Local(-1, c.Code.boundsOfType(combatant))
	c.Loop(func(done *asm.Label) {
		if find != nil {
			c.Assign(who, c.Native(who.Interval, func(r *Runtime, v []int64) int64 { return int64(find(&r.State, int(v[0]), int(v[1])) - 1) }, of, who))
		}
		c.JumpBy(vm.Instr{Op: vm.NextCombatant, B: c.Register(who), K: work + 1}, done)
		c.Block(func(next *asm.Label) { body(who, next) })
	})
}

// partners compiles body for each combatant whom a relation joins to who, who is on one side of it.
func (c *cells) partners(relation *program.Relation, side int, who asm.Operand, work int64, body lap) {
	plane := c.Rules.Relations[relation]
	find := func(s *state.State, who, after int) int { return s.NextPartner(plane, side, who, after) }
	c.skipping(find, who, work, func(other asm.Operand, next *asm.Label) {
		if other == who {
			return
		}
		if c.Code.sized != nil {
			both := [2]asm.Operand{other, other}
			both[side] = who
			c.JumpIf(c.Load(c.pair(plane, both[0], both[1])), false, next)
		}
		body(other, next)
	})
}

// pairs compiles body for each pair that a relation joins. A mutual relation comes once, with the lesser first.
func (c *cells) pairs(relation *program.Relation, body func(first, second asm.Operand, next *asm.Label)) {
	c.combatants(0, func(first asm.Operand, next *asm.Label) {
		c.unlessRelated(relation, 0, first, next)
		c.partners(relation, 0, first, 0, func(second asm.Operand, next *asm.Label) {
			if relation.Mutual {
				c.JumpLess(second, first, true, next)
			}
			body(first, second, next)
		})
	})
}

// degree is 0 if who is on one side of none of a relation.
func (c *cells) degree(relation *program.Relation, side int, who asm.Operand) asm.Operand {
	return c.Load(Ref{c.Rules.Relations[relation].Degrees[side], who})
}

// unlessRelated goes to a label if the degree is 0. In a duel, looking at the pair itself is as quick.
func (c *cells) unlessRelated(relation *program.Relation, side int, who asm.Operand, to *asm.Label) {
	if !c.isDuel() {
		c.JumpIf(c.degree(relation, side, who), false, to)
	}
}

// charge spends work in the body of a loop.
func (c *cells) charge(work int64) {
	if c.Code.sized == nil && work > 1 {
		c.Emit(vm.Instr{Op: vm.Charge, K: work})
	}
}

// workOf is what one lap of a loop spends on some expressions.
func (b *Builder) workOf(exprs ...*program.Expr) int64 {
	if b.Code.Unrolled() {
		return 0
	}
	return b.facts.Survey.Exprs(exprs...).Work
}

// narrow is analysis.Facts.Narrow, where that pays.
func (b *Builder) narrow(v *program.Var, want bool, exprs ...*program.Expr) analysis.Loop {
	if b.isDuel() {
		return analysis.Loop{}
	}
	return b.facts.Narrow(v, want, exprs...)
}

// guard goes to a label if no lap of a loop matters. A few unrolled laps are worth only the quickest test.
func (b *Builder) guard(loop analysis.Loop, done *asm.Label) {
	if link := loop.Link; link != nil {
		b.unlessRelated(link.Relation, link.Side, b.Value(link.Who), done)
	} else if !b.Code.Unrolled() {
		b.unlessQuietly(loop.Guard, done)
	}
}

// linked compiles body for the partners by a link, or with none for everyone.
func (b *Builder) linked(link *analysis.Link, work int64, body lap) {
	if link == nil {
		b.combatants(work, body)
		return
	}
	b.partners(link.Relation, link.Side, b.Value(link.Who), work, body)
}

// everyone compiles body, which costs work, with v bound to each combatant who passes a filter.
// It may skip those for whom needed is false.
func (b *Builder) everyone(v *program.Var, filter, needed *program.Expr, work int64, body func()) {
	loop := b.narrow(v, true, filter, needed)
	b.Block(func(done *asm.Label) {
		b.guard(loop, done)
		b.linked(loop.Link, b.workOf(filter), func(who asm.Operand, next *asm.Label) {
			b.vars[v] = who
			b.unless(filter, next)
			b.charge(work)
			body()
		})
	})
}

// foes compiles body for each undefeated foe of an actor, and if there is a link, only for the partners by it.
func (b *Builder) foes(actor asm.Operand, link *analysis.Link, work int64, body lap) {
	ifFoe := func(foe asm.Operand, next *asm.Label) {
		b.jumpAllied(actor, foe, true, next)
		b.JumpIf(b.Defeated(foe), true, next)
		body(foe, next)
	}
	if link == nil {
		b.skipping((*state.State).NextFoe, actor, work, ifFoe)
		return
	}
	b.linked(link, work, ifFoe)
}
