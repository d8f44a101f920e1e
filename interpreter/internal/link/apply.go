package link

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// A linker applies the units' declarations to one scope, a unit at a time.
type linker struct {
	*loader
	replacer
	top          *scope
	out          *Ruleset
	unit         *unit            // the one being applied
	settings     []*unit          // one for each of Options.Set so far
	positions    map[dsl.Decl]int // of the declarations of unit
	removedParts map[string]bool  // the names of removed parts of any owner, so that most searches through families can be skipped
	lastChange   dsl.Span         // where to report that the limit on work is passed
	hints        int              // how many suggestions were looked for, which is slow among very many names
}

func (l *linker) report(problem *dsl.Diagnostic) { l.problems = append(l.problems, problem) }

// refuse reports a change that can't be made, and marks its name as broken so that uses of it aren't reported too.
func (l *linker) refuse(decl dsl.Decl, problem *dsl.Diagnostic) {
	l.out.Broken[nameOf(decl)] = true
	l.report(problem)
}

func (l *linker) apply(u *unit) {
	l.unit, l.positions = u, make(map[dsl.Decl]int, len(u.decls))
	for i, decl := range u.decls {
		l.positions[decl] = i
	}
	for _, head := range u.broken {
		l.out.Broken[head.Name.Text] = true
	}
	l.change(l.top, u.decls)
}

// change applies declarations to a scope. Their order in a file is free, so it works in stages: removals of existing names,
// declarations, replacements and amendments, and last removals of what the same unit declares.
func (l *linker) change(s *scope, decls []dsl.Decl) {
	var stages [4][]dsl.Decl
	for _, decl := range decls {
		stage := 1
		switch decl.(type) {
		case *dsl.Replace, *dsl.Amend:
			stage = 2
		case *dsl.Remove:
			stage = 0
			if s.owner == nil && s.byKey[s.keyFor(decl)] == nil {
				stage = 3
			}
		}
		stages[stage] = append(stages[stage], decl)
	}
	for _, decl := range slices.Concat(stages[:]...) {
		if l.copied > limits.CompileWork {
			l.report(tooMuchCopying(l.lastChange))
			return
		}
		l.lastChange = decl.Where()
		key := s.keyFor(decl)
		if isLine(subject(decl)) || len(s.lines[key]) > 0 {
			l.changeLines(s, key, decl)
			continue
		}
		switch decl := decl.(type) {
		case *dsl.Remove:
			if e := l.target(s, key, decl); e != nil {
				l.removeEntry(s, e, decl)
			}
		case *dsl.Replace:
			if e := l.target(s, key, decl); e != nil {
				l.replaceEntry(s, e, e.whole(), decl)
			}
		case *dsl.Amend:
			l.amend(key, decl)
		default:
			l.declare(s, key, decl)
		}
	}
}

func (l *linker) record(s *scope, verb Verb, at, old, updated dsl.Decl) {
	change := Change{Verb: verb, Name: nameOf(at), Span: at.Where(), File: l.unit.label(), Own: l.unit.own, Old: old, New: updated}
	if s.owner != nil {
		change.Name, change.Part = nameOf(s.owner.decl), change.Name
	}
	l.out.Changes = append(l.out.Changes, change)
}

func (l *linker) declare(s *scope, key string, decl dsl.Decl) {
	e := s.byKey[key]
	switch {
	case e == nil:
		e = &entry{}
		s.byKey[key] = e
	case e.knownTo(l.unit) && !e.removed:
		l.refuse(decl, l.nameTaken(s, e, decl))
		return
	}
	if e.recordEdit(l.unit, Declares, decl) == nil {
		return
	}
	if e.removed { // the new declaration gets a new position, and the old entry stays as a record of the removal
		gone := *e
		s.entries[slices.Index(s.entries, e)] = &gone
	}
	*e = entry{decl: decl, edits: e.edits, removals: e.removals, by: l.unit, position: l.positions[decl]}
	l.place(s, e)
	l.record(s, Declares, decl, nil, decl)
}

// nameTaken is the error for declaring a name that the scope already has.
func (l *linker) nameTaken(s *scope, e *entry, decl dsl.Decl) *dsl.Diagnostic {
	head, old := decl.Header(), subject(e.decl).Header()
	var problem *dsl.Diagnostic
	switch {
	case head.Name.Text != old.Name.Text:
		problem = dsl.Errorf(head.Name.Span, "%q differs from %q only in letter case", head.Name.Text, old.Name.Text).
			WithHint(`give it another name or, to change the %s, write "replace" and spell it %q`, old.Keyword, old.Name.Text)
	case e.by == l.unit:
		problem = dsl.Errorf(head.Name.Span, "%q is declared twice", head.Name.Text).WithHint("drop one, or give it another name")
	case !interchangeable(old.Keyword, head.Keyword):
		problem = dsl.Errorf(head.Name.Span, "%q is already the name of %s", head.Name.Text, dsl.Article(old.Keyword)).
			WithHint("give it another name")
	default:
		problem = dsl.Errorf(head.Name.Span, "%s already has the %s %q", l.describe(s), old.Keyword, head.Name.Text).
			WithHint(`to change it, put "replace" at the start of the line`)
		if s.owner == nil && partsOf(e.decl) != nil {
			problem.Hint += `; to change only a part of it, put "amend" there`
		}
	}
	return problem.WithNote(cmp.Or(old.Name.Span, old.Span), "it is declared here")
}

