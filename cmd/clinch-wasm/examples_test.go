//go:build !js

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func page(t *testing.T) string {
	return string(read(t, filepath.Join(projectRoot, "docs", "embedding.md")))
}

// example copies one into a folder, and checks that the page shows it as it is.
func example(t *testing.T, folder, name string) {
	text := read(t, filepath.Join(projectRoot, "docs", "examples", name))
	assert.True(t, strings.Contains(page(t), string(text)), "docs/embedding.md doesn't show %s as it is", name)
	write(t, folder, filepath.Base(name), text)
}

const finishedFight = `(?s)grapple.*3d6.*\nwinner: (ada|bob)\r?\n$`

func TestAModuleOutsideFollowsTheDocs(t *testing.T) {
	root, err := filepath.Abs(projectRoot)
	require.NoError(t, err)
	folder, output := t.TempDir(), ""
	example(t, folder, "game/main.go")
	// A new module may fetch a few go.mod files that building this one did not need. Their sums are ours.
	write(t, folder, "go.sum", read(t, filepath.Join(root, "go.sum")))
	_, commands, _ := strings.Cut(page(t), "```sh\n")
	commands, _, _ = strings.Cut(commands, "```")
	for line := range strings.Lines(commands) {
		args := strings.Fields(line)
		for i := range args {
			args[i] = strings.Replace(args[i], "../clinch", root, 1)
		}
		output = run(t, folder, args...)
	}
	assert.Regexp(t, finishedFight, output)

	linked := strings.Fields(run(t, folder, "go", "list", "-deps", ".", "github.com/clinch-rules/clinch/interpreter/service"))
	require.Contains(t, linked, "github.com/clinch-rules/clinch/interpreter")
	for _, path := range linked {
		if path == "net/url" || path == "net/netip" { // they only parse text, for the handout's templates
			continue
		}
		assert.NotRegexp(t, `^(net|os/exec|os/signal|runtime/cgo|golang.org/x/(term|sys|net))(/|$)|/clinch/cmd/|kong|liner|jsonrpc2`, path)
	}
}

func TestThePythonClient(t *testing.T) {
	python, folder := program(t, "python3"), t.TempDir()
	example(t, folder, "client.py")
	run(t, projectRoot, "go", "build", "-o", folder, "./cmd/clinch")
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	assert.Regexp(t, finishedFight, run(t, folder, python, "client.py"))
}

func TestTheNodeHostRollsItsOwnDice(t *testing.T) {
	node, folder := program(t, "node"), project(t)
	example(t, folder, "roll.mjs")
	// With dice that never roll a 3d6 above 12 or below 6, the account shows whose they are.
	write(t, folder, "loaded.mjs", []byte("let n = 1; Math.random = () => (1.5 + ((n = (n * 48271) % 2147483647) % 3)) / 6;"))
	output := run(t, folder, node, "--import", "./loaded.mjs", "roll.mjs")
	assert.Regexp(t, `(?s)3d6.*\nwinner: `, output)
	assert.NotRegexp(t, `rolls ([345]|1[3-8]) on 3d6`, output)
	assert.Regexp(t, `rolls ([6-9]|1[012]) on 3d6`, output)
}

func TestTheGridGameIsTheSameFromGoAndFromNode(t *testing.T) {
	grid := filepath.Join(projectRoot, "docs", "examples", "grid")
	_, section, _ := strings.Cut(page(t), "## A game that owns the map")
	for _, excerpt := range strings.Split(section, "```go\n")[1:] {
		excerpt, _, _ = strings.Cut(excerpt, "```")
		for declaration := range strings.SplitSeq(excerpt, "\n\n") {
			assert.Contains(t, string(read(t, filepath.Join(grid, "main.go"))), declaration, "docs/embedding.md quotes the game as it is")
		}
	}
	fromGo := run(t, grid, "go", "run", ".")
	assert.Regexp(t, `(?s)^Round 1.*Round 3\norc-2.*Round 4\nFog rolls in.*in fog.*is defeated.*\nwinner: (town|horde)\n$`, fromGo)
	assert.Contains(t, fromGo, "pushed")

	node, folder := program(t, "node"), project(t)
	for _, name := range []string{"grid.mjs", "arena.rules", "fog.rules"} {
		write(t, folder, name, read(t, filepath.Join(grid, name)))
	}
	assert.Equal(t, fromGo, run(t, folder, node, "grid.mjs"))
}
