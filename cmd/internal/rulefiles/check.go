package rulefiles

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/rulesets"
)

// A Result is what was found in a named file, and in all that it loads.
type Result struct {
	Name     string
	Problems dsl.Diagnostics
}

// Check checks each ruleset, house rule or encounter on its own. A fragment is checked as part of a named file that
// includes it or, failing that, on top of the rules named before it.
func Check(names []string, settings []string) []Result {
	c := checker{interpreter.Loader{Disk: true, Set: settings}, map[string]bool{}}
	results, fragment := make([]Result, len(names)), make([]bool, len(names))
	for i, name := range names {
		switch {
		case IsEncounter(name):
			results[i] = Result{name, c.encounter(name)}
		case isFragment(name):
			fragment[i] = true
		default:
			results[i] = Result{name, c.rules(name)}
		}
	}
	var stack []string
	for i, name := range names {
		switch {
		case IsEncounter(name):
		case !fragment[i]:
			stack = []string{name}
		case !c.loaded[absolute(name)]:
			stack = append(stack, name)
			results[i] = Result{name, c.rules(stack...)}
		}
	}
	return slices.DeleteFunc(results, func(r Result) bool { return r.Name == "" })
}

// IsEncounter reports whether a name stands for an encounter, rather than for rules.
func IsEncounter(name string) bool {
	entry, _ := Shipped(name)
	return entry.Kind == rulesets.Encounter || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// Shipped finds the shipped file that has a name.
func Shipped(name string) (rulesets.Entry, bool) {
	for _, entry := range rulesets.Catalog() {
		if dsl.Fold(entry.Name) == dsl.Fold(strings.ReplaceAll(name, `\`, "/")) {
			return entry, true
		}
	}
	return rulesets.Entry{}, false
}

func isFragment(name string) bool {
	source, _, err := read(name)
	if err != nil {
		return false // it is shipped, or loading it will say what is wrong
	}
	file, _ := dsl.Parse(source)
	heads := file.Broken
	for _, decl := range file.Decls {
		heads = append(heads, decl.Header())
	}
	return !slices.ContainsFunc(heads, func(head *dsl.Head) bool { return head.Keyword == "extends" || head.Keyword == "play" })
}

type checker struct {
	loader interpreter.Loader
	loaded map[string]bool // the absolute paths of the files that have been checked
}

func absolute(path string) string {
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}

func (c checker) rules(stack ...string) dsl.Diagnostics {
	files, problems := c.loader.Check(stack...)
	for _, file := range files {
		c.loaded[absolute(file)] = true
	}
	return problems
}

func (c checker) encounter(name string) dsl.Diagnostics {
	encounter, err := c.loader.Open(name, nil)
	if err == nil {
		_, err = encounter.Start(interpreter.Options{Quiet: true})
	}
	if err != nil {
		return dsl.Problems(err)
	}
	return encounter.Warnings()
}
