package graph

import (
	"math"
	"slices"
)

// A subgame is one component of a game, with its states numbered from 0 and the worth of every way out known.
// Its buffers serve one component after another.
type subgame struct {
	evaluator
	states       []matrix
	cells        distributions // of all the matrices, row by row
	play         [2][]Strategy // each side's current strategy in each state; they are replaced, never changed in place
	simultaneous bool          // both sides have a choice in some state

	every     []int32  // 0, 1, 2 and so on: the moves of a side that is forbidden none
	pures     Strategy // the same, as choices
	keptBytes int64    // of the mixed strategies of earlier components
	stalling  []bool
	scores    []float64
}

// A matrix locates a state's cells, and lists the moves that each side is allowed there.
type matrix struct {
	first  int32
	stride [2]int32
	moves  [2][]int32
}

func (m *matrix) cell(side Side, own, opposing int32) int32 {
	return m.first + own*m.stride[side] + opposing*m.stride[side.other()]
}

func (m *matrix) isSimultaneous() bool { return len(m.moves[Max]) > 1 && len(m.moves[Min]) > 1 }

// extract copies a component out of a game, given the worth of the states that it leads to.
func (s *subgame) extract(g *Game, members []int32, known []worth, forbids Forbids) {
	n, first, edges := len(members), g.place[members[0]], 0
	s.states, s.worth, s.simultaneous = grown(s.states, n)[:n], grown(s.worth[:0], n), false
	s.play = [2][]Strategy{grown(s.play[Max], n)[:n], grown(s.play[Min], n)[:n]}
	s.tolerance = 4e-15 * math.Sqrt(float64(n+4)) // rounding errors add up as a random walk does
	s.eliminationLevel, s.iterationLevel = 0, 0
	s.cells.reset()
	for i, state := range members {
		to, p := g.graph.Edges(state)
		shape, m := g.graph.shape(state), &s.states[i]
		ends, columns := shape.Ends, max(shape.Columns, 1)
		if len(ends) == 0 {
			ends = []int32{int32(len(to))}
		}
		m.first, m.stride = int32(len(s.cells.list)), [2]int32{columns, 1}
		for side, count := range [2]int32{int32(len(ends)) / columns, columns} {
			m.moves[side] = s.allowed(Side(side), state, count, forbids)
			s.play[side][i] = s.pure(m.moves[side][0])
		}
		s.simultaneous = s.simultaneous || m.isSimultaneous()
		k := int32(0)
		for _, end := range ends {
			exit, gain := 0.0, worth{steps: shape.duration()}
			for ; k < end; k++ {
				if j := g.place[to[k]] - first; j < 0 {
					exit += p[k]
					gain.add(p[k], known[to[k]])
				} else if p[k] > 0 {
					s.cells.edges = append(s.cells.edges, edge{j, p[k]})
				}
			}
			s.cells.end(exit, gain)
		}
		edges += len(to)
	}
	const stateBytes = 320
	s.otherBytes = s.keptBytes + stateBytes*int64(cap(s.states)) + s.cells.bytes()
	s.hold()
	s.graph.meter.Spend(4 * edges)
}

// allowed lists the moves, out of so many, that a side may make.
func (s *subgame) allowed(side Side, state, count int32, forbids Forbids) []int32 {
	for move := int32(len(s.every)); move < count; move++ {
		s.every, s.pures = append(s.every, move), append(s.pures, Choice{move, 1})
	}
	moves := s.every[:count]
	if forbids == nil || count == 1 {
		return moves
	}
	if left := slices.DeleteFunc(slices.Clone(moves), func(move int32) bool { return forbids(side, state, move) }); len(left) > 0 {
		return left
	}
	return moves
}

func (s *subgame) pure(move int32) Strategy { return s.pures[move : move+1] }

// against returns the worth of a move against the other side's strategy, by the current worth of the states.
func (s *subgame) against(m *matrix, side Side, move int32, opposing Strategy) (w worth) {
	for _, c := range opposing {
		w.add(c.P, s.cells.expect(m.cell(side, move, c.Move), s.worth))
	}
	return w
}

// guarantee returns the least that a strategy gives its side in a state, whatever the other side does there.
func (s *subgame) guarantee(m *matrix, side Side, own Strategy) float64 {
	least := math.Inf(1)
	for _, move := range m.moves[side.other()] {
		least = min(least, side.sign()*s.against(m, side.other(), move, own).value)
	}
	return least
}

// evaluate finds the worth of each state under the current strategies.
func (s *subgame) evaluate() {
	s.chain.reset()
	for i := range s.states {
		exit, gain := 0.0, worth{}
		for _, row := range s.play[Max][i] {
			for _, column := range s.play[Min][i] {
				p, cell := row.P*column.P, s.states[i].cell(Max, row.Move, column.Move)
				exit += p * s.cells.list[cell].exit
				gain.add(p, s.cells.list[cell].gain)
				for _, e := range s.cells.edgesOf(cell) {
					s.chain.edges = append(s.chain.edges, edge{e.to, p * e.p})
				}
			}
		}
		s.chain.end(exit, gain)
	}
	s.solveChain()
}

// spendPass accounts for one look at every move.
func (s *subgame) spendPass() { s.graph.meter.Spend(2 * s.cells.size()) }
