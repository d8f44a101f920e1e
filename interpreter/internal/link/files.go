package link

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/rulesets"
)

// A Ref names a file, by a shipped name or by a path.
type Ref struct {
	Name string
	// Span is where it is written. A path is relative to that Source's name or, without one, taken as it is.
	Span dsl.Span
}

// Files is the source of the files that references name. Its paths are cleaned and use forward slashes.
// The zero value has only the shipped files, which suits text that isn't trusted.
type Files struct {
	// Read gives a file's bytes, or an error that is fs.ErrNotExist.
	Read func(path string) ([]byte, error)
	// List, if set, gives the names in a folder, to suggest one for a missing file.
	List func(folder string) []string
	// Identify, if set, gives all the paths of one file the same spelling, so that it is loaded once.
	Identify func(path string) string
}

// Disk reads the computer's files.
func Disk() Files {
	return Files{
		Read: func(name string) ([]byte, error) { return readBounded(os.Open(filepath.FromSlash(name))) },
		List: func(folder string) []string { return namesOf(os.ReadDir(filepath.FromSlash(folder))) },
		Identify: func(name string) string {
			if absolute, err := filepath.Abs(filepath.FromSlash(name)); err == nil {
				if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
					return resolved
				}
			}
			return name
		},
	}
}

// FS reads the files of a file system.
func FS(files fs.FS) Files {
	return Files{
		Read: func(name string) ([]byte, error) { return readBounded(files.Open(name)) },
		List: func(folder string) []string { return namesOf(fs.ReadDir(files, folder)) },
	}
}

// Memory reads from texts, which are keyed by path.
func Memory(texts map[string]string) Files {
	byPath := make(map[string]string, len(texts))
	for name, text := range texts {
		byPath[Locate(Ref{Name: name})] = text
	}
	return Files{
		Read: func(name string) ([]byte, error) {
			if text, ok := byPath[name]; ok {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		},
		List: func(folder string) (names []string) {
			for name := range byPath {
				if path.Dir(name) == folder {
					names = append(names, path.Base(name))
				}
			}
			return names
		},
	}
}

// readBounded stops just past the largest size that any file may have.
func readBounded(file fs.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limits.SheetBytes+1))
}

func namesOf(entries []fs.DirEntry, _ error) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// shippedMark starts the Source name of a shipped file, which tells it apart from any file of the user's.
const shippedMark = "@"

// Shipped gives a shipped file's path in rulesets.FS, from its Source's name, and reports whether it is one.
func Shipped(sourceName string) (string, bool) { return strings.CutPrefix(sourceName, shippedMark) }

// A Sort is the kind of file that a reference is expected to name.
type Sort struct {
	noun       string
	shipped    []rulesets.Kind
	extensions []string
}

// The sorts of file.
var (
	Rules     = Sort{"ruleset", []rulesets.Kind{rulesets.System, rulesets.HouseRule}, []string{".rules"}}
	Encounter = Sort{"encounter", []rulesets.Kind{rulesets.Encounter}, []string{".yaml", ".yml", ".json"}}
	Sheet     = Sort{"sheet", nil, []string{".gcs", ".yaml", ".yml", ".json"}}
)

// Open reads the text file that ref names.
func (f Files) Open(ref Ref, sort Sort) (*dsl.Source, *dsl.Diagnostic) {
	name, data, problem := f.Bytes(ref, sort)
	if problem != nil {
		return nil, problem
	}
	return Decode(name, data)
}

// Decode is dsl.Decode, with its error as a Diagnostic.
func Decode(name string, data []byte) (*dsl.Source, *dsl.Diagnostic) {
	source, err := dsl.Decode(name, data)
	var problem *dsl.Diagnostic
	errors.As(err, &problem)
	return source, problem
}

// Bytes reads the file that ref names, and gives the name for its Source.
func (f Files) Bytes(ref Ref, sort Sort) (name string, data []byte, problem *dsl.Diagnostic) {
	if strings.TrimSpace(ref.Name) == "" {
		return "", nil, dsl.Errorf(ref.Span, "the name of the %s is empty", sort.noun)
	}
	name = sort.resolve(ref)
	from, inner := f.filesFor(name)
	if from.Read == nil {
		return "", nil, f.missing(ref, sort)
	}
	data, err := from.Read(inner)
	var failure *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid):
		return "", nil, f.missing(ref, sort)
	case errors.As(err, &failure):
		err = failure.Err
	}
	if err != nil {
		return "", nil, dsl.Errorf(ref.Span, "cannot read %s: %v", name, err)
	}
	return name, data, nil
}