func (l *linker) describe(s *scope) string {
	if s.owner == nil {
		return "the ruleset"
	}
	return "the " + kindOf(s.owner.decl) + " " + nameOf(s.owner.decl)
}

// target returns the entry that a Replace, Remove or Amend names, or reports why there is none.
func (l *linker) target(s *scope, key string, change dsl.Decl) *entry {
	name, kind := subject(change).Header().Name, kindOf(change)
	e := s.byKey[key]
	switch {
	case e == nil && s.mayInherit():
		e = &entry{decl: change, inherited: true}
		s.byKey[key], s.entries = e, append(s.entries, e)
		return e
	case e == nil, e.knownTo(l.unit) && nameOf(e.decl) != name.Text:
		l.unknown(s, change)
	case !e.knownTo(l.unit):
		l.refuse(change, dsl.Errorf(name.Span, "%q comes from %s, which this file does not extend", name.Text, e.by.label()).
			WithHint(`add a line that extends it`))
	case e.removed && e.conflict == nil && len(e.removals) == 0:
		l.refuse(change, dsl.Errorf(name.Span, "%q was removed", name.Text).WithNote(e.decl.Where(), "it is removed here"))
	case e.removed && e.conflict == nil && e.lastRemoval().seenBy(l.unit):
		l.refuse(change, dsl.Errorf(name.Span, "%q was removed", name.Text).WithHint("to have it back, declare it afresh").
			WithNote(e.lastRemoval().node.Where(), "it is removed here"))
	case kind != "" && !e.inherited && !is[*dsl.Replace](change) && kind != kindOf(e.decl):
		l.refuse(change, wrongKind(name, kindOf(e.decl), kind))
	default:
		return e
	}
	return nil
}

func wrongKind(name dsl.Name, is, wanted string) *dsl.Diagnostic {
	return dsl.Errorf(name.Span, "%q is %s, not %s", name.Text, dsl.Article(is), dsl.Article(wanted)).
		WithHint("write %q in place of %q", is, wanted)
}

func (l *linker) unknown(s *scope, change dsl.Decl) {
	head := subject(change).Header()
	if s.owner == nil && l.out.Broken[head.Name.Text] {
		return
	}
	verb := change.Header().Keyword
	problem := dsl.Errorf(cmp.Or(head.Name.Span, head.Span), "%s has no %s %q to %s",
		l.describe(s), cmp.Or(kindOf(change), "name"), head.Name.Text, verb)
	switch {
	case s.owner == nil && l.unit.root == l.unit:
		problem.WithHint(`a house rule names the rules that it changes, in a line such as: extends "./base.rules"`)
	case is[*dsl.Replace](change):
		problem.WithHint(`to add a new one, declare it without "replace"`)
	}
	l.suggest(problem, s, head.Name.Text)
	l.report(problem)
}

func (l *linker) replaceEntry(s *scope, e *entry, old dsl.Decl, replace *dsl.Replace) {
	for _, earlier := range e.edits {
		if earlier.verb == Replaces && earlier.node.Where().Source == replace.Source {
			l.report(dsl.Errorf(replace.Span, "this file replaces %q twice", nameOf(replace)).WithHint("keep one of them").
				WithNote(earlier.node.Where(), "the first is here"))
			return
		}
	}
	if e.recordEdit(l.unit, Replaces, replace) == nil {
		return
	}
	if e.decl == dsl.Decl(replace) || is[*dsl.Remove](e.decl) { // only the checker sees the family's part
		e.decl, e.removed = replace, false
		l.record(s, Replaces, replace, nil, subject(replace))
		return
	}
	updated, renamed, problem := l.replaced(old, replace)
	if problem != nil {
		l.refuse(replace, problem)
		return
	}
	if e.removed {
		e.removed, e.removals = false, e.removals[:len(e.removals)-1]
	}
	if len(renamed) > 0 {
		e.renames = append(e.renames, rename{l.unit, renamed})
	}
	e.decl, e.parts = updated, nil
	l.record(s, Replaces, replace, subject(old), subject(updated))
	l.move(s, e, subject(replace).Header().Before)
}

func (l *linker) removeEntry(s *scope, e *entry, remove dsl.Decl) {
	done := e.recordEdit(l.unit, Removes, remove)
	if done == nil {
		return
	}
	var old dsl.Decl
	if e.inherited {
		e.decl = remove
	} else {
		old = e.whole()
	}
	e.removed, e.removals = true, append(e.removals, removal{done, e.by == l.unit})
	l.removedParts[nameOf(remove)] = l.removedParts[nameOf(remove)] || s.owner != nil
	l.record(s, Removes, remove, old, nil)
}
