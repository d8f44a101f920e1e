package vm

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A context is what the place of a call changes about the code that is called.
type context struct {
	pure     bool // in a condition: no dice, and no explanation
	aloud    bool // explain even so
	settling bool // in a change rule, whose changes don't trigger it again
}

// A builder compiles one procedure. It evaluates what it can as it goes, and emits code for the rest.
type builder struct {
	*Code
	context
	out     *Proc
	vars    map[*program.Var]operand
	free    int32    // the first unused register
	dead    bool     // nothing reaches the next instruction
	span    dsl.Span // what is being compiled
	purpose string   // what a roll here would be for
	within  string   // the function being compiled
	work    int      // of compiling, so far
	returns *join    // where a return statement goes
}

func newBuilder(c *Code, p *Proc, within context) *builder {
	return &builder{Code: c, context: within, out: p, vars: map[*program.Var]operand{}}
}

func (b *builder) register() int32 {
	b.free++
	b.out.registers = max(b.out.registers, int(b.free))
	return b.free - 1
}

func (b *builder) emit(in instr) {
	if b.dead {
		return
	}
	b.spend(instructionWork)
	b.out.code, b.out.spans = append(b.out.code, in), append(b.out.spans, b.span)
	b.dead = !in.fallsThrough()
}

// compute emits an instruction whose result goes in a new register.
func (b *builder) compute(in instr, within interval) operand {
	in.a = b.register()
	b.emit(in)
	return inRegister(in.a, within)
}

// retract takes back the instructions from pc on, none of which may be the target of a jump.
func (b *builder) retract(pc int) { b.out.code, b.out.spans = b.out.code[:pc], b.out.spans[:pc] }

// A label is a place further on in the code.
type label struct{ jumps []int }

func (b *builder) jumpBy(in instr, to *label) {
	if !b.dead {
		to.jumps = append(to.jumps, len(b.out.code))
		b.emit(in)
	}
}

func (b *builder) jump(to *label) { b.jumpBy(instr{op: opJump}, to) }

// place puts l here. Jumps that would only lead to the next instruction are dropped, which is how
// a condition that turns out to be constant leaves no code behind.
func (b *builder) place(l *label) {
	if len(l.jumps) == 0 {
		return
	}
	if last := len(b.out.code) - 1; b.dead && l.jumps[len(l.jumps)-1] == last && b.out.code[last].op == opJump {
		b.retract(last)
		l.jumps = l.jumps[:len(l.jumps)-1]
	}
	for _, pc := range l.jumps {
		b.out.code[pc].a = int32(len(b.out.code))
	}
	b.dead = false
}

// skippable compiles body, which may jump to its own end.
func (b *builder) skippable(body func(skip *label)) {
	var skip label
	free := b.free
	b.spend(1)
	if !b.dead {
		body(&skip)
	}
	b.place(&skip)
	b.free = free
}

// repeat compiles body as a loop, which it must leave by jumping to done.
func (b *builder) repeat(body func(done *label)) {
	b.skippable(func(done *label) {
		top := len(b.out.code)
		body(done)
		b.emit(instr{op: opJump, a: int32(top)})
	})
}

// A join gathers the values of several branches in one register.
type join struct {
	register int32
	end      label
	arms     int
	only     operand // the value, while there is just one arm
	from, to int     // the code that delivers it
	aloud    bool    // for the result of a define: its lets are explained
	interval
}

func (b *builder) newJoin() *join {
	return &join{register: b.register(), interval: interval{highest, lowest}}
}

func (b *builder) arm(j *join, x operand) {
	if b.dead {
		return
	}
	j.arms++
	j.only, j.from, j.interval = x, len(b.out.code), j.hull(x.interval)
	b.move(j.register, x)
	b.jump(&j.end)
	j.to = len(b.out.code)
}

