package vm

import (
	"math"
	"math/bits"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An interval holds every value that something can have.
type interval struct{ low, high int64 }

var (
	anything = interval{lowest, highest}
	yesOrNo  = interval{0, 1}
)

func (i interval) hull(j interval) interval { return interval{min(i.low, j.low), max(i.high, j.high)} }

type place uint8

const (
	constant place = iota
	register
	stateCell // not yet read, so it must be used before the state changes: see keep
)

// An operand is a value as the compiler knows it: what is in a place, times scale, plus offset.
// Leaving the scaling undone lets a comparison such as 3*(10-x) <= 10 become one test of x.
type operand struct {
	place         place
	index         int32
	scale, offset int64
	interval
}

func number(k int64) operand { return operand{offset: k, interval: interval{k, k}} }

func truth(holds bool) operand {
	if holds {
		return number(1)
	}
	return number(0)
}

func inRegister(index int32, within interval) operand {
	return operand{place: register, index: index, scale: 1, interval: within}
}

// safe is the size below which sums and products are known not to overflow, with room for rounding.
const safe = 1 << 61

func (x operand) size() float64 {
	size := func(k int64) float64 { return math.Abs(float64(k)) }
	return max(size(x.low), size(x.high), size(x.scale), size(x.offset))
}

func (b *builder) move(to int32, x operand) {
	switch {
	case x.place == constant:
		b.emit(instr{op: opConst, a: to, k: x.offset})
	case x.place == stateCell:
		b.emit(instr{op: opLinearCell, a: to, b: x.index, k: x.scale, l: x.offset})
	case x.index != to || x.scale != 1 || x.offset != 0:
		b.emit(instr{op: opLinear, a: to, b: x.index, k: x.scale, l: x.offset})
	}
}

// held gives a register that holds x.
func (b *builder) held(x operand) int32 {
	if x.place == register && x.scale == 1 && x.offset == 0 {
		return x.index
	}
	to := b.register()
	b.move(to, x)
	return to
}

// keep makes x safe to use after the state has changed.
func (b *builder) keep(x operand) operand {
	if x.place == stateCell {
		return inRegister(b.held(x), x.interval)
	}
	return x
}

// linear gives x as a register, a scale and an offset. The scale of a constant is 0.
func (b *builder) linear(x operand) (index int32, scale, offset int64) {
	x = b.keep(x)
	return x.index, x.scale, x.offset
}

func (b *builder) binary(op opcode, x, y operand, within interval) operand {
	return b.compute(instr{op: op, b: b.held(x), c: b.held(y)}, within)
}

func (b *builder) add(x, y operand) operand {
	if x.place == constant {
		x, y = y, x
	}
	sum := interval{x.low + y.low, x.high + y.high}
	switch {
	case y == number(0):
		return x
	case x.size()+y.size() >= safe:
		return b.binary(opAdd, x, y, anything)
	case y.place == constant:
		x.offset, x.interval = x.offset+y.offset, sum
		return x
	}
	if x.place == stateCell {
		x, y = y, x
	}
	// The three sums are in order of how many of their operands are cells.
	op := opSum + opcode(x.place-register) + opcode(y.place-register)
	total := b.compute(instr{op: op, b: x.index, c: y.index, k: x.scale, l: y.scale}, sum)
	total.offset = x.offset + y.offset
	return total
}

func (b *builder) subtract(x, y operand) operand {
	if y.size() >= safe {
		return b.binary(opSub, x, y, anything)
	}
	return b.add(x, b.multiply(y, number(-1)))
}

func (b *builder) multiply(x, y operand) operand {
	if x.place == constant {
		x, y = y, x
	}
	switch {
	case y == number(0):
		return y
	case y == number(1):
		return x
	case x.size()*y.size() >= safe:
		return b.binary(opMul, x, y, anything)
	}
	p, q, r, s := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
	product := interval{min(p, q, r, s), max(p, q, r, s)}
	if y.place != constant {
		return b.binary(opMul, x, y, product)
	}
	x.scale, x.offset, x.interval = x.scale*y.offset, x.offset*y.offset, product
	return x
}

// quotient is x/y, where y is positive, rounded by Floor, Ceil, Trunc or Round.
func (b *builder) quotient(x, y operand, rounding program.Op) operand {
	if y.place != constant {
		return b.compute(instr{op: opDivide, b: b.held(x), c: b.held(y), k: int64(rounding)}, x.hull(interval{}))
	}
	den := max(y.offset, 1) // it is 0 only in code that nothing reaches
	within := interval{divide(x.low, den, rounding), divide(x.high, den, rounding)}
	switch {
	case den == 1:
		return x
	case within.low == within.high:
		return number(within.low)
	case rounding == program.Floor && den&(den-1) == 0:
		return b.compute(instr{op: opShift, b: b.held(x), k: int64(bits.TrailingZeros64(uint64(den)))}, within)
	}
	return b.compute(instr{op: opDivide, b: b.held(x), c: b.held(y), k: int64(rounding)}, within)
}

// clamp is x, but at most high and then at least low.
func (b *builder) clamp(x operand, low, high int64) operand {
	within := interval{max(min(x.low, high), low), max(min(x.high, high), low)}
	switch {
	case within.low == within.high:
		return number(within.low)
	case x.low >= low && x.high <= high:
		return x
	}
	return b.compute(instr{op: opClamp, b: b.held(x), k: low, l: high}, within)
}

func (b *builder) lesser(x, y operand) operand {
	switch {
	case y.place == constant:
		return b.clamp(x, lowest, y.offset)
	case x.place == constant:
		return b.clamp(y, lowest, x.offset)
	}
	return b.binary(opMin, x, y, interval{min(x.low, y.low), min(x.high, y.high)})
}

func (b *builder) greater(x, y operand) operand {
	switch {
	case y.place == constant:
		return b.clamp(x, y.offset, highest)
	case x.place == constant:
		return b.clamp(y, x.offset, highest)
	}
	return b.binary(opMax, x, y, interval{max(x.low, y.low), max(x.high, y.high)})
}

// jumpIn goes to a label if x is within an interval, or with inside false, if it isn't.
func (b *builder) jumpIn(x operand, within interval, inside bool, to *label) {
	within = interval{max(within.low, x.low), min(within.high, x.high)}
	all, none := within == x.interval, within.low > within.high
	if !all && !none {
		// Undo the scaling on the ends, so that the test is of the place itself.
		low, high, scale := within.low-x.offset, within.high-x.offset, x.scale
		if scale < 0 {
			low, high, scale = -high, -low, -scale
		}
		within = interval{divide(low, scale, program.Ceil), divide(high, scale, program.Floor)}
		none = within.low > within.high
	}
	if all || none {
		if all == inside {
			b.jump(to)
		}
		return
	}
	in := instr{op: opJumpIn, b: x.index, k: within.low, l: within.high - within.low}
	if x.place == stateCell {
		in.op = opJumpCellIn
	}
	if !inside {
		in.invert()
	}
	b.jumpBy(in, to)
}

// jumpIf goes to a label if x is not 0, or with want false, if it is.
func (b *builder) jumpIf(x operand, want bool, to *label) { b.jumpIn(x, interval{}, !want, to) }

func (b *builder) jumpEqual(x, y operand, want bool, to *label) {
	switch {
	case y.place == constant:
		b.jumpIn(x, y.interval, want, to)
	case x.place == constant:
		b.jumpIn(y, x.interval, want, to)
	default:
		b.jumpComparing(opJumpEqual, x, y, want, to)
	}
}

func (b *builder) jumpLess(x, y operand, want bool, to *label) {
	switch {
	case y.place == constant:
		b.jumpIn(x, interval{y.offset, highest}, !want, to)
	case x.place == constant:
		b.jumpIn(y, interval{lowest, x.offset}, !want, to)
	case x.high < y.low || x.low >= y.high:
		b.jumpIf(truth(x.high < y.low), want, to)
	default:
		b.jumpComparing(opJumpLess, x, y, want, to)
	}
}

func (b *builder) jumpComparing(op opcode, x, y operand, want bool, to *label) {
	in := instr{op: op, b: b.held(x), c: b.held(y)}
	if !want {
		in.invert()
	}
	b.jumpBy(in, to)
}
