// Package vm is a register machine over a fight's state. It knows nothing of the language.
//
// A Proc is an array of fixed-width instructions, compiled when it is first run. Every value is an int64. Most
// instructions take a register times a constant plus a constant, since that is most of what rules do with a number.
// What is rare or large is a Native: a Go function that is given the machine's Host.
//
// A Machine runs a procedure in one of two ways. Run takes it to its end, with dice from the generator or from the host.
// Resume takes it to the next instruction that may go several ways, and returns, so that the enumerator can follow each.
// Loops spend a budget of work rather than time, so a limit is the same on every computer.
package vm

// An Op says what an instruction does. The table in ops gives the meaning of each.
type Op int32

// The operations.
const (
	Linear Op = iota
	LinearCell
	Sum
	SumCell
	SumCells
	Add
	Sub
	Mul
	Divide
	Shift
	Min
	Max
	Clamp
	Pair
	SortedPair
	Partner

	Load
	LoadTracked
	Store
	StoreJournaled
	StoreIndexed

	Draw
	Roll
	RollEach
	CallNative
	CallProc
	Fork
	Dispatch
	Choose
	Return

	Jump
	JumpIn
	JumpCellIn
	JumpPlaneIn
	JumpLess
	JumpEqual
	NextCombatant
	NextFoe
	Charge
)

// Effects say what an operation does with registers, cells and the flow of control.
type Effects uint16

// The effects.
const (
	SetsA Effects = 1 << iota
	readsA
	readsB
	readsC
	ScalesB   // it reads register B, unless K is 0
	readsArgs // it reads C registers from B on

	Jumps      // it may go to A
	Terminates // it never goes on to the next instruction
	Stops      // Resume returns there
	Clobbers   // it may write any cell
	Pure       // it does nothing but set A or jump, and cannot fail
	impure     // it writes one cell, or spends work
)

