package service

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStepFindsBestPlayWithTheEffortThatItIsGiven(t *testing.T) {
	s, reports := New(nil), 0
	ctx := WithProgress(t.Context(), func(string, float64) { reports++ })
	learns := func(method, params string) bool {
		t.Helper()
		reports = 0
		_, failure := s.Call(ctx, method, []byte(`{"fight": "f", `+params+`}`))
		require.Nil(t, failure)
		return reports > 0
	}
	learns("start", `"encounter": "gurps/duel", "seed": 1`)
	learns("set", `"who": "ada", "field": "tactic", "value": "best"`)
	assert.True(t, learns("auto", `"bestEffort": 0.002`))
	assert.False(t, learns("train", `"effort": 0.002`))
}

func TestBestPlayIsKeptForAStatelessTable(t *testing.T) {
	s, reports := New(nil), 0
	ctx := WithProgress(t.Context(), func(string, float64) { reports++ })
	var reply struct {
		State json.RawMessage
		Best  string
	}
	call := func(method, params string) {
		t.Helper()
		if reply.State != nil {
			params = fmt.Sprintf(`{"state": %s, %s}`, reply.State, params)
		}
		result, failure := s.Call(ctx, method, []byte(params))
		require.Nil(t, failure)
		require.NoError(t, json.Unmarshal(result, &reply))
	}
	call("start", `{"encounter": "gurps/duel", "seed": 1, "stateless": true, "table": {"automatic": ["bob"]}}`)
	call("set", `"who": "bob", "field": "tactic", "value": "best"`)
	call("train", `"effort": 0.002`)
	require.NotZero(t, reports)

	reports = 0
	call("act", `"actions": ["ada grapple bob"], "onward": true`)
	call("moves", `"who": "ada", "odds": true`)
	call("advise", `"who": "ada"`)
	assert.Equal(t, "learned", reply.Best)
	assert.Zero(t, reports, "it was learned again")
}
