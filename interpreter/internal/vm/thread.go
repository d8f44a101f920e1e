package vm

import "slices"

// exits are where an instruction leads: when it doesn't jump, and when it does.
type exits [2]int32

const nowhere = -1

// A fact is what is known of a register, or of a cell, on the way into an instruction.
type fact struct {
	of subject
	interval
}

// A subject is a cell's address, or the bitwise complement of a register.
type subject int32

// mostFacts keeps threading linear in the size of a procedure. The oldest facts give way.
const mostFacts = 10

type facts struct {
	count int
	list  [mostFacts]fact
}

func (f *facts) about(s subject) interval {
	for _, known := range f.list[:f.count] {
		if known.of == s {
			return known.interval
		}
	}
	return anything
}

func (f *facts) drop(gone func(fact) bool) { f.count = len(slices.DeleteFunc(f.list[:f.count], gone)) }

func (f *facts) learn(s subject, within interval) {
	if f.drop(func(known fact) bool { return known.of == s }); within == anything {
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
		f.list[i].interval = f.list[i].hull(other.about(f.list[i].of))
	}
	f.drop(func(known fact) bool { return known.interval == anything })
}

// A threader sends each jump past the tests whose answers are known on the way there. Rules are written one
// at a time, so they often test again what a tactic or a requirement has just tested.
type threader struct {
	code   []instr
	bounds func(address int) interval
	known  []*facts // on the way into each instruction; nil if nothing leads there
	loops  []bool   // a later instruction leads there
}

// thread gives each reachable instruction its exits, and the first instruction.
func (p *Proc) thread(bounds func(address int) interval) (flow []exits, first int32) {
	t := threader{p.code, bounds, make([]*facts, len(p.code)), make([]bool, len(p.code))}
	for pc := range p.code {
		if in := &p.code[pc]; in.jumps() && int(in.a) <= pc {
			t.loops[in.a] = true
		}
	}
	flow, first = make([]exits, len(p.code)), t.follow(0, &facts{})
	for pc := range int32(len(p.code)) {
		in, known := &p.code[pc], t.known[pc]
		if flow[pc] = (exits{nowhere, nowhere}); known == nil || in.op == opReturn {
			continue
		}
		if t.loops[pc] {
			known.count = 0
		}
		if in.jumps() {
			taken := *known
			t.assume(in, true, &taken)
			flow[pc][1] = t.follow(in.a, &taken)
		}
		if in.op != opJump {
			t.assume(in, false, known)
			flow[pc][0] = t.follow(pc+1, known)
		}
	}
	return flow, first
}

// follow goes on from pc for as long as the facts decide the way, and records them where it stops.
func (t *threader) follow(pc int32, known *facts) int32 {
	for !t.loops[pc] {
		in := &t.code[pc]
		jumps, stays := in.op == opJump, false
		switch in.op {
		case opJumpIn, opJumpCellIn:
			jumps, stays = in.takes(t.current(in, known))
		case opStore, opPut:
			stays = in.k == 0 && known.about(subject(in.a)) == interval{in.l, in.l}
		}
		if jumps {
			pc = in.a
		} else if stays {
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

func (in *instr) subject() subject {
	if in.op == opJumpCellIn {
		return subject(in.b)
	}
	return ^subject(in.b)
}

// current is what is known of the value that a jump tests.
func (t *threader) current(in *instr, known *facts) interval {
	within := known.about(in.subject())
	if within == anything && in.op == opJumpCellIn {
		return t.bounds(int(in.b))
	}
	return within
}

// takes reports whether a jump on a range is taken for all the values in an interval, or for none.
func (in *instr) takes(values interval) (all, none bool) {
	low, high, width := uint64(values.low-in.k), uint64(values.high-in.k), uint64(in.l)
	return low <= high && high <= width, low <= high && low > width
}

// assume brings the facts up to date with an instruction that has run, and has jumped or not.
func (t *threader) assume(in *instr, jumped bool, known *facts) {
	switch in.op {
	case opJumpIn, opJumpCellIn:
		test, within := *in, t.current(in, known)
		if !jumped {
			test.invert()
		}
		low, high := test.k, test.k+test.l
		if low <= high || high < within.low {
			within.low = max(within.low, low)
		}
		if low <= high || low > within.high {
			within.high = min(within.high, high)
		}
		if within.low <= within.high {
			known.learn(in.subject(), within)
		}
	case opStore, opPut:
		if known.learn(subject(in.a), anything); in.k == 0 {
			known.learn(subject(in.a), interval{in.l, in.l})
		}
	case opConst:
		known.learn(^subject(in.a), interval{in.k, in.k})
	case opNext:
		known.learn(^subject(in.b), anything)
	case opWrite, opNative, opCall, opFork, opPerform:
		known.drop(func(f fact) bool { return f.of >= 0 })
		fallthrough
	default:
		if in.op < opJump {
			known.learn(^subject(in.a), anything)
		}
	}
}

// link makes the procedure ready to run. Its stops remember their own positions.
func (p *Proc) link(flow []exits, first int32) {
	at := func(pc int32) *instr {
		if pc == nowhere {
			return nil
		}
		return &p.code[pc]
	}
	for pc := range p.code {
		in := &p.code[pc]
		if in.next, in.to = at(flow[pc][0]), at(flow[pc][1]); in.stops() {
			in.l = int64(pc)
		}
	}
	p.first = at(first)
	p.readsOnly = !slices.ContainsFunc(p.code, func(in instr) bool { return in.op >= opNext && in.op != opReturn })
}
