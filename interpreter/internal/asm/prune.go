package asm

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A pruner is the backward pass. It finds which registers are live, removes the instructions whose results are not,
// and merges an instruction with the next where that is the only one to use its result.
type pruner struct {
	*vm.Body
	flow  []vm.Exits
	words int      // in a set of registers
	live  []uint64 // the set on the way into each instruction
}

// prune changes the code and its flow in place. An instruction that it removes becomes a plain jump.
func (b *Builder) prune(flow []vm.Exits) pruner {
	p := pruner{Body: &b.Body, flow: flow, words: (b.Body.Registers + 63) / 64}
	b.Spend(len(flow) * p.words)
	p.live = make([]uint64, len(flow)*p.words)
	for changed := b.loops; changed; { // around a loop, liveness must reach its fixed point first
		before := slices.Clone(p.live)
		for pc := int32(len(flow)) - 1; pc >= 0; pc-- {
			p.findLive(pc)
		}
		changed = !slices.Equal(before, p.live)
	}
	for pc := int32(len(flow)) - 1; pc >= 0; pc-- {
		for p.simplify(pc) {
		}
		p.findLive(pc)
	}
	return p
}

func (p pruner) set(pc int32) []uint64 { return p.live[int(pc)*p.words:][:p.words] }

func (p pruner) isLive(pc, register int32) bool {
	return pc != vm.Nowhere && p.set(pc)[register/64]&(1<<(register%64)) != 0
}

// isLiveAfter reports whether what a register holds before an instruction may be read after it.
func (p pruner) isLiveAfter(pc, register int32) bool {
	in := &p.Code[pc]
	return (!in.Has(vm.SetsA) || in.A != register) && (p.isLive(p.flow[pc][0], register) || p.isLive(p.flow[pc][1], register))
}

func (p pruner) findLive(pc int32) {
	in, live := &p.Code[pc], p.set(pc)
	clear(live)
	for _, to := range p.flow[pc] {
		for i := 0; to != vm.Nowhere && i < p.words; i++ {
			live[i] |= p.set(to)[i]
		}
	}
	if in.Has(vm.SetsA) {
		live[in.A/64] &^= 1 << (in.A % 64)
	}
	in.Uses(func(register int32) { live[register/64] |= 1 << (register % 64) })
}

// liveRegisters lists those on the way into an instruction.
func (p pruner) liveRegisters(pc int32) (live []int32) {
	for register := range int32(p.Registers) {
		if p.isLive(pc, register) {
			live = append(live, register)
		}
	}
	return live
}

// pastJumps is the first instruction from pc on that is not a plain jump.
func (p pruner) pastJumps(pc int32) int32 {
	for pc != vm.Nowhere && p.Code[pc].Op == vm.Jump {
		pc = p.flow[pc][1]
	}
	return pc
}

// simplify reports whether it has merged an instruction with the next, which stays in place for other ways into it.
func (p pruner) simplify(pc int32) bool {
	in, next, to := &p.Code[pc], p.pastJumps(p.flow[pc][0]), p.pastJumps(p.flow[pc][1])
	p.flow[pc] = vm.Exits{next, to}
	switch {
	case next == vm.Nowhere:
	case in.Has(vm.Pure) && (next == to || in.Has(vm.SetsA) && !p.isLive(next, in.A)), isCopy(in) && in.A == in.B,
		(in.Op == vm.Store || in.Op == vm.StoreJournaled) && p.Code[next].Op == in.Op && p.Code[next].A == in.A && next > pc:
		in.Op, p.flow[pc] = vm.Jump, vm.Exits{vm.Nowhere, next}
	case in.Has(vm.SetsA) && next > pc && p.isLive(next, in.A) && !p.isLiveAfter(next, in.A):
		if isCopy(&p.Code[next]) {
			in.A, p.flow[pc] = p.Code[next].A, p.flow[next]
			return true
		}
		if merged, ok := substitute(*in, p.Code[next]); ok {
			*in, p.flow[pc], p.Spans[pc] = merged, p.flow[next], p.Spans[next]
			return true
		}
	}
	return false
}

func isCopy(in *vm.Instr) bool { return in.Op == vm.Linear && in.K == 1 && in.L == 0 }

// substitute returns use with the formula of def in place of the register that def sets, if there is such an instruction.
func substitute(def, use vm.Instr) (merged vm.Instr, ok bool) {
	isConst, fromCell := def.K == 0, def.Op == vm.LinearCell
	switch {
	case def.Op == vm.Load && def.K == 1 && def.L == 0 && use.Op == vm.JumpIn:
		use.Op, use.B, use.C = vm.JumpPlaneIn, def.B, def.C
	case def.Op != vm.Linear && !fromCell:
		return use, false
	case use.Op == vm.Linear, !fromCell && use.Has(vm.ScalesB) && use.Op != vm.StoreIndexed:
		use.B, use.K, use.L = def.B, def.K*use.K, def.L*use.K+use.L
		if fromCell {
			use.Op = vm.LinearCell
		}
	case use.Op == vm.JumpIn && def.K == 1:
		use.B, use.K = def.B, use.K-def.L
		if fromCell {
			use.Op = vm.JumpCellIn
		}
	case !isConst || use.B == use.C:
		return use, false
	case use.Op == vm.Sum && use.C == def.A:
		use.Op, use.L = vm.Linear, def.L*use.L
	case use.Op == vm.Sum:
		use.Op, use.B, use.K, use.L = vm.Linear, use.C, use.L, def.L*use.K
	case use.Op == vm.Max && use.C == def.A:
		use.Op, use.K, use.L = vm.Clamp, def.L, math.MaxInt64
	default:
		return use, false
	}
	return use, true
}
