package graph

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A table is a game written out: for each state after the three terminal ones, its rows, their columns, and their edges.
type (
	table [][][]lottery
	// A lottery is a distribution.
	lottery []edge
)

const lost, won, drawn, s0, s1, s2 = 0, 1, 2, 3, 4, 5

func to(state int32) lottery                 { return lottery{{state, 1}} }
func either(p float64, a, b int32) lottery   { return lottery{{a, p}, {b, 1 - p}} }
func minPicks(moves ...lottery) [][]lottery  { return [][]lottery{moves} }
func maxPicks(moves ...lottery) [][]lottery  { return slices.Collect(slices.Chunk(moves, 1)) }
func bothPick(rows ...[]lottery) [][]lottery { return rows }

// limited returns a meter that panics after so many operations, so that a solver that cycles fails its test.
func limited(operations int) Meter {
	return Meter{Hold: func(int64) {}, Spend: func(spent int) {
		operations -= spent
		if operations < 0 {
			panic("over budget")
		}
	}}
}

func (t table) game() *Game {
	g, roots := New(limited(2e9)), []int32{}
	for i := range t {
		roots = append(roots, s0+int32(i))
	}
	g.explore(roots, func(state int32, n *Node) {
		if state < s0 {
			n.Payoff = []float64{0, 1, draw}[state]
			return
		}
		n.Columns = int32(len(t[state-s0][0]))
		for _, cell := range slices.Concat(t[state-s0]...) {
			for _, e := range cell {
				n.Add(e.to, e.p)
			}
			n.EndMove()
		}
	})
	return g.Game(roots)
}

func TestGamesWithKnownAnswers(t *testing.T) {
	const rare = 1e-6
	for name, c := range map[string]struct {
		table
		value    float64
		max, min int32 // the moves in the first state
	}{
		"a loser who can stall does":   {table{maxPicks(either(0.3, won, lost), to(s0))}, 0.5, 1, 0},
		"so does Min":                  {table{minPicks(either(0.7, won, lost), to(s1)), maxPicks(to(s0), to(lost))}, 0.5, 0, 1},
		"a winner doesn't dither":      {table{maxPicks(to(s0), to(s1), either(0.7, won, lost)), maxPicks(to(s0))}, 0.7, 2, 0},
		"both would rather wait":       {table{maxPicks(either(0.4, won, lost), to(s1)), minPicks(either(0.6, won, lost), to(s0))}, 0.5, 1, 0},
		"a draw beats endless play":    {table{maxPicks(to(s0), to(drawn))}, 0.5, 1, 0},
		"the sooner win":               {table{maxPicks(to(s1), to(won), to(won)), maxPicks(to(won))}, 1, 1, 0},
		"the sooner loss":              {table{minPicks(to(s1), to(won)), maxPicks(to(won))}, 1, 0, 1},
		"no win by the loser's help":   {table{maxPicks(to(s1), either(0.1, won, s0)), minPicks(to(won), to(s0))}, 1, 1, 0},
		"a rare exit is worth waiting": {table{maxPicks(either(0.9, won, lost), to(s1)), maxPicks(either(rare, won, s0))}, 1, 1, 0},
		"a win however slow": {table{
			maxPicks(to(s0), either(rare, won, s1)), maxPicks(to(s1), either(rare, s0, s1)),
		}, 1, 1, 0},
		"rare exits differ slightly": {table{
			minPicks(either(rare, s1, s0), either(rare, s2, s0)), maxPicks(either(0.7000002, won, lost)), maxPicks(either(0.7, won, lost)),
		}, 0.7, 0, 1},
		"a saddle point":         {table{bothPick([]lottery{to(won), to(lost)}, []lottery{to(won), to(drawn)})}, 0.5, 1, 1},
		"whoever attacks, loses": {table{bothPick([]lottery{to(lost), to(lost)}, []lottery{to(won), to(s0)})}, 0.5, 1, 1},
	} {
		s := c.game().Solve(nil)
		assert.InDelta(t, c.value, s.Value(s0), 1e-9, name)
		assert.Equal(t, Strategy{{c.max, 1}}, s.Strategy(Max, s0), name)
		assert.Equal(t, Strategy{{c.min, 1}}, s.Strategy(Min, s0), name)
		assert.Less(t, s.Gap, 1e-9, name)
	}
}

func TestMatchingPenniesAreMixed(t *testing.T) {
	for _, stop := range []float64{1, 0.5, 1e-6} {
		win, lose := either(stop, won, s0), either(stop, lost, s0)
		s := table{bothPick([]lottery{win, lose}, []lottery{lose, either(stop/4, won, s0)})}.game().Solve(nil)
		// The value v makes (1-v)/2, the geometric mean of Max's gains on the diagonal, equal to its loss v off it.
		assert.InDelta(t, 1.0/3, s.Value(s0), 1e-8)
		assert.InDelta(t, 1.0/3, s.Strategy(Max, s0)[0].P, 1e-7)
		assert.InDelta(t, 2.0/3, s.Strategy(Min, s0)[1].P, 1e-7)
		assert.Less(t, s.Gap, 1e-7)
	}
}

