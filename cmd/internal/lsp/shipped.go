package lsp

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/rulesets"
)

// copyShipped puts the shipped files where an editor can open them: read-only, in the user's cache folder. It copies them
// all, since each loads those beside it. The folder is named by a hash of them, so two versions of Clinch never share one.
func copyShipped() (folder string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	files, hash := map[string][]byte{}, sha256.New()
	if err := fs.WalkDir(rulesets.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(rulesets.FS(), name)
			fmt.Fprintf(hash, "%s %d %s", name, len(files[name]), files[name])
		}
		return err
	}); err != nil {
		return "", err
	}
	folder = filepath.Join(cache, "clinch", fmt.Sprintf("rulesets-%.6x", hash.Sum(nil)))
	for name, text := range files {
		if err := copyReadOnly(filepath.Join(folder, filepath.FromSlash(name)), text); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// copyReadOnly never overwrites a file, in case the user has made it writable and edited it.
func copyReadOnly(path string, text []byte) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return term.FileError("make the folder for", path, err)
	}
	if err := term.WriteFile(path, text); err != nil {
		return err
	}
	return term.FileError("protect", path, os.Chmod(path, 0o444))
}