func (b *builder) joined(j *join) operand {
	switch {
	case j.arms == 0:
		return number(0)
	case j.arms == 1 && j.to == len(b.out.code) && b.dead:
		b.retract(j.from)
		b.dead = false
		if j.only.place == register {
			b.free = max(b.free, j.only.index+1)
		}
		return j.only
	}
	b.place(&j.end)
	return inRegister(j.register, j.interval)
}

// either is yes or no, as test falls through or jumps.
func (b *builder) either(test func(otherwise *label), yes, no func() operand) operand {
	j := b.newJoin()
	b.skippable(func(otherwise *label) {
		if test(otherwise); !b.dead {
			b.arm(j, yes())
		}
	})
	if !b.dead {
		b.arm(j, no())
	}
	return b.joined(j)
}

// A variable is a value that code changes in place, such as a running total.
// It stays a plain operand for as long as its changes are unconditional.
type variable struct {
	operand
	home int32
}

func (b *builder) newVariable(x operand) *variable { return &variable{x, b.register()} }

// settleIn puts v in its own register, ready to be changed on some paths only.
func (b *builder) settleIn(v *variable) {
	b.move(v.home, v.operand)
	v.operand = inRegister(v.home, v.interval)
}

// update sets v to next, unless test jumps.
func (b *builder) update(v *variable, test func(skip *label), next func() operand) {
	if b.dead {
		return
	}
	var skip label
	before, start := v.operand, len(b.out.code)
	b.settleIn(v)
	settled := len(b.out.code)
	test(&skip)
	never := b.dead
	if never {
		b.place(&skip)
	}
	switch {
	case len(b.out.code) == settled:
		b.retract(start)
		if v.operand = before; !never {
			v.operand = next()
		}
	case !never:
		x := next()
		b.move(v.home, x)
		v.interval = v.hull(x.interval)
		b.place(&skip)
	}
}

// arguments puts values in consecutive registers, and gives the first.
func (b *builder) arguments(args []operand) int32 {
	if len(args) == 1 {
		return b.held(args[0])
	}
	first := b.free
	for range args {
		b.register()
	}
	for i, arg := range args {
		b.move(first+int32(i), arg)
	}
	return first
}

// native emits a call of a Go function.
func (b *builder) native(within interval, f native, args ...operand) operand {
	b.out.natives = append(b.out.natives, f)
	return b.compute(instr{op: opNative, b: b.arguments(args), c: int32(len(args)), k: int64(len(b.out.natives) - 1)}, within)
}

// do emits a call of a Go function that has no result.
func (b *builder) do(f func(m *Machine, args []int64), args ...operand) {
	free := b.free
	b.native(anything, func(m *Machine, args []int64) int64 { f(m, args); return 0 }, args...)
	b.free = free
}

// abort emits a call of a Go function that always fails.
func (b *builder) abort(f func(m *Machine, args []int64), args ...operand) {
	b.do(f, args...)
	b.leave(number(0))
}

// leave emits a return from the procedure.
func (b *builder) leave(x operand) {
	index, scale, offset := b.linear(x)
	b.emit(instr{op: opReturn, b: index, k: scale, l: offset})
}

// apart compiles body with variables of its own, since it may come back to code that is half compiled.
func (b *builder) apart(within context, body func()) {
	vars, outer := b.vars, b.context
	b.vars, b.context = map[*program.Var]operand{}, within
	body()
	b.vars, b.context = vars, outer
}

func (b *builder) purely(body func()) {
	outer := b.context
	b.context = context{pure: true}
	body()
	b.context = outer
}

func (b *builder) bind(vars []*program.Var, args []operand) {
	for i, v := range vars {
		b.vars[v] = args[i]
	}
}

func (b *builder) finish() {
	b.leave(number(0))
	b.out.registers = max(b.out.registers, 1)
	flow, first := b.out.thread(func(address int) interval {
		if address < globalCells {
			return b.bounds[0]
		}
		return b.bounds[b.cast.cellAt(address).Plane.id]
	})
	if b.out.link(flow, first); b.mode.Use == Enumerating {
		b.out.findLive(flow, b.spend)
	}
}
