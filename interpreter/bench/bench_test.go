package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// clinchFight plays as the sampler does, but a fight at a time.
func clinchFight(file string, rounds int, seed uint64) fight {
	staged := inside.Of(open(file)).Fight
	start := staged.Clone(staged.Code())
	start.Automatic = true
	check(start.Try(func() { start.Run(start.Settle()) }))
	m := start.Clone(start.Specialize(compile.Mode{Use: compile.Sampling, TacticsOnly: true}))
	m.Seed(seed)
	return func() int {
		copy(m.State.Cells, start.State.Cells)
		m.PlayOut(rounds, nil)
		if m.Over() {
			return m.Survivor()
		}
		return stopped
	}
}

func winners(f fight, n int) (list []int) {
	for range n {
		list = append(list, f())
	}
	return list
}

func TestEveryEnginePlaysTheSameBouts(t *testing.T) {
	const n = 5000
	want := winners(goBout(7), n)
	for name, f := range map[string]fight{
		"Clinch": clinchFight(boutFile, boutRounds, 7), "expr": formulaBout(exprEngine(7)), "cel-go": formulaBout(celEngine(7)),
		"gopher-lua": luaBout(7),
	} {
		assert.Equal(t, want, winners(f, n), name)
	}
}

func TestTheBoutsAgreeWithTheExactOdds(t *testing.T) {
	const n = 1_000_000
	shares := map[int]float64{}
	for _, winner := range winners(goBout(7), n) {
		shares[winner] += 1.0 / n
	}
	exact := solve(open(boutFile), odds.Query{Rounds: boutRounds})
	require.Equal(t, odds.Exact, exact.Method)
	for winner, p := range map[int]float64{0: exact.Wins["ada"], 1: exact.Wins["bob"], stopped: exact.Stopped} {
		assert.InDelta(t, p, shares[winner], 4*math.Sqrt(p*(1-p)/n))
	}
}

func TestBothPlayTheSameMelees(t *testing.T) {
	assert.Equal(t, winners(goMelee(7), 3000), winners(clinchFight(meleeFile, meleeRounds, 7), 3000))
}

func TestTheSingleExpressionsAgree(t *testing.T) {
	f, cast := clinched()
	for _, injury := range []int{0, 9000} {
		must(f.Set("bob", "injury", injury))
		cast[1].Injury = injury
		for _, single := range singles {
			for _, evaluate := range []engine{exprEngine(1), celEngine(1)} {
				assert.EqualValues(t, must(f.Eval(single.text)).Int(), evaluate(single.formula, &cast[single.actor], &cast[1-single.actor]),
					single.text)
			}
		}
	}
}

// The figure for 100 is Neller and Presser's (2004).
func TestPigByHand(t *testing.T) {
	for goal, want := range map[int]float64{20: 0.6155585, 50: 0.5461508, 100: 0.5305927} {
		assert.InDelta(t, want, goPig(goal), 1e-7)
	}
}

func TestABoutAllocatesNothing(t *testing.T) {
	f := clinchFight(boutFile, boutRounds, 1)
	winners(f, 100)
	assert.Zero(t, testing.AllocsPerRun(1000, func() { f() }))
}

func BenchmarkBout(b *testing.B) {
	f := clinchFight(boutFile, boutRounds, 1)
	b.ReportAllocs()
	for b.Loop() {
		f()
	}
}
