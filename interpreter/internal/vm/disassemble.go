package vm

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var operandLetter = regexp.MustCompile(`[ABCKL]\b`)

// Disassemble lists the instructions of p, and then of each procedure that it calls.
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
		for pc, in := range body.Code {
			if in.Has(Jumps) {
				in.A = int32(body.pcOf(in.to))
			}
			if in.Op == CallProc || in.Op == Fork {
				in.K = numbers[body.Callees[in.K]]
			}
			fmt.Fprintf(&text, "%5d  %-16s %s", pc, ops[in.Op].name, in.meaning())
			if next := body.pcOf(in.next); next != Nowhere && next != pc+1 {
				fmt.Fprintf(&text, "; then %d", next)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// meaning fills in the instruction's line of the table of operations.
func (in *Instr) meaning() string {
	template := ops[in.Op].meaning
	if in.Has(ScalesB) && in.K == 0 {
		template = strings.Replace(template, "rB*K + ", "", 1)
	}
	operands := map[string]int64{"A": int64(in.A), "B": int64(in.B), "C": int64(in.C), "K": in.K, "L": in.L}
	return operandLetter.ReplaceAllStringFunc(template, func(letter string) string { return strconv.FormatInt(operands[letter], 10) })
}
