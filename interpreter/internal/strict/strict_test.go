package strict

import (
	"testing"

	"github.com/stretchr/testify/assert"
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
