package vm

import (
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Proc is a procedure. Its arguments arrive in its first registers. Goroutines may share it.
type Proc struct {
	once    sync.Once
	compile func() Body
	body    Body
}

// A Body is a procedure's code, with the tables that its instructions index.
type Body struct {
	Code      []Instr
	Spans     []dsl.Span // for each instruction, where a fault in it is reported
	Registers int
	Length    int // of the code as it was emitted, before it was optimized

	Natives     []Native
	Callees     []*Proc
	Dispatchers []Dispatcher
	Offers      []func(host Host, args []int64) *Offer
	Rolls       []RollSite

	// Concealed says that it is simultaneous with other procedures, so that a choice in it cannot depend on their rolls and choices.
	Concealed bool
	// Lands says that its pending writes land as soon as it returns, with no others.
	Lands bool

	Live      map[int][]int32 // when enumerating: the registers that are live at each instruction that Stops
	MemoReads []MemoRead

	entry     *Instr
	readsOnly bool // it has no loop, and no instruction that stores
}

// A Native is an operation written in Go.
type Native func(m *Machine, args []int64) int64

// A Dispatcher picks a call at run time.
type Dispatcher func(host Host, selector int64) Call

// An Offer is a choice that is left open, for the enumerator to try each answer.
type Offer struct {
	Name      string
	Who, Side int
	Answers   []int64 // the first is what would be answered otherwise
}

// A MemoRead is a once-per-round value that a procedure may read: one cell of a plane, or with an Index of -1 any of them.
type MemoRead struct {
	Known *state.Plane
	Index int64
}

// A RollSite is a place in the code where dice are rolled.
type RollSite struct {
	Span    dsl.Span
	Purpose string // the let, score, modifier or rule that it is for, if the procedure knows
	Within  string // the function that it stands in
	Lot     bool   // it draws one of several, rather than being anybody's roll
	Each    bool   // it is of a pool

	Classifier *Classifier // for RollEach, when enumerating; it may then be of a total
	Dice       value.Dice  // if they are a constant
	Table      []int32     // for Draw: the total of each equally likely way in which they can fall
}

// A Call is a procedure with its arguments. The zero Call means that there is nothing to run.
type Call struct {
	Proc *Proc
	Args []int64
}

// NewProc returns a procedure that is compiled when it is first needed.
func NewProc(compile func() Body) *Proc { return &Proc{compile: compile} }

// Body compiles the procedure if need be.
func (p *Proc) Body() *Body {
	p.once.Do(p.fill)
	return &p.body
}

func (p *Proc) fill() { p.body, p.compile = p.compile(), nil }

// Exits are where an instruction leads when it doesn't jump, and when it does.
type Exits [2]int32

// Nowhere is an exit that is never taken.
const Nowhere = -1

// Link makes the code ready to run, given each instruction's exits and the first to be run.
func (b *Body) Link(flow []Exits, entry int32) {
	at := func(pc int32) *Instr {
		if pc == Nowhere {
			return nil
		}
		return &b.Code[pc]
	}
	for pc := range b.Code {
		in := &b.Code[pc]
		in.next, in.to = at(flow[pc][0]), at(flow[pc][1])
		if in.Has(Stops) {
			in.L = int64(pc) // so that Resume needn't search for it
		}
	}
	b.entry = at(entry)
	b.readsOnly = !slices.ContainsFunc(b.Code, func(in Instr) bool { return in.Has(impure) || in.Op == StoreIndexed })
}

// pcOf returns the position of an instruction, or Nowhere for nil.
func (b *Body) pcOf(in *Instr) int {
	for pc := range b.Code {
		if &b.Code[pc] == in {
			return pc
		}
	}
	return Nowhere
}
