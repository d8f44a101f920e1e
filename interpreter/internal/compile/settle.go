package compile

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// settling compiles what follows a change: the change rules, and then the while conditions.
type settling struct{ *Builder }

// Settle compiles the change rules and every while condition.
func (b *Builder) Settle() { settling{b}.settle(b.Rules.Program.Relations, true) }

// Together compiles statements. Where changes are simultaneous, theirs then land and are settled.
func (b *Builder) Together(statements func()) {
	start := b.Len()
	statements()
	if b.facts.Simultaneous && b.Len() > start {
		changed := b.Land("")
		b.Block(func(unchanged *asm.Label) {
			b.JumpIf(changed, false, unchanged)
			b.Settle()
		})
	}
}

// Land applies the pending writes, under the heading of a phase if one is given. It returns whether any changed a value.
func (b *Builder) Land(phase string) asm.Operand {
	return b.Native(asm.Boolean, func(r *Runtime, _ []int64) int64 { return program.Truth(r.Land(phase)) })
}

// settle runs the change rules, unless it is known that none applies, and then tests the while conditions
// of some relations and of all that may depend on them.
func (s settling) settle(relations []*program.Relation, withRules bool) {
	var rules []*program.Trigger
	var traits analysis.Traits
	if withRules {
		rules, traits, relations = s.Rules.Program.Play.Change, s.facts.ChangeRules, slices.Concat(relations, s.facts.BrokenByChangeRules)
	}
	s.Spend(len(relations) + 4*len(s.Rules.Program.Relations))
	relations = s.facts.WhileClosure(relations)
	if len(rules) == 0 && len(relations) == 0 {
		return
	}
	var names strings.Builder
	for _, relation := range relations {
		names.WriteString(relation.Name + " ")
	}
	type name struct {
		relations string
		withRules bool
	}
	// Many statements share this code, so it is inlined only if it is very small.
	for _, relation := range relations {
		traits.Work += s.facts.Survey.Exprs(relation.While...).Work
	}
	traits.Work *= 4
	if s.Code.Unrolled() {
		traits.Work *= int64(s.Code.Size() * s.Code.Size())
	}
	s.inOwnScope(context{settling: true, outOfTurn: s.outOfTurn}, func() {
		s.Routine(name{names.String(), withRules}, traits, func(b *Builder) {
			b.TriggersForEveryone(rules)
			if b.facts.Simultaneous && len(rules) > 0 {
				b.Land("")
			}
			if withRules {
				b.FindRuleHolds()
			}
			b.TestWhiles(relations)
		})
	})
}

// TestWhiles tests some relations' conditions together, and ends those that fail, until none does.
func (b *Builder) TestWhiles(relations []*program.Relation) {
	if len(relations) == 0 {
		return
	}
	b.Loop(func(done *asm.Label) {
		failed := b.Local(0, asm.Boolean)
		for _, relation := range relations {
			b.Span = relation.Span
			b.Pairs(relation, func(first, second asm.Operand, next *asm.Label) {
				b.Charge(b.workOf(relation.While...))
				for _, condition := range relation.While {
					b.Block(func(holds *asm.Label) {
						settling{b}.endUnless(relation, condition, first, second, holds)
						b.Assign(failed, one)
						b.Jump(next)
					})
				}
			})
		}
		b.JumpIf(failed, false, done)
		b.Land("")
		b.FindRuleHolds()
		b.Store(b.Global(state.VerdictStale), one)
	})
}

// endUnless postpones the end of a relation, or goes to a label if its condition holds. That of a mutual relation
// must hold both ways round, or the order of the combatants in a file would matter.
func (s settling) endUnless(relation *program.Relation, condition *program.Expr, first, second asm.Operand, holds *asm.Label) {
	s.Block(func(fails *asm.Label) {
		s.bind(relation.Params[:], []asm.Operand{first, second})
		s.unlessPure(condition, fails)
		if relation.Mutual {
			s.bind(relation.Params[:], []asm.Operand{second, first})
			s.unlessPure(condition, fails)
		}
		s.Jump(holds)
	})
	s.Note(func(r *Runtime, v []int64) { r.Log.OpenWhile(relation, condition, [2]int{int(v[0]), int(v[1])}) }, first, second)
	(&edit{Builder: s.Builder, postpones: true}).sever(target{Ref: s.Pair(s.Rules.Relations[relation], first, second)})
	s.noteClose()
}

// jumpIfAnyHolds goes to a label if the condition of one of some change rules holds.
func (s settling) jumpIfAnyHolds(rechecks []recheck, to *asm.Label) {
	s.inOwnScope(context{pure: true}, func() {
		for _, rule := range rechecks {
			test := func(who asm.Operand, _ *asm.Label) {
				s.vars[rule.Who] = who
				s.branch(rule.When, true, to)
			}
			s.Span = rule.Span
			if rule.who == nobody {
				s.Combatants(s.workOf(rule.When), test)
			} else {
				test(rule.who, nil)
			}
		}
	})
}

// neverInlined are the traits of a routine that is always called.
var neverInlined = analysis.Traits{Work: inlineUnrolledWork + 1}

// FindRuleHolds brings state.RuleHolds up to date, after changes that weren't followed by rechecks.
func (b *Builder) FindRuleHolds() {
	if !b.facts.Incremental {
		return
	}
	b.Routine("find rule holds", neverInlined, func(b *Builder) {
		var all []recheck
		for _, t := range b.Rules.Program.Play.Change {
			all = append(all, recheck{t, nobody})
		}
		b.Store(b.Global(state.RuleHolds), b.Either(func(holds *asm.Label) { settling{b}.jumpIfAnyHolds(all, holds) },
			func() asm.Operand { return zero }, func() asm.Operand { return one }))
	})
}
