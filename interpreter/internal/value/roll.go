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
func (d Dice) Table() (table []int32) {
	if d.Mixed() {
		return nil
	}
	p := d.Parts()
	for draw := range p.combinations() {
		table = append(table, int32(p.totalOf(draw)))
	}
	return table
}

// Roll gives a random total.
func (d Dice) Roll(generator *rand.PCG) int64 {
	if !d.Mixed() {
		p := d.Parts()
		if ways := p.combinations(); ways != 0 {
			return p.totalOf(draw(generator, ways))
		}
	}
	return d.showing(d.AppendFaces(make([]int64, 0, 16), generator, false)).Total // a constant capacity keeps it on the stack
}

// RollFaces is Roll, with the faces of the dice that count or, with all, of every die. It uses the generator in the same way.
func (d Dice) RollFaces(generator *rand.PCG, all bool) Rolled {
	return d.showing(d.AppendFaces(make([]int64, 0, d.Count()), generator, all))
}

// AppendFaces appends the faces that RollFaces gives.
func (d Dice) AppendFaces(faces []int64, generator *rand.PCG, all bool) []int64 {
	for i := range d.kinds() {
		p, start := d.kind(i), len(faces)
		faces = p.appendFaces(faces, generator)
		if !all {
			faces = faces[:start+len(p.keep(faces[start:]))]
		}
	}
	return faces
}

func (p DiceParts) appendFaces(faces []int64, generator *rand.PCG) []int64 {
	if ways := p.combinations(); ways != 0 {
		for digits, i := draw(generator, ways), int64(0); i < p.Count; digits, i = digits/p.Sides, i+1 {
			faces = append(faces, 1+digits%p.Sides)
		}
		return faces
	}
	for range p.Count {
		last := 1 + draw(generator, p.Sides)
		face := last
		for again := 0; p.Exploding && last == p.Sides && again < limits.Explosions; again++ {
			last = 1 + draw(generator, p.Sides)
			face += last
		}
		faces = append(faces, face)
	}
	return faces
}

// sum adds something up over the kinds of dice.
func (d Dice) sum(of func(DiceParts) int64) (sum int64) {
	for i := range d.kinds() {
		sum += of(d.kind(i))
	}
	return sum
}

// Count is how many dice are rolled.
func (d Dice) Count() int64 {
	if d.Mixed() {
		return d.sum(func(p DiceParts) int64 { return p.Count })
	}
	return int64(d) & (1<<countBits - 1)
}

// Kept is how many of the dice count.
func (d Dice) Kept() int64 { return d.sum(DiceParts.kept) }

// Work is what a roll is charged against a step's budget of work. Keeping some of the dice takes a sort.
func (d Dice) Work() int64 {
	const eachDie = 8
	return d.sum(func(p DiceParts) int64 {
		if p.Keep != 0 {
			return p.Count * eachDie * int64(bits.Len64(uint64(p.Count)))
		}
		return p.Count * eachDie
	})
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
	return d.Kept() + d.Addend(), d.sum(func(p DiceParts) int64 { return p.kept() * p.highestFace() }) + d.Addend()
}

// Explodes reports whether any of the dice do.
func (d Dice) Explodes() bool {
	return d.sum(DiceParts.highestFace) != d.sum(func(p DiceParts) int64 { return p.Sides })
}

// CanTotal reports whether some roll gives total.
func (d Dice) CanTotal(total int64) bool {
	lowest, highest := d.Bounds()
	if total < lowest || total > highest {
		return false
	}
	if !d.Explodes() {
		return true
	}
	// Exploding dice skip some totals, so look in their list. If it is too long to make, assume that the total can come up.
	totals, listed := d.Totals()
	return !listed || slices.ContainsFunc(totals, func(t Total) bool { return t.Value == total })
}
