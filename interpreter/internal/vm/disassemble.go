package vm

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var operandLetter = regexp.MustCompile(`[ABCKL]\b`)

// Disassemble lists the instructions that can be reached in p, and then in each procedure that it calls.
// Callees are numbered in the order in which they are listed.
func Disassemble(p *Proc) string {
	var text strings.Builder
	procs, numbers := []*Proc{p}, map[*Proc]int64{p: 0}
	for i := 0; i < len(procs); i++ {
		body := procs[i].Body()
		for _, callee := range body.Callees {
			if _, listed := numbers[callee]; !listed {
				numbers[callee], procs = int64(len(procs)), append(procs, callee)
			}
		}
		fmt.Fprintf(&text, "proc[%d]: from %d\n", i, body.pcOf(body.entry))
		reached := []int{}
		for pc := range body.Code {
			if in := &body.Code[pc]; in.next != nil || in.to != nil || in.Op == Return && body.leadsTo(in) {
				reached = append(reached, pc)
			}
		}
		for j, pc := range reached {
			in := body.Code[pc]
			if in.Has(Jumps) {
				in.A = int32(body.pcOf(in.to))
			}
			if in.Op == CallProc || in.Op == Fork {
				in.K = numbers[body.Callees[in.K]]
			}
			fmt.Fprintf(&text, "%5d  %-16s %s", pc, ops[in.Op].name, in.meaning())
			if next := body.pcOf(in.next); next != Nowhere && (j+1 == len(reached) || next != reached[j+1]) {
				fmt.Fprintf(&text, "; then %d", next)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func (b *Body) leadsTo(target *Instr) bool {
	for pc := range b.Code {
		if b.Code[pc].next == target || b.Code[pc].to == target {
			return true
		}
	}
	return b.entry == target
}

// meaning fills in the instruction's line of the table of operations.
func (in *Instr) meaning() string {
	template := ops[in.Op].meaning
	if in.Has(scalesB) && in.K == 0 {
		template = strings.Replace(template, "rB*K + ", "", 1)
	}
	operands := map[string]int64{"A": int64(in.A), "B": int64(in.B), "C": int64(in.C), "K": in.K, "L": in.L}
	return operandLetter.ReplaceAllStringFunc(template, func(letter string) string { return strconv.FormatInt(operands[letter], 10) })
}
