package editor

import (
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/rulesets"
)

// foldersAbove is how far up the file that includes another is looked for.
const foldersAbove = 3

// folders finds the files around a document.
type folders struct {
	link.Files
	unsaved map[string]string
	cache   *link.Cache
}

// refTo names a file by the name of its Source, shipped or not.
func refTo(name string) link.Ref {
	if inner, ok := link.Shipped(name); ok {
		return link.Ref{Name: path.Base(inner), Span: dsl.Span{Source: &dsl.Source{Name: name}}}
	}
	return link.Ref{Name: name}
}

// beside resolves a path that is written in a file.
func beside(file, written string) string {
	return link.Locate(link.Ref{Name: written, Span: dsl.Span{Source: &dsl.Source{Name: file}}})
}

func (f folders) same(a, b string) bool {
	return a == b || f.Identify != nil && f.Identify(a) == f.Identify(b)
}

// list gives the names in a folder, in order.
func (f folders) list(folder string) (names []string) {
	if inner, ok := link.Shipped(folder); ok {
		return link.FS(rulesets.FS()).List(inner)
	}
	if f.List != nil {
		names = f.List(folder)
	}
	for name := range f.unsaved {
		if name = link.Locate(link.Ref{Name: name}); path.Dir(name) == folder {
			names = append(names, path.Base(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isRules(name string) bool { return strings.EqualFold(path.Ext(name), ".rules") }

// outermost follows includes backward, to the file that nothing includes.
func (f folders) outermost(name string) string {
	trail := []string{name}
	for len(trail) < limits.Nesting {
		outer := f.includer(name)
		if outer == "" || slices.Contains(trail, outer) {
			break
		}
		name, trail = outer, append(trail, outer)
	}
	return name
}

// includer returns a nearby file that includes the named one, or "".
func (f folders) includer(name string) string {
	left := limits.Files
	for up := range foldersAbove + 1 {
		folder := "./" + strings.Repeat("../", up)
		for _, entry := range f.list(beside(name, folder)) {
			other := beside(name, folder+entry)
			if !isRules(entry) || other == name {
				continue
			}
			left--
			if left < 0 {
				return ""
			}
			if f.includes(other, name) {
				return other
			}
		}
	}
	return ""
}

func (f folders) includes(outer, name string) bool {
	source, problem := f.Open(refTo(outer), link.Rules)
	if problem != nil || !strings.Contains(source.Text, "include") || !strings.Contains(source.Text, path.Base(name)) {
		return false
	}
	return slices.ContainsFunc(f.cache.Parse(source).Decls, func(decl dsl.Decl) bool {
		include, ok := decl.(*dsl.Include)
		return ok && f.same(beside(outer, include.Name.Text), name)
	})
}
