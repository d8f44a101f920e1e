package prompt

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/clinch-rules/clinch/cmd/internal/term"
)

// A keeper puts one fight's saves on the disk, and never over anything but the last of them.
type keeper struct {
	title   string // what a file in the usual folder is named after
	path    string // empty until there is a file
	written []byte // what that file should hold
	sequels int    // the bytes at the end of that which were added since it was last written whole
	marked  string // the path that was last recorded as the latest fight
	failure error  // why the last save failed
}

// folder is where fights are saved unless a file is named.
func folder() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "clinch"), nil
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", errors.New("cannot save the fight: there is no home folder")
	}
	return filepath.Join(config, "clinch"), nil
}

// latestFile holds the path of the fight that was saved last.
const latestFile = "latest"

// latest gives the fight that was saved last, if it is still there.
func latest() (path string, saved time.Time, ok bool) {
	folder, err := folder()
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

// keep saves the fight. If something else has changed its file, it leaves that alone, takes another and says so.
func (k *keeper) keep(data []byte) (moved bool, err error) {
	if k.path == "" {
		return false, k.createInFolder(data)
	}
	if found, err := os.ReadFile(k.path); err == nil && !bytes.Equal(found, k.written) {
		stem := strings.TrimSuffix(k.path, filepath.Ext(k.path))
		return true, k.createNumbered(stem, filepath.Ext(k.path), data)
	}
	return false, k.adopt(k.path, data, term.WriteFile)
}

// longSave is the size from which a step is added to the end of the file, so that it costs the same however
// long the log has grown.
const longSave = 64 << 10

// extend adds what sequel gives to a long file, and reports whether it did. If not, the file is to be written whole:
// it is short, or mostly sequels, or not as it was left, or there is something to be said about the disk.
func (k *keeper) extend(sequel func() []byte) bool {
	if len(k.written) < longSave || k.sequels > len(k.written)/2 {
		return false
	}
	file, err := os.OpenFile(k.path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	ending := make([]byte, longSave+1)
	if n, _ := file.ReadAt(ending, int64(len(k.written)-longSave)); !bytes.Equal(ending[:n], k.written[len(k.written)-longSave:]) {
		return false
	}
	data := sequel()
	if _, err = file.Write(data); errors.Join(err, file.Sync()) != nil {
		file.Truncate(int64(len(k.written))) // if this fails too, the torn sequel is passed over when the file is opened
		return false
	}
	k.written, k.sequels = append(k.written, data...), k.sequels+len(data)
	return true
}

func (k *keeper) createInFolder(data []byte) error {
	folder, err := folder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return term.FileError("create", folder, err)
	}
	words := strings.FieldsFunc(k.title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return k.createNumbered(filepath.Join(folder, fmt.Sprintf("%.40s", strings.Join(words, "-"))), ".json", data)
}

func (k *keeper) createNumbered(stem, extension string, data []byte) error {
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-%d%s", stem, n, extension)
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		if err := k.adopt(path, data, term.CreateFile); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// adopt writes a file, and makes it the fight's own.
func (k *keeper) adopt(path string, data []byte, write func(string, []byte) error) error {
	if err := write(path, data); err != nil {
		return err
	}
	k.path, k.written, k.sequels = path, data, 0
	k.markLatest()
	return nil
}

// markLatest has this fight offered next time. It may fail quietly: the fight is safe, and can be opened by its path.
func (k *keeper) markLatest() {
	if k.marked == k.path {
		return
	}
	k.marked = k.path
	folder, err := folder()
	if absolute, absErr := filepath.Abs(k.path); err == nil && absErr == nil && os.MkdirAll(folder, 0o700) == nil {
		term.WriteFile(filepath.Join(folder, latestFile), []byte(absolute))
	}
}

// shortPath spells the home folder as ~.
func shortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if inner, ok := strings.CutPrefix(path, home+"/"); ok {
			return "~/" + inner
		}
	}
	return path
}
