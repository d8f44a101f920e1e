package vm

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// together compiles changes that, in rounds, land at once and are then settled.
func (b *builder) together(changes func()) {
	changes()
	if b.rules.Program.Play.Rounds {
		b.settleIfChanged(b.land(""))
	}
}

// land applies the pending writes, under a heading if one is given, and gives whether any changed a value.
func (b *builder) land(heading string) operand {
	return b.native(yesOrNo, func(m *Machine, _ []int64) int64 {
		if m.log.on && heading != "" {
			m.openPhase(heading)
			defer m.closeIfUsed()
		}
		return truth(m.land()).offset
	})
}

func (b *builder) settleIfChanged(changed operand) {
	b.skippable(func(unchanged *label) {
		b.jumpIf(changed, false, unchanged)
		b.settle(b.rules.Program.Relations, true)
	})
}

// settle compiles what follows a change: the change rules, unless it is known that none applies,
// and then the while conditions that it may have broken.
func (b *builder) settle(suspects []*program.Relation, withRules bool) {
	r := b.rules
	var rules []*program.Trigger
	if withRules {
		rules, suspects = r.Program.Play.Change, slices.Concat(suspects, r.changeSuspects)
	}
	b.spend(len(suspects) + 4*len(r.Program.Relations))
	suspects = r.withDependents(suspects)
	if len(rules) == 0 && len(suspects) == 0 {
		return
	}
	var key strings.Builder
	var t traits
	if withRules {
		t = r.changeRules
	}
	for _, relation := range suspects {
		key.WriteString(relation.Name + " ")
		t.include(r.whiles[relation], 1)
	}
	if t.work *= 4; b.cast != nil {
		t.work *= int64(b.cast.n * b.cast.n)
	}
	b.apart(context{settling: true}, func() {
		b.invoke(settleKey{key.String(), withRules}, t, nil, nil, anything, func(b *builder, _ []operand) operand {
			b.triggersForEveryone(rules)
			if r.Program.Play.Rounds && len(rules) > 0 {
				b.land("")
			}
			if withRules {
				b.prime()
			}
			b.testWhile(suspects)
			return number(0)
		})
	})
}

type settleKey struct {
	suspects  string
	withRules bool
}

// withDependents gives, in file order, the relations with a while condition that are among suspects,
// or that could fail because one of those ended.
func (r *Rules) withDependents(suspects []*program.Relation) []*program.Relation {
	suspected := map[*program.Relation]bool{}
	var suspect func(relations []*program.Relation)
	suspect = func(relations []*program.Relation) {
		for _, relation := range relations {
			if len(relation.While) > 0 && !suspected[relation] {
				suspected[relation] = true
				suspect(r.relations[relation].watchers)
			}
		}
	}
	suspect(suspects)
	return slices.DeleteFunc(slices.Clone(r.Program.Relations), func(relation *program.Relation) bool { return !suspected[relation] })
}

// testWhile tests the conditions together, and ends the relations that fail, until none does.
func (b *builder) testWhile(suspects []*program.Relation) {
	if len(suspects) == 0 {
		return
	}
	b.repeat(func(done *label) {
		failed := inRegister(b.held(number(0)), yesOrNo)
		for _, relation := range suspects {
			plane := b.rules.relations[relation]
			b.span = relation.Span
			b.pairs(plane, func(first, second operand, next *label) {
				b.charge(b.workOf(relation.While...))
				b.bind(relation.Params[:], []operand{first, second})
				for _, condition := range relation.While {
					b.skippable(func(holds *label) {
						b.holdsForPair(relation, condition, first, second, holds)
						b.note(func(m *Machine, v []int64) { m.openWhile(relation, condition, int(v[0]), int(v[1])) }, first, second)
						b.sever(&edit{waits: true}, b.pair(plane, first, second), nil)
						b.note((*Machine).close)
						b.move(failed.index, number(1))
						b.jump(next)
					})
				}
			})
		}
		b.jumpIf(failed, false, done)
		b.land("")
		b.prime()
		b.store(b.global(cellStirred), number(1))
	})
}

// holdsForPair goes to a label if a while condition holds. That of a mutual relation must hold both ways round,
// or the order of the combatants in a file would matter.
func (b *builder) holdsForPair(relation *program.Relation, condition *program.Expr, first, second operand, holds *label) {
	b.skippable(func(fails *label) {
		b.bind(relation.Params[:], []operand{first, second})
		b.unlessQuietly(condition, fails)
		if relation.Mutual {
			b.bind(relation.Params[:], []operand{second, first})
			b.unlessQuietly(condition, fails)
		}
		b.jump(holds)
	})
}
