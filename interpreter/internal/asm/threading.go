package asm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A threader does jump threading: it sends each jump past the tests whose answers are known on the way there.
// Rules are written one at a time, so they often test again what a tactic or a requirement has just tested.
// It is one forward pass of dataflow analysis, which knows nothing at the head of a loop.
type threader struct {
	code     []vm.Instr
	bounds   func(address int) Interval
	known    []*facts // on the way into each instruction; nil if nothing leads there
	loopHead []bool
}

// threadJumps returns each reachable instruction's exits, and the first instruction to be run.
func threadJumps(code []vm.Instr, bounds func(address int) Interval) (flow []vm.Exits, entry int32) {
	t := threader{code, bounds, make([]*facts, len(code)), make([]bool, len(code))}
	for pc := range code {
		if in := &code[pc]; in.Has(vm.Jumps) && int(in.A) <= pc {
			t.loopHead[in.A] = true
		}
	}
	flow, entry = make([]vm.Exits, len(code)), t.follow(0, &facts{})
	for pc := range int32(len(code)) {
		in, known := &code[pc], t.known[pc]
		flow[pc] = vm.Exits{vm.Nowhere, vm.Nowhere}
		if known == nil {
			continue
		}
		if t.loopHead[pc] {
			known.count = 0
		}
		propagate(in, known)
		if in.Has(vm.Jumps) {
			taken := *known
			t.transfer(in, true, &taken)
			flow[pc][1] = t.follow(in.A, &taken)
		}
		if !in.Has(vm.Terminates) {
			t.transfer(in, false, known)
			flow[pc][0] = t.follow(pc+1, known)
		}
	}
	return flow, entry
}

// propagate puts a constant in place of the cell or the register that an instruction scales, if its value is known.
func propagate(in *vm.Instr, known *facts) {
	of := ^subject(in.B)
	if in.Op == vm.LinearCell {
		of = subject(in.B)
	} else if !in.Has(vm.ScalesB) || in.K == 0 {
		return
	}
	if v := known.about(of); v.Low == v.High {
		in.B, in.K, in.L = 0, 0, v.Low*in.K+in.L
		if in.Op == vm.LinearCell {
			in.Op = vm.Linear
		}
	}
}

// follow goes on from pc for as long as the facts decide the way, and records them where it stops.
func (t *threader) follow(pc int32, known *facts) int32 {
	for !t.loopHead[pc] {
		in := &t.code[pc]
		jumps, skips := t.decide(in, known)
		if jumps {
			pc = in.A
		} else if skips {
			pc++
		} else {
			break
		}
	}
	if t.known[pc] == nil {
		t.known[pc] = new(*known)
	} else {
		t.known[pc].meet(known)
	}
	return pc
}

// decide reports whether an instruction is sure to jump, or sure to do nothing.
func (t *threader) decide(in *vm.Instr, known *facts) (jumps, skips bool) {
	switch in.Op {
	case vm.JumpIn, vm.JumpCellIn:
		values := t.tested(in, known)
		low, high, width := uint64(values.Low-in.K), uint64(values.High-in.K), uint64(in.L)
		return low <= high && high <= width, low <= high && low > width
	case vm.Store, vm.StoreJournaled:
		return false, in.K == 0 && known.about(subject(in.A)) == Interval{in.L, in.L}
	default:
		return in.Op == vm.Jump, false
	}
}

func subjectOf(jump *vm.Instr) subject {
	if jump.Op == vm.JumpCellIn {
		return subject(jump.B)
	}
	return ^subject(jump.B)
}

// tested is what is known of the value that a jump tests.
func (t *threader) tested(jump *vm.Instr, known *facts) Interval {
	within := known.about(subjectOf(jump))
	if within == Anything && jump.Op == vm.JumpCellIn {
		return t.bounds(int(jump.B))
	}
	return within
}

// transfer brings the facts up to date with an instruction that has run, and has jumped or not.
func (t *threader) transfer(in *vm.Instr, jumped bool, known *facts) {
	if in.Has(vm.Clobbers) {
		known.drop(func(f fact) bool { return f.of >= 0 })
	}
	if in.Has(vm.SetsA) {
		known.learn(^subject(in.A), Anything)
	}
	switch in.Op {
	case vm.JumpIn, vm.JumpCellIn:
		test, within := *in, t.tested(in, known)
		if !jumped {
			test = outside(test)
		}
		// A range that wraps around narrows the interval only if just one of its halves meets it.
		low, high := test.K, test.K+test.L
		if low <= high || high < within.Low {
			within.Low = max(within.Low, low)
		}
		if low <= high || low > within.High {
			within.High = min(within.High, high)
		}
		if within.Low <= within.High {
			known.learn(subjectOf(in), within)
		}
	case vm.Store, vm.StoreJournaled:
		known.learn(subject(in.A), scaledValue(in))
	case vm.Linear:
		known.learn(^subject(in.A), scaledValue(in))
	case vm.NextCombatant, vm.NextFoe:
		known.learn(^subject(in.B), Anything)
	default:
	}
}

// scaledValue is what is known of an instruction's rB*K + L.
func scaledValue(in *vm.Instr) Interval {
	if in.K == 0 {
		return Interval{in.L, in.L}
	}
	return Anything
}

// A subject is a cell's address, or the bitwise complement of a register.
type subject int32

// A fact is what is known of a register or a cell.
type fact struct {
	of subject
	Interval
}

// mostFacts keeps threading linear in the size of a procedure. The oldest facts give way.
const mostFacts = 10

type facts struct {
	count int
	list  [mostFacts]fact
}

func (f *facts) about(s subject) Interval {
	for _, known := range f.list[:f.count] {
		if known.of == s {
			return known.Interval
		}
	}
	return Anything
}

func (f *facts) drop(gone func(fact) bool) { f.count = len(slices.DeleteFunc(f.list[:f.count], gone)) }

func (f *facts) learn(s subject, within Interval) {
	f.drop(func(known fact) bool { return known.of == s })
	if within == Anything {
		return
	}
	if f.count == mostFacts {
		f.count = copy(f.list[:], f.list[1:])
	}
	f.list[f.count] = fact{s, within}
	f.count++
}

// meet keeps what is also known on another way in.
func (f *facts) meet(other *facts) {
	for i := range f.list[:f.count] {
		f.list[i].Interval = f.list[i].Hull(other.about(f.list[i].of))
	}
	f.drop(func(known fact) bool { return known.Interval == Anything })
}
