package lsp

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/rulesets"
)

// shippedCopies puts the shipped files where an editor can open them: read-only, in the user's cache folder.
type shippedCopies struct{ folder string }

// onDisk gives the path of a file that an editor.Location names.
func (c *shippedCopies) onDisk(file string) (path string, err error) {
	inner, isShipped := strings.CutPrefix(file, "@")
	if !isShipped {
		return filepath.FromSlash(file), nil
	}
	if c.folder == "" {
		if c.folder, err = copyShipped(); err != nil {
			return "", err
		}
	}
	return filepath.Join(c.folder, filepath.FromSlash(inner)), nil
}

// copyShipped copies them all, since each needs those beside it. The folder is named for their content,
// so that two versions of Clinch never share one.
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

// copyReadOnly leaves a file that is there, in case somebody has insisted on editing it.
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
