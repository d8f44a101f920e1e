package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// randomFlow is a ring with shortcuts, whose states each leave it with up to some chance.
func randomFlow(n int, leak float64) *flow {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	c := &flow{below: n - 1, above: n - 1, visits: make([]float64, n)}
	for i := range n {
		exit := leak * random.Float64()
		for _, step := range slices.Compact([]int{1, 1 + random.IntN(n-1)}) {
			c.to, c.p = append(c.to, int32((i+step)%n)), append(c.p, random.Float64()/2)
		}
		from := 0
		if i > 0 {
			from = int(c.ends[i-1])
		}
		c.ends, c.exit, c.leave = append(c.ends, int32(len(c.to))), append(c.exit, exit), append(c.leave, exit+sum(c.p[from:]))
		c.waiting = append(c.waiting, 1/float64(n))
	}
	return c
}

func TestSweepingAndEliminationAgree(t *testing.T) {
	g := New(limited(math.MaxInt))
	for _, n := range []int{2, 3, 17, 200} {
		for _, leak := range []float64{0.1, 1e-4, 1e-12} {
			swept, eliminated, mixed := randomFlow(n, leak), randomFlow(n, leak), randomFlow(n, leak)
			for sweeps := 0; !swept.sweep(1); sweeps++ {
				require.Less(t, sweeps, 5000, "%d states, leaking %g", n, leak)
			}
			eliminated.eliminate(g)
			if !mixed.sweep(1) {
				mixed.eliminate(g)
			}
			assert.InEpsilonSlice(t, eliminated.visits, swept.visits, 1e-10)
			assert.InEpsilonSlice(t, eliminated.visits, mixed.visits, 1e-10)
			left := 0.0
			for i, exit := range randomFlow(n, leak).exit {
				left += eliminated.visits[i] * exit
			}
			assert.InDelta(t, 1, left, 1e-12)
		}
	}
}

func TestASlowLeakIsNotTakenForRounding(t *testing.T) {
	// States 0 and 1 take turns, as do 2 and 3. The first pair leaks into the second far faster than it exits.
	c := &flow{
		ends: []int32{1, 3, 4, 6}, to: []int32{1, 0, 2, 3, 2, 0}, p: []float64{1, 1, 1e-18, 1, 1, 1e-18},
		exit: []float64{1e-30, 0, 0, 1e-18}, leave: []float64{1, 1, 1, 1}, waiting: []float64{1, 0, 0, 0}, visits: make([]float64, 4),
	}
	for range 100 {
		require.False(t, c.sweep(1))
	}
}
