package moves_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// In game a miss loses, so a shot wins just as often as it hits.
const game = `
state down = false
defeat out(who) when who.down
maneuver shoot(target) {
  option aim: 0..2 = 0
  option flourish = false
  option luck = 0 by gm
  requires steady: aim < 2 or not flourish else "one cannot do both"
  outcome hit when roll 1d6 by actor + aim + luck > 4 { target.down = true }
  outcome missed otherwise { actor.down = true }
}
maneuver rise {
  requires fallen: actor.down else "{actor} is standing"
  outcome risen otherwise
}
tactic meek { pass }
`

func begin(t *testing.T, rules string, who ...string) *interpreter.Fight {
	loaded, err := interpreter.Loader{Texts: map[string]string{"game.rules": rules}}.Load("game.rules")
	require.NoError(t, err)
	var combatants []interpreter.Combatant
	for _, id := range who {
		combatants = append(combatants, interpreter.Combatant{ID: id})
	}
	encounter, err := loaded.Encounter(combatants...)
	require.NoError(t, err)
	fight, err := encounter.Start(interpreter.Options{})
	require.NoError(t, err)
	return fight
}

func open(t *testing.T, name string) *interpreter.Fight {
	encounter, err := interpreter.Loader{Disk: true}.Open(name, nil)
	require.NoError(t, err)
	fight, err := encounter.Start(interpreter.Options{})
	require.NoError(t, err)
	return fight
}

func TestList(t *testing.T) {
	offers, err := moves.List(t.Context(), begin(t, "play in turns"+game, "ada", "bob", "cy"), moves.Query{Who: "ADA", On: "cy"})
	require.NoError(t, err)
	require.Len(t, offers, 3)
	assert.Equal(t, "ada shoot cy", offers[0].Action)
	assert.InDelta(t, 1.0/3, offers[0].Odds.Outcomes[0].P, 1e-12)
	assert.Equal(t, "ada is standing", offers[1].Refusal.Reason)
	assert.Equal(t, "ada pass", offers[2].Action)
}

func TestBestTriesOptionsAndMergesEqualMoves(t *testing.T) {
	advice, err := moves.Best(t.Context(), begin(t, "play in turns"+game, "ada", "bob"), moves.Query{Who: "ada"})
	require.NoError(t, err)
	assert.Equal(t, []any{odds.Exact, 6, 4}, []any{advice.Method, advice.Tried, len(advice.Prospects)})
	for i, want := range []struct {
		do  string
		win float64
	}{{"ada shoot bob aim=2", 4.0 / 6}, {"ada shoot bob aim=1", 3.0 / 6}, {"ada shoot bob", 2.0 / 6}, {"ada pass", 0}} {
		assert.Equal(t, []string{want.do}, advice.Prospects[i].Do)
		assert.InDelta(t, want.win, advice.Prospects[i].Win, 1e-12)
	}
	assert.Equal(t, [][]string{{"ada shoot bob flourish=true"}}, advice.Prospects[2].Same)
}

func TestInRoundsAMoveFillsTheActionsThatAreLeft(t *testing.T) {
	rules := "play in rounds { phases only\n actions = 3 }" + strings.Replace(game, "{ actor.down = true }", "", 1)
	advice, err := moves.Best(t.Context(), begin(t, rules, "ada", "bob"), moves.Query{Who: "ada", Declared: []string{"ada shoot bob"}})
	require.NoError(t, err)
	assert.Equal(t, []string{"ada shoot bob aim=2", "ada shoot bob aim=2"}, advice.Prospects[0].Do)
	assert.InDelta(t, 1-4.0/6*2.0/6*2.0/6, advice.Prospects[0].Win, 1e-12)
}

// Odds solves forward from one move, and Best backward for all of them, so each checks the other.
func TestBestAgreesWithOddsAllThroughAFight(t *testing.T) {
	for _, name := range []string{"../../testdata/examples/bout.yaml", "5e/duel", "wrestling/tiny"} {
		fight := open(t, name)
		for turn := 0; turn < 3 && !fight.Over(); turn++ {
			q := moves.Query{Who: []string{"ada", "bob"}[turn%2]}
			exact, err := moves.Best(t.Context(), fight, q)
			require.NoError(t, err)
			require.Equal(t, odds.Exact, exact.Method, name)
			for _, p := range exact.Prospects {
				for _, do := range append(p.Same, p.Do) {
					result, err := odds.Of(t.Context(), odds.FromFight(fight), odds.Query{Do: do, Then: true})
					require.NoError(t, err)
					assert.InDelta(t, result.Wins[exact.Side], p.Win, 1e-9, "%s: %s", name, do)
				}
			}
			_, err = fight.Auto()
			require.NoError(t, err)
		}
	}
}