func (f Files) filesFor(name string) (files Files, inner string) {
	if inner, ok := Shipped(name); ok {
		return FS(rulesets.FS()), inner
	}
	return f, name
}

func (f Files) identity(name string) string {
	if files, _ := f.filesFor(name); files.Identify != nil {
		return files.Identify(name)
	}
	return name
}

func slashed(name string) string { return strings.ReplaceAll(strings.TrimSpace(name), `\`, "/") }

// shippedEntries returns the shipped files that have the name. No shipped name has a dot.
func shippedEntries(name string) []rulesets.Entry {
	if strings.Contains(name, ".") {
		return nil
	}
	folded := dsl.Fold(slashed(name))
	return slices.DeleteFunc(rulesets.Catalog(), func(entry rulesets.Entry) bool { return dsl.Fold(entry.Name) != folded })
}

func (s Sort) resolve(ref Ref) string {
	for _, entry := range shippedEntries(ref.Name) {
		if slices.Contains(s.shipped, entry.Kind) {
			return shippedMark + entry.Path
		}
	}
	return Locate(ref)
}

// Locate gives the path that ref stands for. A shipped file's paths stay among the shipped files.
func Locate(ref Ref) string {
	name, from := slashed(ref.Name), ""
	if ref.Span.Source != nil {
		from = slashed(ref.Span.Source.Name)
	}
	if inner, ok := Shipped(from); ok {
		return shippedMark + path.Join(path.Dir(inner), name)
	}
	if hasDrive := len(name) > 2 && name[1:3] == ":/"; !hasDrive && !path.IsAbs(name) {
		name = from[:strings.LastIndex(from, "/")+1] + name
	}
	switch cleaned := path.Clean(name); {
	case strings.HasPrefix(name, "//"): // a network share
		return "/" + cleaned
	case strings.HasPrefix(cleaned, shippedMark):
		return "./" + cleaned
	default:
		return cleaned
	}
}

// missing is the error for a file that isn't there, with a guess at what was meant.
func (f Files) missing(ref Ref, sort Sort) *dsl.Diagnostic {
	if others := shippedEntries(ref.Name); len(others) > 0 {
		return dsl.Errorf(ref.Span, "%q is a shipped %s, but %s is wanted here", ref.Name, others[0].Kind, dsl.Article(sort.noun))
	}
	name := Locate(ref)
	problem := dsl.Errorf(ref.Span, "cannot find the %s %q", sort.noun, ref.Name)
	if name != path.Clean(slashed(ref.Name)) {
		problem.Message += ": there is no " + name
	}
	var shipped, systems []string
	for _, entry := range rulesets.Catalog() {
		if slices.Contains(sort.shipped, entry.Kind) {
			shipped = append(shipped, entry.Name)
			if entry.Kind != rulesets.HouseRule {
				systems = append(systems, entry.Name)
			}
		}
	}
	written := slashed(ref.Name)
	bare := strings.TrimSuffix(strings.TrimPrefix(written, "./"), path.Ext(written))
	if near := f.nearFile(name, sort); near != "" {
		return problem.WithHint("did you mean %q?", written[:strings.LastIndex(written, "/")+1]+near)
	}
	for _, candidate := range shipped {
		if folded := dsl.Fold(bare); dsl.Fold(candidate) == folded || dsl.Fold(path.Base(candidate)) == folded {
			return problem.WithHint("did you mean %q?", candidate)
		}
	}
	switch {
	case dsl.Suggest(bare, shipped) != "":
		problem.WithSuggestion(bare, shipped)
	case f.Read == nil:
		problem.WithHint("only shipped files can be named here")
	case path.Ext(written) == "" && len(systems) > 0:
		problem.WithHint("write a file's path, or a shipped name such as %s", strings.Join(systems[:min(len(systems), 3)], ", "))
	}
	return problem
}

// nearFile is the file of the right sort, in the same folder, that was probably meant.
func (f Files) nearFile(name string, sort Sort) string {
	files, inner := f.filesFor(name)
	if files.List == nil {
		return ""
	}
	stem := func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
	wanted := path.Base(inner)
	var stems []string
	byStem := map[string]string{}
	for _, file := range slices.Sorted(slices.Values(files.List(path.Dir(inner)))) {
		if stem(file) == wanted { // the extension was left off, or an editor added its own
			return file
		}
		if file != wanted && slices.Contains(sort.extensions, strings.ToLower(path.Ext(file))) {
			stems, byStem[stem(file)] = append(stems, stem(file)), file
		}
	}
	if file, ok := byStem[stem(wanted)]; ok {
		return file
	}
	return byStem[dsl.Suggest(stem(wanted), stems)]
}
