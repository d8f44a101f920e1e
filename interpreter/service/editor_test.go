package service

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEditorMethodsCountAsJavaScriptDoes(t *testing.T) {
	const place = `{"file": "ours.rules", "offset": 31,
		"files": {"ours.rules": "extends \"gurps\" # 😀\nreplace size_bonus = 5\nremove nothing"}}`
	for method, want := range map[string]string{
		"complete":   `"start":{"offset":29,"line":1,"character":8}`,
		"hover":      `"declaration":"threshold size_bonus = 3"`,
		"definition": `"file":"@gurps/`,
		"references": `"file":"ours.rules"`,
	} {
		result, failure := New(nil).Call(t.Context(), method, []byte(place))
		require.Nil(t, failure)
		assert.Contains(t, string(result), want)
	}
	result, failure := New(nil).Call(t.Context(), "marks",
		[]byte(`{"file": "a.rules", "rules": "gurps", "files": {"a.rules": "replace size_bonsu = 5"}}`))
	require.Nil(t, failure)
	assert.Contains(t, string(result), `"start":{"offset":8,"line":0,"character":8}`)
}

func TestBestRanksAKeptFight(t *testing.T) {
	s := New(nil)
	_, failure := s.Call(t.Context(), "start", []byte(`{"encounter": "5e/tiny", "fight": "f"}`))
	require.Nil(t, failure)
	result, failure := s.Call(t.Context(), "best", []byte(`{"fight": "f", "who": "ada"}`))
	require.Nil(t, failure)
	assert.Contains(t, string(result), `"method":"exact","side":"ada","prospects":[{"do":["ada strike bob"]`)
}
