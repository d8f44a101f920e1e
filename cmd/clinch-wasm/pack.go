//go:build !js

// Clinch-wasm is Clinch's JSON service for JavaScript. Built for WebAssembly it is the service itself.
// Run in a clone, it builds that and packs it as an ES module:
//
//	go run ./cmd/clinch-wasm [-tools] FOLDER
package main

import (
	"embed"
	"flag"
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
	tools := flag.Bool("tools", false, "include the methods for those who write rules, such as test and handout")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/clinch-wasm [-tools] FOLDER")
		os.Exit(2)
	}
	if err := pack(flag.Arg(0), *tools); err != nil {
		fmt.Fprintln(os.Stderr, "cannot pack the module:", err)
		os.Exit(1)
	}
}

func pack(folder string, tools bool) error {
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
	wasm, err := build(folder, tools)
	if err != nil {
		return err
	}
	files := map[string][]byte{"clinch.wasm": wasm, "package.json": []byte(manifest), "runtime.js": fmt.Appendf(nil, runtime, glue)}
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
func build(folder string, tools bool) ([]byte, error) {
	const project = "github.com/clinch-rules/clinch/"
	path := filepath.Join(folder, "clinch.wasm")
	args := []string{"build", "-o", path, "-trimpath", "-ldflags=-s -w", "-gcflags=all=-l"}
	for _, hot := range []string{"math/rand/v2", project + "interpreter/internal/value", project + "interpreter/internal/enumerate"} {
		args = append(args, "-gcflags="+hot+"=")
	}
	if tools {
		args = append(args, "-tags=clinchtools")
	}
	command := exec.Command("go", append(args, project+"cmd/clinch-wasm")...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := command.Run(); err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return shrink(wasm)
}
