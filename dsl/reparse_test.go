package dsl

import (
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestReparseGivesWhatParseDoes(t *testing.T) {
	const old = "stat a\n# B.\nstat b = 1\n\nfamily f\n# M.\nmaneuver m {\n  free\n}\ndefine d = (1 +\n  2)\n" +
		"enum E = x\n  | y\nrule r on m { say \"{a}\" }\nevent e\n# End.\nstate s = 0"
	earlier := mustParse(t, old)
	pieces := append(strings.Fields(`{ } ( ) [ " # + = , | x 1 and when stat test é`), "\n", "\n\n", " ", "# note\n", "stat x = 1\n")
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(0, len(old)/16).Draw(t, "block")*16 + rapid.IntRange(0, 15).Draw(t, "start")
		end := start + rapid.IntRange(0, 20).Draw(t, "deleted")
		typed := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3).Draw(t, "typed"), "")
		source := &Source{Text: old[:min(start, len(old))] + typed + old[min(end, len(old)):]}
		want, wantMistakes := Parse(source)
		got, gotMistakes := Reparse(source, earlier)
		require.Equal(t, wantMistakes, gotMistakes)
		require.True(t, reflect.DeepEqual(want, got), source.Text)
	})
}

func TestMain(m *testing.M) {
	// The same programs every time, unless the command line says otherwise.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
