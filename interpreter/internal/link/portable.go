package link

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/rulesets"
)

// Portable gives a name for some rules that means the same in any folder and from any file:
// a shipped name, or a path, which on disk is a full one.
func (f Files) Portable(ref Ref) string {
	name := Rules.resolve(ref)
	if inner, ok := Shipped(name); ok {
		for _, entry := range rulesets.Catalog() {
			if entry.Path == inner {
				return entry.Name
			}
		}
	}
	// Only the folder is identified: a linked file's own paths lead from the link.
	name = path.Join(filepath.ToSlash(f.identity(path.Dir(name))), path.Base(name))
	if !strings.Contains(name, ".") && !path.IsAbs(name) {
		return "./" + name
	}
	return name
}

// StillHold reports whether the files of the sources still have the same texts.
func (f Files) StillHold(sources []*dsl.Source) bool {
	for _, source := range sources {
		if _, shipped := Shipped(source.Name); shipped {
			continue
		}
		if f.Read == nil {
			return false
		}
		data, err := f.Read(source.Name)
		if again, problem := Decode(source.Name, data); err != nil || problem != nil || again.Text != source.Text {
			return false
		}
	}
	return true
}

// Has reports whether a path leads to a file that can be read.
func (f Files) Has(name string) bool {
	_, _, problem := f.Bytes(Ref{Name: name}, Rules)
	return problem == nil
}

// Or returns Files that read from f, and from others whatever f cannot read.
func (f Files) Or(others Files) Files {
	first := f.Read
	f.Read = func(name string) ([]byte, error) {
		if first == nil {
			return others.Read(name)
		}
		data, err := first(name)
		if err == nil {
			return data, nil
		}
		if data, otherErr := others.Read(name); otherErr == nil {
			return data, nil
		}
		return nil, err
	}
	return f
}

// notePath records the path by which a file of the user's is read when the rules are loaded by their Portable names.
func (l *loader) notePath(ref Ref, source *dsl.Source) {
	if _, shipped := Shipped(source.Name); shipped {
		return
	}
	if from, named := l.paths[ref.Span.Source]; named {
		ref.Span = dsl.Span{Source: &dsl.Source{Name: from}}
	} else {
		ref = Ref{Name: l.files.Portable(ref)}
	}
	l.paths[source] = Locate(ref)
	l.texts[l.paths[source]] = source.Text
}

// Extended gives the Portable names of what a file extends.
func (f Files) Extended(ref Ref) (names []string) {
	source, problem := f.Open(ref, Rules)
	if problem != nil {
		return nil
	}
	file, _ := dsl.Parse(source)
	for _, decl := range file.Decls {
		name := decl.Header().Name
		if is[*dsl.Extends](decl) {
			names = append(names, f.Portable(Ref{name.Text, name.Span}))
		}
	}
	return names
}
