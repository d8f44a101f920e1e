package asm

import (
	"math"
	"math/bits"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// An Interval holds every value that something can have.
type Interval struct{ Low, High int64 }

// Some intervals.
var (
	Anything = Interval{math.MinInt64, math.MaxInt64}
	Nothing  = Interval{math.MaxInt64, math.MinInt64}
	Boolean  = Interval{0, 1}
)

// Between is the interval from low to high.
func Between(low, high int64) Interval { return Interval{low, high} }

// Hull is the least interval that holds both.
func (i Interval) Hull(j Interval) Interval { return Interval{min(i.Low, j.Low), max(i.High, j.High)} }

type place uint8

const (
	constant place = iota
	register
	cell
)

// An Operand is a value as the compiler knows it: what is in a place, times a scale, plus an offset.
// Operands are comparable, and equal ones have equal values.
type Operand struct {
	place         place
	index         int32
	scale, offset int64
	Interval
}

// Const is the constant k.
func Const(k int64) Operand { return Operand{offset: k, Interval: Interval{k, k}} }

// Consts is Const for each of some values.
func Consts(values []int64) []Operand {
	operands := make([]Operand, len(values))
	for i, k := range values {
		operands[i] = Const(k)
	}
	return operands
}

// Truth is the constant 1 or 0.
func Truth(holds bool) Operand {
	if holds {
		return Const(1)
	}
	return Const(0)
}

// Unknown stands for a parameter, whose value is known only at run time.
func Unknown(within Interval) Operand { return inRegister(0, within) }

// Cell is the cell at an address. No code reads it until it is used, so a caller must Keep it across any write.
func Cell(address int, within Interval) Operand {
	return Operand{place: cell, index: int32(address), scale: 1, Interval: within}
}

func inRegister(index int32, within Interval) Operand {
	return Operand{place: register, index: index, scale: 1, Interval: within}
}

// IsConst reports whether x is a constant.
func (x Operand) IsConst() bool { return x.place == constant }

// Value is that of a constant.
func (x Operand) Value() int64 { return x.offset }

// Safe is the size below which sums and products are known not to overflow, with room for rounding.
const Safe = 1 << 61

func (x Operand) size() float64 {
	size := func(k int64) float64 { return math.Abs(float64(k)) }
	return max(size(x.Low), size(x.High), size(x.scale), size(x.offset))
}

func (b *Builder) move(to int32, x Operand) {
	switch {
	case x.place == cell:
		b.Emit(vm.Instr{Op: vm.LinearCell, A: to, B: x.index, K: x.scale, L: x.offset})
	case x.index != to || x.scale != 1 || x.offset != 0: // a constant has a scale of 0
		b.Emit(vm.Instr{Op: vm.Linear, A: to, B: x.index, K: x.scale, L: x.offset})
	}
}

// Register returns a register that holds x.
func (b *Builder) Register(x Operand) int32 {
	if x.place == register && x.scale == 1 && x.offset == 0 {
		return x.index
	}
	to := b.newRegister()
	b.move(to, x)
	return to
}

// Local returns a new register that starts at k, for Assign to change.
func (b *Builder) Local(k int64, within Interval) Operand {
	return inRegister(b.Register(Const(k)), within)
}

// Assign changes a Local.
func (b *Builder) Assign(local, x Operand) { b.move(local.index, x) }

// Keep makes x safe to use after the state has changed, by reading its cell now.
func (b *Builder) Keep(x Operand) Operand {
	if x.place == cell {
		return inRegister(b.Register(x), x.Interval)
	}
	return x
}

// Scaled returns an instruction with x as its rB*K + L.
func (b *Builder) Scaled(in vm.Instr, x Operand) vm.Instr {
	x = b.Keep(x)
	in.B, in.K, in.L = x.index, x.scale, x.offset
	return in
}

func (b *Builder) onRegisters(op vm.Op, x, y Operand) vm.Instr {
	return vm.Instr{Op: op, B: b.Register(x), C: b.Register(y)}
}

// Binary emits an operation on rB and rC.
func (b *Builder) Binary(op vm.Op, x, y Operand, within Interval) Operand {
	return b.Compute(b.onRegisters(op, x, y), within)
}

// Add is x + y.
func (b *Builder) Add(x, y Operand) Operand {
	if x.place == constant {
		x, y = y, x
	}
	sum := Interval{x.Low + y.Low, x.High + y.High}
	switch {
	case y == Const(0):
		return x
	case x.size()+y.size() >= Safe:
		return b.Binary(vm.Add, x, y, Anything)
	case y.place == constant:
		x.offset, x.Interval = x.offset+y.offset, sum
		return x
	}
	op := vm.Sum
	switch {
	case x.place == cell && y.place == cell:
		op = vm.SumCells
	case x.place == cell:
		op, x, y = vm.SumCell, y, x
	case y.place == cell:
		op = vm.SumCell
	}
	total := b.Compute(vm.Instr{Op: op, B: x.index, C: y.index, K: x.scale, L: y.scale}, sum)
	total.offset = x.offset + y.offset
	return total
}

// Sub is x - y.
func (b *Builder) Sub(x, y Operand) Operand {
	if y.size() >= Safe {
		return b.Binary(vm.Sub, x, y, Anything)
	}
	return b.Add(x, b.Mul(y, Const(-1)))
}

// Mul is x * y.
func (b *Builder) Mul(x, y Operand) Operand {
	if x.place == constant {
		x, y = y, x
	}
	switch {
	case y == Const(0):
		return y
	case y == Const(1):
		return x
	case x.size()*y.size() >= Safe:
		return b.Binary(vm.Mul, x, y, Anything)
	}
	p, q, r, s := x.Low*y.Low, x.Low*y.High, x.High*y.Low, x.High*y.High
	product := Interval{min(p, q, r, s), max(p, q, r, s)}
	if y.place != constant {
		return b.Binary(vm.Mul, x, y, product)
	}
	x.scale, x.offset, x.Interval = x.scale*y.offset, x.offset*y.offset, product
	return x
}

// Quotient is x / y, where y is positive.
func (b *Builder) Quotient(x, y Operand, rounding vm.Rounding) Operand {
	within := x.Hull(Interval{})
	if y.place == constant {
		den := max(y.offset, 1) // it is 0 only in code that nothing reaches
		within = Interval{vm.Quotient(x.Low, den, rounding), vm.Quotient(x.High, den, rounding)}
		switch {
		case den == 1:
			return x
		case within.Low == within.High:
			return Const(within.Low)
		case rounding == vm.Down && den&(den-1) == 0:
			return b.Compute(vm.Instr{Op: vm.Shift, B: b.Register(x), K: int64(bits.TrailingZeros64(uint64(den)))}, within)
		}
	}
	in := b.onRegisters(vm.Divide, x, y)
	in.K = int64(rounding)
	return b.Compute(in, within)
}

// Clamp is x, but at most high and then at least low.
func (b *Builder) Clamp(x Operand, low, high int64) Operand {
	within := Interval{max(min(x.Low, high), low), max(min(x.High, high), low)}
	switch {
	case within.Low == within.High:
		return Const(within.Low)
	case x.Low >= low && x.High <= high:
		return x
	}
	return b.Compute(vm.Instr{Op: vm.Clamp, B: b.Register(x), K: low, L: high}, within)
}

// Min is the lesser of x and y.
func (b *Builder) Min(x, y Operand) Operand {
	switch {
	case y.place == constant:
		return b.Clamp(x, math.MinInt64, y.offset)
	case x.place == constant:
		return b.Clamp(y, math.MinInt64, x.offset)
	}
	return b.Binary(vm.Min, x, y, Interval{min(x.Low, y.Low), min(x.High, y.High)})
}

// Max is the greater of x and y.
func (b *Builder) Max(x, y Operand) Operand {
	switch {
	case y.place == constant:
		return b.Clamp(x, y.offset, math.MaxInt64)
	case x.place == constant:
		return b.Clamp(y, x.offset, math.MaxInt64)
	}
	return b.Binary(vm.Max, x, y, Interval{max(x.Low, y.Low), max(x.High, y.High)})
}

// Abs is x without its sign.
func (b *Builder) Abs(x Operand) Operand { return b.Max(x, b.Sub(Const(0), x)) }
