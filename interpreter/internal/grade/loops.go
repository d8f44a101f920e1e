package grade

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Lap compiles the body of a loop for one combatant.
type Lap func(who asm.Operand, next *asm.Label)

// Combatants compiles body for each combatant: unrolled, or as a loop whose laps cost work.
func (b Builder) Combatants(work int64, body Lap) {
	if !b.Grade.Unrolled() {
		b.loop(nil, vm.Instr{Op: vm.NextCombatant, K: work}, body)
		return
	}
	for who := range b.Grade.Size() {
		b.Block(func(next *asm.Label) { body(asm.Const(int64(who)), next) })
	}
}

// loop compiles a loop whose counter an instruction steps. Before that, any skip may move it on to just before the next who matters.
func (b Builder) loop(skip func(last asm.Operand) asm.Operand, step vm.Instr, body Lap) {
	who := b.Local(-1, b.Grade.BoundsOfType(program.Type{Kind: program.Combatant}))
	step.B, step.K = b.Register(who), step.K+1
	b.Loop(func(done *asm.Label) {
		if skip != nil {
			b.Assign(who, skip(who))
		}
		b.JumpBy(step, done)
		b.Block(func(next *asm.Label) { body(who, next) })
	})
}

// Foes compiles body for each undefeated foe of an actor.
func (b Builder) Foes(actor asm.Operand, work int64, body Lap) {
	if b.Grade.Unrolled() || b.Grade.TracksReads {
		b.Combatants(work, b.IfFoe(actor, body))
	} else {
		b.loop(nil, vm.Instr{Op: vm.NextFoe, C: b.Register(actor), K: work}, body)
	}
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
		b.loop(func(last asm.Operand) asm.Operand {
			return b.Compute(vm.Instr{Op: vm.Partner, B: b.Register(last), C: b.Register(who), K: int64(plane.ID), L: int64(side)}, asm.Anything)
		}, vm.Instr{Op: vm.NextCombatant, K: work}, body)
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
	if b.Grade.Unrolled() {
		b.Combatants(0, withPartners)
		return
	}
	degrees := b.Grade.layout.Relations[relation].Degrees[0]
	skip := func(m *vm.Machine, last []int64) int64 { return int64(m.State.NextNonzero(degrees, int(last[0])) - 1) }
	b.loop(func(last asm.Operand) asm.Operand { return b.Native(asm.Anything, skip, last) }, vm.Instr{Op: vm.NextCombatant}, withPartners)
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
