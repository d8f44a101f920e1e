package compile

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// onDice compiles runtime.ApplyToDice, with one argument or two.
func (b *Builder) onDice(op program.Op, args ...asm.Operand) asm.Operand {
	x, y, span := args[0], args[len(args)-1], b.Span
	if x.IsConst() && y.IsConst() {
		if result, err := runtime.ApplyToDice(op, x.Value(), y.Value()); err == nil {
			return asm.Const(result)
		}
	}
	return b.Native(asm.Anything, func(_ *Runtime, v []int64) int64 { return runtime.MustApplyToDice(op, v[0], v[1], span) }, x, y)
}

// largestTotal is beyond what any dice can show.
const largestTotal = 1 << 28

// roll compiles a roll of dice by who, or a draw by lot.
func (b *Builder) roll(dice, who asm.Operand, lot bool) asm.Operand {
	site, mode := vm.RollSite{Span: b.Span, Purpose: b.purpose, Within: b.within, Lot: lot}, b.Code.Mode
	totals := asm.Between(-largestTotal, largestTotal)
	if dice.IsConst() {
		site.Dice = value.Dice(dice.Value())
		totals = asm.Between(site.Dice.Bounds())
		if site.Dice.Count() == 0 {
			return asm.Const(totals.Low)
		}
		if mode.Use != Enumerating && !mode.Explain {
			site.Table = b.Rules.tableOf(site.Dice)
		}
	}
	index := len(b.Body.Rolls)
	b.Body.Rolls = append(b.Body.Rolls, site)
	if mode.Use != Playing {
		who = nobody // only a dealer needs the roller, and a live register would keep the enumerator's paths apart
	}
	if site.Table != nil {
		return b.Compute(b.Scaled(vm.Instr{Op: vm.Draw, C: int32(index)}, who), totals)
	}
	return b.Compute(vm.Instr{Op: vm.Roll, B: b.Register(who), C: b.Register(dice), K: int64(index)}, totals)
}

func (r *Rules) tableOf(dice value.Dice) []int32 {
	table, known := r.tables.Load(dice)
	if !known {
		table, _ = r.tables.LoadOrStore(dice, dice.Table())
	}
	return table.([]int32)
}

// lot draws a number from 1 to count, with no roll if there is only one.
func (b *Builder) lot(count asm.Operand) asm.Operand {
	drawn := b.Either(func(alone *asm.Label) { b.JumpEqual(count, one, true, alone) },
		func() asm.Operand { return b.roll(b.onDice(program.MakeDice, one, count), zero, true) },
		func() asm.Operand { return one })
	return b.Clamp(drawn, 1, limits.Sides)
}
