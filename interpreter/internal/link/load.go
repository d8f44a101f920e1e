package link

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// A unit is a ruleset or a house rule: one file together with the files that it includes.
type unit struct {
	name     string
	ref      Ref // how it was first named
	title    string
	decls    []dsl.Decl
	tests    []*dsl.Test
	broken   []*dsl.Head
	included map[string]bool

	bases    []*unit
	sees     map[*unit]bool // itself and its bases, transitively
	root     *unit          // the one ruleset under it all
	depth    int            // the length of the longest chain of bases
	index    int            // in file order, base first
	extended bool           // another file names it in an extends
	own      bool           // the user named it and nothing extends it, so its warnings and tests are the ones to show
}

// A loader reads and parses the files, and builds the graph of units.
type loader struct {
	files    Files
	options  Options
	units    []*unit
	unitOf   map[*dsl.Source]*unit
	sources  []*dsl.Source
	paths    map[*dsl.Source]string // of the user's files, in the form that means the same in any folder
	texts    map[string]string      // by those paths
	problems dsl.Diagnostics
	failed   bool // a file could not be loaded, so linking would only give spurious errors

	byIdentity   map[string]*unit
	loading      []fileID // the files being read, outermost first
	count, bytes int      // of the files read
	prefetched   int      // bytes
}

// A fileID is a file's name, with the identity that all its paths share.
type fileID struct{ identity, name string }

func load(files Files, refs []Ref, options Options) *loader {
	options.Cache = cmp.Or(options.Cache, new(Cache))
	l := &loader{files: files, options: options, unitOf: map[*dsl.Source]*unit{}, byIdentity: map[string]*unit{}}
	l.paths, l.texts = map[*dsl.Source]string{}, map[string]string{}
	if len(refs) == 0 {
		l.fail(dsl.Errorf(dsl.Span{}, "no ruleset is named"))
	}
	var stack []*unit
	for _, ref := range refs {
		if u := l.unit(ref, stack); u != nil && !slices.Contains(stack, u) {
			if len(stack) > 0 && u.root != stack[0].root {
				l.differentBases(ref, u, stack[0])
			}
			stack = append(stack, u)
		}
	}
	for _, u := range stack {
		u.own = !u.extended && (u != u.root || len(l.units) == 1)
	}
	return l
}

func (l *loader) fail(problem *dsl.Diagnostic) {
	l.problems, l.failed = append(l.problems, problem), true
}

// unit loads a file once. If it extends nothing and has no "play", its bases are the units stacked before it.
func (l *loader) unit(ref Ref, stacked []*unit) *unit {
	file, ok := l.locate(ref)
	if !ok {
		return nil
	}
	if known := l.byIdentity[file.identity]; known != nil {
		return known
	}
	u := &unit{name: file.name, ref: ref, included: map[string]bool{}}
	u.sees = map[*unit]bool{u: true}
	l.byIdentity[file.identity] = u
	l.read(u, ref, file, false)
	if len(u.bases) == 0 && !slices.ContainsFunc(u.decls, is[*dsl.Play]) {
		for _, base := range stacked {
			u.buildOn(base)
		}
	}
	u.root, u.index = cmp.Or(u.root, u), len(l.units)
	l.units = append(l.units, u)
	return u
}

func is[T dsl.Decl](decl dsl.Decl) bool {
	_, ok := decl.(T)
	return ok
}

func (u *unit) buildOn(base *unit) {
	if !slices.Contains(u.bases, base) {
		u.bases = append(u.bases, base)
	}
	if !u.sees[base] {
		maps.Copy(u.sees, base.sees)
	}
	u.root, u.depth = cmp.Or(u.root, base.root), max(u.depth, base.depth+1)
}

// locate resolves ref, and refuses a file that would close a cycle or pass the limit on depth.
func (l *loader) locate(ref Ref) (fileID, bool) {
	name := Rules.resolve(ref)
	file := fileID{l.files.identity(name), name}
	if start := slices.IndexFunc(l.loading, func(open fileID) bool { return open.identity == file.identity }); start >= 0 {
		var names []string
		for _, open := range l.loading[start:] {
			names = append(names, open.name)
		}
		l.fail(dsl.Errorf(ref.Span, "these files load each other in a circle: %s, then %s again", strings.Join(names, ", then "), name).
			WithHint("take out one extends or include"))
		return file, false
	}
	if len(l.loading) >= limits.Nesting {
		l.fail(dsl.Errorf(ref.Span, "files load files too deeply: the limit is %d", limits.Nesting))
		return file, false
	}
	return file, true
}

func (l *loader) parse(ref Ref) (parsed, bool) {
	if l.count > limits.Files || l.bytes > limits.TotalBytes {
		return parsed{}, false // the limit has been reported
	}
	if l.count++; l.count > limits.Files {
		l.fail(dsl.Errorf(ref.Span, "these rules load too many files: the limit is %d", limits.Files))
		return parsed{}, false
	}
	source, problem := l.files.Open(ref, Rules)
	if problem != nil {
		l.fail(problem)
		return parsed{}, false
	}
	if l.bytes += len(source.Text); l.bytes > limits.TotalBytes {
		l.fail(dsl.Errorf(ref.Span, "these rules are too large together: the limit is %d MiB", limits.TotalBytes>>20))
		return parsed{}, false
	}
	result := l.options.Cache.entry(source)()
	l.problems = append(l.problems, result.problems...)
	return result, true
}

