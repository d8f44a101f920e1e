package value

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// A seed must give the same fight in every release, so the way in which dice use the generator is fixed:
// plain dice with at most this many combinations are one draw, and other dice are one draw for each die.
const oneDraw = 4096

// FewDice is the most dice that are ever rolled in one draw.
const FewDice = 12

// Scale turns 64 random bits into a uniform number from 0 to n-1. The bias, below 2^-50, is not worth a second draw.
func Scale(random uint64, n int) int {
	high, _ := bits.Mul64(random, uint64(n))
	return int(high)
}

func draw(generator *rand.PCG, n int64) int64 { return int64(Scale(generator.Uint64(), int(n))) }

// combinations is how many ways plain dice can fall, or 0 if they aren't rolled in one draw.
func (p DiceParts) combinations() int64 {
	if p.Exploding || p.Keep != 0 || p.Count > FewDice {
		return 0
	}
	ways := int64(1)
	for range p.Count {
		if ways *= p.Sides; ways > oneDraw {
			return 0
		}
	}
	return ways
}

// totalOf reads a draw as a number in base Sides, with one digit for each die.
func (p DiceParts) totalOf(draw int64) int64 {
	total := p.Add + p.Count
	for range p.Count {
		total += draw % p.Sides
		draw /= p.Sides
	}
	return total
}

// Table lists the total for each draw, or is nil if the dice aren't rolled in one draw.
func (d Dice) Table() []int32 {
	p := d.Parts()
	var table []int32
	for draw := range p.combinations() {
		table = append(table, int32(p.totalOf(draw)))
	}
	return table
}

// Roll gives a random total.
func (d Dice) Roll(generator *rand.PCG) int64 {
	p := d.Parts()
	if ways := p.combinations(); ways != 0 {
		return p.totalOf(draw(generator, ways))
	}
	faces := make([]int64, 0, 16) // a constant capacity keeps it on the stack
	for range p.Count {
		last := 1 + draw(generator, p.Sides)
		face := last
		for again := 0; p.Exploding && last == p.Sides && again < limits.Explosions; again++ {
			last = 1 + draw(generator, p.Sides)
			face += last
		}
		faces = append(faces, face)
	}
	if p.Keep != 0 {
		slices.Sort(faces)
		if !p.Lowest {
			slices.Reverse(faces)
		}
	}
	total := p.Add
	for _, face := range faces[:p.kept()] {
		total += face
	}
	return total
}

// Work is what a roll is charged against a step's budget of work. Keeping some of the dice takes a sort.
func (p DiceParts) Work() int64 {
	const eachDie = 8
	if p.Keep != 0 {
		return p.Count * eachDie * int64(bits.Len64(uint64(p.Count)))
	}
	return p.Count * eachDie
}

func (p DiceParts) kept() int64 {
	if p.Keep != 0 {
		return p.Keep
	}
	return p.Count
}

func (p DiceParts) highestFace() int64 {
	if p.Exploding {
		return p.Sides * (limits.Explosions + 1)
	}
	return p.Sides
}

// Bounds gives the lowest and the highest total.
func (d Dice) Bounds() (lowest, highest int64) {
	p := d.Parts()
	return p.kept() + p.Add, p.kept()*p.highestFace() + p.Add
}

// CanTotal reports whether some roll gives total.
func (d Dice) CanTotal(total int64) bool {
	lowest, highest := d.Bounds()
	if total < lowest || total > highest {
		return false
	}
	if !d.Parts().Exploding {
		return true
	}
	// Exploding dice skip some totals, so look in their list. If it is too long to make, assume that the total can come up.
	totals, listed := d.Totals()
	return !listed || slices.ContainsFunc(totals, func(t Total) bool { return t.Value == total })
}
