package value

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// Dice of several kinds, such as 1d8+1d6+2, have a layout of their own. The top two bits of the field for sides are both
// set, which no die of one kind has. The other 62 hold, from the lowest: the number of kinds less 1, the kinds, and the
// signed addend. The kinds share their bits equally, so the more there are, the fewer dice each may have.
const (
	mixedShift = keepShift - 2
	mixedTag   = 3 << mixedShift

	kindsShift, kindsBits = 2, 48
	mixedSidesBits        = 7
	mixedAddShift         = kindsShift + kindsBits
)

// kindLayouts gives, for each number of kinds, the widths of a kind's count and keep. The lowest bit of keep says "lowest".
var kindLayouts = [limits.DiceKinds + 1]struct{ count, keep int }{2: {8, 8}, 3: {5, 3}, 4: {4, 0}}

// Mixed reports whether the dice are of several kinds.
func (d Dice) Mixed() bool { return d&mixedTag == mixedTag }

// untagged is the 62 bits of mixed dice.
func (d Dice) untagged() int64 { return int64(d)>>keepShift<<mixedShift | int64(d)&(1<<mixedShift-1) }

// Addend is what the dice add to their faces.
func (d Dice) Addend() int64 {
	if d.Mixed() {
		return d.untagged() >> mixedAddShift
	}
	return int64(d) >> addShift
}

// Kinds yields the dice of each kind, largest first, with no addend.
func (d Dice) Kinds() iter.Seq[DiceParts] {
	return func(yield func(DiceParts) bool) {
		for i := 0; i < d.kinds() && yield(d.kind(i)); i++ {
		}
	}
}

func (d Dice) kinds() int {
	if d.Mixed() {
		return int(d&(1<<kindsShift-1)) + 1
	}
	return 1
}

func (d Dice) kind(i int) DiceParts {
	if !d.Mixed() {
		return (d & (1<<addShift - 1)).Parts()
	}
	layout, rest := kindLayouts[d.kinds()], d.untagged()>>(kindsShift+i*kindsBits/d.kinds())
	take := func(width int) int64 {
		field := rest & (1<<width - 1)
		rest >>= width
		return field
	}
	count, sides, exploding, keep := take(layout.count), take(mixedSidesBits), take(1), take(layout.keep)
	return DiceParts{Count: count, Sides: sides, Exploding: exploding == 1, Keep: keep >> 1, Lowest: keep&1 == 1}
}

// mix packs kinds of dice and an addend. Equal sums get equal values, however they were written.
func mix(kinds []DiceParts, add int64) (Dice, error) {
	merged := mergeKinds(kinds)
	switch len(merged) {
	case 0:
		return DiceParts{Sides: cmp.Or(kinds[0].Sides, 6), Add: add}.Pack() // the dice of an absent relation have no sides
	case 1:
		merged[0].Add = add
		return merged[0].Pack()
	}
	if len(merged) > limits.DiceKinds {
		return 0, fmt.Errorf("dice of %d kinds are too many for one roll: the limit is %d", len(merged), limits.DiceKinds)
	}
	const mostAdded = 1<<(61-mixedAddShift) - 1
	if add > mostAdded || add < -mostAdded {
		return 0, fmt.Errorf("%d is too much to add to dice of several kinds: the limit is %d", add, mostAdded)
	}
	bits := int64(len(merged)-1) | add<<mixedAddShift
	for i, kind := range merged {
		packed, err := kind.packAmong(len(merged))
		if err != nil {
			return 0, err
		}
		bits |= packed << (kindsShift + i*kindsBits/len(merged))
	}
	return Dice(bits>>mixedShift<<keepShift | mixedTag | bits&(1<<mixedShift-1)), nil
}

// mergeKinds sorts kinds, joins those that are alike, and drops those that have no dice.
func mergeKinds(kinds []DiceParts) (merged []DiceParts) {
	order := func(a, b DiceParts) int {
		return cmp.Or(cmp.Compare(b.Sides, a.Sides), cmp.Compare(b.highestFace(), a.highestFace()),
			cmp.Compare(b.keepField(), a.keepField()), cmp.Compare(b.Count, a.Count))
	}
	for _, kind := range slices.SortedStableFunc(slices.Values(kinds), order) {
		last := len(merged) - 1
		switch {
		case kind.Count == 0:
		case last >= 0 && merged[last] == DiceParts{Count: merged[last].Count, Sides: kind.Sides, Exploding: kind.Exploding} && kind.Keep == 0:
			merged[last].Count += kind.Count
		default:
			merged = append(merged, kind)
		}
	}
	return merged
}

func (p DiceParts) keepField() int64 {
	if p.Lowest {
		return p.Keep<<1 | 1
	}
	return p.Keep << 1
}

// packAmong packs one of so many kinds.
func (p DiceParts) packAmong(kinds int) (int64, error) {
	layout := kindLayouts[kinds]
	mostDice, mostSides, mostKept := int64(1)<<layout.count-1, int64(1)<<mixedSidesBits-1, (int64(1)<<layout.keep-1)>>1
	if _, err := p.Pack(); err != nil {
		return 0, err
	}
	switch {
	case p.Count > mostDice:
		return 0, fmt.Errorf("%v are too many among dice of %d kinds: the limit is %d of each", p, kinds, mostDice)
	case p.Sides > mostSides:
		return 0, fmt.Errorf("a die of %d sides is too large among dice of several kinds: the limit is %d", p.Sides, mostSides)
	case p.Keep > mostKept:
		return 0, fmt.Errorf("cannot keep %d among dice of %d kinds: the limit is %d", p.Keep, kinds, mostKept)
	}
	packed := p.keepField() << 1
	if p.Exploding {
		packed |= 1
	}
	return (packed<<mixedSidesBits|p.Sides)<<layout.count | p.Count, nil
}

// Plus is the sum of two sets of dice.
func (d Dice) Plus(other Dice) (Dice, error) {
	return mix(slices.AppendSeq(slices.Collect(d.Kinds()), other.Kinds()), d.Addend()+other.Addend())
}

// Adding returns the dice with a number added, which must be too small to overflow.
func (d Dice) Adding(n int64) (Dice, error) {
	if d.Mixed() || d == 0 {
		return mix(slices.Collect(d.Kinds()), d.Addend()+n)
	}
	p := d.Parts()
	p.Add += n
	return p.Pack()
}

// Exploding returns the dice with every one exploding.
func (d Dice) Exploding() (Dice, error) {
	kinds := slices.Collect(d.Kinds())
	for i := range kinds {
		kinds[i].Exploding = true
	}
	return mix(kinds, d.Addend())
}

// Keeping returns the dice of which only the highest, or the lowest, n count.
func (d Dice) Keeping(n int64, lowest bool) (Dice, error) {
	switch {
	case d.Mixed():
		return 0, fmt.Errorf("cannot keep some of %v, which are dice of several kinds", d)
	case n < 1:
		return 0, errors.New("at least 1 die must be kept")
	}
	p := d.Parts()
	p.Keep, p.Lowest, p.Sides = n, lowest, cmp.Or(p.Sides, 6)
	return p.Pack()
}

// CheckPool returns an error if the dice cannot be rolled as a pool.
func (d Dice) CheckPool() error {
	switch {
	case d.Mixed():
		return fmt.Errorf("a pool's dice are of one kind, and %v are not", d)
	case d.Addend() != 0:
		return fmt.Errorf("a pool has no total, so its dice cannot add anything as %v do", d)
	}
	return nil
}
