package vm

import "slices"

// tighten straightens the jumps that compiling one piece at a time leaves behind.
func (p *Proc) tighten() {
	code := p.code
	for pc := range slices.Backward(code) {
		in := &code[pc]
		if !in.jumps() {
			continue
		}
		switch target := code[in.a]; {
		case target.op == opJump && int(in.a) > pc:
			in.a = target.a
		case target.op == opReturn && in.op == opJump:
			*in = target
		}
	}
	targeted := make([]bool, len(code)+1)
	for pc := range code {
		if code[pc].jumps() {
			targeted[code[pc].a] = true
		}
	}
	moved := make([]int32, len(code))
	kept, reached := 0, true
	for pc := 0; pc < len(code); pc++ {
		in := code[pc]
		moved[pc] = int32(kept)
		if reached = reached || targeted[pc]; !reached || in.jumps() && in.op != opNext && int(in.a) == pc+1 {
			continue
		}
		p.spans[kept] = p.spans[pc]
		if in.jumps() && int(in.a) == pc+2 && code[pc+1].op == opJump && !targeted[pc+1] && in.invert() {
			pc++
			in.a = code[pc].a
		}
		code[kept], reached = in, in.fallsThrough()
		kept++
	}
	p.code, p.spans = code[:kept], p.spans[:kept]
	for pc := range p.code {
		if code[pc].jumps() {
			code[pc].a = moved[code[pc].a]
		}
	}
}

// invert makes a conditional jump go when it would have stayed, if it can.
func (in *instr) invert() bool {
	switch in.op {
	case opJumpIn, opJumpCellIn:
		in.k, in.l = in.k+in.l+1, ^in.l-1
	case opJumpLess, opJumpEqual:
		in.op++
	case opJumpNotLess, opJumpUnequal:
		in.op--
	default:
		return false
	}
	return true
}

// findLive lists, for each place where the enumerator takes over, the registers that are read from there on.
// Paths that differ only in other registers can be merged there.
func (p *Proc) findLive() {
	p.live = map[int][]int32{}
	if !slices.ContainsFunc(p.code, func(in instr) bool { return in.stops() }) {
		return
	}
	jumpsTo := make([][]int, len(p.code))
	readers := make([][]int, p.registers)
	for pc := range p.code {
		if p.code[pc].jumps() {
			jumpsTo[p.code[pc].a] = append(jumpsTo[p.code[pc].a], pc)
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
			if pc > 0 && p.code[pc-1].fallsThrough() {
				reach(pc - 1)
			}
			for _, from := range jumpsTo[pc] {
				reach(from)
			}
		}
	}
}