// ops gives each operation's name, what it does, and its effects. The disassembler fills in the capitals.
// Arithmetic is unchecked, since the compiler has shown that it cannot overflow, unless it says otherwise.
var ops = [...]struct {
	name, meaning string
	effects       Effects
}{
	Linear:     {"linear", "rA = rB*K + L", SetsA | ScalesB | Pure},
	LinearCell: {"linear.cell", "rA = cell[B]*K + L", SetsA | Pure},
	Sum:        {"sum", "rA = rB*K + rC*L", SetsA | readsB | readsC | Pure},
	SumCell:    {"sum.cell", "rA = rB*K + cell[C]*L", SetsA | readsB | Pure},
	SumCells:   {"sum.cells", "rA = cell[B]*K + cell[C]*L", SetsA | Pure},
	Add:        {"add", "rA = rB + rC, checked", SetsA | readsB | readsC},
	Sub:        {"sub", "rA = rB - rC, checked", SetsA | readsB | readsC},
	Mul:        {"mul", "rA = rB * rC, checked", SetsA | readsB | readsC},
	Divide:     {"divide", "rA = rB / rC, with rounding K", SetsA | readsB | readsC | Pure},
	Shift:      {"shift", "rA = rB >> K", SetsA | readsB | Pure},
	Min:        {"min", "rA = min(rB, rC)", SetsA | readsB | readsC | Pure},
	Max:        {"max", "rA = max(rB, rC)", SetsA | readsB | readsC | Pure},
	Clamp:      {"clamp", "rA = max(min(rB, L), K)", SetsA | readsB | Pure},
	Pair:       {"pair", "rA = rB*combatants + rC", SetsA | readsB | readsC | Pure},
	SortedPair: {"pair.sorted", "rA = min(rB, rC)*combatants + max(rB, rC)", SetsA | readsB | readsC | Pure},
	Partner:    {"partner", "rA = one less than the next after rB whom plane[K] joins to rC, who is on side L", SetsA | readsB | readsC},

	Load:           {"load", "rA = plane[C][rB*K + L]", SetsA | ScalesB | Pure},
	LoadTracked:    {"load.tracked", "rA = plane[C][rB*K + L]", SetsA | ScalesB | Pure},
	Store:          {"store", "cell[A] = rB*K + L", ScalesB | impure},
	StoreJournaled: {"store.journaled", "cell[A] = rB*K + L", ScalesB | impure},
	StoreIndexed:   {"store.indexed", "plane[C][rB*K + L] = rA", readsA | ScalesB | Clobbers},

	Draw:       {"draw", "rA = a total from the table of roll[C], by combatant rB*K + L", SetsA | ScalesB},
	Roll:       {"roll", "rA = a total of the dice rC at roll[K], by combatant rB", SetsA | readsB | readsC | Stops},
	RollEach:   {"roll.each", "rA = a pool of the dice rB at roll[K], given C registers from there", SetsA | readsArgs | Stops},
	CallNative: {"native", "rA = native[K](C registers from rB)", SetsA | readsArgs | Clobbers},
	CallProc:   {"call", "rA = proc[K](C registers from rB)", SetsA | readsArgs | Clobbers},
	Fork:       {"fork", "rA = proc[K](C registers from rB)", SetsA | readsArgs | Clobbers | Stops},
	Dispatch:   {"dispatch", "rA = the call that dispatcher[K] picks for rB", SetsA | readsB | Clobbers | Stops},
	Choose:     {"choose", "rA = an answer to offer[K](C registers from rB)", SetsA | readsArgs | Clobbers | Stops},
	Return:     {"return", "rB*K + L", ScalesB | Terminates},

	Jump:          {"jump", "to A", Jumps | Terminates}, // finished code has none: see Instr.next
	JumpIn:        {"jump.in", "to A if unsigned(rB - K) <= L", Jumps | readsB | Pure},
	JumpCellIn:    {"jump.cell.in", "to A if unsigned(cell[B] - K) <= L", Jumps | Pure},
	JumpPlaneIn:   {"jump.plane.in", "to A if unsigned(plane[C][rB] - K) <= L", Jumps | readsB | Pure},
	JumpLess:      {"jump.less", "to A if rB < rC", Jumps | readsB | readsC | Pure},
	JumpEqual:     {"jump.equal", "to A if rB == rC", Jumps | readsB | readsC | Pure},
	NextCombatant: {"next", "rB++, spend K; to A if rB == combatants", Jumps | readsB | impure},
	NextFoe:       {"next.foe", "rB = the next undefeated foe of rC, spend K; to A if none", Jumps | readsB | readsC | impure},
	Charge:        {"charge", "spend K", impure},
}

// An Instr is one instruction.
type Instr struct {
	Op      Op
	A, B, C int32
	K, L    int64
	// next and to are where it leads when it doesn't jump, and when it does. Link sets them, and they then replace A
	// as a jump's target, so that finished code spends no time on plain jumps.
	next, to *Instr
}

// Has reports whether the instruction has any of some effects.
func (in *Instr) Has(effects Effects) bool { return ops[in.Op].effects&effects != 0 }

// Uses reports each register that the instruction reads.
func (in *Instr) Uses(see func(register int32)) {
	if in.Has(readsA) {
		see(in.A)
	}
	if in.Has(readsB) || in.Has(ScalesB) && in.K != 0 {
		see(in.B)
	}
	if in.Has(readsC) {
		see(in.C)
	}
	for i := int32(0); in.Has(readsArgs) && i < in.C; i++ {
		see(in.B + i)
	}
}

// Rounding says which way Divide rounds.
type Rounding int64

// The roundings.
const (
	Down Rounding = iota
	Up
	TowardZero
	Nearest // with halves away from zero
)

// Quotient returns num/den, where den is positive.
func Quotient(num, den int64, rounding Rounding) int64 {
	quotient, rest := num/den, num%den
	switch {
	case rest < 0 && (rounding == Down || rounding == Nearest && -rest >= den+rest):
		return quotient - 1
	case rest > 0 && (rounding == Up || rounding == Nearest && rest >= den-rest):
		return quotient + 1
	}
	return quotient
}
