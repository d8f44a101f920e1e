package compile

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// scoring compiles one score.
type scoring struct {
	*Builder
	t      program.Type
	roller asm.Operand // who rolls the dice that modifiers add
	total  *asm.Variable
}

// score compiles a base and its modifiers: sums first, then factors, then caps. An account calls it the owner's.
func (s scoring) score(decl *program.Decl, owner asm.Operand, base *program.Expr, modifiers []*program.Applied) asm.Operand {
	t := s.t
	s.Note(func(r *Runtime, v []int64) { r.Log.OpenScore(decl, int(v[0])) }, owner)
	s.total = s.NewVariable(s.Value(base))
	s.Note(func(r *Runtime, v []int64) { r.Log.Base(t, v[0]) }, s.total.Operand)

	var sums, others []*program.Applied
	for _, modifier := range modifiers {
		switch modifier.Kind {
		case program.Plus:
			sums = append(sums, modifier)
		case program.PlusDice, program.MinusDice:
			if !s.pure {
				sums = append(sums, modifier)
			}
		case program.Times, program.AtMost, program.AtLeast:
			others = append(others, modifier)
		}
	}
	// The sort is stable, so factors keep the order that the checker gave them.
	slices.SortStableFunc(others, func(x, y *program.Applied) int { return cmp.Compare(x.Kind, y.Kind) })
	s.addUp(sums)
	for _, modifier := range others {
		s.apply(modifier, s.total, func() asm.Operand {
			scaled := s.scale(modifier)
			s.Note(func(r *Runtime, v []int64) { r.Log.Scaled(v[0], v[1]) }, s.total.Operand, scaled)
			return scaled
		})
	}
	s.Note(func(r *Runtime, v []int64) { r.Log.CloseScore(t, v[0], int(v[1])) }, s.total.Operand, s.roller)
	return s.total.Operand
}

// apply sets v to next if the modifier's condition holds.
func (s scoring) apply(modifier *program.Applied, v *asm.Variable, next func() asm.Operand) {
	s.Note(func(r *Runtime, _ []int64) { r.Log.OpenModifier(modifier.Modifier) })
	s.Update(v, func(skip *asm.Label) { s.unlessPure(modifier.When, skip) }, func() asm.Operand {
		defer with(&s.Span, modifier.Span)()
		s.cover(modifier.Span)
		return next()
	})
	s.noteClose()
}

func (s scoring) addUp(modifiers []*program.Applied) {
	// Of a kind that doesn't stack, the best bonus and the worst penalty are gathered inOwnScope.
	type extremes struct {
		kind        string
		best, worst asm.Operand
	}
	var kinds []extremes
	for _, modifier := range modifiers {
		if !modifier.BestAndWorst {
			s.apply(modifier, s.total, func() asm.Operand { return s.Plus(s.t, s.total.Operand, s.amount(modifier)) })
			continue
		}
		i := slices.IndexFunc(kinds, func(e extremes) bool { return e.kind == modifier.Stacking })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, extremes{modifier.Stacking, zero, zero})
		}
		amount := s.NewVariable(zero)
		s.apply(modifier, amount, func() asm.Operand { return s.amount(modifier) })
		kinds[i].best = s.Extreme(program.Max, s.t, kinds[i].best, amount.Operand)
		kinds[i].worst = s.Extreme(program.Min, s.t, kinds[i].worst, amount.Operand)
	}
	for _, kind := range kinds {
		s.Note(func(r *Runtime, v []int64) { r.Log.Stacking(kind.kind, v[0], v[1]) }, kind.best, kind.worst)
		s.total.Operand = s.Plus(s.t, s.total.Operand, s.Plus(s.t, kind.best, kind.worst))
	}
}

// amount is what a modifier adds, with its dice rolled.
func (s scoring) amount(modifier *program.Applied) asm.Operand {
	x := s.Value(modifier.Amount)
	if modifier.Kind != program.Plus {
		defer with(&s.purpose, modifier.Name)()
		x = s.roll(x, s.roller, false)
		if modifier.Kind == program.MinusDice {
			x = s.Sub(zero, x)
		}
		if s.t.Kind == program.Fraction {
			x = s.Pack(asm.Whole(x))
		}
	}
	s.noteAmount(modifier, s.t, x)
	return x
}

// scale is the total after a factor or a cap.
func (s scoring) scale(modifier *program.Applied) asm.Operand {
	total, x := s.total.Operand, s.Value(modifier.Amount)
	s.noteAmount(modifier, modifier.Amount.Type, x)
	switch {
	case modifier.Kind == program.AtMost:
		return s.Extreme(program.Min, s.t, total, x)
	case modifier.Kind == program.AtLeast:
		return s.Extreme(program.Max, s.t, total, x)
	case s.t.Kind == program.Fraction:
		return s.Pack(s.MulRatios(s.Unpack(total), s.Unpack(x)))
	}
	product := s.MulRatios(asm.Whole(total), s.Unpack(x))
	return s.Quotient(product.Num, product.Den, roundings[modifier.Round])
}

func (s scoring) noteAmount(modifier *program.Applied, t program.Type, x asm.Operand) {
	s.Note(func(r *Runtime, v []int64) { r.Log.Amount(modifier.Modifier, t, v[0]) }, x)
}
