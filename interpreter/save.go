package interpreter

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/saved"
)

// Save gives the fight as JSON, for ReadSave. It has everything but the fight's Options and what could be undone,
// with a copy of each of its rules files that isn't shipped.
func (f *Fight) Save() []byte { return f.SaveWith(SaveOptions{}) }

// SaveOptions adjust what Fight.SaveWith writes.
type SaveOptions struct {
	// Folder is where on the disk the save will be. If the two are moved together, it will find its rules again.
	Folder string
	// Bare leaves out the copies of the rules files, for a host that keeps many saves of one fight.
	Bare bool
}

// SaveWith is Save with options.
func (f *Fight) SaveWith(options SaveOptions) []byte {
	s, _ := savedForm(f) // it is better to keep a bound stat's earlier values than to lose the fight
	if options.Bare {
		s.Rules.Files = nil
	} else if options.Folder != "" && len(s.Rules.Files) > 0 {
		s.Rules.Folder = fullPath(f.ruleset.core.Recipe.Files, options.Folder)
	}
	return s.Bytes()
}

// fullPath is empty unless files are on a disk.
func fullPath(files link.Files, folder string) string {
	if files.Identify == nil {
		return ""
	}
	return filepath.ToSlash(files.Identify(folder))
}

func savedForm(f *Fight) (*saved.Fight, error) {
	g, err := f.game, error(nil)
	if f.bound.asks != nil {
		g, err = f.bound.copyGame()
	}
	s := saved.Describe(g)
	play := s.Rules.Play
	s.Rules = f.ruleset.saved()
	s.Rules.Play = play
	if p := f.paused; p != nil {
		step, _ := json.Marshal(p.Command) // it is plain data
		s.Paused = &saved.Pause{Step: step, Answers: append([]string{}, p.Answers...), Question: p.question.saved()}
	}
	return s, err
}

func (r *Ruleset) saved() saved.Rules {
	rules := saved.Rules{Stack: r.stack, Fingerprint: r.Fingerprint(), Files: r.core.Linked.Texts}
	for _, setting := range r.core.Recipe.Options.Set {
		rules.Set = append(rules.Set, setting.Text)
	}
	return rules
}

func (q Question) saved() saved.Question { return saved.Question{Who: q.Who, For: q.For, Dice: q.Dice} }

// A Save is a saved fight that has been read. It never changes, and may be resumed any number of times.
type Save struct {
	name string
	file *saved.File
}

// ReadSave reads what Fight.Save gave. Its mistakes cite name, and if that is its path, its rules are looked for from there.
func ReadSave(name string, data []byte) (*Save, error) {
	file, problem := saved.Read(name, data)
	if problem != nil {
		return nil, problem
	}
	return &Save{name, file}, nil
}

// Rules gives the names of the rules that the fight was under, and their settings. A path on disk is a full one.
func (s *Save) Rules() (names, settings []string) {
	return slices.Clone(s.file.Rules.Stack), slices.Clone(s.file.Rules.Set)
}

// Fingerprint is that of the rules that the fight was under. If a Ruleset's differs, they have been edited since.
func (s *Save) Fingerprint() string { return s.file.Rules.Fingerprint }

// RulesOf loads the rules that a save names, with any more on top. It looks for each file from the save's own folder,
// then where it was, and failing both uses the save's copy. One of moreRules takes the place of a missing file of its name.
func (l Loader) RulesOf(s *Save, moreRules ...string) (*Ruleset, error) {
	return l.loadSaved(s.file.Rules, fullPath(l.recipe().Files, filepath.Dir(s.name)), moreRules)
}

// Reread loads a ruleset's files as they are now, with any more on top. A file that is gone keeps the text that it had.
func (l Loader) Reread(r *Ruleset, moreRules ...string) (*Ruleset, error) {
	return l.loadSaved(r.saved(), "", moreRules)
}

func (l Loader) loadSaved(rules saved.Rules, folder string, moreRules []string) (*Ruleset, error) {
	l.Set = slices.Concat(rules.Set, l.Set)
	files := l.recipe().Files
	found := rules.Locate(files, folder, moreRules)
	recipe := l.recipe(found.Stack...)
	recipe.Files = files.Or(link.Memory(found.Copies))
	if l.AsSaved {
		recipe.Files = core.Overlay(found.Copies, recipe.Files)
	}
	loaded, err := load(recipe, l.Cache)
	if err != nil {
		return nil, err
	}
	loaded = loaded.withRecipe(recipe)
	loaded.missing = slices.DeleteFunc(slices.Sorted(maps.Keys(loaded.core.Linked.Texts)), files.Has)
	return loaded, nil
}

// Missing lists the files that RulesOf or Reread could not find, and so read from their copies.
func (r *Ruleset) Missing() []string { return slices.Clone(r.missing) }

// Without loads the ruleset again without one of its house rules, which goes by its shipped name or its file's name.
// What that house rule extends stays.
func (r *Ruleset) Without(name string) (*Ruleset, error) {
	stem := func(name string) string {
		return dsl.Fold(strings.TrimSuffix(path.Base(filepath.ToSlash(name)), ".rules"))
	}
	recipe := r.core.Recipe
	recipe.Files = recipe.Files.Or(link.Memory(r.core.Linked.Texts))
	at := slices.Index(r.stack, recipe.Files.Portable(link.Ref{Name: name}))
	if at < 0 {
		at = slices.IndexFunc(r.stack, func(known string) bool { return stem(known) == stem(name) })
	}
	if at < 0 {
		return nil, dsl.Errorf(dsl.Span{}, "%q is not among these rules", name).WithHint("they are %s", strings.Join(r.stack, ", "))
	}
	bases := recipe.Files.Extended(link.Ref{Name: r.stack[at]})
	if at == 0 && len(bases) == 0 {
		return nil, fmt.Errorf("%s is the ruleset itself: only a house rule can be left out", name)
	}
	recipe.Refs = nil
	return load(recipe.Stack(slices.Concat(r.stack[:at], bases, r.stack[at+1:])...), r.cache)
}
