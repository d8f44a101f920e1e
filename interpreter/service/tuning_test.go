package service

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTuneChangesOnlyTheValue(t *testing.T) {
	const usual = "0"
	for _, c := range []struct{ text, value, want string }{
		{"extends \"x\"", "2", "extends \"x\"\n\nreplace reach = 2\n"},
		{"replace pace = 1 # é\n\nremove x\n", "2", "replace pace = 1 # é\nreplace reach = 2\n\nremove x\n"},
		{"replace  reach=(1 +\n 2) # why\nstat = =\n", "-3", "replace  reach=-3 # why\nstat = =\n"},
		{"replace threshold reach = 1\n", "1/2", "replace threshold reach = 1/2\n"},
		{"threshold reach: 0..9 = 1\n", "2", "threshold reach: 0..9 = 2\n"},
		{"modifier reach on aim: -4 when who.tired\n", "+1", "modifier reach on aim: +1 when who.tired\n"},
		{"# Why.\nreplace reach = 1\nremove x\n", "0", "remove x\n"},
		{"# Ours.\n\n# Why,\n# at length.\nreplace reach = 1\n\n# Gone.\nremove x\n", "0", "# Ours.\n\n# Gone.\nremove x\n"},
		{"extends \"x\" # ours\n\nreplace reach = 1\n", "0", "extends \"x\" # ours\n"},
		{"replace reach = 1 # why\n", "0", ""},
		{"replace modifier reach on aim: 1 when who.dazed\n", "0", "replace modifier reach on aim: 0 when who.dazed\n"},
	} {
		got, err := tune(tuneParams{c.text, "reach", c.value, c.value == usual})
		require.NoError(t, err, c.text)
		assert.Equal(t, c.want, got.Text)
	}
}

func TestTuneRefusesWhatIsNotOneValue(t *testing.T) {
	for _, value := range []string{"2 +", "2\nremove x", "2 # and the rest of the line"} {
		_, err := tune(tuneParams{"", "reach", value, false})
		assert.Error(t, err, value)
	}
}

func TestBaseNamesRulesFromTheTopFolder(t *testing.T) {
	result, failure := New(nil).Call(t.Context(), "base", []byte(`{"encounter": "club/duel.yaml", "files": {
		"club/duel.yaml": "rules: [5e, ./ours.rules]\ncombatants: {ada: {}}",
		"club/ours.rules": "include \"./part.rules\"",
		"club/part.rules": "threshold ours = 1"}}`))
	require.Nil(t, failure)
	assert.JSONEq(t, `{"rules": ["5e", "club/ours.rules"], "files": ["club/ours.rules", "club/part.rules"]}`, string(result))
}
