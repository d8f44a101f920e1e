package odds_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

const (
	games   = "testdata/games.rules"
	scuffle = "../../testdata/examples/scuffle.rules"
	bout    = "../../testdata/examples/bout.yaml"
)

func staged(t require.TestingT, rules, combatants string) *interpreter.Encounter {
	ruleset, err := interpreter.Loader{Disk: true}.Load(rules)
	require.NoError(t, err)
	e, err := ruleset.ReadEncounter("fight.yaml", "combatants: {"+combatants+"}")
	require.NoError(t, err)
	return e
}

func opened(t require.TestingT, name string) *interpreter.Encounter {
	e, err := interpreter.Loader{Disk: true}.Open(name, nil)
	require.NoError(t, err)
	return e
}

// answer also checks that no probability was lost.
func answer(t require.TestingT, e *interpreter.Encounter, q odds.Query) *odds.Result {
	r, err := odds.Of(context.Background(), odds.FromEncounter(e), q)
	require.NoError(t, err)
	total := r.Draw + r.Stopped + r.Endless + r.Unfinished
	for _, p := range r.Wins {
		total += p
	}
	require.InDelta(t, 1, total, 1e-9)
	if r.Length != nil {
		total = r.Length.Longer + r.Endless + r.Unfinished
		for _, p := range r.Length.Rounds {
			total += p
		}
		require.InDelta(t, 1, total, 1e-9)
	}
	return r
}

func TestOddsMatchThoseOnPaper(t *testing.T) {
	const duel = "ada: {}, bob: {}"
	for name, c := range map[string]struct {
		combatants                    string
		query                         odds.Query
		ada, stopped, endless, rounds float64
	}{
		"to the end":                 {duel, odds.Query{}, 2. / 3, 0, 0, 4. / 3},
		"two rounds":                 {duel, odds.Query{Rounds: 2}, 5. / 8, 1. / 16, 0, 5. / 4},
		"more rounds than it needs":  {duel, odds.Query{Rounds: 1 << 30}, 2. / 3, 0, 0, 4. / 3},
		"until waits for a turn":     {duel, odds.Query{Until: "not ada.out"}, 0.5, 0.5, 0, 1},
		"until is tested mid-round":  {"ada: {tactic: idler}, bob: {}", odds.Query{Until: "ada.tired"}, 0, 1, 0, 1},
		"until comes round again":    {"ada: {tactic: idler}, bob: {}", odds.Query{Until: "not ada.tired"}, 0, 0.5, 0, 1.5},
		"a script and then tactics":  {duel, odds.Query{Do: []string{"ada pass"}, Then: true}, 1. / 3, 0, 0, 5. / 3},
		"a script counts its rounds": {duel, odds.Query{Do: []string{"bob pass", "ada pass"}, Then: true, Rounds: 2}, 0, 0.5, 0, 2},
		"rounds cut a script short":  {duel, odds.Query{Do: []string{"ada shoot bob", "ada shoot bob"}, Rounds: 1}, 0.5, 0.5, 0, 0},
		"until cuts a script short":  {duel, odds.Query{Do: []string{"ada rest", "ada shoot bob"}, Until: "ada.tired"}, 0, 1, 0, 0},
		"an illegal action passes":   {duel, odds.Query{Do: []string{"ada gamble bob", "ada shoot bob"}}, 0.5, 0.5, 0, 0},
		"half never end":             {"ada: {tactic: gambler}, bob: {tactic: idler}", odds.Query{Effort: 0.1}, 0.5, 0, 0.5, 1.5},
		"none end":                   {"ada: {tactic: idler}, bob: {tactic: idler}", odds.Query{Effort: 0.1}, 0, 0, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			e, sampled := staged(t, games, c.combatants), c.query
			sampled.Sample = 5000
			for _, q := range []odds.Query{c.query, sampled} {
				r, within := answer(t, e, q), 1e-12
				if q.Sample > 0 {
					within = 3 * r.Sample.Margin
				}
				assert.Equal(t, q.Sample == 0, r.Method == odds.Exact)
				assert.InDelta(t, c.ada, r.Wins["ada"], within)
				assert.InDelta(t, c.stopped, r.Stopped, within)
				assert.InDelta(t, c.endless, r.Endless+r.Unfinished, within)
				if assert.Equal(t, c.rounds > 0, r.Length != nil) && c.rounds > 0 {
					assert.InDelta(t, c.rounds, r.Length.Mean, 2*within)
				}
			}
		})
	}
}

