package service

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// A tableHost keeps nothing between requests but the last reply.
type tableHost struct {
	t     *testing.T
	s     *Service
	reply struct {
		State    object
		Table    seating
		Question *struct{ Text string }
		Dropped  []string
	}
}

func startTable(t *testing.T, params string) *tableHost {
	h := &tableHost{t: t, s: New(nil)}
	require.NoError(t, json.Unmarshal([]byte(answered(t, h.s, "start", `{"stateless": true, "seed": 1, %s}`, params)), &h.reply))
	return h
}

// send gives the state that comes of a request.
func (h *tableHost) send(method, params string) string {
	if params != "" {
		params += ","
	}
	text := answered(h.t, h.s, method, `{%s "state": %s}`, params, h.reply.State)
	h.reply = new(tableHost).reply
	require.NoError(h.t, json.Unmarshal([]byte(text), &h.reply))
	return string(h.reply.State)
}

func TestATableIsUndoneARollAtATime(t *testing.T) {
	h := startTable(t, `"encounter": "gurps/duel", "table": {"realDice": true}`)
	h.send("act", `"actions": "ada grapple bob choosing defense=dodge, retreat=false"`)
	attack := h.reply.Question.Text
	h.send("answer", `"answer": 9`)
	defense := h.reply.Question.Text
	h.send("answer", `"answer": 17`)
	end := h.send("advance", `"follows": true`)
	require.NotEmpty(t, h.reply.Table.Log)

	h.send("undo", "")
	assert.Equal(t, defense, h.reply.Question.Text)
	assert.Empty(t, h.reply.Table.Log)
	h.send("undo", "")
	assert.Equal(t, attack, h.reply.Question.Text)
	h.send("redo", "")
	assert.JSONEq(t, end, h.send("redo", ""))

	h.send("undo", "")
	h.send("cancel", "")
	assert.Nil(t, h.reply.Question)
	assert.False(t, h.reply.Table.CanUndo)
}

// A host whose language has only floats hands back 1.0 for each 1.
func TestAStateMayComeBackWithFloats(t *testing.T) {
	whole := regexp.MustCompile(`([:,\[]-?\d+)([,\]}])`)
	for _, table := range []string{``, `, "table": {}`} {
		h := startTable(t, `"encounter": "gurps/duel"`+table)
		before := h.send("auto", "")
		want := h.send("auto", "")
		h.reply.State = object(whole.ReplaceAllString(before, "$1.0$2"))
		require.Contains(t, string(h.reply.State), `"ST":12.0`)
		assert.JSONEq(t, want, h.send("auto", ""))
	}
	assert.Contains(t, answered(t, New(nil), "odds", `{"encounter": "gurps/duel", "rounds": 1.0}`), `"exact"`)
	assert.Contains(t, failed(t, New(nil), "odds", `{"encounter": "gurps/duel", "rounds": 1.50}`).Message, "whole number, not this number 1.5")
}

func TestDeclarationsLastUntilTheRoundEnds(t *testing.T) {
	h := startTable(t, `"encounter": "wrestling/duel", "table": {}`)
	h.send("advance", "")
	h.send("arrange", `"declared": [{"who": "ada", "action": "ada wound bob"}]`)
	declared := []tabletop.Declaration{{Who: "ada", Action: "ada wound bob"}}
	h.send("set", `"who": "bob", "field": "name", "value": "Robert"`)
	assert.Equal(t, declared, h.reply.Table.Declared)
	h.send("auto", `"actions": "ada wound bob"`)
	assert.Empty(t, h.reply.Table.Declared)
	h.send("undo", "")
	assert.Equal(t, declared, h.reply.Table.Declared)
	h.send("remove", `"who": "bob"`)
	assert.Empty(t, h.reply.Table.Declared)
}

func TestATableKeepsItsRulesUntilItIsReloaded(t *testing.T) {
	const plain = `"files": {"ours.rules": "extends \"gurps\""}`
	h := startTable(t, `"encounter": "gurps/duel", "table": {}, "rules": "ours.rules",
		"files": {"ours.rules": "extends \"gurps\"\nstate winded = 0"}`)
	h.send("set", plain+`, "who": "ada", "field": "winded", "value": 2`)
	for _, params := range []string{plain, `"rules": "gurps"`} {
		h.send("reload", params)
		assert.Equal(t, []string{"ada's winded = 2"}, h.reply.Dropped)
		h.send("undo", "")
		assert.Contains(t, answered(t, h.s, "eval", `{"expression": "ada.winded", "state": %s}`, h.reply.State), `"text":"2"`)
	}
}

func TestKeptRulesAreWeighedOnceEach(t *testing.T) {
	s := New(nil)
	rules, err := interpreter.Loader{}.Load("gurps")
	require.NoError(t, err)
	for _, id := range []string{"a", "b", "c"} {
		answered(t, s, "start", `{"encounter": "gurps/duel", "fight": %q}`, id)
	}
	assert.Equal(t, 1, s.fights.weight/inside.Of(rules).Size())
	answered(t, s, "reload", `{"fight": "b", "set": "neck_wounding=3"}`)
	assert.Greater(t, s.fights.weight, 2*inside.Of(rules).Size())

	room := limits.KeptCells - s.fights.weight - inside.Of(rules).Size()/2
	s.fights.weight += room
	assert.Equal(t, Limit, failed(t, s, "start", `{"encounter": "gurps/duel", "set": "neck_wounding=4"}`).Kind)
	s.fights.weight -= room
	for _, id := range []string{"a", "b", "c"} {
		answered(t, s, "close", `{"fight": %q}`, id)
	}
	assert.Zero(t, s.fights.weight)
}
