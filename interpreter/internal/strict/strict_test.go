package strict

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
)

func TestAMistakeHasItsPath(t *testing.T) {
	for text, want := range map[string]Mistake{
		`{"rows": [{"size": 1}, {"size": "big"}]}`: {"/rows/1/size", `"rows.size" takes a whole number, not this string`},
		`{"rows": [{}, {"size": [1]}]}`:            {"/rows/1/size", `"rows.size" takes a whole number, not this array`},
		`{"rows": [{"size": 1}, {"sise": 2}]}`:     {"/rows/1/sise", `there is no key "sise"`},
		`{"rows": [{"size": 1}], "size": 2}`:       {"", `there is no key "size"`},
		`[]`:                                       {"/", "the whole takes an object, not this array"},
		"{}\n {}":                                  {"", "there is more after the end of the JSON, at line 2, column 2"},
	} {
		var into struct {
			Rows []struct {
				Size int `json:"size"`
			} `json:"rows"`
		}
		assert.Equal(t, &want, Decode([]byte(text), &into), text)
	}
}

// FuzzDecode holds Syntax to encoding/json's verdict, and requires that no mistake speaks of Go.
func FuzzDecode(f *testing.F) {
	f.Add(`{"name": "a\ud83e", "rows": [{"size": 3.0}, {"size": -1e2}], "sheet": {"ST": 1.50, "DR": [null, true]}, "seed": 1}`)
	f.Add("{\"rows\": [{},], // a comment\n 'name': “b”} {}")
	f.Fuzz(func(t *testing.T, text string) {
		valid := json.Valid([]byte(text))
		require.Equal(t, valid, Syntax(&dsl.Source{Text: text}) == nil)
		require.Equal(t, valid, json.Valid([]byte(WholeNumbers(text))))
		var into struct {
			Name  string         `json:"name"`
			Seed  uint64         `json:"seed"`
			Sheet map[string]any `json:"sheet"`
			Rows  []struct {
				Size int `json:"size"`
			} `json:"rows"`
		}
		if mistake := Decode([]byte(text), &into); mistake != nil {
			require.NotRegexp(t, `^json: `, mistake.Message)
		} else {
			require.True(t, valid)
		}
	})
}
