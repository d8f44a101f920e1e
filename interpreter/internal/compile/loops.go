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
			justBefore := func(r *Runtime, v []int64) int64 { return int64(find(&r.State, int(v[0]), int(v[1])) - 1) }
			c.Assign(who, c.Native(who.Interval, justBefore, of, who))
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

// A loop compiles the laps of a loop over everyone that can matter.
type loop struct {
	*Builder
	laps analysis.Loop
}

// narrowed is the loop that analysis.Facts.Narrow finds, where that pays.
func narrowed(b *Builder, v *program.Var, want bool, exprs ...*program.Expr) loop {
	if b.isDuel() {
		return loop{Builder: b}
	}
	return loop{b, b.facts.Narrow(v, want, exprs...)}
}

// guard goes to a label if no lap matters. A few unrolled laps are worth only the quickest test.
func (l loop) guard(done *asm.Label) {
	if link := l.laps.Link; link != nil {
		l.unlessRelated(link.Relation, link.Side, l.Value(link.Who), done)
	} else if !l.Code.Unrolled() {
		l.unlessQuietly(l.laps.Guard, done)
	}
}

// each compiles body for the partners by the loop's link, or with none for everyone.
func (l loop) each(work int64, body lap) {
	if link := l.laps.Link; link != nil {
		l.partners(link.Relation, link.Side, l.Value(link.Who), work, body)
	} else {
		l.combatants(work, body)
	}
}

// eachFoe is each for the undefeated foes of an actor.
func (l loop) eachFoe(actor asm.Operand, work int64, body lap) {
	ifFoe := func(foe asm.Operand, next *asm.Label) {
		l.jumpAllied(actor, foe, true, next)
		l.JumpIf(l.Defeated(foe), true, next)
		body(foe, next)
	}
	if l.laps.Link != nil {
		l.each(work, ifFoe)
	} else {
		l.skipping((*state.State).NextFoe, actor, work, ifFoe)
	}
}

// everyone compiles body, which costs work, with v bound to each combatant who passes a filter.
// It may skip those for whom needed is false.
func (b *Builder) everyone(v *program.Var, filter, needed *program.Expr, work int64, body func()) {
	l := narrowed(b, v, true, filter, needed)
	b.Block(func(done *asm.Label) {
		l.guard(done)
		l.each(b.workOf(filter), func(who asm.Operand, next *asm.Label) {
			b.vars[v] = who
			b.unless(filter, next)
			b.charge(work)
			body()
		})
	})
}
