package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Judge compiles the verdict at the end of a step: who is defeated, whether the fight is over, and the invariants.
// If the fight is over it goes to a label, if given one.
func (b *Builder) Judge(over *asm.Label) {
	// Writes that land together keep no dirty set, and a defeat in mid-round has yet to end the fight.
	always := b.facts.Simultaneous
	b.Block(func(fresh *asm.Label) {
		if !always {
			b.JumpIf(b.Load(b.Global(state.VerdictStale)), false, fresh)
		}
		traits := neverInlined
		if b.IsDuel() {
			traits.Work = inlineUnrolledWork
		}
		b.inOwnScope(context{}, func() {
			b.Routine("judge", traits, func(b *Builder) {
				changed := b.FindDefeats()
				b.Block(func(same *asm.Label) {
					if !always {
						b.JumpIf(changed, false, same)
					}
					b.Do(func(r *Runtime, _ []int64) { r.FindOver() })
				})
				b.TestInvariants()
			})
		})
		if over != nil {
			b.JumpIf(b.Load(b.Global(state.Over)), true, over)
		}
	})
}

// FindDefeats records the first defeat that holds for each combatant. It returns whether that changed for anybody.
func (b *Builder) FindDefeats() (changed asm.Operand) {
	b.Store(b.Global(state.VerdictStale), zero)
	var work int64
	for _, defeat := range b.Rules.Defeats {
		work += b.facts.Survey.Function(defeat).Work
		b.Span = defeat.Span
	}
	changed = b.Local(0, asm.Boolean)
	b.Combatants(work, func(who asm.Operand, next *asm.Label) {
		record := func(number int) {
			b.JumpEqual(b.Load(grade.At(b.Rules.Defeat, who)), asm.Const(int64(number)), true, next)
			b.Store(grade.At(b.Rules.Defeat, who), asm.Const(int64(number)))
			b.Assign(changed, one)
		}
		for i, defeat := range b.Rules.Defeats {
			b.Block(func(spared *asm.Label) {
				b.purely(func() { call{b, defeat, []asm.Operand{who}}.branch(false, spared) })
				record(i + 1)
				b.Note(func(r *Runtime, v []int64) { r.Log.Defeat(defeat, int(v[0])) }, who)
				b.Jump(next)
			})
		}
		record(0)
	})
	return changed
}

// TestInvariants aborts if an invariant is broken.
func (b *Builder) TestInvariants() {
	for _, f := range b.Rules.Program.Invariants {
		b.Span = f.Span
		call{b, f, nil}.testForEveryone()
	}
}

// testForEveryone tests an invariant with every different combatant for each parameter that has no argument yet.
func (c call) testForEveryone() {
	f := c.f
	if len(c.args) < len(f.Params) {
		l := loop{Builder: c.Builder}
		if last := len(f.Params) - 1; len(c.args) == last && f.Body == nil {
			c.bind(f.Params[:last], c.args)
			l = narrowed(c.Builder, f.Params[last], false, f.Result)
		}
		c.Block(func(done *asm.Label) {
			l.guard(done)
			l.each(c.facts.Survey.Function(f).Work, func(who asm.Operand, next *asm.Label) {
				for _, other := range c.args {
					c.JumpEqual(who, other, true, next)
				}
				call{c.Builder, f, append(slices.Clip(c.args), who)}.testForEveryone()
			})
		})
		return
	}
	c.Assert(func(holds *asm.Label) { c.purely(func() { c.branch(true, holds) }) }, func(r *Runtime, args []int64) {
		var about string
		for i, who := range args {
			about += []string{" for ", " and "}[min(i, 1)] + r.Entrants[who].Name
		}
		fault.Fail(f.Span, "mend the rule or the change that led here, or else the invariant", "the invariant %s is broken%s", f.Name, about)
	}, c.args...)
}
