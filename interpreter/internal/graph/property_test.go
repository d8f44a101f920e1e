package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// randomTable makes a game with many sure moves and equal values, and so with many ties and end components.
func randomTable(random *rand.Rand, states int, simultaneous bool) (t table) {
	target := func() int32 {
		if random.IntN(4) == 0 {
			return random.Int32N(s0)
		}
		return s0 + random.Int32N(int32(states))
	}
	for range states {
		size := [2]int{1 + random.IntN(3), 1 + random.IntN(3)}
		if !simultaneous {
			size[random.IntN(2)] = 1
		}
		cells := make([]lottery, size[Max]*size[Min])
		for i := range cells {
			cells[i] = to(target())
			if random.IntN(2) == 0 {
				cells[i] = either([]float64{0.5, 0.3, 0.01}[random.IntN(3)], target(), target())
			}
		}
		t = append(t, slices.Collect(slices.Chunk(cells, size[Min])))
	}
	return t
}

// values plays two strategies for 2^60 steps, by squaring the transition matrix.
func (t table) values(play [2][]Strategy) (values []float64) {
	const most = 8
	n, step := s0+len(t), [most][most]float64{{1}, {0, 1}, {0, 0, 1}}
	for i, rows := range t {
		for _, row := range play[Max][i] {
			for _, column := range play[Min][i] {
				for _, e := range rows[row.Move][column.Move] {
					step[s0+i][e.to] += row.P * column.P * e.p
				}
			}
		}
	}
	for range 60 {
		var square [most][most]float64
		for i := range n {
			total := 0.0
			for k := range n {
				for j := 0; j < n && step[i][k] > 1e-100; j++ {
					square[i][j] += step[i][k] * step[k][j]
					total += step[i][k] * step[k][j]
				}
			}
			for j := range n {
				square[i][j] /= total
			}
		}
		step = square
	}
	for _, row := range step[s0:n] {
		values = append(values, draw+(row[won]-row[lost])/2)
	}
	return values
}

// bruteReply returns the value of each state when one side tries every pure strategy against a solution.
func (t table) bruteReply(side Side, s *Solution) []float64 {
	var play [2][]Strategy
	for i := range int32(len(t)) {
		play = [2][]Strategy{append(play[Max], s.Strategy(Max, s0+i)), append(play[Min], s.Strategy(Min, s0+i))}
	}
	best := slices.Repeat([]float64{math.Inf(-1)}, len(t))
	var try func(i int)
	try = func(i int) {
		if i == len(t) {
			for k, value := range t.values(play) {
				best[k] = max(best[k], side.sign()*value)
			}
			return
		}
		for move := range [2]int{len(t[i]), len(t[i][0])}[side] {
			play[side][i] = Strategy{{int32(move), 1}}
			try(i + 1)
		}
	}
	try(0)
	for k := range best {
		best[k] *= side.sign()
	}
	return best
}

func TestNoStrategyGainsMoreThanTheGap(t *testing.T) {
	const games = 2000
	wide := 0
	for seed := range uint64(games) {
		random := rand.New(rand.NewPCG(seed, 1))
		game := randomTable(random, 1+random.IntN(5), seed%4 == 0)
		var s *Solution
		require.NotPanics(t, func() { s = game.game().Solve(nil) }, "seed %d", seed)
		upper, lower := game.bruteReply(Max, s), game.bruteReply(Min, s)
		for i := range game {
			require.InDelta(t, upper[i], s.Value(s0+int32(i)), s.Gap+1e-7, "seed %d", seed)
			require.InDelta(t, lower[i], s.Value(s0+int32(i)), s.Gap+1e-7, "seed %d", seed)
		}
		if s.Gap > 1e-7 {
			wide++
		}
	}
	assert.Less(t, wide, games/50)
}

func TestIterationAgreesWithElimination(t *testing.T) {
	const n = 300
	for _, leak := range []float64{0.1, 1e-6, 1e-12} {
		random := rand.New(rand.NewPCG(1, 2))
		v := evaluator{graph: New(limited(1e8)), worth: make([]worth, n), tolerance: 1e-13}
		for range n {
			exit := leak * random.Float64()
			for range 4 {
				v.chain.edges = append(v.chain.edges, edge{random.Int32N(n), (1 - exit) / 4})
			}
			v.chain.end(exit, worth{exit * (random.Float64() - draw), 1})
		}
		require.True(t, v.eliminate(math.MaxInt))
		want := slices.Clone(v.worth)
		clear(v.worth)
		for it := v.newIteration(); !it.sweep(); {
		}
		for i, w := range want {
			require.InDelta(t, w.value, v.worth[i].value, 1e-13)
			require.InEpsilon(t, w.steps, v.worth[i].steps, 1e-9)
		}
	}
}

func TestMatrixGamesAreSolved(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 3))
		rows, columns, levels := 2+random.IntN(40), 2+random.IntN(40), []int{2, 3, 1000}[seed%3]
		cells := make([]lottery, rows*columns)
		for i := range cells {
			cells[i] = either(float64(random.IntN(levels))/float64(levels), won, lost)
		}
		require.Less(t, table{slices.Collect(slices.Chunk(cells, columns))}.game().Solve(nil).Gap, 1e-10, "seed %d", seed)
	}
}

func TestLargeTangledGames(t *testing.T) {
	for _, simultaneous := range []bool{false, true} {
		game := randomTable(rand.New(rand.NewPCG(1, 4)), 3000, simultaneous).game()
		s := game.Solve(nil)
		upper, lower := game.bestReply(Max, s, nil), game.bestReply(Min, s, nil)
		for _, root := range game.roots {
			require.InDelta(t, upper[root].value, lower[root].value, s.Gap+1e-9)
		}
		assert.Less(t, s.Gap, 1e-7)
	}
}
