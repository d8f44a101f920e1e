package service

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter/balance"
)

func TestBalanceWeighsAHouseRuleAndTellsItsProgress(t *testing.T) {
	files, err := json.Marshal(map[string]string{
		"darts.rules": "play in turns\nstate hit = false\ndefeat struck(who) when who.hit\n" +
			"maneuver toss(target) {\n outcome landed when roll 1d2 by actor == 2 { target.hit = true }\n outcome missed otherwise\n}",
		"stab.rules": "extends \"./darts.rules\"\nmaneuver stab(target) {\n outcome landed otherwise { target.hit = true }\n}",
	})
	require.NoError(t, err)
	params := `{"encounter": {"rules": "darts.rules", "combatants": {"ada": {}, "bob": {}}},
		"house": ["stab.rules"], "effort": 0.05, "files": `
	var told []float64
	ctx := WithProgress(t.Context(), func(_ string, done float64) { told = append(told, done) })
	result, failure := New(nil).Call(ctx, "balance", slices.Concat([]byte(params), files, []byte("}")))
	require.Nil(t, failure)

	var report balance.Report
	require.NoError(t, json.Unmarshal(result, &report))
	assert.InDelta(t, 2.0/3, report.Before.Sides[0].Value, 1e-9)
	assert.InDelta(t, 1, report.Sides[0].Value, 1e-9)
	assert.Equal(t, []balance.Addition{{Maneuver: "stab"}}, report.Added)
	assert.Contains(t, report.Rules, "tactic ada_plan {\n  stab foe\n}")
	assert.Greater(t, len(told), 3)
	assert.Equal(t, Limit, failed(t, New(nil), "balance", `{"encounter": "gurps/duel", "effort": 1e9}`).Kind)
}
