package vm

type opcode int32

// The instructions. Below, r is the procedure's registers and cell is the fight's state.
const (
	opConst      opcode = iota // r[a] = k
	opLinear                   // r[a] = r[b]*k + l, known not to overflow
	opLinearCell               // r[a] = cell[b]*k + l, likewise
	opSum                      // r[a] = r[b]*k + r[c]*l, likewise
	opSumCell                  // r[a] = r[b]*k + cell[c]*l, likewise
	opSumCells                 // r[a] = cell[b]*k + cell[c]*l, likewise
	opAdd                      // r[a] = r[b] + r[c]
	opSub                      // r[a] = r[b] - r[c]
	opMul                      // r[a] = r[b] * r[c]
	opDivide                   // r[a] = r[b] / r[c], which is positive, rounded as the program.Op k says
	opShift                    // r[a] = r[b] >> k
	opMin                      // r[a] = min(r[b], r[c])
	opMax                      // r[a] = max(r[b], r[c])
	opClamp                    // r[a] = r[b], but at least k and at most l
	opPair                     // r[a] = r[b]*combatants + r[c]
	opSortedPair               // the same, with the lesser first
	opLoad                     // r[a] = the cell of plane c at r[b]*k + l
	opTrack                    // the same, and the read is reported
	opDraw                     // r[a] = a roll by r[b]*k + l at site c, whose dice have a table
	opRoll                     // r[a] = a roll of r[c] by r[b] at site k
	opNative                   // r[a] = natives[k](r[b:b+c])
	opCall                     // r[a] = callees[k](r[b:b+c])
	opFork                     // opCall, but it stops for the enumerator to make the call
	opPerform                  // r[a] = the declaration at the cursor r[b], performed

	opJump        // go to a
	opJumpIn      // go to a if r[b] is from k to k+l, wrapping around, so that it can mean "outside" too
	opJumpCellIn  // the same for cell[b]
	opJumpLess    // go to a if r[b] < r[c]
	opJumpNotLess // go to a if r[b] >= r[c]
	opJumpEqual   // go to a if r[b] == r[c]
	opJumpUnequal // go to a if r[b] != r[c]
	opNext        // r[b]++, and go to a if that is past the last combatant; it costs k of the budget

	opStore  // cell[a] = r[b]*k + l, with no record
	opPut    // the same, recorded in the journal
	opWrite  // the cell of plane c at r[b]*k + l = r[a]
	opCharge // spend k of the budget
	opReturn // return r[b]*k + l
)

// An instr has a fixed width, so that a procedure is one array. Each says where to go next, so that a finished
// procedure has no plain jumps.
type instr struct {
	op       opcode
	a, b, c  int32
	k, l     int64
	next, to *instr // set once the procedure is finished; until then a jump's target is a
}

// A native is a rare or large operation, written in Go.
type native func(m *Machine, args []int64) int64

func (in *instr) jumps() bool { return in.op >= opJump && in.op <= opNext }

func (in *instr) fallsThrough() bool { return in.op != opJump && in.op != opReturn }

// invert makes a conditional jump go when it would have stayed.
func (in *instr) invert() {
	switch in.op {
	case opJumpIn, opJumpCellIn:
		in.k, in.l = in.k+in.l+1, ^in.l-1
	case opJumpLess, opJumpEqual:
		in.op++
	}
}

func (in *instr) defines(register int32) bool { return in.op < opJump && in.a == register }

func (in *instr) stops() bool { return in.op == opRoll || in.op == opFork || in.op == opPerform }

// uses reports each register that the instruction reads.
func (in *instr) uses(see func(int32)) {
	switch in.op {
	case opSum, opAdd, opSub, opMul, opDivide, opMin, opMax, opPair, opSortedPair, opRoll,
		opJumpLess, opJumpNotLess, opJumpEqual, opJumpUnequal:
		see(in.b)
		see(in.c)
	case opSumCell, opShift, opClamp, opPerform, opJumpIn, opNext:
		see(in.b)
	case opNative, opCall, opFork:
		for i := range in.c {
			see(in.b + i)
		}
	case opWrite:
		see(in.a)
		fallthrough
	case opLinear, opLoad, opTrack, opStore, opPut, opDraw, opReturn:
		if in.k != 0 {
			see(in.b)
		}
	}
}
