package main

import "math"

// goPig returns the first player's chance of winning the dice game Pig under best play. It is a solver written for Pig
// alone: banked totals never fall, so it takes each pair of them from the highest down, and iterates on just that pair.
func goPig(goal int) float64 {
	// opening[own*goal+other] is the chance of winning at the start of one's own turn.
	opening := make([]float64, goal*goal)
	byPot := make([]float64, goal+6)
	turn := func(own, other int) (change float64) {
		needed := goal - own
		for pot := needed; pot < needed+6; pot++ {
			byPot[pot] = 1
		}
		handedOver := opening[other*goal+own:] // by the pot that is banked
		for pot := needed - 1; pot >= 0; pot-- {
			next := byPot[pot+2:][:5]
			chance := (1 - handedOver[0] + next[0] + next[1] + next[2] + next[3] + next[4]) / 6
			if banked := 1 - handedOver[pot]; pot > 0 && banked > chance {
				chance = banked
			}
			byPot[pot] = chance
		}
		change = math.Abs(byPot[0] - opening[own*goal+other])
		opening[own*goal+other] = byPot[0]
		return change
	}
	const tolerance = 1e-10
	for high := goal - 1; high >= 0; high-- {
		for low := high; low >= 0; low-- {
			for change := 1.0; change > tolerance; {
				change = turn(high, low) + turn(low, high)
			}
		}
	}
	return opening[0]
}
