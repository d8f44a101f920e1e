package vm

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// judge compiles the end of a step: who is defeated, whether the fight is over, and the invariants.
// In turns it is skipped if nothing that it reads has changed. If the fight is over it goes to a label, if given one.
func (b *builder) judge(over *label) {
	b.skippable(func(unchanged *label) {
		if !b.rules.Program.Play.Rounds {
			b.jumpIf(b.load(b.global(cellStirred)), false, unchanged)
		}
		t := traits{work: inlineCastWork}
		if b.cast == nil || b.cast.n > 2 {
			t.work++
		}
		b.apart(context{}, func() {
			b.invoke("judge", t, nil, nil, anything, func(b *builder, _ []operand) operand {
				b.findFallen(!b.rules.Program.Play.Rounds)
				if b.rules.Program.Play.Rounds {
					b.do((*Machine).findOver)
				}
				b.testInvariants()
				return number(0)
			})
		})
		if over != nil {
			b.jumpIf(b.load(b.global(cellOver)), true, over)
		}
	})
}

// findFallen records each combatant's first defeat, and with atOnce, whether that ends the fight.
func (b *builder) findFallen(atOnce bool) {
	b.store(b.global(cellStirred), number(0))
	var work int64
	for _, defeat := range b.rules.Defeats {
		work += b.rules.functions.known[defeat].work
		b.span = defeat.Span
	}
	changed := inRegister(b.held(number(0)), yesOrNo)
	b.combatants(work, func(who operand, next *label) {
		becomes := func(defeat int64) {
			b.jumpEqual(b.load(spot{b.rules.fallen, who}), number(defeat), true, next)
			b.store(spot{b.rules.fallen, who}, number(defeat))
			b.move(changed.index, number(1))
			b.note(func(m *Machine, v []int64) { m.noteDefeat(int(v[0])) }, who)
			b.jump(next)
		}
		for i, defeat := range b.rules.Defeats {
			b.skippable(func(spared *label) {
				b.purely(func() { b.testCall(defeat, []operand{who}, false, spared) })
				becomes(int64(i + 1))
			})
		}
		becomes(0)
	})
	if atOnce {
		b.skippable(func(same *label) {
			b.jumpIf(changed, false, same)
			b.do((*Machine).findOver)
		})
	}
}

func (b *builder) testInvariants() {
	for _, f := range b.rules.Program.Invariants {
		b.span = f.Span
		var among func(args []operand)
		among = func(args []operand) {
			if len(args) < len(f.Params) {
				b.combatants(b.rules.functions.known[f].work, func(who operand, next *label) {
					for _, other := range args {
						b.jumpEqual(who, other, true, next)
					}
					among(append(slices.Clip(args), who))
				})
				return
			}
			b.skippable(func(holds *label) {
				b.purely(func() { b.testCall(f, args, true, holds) })
				b.abort(func(m *Machine, v []int64) { m.breakInvariant(f, v) }, args...)
			})
		}
		among(nil)
	}
}

func (m *Machine) breakInvariant(f *program.Function, who []int64) {
	var names []string
	for _, combatant := range who {
		names = append(names, m.Entrants[combatant].Name)
	}
	about := ""
	if len(names) > 0 {
		about = " for " + strings.Join(names, " and ")
	}
	fail(f.Span, "mend the rule or the change that led here, or else the invariant", "the invariant %s is broken%s", f.Name, about)
}
