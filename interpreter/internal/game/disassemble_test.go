package game_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

var update = flag.Bool("update", false, "rewrite the listings in testdata")

// TestListings shows what the compiler makes of a decision by tactics, under each ruleset in testdata and in each grade of code.
func TestListings(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.rules")
	require.NotEmpty(t, files)
	for _, file := range files {
		rules, err := os.ReadFile(file)
		require.NoError(t, err)
		start := stage(t, string(rules), "combatants: {ada: {skill: 12}, bob: {skill: 9}}").Fight
		mode := compile.Mode{Use: compile.Sampling, TacticsOnly: true}
		for grade, code := range map[string]*compile.Code{
			"general": start.Rules().Code(mode), "sized": start.Rules().Sized(mode, 2), "specialized": start.Specialize(mode),
		} {
			var listing string
			g := start.Clone(code)
			require.NoError(t, g.Try(func() {
				g.Advance(schedule.Anyone)
				call, _ := g.Submit(schedule.Decision{Follows: schedule.Everybody})
				listing = vm.Disassemble(call.Proc)
			}))
			golden := strings.TrimSuffix(file, "rules") + grade + ".txt"
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(listing), 0o666))
			}
			want, _ := os.ReadFile(golden)
			assert.Equal(t, string(want), listing, `%s: if the change is meant, run "go test -run Listings -update"`, golden)
		}
	}
}
