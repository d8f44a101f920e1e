package ruletest_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
)

// What the language means is tested in the language.
func TestTheLanguageDoesWhatItsReferenceSays(t *testing.T) {
	files, err := filepath.Glob("../../testdata/language/*.rules")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		rules, err := interpreter.Loader{Disk: true}.Load(file)
		require.NoError(t, err)
		report, err := ruletest.Run(context.Background(), rules, ruletest.Options{})
		require.NoError(t, err)
		for _, result := range report.Tests {
			assert.Nil(t, result.Failure, "%s: %s", result.Place, result.Title)
		}
	}
}
