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
	p := d.Parts()
	widest := float64(p.kept() * p.highestFace())
	work := float64(p.Count-1) * widest * float64(p.highestFace()) / 2
	if p.Keep != 0 {
		work = float64(p.Keep*p.Keep) * widest * float64(p.highestFace()) / 2
	}
	if work > listingWork {
		return nil, false
	}
	var chances []float64
	if p.Keep != 0 {
		chances = p.sumOfKept()
	} else {
		chances = p.sumOfAll()
	}
	var totals []Total
	for sum, chance := range chances {
		if chance > 0 || !p.Exploding && d.CanTotal(int64(sum)+p.Add) { // a possible total stays, even if its chance underflows
			totals = append(totals, Total{int64(sum) + p.Add, chance})
		}
	}
	return totals, true
}

// faces lists what one die can show, in rising order. An exploding die never stops on a multiple of Sides, except at the limit.
func (p DiceParts) faces() []Total {
	var faces []Total
	chance := 1 / float64(p.Sides)
	for face := int64(1); face <= p.highestFace(); face++ {
		if face%p.Sides == 0 && face < p.highestFace() {
			chance /= float64(p.Sides)
			continue
		}
		faces = append(faces, Total{face, chance})
	}
	return faces
}

// sumOfAll gives the probability of each sum, by convolving the dice one at a time.
func (p DiceParts) sumOfAll() []float64 {
	sums, faces := []float64{1}, p.faces()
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
	faces := p.faces()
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
			none := binomial(p.Count-kept, 0, share)
			rest := 1 - none
			for more := int64(1); kept+more <= p.Keep; more++ {
				chance := max(rest, 0)
				if kept+more < p.Keep {
					chance = binomial(p.Count-kept, more, share)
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

// binomial is the chance of exactly k successes in n tries, where k is less than n.
func binomial(n, k int64, chance float64) float64 {
	if chance >= 1 {
		return 0
	}
	logFactorial := func(x int64) float64 {
		result, _ := math.Lgamma(float64(x + 1))
		return result
	}
	ways := logFactorial(n) - logFactorial(k) - logFactorial(n-k)
	return math.Exp(ways + float64(k)*math.Log(chance) + float64(n-k)*math.Log1p(-chance))
}
