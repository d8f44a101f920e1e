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
func (b Builder) Combatants(work int64, body Lap) { b.Skipping(nil, zero, work, body) }

// Skipping is Combatants, but a loop goes straight to the next whom find gives for a combatant, unless find is nil.
// Unrolled code skips nobody.
func (b Builder) Skipping(find func(s *state.State, of, after int) int, of asm.Operand, work int64, body Lap) {
	if b.Grade.sized != nil {
		for who := range b.Grade.sized.N {
			b.Block(func(next *asm.Label) { body(asm.Const(int64(who)), next) })
		}
		return
	}
	who := b.Local(-1, b.Grade.BoundsOfType(program.Type{Kind: program.Combatant}))
	b.Loop(func(done *asm.Label) {
		if find != nil {
			justBefore := func(m *vm.Machine, v []int64) int64 { return int64(find(&m.State, int(v[0]), int(v[1])) - 1) }
			b.Assign(who, b.Native(who.Interval, justBefore, of, who))
		}
		b.JumpBy(vm.Instr{Op: vm.NextCombatant, B: b.Register(who), K: work + 1}, done)
		b.Block(func(next *asm.Label) { body(who, next) })
	})
}

// Partners compiles body for each combatant whom a relation joins to who, who is on one side of it.
func (b Builder) Partners(relation *program.Relation, side int, who asm.Operand, work int64, body Lap) {
	plane := b.Grade.layout.Relations[relation]
	find := func(s *state.State, who, after int) int { return s.NextPartner(plane, side, who, after) }
	b.Skipping(find, who, work, func(other asm.Operand, next *asm.Label) {
		if other == who {
			return
		}
		if b.Grade.sized != nil {
			both := [2]asm.Operand{other, other}
			both[side] = who
			b.JumpIf(b.Load(b.Pair(plane, both[0], both[1])), false, next)
		}
		body(other, next)
	})
}

// Pairs compiles body for each pair that a relation joins. A mutual relation comes once, with the lesser first.
func (b Builder) Pairs(relation *program.Relation, body func(first, second asm.Operand, next *asm.Label)) {
	b.Combatants(0, func(first asm.Operand, next *asm.Label) {
		b.UnlessRelated(relation, 0, first, next)
		b.Partners(relation, 0, first, 0, func(second asm.Operand, next *asm.Label) {
			if relation.Mutual {
				b.JumpLess(second, first, true, next)
			}
			body(first, second, next)
		})
	})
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
