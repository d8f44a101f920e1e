package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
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

// A loop compiles the laps of a loop over everyone that can matter.
type loop struct {
	*Builder
	laps analysis.Loop
}

// narrowed is the loop that analysis.Facts.Narrow finds, where that pays.
func narrowed(b *Builder, v *program.Var, want bool, exprs ...*program.Expr) loop {
	if b.IsDuel() {
		return loop{Builder: b}
	}
	return loop{b, b.facts.Narrow(v, want, exprs...)}
}

// guard goes to a label if no lap matters. A few unrolled laps are worth only the quickest test.
func (l loop) guard(done *asm.Label) {
	if link := l.laps.Link; link != nil {
		l.UnlessRelated(link.Relation, link.Side, l.Value(link.Who), done)
	} else if !l.Code.Unrolled() {
		l.unlessQuietly(l.laps.Guard, done)
	}
}

// each compiles body for the partners by the loop's link, or with none for everyone.
func (l loop) each(work int64, body grade.Lap) {
	if link := l.laps.Link; link != nil {
		l.Partners(link.Relation, link.Side, l.Value(link.Who), work, body)
	} else {
		l.Combatants(work, body)
	}
}

// eachFoe is each for the undefeated foes of an actor.
func (l loop) eachFoe(actor asm.Operand, work int64, body grade.Lap) {
	ifFoe := func(foe asm.Operand, next *asm.Label) {
		l.JumpAllied(actor, foe, true, next)
		l.JumpIf(l.Defeated(foe), true, next)
		body(foe, next)
	}
	if l.laps.Link != nil {
		l.each(work, ifFoe)
	} else {
		l.Skipping((*state.State).NextFoe, actor, work, ifFoe)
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
			b.Charge(work)
			body()
		})
	})
}
