package odds_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// Of so many seeds, an honest 95% interval misses the exact value in about 10, and hardly ever in more than mostMisses.
const seeds, mostMisses = 200, 20

func TestIntervalsCoverExactValues(t *testing.T) {
	const form = "testdata/form.rules"
	whole := func(fights int) odds.Query {
		return odds.Query{Maneuvers: true, Ask: []string{"ada.hp"}, Sample: fights}
	}
	volley := odds.Query{Do: slices.Repeat([]string{"ada shoot bob"}, 6), Sample: 200}
	for name, c := range map[string]struct {
		rules, combatants string
		query             odds.Query
	}{
		"a roll lasts the fight":        {form, "ada: {}, bob: {}", whole(400)},
		"a small sample":                {form, "ada: {}, bob: {}", whole(12)},
		"a rare kind of fight":          {form, "ada: {days: 50, tactic: gloater}, bob: {days: 50}", whole(150)},
		"a roll lasts a scripted round": {"testdata/volley.rules", "ada: {}, bob: {}", volley},
	} {
		t.Run(name, func(t *testing.T) {
			e, q := staged(t, c.rules, c.combatants), c.query
			q.Sample = 0
			exact, misses := answer(t, e, q), map[odds.Figure]int{}
			require.Equal(t, odds.Exact, exact.Method)
			for q = c.query; q.Seed < seeds; q.Seed++ {
				sample := answer(t, e, q)
				for _, f := range exact.Figures() {
					if got, want := sample.Read(f), exact.Read(f).Value; got != nil && (want < got.Interval[0] || want > got.Interval[1]) {
						misses[f]++
					}
				}
			}
			for figure, count := range misses {
				assert.LessOrEqual(t, count, mostMisses, figure)
			}
		})
	}
}

func TestIntervalsOfIndependentTriesStayNarrow(t *testing.T) {
	r := answer(t, staged(t, games, "ada: {sides: 10}, bob: {sides: 10}"), odds.Query{Maneuvers: true, Sample: 4000})
	// There are about 40,000 tries, each with a chance of 0.1.
	outcome := r.Maneuvers[0].Outcomes[0]
	assert.InEpsilon(t, 1.96*0.3/200, outcome.Interval.Margin(outcome.P), 0.2)
}

func TestARuleThatChangesNoOddsSeldomDiffers(t *testing.T) {
	loader := interpreter.Loader{Disk: true, Texts: map[string]string{
		"fight.yaml":   "combatants: {ada: {}, bob: {}}",
		"growls.rules": `rule growl on round_start when who.hp == 10 and roll 1d6 by who == 6 { say "{who} growls" }`,
	}}
	house := []string{"growls.rules"}
	each, err := loader.OpenEach("fight.yaml", []string{"testdata/form.rules"}, house)
	require.NoError(t, err)
	differs := 0
	for seed := range uint64(seeds) {
		c, err := odds.Compare(t.Context(), each[0], odds.Variants(house, each), odds.Query{Sample: 300, Seed: seed})
		require.NoError(t, err)
		if c.After[0].Verdict == odds.Differs {
			differs++
		}
	}
	assert.LessOrEqual(t, differs, seeds/20)
}
