package graph

// A Side is one of the two players.
type Side int

const (
	Max Side = iota // picks the row, and wants a high payoff
	Min             // picks the column, and wants a low one
)

var sides = [...]Side{Max, Min}

func (s Side) other() Side { return 1 - s }

// sign turns a value for Max into one for this side.
func (s Side) sign() float64 { return float64(1 - 2*s) }

// A Strategy is what a side does in one state: the moves that it may make, in rising order. A pure strategy has one.
type Strategy []Choice

// A Choice is a row or column, and the probability of picking it.
type Choice struct {
	Move int32
	P    float64
}

// draw is the payoff of play that never ends. The solver subtracts it from all payoffs, so that such play is worth 0
// and a value's sign tells who is ahead.
const draw = 0.5

// A Game is the part of a graph that some roots lead to, ready to be solved any number of times.
type Game struct {
	graph *Graph
	roots []int32
	components
}

// Game returns the game that starts at any of the roots. Every state that they lead to must have been set.
func (g *Graph) Game(roots []int32) *Game { return &Game{g, roots, g.findComponents(roots)} }

// Forbids reports whether a side must do without a move. It is ignored in a state where it would leave the side none.
type Forbids func(side Side, state, move int32) bool

// A Solution is the value of each state of a game, and strategies that attain it whatever the other side does.
// Among equally good moves, they take the one with the fewest expected steps to the end, then the lowest,
// unless that would let a side that is behind keep the game going forever.
//
// Moves count as equally good when their values differ by no more than rounding, which is about 1e-14 in a small
// component. A value, and Gap, can be off by that much for each step that play can be made to last: 1e-8 for a million.
type Solution struct {
	// Gap is the most by which the values of the best replies to the two strategies differ, at any root.
	// The true value lies between those, as does Value. Only a game with simultaneous moves has a gap, and it exceeds
	// rounding mainly where no optimal strategy exists, because it always pays to take a risk more rarely still.
	Gap float64

	worth []worth
	move  [2][]int32            // for each side and state, its pure strategy
	mixed [2]map[int32]Strategy // or else its mixed one
}

// worth is what is expected from some point on: the payoff less a draw's, and the steps until a terminal state.
type worth struct{ value, steps float64 }

func (w *worth) add(p float64, other worth) {
	w.value += p * other.value
	w.steps += p * other.steps
}

// Value returns the payoff that Max expects from a state that the roots lead to. Play that never ends is worth 1/2.
func (s *Solution) Value(state int32) float64 { return min(max(draw+s.worth[state].value, 0), 1) }

// Steps returns how many moves and chance events are expected from a state until play ends.
func (s *Solution) Steps(state int32) float64 { return s.worth[state].steps }

// Strategy returns what a side does in a state, which is move 0 if it has no choice there. The distribution at
// row*Columns+column, weighted by the probabilities of both, makes the game a Markov chain.
func (s *Solution) Strategy(side Side, state int32) Strategy {
	if mixed, ok := s.mixed[side][state]; ok {
		return mixed
	}
	return Strategy{{s.move[side][state], 1}}
}

// Solve finds best play for both sides. If forbids is nil, every move is allowed.
func (g *Game) Solve(forbids Forbids) *Solution {
	s, simultaneous := &Solution{}, false
	for _, side := range sides {
		s.move[side], s.mixed[side] = make([]int32, len(g.place)), map[int32]Strategy{}
	}
	s.worth = g.backward(g.payoffs(), forbids, func(sub *subgame, members []int32) {
		sub.solve()
		simultaneous = simultaneous || sub.simultaneous
		for _, side := range sides {
			for i, strategy := range sub.play[side] {
				s.move[side][members[i]] = strategy[0].Move
				if len(strategy) > 1 {
					const entryBytes, choiceBytes = 64, 16
					s.mixed[side][members[i]] = strategy
					sub.keptBytes += int64(entryBytes + choiceBytes*cap(strategy))
				}
			}
		}
	})
	if simultaneous {
		upper, lower := g.bestReply(Max, s, forbids), g.bestReply(Min, s, forbids)
		for _, root := range g.roots {
			s.Gap = max(s.Gap, upper[root].value-lower[root].value)
		}
	}
	return s
}

// bestReply returns the worth of each state when one side does its best against the other's strategy in a solution.
func (g *Game) bestReply(replier Side, s *Solution, forbids Forbids) []worth {
	return g.backward(g.payoffs(), forbids, func(sub *subgame, members []int32) {
		for _, side := range sides {
			for i, state := range members {
				sub.play[side][i] = s.Strategy(side, state)
			}
		}
		sub.reply(replier)
	})
}

// payoffs returns a list of the worth of each state, in which only the terminal ones are filled in.
func (g *Game) payoffs() []worth {
	all := make([]worth, len(g.place))
	for state := range all {
		all[state].value = g.graph.shape(int32(state)).Payoff - draw
	}
	return all
}

// backward fills in the worth of the other states, by calling solve on each component after all those that it leads to.
func (g *Game) backward(all []worth, forbids Forbids, solve func(sub *subgame, members []int32)) []worth {
	sub := &subgame{evaluator: evaluator{graph: g.graph}}
	for component := range g.ends {
		members := g.members(component)
		sub.extract(g, members, all, forbids)
		solve(sub, members)
		for i, state := range members {
			all[state] = sub.worth[i]
		}
	}
	return all
}
