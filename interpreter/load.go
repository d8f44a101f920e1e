package interpreter

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Loader says where files come from. Shipped rulesets and encounters can always be named.
// The zero value reaches nothing else, and with Texts alone it suits rules that aren't trusted.
type Loader struct {
	// Texts are files by their paths. They win over FS and Disk.
	Texts map[string]string
	// FS, if set, holds the other files.
	FS fs.FS
	// Disk lets paths reach the computer's own files, when there is no FS.
	Disk bool
	// Set gives thresholds or modifiers other values on top of everything, each as in "size_bonus=2".
	Set []string
	// Cache, if set, is where compiled rules are looked for and kept.
	Cache *Cache
	// AsSaved has a saved fight go on under its own copies of its rules files, even where the files have been edited since.
	AsSaved bool
}

// recipe returns what Load would load from.
func (l Loader) recipe(names ...string) core.Recipe {
	recipe := core.Recipe{Files: core.Files(l.Texts, l.FS, l.Disk)}
	if l.Cache != nil {
		recipe.Options.Cache = &l.Cache.parsed
	}
	return recipe.Stack(names...).Set(l.Set...)
}

// Load compiles a ruleset, by a shipped name or a path, with any house rules stacked on it.
// Its error is dsl.Diagnostics, with every mistake that was found.
func (l Loader) Load(names ...string) (*Ruleset, error) { return load(l.recipe(names...), l.Cache) }

// Check returns every mistake in a ruleset and its own tests or, if there is none, every warning.
// It also returns the files that the ruleset is made of, if they could all be read.
func (l Loader) Check(names ...string) (files []string, problems dsl.Diagnostics) {
	linked, problems := l.recipe(names...).Check()
	if linked != nil {
		for _, source := range linked.Sources {
			files = append(files, source.Name)
		}
	}
	return files, problems
}

func load(recipe core.Recipe, cache *Cache) (*Ruleset, error) {
	if len(recipe.Refs) == 0 {
		return nil, dsl.Problems(fmt.Errorf("no ruleset was named"))
	}
	var stack []string
	for _, ref := range recipe.Refs {
		if name := recipe.Files.Portable(ref); !slices.Contains(stack, name) {
			stack = append(stack, name)
		}
	}
	if known := cache.find(recipe, stack); known != nil {
		return known, nil
	}
	loaded, err := recipe.Load()
	if err != nil {
		return nil, err
	}
	if cache != nil {
		loaded.Plays = &cache.plays
	}
	sources := slices.Concat(loaded.Linked.Sources, recipe.Options.Set)
	r := &Ruleset{core: loaded, stack: stack, fingerprint: sync.OnceValue(func() string { return fingerprintOf(sources) }), cache: cache}
	r.rulesetView = inside.Expose(&r.core)
	cache.add(r)
	return r, nil
}

// Open reads an encounter, by a shipped name or a path, and loads its rules with any more stacked on top.
// Sheets add a combatant for each character sheet; with those, the encounter's name may be empty.
func (l Loader) Open(name string, moreRules []string, sheets ...string) (*Encounter, error) {
	each, err := l.OpenEach(name, moreRules, nil, sheets...)
	if err != nil {
		return nil, err
	}
	return each[0], nil
}

// OpenEach is Open for a comparison. It gives the encounter under its own rules, and then with each house rule stacked
// alone. The file, Set and Encounter.With may give what only some of those have, and the others go without it.
func (l Loader) OpenEach(name string, moreRules, houseRules []string, sheets ...string) ([]*Encounter, error) {
	recipe := l.recipe(moreRules...)
	described, problems := &encounter.Encounter{}, dsl.Diagnostics(nil)
	if name != "" {
		source, problem := recipe.Files.Open(link.Ref{Name: name}, link.Encounter)
		if problem != nil {
			return nil, dsl.Diagnostics{problem}
		}
		if described, problems = encounter.Read(source); described == nil {
			return nil, problems.Err()
		}
	}
	for _, sheet := range sheets {
		described.AddSheet(sheet)
	}
	var problem *dsl.Diagnostic
	if recipe.Refs, problem = described.Stack(recipe.Refs...); problem != nil {
		return nil, append(problems, problem).Err()
	}
	each, err := l.openUnderEach(recipe, described, houseRules)
	if err := slices.Concat(problems, dsl.Problems(err)).Err(); err != nil {
		return nil, err
	}
	return each, nil
}

