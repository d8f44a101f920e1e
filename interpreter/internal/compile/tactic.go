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
		// What doesn't depend on the foe needn't be tried on the others, so such a failure goes to the next line.
		try := func(nextFoe, nextLine *asm.Label) {
			for _, condition := range analysis.Conjuncts(line.When, line.Foe) {
				if analysis.Reads(line.Foe, condition) {
					b.unlessQuietly(condition, nextFoe)
				} else {
					b.unlessQuietly(condition, nextLine)
				}
			}
			args := []asm.Operand{actor}
			if line.Maneuver != nil && !b.Dead() {
				b.purely(func() { args = append(args, b.kept(line.Args)...) })
				how := Vetting{Scrutiny: scrutiny, Refused: nextFoe, Option: func(at int) (asm.Operand, bool) {
					if line.Options[at] == nil {
						return zero, false
					}
					return b.Value(line.Options[at]), true
				}}
				if !analysis.Reads(line.Foe, line.Options...) {
					how.hopeless = nextLine
				}
				args = b.Maneuver(line.Maneuver).Vet(args, how)
			}
			if !b.Dead() {
				take(line, args, nextFoe)
			}
		}
		b.Block(func(nextLine *asm.Label) {
			if line.Foe == nil {
				try(nextLine, nextLine)
				return
			}
			// Every grade of code tests the whole guard, so that all come to the same faults.
			l := loop{b, b.facts.NarrowLine(tactic, line)}
			b.unlessQuietly(l.laps.Guard, nextLine)
			l.eachFoe(actor, b.workOf(line.When), func(foe asm.Operand, nextFoe *asm.Label) {
				b.vars[line.Foe] = foe
				try(nextFoe, nextLine)
			})
		})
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
