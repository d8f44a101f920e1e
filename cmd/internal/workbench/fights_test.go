package workbench

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFightsAreListedReadAndNeverOverwritten(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	b := newBench(t, nil)
	send := func(method, path, body string, args ...any) storedFight {
		_, text := b.send(method, b.URL()+path, fmt.Sprintf(body, args...))
		var reply struct{ Result *storedFight }
		require.NoError(t, json.Unmarshal([]byte(text), &reply))
		require.NotNil(t, reply.Result, text)
		return *reply.Result
	}
	put := func(over storedFight, state []byte) storedFight {
		return send("PUT", "fight", `{"name": %q, "version": %q, "state": %s}`, over.Name, over.Version, state)
	}
	begun := send("POST", "call/start", `{"encounter": "gurps/duel", "stateless": true, "table": {"title": "The Inn"}}`).State
	played := send("POST", "call/auto", `{"state": %s}`, begun).State

	first := put(storedFight{}, begun)
	assert.Equal(t, "The-Inn-1.json", first.Name)
	assert.Equal(t, first.Name, put(first, played).Name)
	assert.NotEqual(t, first.Name, put(first, begun).Name, "its version is out of date")
	assert.JSONEq(t, string(played), string(send("GET", "fight?name="+first.Name, "").State))

	_, list := b.send("GET", b.URL()+"fights", "")
	assert.Contains(t, list, `"title":"The Inn","round":1,"over":false,"combatants":["Ada","Bob"]`)
	for _, body := range []string{`{"state": {"notes": 1}}`, fmt.Sprintf(`{"name": "../x.json", "state": %s}`, begun)} {
		_, text := b.send("PUT", b.URL()+"fight", body)
		assert.Contains(t, text, `"error"`)
	}
}
