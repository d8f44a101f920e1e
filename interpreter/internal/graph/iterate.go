package graph

import (
	"math"
	"slices"
)

// This file solves a subgame by strategy iteration: evaluate the strategies exactly, switch to better moves, repeat.
// No test of convergence looks at how little the values changed, so a slowly mixing cycle can't pass for a solved one.

const (
	jointRounds = 12   // how often both sides switch at once, before the slower method that cannot cycle takes over
	mixedRounds = 1000 // how often a side refines mixed strategies, which may approach the value and never reach it
	tieRounds   = 100  // how often ties are broken anew
)

// solve finds optimal strategies, and the worth of the states under them.
func (s *subgame) solve() {
	_, tied := s.switchBoth(true)
	// Switching both sides at once is Newton's method (Pollatschek and Avi-Itzhak). It is fast, but it can cycle.
	switched := len(s.cells.edges) > 0
	for round := 0; switched && round < jointRounds; round++ {
		s.evaluate()
		switched, tied = s.switchBoth(false)
	}
	if !switched && !tied {
		return
	}
	if switched || s.stall(Max, false) || s.stall(Min, false) {
		s.optimize(Max)
		optimal := slices.Clone(s.play[Max])
		s.optimize(Min)
		s.play[Max] = optimal
		s.evaluate()
	}
	s.breakTies()
}

// switchBoth lets both sides switch to what is best by the current values, and reports whether either did,
// and whether any move is as good as the one made. When guessing, it also updates the values as it goes.
func (s *subgame) switchBoth(guess bool) (switched, tied bool) {
	s.spendPass()
	for i := range s.states {
		switch m := &s.states[i]; {
		case m.isSimultaneous():
			switched, tied = s.switchMixed(i, Max, Min) || switched, true
		case len(m.moves[Max]) > 1 || len(m.moves[Min]) > 1:
			side := Max
			if len(m.moves[Min]) > 1 {
				side = Min
			}
			better, equal := s.switchPure(i, side)
			switched, tied = switched || better, tied || equal
		}
		if guess {
			var w worth
			for _, row := range s.play[Max][i] {
				w.add(row.P, s.against(&s.states[i], Max, row.Move, s.play[Min][i]))
			}
			s.worth[i] = w
		}
	}
	return switched, tied
}

// switchPure switches a side to its best move against the other's strategy in one state, if that is strictly better.
// It also reports whether the second best is as good.
func (s *subgame) switchPure(i int, side Side) (switched, tied bool) {
	m, own := &s.states[i], s.play[side][i]
	best, first, second, current := int32(0), math.Inf(-1), math.Inf(-1), 0.0
	for _, move := range m.moves[side] {
		value := side.sign() * s.against(m, side, move, s.play[side.other()][i]).value
		if value > first {
			best, first, second = move, value, first
		} else if value > second {
			second = value
		}
		if len(own) > 0 && own[0].Move == move {
			current, own = current+own[0].P*value, own[1:]
		}
	}
	if first > current+s.tolerance {
		s.play[side][i], switched = s.pure(best), true
	}
	return switched, second >= first-2*s.tolerance
}

// switchMixed solves one state as a matrix game, and switches those of the given sides that it guarantees strictly more.
func (s *subgame) switchMixed(i int, switching ...Side) (switched bool) {
	m := &s.states[i]
	had := [2]float64{s.guarantee(m, Max, s.play[Max][i]), s.guarantee(m, Min, s.play[Min][i])}
	if had[Max]+had[Min] >= -s.tolerance {
		return false // they are in equilibrium still
	}
	s.scores = s.scores[:0]
	for _, row := range m.moves[Max] {
		for _, column := range m.moves[Min] {
			s.scores = append(s.scores, s.cells.expect(m.cell(Max, row, column), s.worth).value)
		}
	}
	optimal := solveMatrix(s.scores, m.moves, s.graph.meter.Spend)
	for _, side := range switching {
		if s.guarantee(m, side, optimal[side]) > had[side]+s.tolerance/2 {
			s.play[side][i], switched = optimal[side], true
		}
	}
	return switched
}

// reply finds a side's best reply to the other's strategy, by Howard's policy iteration.
func (s *subgame) reply(side Side) {
	for switched := true; switched; switched = switched || s.stall(side, false) {
		s.evaluate()
		s.spendPass()
		switched = false
		for i := range s.states {
			better, _ := s.switchPure(i, side)
			switched = switched || better
		}
	}
}

// optimize finds a side's optimal strategy by improving it against best replies (Hoffman and Karp).
// What the strategy guarantees never falls.
func (s *subgame) optimize(side Side) {
	for mixing, switched := 0, true; switched; switched = switched || s.stall(side, true) {
		s.reply(side.other())
		pure, mixed := false, false
		for i := range s.states {
			if !s.states[i].isSimultaneous() {
				better, _ := s.switchPure(i, side)
				pure = pure || better
			} else if mixing < mixedRounds {
				mixed = s.switchMixed(i, side) || mixed
			}
		}
		if mixed {
			mixing++
		}
		switched = pure || mixed
	}
}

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
