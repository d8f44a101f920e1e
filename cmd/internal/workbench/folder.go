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

// A kind is what a file is to the page. The page has the same three.
type kind string

const (
	rules     kind = "rules"
	encounter kind = "encounter"
	sheet     kind = "sheet" // or any other YAML or JSON that a folder may hold
)

func isRules(name string) bool { return hasExtension(name, ".rules") }
func isYAML(name string) bool  { return hasExtension(name, ".yaml", ".yml", ".json") }
func isGCS(name string) bool   { return hasExtension(name, ".gcs") }

// encounterKeys matches "combatants:", or a top-level "rules:" that names some. Either is enough, since one may be mistyped.
var encounterKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(^|[{,])\s*["']?combatants["']?\s*:|^rules: +[^\s{#]`)
})

func kindOf(name, text string) kind {
	switch {
	case isRules(name):
		return rules
	case isYAML(name) && encounterKeys().MatchString(text):
		return encounter
	}
	return sheet
}

// vet refuses a path that is hidden or of another kind, or that leads through a link. The root would stop a link
// that leaves the folder, but not one that gives a private file inside it a harmless name.
func (f *folder) vet(name string) error {
	if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || !isRules(name) && !isYAML(name) && !isGCS(name) {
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
	Path    string `json:"path"`
	Kind    kind   `json:"kind"`
	Changed int64  `json:"changed"` // in milliseconds, so that the page knows when its odds are out of date

	text string // if it is YAML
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
					text := f.yamlIn(name)
					found = append(found, listed{name, kindOf(name, text), info.ModTime().UnixMilli(), text})
				}
			}
		}
	}
	return found
}

func (f *folder) yamlIn(name string) string {
	if !isYAML(name) {
		return ""
	}
	found, _ := f.load(name) // what can't be read is no encounter
	return found.Text
}

// read refuses YAML that is neither an encounter nor named by one, since it may be anything.
func (f *folder) read(name string) (document, error) {
	found, err := f.load(name)
	if err != nil || !isYAML(name) || kindOf(name, found.Text) == encounter {
		return found, err
	}
	namesIt := func(file listed) bool { return file.Kind == encounter && strings.Contains(file.text, path.Base(name)) }
	if !slices.ContainsFunc(f.list(), namesIt) {
		return document{}, errOffLimits
	}
	return found, nil
}

func (f *folder) load(name string) (document, error) {
	file, err := f.Open(name)
	if err != nil {
		return document{}, err
	}
	defer file.Close()
	most := int64(limits.FileBytes)
	if isGCS(name) {
		most = limits.SheetBytes
	}
	data, err := io.ReadAll(io.LimitReader(file, most+1))
	if err != nil {
		return document{}, err
	}
	source, err := decode(name, data)
	if err != nil {
		return document{}, err
	}
	text := strings.ReplaceAll(source.Text, "\r\n", "\n")
	return document{text, versionOf(data), text != source.Text}, nil
}

// decode words its error as one line, without the file's contents.
func decode(name string, data []byte) (*dsl.Source, error) {
	if isGCS(name) && len(data) <= limits.SheetBytes { // its portrait may make it large
		source, problem := dsl.DecodeAnySize(name, data)
		if problem == nil {
			return source, nil
		}
	}
	source, err := dsl.Decode(name, data)
	if problem, ok := errors.AsType[*dsl.Diagnostic](err); ok {
		return nil, errors.New(strings.TrimSuffix(problem.Message+"; "+problem.Hint, "; "))
	}
	return source, err
}

func versionOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// save writes a document whole or not at all, and only over the version that it was edited from.
func (f *folder) save(name string, edited document) (document, error) {
	f.saving.Lock()
	defer f.saving.Unlock()
	current, err := f.read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist): // there is nothing to lose
	case err != nil:
		return document{}, err
	case current.Text == edited.Text:
		return current, nil
	case current.Version != edited.Version:
		return document{}, errChanged
	case kindOf(name, current.Text) == encounter && kindOf(name, edited.Text) != encounter:
		return document{}, errors.New(`an encounter needs a "combatants:" line`)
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
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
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