// In Everett's game Max wins as nearly surely as it likes, by running ever more rarely, but no strategy is optimal.
func TestTheGapCoversAValueThatCannotBeAttained(t *testing.T) {
	s := table{bothPick([]lottery{to(s0), to(won)}, []lottery{to(won), to(lost)})}.game().Solve(nil)
	assert.InDelta(t, 1, s.Value(s0), s.Gap+1e-12)
	assert.Less(t, s.Gap, 0.002)
}

func TestForbiddenMoves(t *testing.T) {
	game := table{maxPicks(to(won), either(0.6, won, lost), to(lost))}.game()
	for forbidden, want := range []float64{1, 0.6, 0, 1} {
		s := game.Solve(func(_ Side, _, move int32) bool { return int(move) < forbidden })
		assert.InDelta(t, want, s.Value(s0), 1e-12)
	}
}

func pig(goal int32, meter Meter) *Game {
	type position struct{ seat, own, other, pot int32 }
	positions, numbers := []position{{}, {}}, make([]int32, 2*goal*goal*goal) // the first two are lost and won
	number := func(p position) int32 {
		if p.own+p.pot >= goal {
			return won - p.seat
		}
		at := &numbers[((p.seat*goal+p.own)*goal+p.other)*goal+p.pot]
		if *at == 0 {
			*at, positions = int32(len(positions)), append(positions, p)
		}
		return *at
	}
	g, roots := New(meter), []int32{number(position{})}
	g.explore(roots, func(state int32, n *Node) {
		if state <= won {
			n.Payoff = float64(state)
			return
		}
		p := positions[state]
		n.Columns = 1 + p.seat
		n.Add(number(position{1 - p.seat, p.other, p.own, 0}), 1.0/6)
		for face := int32(2); face <= 6; face++ {
			n.Add(number(position{p.seat, p.own, p.other, p.pot + face}), 1.0/6)
		}
		n.EndMove()
		n.Add(number(position{1 - p.seat, p.other, p.own + p.pot, 0}), 1)
		n.EndMove()
	})
	return g.Game(roots)
}

func TestPig(t *testing.T) {
	for goal, want := range map[int32]float64{20: 0.6155585, 50: 0.5461508} {
		game := pig(goal, limited(2e9))
		assert.InDelta(t, want, game.Solve(nil).Value(game.roots[0]), 1e-7)
	}
}

func BenchmarkPig(b *testing.B) {
	game := pig(100, limited(math.MaxInt))
	for b.Loop() {
		assert.InDelta(b, 0.5305927, game.graph.Game(game.roots).Solve(nil).Value(game.roots[0]), 1e-7)
	}
}

func TestTheMeterCanStopASolver(t *testing.T) {
	assert.PanicsWithValue(t, "over budget", func() { pig(20, limited(1000)).Solve(nil) })
}

func TestAChainGivesVisitsAndValues(t *testing.T) {
	g := table{maxPicks(either(0.5, s1, s2)), maxPicks(either(0.5, s0, won)), maxPicks(to(s2))}.game().graph
	chain, visits := g.Chain([]int32{s0}), []float64{s0: 1, s2: 0}
	trapped, err := chain.Visits(visits)
	assert.NoError(t, err)
	assert.InDelta(t, 2.0/3, trapped, 1e-15)
	assert.InDeltaSlice(t, []float64{won: 1.0 / 3, s0: 4.0 / 3, s1: 2.0 / 3, s2: 2.0 / 3}, visits, 1e-15)
	assert.True(t, chain.IsTrapped(s2))
	assert.InDeltaSlice(t, []float64{2, 4, 0}, g.Values([]int32{s0}, func(int32) float64 { return 6 })[s0:], 1e-15)
}

// explore sets every state that the roots lead to, breadth first. It hands expand an empty node to fill in for each.
// It doesn't look beyond a state that is set already, so a later call can add roots cheaply.
func (g *Graph) explore(roots []int32, expand func(state int32, n *Node)) {
	var (
		n      Node
		queue  []int32
		queued []bool
	)
	enqueue := func(states []int32) {
		for _, state := range states {
			queued = grown(queued, int(state)+1)
			if !queued[state] && !g.IsSet(state) {
				queued[state], queue = true, append(queue, state)
			}
		}
	}
	for enqueue(roots); len(queue) > 0; queue = queue[1:] {
		n.Reset()
		expand(queue[0], &n)
		g.Set(queue[0], &n)
		enqueue(n.To)
	}
}
