package value

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func dice(t *testing.T, parts DiceParts) Dice {
	d, err := parts.Pack()
	require.NoError(t, err)
	return d
}

func TestDiceKeepTheirParts(t *testing.T) {
	for text, parts := range map[string]DiceParts{
		"3d6":                          {Count: 3, Sides: 6},
		"1000d10000-7":                 {Count: 1000, Sides: 10000, Add: -7},
		"4d6 keep highest 3":           {Count: 4, Sides: 6, Keep: 3},
		"2d10 exploding keep lowest 1": {Count: 2, Sides: 10, Keep: 1, Lowest: true, Exploding: true},
	} {
		assert.Equal(t, parts, dice(t, parts).Parts())
		assert.Equal(t, text, dice(t, parts).String())
	}
}

func TestDiceOutOfBoundsAreRefused(t *testing.T) {
	for message, parts := range map[string]DiceParts{
		"1001 dice are too many": {Count: 1001, Sides: 6},
		"10001 sides":            {Count: 1, Sides: 10001},
		"cannot roll -1":         {Count: -1, Sides: 6},
		"always explode":         {Count: 1, Sides: 1, Exploding: true},
		"cannot keep 3 of 2":     {Count: 2, Sides: 6, Keep: 3},
	} {
		_, err := parts.Pack()
		assert.ErrorContains(t, err, message)
	}
}

func TestTotalsMatchCounting(t *testing.T) {
	chance := func(parts DiceParts, total int64) float64 {
		totals, _ := dice(t, parts).Totals()
		for _, each := range totals {
			if each.Value == total {
				return each.P
			}
		}
		return 0
	}
	assert.InDelta(t, 27.0/216, chance(DiceParts{Count: 3, Sides: 6}, 10), 1e-15)
	assert.InDelta(t, 21.0/1296, chance(DiceParts{Count: 4, Sides: 6, Keep: 3}, 18), 1e-14)
	assert.InDelta(t, 172.0/1296, chance(DiceParts{Count: 4, Sides: 6, Keep: 3}, 13), 1e-14)
	assert.InDelta(t, 39.0/400, chance(DiceParts{Count: 2, Sides: 20, Keep: 1, Lowest: true, Add: 2}, 3), 1e-14)
	assert.InDelta(t, 0.001, chance(DiceParts{Count: 1, Sides: 10, Exploding: true}, 23), 1e-15)
	assert.False(t, dice(t, DiceParts{Count: 1, Sides: 10, Exploding: true}).CanTotal(20))
}

func TestRollsFollowTheirTotals(t *testing.T) {
	const rolls = 40_000
	generator := rand.NewPCG(1, 2)
	for _, parts := range []DiceParts{
		{Count: 3, Sides: 6, Add: -1}, {Count: 7, Sides: 6}, {Count: 2, Sides: 3, Exploding: true},
		{Count: 5, Sides: 4, Keep: 2}, {Count: 3, Sides: 2, Keep: 2, Lowest: true, Exploding: true},
	} {
		d, seen, sum := dice(t, parts), map[int64]float64{}, 0.0
		for range rolls {
			seen[d.Roll(generator)] += 1.0 / rolls
		}
		totals, listed := d.Totals()
		require.True(t, listed)
		for _, total := range totals {
			assert.InDelta(t, total.P, seen[total.Value], 0.01, "%v totals %d", d, total.Value)
			sum += total.P
		}
		assert.InDelta(t, 1, sum, 1e-12, d)
	}
}

func TestFractionsAreInLowestTerms(t *testing.T) {
	for text, parts := range map[string][2]int64{"-1.5": {6, -4}, "1/3": {2, 6}, "0": {0, 9}, "5.75": {23, 4}} {
		f, fits := NewFraction(parts[0], parts[1])
		require.True(t, fits)
		assert.Equal(t, text, f.String())
	}
	for _, parts := range [][2]int64{{1, 0}, {1, MaxDenominator + 1}, {MaxNumerator + 1, 1}, {-1 << 63, -1}} {
		_, fits := NewFraction(parts[0], parts[1])
		assert.False(t, fits, parts)
	}
}

