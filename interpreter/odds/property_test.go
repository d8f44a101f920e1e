package odds_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
	"github.com/clinch-rules/clinch/rulesets"
)

func TestMain(m *testing.M) {
	// A sample now and then strays by chance, so the cases must be the same each time.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "20", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// agree compares every figure of an exact result with a sample's, allowing about five standard deviations.
func agree(t require.TestingT, e *interpreter.Encounter, q odds.Query, seed uint64) {
	q.Maneuvers, q.Exact = true, true
	exact := answer(t, e, q)
	require.Equal(t, odds.Exact, exact.Method)
	q.Exact, q.Sample, q.Seed = false, 3000, seed
	sampled := answer(t, e, q)
	for _, figure := range exact.Figures() {
		if reading := sampled.Read(figure); reading != nil && reading.Interval.Margin(reading.Value) > 0 {
			assert.InDelta(t, exact.Read(figure).Value, reading.Value, 2.5*reading.Interval.Margin(reading.Value), "%v", figure)
		}
	}
	for _, figure := range sampled.Figures() {
		if sampled.Read(figure).Value > 0 {
			assert.Positive(t, exact.Read(figure).Value, "%v", figure)
		}
	}
}

func TestExactAndSampledAgreeOnEveryShippedRuleset(t *testing.T) {
	for i, entry := range rulesets.Catalog() {
		if entry.Kind == rulesets.Encounter {
			continue
		}
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			rules, err := interpreter.Loader{}.Load(entry.Name)
			require.NoError(t, err)
			e, err := opened(t, entry.System+"/duel").Under(rules)
			require.NoError(t, err)
			q := odds.Query{Rounds: 3}
			if rules.InRounds() {
				q.Rounds = 1
			}
			if rules.InRounds() && entry.Kind == rulesets.HouseRule {
				q.Do, q.Then = []string{"bob pass"}, true // two attacks with exploding dice take seconds
			}
			agree(t, e, q, uint64(i))
		})
	}
}

func scufflers(t *rapid.T) (sheets []string) {
	for _, name := range []string{"ada", "bob", "cy"}[:rapid.IntRange(2, 3).Draw(t, "size")] {
		foe := map[string]string{"ada": "bob", "bob": "ada", "cy": "ada"}[name]
		first := rapid.SampledFrom([]string{"pass when false", "brace when actor.reeling", "fend " + foe + " when actor.hurt == 1"}).
			Draw(t, "line")
		sheets = append(sheets, fmt.Sprintf("%s: {might: %d, grit: %d, side: %s, tactic: [%s, hit %s]}",
			name, rapid.IntRange(0, 2).Draw(t, "might"), rapid.IntRange(1, 4).Draw(t, "grit"), "against_"+foe, first, foe))
	}
	return sheets
}

func TestExactAndSampledAgreeOnAnyQuery(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := odds.Query{
			Ask:    []string{"ada.hurt", "bob.reeling"},
			Do:     rapid.SampledFrom([][]string{nil, {"ada hit bob"}, {"ada fend bob", "bob hit ada", "next", "bob brace"}}).Draw(t, "do"),
			Then:   rapid.Bool().Draw(t, "then"),
			Rounds: rapid.SampledFrom([]int{1, 3, 40}).Draw(t, "rounds"),
			Until:  rapid.SampledFrom([]string{"", "ada.hurt == 0", "bob.hurt > 0"}).Draw(t, "until"),
		}
		agree(t, staged(t, scuffle, strings.Join(scufflers(t), ", ")), q, rapid.Uint64().Draw(t, "seed"))
	})
}

func TestWholeFightsAgreeWithASampleAndWithManyRounds(t *testing.T) {
	e := opened(t, bout)
	agree(t, e, odds.Query{Ask: []string{"bob.injury"}}, 1)
	solved, walked := answer(t, e, odds.Query{Maneuvers: true}), answer(t, e, odds.Query{Maneuvers: true, Rounds: 5000})
	for _, figure := range solved.Figures() {
		assert.InDelta(t, solved.Read(figure).Value, walked.Read(figure).Value, 1e-10, "%v", figure)
	}
	assert.InDeltaSlice(t, walked.Length.Rounds[:20], solved.Length.Rounds[:20], 1e-9)
}

func TestInRoundsTheOrderOfCombatantsChangesNothing(t *testing.T) {
	same := func(t require.TestingT, x, y *interpreter.Encounter, q odds.Query) {
		q.Maneuvers, q.Exact = true, true
		first, second := answer(t, x, q), answer(t, y, q)
		require.ElementsMatch(t, first.Figures(), second.Figures())
		for _, figure := range first.Figures() {
			assert.InDelta(t, first.Read(figure).Value, second.Read(figure).Value, 1e-10*math.Max(1, first.Read(figure).Value), "%v", figure)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		sheets := scufflers(t)
		shuffled := rapid.Permutation(sheets).Draw(t, "order")
		same(t, staged(t, scuffle, strings.Join(sheets, ", ")), staged(t, scuffle, strings.Join(shuffled, ", ")),
			odds.Query{Ask: []string{"ada.hurt"}})
	})
	ada, bob := "ada: {wrestling: 5, health: 6}", "bob: {wrestling: 3, health: 8}"
	same(t, staged(t, "wrestling", ada+", "+bob), staged(t, "wrestling", bob+", "+ada), odds.Query{Rounds: 2})
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	encounters := []*interpreter.Encounter{opened(t, bout), staged(t, games, "ada: {tactic: gambler}, bob: {tactic: idler}")}
	rapid.Check(t, func(t *rapid.T) {
		e := rapid.SampledFrom(encounters).Draw(t, "encounter")
		q := odds.Query{Sample: rapid.IntRange(1, 3000).Draw(t, "fights"), Seed: rapid.Uint64().Draw(t, "seed"),
			Effort: 0.05, Maneuvers: true, Cores: 1}
		one := answer(t, e, q)
		q.Cores = rapid.IntRange(2, 9).Draw(t, "cores")
		assert.Equal(t, one, answer(t, e, q))
	})
	assert.NotEqual(t, answer(t, encounters[0], odds.Query{Sample: 500}).Length,
		answer(t, encounters[0], odds.Query{Sample: 500, Seed: 1}).Length)
}
