package asm

import (
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Label is a place further on in the code.
type Label struct{ jumps []int }

// JumpBy emits a jump instruction.
func (b *Builder) JumpBy(in vm.Instr, to *Label) {
	if !b.dead {
		to.jumps = append(to.jumps, b.Len())
		b.Emit(in)
	}
}

// Jump goes to a label.
func (b *Builder) Jump(to *Label) { b.JumpBy(vm.Instr{Op: vm.Jump}, to) }

// place puts l here. A jump that would only lead to the next instruction is dropped, which is how
// a condition that turns out to be constant leaves no code behind.
func (b *Builder) place(l *Label) {
	if len(l.jumps) == 0 {
		return
	}
	if last := b.Len() - 1; b.dead && l.jumps[len(l.jumps)-1] == last && b.Body.Code[last].Op == vm.Jump {
		b.retract(last)
		l.jumps = l.jumps[:len(l.jumps)-1]
	}
	for _, pc := range l.jumps {
		b.Body.Code[pc].A = int32(b.Len())
	}
	b.dead = false
}

// Block compiles body, which may jump to its own end. Its registers are freed there.
func (b *Builder) Block(body func(end *Label)) {
	var end Label
	free := b.free
	b.Spend(1)
	if !b.dead {
		body(&end)
	}
	b.place(&end)
	b.free = free
}

// Loop compiles body to run over and over, until it jumps to done.
func (b *Builder) Loop(body func(done *Label)) {
	b.Block(func(done *Label) {
		top := b.Len()
		body(done)
		b.loops = b.loops || !b.dead
		b.Emit(vm.Instr{Op: vm.Jump, A: int32(top)})
	})
}

// When compiles tests that jump if their condition is met. It goes to a label if one does, or with want false, if none does.
func (b *Builder) When(want bool, to *Label, tests func(met *Label)) {
	if want {
		tests(to)
		return
	}
	b.Block(func(met *Label) {
		tests(met)
		b.Jump(to)
	})
}

// JumpIn goes to a label if x is within an interval, or with inside false, if it isn't.
func (b *Builder) JumpIn(x Operand, within Interval, inside bool, to *Label) {
	within = Interval{max(within.Low, x.Low), min(within.High, x.High)}
	all, none := within == x.Interval, within.Low > within.High
	if !all && !none {
		// Undo the scaling on the ends, so that the test is of the register or the cell itself.
		low, high, scale := within.Low-x.offset, within.High-x.offset, x.scale
		if scale < 0 {
			low, high, scale = -high, -low, -scale
		}
		within = Interval{vm.Quotient(low, scale, vm.Up), vm.Quotient(high, scale, vm.Down)}
		none = within.Low > within.High
	}
	if all || none {
		if all == inside {
			b.Jump(to)
		}
		return
	}
	in := vm.Instr{Op: vm.JumpIn, B: x.index, K: within.Low, L: within.High - within.Low}
	if x.place == cell {
		in.Op = vm.JumpCellIn
	}
	if !inside {
		in = outside(in)
	}
	b.JumpBy(in, to)
}

// outside inverts a jump on a range. The test wraps around, so the complement of a range is a range too.
func outside(in vm.Instr) vm.Instr {
	in.K, in.L = in.K+in.L+1, ^in.L-1
	return in
}

// JumpIf goes to a label if x is not 0, or with want false, if it is.
func (b *Builder) JumpIf(x Operand, want bool, to *Label) { b.JumpIn(x, Interval{}, !want, to) }

// JumpEqual goes to a label if x == y is as wanted.
func (b *Builder) JumpEqual(x, y Operand, want bool, to *Label) {
	switch {
	case y.IsConst():
		b.JumpIn(x, y.Interval, want, to)
	case x.IsConst():
		b.JumpIn(y, x.Interval, want, to)
	default:
		b.When(want, to, func(equal *Label) { b.JumpBy(b.onRegisters(vm.JumpEqual, x, y), equal) })
	}
}

// JumpLess goes to a label if x < y is as wanted.
func (b *Builder) JumpLess(x, y Operand, want bool, to *Label) {
	switch {
	case y.IsConst():
		b.JumpIn(x, Interval{y.offset, math.MaxInt64}, !want, to)
	case x.IsConst():
		b.JumpIn(y, Interval{math.MinInt64, x.offset}, !want, to)
	case x.High < y.Low || x.Low >= y.High:
		b.JumpIf(Truth(x.High < y.Low), want, to)
	default:
		b.When(want, to, func(less *Label) { b.JumpBy(b.onRegisters(vm.JumpLess, x, y), less) })
	}
}

// A Join gathers the values of several branches in one register, like a phi node.
type Join struct {
	register int32
	end      Label
	within   Interval
	arms     int
	only     Operand // the value, while there is just one arm
	from, to int     // the code that delivers it
}

// NewJoin starts a join that has no arms yet.
func (b *Builder) NewJoin() *Join { return &Join{register: b.newRegister(), within: Nothing} }

// Arm delivers a branch's value to a join, and goes to its end.
func (b *Builder) Arm(j *Join, x Operand) {
	if b.dead {
		return
	}
	j.arms++
	j.only, j.from, j.within = x, b.Len(), j.within.Hull(x.Interval)
	b.move(j.register, x)
	b.Jump(&j.end)
	j.to = b.Len()
}

// Joined ends a join, and returns its value. With one arm that is the arm's own, so a constant stays a constant.
func (b *Builder) Joined(j *Join) Operand {
	switch {
	case j.arms == 0:
		return Const(0)
	case j.arms == 1 && j.to == b.Len() && b.dead:
		b.retract(j.from)
		b.dead = false
		if j.only.place == register {
			b.free = max(b.free, j.only.index+1)
		}
		return j.only
	}
	b.place(&j.end)
	return inRegister(j.register, j.within)
}

// Either compiles a conditional expression: its value is that of yes if test falls through, and of no if it jumps.
func (b *Builder) Either(test func(otherwise *Label), yes, no func() Operand) Operand {
	j := b.NewJoin()
	b.Block(func(otherwise *Label) {
		test(otherwise)
		if !b.dead {
			b.Arm(j, yes())
		}
	})
	if !b.dead {
		b.Arm(j, no())
	}
	return b.Joined(j)
}

// Holds returns a bool, which is 1 if test falls through, and 0 if it jumps.
func (b *Builder) Holds(test func(otherwise *Label)) Operand {
	return b.Either(test, func() Operand { return Const(1) }, func() Operand { return Const(0) })
}

// A Variable is a value that code changes in place, such as a running total.
// It stays a plain Operand, which can be folded, for as long as its changes are unconditional.
type Variable struct {
	Operand
	home int32
}

// NewVariable starts a variable at x.
func (b *Builder) NewVariable(x Operand) *Variable { return &Variable{x, b.newRegister()} }

// InTemporary reports whether v is in some register other than its own, which a Block may free.
func (v *Variable) InTemporary() bool { return v.place == register && v.index != v.home }

// Spill puts v in its own register, ready to be changed on some paths only.
func (b *Builder) Spill(v *Variable) {
	b.move(v.home, v.Operand)
	v.Operand = inRegister(v.home, v.Interval)
}

// Update sets v to next, unless test jumps.
func (b *Builder) Update(v *Variable, test func(skip *Label), next func() Operand) {
	if b.dead {
		return
	}
	var skip Label
	before, start := v.Operand, b.Len()
	b.Spill(v)
	spilled := b.Len()
	test(&skip)
	never := b.dead
	if never {
		b.place(&skip)
	}
	switch {
	case b.Len() == spilled: // the test was a constant, so there was no need to spill
		b.retract(start)
		v.Operand = before
		if !never {
			v.Operand = next()
		}
	case !never:
		x := next()
		b.move(v.home, x)
		v.Interval = v.Hull(x.Interval)
		b.place(&skip)
	}
}
