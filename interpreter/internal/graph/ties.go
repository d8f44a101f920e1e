package graph

import (
	"math"
	"slices"
)

// This file chooses among moves of equal value. It matters in end components, the sets of states in which play can stay
// forever: a move that stays there looks as good as the best way out, and yet always making it is worth only a draw.

// tieRounds is the most times that ties are broken anew.
const tieRounds = 100

// stall switches a side to moves that keep play going forever, wherever it is behind and can do so at no risk,
// and reports whether it switched any. Comparing moves one at a time misses this gain, since a move that only
// returns to a state is worth just what the state is. If the other side is free, it may answer with any move.
func (s *subgame) stall(side Side, free bool) (switched bool) {
	s.findStalling(side, free)
	for i, stalling := range s.stalling {
		if stalling && !s.holds(i, side, s.play[side][i], free) {
			s.play[side][i], switched = s.holdingMove(i, side, free), true
		}
	}
	return switched
}

// findStalling marks the greatest set of states in which a side is behind, and within which it can hold play.
func (s *subgame) findStalling(side Side, free bool) {
	s.stalling = s.stalling[:0]
	for _, w := range s.worth {
		s.stalling = append(s.stalling, side.sign()*w.value < -4*s.tolerance)
	}
	for shrank := true; shrank; {
		s.spendPass()
		shrank = false
		for i, stalling := range s.stalling {
			if stalling && s.holdingMove(i, side, free) == nil && !s.holds(i, side, s.play[side][i], free) {
				s.stalling[i], shrank = false, true
			}
		}
	}
}

// holdingMove returns the first pure strategy that holds, or nil.
func (s *subgame) holdingMove(i int, side Side, free bool) Strategy {
	for _, move := range s.states[i].moves[side] {
		if s.holds(i, side, s.pure(move), free) {
			return s.pure(move)
		}
	}
	return nil
}

// holds reports whether a strategy loses nothing in a state, and the other side can leave the marked states only at a loss.
func (s *subgame) holds(i int, side Side, own Strategy, free bool) bool {
	m := &s.states[i]
	holdsAgainst := func(opposing Strategy) bool {
		gain, stays := -side.sign()*s.worth[i].value, true
		for _, c := range own {
			gain += c.P * side.sign() * s.against(m, side, c.Move, opposing).value
			for _, o := range opposing {
				stays = stays && s.cells.staysIn(m.cell(side, c.Move, o.Move), s.stalling)
			}
		}
		return stays && gain >= -2*s.tolerance || free && gain > 2*s.tolerance
	}
	if !free {
		return holdsAgainst(s.play[side.other()][i])
	}
	return !slices.ContainsFunc(m.moves[side.other()], func(move int32) bool { return !holdsAgainst(s.pure(move)) })
}

// breakTies switches optimal strategies to the equally good ones that end the game soonest.
func (s *subgame) breakTies() {
	optimal := [2][]Strategy{slices.Clone(s.play[Max]), slices.Clone(s.play[Min])}
	// Moves are judged by the optimal values throughout, whatever the strategies being tried would attain.
	values, hurried := slices.Clone(s.worth), false
	for round := 0; round < tieRounds && s.hurry(); round++ {
		hurried = true
		s.evaluate()
		for i := range values {
			s.worth[i].value = values[i].value
		}
	}
	if !hurried {
		return
	}
	// The quickest way may rely on the loser's help. Where that side could stall instead, the winner goes back to what was safe.
	for restored := true; restored; {
		restored = false
		for _, side := range sides {
			s.findStalling(side.other(), false)
			for i, stalling := range s.stalling {
				if stalling && !slices.Equal(s.play[side][i], optimal[side][i]) {
					s.play[side][i], restored = optimal[side][i], true
				}
			}
		}
	}
	s.evaluate()
}

// hurry switches each side to the first of the quickest among its optimal moves, and reports whether any changed.
func (s *subgame) hurry() (switched bool) {
	s.spendPass()
	for i := range s.states {
		for _, side := range sides {
			m, own := &s.states[i], s.play[side][i]
			if len(m.moves[side]) == 1 {
				continue
			}
			best, fewest, needed := own, math.Inf(1), side.sign()*s.worth[i].value-s.tolerance
			for _, move := range m.moves[side] {
				steps := s.against(m, side, move, s.play[side.other()][i]).steps
				if steps < fewest*(1-stepsTolerance) && s.guarantee(m, side, s.pure(move)) >= needed {
					best, fewest = s.pure(move), steps
				}
			}
			if !slices.Equal(best, own) && fewest <= s.worth[i].steps*(1+stepsTolerance) {
				s.play[side][i], switched = best, true
			}
		}
	}
	return switched
}
