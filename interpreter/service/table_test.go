package service

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reply holds the parts of a step's result that these tests read.
type reply struct {
	State  json.RawMessage
	Status struct {
		Round int
		Turn  string
	}
	Question struct{ For string }
	Scores   map[string]struct{ Value int }
}

func replied(t *testing.T, s *Service, method, params string, args ...any) (r reply) {
	require.NoError(t, json.Unmarshal([]byte(answered(t, s, method, params, args...)), &r))
	return r
}

func TestOnwardPlaysAutomaticTurnsAsPartOfTheStep(t *testing.T) {
	s := New(nil)
	at := replied(t, s, "start", `{"encounter": "gurps/duel", "seed": 1, "stateless": true, "table": {"automatic": ["bob"]}}`)
	at = replied(t, s, "advance", `{"state": %s, "follows": true}`, at.State)
	next := replied(t, s, "act", `{"state": %s, "actions": "ada pass", "onward": true}`, at.State)
	assert.Equal(t, []any{2, "ada"}, []any{next.Status.Round, next.Status.Turn})
	assert.Equal(t, at.Status, replied(t, s, "undo", `{"state": %s}`, next.State).Status)

	at = replied(t, s, "arrange", `{"state": %s, "automatic": ["ada", "bob"]}`, at.State)
	assert.Equal(t, 2, replied(t, s, "advance", `{"state": %s, "onward": true}`, at.State).Status.Round, "it must not play to the end")
}

func TestAChoiceGivesTheScoreOfEachAnswer(t *testing.T) {
	s := New(nil)
	at := replied(t, s, "start", `{"encounter": "gurps/duel", "stateless": true, "table": {"askChoices": true}}`)
	at = replied(t, s, "act", `{"state": %s, "actions": "ada grapple bob rolling 9"}`, at.State)
	at = replied(t, s, "answer", `{"state": %s, "answer": false}`, at.State)
	assert.Equal(t, "defense", at.Question.For)
	assert.Equal(t, map[string]struct{ Value int }{"dodge": {8}, "parry": {10}}, at.Scores)
}

func TestMovesOnOneTarget(t *testing.T) {
	s := New(nil)
	at := replied(t, s, "start", `{"encounter": {"rules": "gurps", "combatants": {"a": {}, "b": {}, "c": {}}}, "stateless": true}`)
	for _, odds := range []bool{false, true} {
		moves := answered(t, s, "moves", `{"state": %s, "who": "a", "on": "c", "odds": %t}`, at.State, odds)
		assert.Contains(t, moves, `"a grapple c"`)
		assert.Contains(t, moves, `"a all_out_defense"`)
		assert.NotContains(t, moves, `"a grapple b"`)
	}
}

func TestUnusedAgreesWithCompare(t *testing.T) {
	s := New(nil)
	const fight, house, query = `"encounter": "gurps/duel"`, `"gurps/arm-lock"`, `"sample": 300, "maneuvers": true`
	before, after := answered(t, s, "odds", `{%s, %s}`, fight, query), answered(t, s, "odds", `{%s, %s, "rules": %s}`, fight, query, house)
	unused := answered(t, s, "unused", `{"before": {%[1]s, "result": %s}, "after": {%[1]s, "result": %[3]s, "rules": %s}}`, fight,
		before, after, house)
	assert.Contains(t, unused, `{"kind":"maneuver","name":"arm_lock"}`)
	assert.Contains(t, answered(t, s, "compare", `{%s, %s, "house": %s, "tacticsOnly": true}`, fight, query, house),
		unused[1:len(unused)-1])
}
