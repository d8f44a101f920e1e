package workbench

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clinch-rules/clinch/cmd/internal/term"
)

//go:embed assets
var bundle embed.FS

// policy lets the page load only its own files. Each way of hosting it adds what its scripts may do.
const policy = "default-src 'none'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'"

func assets() fs.FS {
	inner, _ := fs.Sub(bundle, "assets") // the name is valid
	return inner
}

// WriteSite puts the page in a folder, set to run on the WebAssembly module that it expects in engine/.
func WriteSite(dir string) error {
	const served = `<meta name="host" content="server">`
	const static = `<meta name="host" content="static">` + "\n" +
		`<meta http-equiv="Content-Security-Policy" content="` + policy + `; script-src 'self' 'wasm-unsafe-eval'">`
	if old, err := os.ReadFile(filepath.Join(dir, "index.html")); err == nil &&
		!bytes.Contains(old, []byte(`<meta name="host" content="static">`)) {
		return term.FileError("write", filepath.Join(dir, "index.html"), fs.ErrExist)
	}
	if err := os.MkdirAll(filepath.Join(dir, "engine"), 0o777); err != nil {
		return err
	}
	return fs.WalkDir(assets(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(assets(), name)
		if err != nil {
			return err
		}
		if name == "index.html" {
			data = bytes.Replace(data, []byte(served), []byte(static), 1)
		}
		return term.WriteFile(filepath.Join(dir, name), data)
	})
}
