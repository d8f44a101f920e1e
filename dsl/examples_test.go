package dsl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func readAll(t testing.TB, patterns ...string) []*Source {
	var sources []*Source
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			source, err := Decode(path, data)
			require.NoError(t, err)
			sources = append(sources, source)
		}
	}
	return sources
}

func cleanFiles(t testing.TB) []*Source {
	return readAll(t, "../testdata/examples/*.rules", "testdata/tour.rules")
}

// BenchmarkParse reads about 700 lines.
func BenchmarkParse(b *testing.B) {
	source := &Source{Text: strings.Repeat(readAll(b, "../testdata/examples/bout.rules")[0].Text, 4)}
	b.ReportAllocs()
	for b.Loop() {
		if _, diagnostics := Parse(source); diagnostics != nil {
			b.Fatal(diagnostics)
		}
	}
}
