package vm

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// score compiles a base and its modifiers: sums first, then factors, then caps.
func (b *builder) score(decl *program.Decl, t program.Type, base *program.Expr, modifiers []*program.Applied, who operand) operand {
	b.note(func(m *Machine, v []int64) { m.openScore(decl, int(v[0])) }, who)
	total := b.newVariable(b.value(base))
	b.note(func(m *Machine, v []int64) { m.noteBase(t, v[0]) }, total.operand)

	ordered := slices.Clone(modifiers)
	slices.SortStableFunc(ordered, func(x, y *program.Applied) int {
		if x.Kind == program.Times && y.Kind == program.Times {
			return cmp.Compare(x.Name, y.Name)
		}
		return cmp.Compare(max(x.Kind, program.MinusDice), max(y.Kind, program.MinusDice))
	})
	sums := 0
	for sums < len(ordered) && ordered[sums].Kind <= program.MinusDice {
		sums++
	}
	b.addModifiers(total, t, ordered[:sums], who)
	for _, modifier := range ordered[sums:] {
		b.modify(total, modifier, func() operand {
			scaled := b.scale(total.operand, t, modifier)
			b.note(func(m *Machine, v []int64) { m.innermost().Skipped = v[0] == v[1] }, total.operand, scaled)
			return scaled
		})
	}
	b.note(func(m *Machine, v []int64) { m.closeScore(t, v[0]) }, total.operand)
	return total.operand
}

// modify sets v to next if the modifier applies.
func (b *builder) modify(v *variable, modifier *program.Applied, next func() operand) {
	b.note(func(m *Machine, _ []int64) { m.openModifier(modifier.Modifier) })
	b.update(v, func(skip *label) { b.unlessQuietly(modifier.When, skip) }, func() operand {
		outer := b.span
		b.span = modifier.Span
		b.cover(modifier.Span)
		x := next()
		b.span = outer
		return x
	})
	b.note((*Machine).close)
}

func (b *builder) addModifiers(total *variable, t program.Type, modifiers []*program.Applied, who operand) {
	// Of a kind that doesn't stack, the best bonus and the worst penalty are gathered apart.
	type extremes struct {
		kind        string
		best, worst *variable
	}
	var kinds []extremes
	for _, modifier := range modifiers {
		if modifier.Kind != program.Plus && b.pure {
			continue
		}
		if !modifier.BestAndWorst {
			b.modify(total, modifier, func() operand { return b.plus(t, total.operand, b.amount(t, modifier, who)) })
			continue
		}
		i := slices.IndexFunc(kinds, func(e extremes) bool { return e.kind == modifier.Stacking })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, extremes{modifier.Stacking, b.newVariable(number(0)), b.newVariable(number(0))})
		}
		amount := b.newVariable(number(0))
		b.modify(amount, modifier, func() operand { return b.amount(t, modifier, who) })
		kinds[i].best.operand = b.extreme(program.Max, t, kinds[i].best.operand, amount.operand)
		kinds[i].worst.operand = b.extreme(program.Min, t, kinds[i].worst.operand, amount.operand)
	}
	for _, kind := range kinds {
		b.note(func(m *Machine, v []int64) { m.noteStacking(kind.kind, v[0], v[1]) }, kind.best.operand, kind.worst.operand)
		total.operand = b.plus(t, total.operand, b.plus(t, kind.best.operand, kind.worst.operand))
	}
}

// amount is what a modifier adds, with its dice rolled.
func (b *builder) amount(t program.Type, modifier *program.Applied, who operand) operand {
	x := b.value(modifier.Amount)
	if modifier.Kind != program.Plus {
		outer := b.purpose
		b.purpose = modifier.Name
		if x = b.roll(x, who, nil); modifier.Kind == program.MinusDice {
			x = b.subtract(number(0), x)
		}
		if b.purpose = outer; t.Kind == program.Fraction {
			x = b.pack(ratio{x, number(1)})
		}
	}
	b.noteAmount(modifier, t, x)
	return x
}

// scale applies a factor or a cap.
func (b *builder) scale(total operand, t program.Type, modifier *program.Applied) operand {
	x := b.value(modifier.Amount)
	b.noteAmount(modifier, modifier.Amount.Type, x)
	switch {
	case modifier.Kind == program.AtMost:
		return b.extreme(program.Min, t, total, x)
	case modifier.Kind == program.AtLeast:
		return b.extreme(program.Max, t, total, x)
	case t.Kind == program.Fraction:
		return b.pack(b.multiplyRatios(b.unpack(total), b.unpack(x)))
	}
	product := b.multiplyRatios(ratio{total, number(1)}, b.unpack(x))
	return b.quotient(product.num, product.den, modifier.Round)
}

func (b *builder) noteAmount(modifier *program.Applied, t program.Type, x operand) {
	b.note(func(m *Machine, v []int64) { m.noteAmount(modifier.Modifier, t, v[0]) }, x)
}
