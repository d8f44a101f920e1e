// Package asm is the compiler's back end: it assembles one procedure for package vm, and knows nothing of the language.
//
// It optimizes as it emits, in a single pass. An Operand is a constant, or a register or cell with a scale, an offset and
// an Interval of possible values. So constants fold, a comparison such as 3*(10-x) <= 10 becomes one test of x, and most
// arithmetic needs no check for overflow. Code that nothing reaches is never emitted. Control flow is structured:
// a caller compiles a block, and jumps to its end. Three passes follow: jump threading, pruning by liveness, and layout.
package asm

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Builder assembles one procedure. The zero value is ready.
type Builder struct {
	Body vm.Body
	Span dsl.Span // where a fault in the next instruction is reported

	free  int32 // the first unused register; they are allocated as a stack
	dead  bool  // nothing reaches the next instruction
	loops bool  // some jump goes back
	work  int   // of compiling, so far
}

// A Target says what the finished code may assume, and what it needs.
type Target struct {
	Bounds   func(address int) Interval // what a cell can hold
	Usual    func(address int) int64    // what it is likely to hold
	Liveness bool                       // the enumerator will run it
}

// Assemble returns the code that build emits, given the procedure's parameters. A constant among those is compiled in.
// If build aborts, as it does when the code grows too large, the procedure aborts with that error whenever it is run.
func Assemble(target Target, params []Operand, build func(*Builder, []Operand)) vm.Body {
	b := &Builder{}
	args := make([]Operand, len(params))
	for i, param := range params {
		register := b.newRegister()
		args[i] = param
		if !param.IsConst() {
			args[i] = inRegister(register, param.Interval)
		}
	}
	err := fault.Try(func() {
		build(b, args)
		b.finish(target)
	})
	if err != nil {
		return Assemble(target, params, func(b *Builder, _ []Operand) {
			b.Assert(func(*Label) {}, func(*vm.Machine, []int64) { fault.Abort(err) })
		})
	}
	return b.Body
}

func (b *Builder) finish(target Target) {
	b.Return(Const(0))
	b.Body.Registers = max(b.Body.Registers, 1)
	flow, entry := threadJumps(b.Body.Code, target.Bounds)
	b.prune(flow).link(entry, target)
}

// instructionWork weighs an instruction against a step of the compiler that leaves nothing behind.
const instructionWork = 20

// Spend counts the compiler's work. The checker bounds each declaration, but one procedure may hold many of them many
// times over: each line of a tactic has its maneuver's requirements, for one. So compiling has a budget too.
func (b *Builder) Spend(work int) {
	b.work += work
	if b.work > limits.StepCode*instructionWork {
		b.TooLarge("one step", limits.StepCode)
	}
}

// TooLarge aborts because some code has passed its limit of instructions.
func (b *Builder) TooLarge(what string, limit int) {
	fault.Fail(b.Span, "use fewer lines in tactics, rules on one event, or values with a duration",
		"these rules are too large to run: the limit for %s is %d instructions", what, limit)
}

// Dead reports whether nothing reaches the next instruction.
func (b *Builder) Dead() bool { return b.dead }

// Len is the number of instructions so far.
func (b *Builder) Len() int { return len(b.Body.Code) }

// Emit adds an instruction, unless nothing would reach it.
func (b *Builder) Emit(in vm.Instr) {
	if b.dead {
		return
	}
	b.Spend(instructionWork)
	b.Body.Code, b.Body.Spans = append(b.Body.Code, in), append(b.Body.Spans, b.Span)
	b.dead = in.Has(vm.Terminates)
}

// Compute emits an instruction whose result goes in a new register.
func (b *Builder) Compute(in vm.Instr, within Interval) Operand {
	in.A = b.newRegister()
	b.Emit(in)
	return inRegister(in.A, within)
}

// retract takes back the instructions from pc on, none of which may be the target of a jump.
func (b *Builder) retract(pc int) { b.Body.Code, b.Body.Spans = b.Body.Code[:pc], b.Body.Spans[:pc] }

func (b *Builder) newRegister() int32 {
	b.free++
	b.Body.Registers = max(b.Body.Registers, int(b.free))
	return b.free - 1
}

// Scope compiles body, and then frees the registers that it took.
func (b *Builder) Scope(body func()) {
	free := b.free
	body()
	b.free = free
}

// callLast emits an instruction that passes args, in consecutive registers, to the last entry of a table of some length.
func (b *Builder) callLast(op vm.Op, length int, args []Operand, within Interval) Operand {
	first := b.free
	if len(args) == 1 {
		first = b.Register(args[0])
	} else {
		for _, arg := range args {
			b.move(b.newRegister(), arg)
		}
	}
	return b.Compute(vm.Instr{Op: op, B: first, C: int32(len(args)), K: int64(length - 1)}, within)
}

// Native emits a call of a Go function.
func (b *Builder) Native(within Interval, f vm.Native, args ...Operand) Operand {
	b.Body.Natives = append(b.Body.Natives, f)
	return b.callLast(vm.CallNative, len(b.Body.Natives), args, within)
}

// Assert emits a call of a Go function that never returns, unless test jumps.
func (b *Builder) Assert(test func(fine *Label), abort func(*vm.Machine, []int64), args ...Operand) {
	b.Block(func(fine *Label) {
		test(fine)
		b.Native(Anything, func(m *vm.Machine, args []int64) int64 { abort(m, args); return 0 }, args...)
		b.Return(Const(0))
	})
}

// Call emits a call of a procedure, by vm.CallProc or vm.Fork.
func (b *Builder) Call(op vm.Op, callee *vm.Proc, args []Operand, within Interval) Operand {
	b.Body.Callees = append(b.Body.Callees, callee)
	return b.callLast(op, len(b.Body.Callees), args, within)
}

// Dispatch emits the call that a Go function picks for a value.
func (b *Builder) Dispatch(pick vm.Dispatcher, selector Operand) {
	b.Body.Dispatchers = append(b.Body.Dispatchers, pick)
	b.Compute(vm.Instr{Op: vm.Dispatch, B: b.Register(selector), K: int64(len(b.Body.Dispatchers) - 1)}, Anything)
}

// Choose emits a choice that only the enumerator can run, whose answers a Go function lists.
func (b *Builder) Choose(within Interval, offer func(vm.Host, []int64) *vm.Offer, args ...Operand) Operand {
	b.Body.Offers = append(b.Body.Offers, offer)
	return b.callLast(vm.Choose, len(b.Body.Offers), args, within)
}

// Return emits a return from the procedure.
func (b *Builder) Return(x Operand) { b.Emit(b.Scaled(vm.Instr{Op: vm.Return}, x)) }

// RollEach emits a roll of a pool, or one that has a Classifier.
func (b *Builder) RollEach(site vm.RollSite, args []Operand, within Interval) Operand {
	b.Body.Rolls = append(b.Body.Rolls, site)
	return b.callLast(vm.RollEach, len(b.Body.Rolls), args, within)
}