func TestAnEstimateIsLabeledAndNearTheTruth(t *testing.T) {
	fight, q := open(t, "gurps/duel"), moves.Query{Who: "ada", Effort: 0.25}
	advice, err := moves.Best(t.Context(), fight, q)
	require.NoError(t, err)
	require.Equal(t, odds.Sampled, advice.Method)
	assert.False(t, slices.ContainsFunc(advice.Prospects, func(p odds.Prospect) bool { return p.Interval == nil }))

	best := advice.Prospects[0]
	other, err := odds.Of(t.Context(), odds.FromFight(fight), odds.Query{Do: best.Do, Then: true, Sample: 20_000, Seed: 1})
	require.NoError(t, err)
	assert.InDelta(t, other.Wins["ada"], best.Win, 2*(best.Interval.Margin(best.Win)+other.Sample.Margin))

	q.Effort = 1e-4
	advice, err = moves.Best(t.Context(), fight, q)
	require.NoError(t, err)
	assert.True(t, advice.Defaults)
	assert.Less(t, advice.Fights, 200)
}

func TestLearnedAdviceHasAMarginThatCoversTheTruth(t *testing.T) {
	advise := func(effort float64) *moves.Advice {
		fight := open(t, "../../testdata/examples/bout.yaml")
		for _, who := range []string{"ada", "bob"} {
			_, err := fight.Set(who, "HP", 40)
			require.NoError(t, err)
		}
		advice, err := moves.Advise(t.Context(), fight, moves.Query{Who: "ada", Effort: effort})
		require.NoError(t, err)
		return advice
	}
	solved, learned := advise(1), advise(0.08)
	require.Equal(t, []string{"solved", "learned"}, []string{solved.Best, learned.Best})
	assert.Nil(t, solved.Prospects[0].Interval)
	best := learned.Prospects[0]
	assert.InDelta(t, solved.Prospects[0].Win, best.Win, best.Interval.Margin(best.Win))
	assert.Less(t, best.Interval.Margin(best.Win), 0.4)
}

func TestALostFightIsNoReasonToPass(t *testing.T) {
	fight := open(t, "gurps/duel")
	_, err := fight.SetAll("bob", map[string]any{"ST": 40, "DX": 20, "judo": 25, "HT": 18})
	require.NoError(t, err)
	advice, err := moves.Best(t.Context(), fight, moves.Query{Who: "ada", Effort: 0.01})
	require.NoError(t, err)
	assert.Zero(t, advice.Prospects[0].Win)
	assert.Equal(t, []string{"ada pass"}, advice.Prospects[len(advice.Prospects)-1].Do)
}

func TestTooManyOptionsAreLeftAtTheirDefaults(t *testing.T) {
	rules := "play in turns" + strings.Replace(game, "option flourish = false", "option flourish = false\n"+
		"option a: 0..20 = 0\n option b: 0..20 = 0\n option c: 0..20 = 0", 1)
	advice, err := moves.Best(t.Context(), begin(t, rules, "ada", "bob"), moves.Query{Who: "ada"})
	require.NoError(t, err)
	assert.Equal(t, []any{true, 2}, []any{advice.Defaults, advice.Tried})
}

func TestMistakes(t *testing.T) {
	fight := begin(t, "play in turns"+game, "ada", "bob")
	_, err := moves.Best(t.Context(), fight, moves.Query{Who: "ada", On: "cy"})
	assert.ErrorContains(t, err, `nobody in this fight is called "cy"`)
	_, err = moves.List(t.Context(), fight, moves.Query{Who: "ada", Declared: []string{"bob pass"}})
	assert.ErrorContains(t, err, "played in turns")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = moves.Best(ctx, fight, moves.Query{Who: "ada"})
	assert.ErrorIs(t, err, context.Canceled)

	_, err = fight.Do("ada shoot bob")
	require.NoError(t, err)
	_, err = moves.List(t.Context(), fight, moves.Query{Who: "ada"})
	assert.ErrorIs(t, err, interpreter.ErrOver)
}
