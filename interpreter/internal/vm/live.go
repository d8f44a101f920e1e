package vm

import "slices"

// findLive lists, for each place where the enumerator takes over, the registers that are read from there on.
// Paths that differ only in other registers can be merged there.
func (p *Proc) findLive(flow []exits, spend func(work int)) {
	p.live = map[int][]int32{}
	if !slices.ContainsFunc(p.code, func(in instr) bool { return in.stops() }) {
		return
	}
	leadsTo := make([][]int, len(p.code))
	readers := make([][]int, p.registers)
	for pc := range p.code {
		for _, to := range flow[pc] {
			if to != nowhere {
				leadsTo[to] = append(leadsTo[to], pc)
			}
		}
		p.code[pc].uses(func(register int32) { readers[register] = append(readers[register], pc) })
	}
	// Walk back from each reader until the register is written.
	visited := make([]int32, len(p.code))
	for i, uses := range readers {
		register := int32(i)
		var work []int
		need := func(pc int) {
			if visited[pc] != register+1 {
				visited[pc], work = register+1, append(work, pc)
				if p.code[pc].stops() {
					p.live[pc] = append(p.live[pc], register)
				}
			}
		}
		reach := func(pc int) {
			if !p.code[pc].defines(register) {
				need(pc)
			}
		}
		for _, pc := range uses {
			need(pc)
		}
		for len(work) > 0 {
			pc := work[len(work)-1]
			work = work[:len(work)-1]
			spend(1)
			for _, from := range leadsTo[pc] {
				reach(from)
			}
		}
	}
}