// read adds a file, and those that it includes, to a unit.
func (l *loader) read(u *unit, ref Ref, file fileID, onlyTests bool) {
	result, ok := l.parse(ref)
	if !ok {
		return
	}
	l.notePath(ref, result.source)
	if l.unitOf[result.source] == nil {
		l.unitOf[result.source], l.sources = u, append(l.sources, result.source)
	}
	u.broken = append(u.broken, result.file.Broken...)
	for _, head := range result.file.Broken {
		l.failed = l.failed || head.Keyword == "extends" || head.Keyword == "include"
	}
	// A file with errors and no declarations, such as one over the size limit, counts as not loaded.
	l.failed = l.failed || len(result.file.Decls)+len(result.file.Broken) == 0 && result.problems.Err() != nil

	l.prefetch(result.file)
	l.loading = append(l.loading, file)
	var title dsl.Decl
	for _, decl := range result.file.Decls {
		head := decl.Header()
		named := Ref{head.Name.Text, head.Name.Span}
		switch {
		case is[*dsl.Test](decl):
			u.tests = append(u.tests, decl.(*dsl.Test))
		case is[*dsl.Include](decl):
			l.include(u, named, onlyTests)
		case onlyTests:
			l.problems = append(l.problems, dsl.Errorf(head.Span, `a file in a folder named "tests" may hold only tests`).
				WithHint("such a file is read only when tests are run, so move this %s out of the folder", head.Keyword))
		case is[*dsl.Extends](decl):
			l.extend(u, named)
		case is[*dsl.Ruleset](decl) && title != nil:
			l.problems = append(l.problems, dsl.Errorf(head.Span, "this file already has a title").WithNote(title.Where(), "the first is here"))
		case is[*dsl.Ruleset](decl):
			title = decl
		default:
			u.decls = append(u.decls, decl)
		}
	}
	if title != nil { // set last, so that a file's own title wins over those of the files it includes
		u.title = title.Header().Name.Text
	}
	l.loading = l.loading[:len(l.loading)-1]
}

// inTests reports whether a path goes through a folder named tests. Only the path as written counts,
// so that rules work the same wherever their folder is kept.
func inTests(written string) bool {
	return slices.Contains(strings.Split(path.Dir(slashed(written)), "/"), "tests")
}

// prefetch has a second goroutine parse the files that file includes into the cache, from the last to the first,
// until it meets the loader. Files are still read on the loader's goroutine only.
func (l *loader) prefetch(file *dsl.File) {
	if _, shipped := Shipped(file.Source.Name); shipped && !l.options.Tests {
		return // they are preparsed
	}
	const leastCost = limits.TotalBytes / limits.Files // so that one budget bounds both the bytes and the files
	var jobs []func() parsed
	for _, decl := range slices.Backward(file.Decls) {
		name := decl.Header().Name
		if !is[*dsl.Include](decl) || inTests(name.Text) && !l.options.Tests || l.prefetched > limits.TotalBytes {
			continue
		}
		l.prefetched += leastCost
		if source, problem := l.files.Open(Ref{name.Text, name.Span}, Rules); problem == nil {
			jobs, l.prefetched = append(jobs, l.options.Cache.entry(source)), l.prefetched+len(source.Text)
		}
	}
	if len(jobs) > 1 {
		go func() {
			for _, parse := range jobs {
				parse()
			}
		}()
	}
}

func (l *loader) include(u *unit, ref Ref, onlyTests bool) {
	onlyTests = onlyTests || inTests(ref.Name)
	if onlyTests && !l.options.Tests {
		return
	}
	if file, ok := l.locate(ref); ok && !u.included[file.identity] {
		u.included[file.identity] = true
		l.read(u, ref, file, onlyTests)
	}
}

func (l *loader) extend(u *unit, ref Ref) {
	base := l.unit(ref, nil)
	if base == nil {
		return
	}
	if u.root != nil && u.root != base.root {
		l.differentBases(ref, base, u.bases[0])
	}
	base.extended = true
	u.buildOn(base)
}

func (l *loader) differentBases(ref Ref, u, earlier *unit) {
	if l.failed {
		return
	}
	describe := func(u *unit) string {
		if u.root == u {
			return u.ref.Name + " is a ruleset of its own"
		}
		return u.ref.Name + " extends " + u.root.label()
	}
	l.fail(dsl.Errorf(ref.Span, "these rules cannot be stacked: %s, and %s", describe(u), describe(earlier)).
		WithHint("house rules stack only when they all extend one ruleset, here %s", earlier.root.label()))
}

// label names a unit for a reader: a shipped one by its name, and any other by its path.
func (u *unit) label() string {
	if inner, ok := Shipped(u.name); ok {
		system, _, _ := strings.Cut(inner, "/")
		if name := strings.TrimSuffix(path.Base(inner), ".rules"); name != system {
			return system + "/" + name
		}
		return system
	}
	return u.name
}

// inCanonicalOrder sorts units after their bases, and otherwise by name, so that the order in which house rules are listed changes nothing.
func inCanonicalOrder(units []*unit) []*unit {
	return slices.SortedStableFunc(slices.Values(units), func(a, b *unit) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(path.Base(a.name), path.Base(b.name)), cmp.Compare(a.name, b.name))
	})
}
