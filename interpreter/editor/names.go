package editor

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// A use is a name at one place, whether it declares, changes or reads something.
type use struct {
	span dsl.Span
	of   *dsl.Head // the declaration as it stands
	// origin is the name where it was first declared, which house rules leave the same.
	origin dsl.Span
}

// findUses lists the names that the document and the house rules declare or change, and all that the checker resolved.
func (d *Document) findUses() (uses []use) {
	if d.linked == nil {
		return nil
	}
	// By the span of a declared name: where it was first declared, and what that has last been replaced by.
	origins, latest := map[dsl.Span]dsl.Span{}, map[dsl.Span]*dsl.Head{}
	origin := func(head *dsl.Head) dsl.Span { return cmp.Or(origins[head.Name.Span], head.Name.Span) }
	add := func(span dsl.Span, of *dsl.Head) { uses = append(uses, use{span, of, origin(of)}) }
	changed := map[dsl.Span]*dsl.Head{}
	for _, change := range d.linked.Changes {
		if change.Old != nil {
			old := change.Old.Header()
			if changed[change.Span] == nil { // any more with this span were removed along with it
				changed[change.Span] = old
			}
			if change.New != nil {
				origins[change.New.Header().Name.Span], latest[origin(old)] = origin(old), change.New.Header()
			}
		}
	}
	for _, file := range d.filesWithChanges() {
		dsl.Walk(file, func(node dsl.Node) bool {
			switch node := node.(type) {
			case *dsl.Test, *dsl.Ruleset, *dsl.Extends, *dsl.Include, *dsl.Row, *dsl.TacticLine, *dsl.Choose, dsl.Expr:
				return false
			case *dsl.Param:
				add(node.Name.Span, &dsl.Head{Span: node.Span, Keyword: "parameter", Name: node.Name})
			case dsl.Decl:
				add(node.Header().Name.Span, cmp.Or(changed[node.Where()], node.Header()))
			}
			return true
		})
	}
	for _, reference := range d.checked.References() {
		add(reference.Span, reference.To)
	}
	for i, u := range uses {
		uses[i].of = cmp.Or(latest[u.origin], u.of)
	}
	return slices.DeleteFunc(uses, func(u use) bool { return u.span.Source == nil || u.origin.Source == nil })
}

// filesWithChanges are the document and the files that replace, amend or remove something.
func (d *Document) filesWithChanges() []*dsl.File {
	files, seen := []*dsl.File{d.parsed}, map[*dsl.Source]bool{d.source: true, nil: true}
	for _, change := range d.linked.Changes {
		if source := change.Span.Source; change.Verb != link.Declares && !seen[source] && slices.Contains(d.linked.Sources, source) {
			files, seen[source] = append(files, d.folders.cache.Parse(source)), true
		}
	}
	return files
}

// usesAt gives what the name at an offset means. A name in a family or a modifier may mean several things.
func (d *Document) usesAt(offset int) (found []use) {
	at := bytesIn(d.source.Text, offset)
	for _, u := range d.uses() {
		if u.span.Source == d.source && u.span.Start <= at && at <= u.span.End {
			found = append(found, u)
		}
	}
	// The checker's reading comes last, and is the one to prefer where a part replaces a family's.
	slices.Reverse(found)
	return found
}

// Definition gives where the name at an offset is declared and, if it was replaced, where that last happened.
// On the path after extends or include, it gives the start of that file.
func (d *Document) Definition(offset int) []Location {
	at := bytesIn(d.source.Text, offset)
	var spans []dsl.Span
	for _, name := range d.loads() {
		if name.Start <= at && at <= name.End {
			if source, problem := d.folders.Open(link.Ref{Name: name.Text, Span: name.Span}, link.Rules); problem == nil {
				spans = append(spans, source.Span(0, 0))
			}
		}
	}
	for _, u := range d.usesAt(offset) {
		spans = append(spans, u.origin)
		if now := u.of.Name.Span; now != u.span && slices.Contains(d.linked.Sources, now.Source) {
			spans = append(spans, now)
		}
	}
	return locations(spans)
}

// References gives every place that names what the name at an offset does, in the rules and their own tests.
func (d *Document) References(offset int, withDeclaration bool) []Location {
	origins := map[dsl.Span]bool{}
	var spans []dsl.Span
	for _, u := range d.usesAt(offset) {
		origins[u.origin] = true
		if withDeclaration {
			spans = append(spans, u.origin)
		}
	}
	for _, u := range d.uses() {
		if origins[u.origin] && !origins[u.span] {
			spans = append(spans, u.span)
		}
	}
	return locations(spans)
}

// inOrder sorts spans by file and place, and drops repeats.
func inOrder(spans []dsl.Span) []dsl.Span {
	slices.SortStableFunc(spans, dsl.Span.Compare)
	return slices.Compact(spans)
}

func locations(spans []dsl.Span) []Location {
	list := []Location{}
	for _, span := range inOrder(spans) {
		list = append(list, locate(span))
	}
	return list
}
