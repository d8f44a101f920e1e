package vm

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Tracker lists the cells that are read, so that the enumerator knows what a result depends on.
type Tracker struct {
	Reads  []int32
	Epoch  uint32 // each cell is listed once in an epoch, and not at all in epoch 0
	Count  int64  // of the reads that code has made, as a measure of its work
	listed []uint32
}

func (t *Tracker) note(address int) {
	if t.Epoch != 0 && t.listed[address] != t.Epoch {
		t.listed[address] = t.Epoch
		t.Reads = append(t.Reads, int32(address))
	}
}

// Track readies the machine for Resume. Its code must be compiled for Enumerating.
func (m *Machine) Track() *Tracker {
	m.tracker = &Tracker{listed: make([]uint32, len(m.cells))}
	return m.tracker
}

// Registers compiles p if need be, and gives the size of its frame.
func (p *Proc) Registers() int {
	p.ready()
	return p.registers
}

// Start is the position from which Resume runs a whole procedure.
const Start = -1

// Resume runs p from after a Stop until it returns, or comes to another. It gives the result, or where it stopped.
func (m *Machine) Resume(p *Proc, after int, registers []int64) (result int64, at int, stopped bool) {
	in := p.first
	if after != Start {
		in = p.code[after].next
	}
	if result, in = m.run(p, in, registers); in != nil {
		return 0, int(in.l), true
	}
	return result, 0, false
}

// A Stop is a roll, or a call that may roll.
type Stop struct {
	Register int32 // takes the total or the result
	Call     Stage // zero for a roll
	Dice     value.Dice
	Span     dsl.Span
}

// StopAt describes the stop at pc.
func (m *Machine) StopAt(p *Proc, pc int, registers []int64) Stop {
	in := &p.code[pc]
	stop := Stop{Register: in.a, Span: p.spans[pc]}
	switch in.op {
	case opRoll:
		stop.Dice = value.Dice(registers[in.c])
	case opFork:
		stop.Call = Stage{p.callees[in.k], registers[in.b : in.b+in.c]}
	default:
		stop.Call = m.performing(registers[in.b])
	}
	return stop
}

// Live lists the registers whose values matter on reaching the stop at pc.
func (p *Proc) Live(pc int) []int32 { return p.live[pc] }
