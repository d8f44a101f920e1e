package vm

import (
	"math"
	"math/bits"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// run executes a procedure from one of its instructions. It gives the result, or an instruction that needs
// the enumerator.
func (m *Machine) run(p *Proc, in *instr, r []int64) (result int64, stop *instr) {
	for ; ; in = in.next {
		switch in = m.runSimple(in, r, p.rolls); in.op {
		case opReturn:
			return r[in.b]*in.k + in.l, nil
		case opNative:
			r[in.a] = p.natives[in.k](m, r[in.b:in.b+in.c])
		case opCall:
			r[in.a] = m.call(p.callees[in.k], r[in.b:in.b+in.c])
		case opTrack:
			r[in.a] = m.Read(m.bases[in.c] + int(r[in.b]*in.k+in.l))
		case opWrite:
			m.Write(m.bases[in.c]+int(r[in.b]*in.k+in.l), r[in.a])
		case opPut:
			m.Write(int(in.a), r[in.b]*in.k+in.l)
		case opDivide:
			r[in.a] = divide(r[in.b], r[in.c], program.Op(in.k))
		case opDraw:
			r[in.a] = m.roll(&p.rolls[in.c], p.rolls[in.c].dice, r[in.b]*in.k+in.l)
		case opRoll, opPerform, opFork:
			if m.tracker != nil {
				return 0, in
			}
			if in.op == opRoll {
				r[in.a] = m.roll(&p.rolls[in.k], value.Dice(r[in.c]), r[in.b])
			} else {
				m.Run(m.performing(r[in.b]))
			}
		case opNext, opCharge:
			outOfWork(p.spanOf(in))
		default:
			overflow(p.spanOf(in))
		}
	}
}

// runSimple executes instructions until one needs a call, or fails, and gives that one.
// It calls nothing itself, which lets the Go compiler keep all that it uses in registers.
func (m *Machine) runSimple(in *instr, r []int64, rolls []rollSite) *instr {
	cells := m.cells
	for {
		// The commonest instruction by far is spared the indirect jump.
		if in.op == opJumpCellIn {
			if uint64(cells[in.b]-in.k) <= uint64(in.l) {
				in = in.to
				continue
			}
			in = in.next
			continue
		}
		switch in.op {
		case opConst:
			r[in.a] = in.k
		case opLinear:
			r[in.a] = r[in.b]*in.k + in.l
		case opLinearCell:
			r[in.a] = cells[in.b]*in.k + in.l
		case opSum:
			r[in.a] = r[in.b]*in.k + r[in.c]*in.l
		case opSumCell:
			r[in.a] = r[in.b]*in.k + cells[in.c]*in.l
		case opSumCells:
			r[in.a] = cells[in.b]*in.k + cells[in.c]*in.l
		case opAdd:
			x, y := r[in.b], r[in.c]
			if r[in.a] = x + y; (x^(x+y))&(y^(x+y)) < 0 {
				return in
			}
		case opSub:
			x, y := r[in.b], r[in.c]
			if r[in.a] = x - y; (x^y)&(x^(x-y)) < 0 {
				return in
			}
		case opMul:
			x, y := r[in.b], r[in.c]
			high, low := bits.Mul64(uint64(x), uint64(y))
			if r[in.a] = int64(low); int64(high)-x>>63&y-y>>63&x != int64(low)>>63 {
				return in
			}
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
			address := m.bases[in.c] + int(r[in.b]*in.k+in.l)
			t := m.tracker
			if t.Count++; t.Epoch != 0 && t.listed[address] != t.Epoch {
				return in
			}
			r[in.a] = cells[address]
		case opPut:
			if !m.writeSimply(int(in.a), r[in.b]*in.k+in.l) {
				return in
			}
		case opWrite:
			if !m.writeSimply(m.bases[in.c]+int(r[in.b]*in.k+in.l), r[in.a]) {
				return in
			}
		case opStore:
			cells[in.a] = r[in.b]*in.k + in.l
		case opDraw:
			if m.Dealer != nil {
				return in
			}
			table := rolls[in.c].table
			r[in.a] = int64(table[value.Scale(m.Generator.Uint64(), len(table))])
		case opCharge:
			if m.budget -= in.k; m.budget < 0 {
				return in
			}

		case opJump:
			in = in.to
			continue
		case opJumpIn:
			if uint64(r[in.b]-in.k) <= uint64(in.l) {
				in = in.to
				continue
			}
		case opJumpLess:
			if r[in.b] < r[in.c] {
				in = in.to
				continue
			}
		case opJumpNotLess:
			if r[in.b] >= r[in.c] {
				in = in.to
				continue
			}
		case opJumpEqual:
			if r[in.b] == r[in.c] {
				in = in.to
				continue
			}
		case opJumpUnequal:
			if r[in.b] != r[in.c] {
				in = in.to
				continue
			}
		case opNext:
			if m.budget -= in.k; m.budget < 0 {
				return in
			}
			if r[in.b]++; r[in.b] >= int64(m.n) {
				in = in.to
				continue
			}
		default:
			return in
		}
		in = in.next
	}
}

// writeSimply is Write, unless that would take a call. It is small enough to be inlined.
func (m *Machine) writeSimply(address int, v int64) bool {
	recorded := len(m.Journal)
	if m.watched || recorded == cap(m.Journal) {
		return false
	}
	if old := m.cells[address]; old != v {
		m.Journal = m.Journal[:recorded+1]
		m.Journal[recorded], m.cells[address] = Entry{address, old}, v
	}
	return true
}

func (p *Proc) spanOf(in *instr) dsl.Span {
	pc := 0
	for &p.code[pc] != in {
		pc++
	}
	return p.spans[pc]
}

// call runs p to its end in a new frame.
func (m *Machine) call(p *Proc, args []int64) int64 {
	p.ready()
	const callEffort = 50
	m.Effort += callEffort + int64(len(p.code))
	top := m.top
	if m.top += p.registers; m.top > len(m.stack) {
		// Frames don't refer to each other, so those in use can stay in the old array.
		m.stack = make([]int64, 2*m.top)
	}
	frame := m.stack[top:m.top]
	copy(frame, args)
	result, _ := m.run(p, p.first, frame)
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
