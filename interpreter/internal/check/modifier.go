package check

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The ways of stacking.
const bestAndWorst, addUp = "best_and_worst", "add_up"

// A modifier is a program.Modifier with its syntax, which is checked on each of its scores.
type modifier struct {
	*program.Modifier
	syntax  *dsl.Modifier
	amount  *dsl.Amount
	applied bool // it has been checked on some score, which set its Kind
}

// declareModifier registers a modifier, and checks what doesn't depend on its scores: its kind and its place among factors.
func (c *checker) declareModifier(d *dsl.Modifier) {
	m := &modifier{Modifier: &program.Modifier{Decl: names.DeclOf(&d.Head), Stacking: d.As.Text}, syntax: d, amount: d.Amount}
	c.program.Modifiers, c.modifiers.all = append(c.program.Modifiers, m.Modifier), append(c.modifiers.all, m)
	switch sym := c.names.Symbols[d.As.Text]; {
	case d.As.Text == "":
	case d.Amount.Kind != dsl.Plus:
		c.log.Errorf(d.As.Span, "only bonuses and penalties have a kind").WithHint(`take "as %s" out: factors and caps always apply`, d.As)
	case sym.Is("stacking"):
		c.names.NoteUse(d.As.Span, sym.Head)
		m.BestAndWorst = sym.Syntax.(*dsl.Stacking).Policy.Text == bestAndWorst
	default:
		problem := c.names.NoSuch(d.As, "kind of modifier").WithHint("declare it with: stacking %s = %s", d.As, bestAndWorst)
		c.log.Suggest(problem, d.As.Text, c.names.Declared("stacking"))
	}
	// "after" and "before" may name a bonus or a cap where that is true anyway, so that a house rule may turn a factor into one.
	for i, name := range slices.Concat(d.Amount.After, d.Amount.Before) {
		if sym := c.names.Global(name, "modifier"); sym != nil {
			if kind, after := sym.Syntax.(*dsl.Modifier).Amount.Kind, i < len(d.Amount.After); kind != dsl.Times && after != (kind == dsl.Plus) {
				c.log.Errorf(name.Span, "modifier %s is not a factor, so its place is fixed", name.Text).
					WithHint(`bonuses and penalties come first, then factors, then "at most" and "at least": take this name out`)
			}
		}
	}
}

// applyAll checks a score's modifiers in its scope, and returns them in the order in which they apply.
func applyAll(s *expr.Site, modifiers []*modifier, title string, score program.Type) (all []*program.Applied) {
	s = s.AttachedTo(title).WithoutDice("a modifier")
	orderFactors(s.Log, modifiers, title)
	for _, m := range modifiers {
		applied := &program.Applied{Modifier: m.Modifier}
		var kind program.ModifierKind
		s.Names.Within(&m.syntax.Head, func() {
			kind, applied.Amount = m.checkAmount(s, score)
			applied.When = s.Condition(m.syntax.When)
		})
		switch {
		case applied.Amount.Type == types.Unknown || score == types.Unknown:
		case m.applied && kind != m.Kind:
			s.Log.Errorf(m.amount.Span, "this is dice for one of the modifier's scores, and a number for another").
				WithHint("write a modifier for each")
		default:
			m.Kind, m.applied = kind, true
		}
		all = append(all, applied)
	}
	return all
}

func (m *modifier) checkAmount(s *expr.Site, score program.Type) (program.ModifierKind, *program.Expr) {
	written := m.amount.Value
	switch m.amount.Kind {
	case dsl.Plus: // a number or dice, told apart below
	case dsl.Times:
		return program.Times, m.checkFactor(s, score)
	case dsl.AtMost:
		return program.AtMost, s.Typed(written, score)
	case dsl.AtLeast:
		return program.AtLeast, s.Typed(written, score)
	}
	sign, signed := written.(*dsl.Unary)
	if signed && sign.Op != "not" {
		written = sign.X
	}
	if roll, rolls := written.(*dsl.Roll); rolls {
		s.Log.Errorf(roll.Span, "a modifier cannot roll dice itself").
			WithHint("write just the dice, as in +%s: they are rolled with the score", report.Excerpt(roll.Dice))
	}
	switch size, minus := s.Any(written), signed && sign.Op == "-"; {
	case size.Type == types.Dice && minus:
		return program.MinusDice, size
	case size.Type == types.Dice:
		return program.PlusDice, size
	case minus:
		return program.Plus, s.Types.Convert(types.Negate(sign.Span, s.Types.AsNumber(size)), score)
	default:
		return program.Plus, s.Types.Convert(s.Types.AsNumber(size), score)
	}
}

