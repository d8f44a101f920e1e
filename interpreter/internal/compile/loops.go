package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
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

// guard skips the loop if no lap matters. Unrolled code tests only the link, since its few laps cost less than a longer guard.
func (l loop) guard(done *asm.Label) {
	if link := l.laps.Link; link != nil {
		l.UnlessRelated(link.Relation, link.Side, l.Value(link.Who), done)
	} else if !l.Code.Unrolled() {
		l.unlessPure(l.laps.Guard, done)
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
	if l.laps.Link != nil {
		l.each(work, l.IfFoe(actor, body))
	} else {
		l.Foes(actor, work, body)
	}
}

// A lazy is a call that has been moved out of a loop. It is made when it is first needed, so that it comes to no new fault.
type lazy struct {
	call        *program.Expr
	made, value asm.Operand
}

// hoist comes before a loop over v. It returns its conditions, with lazy variables for the calls that don't read v.
func (l loop) hoist(v *program.Var, conditions []*program.Expr) []*program.Expr {
	if l.Code.Unrolled() {
		return conditions
	}
	return l.facts.Hoist(v, conditions, func(result *program.Var, call *program.Expr) {
		l.lazies[result] = lazy{call, l.Local(0, asm.Boolean), l.Local(0, l.Code.BoundsOfType(call.Type))}
	})
}

// read compiles a use of the call's result.
func (l lazy) read(b *Builder) asm.Operand {
	b.Block(func(known *asm.Label) {
		b.JumpIf(l.made, true, known)
		b.Charge(b.workOf(l.call))
		b.Assign(l.value, b.Value(l.call))
		b.Assign(l.made, one)
	})
	return l.value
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