func TestSlowFightsStayAccurate(t *testing.T) {
	tug := answer(t, staged(t, games, "ada: {tactic: tugger, edge: 1000}, bob: {tactic: idler, edge: 3000}"), odds.Query{})
	assert.Equal(t, odds.Exact, tug.Method)
	assert.InDelta(t, 0.25, tug.Wins["ada"], 1e-10)
	assert.InEpsilon(t, 1000*3000, tug.Length.Mean, 1e-10)

	rare := answer(t, staged(t, games, "ada: {sides: 10000}, bob: {tactic: idler}"), odds.Query{})
	assert.InEpsilon(t, 10000, rare.Length.Mean, 1e-9)
}

func TestChancesThatUnderflowAreRefused(t *testing.T) {
	const wisher = "{tactic: [wish foe], edge: %d}"
	for name, combatants := range map[string]string{
		"a subnormal roll":   fmt.Sprintf("ada: "+wisher+", bob: "+wisher, 400, 400),
		"a roll that is 0":   fmt.Sprintf("ada: "+wisher+", bob: "+wisher, 450, 450),
		"a product of rolls": "ada: {tactic: [climb foe], sides: 1000}, bob: {tactic: [pass], edge: 120}",
	} {
		_, err := odds.Of(t.Context(), odds.FromEncounter(staged(t, games, combatants)), odds.Query{Exact: true})
		assert.ErrorIs(t, err, odds.ErrTooRare, name)
	}
	r := answer(t, staged(t, games, fmt.Sprintf("ada: "+wisher+", bob: "+wisher, 100, 100)), odds.Query{})
	assert.InDelta(t, 0.5, r.Wins["ada"], 1e-12)
	assert.InEpsilon(t, math.Pow(6, 100)/2, r.Length.Mean, 1e-9)
}

func TestAsksAndEndings(t *testing.T) {
	r := answer(t, staged(t, games, "ada: {tactic: gambler}, bob: {tactic: idler}"), odds.Query{Ask: []string{"bob.tired", "bob.sides / 4"}})
	// Bob has rested an even number of times in 3 of the 4 fights that Ada wins.
	assert.Equal(t, false, r.Asks[0].Values[0].Value)
	assert.InDelta(t, 3./8, r.Asks[0].Values[0].P, 1e-12)
	assert.InDelta(t, 1./8, r.Asks[0].Values[1].P, 1e-12)
	assert.Equal(t, 0.5, *r.Asks[1].Mean)
	require.Len(t, r.Endings, 1)
	assert.Equal(t, []string{"fallen"}, r.Endings[0].By)
}

func TestAFightInProgress(t *testing.T) {
	fight, err := staged(t, games, "ada: {}, bob: {sides: 4}").Start(interpreter.Options{})
	require.NoError(t, err)
	_, err = fight.Do("ada pass")
	require.NoError(t, err)
	start := odds.FromFight(fight)
	_, err = fight.Set("bob", "stuck", true)
	require.NoError(t, err)

	r, err := odds.Of(t.Context(), start, odds.Query{Rounds: 1})
	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"ada": 0, "bob": 0.25}, r.Wins)

	action, err := odds.Outcomes(t.Context(), start, "bob shoot ada")
	require.NoError(t, err)
	assert.Equal(t, []odds.Outcome{{Name: "hit", P: 0.25}, {Name: "missed", P: 0.75}}, action.Outcomes)

	var refusal *interpreter.Refusal
	require.ErrorAs(t, odds.Refused(t.Context(), odds.FromFight(fight), []string{"ada shoot bob rolling 2", "bob shoot ada"}), &refusal)
	assert.Equal(t, "bob is stuck", refusal.Reason)
	assert.Contains(t, refusal.Place, "games.rules:")
	assert.NoError(t, odds.Refused(t.Context(), start, []string{"ada gamble bob", "bob shoot ada"}))
}

func TestOthersFollowTacticsInAScriptedRound(t *testing.T) {
	e := staged(t, scuffle, "ada: {tactic: [hit foe]}, bob: {tactic: [hit foe]}")
	q := odds.Query{Do: []string{"ada hit bob"}, Ask: []string{"ada.hurt"}}
	assert.Zero(t, *answer(t, e, q).Asks[0].Mean)
	q.Then = true
	scripted, free := answer(t, e, q), answer(t, e, odds.Query{})
	assert.InDelta(t, free.Wins["ada"], scripted.Wins["ada"], 1e-12)
	assert.InDelta(t, free.Length.Mean, scripted.Length.Mean, 1e-10)
}

