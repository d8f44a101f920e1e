package saves

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// exportsFile lists a hash of each file that Export has written. A mark in the file itself would not do:
// CSV has no place for one, and it would outlast the user's edits.
const exportsFile = "exported"

// Export writes a file, but not over the user's work: if the file exists and holds something else than data
// or an earlier export, the error is fs.ErrExist. With force it is replaced all the same.
func Export(path string, data []byte, force bool) error {
	listPath, _ := inFolder(exportsFile) // without the list, no file counts as an export
	list, _ := os.ReadFile(listPath)
	isListed := func(text []byte) bool { return bytes.Contains(list, []byte(versionOf(text))) }
	if info, err := os.Stat(path); !force && err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if found, _ := readUpTo(path, limits.SaveBytes); !bytes.Equal(found, data) && !isListed(found) {
			return notExported(path)
		}
	}
	if err := term.WriteFile(path, data); err != nil || isListed(data) {
		return err
	}
	if file, err := os.OpenFile(listPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		fmt.Fprintln(file, versionOf(data))
		file.Close()
	}
	return nil
}

type notExported string

func (path notExported) Error() string {
	return string(path) + " exists already, and Clinch didn't write it, or it has been edited since"
}

func (notExported) Unwrap() error { return fs.ErrExist }
