package interpreter_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

func diceFight(t *testing.T, options interpreter.Options) *interpreter.Fight {
	encounter, err := interpreter.Loader{Texts: map[string]string{
		"dice.yaml": "rules: ./dice.rules\ncombatants: {ada: {}, bob: {}}",
		"dice.rules": `play in turns
state seen = 0
maneuver throw {
  let total = roll 3d6 + 2 by actor
  let rolled = roll each 3d6 by actor
  outcome done otherwise { actor.seen = 100 * total + rolled[1] }
}`,
	}}.Open("dice.yaml", nil)
	require.NoError(t, err)
	fight, err := encounter.Start(options)
	require.NoError(t, err)
	return fight
}

func TestFacesAddUpAndLeaveTheDiceAlone(t *testing.T) {
	told, quiet := diceFight(t, interpreter.Options{Seed: 5}), diceFight(t, interpreter.Options{Seed: 5, Quiet: true})
	for _, action := range []string{"ada throw", "bob throw rolling 19", "ada throw rolling [1, 2, 4]", "bob throw"} {
		step, err := told.Do(action)
		require.NoError(t, err)
		_, err = quiet.Do(action)
		require.NoError(t, err)
		rolls := explain.Find(step.Events, explain.Roll)
		require.Len(t, rolls, 2)
		for i, added := range []int64{2, 0} {
			faces := rolls[i].Faces
			require.Len(t, faces, 3)
			assert.Equal(t, rolls[i].Value, faces[0]+faces[1]+faces[2]+added, action)
		}
		want, err := quiet.Status()
		require.NoError(t, err)
		got, err := told.Status()
		require.NoError(t, err)
		assert.Equal(t, want, got, action)
	}
}

func TestAnAnswerMayGiveFaces(t *testing.T) {
	fight := diceFight(t, interpreter.Options{Ask: func(interpreter.Question) (string, bool) { return "", true }})
	_, err := fight.Do("ada throw")
	require.NoError(t, err)
	_, err = fight.Answer("[1, 5, 2]")
	require.NoError(t, err)
	question := fight.Question()
	assert.Equal(t, []int64{3, 1, 6}, []int64{int64(question.Pool), question.Min, question.Max})
	for _, wrong := range []string{"9", "1 2", "1 2 7", "1 2 three"} {
		_, err = fight.Answer(wrong)
		require.ErrorAs(t, err, new(*interpreter.AnswerError), wrong)
	}
	step, err := fight.Answer("2 4 3")
	require.NoError(t, err)
	rolls := explain.Find(step.Events, explain.Roll)
	assert.Equal(t, [][]int64{{1, 5, 2}, {4, 3, 2}}, [][]int64{rolls[0].Faces, rolls[1].Faces})
	seen, err := fight.Eval("ada.seen")
	require.NoError(t, err)
	assert.Equal(t, "1004", seen.String())
}
