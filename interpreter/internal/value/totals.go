package value

import (
	"math"
	"slices"
)

// listingWork bounds the arithmetic that Totals will do, at about a tenth of a second.
const listingWork = 1e8

// A Total is one result of a roll, with its probability.
type Total struct {
	Value int64
	P     float64
}

// Totals lists every total in rising order. It reports false for dice that would take too long.
func (d Dice) Totals() ([]Total, bool) {
	work, widest := 0.0, 0.0
	for p := range d.Kinds() {
		width, laps := float64(p.kept()*p.highestFace()), float64(p.Count-1)
		if p.Keep != 0 {
			laps = float64(p.Keep * p.Keep)
		}
		work, widest = work+laps*width*float64(p.highestFace())/2+widest*width, widest+width
	}
	if work > listingWork {
		return nil, false
	}
	chances := []float64{1}
	for p := range d.Kinds() {
		if p.Keep != 0 {
			chances = convolve(chances, p.sumOfKept())
		} else {
			chances = convolve(chances, p.sumOfAll())
		}
	}
	var totals []Total
	lowest, gapless := d.Kept(), !d.Explodes()
	for sum, chance := range chances {
		if chance > 0 || gapless && int64(sum) >= lowest { // a possible total stays, even if its chance underflows
			totals = append(totals, Total{int64(sum) + d.Addend(), chance})
		}
	}
	return totals, true
}

// convolve gives the probability of each sum of two independent numbers.
func convolve(a, b []float64) []float64 {
	sums := make([]float64, len(a)+len(b)-1)
	for i, p := range a {
		for j, q := range b {
			sums[i+j] += p * q
		}
	}
	return sums
}

// Faces lists what one die can show, in rising order.
func (p DiceParts) Faces() []Total {
	var faces []Total
	chance := 1 / float64(p.Sides)
	for face := int64(1); face <= p.highestFace(); face++ {
		if !p.canShow(face) {
			chance /= float64(p.Sides)
			continue
		}
		faces = append(faces, Total{face, chance})
	}
	return faces
}

// sumOfAll gives the probability of each sum, by convolving the dice one at a time.
func (p DiceParts) sumOfAll() []float64 {
	sums, faces := []float64{1}, p.Faces()
	for range p.Count {
		next := make([]float64, int64(len(sums))+p.highestFace())
		for sum, chance := range sums {
			for _, face := range faces {
				next[int64(sum)+face.Value] += chance * face.P
			}
		}
		sums = next
	}
	return sums
}

// sumOfKept gives the probability of each sum of the kept dice, by dynamic programming over the faces from best to worst:
// the number of remaining dice that show a face, given that none shows a better one, is binomial.
func (p DiceParts) sumOfKept() []float64 {
	faces := p.Faces()
	if p.Lowest {
		slices.Reverse(faces)
	}
	noBetter := make([]float64, len(faces)+1) // noBetter[i+1] is the chance that a die shows faces[i] or worse
	for i, face := range faces {
		noBetter[i+1] = noBetter[i] + face.P
	}
	sums := make([][]float64, p.Keep+1) // by how many dice have been kept so far
	for kept := range sums {
		sums[kept] = make([]float64, int64(kept)*p.highestFace()+1)
	}
	sums[0][0] = 1
	for i := len(faces) - 1; i >= 0; i-- {
		share := faces[i].P / noBetter[i+1]
		for kept := p.Keep - 1; kept >= 0; kept-- {
			none := Binomial(p.Count-kept, 0, share)
			rest := 1 - none
			for more := int64(1); kept+more <= p.Keep; more++ {
				chance := max(rest, 0)
				if kept+more < p.Keep {
					chance = Binomial(p.Count-kept, more, share)
					rest -= chance
				}
				for sum, before := range sums[kept] {
					sums[kept+more][int64(sum)+more*faces[i].Value] += before * chance
				}
			}
			for sum := range sums[kept] {
				sums[kept][sum] *= none
			}
		}
	}
	return sums[p.Keep]
}

// Binomial is the chance of exactly k successes in n tries.
func Binomial(n, k int64, chance float64) float64 {
	switch {
	case k == n:
		return math.Pow(chance, float64(n))
	case chance >= 1:
		return 0
	}
	logFactorial := func(x int64) float64 {
		result, _ := math.Lgamma(float64(x + 1))
		return result
	}
	ways := logFactorial(n) - logFactorial(k) - logFactorial(n-k)
	return math.Exp(ways + float64(k)*math.Log(chance) + float64(n-k)*math.Log1p(-chance))
}
