package vm

import (
	"math"
	"math/bits"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// returned is what run gives in place of the position of a stop.
const returned = -1

// run executes p from pc. It gives the result, or the position of an instruction that needs the enumerator.
func (m *Machine) run(p *Proc, pc int, r []int64) (result int64, stop int) {
	code, cells := p.code, m.cells
	for {
		in := &code[pc]
		pc++
		switch in.op {
		case opConst:
			r[in.a] = in.k
		case opLinear:
			r[in.a] = r[in.b]*in.k + in.l
		case opLinearCell:
			r[in.a] = cells[in.b]*in.k + in.l
		case opSum:
			r[in.a] = r[in.b]*in.k + r[in.c]*in.l
		case opAdd:
			x, y := r[in.b], r[in.c]
			if r[in.a] = x + y; (x^(x+y))&(y^(x+y)) < 0 {
				overflow(p.spans[pc-1])
			}
		case opSub:
			x, y := r[in.b], r[in.c]
			if r[in.a] = x - y; (x^y)&(x^(x-y)) < 0 {
				overflow(p.spans[pc-1])
			}
		case opMul:
			x, y := r[in.b], r[in.c]
			high, low := bits.Mul64(uint64(x), uint64(y))
			if r[in.a] = int64(low); int64(high)-x>>63&y-y>>63&x != int64(low)>>63 {
				overflow(p.spans[pc-1])
			}
		case opDivide:
			r[in.a] = divide(r[in.b], r[in.c], program.Op(in.k))
		case opShift:
			r[in.a] = r[in.b] >> (in.k & 63)
		case opMin:
			r[in.a] = min(r[in.b], r[in.c])
		case opMax:
			r[in.a] = max(r[in.b], r[in.c])
		case opClamp:
			r[in.a] = max(min(r[in.b], in.l), in.k)
		case opPair:
			r[in.a] = r[in.b]*int64(m.n) + r[in.c]
		case opSortedPair:
			x, y := r[in.b], r[in.c]
			r[in.a] = min(x, y)*int64(m.n) + max(x, y)
		case opLoad:
			r[in.a] = cells[m.bases[in.c]+int(r[in.b]*in.k+in.l)]
		case opTrack:
			r[in.a] = m.Read(m.bases[in.c] + int(r[in.b]*in.k+in.l))
		case opDraw:
			site := &p.rolls[in.c]
			if m.Dealer == nil {
				r[in.a] = int64(site.table[value.Draw(&m.Generator, int64(len(site.table)))])
			} else {
				r[in.a] = m.roll(site, site.dice, r[in.b])
			}
		case opRoll:
			if m.tracker != nil {
				return 0, pc - 1
			}
			r[in.a] = m.roll(&p.rolls[in.k], value.Dice(r[in.c]), r[in.b])
		case opNative:
			r[in.a] = p.natives[in.k](m, r[in.b:in.b+in.c])
		case opCall:
			r[in.a] = m.call(p.callees[in.k], r[in.b:in.b+in.c])
		case opFork:
			return 0, pc - 1
		case opPerform:
			if m.tracker != nil {
				return 0, pc - 1
			}
			m.Run(m.performing(r[in.b]))

		case opJump:
			pc = int(in.a)
		case opJumpIn:
			if uint64(r[in.b]-in.k) <= uint64(in.l) {
				pc = int(in.a)
			}
		case opJumpCellIn:
			if uint64(cells[in.b]-in.k) <= uint64(in.l) {
				pc = int(in.a)
			}
		case opJumpLess:
			if r[in.b] < r[in.c] {
				pc = int(in.a)
			}
		case opJumpNotLess:
			if r[in.b] >= r[in.c] {
				pc = int(in.a)
			}
		case opJumpEqual:
			if r[in.b] == r[in.c] {
				pc = int(in.a)
			}
		case opJumpUnequal:
			if r[in.b] != r[in.c] {
				pc = int(in.a)
			}
		case opNext:
			if m.budget -= in.k; m.budget < 0 {
				outOfWork(p.spans[pc-1])
			}
			if r[in.b]++; r[in.b] >= int64(m.n) {
				pc = int(in.a)
			}

		case opStore:
			cells[in.a] = r[in.b]*in.k + in.l
		case opWrite:
			m.Write(m.bases[in.c]+int(r[in.b]*in.k+in.l), r[in.a])
		case opCharge:
			if m.budget -= in.k; m.budget < 0 {
				outOfWork(p.spans[pc-1])
			}
		case opReturn:
			return r[in.b]*in.k + in.l, returned
		}
	}
}

// call runs p to its end in a new frame.
func (m *Machine) call(p *Proc, args []int64) int64 {
	p.ready()
	top := m.top
	if m.top += p.registers; m.top > len(m.stack) {
		// Frames don't refer to each other, so those in use can stay in the old array.
		m.stack = make([]int64, 2*m.top)
	}
	frame := m.stack[top:m.top]
	for i, arg := range args {
		frame[i] = arg
	}
	result, _ := m.run(p, 0, frame)
	m.top = top
	return result
}

// divide gives num/den, where den is positive, rounded by Floor, Ceil, Trunc or Round.
func divide(num, den int64, rounding program.Op) int64 {
	quotient, rest := num/den, num%den
	switch {
	case rest < 0 && (rounding == program.Floor || rounding == program.Round && -rest >= den+rest):
		return quotient - 1
	case rest > 0 && (rounding == program.Ceil || rounding == program.Round && rest >= den-rest):
		return quotient + 1
	}
	return quotient
}

const (
	lowest  = math.MinInt64
	highest = math.MaxInt64
)
