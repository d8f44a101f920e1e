//go:build !js

// Clinch-wasm is Clinch's JSON service for JavaScript. Built for WebAssembly it is the service itself.
// Run in a clone, it builds that and writes the npm package around it, ready for "npm pack":
//
//	go run ./cmd/clinch-wasm FOLDER
package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const modulePath = "github.com/clinch-rules/clinch"

//go:embed module
var module embed.FS

// runtime wraps Go's glue so that it sees only the globals that it is handed, and adds none to the host's.
const runtime = `export function runtimeIn(globalThis) {
%s
const fs = globalThis.fs;
return new globalThis.Go();
}
`

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/clinch-wasm FOLDER")
		os.Exit(2)
	}
	if err := pack(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "cannot pack the module:", err)
		os.Exit(1)
	}
}

func pack(folder string) error {
	old, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err == nil && !strings.Contains(string(old), `"name": "clinch",`) {
		return fmt.Errorf("%s holds another package: name a folder inside it", folder)
	}
	goRoot, err := goOutput("env", "GOROOT")
	if err != nil {
		return err
	}
	clone, err := goOutput("list", "-m", "-f", "{{.Dir}}", modulePath)
	if err != nil {
		return err
	}
	glue, err1 := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	license, err2 := os.ReadFile(filepath.Join(clone, "LICENSE"))
	if err := errors.Join(err1, err2, build(folder)); err != nil {
		return err
	}
	files := map[string][]byte{"runtime.js": fmt.Appendf(nil, runtime, glue), "LICENSE": license}
	entries, _ := module.ReadDir("module") // embedded files can always be read
	for _, entry := range entries {
		files[entry.Name()], _ = module.ReadFile("module/" + entry.Name())
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func goOutput(args ...string) (string, error) {
	output, err := exec.Command("go", args...).Output()
	return strings.TrimSpace(string(output)), err
}

// build compiles clinch.wasm. Inlining is off, which saves an eighth of the size, except in the packages where fights spend their time.
func build(folder string) error {
	path := filepath.Join(folder, "clinch.wasm")
	args := []string{"build", "-o", path, "-trimpath", "-ldflags=-s -w", "-gcflags=all=-l"}
	for _, hot := range []string{"runtime", "internal/runtime/...", "math/bits", "math/rand/v2", "slices"} {
		args = append(args, "-gcflags="+hot+"=")
	}
	for _, hot := range []string{"value", "state", "vm", "schedule", "game", "enumerate", "graph"} {
		args = append(args, "-gcflags="+modulePath+"/interpreter/internal/"+hot+"=")
	}
	command := exec.Command("go", append(args, modulePath+"/cmd/clinch-wasm")...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	return command.Run()
}
