package rulesets

import (
	"io/fs"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
)

func TestCatalogNamesEachFileOnce(t *testing.T) {
	names, paths := map[string]bool{}, map[string]bool{}
	for _, entry := range Catalog() {
		assert.False(t, names[dsl.Fold(entry.Name)], "two shipped files are called %s", entry.Name)
		names[dsl.Fold(entry.Name)], paths[entry.Path] = true, true
	}
	assert.Subset(t, names, map[string]bool{"gurps": true, "wrestling": true, "5e": true, "gurps/duel": true, "5e/2024": true})

	// A file with the wrong extension would be shipped, but could not be named.
	for _, folder := range []string{"house", "encounters"} {
		shipped, err := fs.Glob(FS(), path.Join("*", folder, "*"))
		require.NoError(t, err)
		for _, file := range shipped {
			assert.True(t, paths[file], "%s is not in the catalog", file)
		}
	}
}
