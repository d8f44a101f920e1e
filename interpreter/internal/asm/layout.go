package asm

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// link lays out the instructions that can be reached, and makes them ready to run. The likely way through them comes first,
// so that it fills few lines of the processor's cache. The enumerator needs them in the order in which they were emitted.
func (p pruner) link(entry int32, target Target) {
	var order []int32
	positions := make([]int32, len(p.flow)) // counted from 1
	entry = p.pastJumps(entry)
	for starts := []int32{entry}; len(starts) > 0; starts = starts[1:] {
		for pc := starts[0]; pc != vm.Nowhere && positions[pc] == 0; {
			order, positions[pc] = append(order, pc), 1
			likely, other := p.pastJumps(p.flow[pc][0]), p.pastJumps(p.flow[pc][1])
			p.flow[pc] = vm.Exits{likely, other}
			if in := &p.Code[pc]; in.Op == vm.JumpCellIn && uint64(target.Usual(int(in.B))-in.K) <= uint64(in.L) {
				likely, other = other, likely
				*in, p.flow[pc] = outside(*in), vm.Exits{likely, other}
			}
			starts, pc = append(starts, other), likely
		}
	}
	if target.Liveness {
		slices.Sort(order)
	}
	code, spans, flow := make([]vm.Instr, len(order)), make([]dsl.Span, len(order)), make([]vm.Exits, len(order))
	p.Length, p.Live = len(p.Code), map[int][]int32{}
	for i, pc := range order {
		code[i], spans[i], flow[i], positions[pc] = p.Code[pc], p.Spans[pc], p.flow[pc], int32(i+1)
		if target.Liveness && code[i].Has(vm.Stops) {
			p.Live[i] = p.liveRegisters(pc)
		}
	}
	for i := range flow {
		for j, to := range flow[i] {
			if to != vm.Nowhere {
				flow[i][j] = positions[to] - 1
			}
		}
	}
	p.Code, p.Spans = code, spans
	p.Link(flow, positions[entry]-1)
}