func TestOutcomesExpectTheUndeclaredToFollowTactics(t *testing.T) {
	start := odds.FromEncounter(opened(t, "wrestling/duel"))
	alone, err := odds.Outcomes(t.Context(), start, "ada break_free")
	require.NoError(t, err)
	played := answer(t, opened(t, "wrestling/duel"), odds.Query{Do: []string{"ada break_free"}, Then: true, Rounds: 1})
	assert.InDelta(t, played.Actions[0].Outcomes[0].P, alone.Outcomes[0].P, 1e-12)
	assert.Equal(t, "bob", alone.Players[0].Who)

	unopposed, err := odds.Outcomes(t.Context(), start, "ada break_free", "bob pass")
	require.NoError(t, err)
	assert.Empty(t, unopposed.Players)
	assert.NotEqual(t, alone.Outcomes, unopposed.Outcomes)
}

func TestOutcomesInACrowdAreThoseOfTheWholeRound(t *testing.T) {
	e, err := interpreter.Loader{Disk: true}.Open("../bench/crowds/wrestling-20.yaml", nil)
	require.NoError(t, err)
	f, err := e.Start(interpreter.Options{})
	require.NoError(t, err)
	_, err = f.Relate("bout", "c1", "c2", nil)
	require.NoError(t, err)
	start := odds.FromFight(f)
	// The strike is in an earlier phase than the wound, and may put c1 in shock.
	others := []string{"c2 pass", "c4 strike c1"}
	for _, action := range []string{"c1 wound c2", "c3 grab c4"} {
		got, err := odds.Outcomes(t.Context(), start, action, others...)
		require.NoError(t, err)
		whole, err := odds.Of(t.Context(), odds.FromFight(f), odds.Query{Do: append([]string{action}, others...)})
		require.NoError(t, err)
		require.Equal(t, odds.Exact, got.Method)
		require.Len(t, got.Outcomes, len(whole.Actions[0].Outcomes))
		for i, want := range whole.Actions[0].Outcomes {
			assert.InDelta(t, want.P, got.Outcomes[i].P, 1e-12, action)
		}
	}

	got, err := odds.Outcomes(t.Context(), start, "c1 wound c2", "c3 pass")
	require.NoError(t, err)
	assert.Equal(t, []odds.Player{{Who: "c2", Tactic: "all_round"}}, got.Players)
}

func TestShippedFightsThatMustBeExact(t *testing.T) {
	for _, name := range []string{"gurps/choke", "gurps/brawl", "wrestling/duel"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, odds.Exact, answer(t, opened(t, name), odds.Query{}).Method)
		})
	}
}

func TestWhatIsTooLargeIsSampled(t *testing.T) {
	estimate, err := odds.Of(t.Context(), odds.FromEncounter(opened(t, "gurps/duel")), odds.Query{Effort: 0.02})
	require.NoError(t, err)
	assert.Equal(t, odds.TooSlow, estimate.Sample.Reason)

	r := answer(t, staged(t, games, "ada: {sides: 10000}, bob: {}"),
		odds.Query{Do: []string{"ada shoot bob", "bob shoot ada"}, Effort: 0.0001})
	assert.Equal(t, odds.Sampled, r.Method)
	assert.NotNil(t, r.Actions[1].Outcomes[0].Interval)
}

func TestEndlessFightsCutASampleShort(t *testing.T) {
	r := answer(t, staged(t, games, "ada: {tactic: idler}, bob: {tactic: idler}"), odds.Query{Sample: 1 << 30, Effort: 0.1})
	assert.Equal(t, []float64{0, 1}, []float64{r.Endless, r.Unfinished})
	assert.Less(t, r.Sample.Fights, 1000)
	assert.NotZero(t, r.Sample.GivenUp)
}

func TestCancelling(t *testing.T) {
	start := odds.FromEncounter(opened(t, "gurps/duel"))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := odds.Of(ctx, start, odds.Query{Sample: 1 << 30, Progress: func(float64) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = odds.Of(ctx, start, odds.Query{Exact: true})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestASampledFightAllocatesNothing(t *testing.T) {
	for _, e := range []*interpreter.Encounter{opened(t, bout), staged(t, scuffle, "ada: {tactic: [hit foe]}, bob: {tactic: [hit foe]}")} {
		allocations := func(fights int) float64 {
			return testing.AllocsPerRun(1, func() { answer(t, e, odds.Query{Sample: fights, Cores: 1, Maneuvers: true}) })
		}
		assert.Less(t, allocations(30_000)-allocations(10_000), 1000.0)
	}
}
