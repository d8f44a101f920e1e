package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

const bestAndWorst, addUp = "best_and_worst", "add_up"

func (c *checker) declareStacking(sym *symbol, d *dsl.Stacking) {
	sym.stacking = d
	if policy := d.Policy.Text; policy != bestAndWorst && policy != addUp {
		c.suggestOrList(c.errorf(d.Policy.Span, "there is no way of stacking called %q", policy), policy, []string{bestAndWorst, addUp})
	}
}

// checkStacking checks the kind after a modifier's "as".
func (c *checker) checkStacking(m *modifier) {
	kind := m.decl.As
	switch sym := c.symbols[kind.Text]; {
	case kind.Text == "":
	case m.decl.Amount.Kind != dsl.Plus:
		c.errorf(kind.Span, "only bonuses and penalties have a kind").WithHint(`take "as %s" out: factors and caps always apply`, kind.Text)
	case sym != nil && sym.stacking != nil:
		c.noteUse(kind.Span, sym.head)
		m.BestAndWorst = sym.stacking.Policy.Text == bestAndWorst
	case !c.knownAbsent(kind.Text, kind):
		d := c.errorf(kind.Span, "there is no kind of modifier called %q", kind.Text)
		if !c.suggest(d, kind.Text, c.declaredNames("stacking")) {
			d.WithHint("declare it with: stacking %s = %s", kind.Text, bestAndWorst)
		}
	}
}

// apply checks a modifier in the scope of a score.
func (s *site) apply(m *modifier, attachedTo string, score program.Type) *program.Applied {
	applied := &program.Applied{Modifier: m.Modifier}
	inside := s.attached(attachedTo).withoutDice("a modifier")
	var kind program.ModifierKind
	s.within(&m.decl.Head, func() {
		kind, applied.Amount = inside.amount(m, score)
		applied.When = inside.condition(m.decl.When)
	})
	switch {
	case applied.Amount.Type == unknown || score == unknown:
	case m.applied && kind != m.Kind:
		s.errorf(m.decl.Amount.Span, "this is dice for one of the modifier's scores, and a number for another").
			WithHint("write a modifier for each")
	default:
		m.Kind, m.applied = kind, true
	}
	return applied
}

func (s *site) amount(m *modifier, score program.Type) (program.ModifierKind, *program.Expr) {
	written := m.decl.Amount
	switch written.Kind {
	case dsl.Plus: // a number or dice, told apart below
	case dsl.Times:
		return program.Times, s.factor(m, score)
	case dsl.AtMost:
		return program.AtMost, s.typed(written.Value, score)
	case dsl.AtLeast:
		return program.AtLeast, s.typed(written.Value, score)
	}
	if roll, rolls := unsigned(written.Value).(*dsl.Roll); rolls {
		s.errorf(roll.Span, "a modifier cannot roll dice itself").
			WithHint("write just the dice, as in +%s: they are rolled with the score", excerpt(roll.Dice.Where()))
	}
	if minus, signed := written.Value.(*dsl.Unary); signed && minus.Op == "-" {
		size := s.expr(minus.X, unknown)
		if size.Type == diceType {
			return program.MinusDice, size
		}
		return program.Plus, s.convert(negate(minus.Span, s.asNumber(size)), score)
	}
	size := s.expr(written.Value, unknown)
	if size.Type == diceType {
		return program.PlusDice, size
	}
	return program.Plus, s.convert(s.asNumber(size), score)
}

func unsigned(e dsl.Expr) dsl.Expr {
	if sign, signed := e.(*dsl.Unary); signed {
		return sign.X
	}
	return e
}

var roundingOps = [...]program.Op{
	dsl.Unrounded:         program.Floor, // only whole factors go unrounded
	dsl.RoundedNearest:    program.Round,
	dsl.RoundedUp:         program.Ceil,
	dsl.RoundedDown:       program.Floor,
	dsl.RoundedTowardZero: program.Trunc,
}

func (s *site) factor(m *modifier, score program.Type) *program.Expr {
	written := m.decl.Amount
	factor := s.number(written.Value)
	m.Round = roundingOps[written.Rounding]
	switch rounded := written.Rounding != dsl.Unrounded; {
	case score == intType && factor.Type == fractionType && !rounded:
		s.errorf(written.Span, "%s is a whole number, so say how to round it after this", s.attachedTo).
			WithHint(`add "rounded down", "rounded up", "rounded toward zero", or "rounded" for the nearest`)
	case score == fractionType && rounded:
		s.errorf(written.Span, "%s is a fraction, which a modifier does not round", s.attachedTo).
			WithHint(`take "rounded" out, and round with floor or ceil where the score is used`)
	}
	return s.convert(factor, fractionType)
}
