// Package link turns a ruleset's files into one set of declarations, by applying include, extends, replace, amend and remove.
//
// Loading (load.go) reads the files into units. A unit is a ruleset or a house rule with its includes, and it sees the units that
// it extends. The units are then applied, bases first, to one scope of named entries (apply.go). An amend opens the declaration as
// a scope of its own, whose parts are changed by the same code (amend.go).
//
// Each entry keeps the edits made to it and who made them (scope.go). Two different edits conflict if neither unit sees the other,
// unless a later unit that sees both overwrites them, much as in a merge in version control.
//
// A replacement's "previous" is substituted as syntax, avoiding the capture of names (previous.go, slots.go). Last, references to
// what was removed are dropped (finish.go). The checker therefore sees ordinary declarations. It flattens the
// families, in the order that Lineage gives.
//
// Parsed files are shared through a Cache, so nothing here changes one: every edit works on a copy.
package link

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

// A Ruleset is what the files say together.
type Ruleset struct {
	// Title is the last one that a file gives, or else the name of the last file.
	Title string
	// Decls are in file order, base first, and hold no Ruleset, Extends, Include, Test, Replace, Amend or Remove.
	// Their names differ by more than letter case, except that enums have a scope of their own, and so has Play.
	//
	// A Maneuver may still hold Replace and Remove parts, and parts with a Before. Each is about a part that
	// it doesn't have itself, and so should have from a family; Replaced carries such a Replace out.
	Decls []dsl.Decl
	// Hidden names the Decls that no file declares: a replaced block or table, kept because "previous" calls it.
	Hidden map[string]bool
	// Presets are the settings that name shared state. They change no declaration, only how a fight begins.
	Presets []*dsl.Setting

	// Tests are the ruleset's own, and BaseTests those of the files that it extends or is stacked on.
	Tests, BaseTests []*dsl.Test
	// Bases are what the ruleset's own files extend or are stacked on. Linked, they give the rules without those files.
	Bases []Ref
	// Sources are all the files that were read, each before the files that it names.
	Sources []*dsl.Source
	// Texts are those of the Sources that aren't shipped, by paths that mean the same in any folder.
	Texts map[string]string
	// Changes are what each file did, in the order in which it was done.
	Changes []Change

	// Removed gives the "remove" of each name that is gone, and of each part as "owner.part".
	Removed map[string]dsl.Span
	// Broken has the names that a reported mistake left undeclared or unchanged, for later stages to keep quiet about.
	Broken map[string]bool
}

// Verb is what a Change does.
type Verb string

// The verbs. A change to a part is listed after the amending of its declaration.
const (
	Declares Verb = "declared"
	Replaces Verb = "replaced"
	Amends   Verb = "amended"
	Removes  Verb = "removed"
)

// A Change is one step in the history of a declaration.
type Change struct {
	Verb     Verb
	Name     string   // of the declaration
	Part     string   // set when only this part of it changed
	Span     dsl.Span // where the change is written; for what a removal took along, that removal
	File     string   // the ruleset or house rule that made it, which may have included the file of Span
	Own      bool     // that file is one of the ruleset's own, or a setting, rather than a base
	Old, New dsl.Decl // nil where there is none, and for a family's part that a maneuver changes, Old is nil
}

// History is the Changes of one declaration and its parts.
func (r *Ruleset) History(name string) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(change Change) bool { return change.Name != name })
}

// Options adjust Link. The zero value is the usual load.
type Options struct {
	// Tests also reads the files that are included from a folder named tests. Tests written elsewhere are always given.
	Tests bool
	// Set holds texts such as "size_bonus=2", which replace thresholds and modifiers' amounts on top of everything.
	Set []*dsl.Source
	// Cache, if not nil, saves parsing a file again.
	Cache *Cache
}

// Link stacks the rulesets that refs name. It gives no Ruleset if their files couldn't all be loaded.
// After any other mistake it gives what it could make of them, so that one run can report everything.
func Link(files Files, refs []Ref, options Options) (*Ruleset, dsl.Diagnostics) {
	loaded := load(files, refs, options)
	if loaded.failed {
		return nil, loaded.problems
	}
	l := &linker{loader: loaded, top: newScope(nil), removedParts: map[string]bool{}, out: &Ruleset{
		Sources: loaded.sources, Texts: loaded.texts, Hidden: map[string]bool{}, Removed: map[string]dsl.Span{}, Broken: map[string]bool{},
	}}
	for _, u := range inCanonicalOrder(loaded.units) {
		l.apply(u)
	}
	for _, setting := range options.Set {
		l.set(setting)
	}
	return l.finish(), l.problems
}
