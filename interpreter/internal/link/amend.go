package link

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

func (l *linker) amend(key string, amend *dsl.Amend) {
	e := l.target(l.top, key, amend)
	if e == nil || e.recordEdit(l.unit, Amends, amend) == nil {
		return
	}
	parts, at := e.open(), len(l.out.Changes)
	l.record(l.top, Amends, amend, e.whole(), nil)
	l.copied += len(parts.entries) * (1 + len(amend.Parts))
	parts.added = 0
	l.change(parts, appendParts(nil, amend.Parts))
	l.out.Changes[at].New = e.whole()
}

// partsOf returns a declaration's parts, or nil if it cannot be amended.
func partsOf(decl dsl.Decl) []dsl.Decl {
	parts := []dsl.Decl{}
	switch decl := decl.(type) {
	case *dsl.Maneuver:
		return appendParts(parts, decl.Parts)
	case *dsl.Tactic:
		return appendParts(parts, decl.Lines)
	case *dsl.Enum:
		return appendParts(parts, decl.Members)
	case *dsl.Table:
		return appendParts(parts, decl.Rows)
	case *dsl.Relation:
		return appendParts(appendParts(parts, decl.Fields), decl.While)
	}
	return nil
}

func appendParts[T dsl.Decl](parts []dsl.Decl, more []T) []dsl.Decl {
	for _, part := range more {
		parts = append(parts, part)
	}
	return parts
}

// only returns the parts of one type.
func only[T dsl.Decl](parts []dsl.Decl) []T {
	var found []T
	for _, part := range parts {
		if part, ok := part.(T); ok {
			found = append(found, part)
		}
	}
	return found
}

func withParts(decl dsl.Decl, parts []dsl.Decl) dsl.Decl {
	decl = shallow(decl)
	switch decl := decl.(type) {
	case *dsl.Maneuver:
		decl.Parts = only[dsl.Part](parts)
	case *dsl.Tactic:
		decl.Lines = only[dsl.Line](parts)
	case *dsl.Enum:
		decl.Members = only[*dsl.Member](parts)
	case *dsl.Table:
		decl.Rows = only[*dsl.Row](parts)
	case *dsl.Relation:
		decl.Fields, decl.While = only[*dsl.Field](parts), only[*dsl.While](parts)
	}
	return decl
}

// open returns the scope of the entry's parts, and creates it on first use. The parts count as declared by whoever last wrote the whole.
func (e *entry) open() *scope {
	if e.parts != nil {
		return e.parts
	}
	var authors []*unit
	for _, done := range e.edits {
		if done.verb != Amends {
			authors = done.by
		}
	}
	e.parts = newScope(e)
	for _, part := range partsOf(e.decl) {
		opened := &entry{
			decl: part, by: authors[0], edits: []*edit{{Declares, part, slices.Clone(authors)}},
			inherited: is[*dsl.Replace](part) || is[*dsl.Remove](part), removed: is[*dsl.Remove](part),
		}
		e.parts.entries = append(e.parts.entries, opened)
		key := keyOf(kindOf(part), nameOf(part))
		if isLine(part) {
			e.parts.lines[key] = append(e.parts.lines[key], opened)
		} else {
			e.parts.byKey[key] = opened
		}
	}
	return e.parts
}

// whole returns the declaration with its amendments applied.
func (e *entry) whole() dsl.Decl {
	if e.parts == nil {
		return e.decl
	}
	var parts []dsl.Decl
	for _, part := range e.parts.entries {
		if !part.removed || part.inherited {
			parts = append(parts, part.decl)
		}
	}
	return withParts(e.decl, parts)
}

// mayInherit reports whether a part that the scope lacks could be a family's.
func (s *scope) mayInherit() bool {
	if s.owner == nil {
		return false
	}
	maneuver, ok := s.owner.decl.(*dsl.Maneuver)
	return ok && len(maneuver.Families) > 0
}

// place inserts a new entry into a scope, at its default position or where its "before" says.
func (l *linker) place(s *scope, e *entry) {
	at := len(s.entries)
	if s.owner != nil {
		at = s.defaultIndex(e.decl)
		s.added++
		l.copied += s.added
	}
	s.entries = slices.Insert(s.entries, at, e)
	l.move(s, e, e.decl.Header().Before)
}

