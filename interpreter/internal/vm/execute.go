package vm

import (
	"math/bits"

	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// execute runs a body from one of its instructions, with r as its registers. It returns the result or,
// if reads are being tracked, the first instruction that Stops.
func (m *Machine) execute(body *Body, in *Instr, r []int64) (result int64, stop *Instr) {
	s := &m.State
	for ; ; in = in.next {
		in = m.executeSimple(in, r, body.Rolls)
		switch in.Op {
		case Return:
			return r[in.B]*in.K + in.L, nil
		case CallNative:
			r[in.A] = body.Natives[in.K](m, r[in.B:in.B+in.C])
		case CallProc:
			r[in.A] = m.Value(body.Callees[in.K], r[in.B:in.B+in.C]...)
		case Partner:
			r[in.A] = int64(s.NextPartner(s.Layout.Planes[in.K], int(in.L), int(r[in.C]), int(r[in.B])) - 1)
		case LoadTracked:
			r[in.A] = s.Read(s.Bases[in.C] + int(r[in.B]*in.K+in.L))
		case StoreIndexed:
			s.Write(s.Bases[in.C]+int(r[in.B]*in.K+in.L), r[in.A])
		case StoreJournaled:
			s.Write(int(in.A), r[in.B]*in.K+in.L)
		case Divide:
			r[in.A] = Quotient(r[in.B], r[in.C], Rounding(in.K))
		case Draw:
			r[in.A] = m.roll(&body.Rolls[in.C], body.Rolls[in.C].Dice, r[in.B]*in.K+in.L)
		case Choose:
			return 0, in
		case Roll, Fork, Dispatch:
			if s.Reads != nil {
				return 0, in
			}
			if in.Op == Roll {
				r[in.A] = m.roll(&body.Rolls[in.K], value.Dice(r[in.C]), r[in.B])
			} else {
				r[in.A] = m.Run(m.callAt(body, in, r))
			}
		case RollEach:
			if s.Reads != nil {
				return 0, in
			}
			r[in.A] = m.rollEach(&body.Rolls[in.K], value.Dice(r[in.B]), r[in.B+1])
		case NextCombatant, NextFoe, Charge:
			outOfWork(body.Spans[body.pcOf(in)])
		case Add, Sub, Mul:
			fault.Overflow(body.Spans[body.pcOf(in)])
		default:
			panic("vm: cannot execute " + ops[in.Op].name)
		}
	}
}

// executeSimple runs instructions until one needs a call, or fails, and returns that one.
// It calls nothing itself, which lets the Go compiler keep all that it uses in registers.
func (m *Machine) executeSimple(in *Instr, r []int64, rolls []RollSite) *Instr {
	cells := m.State.Cells
	for {
		// The commonest instruction by far is spared the indirect jump.
		if in.Op == JumpCellIn {
			if uint64(cells[in.B]-in.K) <= uint64(in.L) {
				in = in.to
				continue
			}
			in = in.next
			continue
		}
		switch in.Op {
		case Linear:
			r[in.A] = r[in.B]*in.K + in.L
		case LinearCell:
			r[in.A] = cells[in.B]*in.K + in.L
		case Sum:
			r[in.A] = r[in.B]*in.K + r[in.C]*in.L
		case SumCell:
			r[in.A] = r[in.B]*in.K + cells[in.C]*in.L
		case SumCells:
			r[in.A] = cells[in.B]*in.K + cells[in.C]*in.L
		case Add:
			x, y := r[in.B], r[in.C]
			r[in.A] = x + y
			if (x^(x+y))&(y^(x+y)) < 0 {
				return in
			}
		case Sub:
			x, y := r[in.B], r[in.C]
			r[in.A] = x - y
			if (x^y)&(x^(x-y)) < 0 {
				return in
			}
		case Mul:
			x, y := r[in.B], r[in.C]
			high, low := bits.Mul64(uint64(x), uint64(y))
			r[in.A] = int64(low)
			// The product fits if its signed high word is all copies of the low word's sign.
			if int64(high)-x>>63&y-y>>63&x != int64(low)>>63 {
				return in
			}
		case Shift:
			r[in.A] = r[in.B] >> (in.K & 63)
		case Min:
			r[in.A] = min(r[in.B], r[in.C])
		case Max:
			r[in.A] = max(r[in.B], r[in.C])
		case Clamp:
			r[in.A] = max(min(r[in.B], in.L), in.K)
		case Pair:
			r[in.A] = r[in.B]*int64(m.State.N) + r[in.C]
		case SortedPair:
			x, y := r[in.B], r[in.C]
			r[in.A] = min(x, y)*int64(m.State.N) + max(x, y)

		case Load:
			r[in.A] = cells[m.State.Bases[in.C]+int(r[in.B]*in.K+in.L)]
		case LoadTracked:
			address := m.State.Bases[in.C] + int(r[in.B]*in.K+in.L)
			m.State.Reads.Count++
			if m.State.Reads.Needs(address) {
				return in
			}
			r[in.A] = cells[address]
		case Store:
			cells[in.A] = r[in.B]*in.K + in.L
		case StoreJournaled:
			if !m.State.TryWrite(int(in.A), r[in.B]*in.K+in.L) {
				return in
			}
		case StoreIndexed:
			if !m.State.TryWrite(m.State.Bases[in.C]+int(r[in.B]*in.K+in.L), r[in.A]) {
				return in
			}
		case Draw:
			if m.HostRolls {
				return in
			}
			table := rolls[in.C].Table
			r[in.A] = int64(table[value.Scale(m.Generator.Uint64(), len(table))])

		case JumpIn:
			if uint64(r[in.B]-in.K) <= uint64(in.L) {
				in = in.to
				continue
			}
		case JumpPlaneIn:
			if uint64(cells[m.State.Bases[in.C]+int(r[in.B])]-in.K) <= uint64(in.L) {
				in = in.to
				continue
			}
		case JumpLess:
			if r[in.B] < r[in.C] {
				in = in.to
				continue
			}
		case JumpEqual:
			if r[in.B] == r[in.C] {
				in = in.to
				continue
			}
		case NextFoe:
			r[in.B] = int64(m.State.NextFoe(int(r[in.C]), int(r[in.B])) - 1)
			fallthrough
		case NextCombatant:
			m.budget -= in.K
			if m.budget < 0 {
				return in
			}
			r[in.B]++
			if r[in.B] >= int64(m.State.N) {
				in = in.to
				continue
			}
		case Charge:
			m.budget -= in.K
			if m.budget < 0 {
				return in
			}
		default:
			return in
		}
		in = in.next
	}
}
