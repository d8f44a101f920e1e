package workbench

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

var (
	errOffLimits = errors.New("the workbench reaches only rules, encounters and sheets inside its folder, and follows no links")
	errChanged   = errors.New("the file has changed on disk")
)

// A folder is all of the disk that the page can reach. As an fs.FS it is what rules and encounters may load.
type folder struct {
	root   *os.Root
	saving sync.Mutex
}

// A document is a file that the page can edit. Its lines end in a line feed, whatever they do on disk.
type document struct {
	Text string `json:"text"`
	// Version stands for the bytes on disk, and is empty when there are none.
	Version string `json:"version"`

	crlf bool
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func isRules(name string) bool { return hasExtension(name, ".rules") }
func isYAML(name string) bool  { return hasExtension(name, ".yaml", ".yml", ".json") }

// combatantsKey tells an encounter, even one with mistakes, from the other YAML and JSON that a folder may hold.
var combatantsKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)(^|[{,])\s*["']?combatants["']?\s*:`) })

func isDocument(name, text string) bool {
	return isRules(name) || isYAML(name) && combatantsKey().MatchString(text)
}

// vet refuses a path that is hidden or of another kind, or that leads through a link. The root would stop a link
// that leaves the folder, but not one that gives a private file inside it a harmless name.
func (f *folder) vet(name string) error {
	if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || !isRules(name) && !isYAML(name) && !hasExtension(name, ".gcs") {
		return errOffLimits
	}
	walked := ""
	for part := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, part)
		info, err := f.root.Lstat(walked)
		if strings.HasPrefix(part, ".") || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return errOffLimits
		}
	}
	return nil
}

func (f *folder) Open(name string) (fs.File, error) {
	if err := f.vet(name); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// A listed file is one that rules or an encounter may load.
type listed struct {
	Path     string `json:"path"`
	Editable bool   `json:"editable"` // rules or an encounter, rather than a sheet
	Changed  int64  `json:"changed"`  // in milliseconds, so that the page knows when its odds are out of date
}

// list gives the nearest files first.
func (f *folder) list() []listed {
	found, seen := []listed{}, 0
	for folders := []string{"."}; len(folders) > 0 && seen < limits.FolderEntries; folders = folders[1:] {
		entries, _ := fs.ReadDir(f.root.FS(), folders[0]) // what can't be read isn't offered
		for _, entry := range entries[:min(len(entries), limits.FolderEntries-seen)] {
			seen++
			switch name := path.Join(folders[0], entry.Name()); {
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			case entry.IsDir():
				folders = append(folders, name)
			case f.vet(name) == nil:
				if info, err := entry.Info(); err == nil {
					found = append(found, listed{name, isRules(name) || f.isEncounter(name), info.ModTime().UnixMilli()})
				}
			}
		}
	}
	return found
}

func (f *folder) isEncounter(name string) bool {
	if !isYAML(name) {
		return false
	}
	_, err := f.read(name)
	return err == nil
}

func (f *folder) read(name string) (document, error) {
	file, err := f.Open(name)
	if err != nil {
		return document{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limits.FileBytes+1))
	if err != nil {
		return document{}, err
	}
	source, err := decode(name, data)
	if err != nil {
		return document{}, err
	}
	if !isDocument(name, source.Text) {
		return document{}, errOffLimits
	}
	text := strings.ReplaceAll(source.Text, "\r\n", "\n")
	return document{text, versionOf(data), text != source.Text}, nil
}

// decode words its error as one line, without the file's contents.
func decode(name string, data []byte) (*dsl.Source, error) {
	source, err := dsl.Decode(name, data)
	if problem, ok := errors.AsType[*dsl.Diagnostic](err); ok {
		return nil, errors.New(strings.TrimSuffix(problem.Message+"; "+problem.Hint, "; "))
	}
	return source, err
}

func versionOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// save writes a document whole or not at all, and only over the version that it was edited from.
func (f *folder) save(name string, edited document) (document, error) {
	if isYAML(name) && !isDocument(name, edited.Text) {
		return document{}, errors.New(`an encounter needs a "combatants:" line`)
	} else if !isDocument(name, edited.Text) {
		return document{}, errOffLimits
	}
	f.saving.Lock()
	defer f.saving.Unlock()
	current, err := f.read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist): // there is nothing to lose
	case err != nil:
		return document{}, err
	case current.Version != edited.Version:
		return document{}, errChanged
	}
	text := edited.Text
	if current.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if _, err := decode(name, []byte(text)); err != nil { // it could never be opened again
		return document{}, err
	}
	edited.Version = versionOf([]byte(text))
	return edited, f.replace(name, []byte(text))
}

// replace is an atomic write that stays inside the root, which the libraries for it can't promise.
func (f *folder) replace(name string, data []byte) error {
	existing, _ := f.root.Stat(name)
	if existing != nil && existing.Mode().Perm()&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	draft := path.Join(path.Dir(name), ".clinch-"+rand.Text()[:8]+".tmp")
	file, err := f.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer f.root.Remove(draft)
	if existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return f.root.Rename(draft, name)
}
