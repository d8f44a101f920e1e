// Package editor is what a text editor needs to know about a rules file: its mistakes, what may be typed at a place,
// what a name means and where it is used. The language server and the workbench both use it.
//
// Open links and checks the file on every keystroke, with unchanged files parsed once. What a name means comes from the checker:
// its references, scopes and inherited parts. Only completion looks at tokens, because the line being typed doesn't parse.
//
// Places are counted in UTF-16 code units, as JavaScript and the Language Server Protocol count them.
package editor

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// A Workspace remembers parsed files from one keystroke to the next. The zero value is ready, and goroutines may share it.
type Workspace struct{ cache link.Cache }

// A Document is one version of a file, analyzed with everything that it loads. Goroutines may share it.
type Document struct {
	folders  folders
	source   *dsl.Source
	parsed   *dsl.File
	linked   *link.Ruleset  // nil if a file is missing
	checked  *check.Checked // empty if linked is nil
	problems dsl.Diagnostics
	inTests  dsl.Diagnostics // the mistakes in the tests of all the ruleset's own files
	uses     func() []use
	reopen   func(edited map[string]string) (*Document, error) // with new texts for some files
}

// Open analyzes a file, whose unsaved text belongs in the loader's Texts. A shipped file is named as in Location.
// A file that another includes is analyzed as part of that one, if it is in the same folder or a few above.
// Under are rulesets to stack the file on, for a house rule that extends nothing.
//
// The error is the context's, or says that the file cannot be read. Mistakes in the file are its Diagnostics.
func (w *Workspace) Open(ctx context.Context, loader interpreter.Loader, file string, under ...string) (*Document, error) {
	recipe := core.Recipe{Files: core.Files(loader.Texts, loader.FS, loader.Disk)}.Stack(under...).Set(loader.Set...)
	recipe.Options.Tests, recipe.Options.Cache = true, &w.cache
	d := &Document{folders: folders{recipe.Files, loader.Texts, &w.cache}}
	d.checked, _ = check.Check(&link.Ruleset{})
	d.reopen = func(edited map[string]string) (*Document, error) {
		changed := loader
		changed.Texts = maps.Collect(maps.All(loader.Texts))
		maps.Copy(changed.Texts, edited)
		return w.Open(ctx, changed, file, under...)
	}
	d.uses = sync.OnceValue(d.findUses)

	name, data, problem := recipe.Files.Bytes(refTo(file), link.Rules)
	if problem != nil {
		return nil, problem
	}
	if d.source, problem = link.Decode(name, data); problem != nil {
		d.source, d.parsed, d.problems = problem.Span.Source, &dsl.File{}, dsl.Diagnostics{problem}
		return d, nil
	}
	recipe.Refs = append(recipe.Refs, refTo(d.folders.outermost(name)))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	d.linked, d.problems = link.Link(recipe.Files, recipe.Refs, recipe.Options)
	if d.linked != nil {
		var more dsl.Diagnostics
		d.checked, more, d.inTests = check.WithTests(d.linked)
		d.problems = slices.Concat(d.problems, more)
		// Spans are compared by their Source, so the linker's copy of the file is the one to use.
		if i := slices.IndexFunc(d.linked.Sources, d.isOwn); i >= 0 {
			d.source = d.linked.Sources[i]
		}
	}
	d.parsed = w.cache.Parse(d.source) // the linker has reported its mistakes
	d.source = d.parsed.Source
	return d, ctx.Err()
}

func (d *Document) isOwn(source *dsl.Source) bool {
	return source != nil && (source == d.source || source.Text == d.source.Text && d.folders.same(source.Name, d.source.Name))
}

// Text is the file as it was analyzed.
func (d *Document) Text() string { return d.source.Text }