var roundingOps = [...]program.Op{
	dsl.Unrounded:         program.Floor, // only whole factors go unrounded
	dsl.RoundedNearest:    program.Round,
	dsl.RoundedUp:         program.Ceil,
	dsl.RoundedDown:       program.Floor,
	dsl.RoundedTowardZero: program.Trunc,
}

func (m *modifier) checkFactor(s *expr.Site, score program.Type) *program.Expr {
	factor := s.Number(m.amount.Value)
	m.Round = roundingOps[m.amount.Rounding]
	switch rounded := m.amount.Rounding != dsl.Unrounded; {
	case score == types.Int && factor.Type == types.Fraction && !rounded:
		s.Log.Errorf(m.amount.Span, "%s is a whole number, so say how to round it after this", s.Scope.AttachedTo).
			WithHint(`add "rounded down", "rounded up", "rounded toward zero", or "rounded" for the nearest`)
	case score == types.Fraction && rounded:
		s.Log.Errorf(m.amount.Span, "%s is a fraction, which a modifier does not round", s.Scope.AttachedTo).
			WithHint(`take "rounded" out, and round with floor or ceil where the score is used`)
	}
	return s.Types.Convert(factor, types.Fraction)
}

// orderFactors puts the factors among a score's modifiers, which are in file order, in the order of application.
// "after" and "before" give a partial order. It must cover each pair of factors whose order could change the result.
func orderFactors(log *report.Log, modifiers []*modifier, score string) {
	isOther := func(m *modifier) bool { return m.amount.Kind != dsl.Times }
	factors := slices.DeleteFunc(slices.Clone(modifiers), isOther)
	if len(factors) == 0 || !log.Spend(factors[0].Span, len(factors)*len(factors)/4) {
		return
	}
	earlier, rank := predecessors(factors), map[*modifier]int{}
	for i, m := range factors {
		var unordered []*modifier
		for j, other := range factors {
			rank[m] += int(earlier[i].Bit(j))
			if j < i && earlier[i].Bit(j)|earlier[j].Bit(i) == 0 && !commute(m.amount, other.amount) {
				unordered = append(unordered, other)
			}
		}
		if earlier[i].Bit(i) == 1 {
			log.Errorf(m.amount.Span, "the order of the factors on %s is a circle: %s would come after itself", score, m.Name).
				WithHint(`take one "after" or "before" out`)
		} else if len(unordered) > 0 {
			m.needsOrder(log, unordered, score)
		}
	}
	// A factor has more predecessors than any that comes before it, so this is a topological sort.
	slices.SortStableFunc(factors, func(a, b *modifier) int { return cmp.Compare(rank[a], rank[b]) })
	for i, m := range modifiers {
		if !isOther(m) {
			modifiers[i], factors = factors[0], factors[1:]
		}
	}
}

// predecessors returns, for each factor, the set of the indexes of those that must come before it, directly or not.
func predecessors(factors []*modifier) []big.Int {
	index := make(map[string]int, len(factors))
	for i, m := range factors {
		index[m.Name] = i
	}
	earlier := make([]big.Int, len(factors))
	for i, m := range factors {
		for n, name := range slices.Concat(m.amount.After, m.amount.Before) {
			if j, here := index[name.Text]; here && n < len(m.amount.After) {
				earlier[i].SetBit(&earlier[i], j, 1)
			} else if here {
				earlier[j].SetBit(&earlier[j], i, 1)
			}
		}
	}
	for via := range earlier { // Warshall's transitive closure
		for i := range earlier {
			if earlier[i].Bit(via) == 1 {
				earlier[i].Or(&earlier[i], &earlier[via])
			}
		}
	}
	return earlier
}

// commute reports whether two factors give the same result in either order: neither rounds, or they are written alike.
func commute(a, b *dsl.Amount) bool {
	return a.Rounding == b.Rounding && (a.Rounding == dsl.Unrounded || dsl.Equal(a.Value, b.Value))
}

func (m *modifier) needsOrder(log *report.Log, others []*modifier, score string) {
	first := others[0]
	d := log.Errorf(m.amount.Span, "%s and %s both multiply %s, and with rounding their order matters", first.Name, m.Name, score).
		WithHint(`say when %[1]s applies: add "after %[2]s" or "before %[2]s" to this amount`, m.Name, first.Name).
		WithNote(first.amount.Span, "the amount of %s is here", first.Name)
	for _, other := range others[1:min(len(others), report.MostNotes)] {
		d.WithNote(other.amount.Span, "%s needs an order with %s too", m.Name, other.Name)
	}
}
