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

// StillHold reports whether reading some files again would give the same texts.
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