func sum(t *testing.T, kinds ...DiceParts) Dice {
	total := dice(t, kinds[0])
	for _, kind := range kinds[1:] {
		var err error
		total, err = total.Plus(dice(t, kind))
		require.NoError(t, err)
	}
	return total
}

func TestDiceOfSeveralKindsKeepTheirParts(t *testing.T) {
	for text, kinds := range map[string][]DiceParts{
		"3d6+1":                       {{Count: 1, Sides: 6}, {Count: 0, Sides: 8, Add: 1}, {Count: 2, Sides: 6}},
		"255d127+255d6-2047":          {{Count: 255, Sides: 6, Add: -2047}, {Count: 255, Sides: 127}},
		"2d20 keep lowest 1+1d4":      {{Count: 1, Sides: 4}, {Count: 2, Sides: 20, Keep: 1, Lowest: true}},
		"31d8+4d6 keep highest 3+1d6": {{Count: 31, Sides: 8}, {Count: 1, Sides: 6}, {Count: 4, Sides: 6, Keep: 3}},
		"15d100 exploding+1d8+1d6+15d2 exploding+2047": {
			{Count: 15, Sides: 100, Exploding: true}, {Count: 1, Sides: 6}, {Count: 1, Sides: 8, Add: 2047}, {Count: 15, Sides: 2, Exploding: true},
		},
	} {
		assert.Equal(t, text, sum(t, kinds...).String())
	}
	three := sum(t, DiceParts{Count: 1, Sides: 4}, DiceParts{Count: 1, Sides: 6}, DiceParts{Count: 1, Sides: 8})
	for message, more := range map[string]Dice{
		"5 kinds":          sum(t, DiceParts{Count: 1, Sides: 10}, DiceParts{Count: 1, Sides: 12}),
		"15 of each":       dice(t, DiceParts{Count: 16, Sides: 10}),
		"128 sides":        dice(t, DiceParts{Count: 1, Sides: 128}),
		"cannot keep 1":    dice(t, DiceParts{Count: 2, Sides: 20, Keep: 1}),
		"2048 is too much": dice(t, DiceParts{Count: 1, Sides: 6, Add: 2048}),
	} {
		_, err := three.Plus(more)
		assert.ErrorContains(t, err, message)
	}
}

func TestFacesMakeTheirTotal(t *testing.T) {
	for _, d := range []Dice{
		dice(t, DiceParts{Count: 3, Sides: 6, Add: -1}), dice(t, DiceParts{Count: 20, Sides: 6}),
		dice(t, DiceParts{Count: 3, Sides: 2, Exploding: true}),
		dice(t, DiceParts{Count: 9, Sides: 4, Keep: 2, Lowest: true}),
		sum(t, DiceParts{Count: 1, Sides: 8}, DiceParts{Count: 2, Sides: 3, Exploding: true}),
	} {
		plain, faced := rand.NewPCG(1, 2), rand.NewPCG(1, 2)
		for range 100 {
			require.Equal(t, d.Roll(plain), d.RollFaces(faced, false).Total, "%v uses the generator alike", d)
		}
		totals, _ := d.Totals()
		for _, total := range totals {
			rolled, wrong := d.Accept(Rolled{Faces: d.FacesFor(total.Value, plain)}, false)
			require.Nil(t, wrong, "%v totals %d", d, total.Value)
			require.Equal(t, total.Value, rolled.Total, d)
		}
	}
}

func TestMadeUpFacesAreFair(t *testing.T) {
	const rolls = 6000
	generator, triples := rand.NewPCG(1, 2), 0.0
	for range rolls {
		if faces := dice(t, DiceParts{Count: 3, Sides: 6}).FacesFor(6, generator); faces[0] == 2 && faces[1] == 2 {
			triples++
		}
	}
	assert.InDelta(t, 0.1, triples/rolls, 0.015, "2, 2, 2 is one of the ten ways to make 6")
}
