package saves

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

const extension = ".json"

// A Keeper puts one fight's saves on the disk, and never over anything but the last of them.
// If something else has changed its file, it leaves that alone and moves to a new one.
type Keeper struct {
	Path string // empty until there is a file

	version string // of what that file held when it was last read or written whole
	written []byte // what it holds, if the next save may be a sequel
	sequels int    // how many bytes of that are sequels
	marked  string // the path that was last recorded as the latest fight
}

// KeeperOf goes on with a file as it was at some Version.
func KeeperOf(path, version string) *Keeper { return &Keeper{Path: path, version: version} }

// Open reads a saved fight. One that a program saved is left for that program, so its Keeper has no file yet.
func Open(path string) (*tabletop.File, *Keeper, error) {
	file, data, err := read(path)
	if err != nil || file.IsBare() {
		return file, &Keeper{}, err
	}
	locked(path, func() error { // while it is locked, no draft there belongs to a running save
		term.RemoveDrafts(folderOf(path))
		return nil
	})
	return file, KeeperOf(path, versionOf(data)), nil
}

// Version stands for what the file holds.
func (k *Keeper) Version() string {
	if k.sequels > 0 {
		return versionOf(k.written)
	}
	return k.version
}

func versionOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Keep saves a table.
func (k *Keeper) Keep(t *tabletop.Table) error {
	folder, _ := Folder() // Write reports its absence
	if k.Path != "" {
		folder = filepath.Dir(k.Path)
	}
	if k.extend(func() []byte { return t.Sequel(folder) }) {
		return nil
	}
	return k.Write(t.Title, t.Encode(folder))
}

// KeepAs saves a table in a new file, which is its file from then on. If that exists, the error is fs.ErrExist.
func (k *Keeper) KeepAs(t *tabletop.Table, path string) error {
	k.stopSequels()
	return locked(path, func() error { return k.adopt(path, t.Encode(filepath.Dir(path)), term.CreateFile) })
}

// Write saves a table's file whole. If there is no file yet, it makes one in the Folder that is named after title.
func (k *Keeper) Write(title string, data []byte) (err error) {
	k.stopSequels()
	path := k.Path
	if path == "" {
		words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if path, err = inFolder(fmt.Sprintf("%.40s%s", cmp.Or(strings.Join(words, "-"), "fight"), extension)); err != nil {
			return err
		}
	}
	return locked(path, func() error {
		found, err := readUpTo(path, limits.SaveBytes+1)
		if k.Path != "" && (errors.Is(err, fs.ErrNotExist) || versionOf(found) == k.version) {
			return k.adopt(path, data, term.WriteFile)
		}
		return k.createNumbered(path, data)
	})
}

// stopSequels comes before a whole save: if that fails, the table has forgotten how much of its log the file has.
func (k *Keeper) stopSequels() { k.version, k.written, k.sequels = k.Version(), nil, 0 }

// longSave is the size from which a step is added to the end of the file, so that it costs the same however
// long the log has grown.
const longSave = 3 * limits.SavedUndoBytes

// extend adds a sequel to a long file, and reports whether it did. If not, the file is to be written whole:
// it is short, or mostly sequels, or not as it was left, or there is something to be said about the disk.
func (k *Keeper) extend(sequel func() []byte) bool {
	size := len(k.written)
	if size < longSave || k.sequels > size/2 {
		return false
	}
	data := sequel()
	if size+len(data) > limits.SaveBytes {
		return false
	}
	err := locked(k.Path, func() error {
		file, err := os.OpenFile(k.Path, os.O_RDWR|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		ending := make([]byte, longSave+1)
		if n, _ := file.ReadAt(ending, int64(size-longSave)); !bytes.Equal(ending[:n], k.written[size-longSave:]) {
			return errors.New("the file has changed")
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Sync()); err != nil {
			file.Truncate(int64(size)) // if this fails too, the torn sequel is passed over when the file is opened
		}
		return err
	})
	if err == nil {
		k.written, k.sequels = append(k.written, data...), k.sequels+len(data)
	}
	return err == nil
}

// createNumbered makes the first free file of those named like path, with a number.
func (k *Keeper) createNumbered(path string, data []byte) error {
	for n := 1; ; n++ {
		numbered := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, filepath.Ext(path)), n, filepath.Ext(path))
		if _, err := os.Lstat(numbered); err == nil {
			continue
		}
		if err := k.adopt(numbered, data, term.CreateFile); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// adopt writes a file, and makes it the fight's own.
func (k *Keeper) adopt(path string, data []byte, write func(string, []byte) error) error {
	if len(data) > limits.SaveBytes {
		return fmt.Errorf("it would be too large to open: the limit is %d MiB", limits.SaveBytes>>20)
	}
	if err := write(path, data); err != nil {
		return err
	}
	k.Path, k.version, k.written = path, versionOf(data), data
	k.MarkLatest()
	return nil
}

// MarkLatest has this fight offered next time. It may fail quietly: the fight is safe, and can be opened by its path.
func (k *Keeper) MarkLatest() {
	if k.marked == k.Path {
		return
	}
	k.marked = k.Path
	record, err := inFolder(latestFile)
	if absolute, absErr := filepath.Abs(k.Path); err == nil && absErr == nil {
		term.WriteFile(record, []byte(absolute))
	}
}

// folderOf is the folder that really holds a file, which may be named by a link.
func folderOf(path string) string { return filepath.Dir(term.FollowLinks(path)) }

// locked runs change while no other Clinch is changing a save in path's folder. A save is replaced by renaming,
// so it cannot hold the lock itself. The folder does, which leaves no lock file among the user's files.
func locked(path string, change func() error) error {
	lock := flock.New(folderOf(path), flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // where only a file can be locked
		file, _ := inFolder("lock")
		lock = flock.New(file)
	}
	const patience, pause = 10 * time.Second, time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// Any other error means that the disk has no locks, or will refuse the change too and say why.
	if _, err := lock.TryLockContext(ctx, pause); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another program has locked the folder of %s", path)
	}
	defer lock.Close()
	return change()
}
