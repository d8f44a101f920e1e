// Package saves keeps the user's files safe on the disk: the saved fights that "clinch play" and "clinch serve" share,
// and the files that commands export. Nothing here replaces a file unless it is exactly as Clinch left it.
package saves

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// Folder is where fights are saved unless a file is named. It may not exist yet.
func Folder() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "clinch"), nil
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", errors.New("there is no home folder")
	}
	return filepath.Join(config, "clinch"), nil
}

// inFolder gives the path of a name in the Folder, which it creates.
func inFolder(name string) (string, error) {
	folder, err := Folder()
	if err == nil {
		err = term.FileError("create", folder, os.MkdirAll(folder, 0o700))
	}
	return filepath.Join(folder, name), err
}

// latestFile holds the path of the fight that was saved last.
const latestFile = "latest"

// Latest gives the fight that was saved last, wherever that was, if it is still there.
func Latest() (path string, saved time.Time, ok bool) {
	folder, err := Folder()
	if err != nil {
		return "", saved, false
	}
	recorded, _ := os.ReadFile(filepath.Join(folder, latestFile))
	info, err := os.Stat(string(recorded))
	if err != nil {
		return "", saved, false
	}
	return string(recorded), info.ModTime(), true
}

// IsSave reports whether a file is a saved fight rather than an encounter, even if it is damaged further on.
func IsSave(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	const opening = 4096
	data, _ := readUpTo(path, opening)
	start, _ := dsl.DecodeAnySize(path, data)
	return strings.Contains(start.Text, `"clinchTable"`) || strings.Contains(start.Text, `"clinchSave"`)
}

func readUpTo(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

func read(path string) (*tabletop.File, []byte, error) {
	data, err := readUpTo(path, limits.SaveBytes+1)
	if err != nil {
		return nil, nil, term.FileError("read", path, err)
	}
	if len(data) > limits.SaveBytes {
		return nil, nil, fmt.Errorf("%s is too large: the limit is %d MiB", path, limits.SaveBytes>>20)
	}
	file, err := tabletop.Read(path, data)
	return file, data, err
}

// A Listed fight is one in the Folder.
type Listed struct {
	Name    string `json:"name"`    // of its file
	Changed int64  `json:"changed"` // in milliseconds since 1970
	tabletop.Summary
}

// List gives at most so many of the fights in the Folder, the latest first. It passes over what cannot be read.
func List(most int) []Listed {
	found, listed := []Listed{}, []Listed{}
	folder, _ := Folder()
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(entry.Name()) == extension {
			found = append(found, Listed{Name: entry.Name(), Changed: info.ModTime().UnixMilli()})
		}
	}
	slices.SortStableFunc(found, func(a, b Listed) int { return cmp.Compare(b.Changed, a.Changed) })
	for _, fight := range found[:min(len(found), most)] {
		file, _, err := read(filepath.Join(folder, fight.Name))
		if err == nil {
			fight.Summary, err = file.Summary()
		}
		if err == nil {
			fight.Title = cmp.Or(fight.Title, strings.TrimSuffix(fight.Name, extension))
			listed = append(listed, fight)
		}
	}
	return listed
}
