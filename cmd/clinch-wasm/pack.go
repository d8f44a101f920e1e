//go:build !js

// Clinch-wasm is Clinch's JSON service for JavaScript. Built for WebAssembly it is the service itself.
// Run in a clone, it builds that and packs it as an ES module:
//
//	go run ./cmd/clinch-wasm FOLDER
package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed module
var module embed.FS

const manifest = `{
  "name": "clinch",
  "description": "Tabletop combat rules: play, explain and weigh them.",
  "license": "MIT",
  "type": "module",
  "main": "clinch.js",
  "types": "clinch.d.ts"
}
`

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
	if old, err := os.ReadFile(filepath.Join(folder, "package.json")); err == nil && !strings.Contains(string(old), `"name": "clinch",`) {
		return fmt.Errorf("%s holds another package: name a folder inside it", folder)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	if err := build(folder); err != nil {
		return err
	}
	files := map[string][]byte{"package.json": []byte(manifest), "runtime.js": fmt.Appendf(nil, runtime, glue)}
	entries, _ := fs.ReadDir(module, "module") // embedded files can always be read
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

// build leaves inlining off, which saves an eighth of the size, except in the packages that fights spend their time in.
func build(folder string) error {
	const project = "github.com/clinch-rules/clinch/"
	path := filepath.Join(folder, "clinch.wasm")
	args := []string{"build", "-o", path, "-trimpath", "-ldflags=-s -w", "-gcflags=all=-l"}
	for _, hot := range []string{"math/rand/v2", project + "interpreter/internal/value", project + "interpreter/internal/enumerate"} {
		args = append(args, "-gcflags="+hot+"=")
	}
	command := exec.Command("go", append(args, project+"cmd/clinch-wasm")...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	return command.Run()
}
