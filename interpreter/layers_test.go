package interpreter_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists the folders from the bottom up, as docs/architecture.md does. One that isn't listed is a part of its parent.
var layers = strings.Fields(`dsl/limits dsl/internal/lex dsl/internal/advice dsl dsl/format rulesets
	interpreter/explain interpreter/internal/inside interpreter/internal/strict
	interpreter/internal/parallel
	interpreter/internal/value interpreter/internal/program interpreter/internal/preparsed
	interpreter/internal/link interpreter/internal/check/report interpreter/internal/check/types interpreter/internal/check/names
	interpreter/internal/check/expr interpreter/internal/check/stmt interpreter/internal/check/lint interpreter/internal/check
	interpreter/internal/fault interpreter/internal/state interpreter/internal/vm interpreter/internal/asm interpreter/internal/analysis
	interpreter/internal/narrate interpreter/internal/pools interpreter/internal/runtime interpreter/internal/grade
	interpreter/internal/compile interpreter/internal/schedule interpreter/internal/game
	interpreter/internal/graph interpreter/internal/enumerate
	interpreter/internal/neural interpreter/internal/arena interpreter/internal/solver interpreter/internal/learner
	interpreter/internal/best interpreter/internal/encounter
	interpreter/internal/core interpreter/internal/saved interpreter/internal/usage interpreter
	interpreter/tabletop interpreter/inspect interpreter/odds interpreter/ruletest interpreter/verify interpreter/moves
	interpreter/balance interpreter/handout interpreter/editor interpreter/service cmd`)

func layerOf(folder string) int {
	for folder != "." && !slices.Contains(layers, folder) {
		folder = path.Dir(folder)
	}
	return slices.Index(layers, folder)
}

// eachGoFile shows the project's Go source.
func eachGoFile(t *testing.T, see func(name string, text []byte)) {
	project, seen := os.DirFS(".."), 0
	require.NoError(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") {
			see(name, must(fs.ReadFile(project, name)))
			seen++
		}
		return err
	}))
	require.NotZero(t, seen)
}

// eachEngineFile shows the source of dsl and interpreter, without their tests and the benchmarks.
func eachEngineFile(t *testing.T, see func(name string, text []byte)) {
	engine, leftOut := regexp.MustCompile(`^(dsl|interpreter)/`), regexp.MustCompile(`^interpreter/bench/|_test.go$`)
	eachGoFile(t, func(name string, text []byte) {
		if engine.MatchString(name) && !leftOut.MatchString(name) {
			see(name, text)
		}
	})
}

func TestImportsRunOneWayAndStayOffTheMachine(t *testing.T) {
	outside := regexp.MustCompile(`^(time|net|net/.*|os/exec|os/signal|syscall|unsafe|C|.*/term)$`)
	eachEngineFile(t, func(name string, text []byte) {
		for _, spec := range must(parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)).Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			assert.NotRegexp(t, outside, imported, name)
			if folder, ours := strings.CutPrefix(imported, "github.com/clinch-rules/clinch/"); ours {
				assert.LessOrEqual(t, layerOf(folder), layerOf(path.Dir(name)), "%s imports %s", name, folder)
			}
		}
	})
}

func TestTheEngineKnowsNoGame(t *testing.T) {
	game := regexp.MustCompile(`(?i)grappl|strangl|takedown|wrestl|gurps|hit point`)
	eachEngineFile(t, func(name string, text []byte) {
		if !strings.Contains(name, "gcs") {
			assert.Empty(t, string(game.Find(text)), name)
		}
	})
}
