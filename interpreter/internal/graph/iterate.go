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
	warmSweeps  = 1000 // the most sweeps of a warm start
)

// solve finds optimal strategies, and the worth of the states under them.
func (s *subgame) solve() {
	_, tied := s.sweep(1)
	// Switching both sides at once is Newton's method (Pollatschek and Avi-Itzhak). It is fast, but it can cycle.
	switched, isWarm := len(s.cells.edges) > 0, false
	for round := 0; switched && round < jointRounds; round++ {
		s.evaluate()
		if s.isTangled && !isWarm && !s.simultaneous {
			isWarm = true
			s.warmStart()
		} else {
			switched, tied = s.switchBoth()
		}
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

// warmStart finds strategies that are nearly optimal by value iteration, for a component in which each exact evaluation costs as much
// as many sweeps. It stops once they have stood for as long as it took to find them. A slight discount makes the side that is
// ahead prefer progress to waiting.
func (s *subgame) warmStart() {
	const discount = 1 - 1e-6
	clear(s.worth)
	for sweeps, lastSwitch := 1, 1; sweeps <= min(2*lastSwitch, warmSweeps); sweeps++ {
		if switched, _ := s.sweep(discount); switched {
			lastSwitch = sweeps
		}
	}
}

// sweep is a Gauss-Seidel pass of value iteration: switchBoth, but updating each state's worth as it goes.
func (s *subgame) sweep(discount float64) (switched, tied bool) {
	s.spendPass()
	for i := range s.states {
		better, equal := s.switchAt(i)
		switched, tied = switched || better, tied || equal
		var w worth
		for _, row := range s.play[Max][i] {
			w.add(row.P*discount, s.against(&s.states[i], Max, row.Move, s.play[Min][i]))
		}
		s.worth[i] = w
	}
	return switched, tied
}

// switchBoth is switchAt in every state.
func (s *subgame) switchBoth() (switched, tied bool) {
	s.spendPass()
	for i := range s.states {
		better, equal := s.switchAt(i)
		switched, tied = switched || better, tied || equal
	}
	return switched, tied
}

// switchAt lets both sides switch to what is best in a state by the current values, and reports whether either did,
// and whether any move is as good as the one made.
func (s *subgame) switchAt(i int) (switched, tied bool) {
	switch m := &s.states[i]; {
	case m.isSimultaneous():
		return s.switchMixed(i, Max, Min), true
	case len(m.moves[Min]) > 1:
		return s.switchPure(i, Min)
	case len(m.moves[Max]) > 1:
		return s.switchPure(i, Max)
	}
	return false, false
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
	for round := 1; ; round++ {
		s.evaluate()
		if !s.improve(side, round, true) && !s.stall(side, false) {
			return
		}
	}
}

// improve switches a side to better pure strategies, in all states or in those where it moves alone.
func (s *subgame) improve(side Side, round int, everywhere bool) (switched bool) {
	// Far more rounds than states are a sign that rounding passes for improvement, which must not go on forever.
	if round > mixedRounds+4*len(s.states) {
		s.tolerance *= 2
	}
	s.spendPass()
	for i := range s.states {
		if everywhere || !s.states[i].isSimultaneous() {
			better, _ := s.switchPure(i, side)
			switched = switched || better
		}
	}
	return switched
}

// optimize finds a side's optimal strategy by improving it against best replies (Hoffman and Karp).
// What the strategy guarantees never falls.
func (s *subgame) optimize(side Side) {
	for round := 1; ; round++ {
		s.reply(side.other())
		pure, mixed := s.improve(side, round, false), round <= mixedRounds && s.remix(side)
		if !pure && !mixed && !s.stall(side, true) {
			return
		}
	}
}

// remix improves a side's strategies in the states where both move at once.
func (s *subgame) remix(side Side) (switched bool) {
	for i := range s.states {
		if s.states[i].isSimultaneous() {
			switched = s.switchMixed(i, side) || switched
		}
	}
	return switched
}
