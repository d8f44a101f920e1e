package vm

import (
	"math/rand/v2"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Machine runs code on one fight's state. It is not safe for concurrent use.
// The methods that run code abort on an error, so all but Peek must be called inside Try.
type Machine struct {
	State     state.State
	Generator rand.PCG
	Host      Host
	// HostRolls sends every roll to the Host, rather than straight to the Generator.
	HostRolls bool
	// Effort grows by the length of each procedure that is run. It estimates the cost of unrolled code, which spends no budget.
	Effort int64
	// Pools are those that the enumerator follows.
	Pools *PoolTable

	scratch poolScratch
	stack   []int64
	top     int
	budget  int64
}

// A Host is what a Machine's code was compiled against. Natives know its real type.
type Host interface {
	// Roll returns how some dice fall that a combatant rolls. Faces are needed only for a pool.
	Roll(site *RollSite, dice value.Dice, who int) value.Rolled
}

// Seed restarts the generator. The scrambling keeps neighboring seeds from giving related dice.
func (m *Machine) Seed(seed uint64) {
	m.Generator.Seed(seed, seed^0x9e3779b97f4a7c15)
	m.Generator.Seed(m.Generator.Uint64(), m.Generator.Uint64())
}

// Try calls step with a fresh budget, and returns the error that aborted it, if any. It doesn't rewind the journal.
func (m *Machine) Try(step func()) error {
	top := m.top
	m.Refill()
	err := fault.Try(step)
	if err != nil {
		m.top, m.State.Pending = top, m.State.Pending[:0]
	}
	return err
}

// Refill gives the machine a new step's budget of work.
func (m *Machine) Refill() {
	m.budget = limits.StepWork
	if len(m.scratch.pools) > 0 && m.top == 0 {
		m.scratch.pools, m.scratch.runs = m.scratch.pools[:0], m.scratch.runs[:0]
	}
}

// Spent is how much of this step's budget has been used.
func (m *Machine) Spent() int64 { return limits.StepWork - m.budget }

func outOfWork(span dsl.Span) {
	fault.Fail(span, "use fewer loops within loops, or fewer combatants",
		"this step is too much work: the limit is %d operations", limits.StepWork)
}

// Run runs a call to its end, and returns its result.
func (m *Machine) Run(call Call) int64 { return m.Value(call.Proc, call.Args...) }

// Value runs a procedure in a new frame, and returns its result.
func (m *Machine) Value(p *Proc, args ...int64) int64 {
	const callEffort = 50
	body, top := p.Body(), m.top
	m.Effort += callEffort + int64(body.Length)
	m.top += body.Registers
	if m.top > len(m.stack) {
		// Frames don't refer to each other, so those in use can stay in the old array.
		m.stack = make([]int64, 2*m.top)
	}
	frame := m.stack[top:m.top]
	//lint:ignore S1001 copy calls memmove, which is slower for a few values
	for i, arg := range args {
		frame[i] = arg
	}
	result, _ := m.execute(body, body.entry, frame)
	m.top = top
	return result
}

// Peek is Value for use between steps, with no arguments. It leaves the state as it was.
func (m *Machine) Peek(p *Proc) (int64, error) {
	// Most expressions call nothing, and then can neither change anything nor abort.
	if body := p.Body(); body.readsOnly && body.Registers <= len(m.stack) && m.top == 0 {
		if in := m.executeSimple(body.entry, m.stack, nil); in.Op == Return {
			return m.stack[in.B]*in.K + in.L, nil
		}
	}
	return m.peekGuarded(p)
}

func (m *Machine) peekGuarded(p *Proc) (result int64, err error) {
	defer m.State.Rewind(len(m.State.Journal))
	err = m.Try(func() { result = m.Value(p) })
	return result, err
}

func (m *Machine) roll(site *RollSite, dice value.Dice, who int64) int64 {
	count := dice.Count()
	if count == 0 {
		return dice.Addend()
	}
	// Only dice that have no table count as work, so that it is the same however the roll was compiled.
	if count > value.FewDice {
		m.charge(site, dice)
	}
	if m.HostRolls {
		return m.Host.Roll(site, dice, int(who)).Total
	}
	return dice.Roll(&m.Generator)
}

func (m *Machine) charge(site *RollSite, dice value.Dice) {
	m.budget -= dice.Work()
	if m.budget < 0 {
		outOfWork(site.Span)
	}
}

// Start is the position from which Resume runs a whole procedure.
const Start = -1

// Resume runs a body from after a Stop until it returns or comes to another, and returns the result or that position.
// The state must be tracking its reads.
func (m *Machine) Resume(body *Body, after int, registers []int64) (result int64, at int, stopped bool) {
	from := body.entry
	if after != Start {
		from = body.Code[after].next
	}
	result, stop := m.execute(body, from, registers)
	if stop != nil {
		return 0, int(stop.L), true
	}
	return result, 0, false
}

// A Stop is a roll, an open choice, or a call that may come to either.
type Stop struct {
	Register int32 // takes the total or the result
	Call     Call  // with no Proc for a roll
	Offer    *Offer
	Dice     value.Dice
	Site     *RollSite // set for a RollEach, which has Call.Args too
}

// StopAt describes the stop at a position.
func (m *Machine) StopAt(body *Body, pc int, registers []int64) Stop {
	in := &body.Code[pc]
	if in.Op == Roll {
		return Stop{Register: in.A, Dice: value.Dice(registers[in.C])}
	}
	if in.Op == RollEach {
		args := registers[in.B : in.B+in.C]
		return Stop{Register: in.A, Call: Call{Args: args}, Dice: value.Dice(args[0]), Site: &body.Rolls[in.K]}
	}
	if in.Op == Choose {
		return Stop{Register: in.A, Offer: body.Offers[in.K](m.Host, registers[in.B:in.B+in.C])}
	}
	return Stop{Register: in.A, Call: m.callAt(body, in, registers)}
}

func (m *Machine) callAt(body *Body, in *Instr, registers []int64) Call {
	if in.Op == Dispatch {
		return body.Dispatchers[in.K](m.Host, registers[in.B])
	}
	return Call{body.Callees[in.K], registers[in.B : in.B+in.C]}
}