func (l Loader) openUnderEach(recipe core.Recipe, described *encounter.Encounter, houseRules []string) (each []*Encounter, err error) {
	recipe.Options.Set = nil
	recipes := []core.Recipe{recipe}
	for _, name := range houseRules {
		recipes = append(recipes, recipe.Stack(name))
	}
	var unset []*core.Ruleset // each variant without the settings, to tell which of them declare a setting's name
	for i := 0; len(houseRules) > 0 && i < len(recipes); i++ {
		ruleset, err := load(recipes[i], l.Cache)
		if err != nil {
			return nil, err
		}
		unset, described.Alternatives = append(unset, ruleset.core), append(described.Alternatives, ruleset.core.Checked)
	}
	for i, recipe := range recipes {
		own := *described
		for _, setting := range l.Set {
			if unset != nil && unset[i].Lacks(setting, unset) {
				own.Omitted = append(own.Omitted, setting)
			} else {
				recipe = recipe.Set(setting)
			}
		}
		ruleset, err := load(recipe, l.Cache)
		if err != nil {
			return nil, err
		}
		staged, err := ruleset.newEncounter(&own)
		if err != nil {
			return nil, err
		}
		each = append(each, staged)
	}
	return each, nil
}

// A Ruleset is compiled rules. It never changes, and goroutines may share it.
type Ruleset struct {
	rulesetView
	core        *core.Ruleset
	stack       []string // its names, as a saved fight keeps them
	missing     []string
	fingerprint func() string
	cache       *Cache
}

// Title is the ruleset's own, or else the name of its file.
func (r *Ruleset) Title() string { return r.core.Program.Title }

// Names are what the ruleset was loaded by, base first: shipped names, and paths that hold in any folder.
func (r *Ruleset) Names() []string { return slices.Clone(r.stack) }

// InRounds reports whether everybody declares and acts at once, rather than in turns.
func (r *Ruleset) InRounds() bool { return r.core.Program.Play.Rounds }

// Warnings point out what can have no effect.
func (r *Ruleset) Warnings() dsl.Diagnostics { return r.core.Checked.Warnings() }

// Fingerprint changes when the text of the rules does. It notices edits, and is no defense against forgery.
func (r *Ruleset) Fingerprint() string { return r.fingerprint() }

func fingerprintOf(sources []*dsl.Source) string {
	hash := fnv.New128a()
	for _, source := range sources {
		fmt.Fprintf(hash, "%d:%s", len(source.Text), source.Text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Stack loads the ruleset's files again, with any more house rules on top.
func (r *Ruleset) Stack(names ...string) (*Ruleset, error) {
	return load(r.core.Recipe.Stack(names...), r.cache)
}

// StackText is Stack for a house rule that is given as text, under a name for its mistakes to cite.
func (r *Ruleset) StackText(name, text string) (*Ruleset, error) {
	recipe := r.core.Recipe.Stack(name)
	recipe.Files = core.Overlay(map[string]string{name: text}, recipe.Files)
	return load(recipe, nil)
}

// Set loads the ruleset's files again, with settings as for Loader.Set.
func (r *Ruleset) Set(settings ...string) (*Ruleset, error) {
	return load(r.core.Recipe.Set(settings...), r.cache)
}

// code returns the compiled rules for a fight of n. Explanations cost more than unrolling would save, so only quiet code is compiled
// for a size.
func (r *Ruleset) code(options Options, n int) *compile.Code {
	return r.codeIn(compile.Mode{Answers: true, Explain: !options.Quiet}, n)
}

func (r *Ruleset) codeIn(mode compile.Mode, n int) *compile.Code {
	if mode.Explain {
		return r.core.Rules.Code(mode)
	}
	return r.core.Rules.Sized(mode, n)
}

func parseValue(text string, t program.Type) (int64, error) {
	e, problem := encounter.ParseValue("the answer", core.CallerText("answer", text), t)
	if problem != nil {
		return 0, problem
	}
	return e.Value, nil
}