// defaultIndex is where an amend puts a part that has no "before": early enough that the existing outcomes don't shut it out.
func (s *scope) defaultIndex(part dsl.Decl) int {
	first := func(matches func(dsl.Decl) bool) int {
		if at := slices.IndexFunc(s.entries, func(e *entry) bool { return !e.removed && !e.inherited && matches(e.decl) }); at >= 0 {
			return at
		}
		return len(s.entries)
	}
	isLast := func(part dsl.Decl) bool { return is[*dsl.Outcome](part) && part.(*dsl.Outcome).When == nil }
	switch part.(type) {
	case *dsl.TacticLine, *dsl.Choose:
		return s.added
	case *dsl.Outcome:
		if !isLast(part) {
			return first(isLast)
		}
	case *dsl.Let, *dsl.Score:
		return first(is[*dsl.Outcome])
	case *dsl.Option, *dsl.Requires, *dsl.Phase, *dsl.Cost, *dsl.Free: // after those of its kind, since their order counts
		at := first(is[*dsl.Outcome])
		for i := at; i < len(s.entries); i++ {
			if kindOf(s.entries[i].decl) == kindOf(part) {
				at = i + 1
			}
		}
		return at
	}
	return len(s.entries)
}

// move applies a part's "before". One that may name an inherited part is left for the checker.
func (l *linker) move(s *scope, e *entry, before dsl.Name) {
	if before.Text == "" || s.owner == nil || e.inherited {
		return
	}
	at := slices.IndexFunc(s.entries, func(other *entry) bool {
		return other != e && !other.inherited && nameOf(other.decl) == before.Text && other.knownTo(l.unit) &&
			(!other.removed || len(other.removals) > 0 && !other.lastRemoval().seenBy(l.unit))
	})
	if at < 0 && s.mayInherit() {
		return
	}
	e.decl = shallow(e.decl)
	e.decl.Header().Before = dsl.Name{}
	if at < 0 {
		problem := dsl.Errorf(before.Span, "%s has no %q to go before", l.describe(s), before.Text)
		l.suggest(problem, s, before.Text)
		l.report(problem)
		return
	}
	anchor := s.entries[at]
	s.entries = slices.DeleteFunc(s.entries, func(other *entry) bool { return other == e })
	s.entries = slices.Insert(s.entries, slices.Index(s.entries, anchor), e)
}

// suggest hints at a near miss or, among a few parts, at all of them.
func (l *linker) suggest(problem *dsl.Diagnostic, s *scope, name string) {
	const fewParts = 20
	if l.hints++; l.hints > limits.Diagnostics {
		return
	}
	names := s.names(l.unit)
	if s.owner != nil && len(names) > 0 && len(names) <= fewParts {
		problem.WithHint("it has: %s", strings.Join(slices.Compact(names), "; "))
	}
	problem.WithSuggestion(name, names)
}

// isLine reports whether a part is a line of a tactic or a "while". Unlike other parts, several of those may have one name.
func isLine(part dsl.Decl) bool {
	return is[*dsl.While](part) || is[*dsl.TacticLine](part) || is[*dsl.Choose](part)
}

// changeLines adds a line, or replaces or removes the lines of that name that the unit can see. Lines from unrelated units stay.
func (l *linker) changeLines(s *scope, key string, decl dsl.Decl) {
	if isLine(decl) {
		l.addLine(s, key, decl)
		return
	}
	var known []*entry
	for _, e := range s.lines[key] {
		if e.knownTo(l.unit) && (!e.removed || e.conflict != nil || !e.lastRemoval().seenBy(l.unit)) {
			known = append(known, e)
		}
	}
	replace, replaces := decl.(*dsl.Replace)
	switch {
	case len(known) == 0:
		l.unknown(s, decl)
	case !replaces:
		for _, e := range known {
			l.removeEntry(s, e, decl)
		}
	case len(known) > 1 && !is[*dsl.While](known[0].decl):
		l.report(dsl.Errorf(replace.Span, "%s has %d lines for %q, so it isn't clear which to replace", l.describe(s), len(known), nameOf(decl)).
			WithHint(`write "remove %s", and then the lines that you want`, nameOf(decl)))
	default: // several while lines are one condition
		old := known[0].decl
		for _, e := range known[1:] {
			both := *old.(*dsl.While)
			both.Cond = &dsl.Binary{Span: both.Span, Op: "and", Left: both.Cond, Right: e.decl.(*dsl.While).Cond}
			old = &both
			l.removeEntry(s, e, decl)
		}
		l.replaceEntry(s, known[0], old, replace)
	}
}

func (l *linker) addLine(s *scope, key string, line dsl.Decl) {
	for _, e := range s.lines[key] {
		if first := e.edits[0]; !first.seenBy(l.unit) && dsl.Equal(first.node, line) {
			first.by = append(first.by, l.unit)
			return
		}
	}
	e := &entry{decl: line, by: l.unit, edits: []*edit{{Declares, line, []*unit{l.unit}}}}
	s.lines[key] = append(s.lines[key], e)
	l.place(s, e)
	l.record(s, Declares, line, nil, line)
}
