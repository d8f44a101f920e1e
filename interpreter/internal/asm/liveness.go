package asm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// liveAtStops lists the live registers at each instruction where the enumerator takes over.
// Paths that differ only in other registers can be merged there.
func (b *Builder) liveAtStops(flow []vm.Exits) map[int][]int32 {
	code, live := b.Body.Code, map[int][]int32{}
	if !slices.ContainsFunc(code, func(in vm.Instr) bool { return in.Has(vm.Stops) }) {
		return live
	}
	predecessors := make([][]int, len(code))
	readers := make([][]int, b.Body.Registers)
	for pc := range code {
		for _, to := range flow[pc] {
			if to != vm.Nowhere {
				predecessors[to] = append(predecessors[to], pc)
			}
		}
		code[pc].Uses(func(register int32) { readers[register] = append(readers[register], pc) })
	}
	// Walk back from each reader of a register until it is written.
	visited := make([]int32, len(code))
	for i, work := range readers {
		for register := int32(i); len(work) > 0; {
			pc := work[len(work)-1]
			work = work[:len(work)-1]
			if visited[pc] == register+1 {
				continue
			}
			visited[pc] = register + 1
			b.Spend(1)
			if code[pc].Has(vm.Stops) {
				live[pc] = append(live[pc], register)
			}
			for _, from := range predecessors[pc] {
				if !code[from].Has(vm.SetsA) || code[from].A != register {
					work = append(work, from)
				}
			}
		}
	}
	return live
}
