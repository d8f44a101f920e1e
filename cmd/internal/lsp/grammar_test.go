package lsp_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
)

func TestTheGrammarKnowsEveryDeclaration(t *testing.T) {
	text, err := os.ReadFile("../../../docs/clinch.tmLanguage.json")
	require.NoError(t, err)
	var grammar struct {
		Repository struct{ Declaration json.RawMessage }
	}
	require.NoError(t, json.Unmarshal(text, &grammar))
	for _, keyword := range dsl.DeclarationKeywords() {
		assert.Regexp(t, `[(|]`+keyword+`[|)]`, string(grammar.Repository.Declaration))
	}
}
