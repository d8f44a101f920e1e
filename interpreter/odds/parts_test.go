package odds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter/odds"
)

func TestPartsPoolToTheWholeSample(t *testing.T) {
	e := opened(t, "gurps/duel")
	start, whole := odds.FromEncounter(e), answer(t, e, odds.Query{Maneuvers: true})
	require.Equal(t, odds.Sampled, whole.Method)
	var parts []odds.Counts
	for index := range 3 {
		_, counts, err := odds.OfPart(t.Context(), start, odds.Part{Index: index, Of: 3})
		require.NoError(t, err)
		parts = append(parts, *counts)
	}
	pooled, err := odds.Pool(start, parts)
	require.NoError(t, err)
	assert.Equal(t, whole, pooled)

	third, err := odds.Pool(start, parts[:1])
	require.NoError(t, err)
	assert.Greater(t, third.Sample.Margin, 1.5*whole.Sample.Margin)

	_, err = odds.Pool(odds.FromEncounter(opened(t, "5e/duel")), parts)
	assert.ErrorContains(t, err, "not from parts of this fight's odds")
}

func TestTheFirstPartGivesExactOddsIfItCan(t *testing.T) {
	e := opened(t, "5e/duel")
	exact, counts, err := odds.OfPart(t.Context(), odds.FromEncounter(e), odds.Part{Of: 3})
	require.NoError(t, err)
	assert.Nil(t, counts)
	assert.Equal(t, answer(t, e, odds.Query{Maneuvers: true}), exact)
}
