package dsl

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestReparseGivesWhatParseDoes(t *testing.T) {
	earlier := mustParse(t, readAll(t, "testdata/tour.rules")[0].Text)
	old := earlier.Source.Text
	pieces := append(strings.Fields(`{ } ( ) [ " # + = , | x 1 and when stat test é`), "\n", "\n\n", " ", "# note\n", "stat x = 1\n")
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(0, len(old)/64).Draw(t, "block")*64 + rapid.IntRange(0, 63).Draw(t, "start")
		end := start + rapid.IntRange(0, 60).Draw(t, "deleted")
		typed := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3).Draw(t, "typed"), "")
		source := &Source{Text: old[:min(start, len(old))] + typed + old[min(end, len(old)):]}
		want, wantMistakes := Parse(source)
		got, gotMistakes := Reparse(source, earlier)
		require.Equal(t, wantMistakes, gotMistakes)
		require.True(t, reflect.DeepEqual(want, got), source.Text)
	})
}
