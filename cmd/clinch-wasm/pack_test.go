//go:build !js

package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const projectRoot = "../.."

// projects holds the one build of the package, which the tests share.
var projects string

func TestMain(m *testing.M) {
	var err error
	if projects, err = os.MkdirTemp("", "clinch-wasm"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(projects)
	m.Run()
}

// project gives a folder in which JavaScript can import "clinch".
func project(t *testing.T) string {
	if testing.Short() {
		t.Skip("building WebAssembly takes a while")
	}
	folder := filepath.Join(projects, "project")
	if _, err := os.Stat(folder); err != nil {
		require.NoError(t, pack(filepath.Join(folder, "node_modules", "clinch")))
	}
	return folder
}

func program(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func write(t *testing.T, folder, name string, data []byte) {
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), data, 0o666))
}

func run(t *testing.T, folder string, args ...string) string {
	var problems strings.Builder
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Stderr = folder, &problems
	output, err := command.Output()
	require.NoError(t, err, "%v\n%s", args, &problems)
	return string(output)
}

func TestTheModuleIsSmallEnough(t *testing.T) {
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	require.NoError(t, err)
	for _, name := range []string{"clinch.wasm", "clinch.js", "runtime.js"} {
		_, err = zipper.Write(read(t, filepath.Join(project(t), "node_modules", "clinch", name)))
		require.NoError(t, err)
	}
	require.NoError(t, zipper.Close())
	t.Log(packed.Len(), "bytes gzipped")
	assert.LessOrEqual(t, packed.Len(), 4_000_000)
}

func TestThePackageInstallsAndRunsInAWorker(t *testing.T) {
	node, npm, folder := program(t, "node"), program(t, "npm"), t.TempDir()
	t.Setenv("npm_config_cache", t.TempDir())
	archive := strings.TrimSpace(run(t, folder, npm, "pack", "--silent", filepath.Join(project(t), "node_modules", "clinch")))
	write(t, folder, "package.json", []byte("{}"))
	run(t, folder, npm, "install", "--offline", "--no-audit", "--no-fund", "./"+archive)
	assert.FileExists(t, filepath.Join(folder, "node_modules", "clinch", "LICENSE"))
	write(t, folder, "worker.mjs", read(t, "testdata/worker.mjs"))
	for _, path := range []string{"clinch", "./node_modules/clinch/clinch.js"} {
		script := `import * as clinch from "` + path + `"; import { exercise } from "./worker.mjs"; console.log(await exercise(clinch));`
		assert.Equal(t, string(read(t, "testdata/worker.txt")), run(t, folder, node, "--input-type=module", "--eval", script))
	}
	example(t, folder, "odds.mjs")
	assert.Regexp(t, `^ada wins \d+%\nbob wins \d+%\n$`, run(t, folder, node, "odds.mjs"))
}

func TestPackingLeavesAnotherPackageAlone(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "package.json", []byte(`{"name": "mine"}`))
	assert.ErrorContains(t, pack(folder), "holds another package")
	assert.JSONEq(t, `{"name": "mine"}`, string(read(t, filepath.Join(folder, "package.json"))))
}
