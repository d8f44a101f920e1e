package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Take compiles what is done with a legal line of a tactic, given its maneuver's arguments, or for a pass the actor.
// It should end by jumping away. To fall through, or to go to next, is to go on with the search.
type Take func(line *program.Line, args []asm.Operand, next *asm.Label)

// Tactic compiles the search for the first legal line of a tactic, which may be nil.
func (b *Builder) Tactic(tactic *program.Tactic, actor asm.Operand, scrutiny Scrutiny, take Take) {
	if tactic == nil {
		return
	}
	for _, line := range tactic.Lines {
		b.Span, b.vars[tactic.Actor] = line.Span, actor
		s := search{b, line, actor, scrutiny, take, analysis.Conjuncts(line.When, line.Foe)}
		b.Block(func(nextLine *asm.Label) {
			if line.Foe == nil {
				s.try(nextLine, nextLine)
				return
			}
			// Every grade of code tests the whole guard, so that all come to the same faults.
			l := loop{b, b.facts.NarrowLine(tactic, line)}
			b.unlessPure(l.laps.Guard, nextLine)
			s.conditions = l.hoist(line.Foe, s.conditions)
			l.eachFoe(actor, foeWork, func(foe asm.Operand, nextFoe *asm.Label) {
				b.vars[line.Foe] = foe
				s.try(nextFoe, nextLine)
			})
		})
	}
}

// foeWork is what trying one foe spends, inOwnScope from any long conditions.
const foeWork = 10

// A search compiles one line of a tactic.
type search struct {
	*Builder
	line       *program.Line
	actor      asm.Operand
	scrutiny   Scrutiny
	take       Take
	conditions []*program.Expr
}

// try compiles the line for one foe. A failure that doesn't depend on the foe goes to the next line, since the others would fail too.
func (s search) try(nextFoe, nextLine *asm.Label) {
	line, args := s.line, []asm.Operand{s.actor}
	for _, condition := range s.conditions {
		if work := s.workOf(condition); work > inlineWork {
			s.Charge(work)
		}
		if analysis.Reads(line.Foe, condition) {
			s.unlessPure(condition, nextFoe)
		} else {
			s.unlessPure(condition, nextLine)
		}
	}
	if line.Maneuver != nil && !s.Dead() {
		s.purely(func() { args = append(args, s.kept(line.Args)...) })
		how := Vetting{Scrutiny: s.scrutiny, Refused: nextFoe, Option: func(at int) (asm.Operand, bool) {
			if line.Options[at] == nil {
				return zero, false
			}
			return s.Value(line.Options[at]), true
		}}
		if nextFoe != nextLine && !analysis.Reads(line.Foe, line.Options...) {
			how.refusedForAll = nextLine
		}
		args = s.Maneuver(line.Maneuver).Vet(args, how)
	}
	if !s.Dead() {
		s.take(line, args, nextFoe)
	}
}

// TacticProc returns the procedure for a purpose that follows the tactic of who, and takes him as its argument.
func (r *Runtime) TacticProc(purpose string, who int, body func(b *Builder, tactic *program.Tactic, who asm.Operand)) *vm.Proc {
	type name struct {
		purpose string
		tactic  *program.Tactic
	}
	code, tactic, types := r.code, r.TacticOf(who), []program.Type{combatant}
	build := func(b *Builder, args []asm.Operand) { body(b, tactic, args[0]) }
	if code.Specialized() || tactic == nil || slices.Contains(code.Rules.Program.Tactics, tactic) {
		return code.Proc(name{purpose, tactic}, types, []int64{int64(who)}, build)
	}
	// An encounter's own tactic must not outlive its fight in code that all fights share.
	return r.Cached(name{purpose, tactic}, func() *vm.Proc {
		code := code.fitting(func(v program.Visitor) { v.Tactic(tactic) })
		return code.newProc(context{}, code.parameters(types), build)
	})
}
