package check

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

// checkNeighbors checks the modifiers that a factor names with "after" and "before". Naming a bonus or a cap is allowed where
// it is true anyway, so that a house rule may turn a factor into one of those.
func (c *checker) checkNeighbors(factor *dsl.Amount) {
	for i, name := range slices.Concat(factor.After, factor.Before) {
		sym := c.global(name, "modifier")
		if sym == nil {
			continue
		}
		c.noteReference(name.Span, sym.head)
		kind, after := sym.modifier.Amount.Kind, i < len(factor.After)
		if kind != dsl.Times && after != (kind == dsl.Plus) {
			c.errorf(name.Span, "modifier %s is not a factor, so its place is fixed", name.Text).
				WithHint(`bonuses and penalties come first, then factors, then "at most" and "at least": take this name out`)
		}
	}
}

// orderFactors returns a score's modifiers, which are in file order, with the factors among them in the order of application.
// "after" and "before" give a partial order. It must cover each pair of factors whose order could change the result.
func (c *checker) orderFactors(modifiers []*modifier, score string) []*modifier {
	isOther := func(m *modifier) bool { return m.decl.Amount.Kind != dsl.Times }
	factors := slices.DeleteFunc(slices.Clone(modifiers), isOther)
	if len(factors) == 0 || !c.spend(factors[0].Span, len(factors)*len(factors)/4) {
		return modifiers
	}
	earlier := predecessors(factors)
	rank := map[*modifier]int{}
	for i, m := range factors {
		var unordered []*modifier
		for j, other := range factors {
			rank[m] += int(earlier[i].Bit(j))
			if j < i && earlier[i].Bit(j)|earlier[j].Bit(i) == 0 && !commute(m.decl.Amount, other.decl.Amount) {
				unordered = append(unordered, other)
			}
		}
		if earlier[i].Bit(i) == 1 {
			c.errorf(m.decl.Amount.Span, "the order of the factors on %s is a circle: %s would come after itself", score, m.Name).
				WithHint(`take one "after" or "before" out`)
		} else if len(unordered) > 0 {
			c.needsOrder(m, unordered, score)
		}
	}
	// A factor has more predecessors than any that comes before it, so this is a topological sort.
	slices.SortStableFunc(factors, func(a, b *modifier) int { return cmp.Compare(rank[a], rank[b]) })
	ordered := slices.Clone(modifiers)
	for i, m := range ordered {
		if !isOther(m) {
			ordered[i], factors = factors[0], factors[1:]
		}
	}
	return ordered
}

// predecessors returns, for each factor, the set of the indexes of those that must come before it, directly or not.
func predecessors(factors []*modifier) []big.Int {
	index := make(map[string]int, len(factors))
	for i, m := range factors {
		index[m.Name] = i
	}
	earlier := make([]big.Int, len(factors))
	for i, m := range factors {
		for _, name := range m.decl.Amount.After {
			if j, here := index[name.Text]; here {
				earlier[i].SetBit(&earlier[i], j, 1)
			}
		}
		for _, name := range m.decl.Amount.Before {
			if j, here := index[name.Text]; here {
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

func (c *checker) needsOrder(m *modifier, others []*modifier, score string) {
	first := others[0]
	d := c.errorf(m.decl.Amount.Span, "%s and %s both multiply %s, and with rounding their order matters", first.Name, m.Name, score).
		WithHint(`say when %[1]s applies: add "after %[2]s" or "before %[2]s" to this amount`, m.Name, first.Name).
		WithNote(first.decl.Amount.Span, "the amount of %s is here", first.Name)
	for _, other := range others[1:min(len(others), mostNotes)] {
		d.WithNote(other.decl.Amount.Span, "%s needs an order with %s too", m.Name, other.Name)
	}
}
