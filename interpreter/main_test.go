package interpreter_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/interpreter"
)

// check runs a quick, seeded property test, unless the command line asks for another.
func check(t *testing.T, property func(*rapid.T)) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.checks": "4", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if !given[name] {
			require.NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

const examples = "../testdata/examples/"

func open(t testing.TB, name string) *interpreter.Encounter {
	e, err := interpreter.Loader{Disk: true}.Open(name, nil)
	require.NoError(t, err)
	return e
}

func start(t testing.TB, name string, options interpreter.Options) *interpreter.Fight {
	return must(open(t, name).Start(options))
}

func eval(f *interpreter.Fight, text string) string { return must(f.Eval(text)).String() }

// must is for the calls that a test isn't about.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// golden compares text with a file in testdata, which only -update rewrites.
func golden(t *testing.T, name, text string) {
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	require.Equal(t, strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n"), text)
}

var update = flag.Bool("update", false, "rewrite the golden files, which breaks the promise that they keep")
