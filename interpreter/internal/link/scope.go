package link

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

// A scope holds the declarations of a ruleset, or the parts of one declaration.
type scope struct {
	owner   *entry   // nil at the top
	entries []*entry // in order; removed ones stay, to keep their place
	byKey   map[string]*entry
	lines   map[string][]*entry // the parts that may share a name, by key
	added   int                 // how many parts the present amend has added
}

// An entry is one name in a scope, with its present declaration and the history of its edits.
type entry struct {
	decl     dsl.Decl
	edits    []*edit
	conflict *conflict // unresolved so far
	removed  bool
	removals []removal // kept even if the name is declared again
	parts    *scope    // set once the declaration is amended
	renames  []rename

	inherited bool // the part is a family's, and decl is the Replace or Remove for the checker to carry out
	by        *unit
	position  int // among the declarations of by
}

// An edit is one change to an entry, by one unit or by several that wrote the very same.
type edit struct {
	verb Verb
	node dsl.Decl
	by   []*unit
}

type conflict struct{ first, second *edit }

type removal struct {
	*edit
	ofOwn bool // the unit removed what it had declared itself
}

func newScope(owner *entry) *scope {
	return &scope{owner: owner, byKey: map[string]*entry{}, lines: map[string][]*entry{}}
}

// keyOf keeps enums, and the parts that are named after their keyword, apart from other names.
func keyOf(keyword, name string) string {
	switch keyword {
	case "enum", "play", "phase", "cost", "free", "while", "choose":
		return keyword + " " + dsl.Fold(name)
	}
	return dsl.Fold(name)
}

// subject is the new declaration in a Replace, or else decl itself.
func subject(decl dsl.Decl) dsl.Decl {
	if replace, ok := decl.(*dsl.Replace); ok && replace.With != nil {
		return replace.With
	}
	return decl
}

// kindOf is the keyword of what decl declares or changes. It is empty where that isn't written.
func kindOf(decl dsl.Decl) string {
	switch decl := subject(decl).(type) {
	case *dsl.Replace:
		return ""
	case *dsl.Remove:
		return decl.Kind
	case *dsl.Amend:
		return decl.Kind
	default:
		return decl.Header().Keyword
	}
}

func nameOf(decl dsl.Decl) string { return subject(decl).Header().Name.Text }

// keyFor is the key of what decl declares or changes. If decl gives no keyword, it is the key of whichever entry has that exact name.
func (s *scope) keyFor(decl dsl.Decl) string {
	name := nameOf(decl)
	if kind := kindOf(decl); kind != "" {
		return keyOf(kind, name)
	}
	for _, keyword := range []string{"", "enum", "choose", name} {
		key := keyOf(keyword, name)
		if e := s.byKey[key]; e != nil && nameOf(e.decl) == name || len(s.lines[key]) > 0 {
			return key
		}
	}
	return keyOf("", name)
}

// names lists the names that a unit can see.
func (s *scope) names(u *unit) []string {
	var names []string
	for _, e := range s.entries {
		if !e.removed && e.knownTo(u) {
			names = append(names, nameOf(e.decl))
		}
	}
	return names
}

func (e *edit) seenBy(u *unit) bool {
	return slices.ContainsFunc(e.by, func(author *unit) bool { return u.sees[author] })
}

func (e *entry) lastRemoval() removal { return e.removals[len(e.removals)-1] }

// knownTo reports whether u is built on a file that declares the entry.
func (e *entry) knownTo(u *unit) bool {
	return e.inherited || slices.ContainsFunc(e.edits, func(done *edit) bool { return done.verb == Declares && done.seenBy(u) })
}

// recordEdit records an edit by u, and returns it if it should be applied. It returns nil if an unrelated unit has made the same edit
// or a conflicting one, or if the edit leaves an earlier conflict unresolved.
func (e *entry) recordEdit(u *unit, verb Verb, node dsl.Decl) *edit {
	mine := &edit{verb, node, []*unit{u}}
	var identical, conflicting *edit
	for _, other := range e.edits {
		switch {
		case verb == Amends && other.verb == Amends && other.by[0] == u:
			identical = other
		case verb == Amends && other.verb == Amends, other.seenBy(u):
		case other.sameAs(mine):
			identical = other
		default:
			conflicting = other
		}
	}
	if identical == nil {
		e.edits = append(e.edits, mine)
	} else if verb != Amends {
		identical.by = append(identical.by, u)
	}
	switch {
	case conflicting != nil:
		if e.conflict == nil {
			e.conflict = &conflict{conflicting, mine}
		}
		return nil
	case identical != nil && verb != Amends, e.conflict != nil && !e.resolvedBy(mine):
		return nil
	}
	e.conflict = nil
	return mine
}

func (e *edit) sameAs(other *edit) bool {
	if e.verb != other.verb {
		return false
	}
	if a, b := plainValue(e.node), plainValue(other.node); a != nil && b != nil {
		return dsl.Equal(a, b)
	}
	return e.verb == Removes || dsl.Equal(e.node, other.node)
}

// plainValue is the 2 of both "replace x = 2" and "replace threshold x = 2".
func plainValue(node dsl.Decl) dsl.Expr {
	if replace, ok := node.(*dsl.Replace); ok {
		if threshold, ok := replace.With.(*dsl.Threshold); ok && threshold.Type == nil {
			return threshold.Value
		}
		if replace.Amount != nil && replace.Amount.Kind == dsl.Plus {
			return replace.Amount.Value
		}
	}
	return nil
}

// resolvedBy reports whether an edit resolves the entry's conflict, by overwriting all that the conflicting edits changed.
func (e *entry) resolvedBy(last *edit) bool {
	replace, ok := last.node.(*dsl.Replace)
	if !ok || mentionsPrevious(replace) {
		return last.verb == Removes
	}
	// The short form keeps all but the value, so the conflicting edits must have differed only in that.
	onlyValue := func(conflicting *edit) bool {
		return conflicting.verb == Removes || is[*dsl.Replace](subject(conflicting.node)) || is[*dsl.Threshold](subject(conflicting.node))
	}
	return replace.With != nil || onlyValue(e.conflict.first) && onlyValue(e.conflict.second)
}

func (c *conflict) report(name string) *dsl.Diagnostic {
	first, second := c.first.by[0].label(), c.second.by[0].label()
	how := "change %q differently"
	if c.first.verb == Declares && c.second.verb == Declares {
		how = "both declare %q"
	}
	return dsl.Errorf(c.second.node.Where(), "%s and %s "+how+", and neither extends the other", first, second, name).
		WithHint(`drop one, or write a file that extends both and replaces %q whole, without "previous"`, name).
		WithNote(c.first.node.Where(), "%s has %s it here", first, c.first.verb)
}
