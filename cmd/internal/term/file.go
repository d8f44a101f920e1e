package term

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// WriteFile writes a file whole or not at all. One that exists keeps its permissions, and a link stays a link.
func WriteFile(path string, data []byte) error {
	return FileError("write", path, replace(path, data))
}

func replace(path string, data []byte) error {
	existing, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err != nil {
		path = FollowLinks(path)
		return withDraft(path, data, 0o666, func(draft string) error { return atomic.ReplaceFile(draft, path) })
	}
	if !existing.Mode().IsRegular() { // such as /dev/stdout, which must not be replaced
		return os.WriteFile(path, data, 0o666)
	}
	if existing.Mode().Perm()&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	path = FollowLinks(path)
	return withDraft(path, data, existing.Mode().Perm(), func(draft string) error {
		if err := os.Chmod(draft, existing.Mode().Perm()); err != nil {
			return err
		}
		return atomic.ReplaceFile(draft, path)
	})
}

// FollowLinks gives the path of the file that a symbolic link leads to, even if there is no such file yet.
func FollowLinks(path string) string {
	const longestChain = 255
	for range longestChain {
		folder, name := filepath.Split(path)
		if real, err := filepath.EvalSymlinks(folder + "."); err == nil {
			path = filepath.Join(real, name)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) { // filepath.Join would take ".." off before a link in it was followed
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return path
}

// CreateFile is WriteFile for a file that must be new. If it isn't, the error is fs.ErrExist.
func CreateFile(path string, data []byte) error {
	return FileError("create", path, withDraft(path, data, 0o666, func(draft string) error {
		if err := os.Link(draft, path); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// A memory stick has no links, so there the name is claimed first.
		claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		claim.Close()
		return atomic.ReplaceFile(draft, path)
	}))
}

// A draft is a file that is being written, and has a random name between these.
const draftPrefix, draftSuffix = ".clinch-", ".tmp"

// withDraft puts data safely on the disk beside path, for publish to put in place.
func withDraft(path string, data []byte, mode fs.FileMode, publish func(draft string) error) error {
	draft := filepath.Join(filepath.Dir(path), draftPrefix+rand.Text()[:8]+draftSuffix)
	defer os.Remove(draft)
	if writeUnnamed(draft, data, mode) {
		return publish(draft)
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return publish(draft)
}

// RemoveDrafts clears a folder of what was left when Clinch was killed in the middle of a write.
func RemoveDrafts(folder string) {
	drafts, _ := fs.Glob(os.DirFS(folder), draftPrefix+"????????"+draftSuffix)
	for _, draft := range drafts {
		os.Remove(filepath.Join(folder, draft))
	}
}

// FileError words the failure of something done to a file, as in "cannot read a.txt: permission denied". Nil stays nil.
func FileError(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	} else if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		err = onLink.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
