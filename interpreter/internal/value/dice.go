package value

import (
	"errors"
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// Dice are packed DiceParts, or several kinds of them added together (mixed.go). The zero value is no dice at all, which total 0.
type Dice int64

// DiceParts are the unpacked fields of a dice expression such as 2d6+1.
type DiceParts struct {
	Count, Sides, Add int64
	Keep              int64 // how many count toward the total; 0 keeps them all
	Lowest            bool  // keep the lowest rather than the highest
	Exploding         bool
}

// The layout of Dice, from the lowest bit: count, sides, keep, the lowest and exploding flags, and the signed addend.
const (
	countBits, sidesBits = 10, 14

	sidesShift   = countBits
	keepShift    = sidesShift + sidesBits
	lowestShift  = keepShift + countBits
	explodeShift = lowestShift + 1
	addShift     = explodeShift + 1

	maxAdd = 1<<(63-addShift) - 1
)

// Pack validates the parts and packs them. Its errors are fit to show to a rule's author.
func (p DiceParts) Pack() (Dice, error) {
	switch {
	case p.Count < 0:
		return 0, fmt.Errorf("cannot roll %d dice", p.Count)
	case p.Count > limits.Dice:
		return 0, fmt.Errorf("%d dice are too many: the limit is %d", p.Count, limits.Dice)
	case p.Sides < 1:
		return 0, fmt.Errorf("a die needs at least 1 side, not %d", p.Sides)
	case p.Sides > limits.Sides:
		return 0, fmt.Errorf("a die of %d sides is too large: the limit is %d", p.Sides, limits.Sides)
	case p.Exploding && p.Sides == 1:
		return 0, errors.New("a die with 1 side would always explode")
	case p.Keep < 0 || p.Keep > p.Count:
		return 0, fmt.Errorf("cannot keep %d of %d dice", p.Keep, p.Count)
	case p.Add > maxAdd || p.Add < -maxAdd:
		return 0, fmt.Errorf("%d is too much to add to dice: the limit is %d", p.Add, maxAdd)
	}
	packed := p.Count | p.Sides<<sidesShift | p.Add<<addShift
	if p.Keep != 0 && p.Keep != p.Count {
		packed |= p.Keep << keepShift
		if p.Lowest {
			packed |= 1 << lowestShift
		}
	}
	if p.Exploding {
		packed |= 1 << explodeShift
	}
	return Dice(packed), nil
}

// Parts unpacks dice that are not Mixed.
func (d Dice) Parts() DiceParts {
	bits := func(shift, width int) int64 { return int64(d) >> shift & (1<<width - 1) }
	return DiceParts{
		Count:     bits(0, countBits),
		Sides:     bits(sidesShift, sidesBits),
		Keep:      bits(keepShift, countBits),
		Lowest:    bits(lowestShift, 1) == 1,
		Exploding: bits(explodeShift, 1) == 1,
		Add:       int64(d) >> addShift,
	}
}

// String spells the dice as the language does.
func (d Dice) String() string {
	var kinds []string
	for kind := range d.Kinds() {
		kinds = append(kinds, kind.String())
	}
	if d.Addend() != 0 {
		return fmt.Sprintf("%s%+d", strings.Join(kinds, "+"), d.Addend())
	}
	return strings.Join(kinds, "+")
}

// String spells the dice without what they add.
func (p DiceParts) String() string {
	text := fmt.Sprintf("%dd%d", p.Count, p.Sides)
	if p.Exploding {
		text += " exploding"
	}
	switch {
	case p.Lowest:
		text += fmt.Sprintf(" keep lowest %d", p.Keep)
	case p.Keep > 0:
		text += fmt.Sprintf(" keep highest %d", p.Keep)
	}
	return text
}
