// Package core joins the front end to the engine, and holds what the public types of package interpreter wrap.
//
// A Recipe names files and settings. Loading it parses, links and checks them, and lays out the state, which gives a Ruleset.
// That and a described encounter give an Encounter, whose fight is only ever cloned. Tools get these through package inside.
// The rest is what several tools need to know of a ruleset: its constants, its comments and the order of its declarations.
package core

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Recipe is everything that a ruleset is loaded from. A tool changes a copy to load a variant.
type Recipe struct {
	Files   link.Files
	Refs    []link.Ref
	Options link.Options
}

// A Ruleset is linked, checked and laid out. It is safe for concurrent use.
type Ruleset struct {
	Recipe  Recipe
	Linked  *link.Ruleset
	Checked *check.Checked
	Program *program.Program
	Rules   *compile.Rules
	Plays   *best.Book // the best play that has been found for its fights
}

// Check reports every mistake in the rules and their own tests or, if there is none, every warning.
// It gives no ruleset if their files couldn't all be loaded.
func (r Recipe) Check() (*link.Ruleset, dsl.Diagnostics) {
	r.Options.Tests = true
	linked, problems := link.Link(r.Files, r.Refs, r.Options)
	if linked == nil {
		return nil, problems
	}
	checked, inRules, inTests := check.WithTests(linked)
	if problems = slices.Concat(problems, inRules, inTests); problems.Err() != nil {
		return linked, problems // what a mistake has left unused isn't worth a warning
	}
	return linked, append(problems, checked.Warnings()...)
}

// Load gives the ruleset, or dsl.Diagnostics.
func (r Recipe) Load() (*Ruleset, error) {
	linked, problems := link.Link(r.Files, r.Refs, r.Options)
	if linked == nil {
		return nil, problems.Err()
	}
	checked, more := check.Check(linked)
	if err := slices.Concat(problems, more).Err(); err != nil {
		return nil, err
	}
	return &Ruleset{r, linked, checked, checked.Program, compile.NewRules(checked.Program, nil), &best.Book{}}, nil
}

// Stack gives the recipe with more rules on top.
func (r Recipe) Stack(names ...string) Recipe {
	r.Refs = slices.Clone(r.Refs)
	for _, name := range names {
		r.Refs = append(r.Refs, link.Ref{Name: name})
	}
	return r
}

// Set gives the recipe with more settings such as "size=2".
func (r Recipe) Set(settings ...string) Recipe {
	r.Options.Set = slices.Clone(r.Options.Set)
	for _, setting := range settings {
		r.Options.Set = append(r.Options.Set, &dsl.Source{Name: "setting", Text: setting})
	}
	return r
}

// Files reaches texts by their paths, and then the files of fsys or, without one, those of the disk if that is allowed.
func Files(texts map[string]string, fsys fs.FS, disk bool) link.Files {
	var files link.Files
	switch {
	case fsys != nil:
		files = link.FS(fsys)
	case disk:
		files = link.Disk()
	}
	if texts != nil {
		files = Overlay(texts, files)
	}
	return files
}

// Overlay reaches some texts by their paths, and otherwise the files under them.
func Overlay(texts map[string]string, under link.Files) link.Files {
	if under.Read == nil {
		return link.Memory(texts)
	}
	identify := func(path string) string { return path }
	if under.Identify != nil {
		identify = under.Identify
	}
	byIdentity := map[string]string{}
	for name, text := range texts {
		byIdentity[identify(path.Clean(strings.ReplaceAll(name, `\`, "/")))] = text
	}
	files := under
	files.Read = func(name string) ([]byte, error) {
		if text, ok := byIdentity[identify(name)]; ok {
			return []byte(text), nil
		}
		return under.Read(name)
	}
	return files
}

// Lacks reports whether a setting such as "size=2" names something that only some of the other rulesets declare.
func (r *Ruleset) Lacks(setting string, others []*Ruleset) bool {
	name, _, _ := strings.Cut(setting, "=")
	name = dsl.Fold(strings.TrimSpace(name))
	declares := func(r *Ruleset) bool {
		return slices.ContainsFunc(r.Program.Functions, func(f *program.Function) bool { return dsl.Fold(f.Name) == name }) ||
			slices.ContainsFunc(r.Program.Shared, func(f *program.Field) bool { return dsl.Fold(f.Name) == name }) ||
			slices.ContainsFunc(r.Program.Modifiers, func(m *program.Modifier) bool { return dsl.Fold(m.Name) == name })
	}
	return !declares(r) && slices.ContainsFunc(others, declares)
}

// Size is about how many 64-bit values of memory the ruleset takes once it has been played.
func (r *Ruleset) Size() (size int) {
	const perSourceByte = 4 // its tree, its program and its code
	for _, source := range r.Linked.Sources {
		size += perSourceByte * len(source.Text)
	}
	return size
}
