package moves_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// meanAfter is what exact odds make of a goal after some actions.
func meanAfter(t *testing.T, f *interpreter.Fight, goal string, do ...string) (mean float64) {
	result, err := odds.Of(t.Context(), odds.FromFight(f), odds.Query{Do: do, Ask: []string{goal}, Exact: true})
	require.NoError(t, err)
	return *result.Asks[0].Mean
}

func TestAPickIsWorthWhatExactOddsSayAndNoUsualMoveIsBetter(t *testing.T) {
	for name, goal := range map[string]string{
		"gurps/duel":     "bob.injury - ada.injury / 2 + (if ada holds bob then 1 else 0)",
		"wrestling/duel": "(if ada wrestles bob then 1 else 0) + (if ada is_behind bob then 2 else 0)",
	} {
		var picker moves.Picker
		e, err := interpreter.Loader{}.Open(name, nil)
		require.NoError(t, err)
		f, err := e.Start(interpreter.Options{Seed: 2})
		require.NoError(t, err)
		for turn := 0; turn < 6 && !f.Over(); turn++ {
			_, err = f.BeginTurn("ada")
			require.True(t, err == nil || f.Ruleset().InRounds())
			before := f.Save()
			pick, err := picker.Pick(t.Context(), f, "ada", goal)
			require.NoError(t, err)
			assert.Equal(t, before, f.Save())
			assert.InDelta(t, meanAfter(t, f, goal, pick.Do...), pick.Value, 1e-9, pick.Do)
			legal, err := f.AppendLegal(nil, "ada")
			require.NoError(t, err)
			for _, action := range legal {
				assert.LessOrEqual(t, meanAfter(t, f, goal, action.String()), pick.Value+1e-9, action)
			}
			_, err = f.Do(pick.Do...)
			require.NoError(t, err)
		}
	}
}

func TestAPickInACrowdSeesBoundStats(t *testing.T) {
	const text = `play in turns
stat distance(a, b) = 0
state harm = 0
maneuver shoot(target) {
  option aimed = false
  outcome hit when roll 1d100 by actor + (if aimed then 10 else 0) > distance(actor, target) {
    target.harm += 1
  }
  outcome missed otherwise
}`
	rules, err := interpreter.Loader{Texts: map[string]string{"x.rules": text}}.Load("./x.rules")
	require.NoError(t, err)
	var cast []interpreter.Combatant
	for i := range 50 {
		cast = append(cast, interpreter.Combatant{ID: fmt.Sprint("c", i)})
	}
	e, err := rules.Encounter(cast...)
	require.NoError(t, err)
	f, err := e.Start(interpreter.Options{Hosted: true})
	require.NoError(t, err)
	var picker moves.Picker
	for _, nearest := range []string{"c31", "c7"} {
		require.NoError(t, f.Bind("distance", func(_, with string) any { return map[bool]int{true: 30, false: 60}[with == nearest] }))
		pick, err := picker.Pick(t.Context(), f, "c3", "sum(x.harm for x in everyone if x is not actor)")
		require.NoError(t, err)
		assert.Equal(t, []string{"c3 shoot " + nearest + " aimed=true"}, pick.Do)
		assert.InDelta(t, 0.8, pick.Value, 1e-9)
	}
	_, err = picker.Pick(t.Context(), f, "c3", "2d6")
	assert.ErrorContains(t, err, "number")
}
