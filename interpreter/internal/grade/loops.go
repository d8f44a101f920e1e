package grade

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Lap compiles the body of a loop for one combatant.
type Lap func(who asm.Operand, next *asm.Label)

// Combatants compiles body for each combatant: unrolled, or as a loop whose laps cost work.
func (b Builder) Combatants(work int64, body Lap) {
	if !b.Grade.Unrolled() {
		b.loop(func(asm.Operand) vm.Instr { return vm.Instr{Op: vm.NextCombatant} }, work, body)
		return
	}
	for who := range b.Grade.Size() {
		b.Block(func(next *asm.Label) { body(asm.Const(int64(who)), next) })
	}
}

// loop compiles a loop whose head returns the instruction that steps its counter.
func (b Builder) loop(head func(who asm.Operand) vm.Instr, work int64, body Lap) {
	who := b.Local(-1, b.Grade.BoundsOfType(program.Type{Kind: program.Combatant}))
	b.Loop(func(done *asm.Label) {
		step := head(who)
		step.B, step.K = b.Register(who), work+1
		b.JumpBy(step, done)
		b.Block(func(next *asm.Label) { body(who, next) })
	})
}

// skipping compiles a loop that goes straight to the next whom find gives for a combatant.
func (b Builder) skipping(find func(s *state.State, of, after int) int, of asm.Operand, work int64, body Lap) {
	justBefore := func(m *vm.Machine, v []int64) int64 { return int64(find(&m.State, int(v[0]), int(v[1])) - 1) }
	b.loop(func(who asm.Operand) vm.Instr {
		b.Assign(who, b.Native(who.Interval, justBefore, of, who))
		return vm.Instr{Op: vm.NextCombatant}
	}, work, body)
}

// Foes compiles body for each undefeated foe of an actor.
func (b Builder) Foes(actor asm.Operand, work int64, body Lap) {
	if b.Grade.Unrolled() || b.Grade.TracksReads {
		b.Combatants(work, b.IfFoe(actor, body))
		return
	}
	step := vm.Instr{Op: vm.NextFoe, C: b.Register(actor)}
	b.loop(func(asm.Operand) vm.Instr { return step }, work, body)
}

// IfFoe returns a Lap that skips whoever is not an undefeated foe of an actor.
func (b Builder) IfFoe(actor asm.Operand, body Lap) Lap {
	return func(who asm.Operand, next *asm.Label) {
		b.JumpAllied(actor, who, true, next)
		b.JumpIf(b.Defeated(who), true, next)
		body(who, next)
	}
}

// Partners compiles body for each combatant whom a relation joins to who, who is on one side of it.
func (b Builder) Partners(relation *program.Relation, side int, who asm.Operand, work int64, body Lap) {
	plane := b.Grade.layout.Relations[relation]
	if !b.Grade.Unrolled() {
		b.skipping(func(s *state.State, who, after int) int { return s.NextPartner(plane, side, who, after) }, who, work, body)
		return
	}
	b.Combatants(work, func(other asm.Operand, next *asm.Label) {
		if other != who {
			both := [2]asm.Operand{other, other}
			both[side] = who
			b.JumpIf(b.Load(b.Pair(plane, both[0], both[1])), false, next)
			body(other, next)
		}
	})
}

// Pairs compiles body for each pair that a relation joins. A mutual relation comes once, with the lesser first.
func (b Builder) Pairs(relation *program.Relation, body func(first, second asm.Operand, next *asm.Label)) {
	withPartners := func(first asm.Operand, next *asm.Label) {
		b.UnlessRelated(relation, 0, first, next)
		b.Partners(relation, 0, first, 0, func(second asm.Operand, next *asm.Label) {
			if relation.Mutual {
				b.JumpLess(second, first, true, next)
			}
			body(first, second, next)
		})
	}
	degrees := b.Grade.layout.Relations[relation].Degrees[0]
	if b.Grade.Unrolled() {
		b.Combatants(0, withPartners)
	} else {
		b.skipping(func(s *state.State, _, after int) int { return s.NextNonzero(degrees, after) }, zero, 0, withPartners)
	}
}

// Degree is 0 if who is on one side of none of a relation.
func (b Builder) Degree(relation *program.Relation, side int, who asm.Operand) asm.Operand {
	return b.Load(Ref{b.Grade.layout.Relations[relation].Degrees[side], who})
}

// UnlessRelated goes to a label if the degree is 0. In a duel, looking at the pair itself is as quick.
func (b Builder) UnlessRelated(relation *program.Relation, side int, who asm.Operand, to *asm.Label) {
	if !b.IsDuel() {
		b.JumpIf(b.Degree(relation, side, who), false, to)
	}
}

// Charge spends work in the body of a loop.
func (b Builder) Charge(work int64) {
	if b.Grade.sized == nil && work > 1 {
		b.Emit(vm.Instr{Op: vm.Charge, K: work})
	}
}
