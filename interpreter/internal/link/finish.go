package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

func (l *linker) finish() *Ruleset {
	l.reportConflicts(l.top, "")
	slices.SortStableFunc(l.top.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.by.index, b.by.index), cmp.Compare(a.position, b.position))
	})
	for _, e := range l.top.entries {
		if e.removed {
			continue
		}
		if decl := l.withoutRemoved(e.whole()); decl != nil {
			l.out.Decls = append(l.out.Decls, l.withOriginalParams(decl))
		}
	}
	for _, decl := range l.hidden {
		l.out.Decls, l.out.Hidden[nameOf(decl)] = append(l.out.Decls, decl), true
	}
	l.fillTitleAndTests()
	return l.out
}

// reportConflicts reports the conflicts that no later unit resolved, and records what was removed.
func (l *linker) reportConflicts(s *scope, prefix string) {
	for _, e := range s.entries {
		name := prefix + nameOf(e.decl)
		switch {
		case e.conflict != nil:
			l.refuse(e.decl, e.conflict.report(name))
		case !e.removed && e.parts != nil:
			l.reportConflicts(e.parts, name+".")
		case e.removed && len(e.removals) > 0 && s.byKey[keyOf(kindOf(e.decl), nameOf(e.decl))] == e:
			l.out.Removed[name] = e.lastRemoval().node.Where()
		}
	}
}

func (l *linker) fillTitleAndTests() {
	var bases []*unit
	for _, u := range l.units {
		l.out.Title = cmp.Or(u.title, l.out.Title)
		if !u.own {
			l.out.BaseTests = append(l.out.BaseTests, u.tests...)
			continue
		}
		l.out.Tests = append(l.out.Tests, u.tests...)
		for _, base := range u.bases {
			if !base.own && !slices.Contains(bases, base) {
				bases, l.out.Bases = append(bases, base), append(l.out.Bases, base.ref)
			}
		}
	}
	last := path.Base(l.units[len(l.units)-1].name)
	l.out.Title = cmp.Or(l.out.Title, strings.TrimSuffix(last, path.Ext(last)))
}

// withoutRemoved drops the removed targets of a modifier, rule, forbid or tactic. It returns nil if decl is left with no target.
func (l *linker) withoutRemoved(decl dsl.Decl) dsl.Decl {
	var cause *edit
	gone := func(owner, name dsl.Name) bool {
		found := l.removalOf(owner, name)
		cause = cmp.Or(found, cause)
		return found != nil
	}
	gonePath := func(p *dsl.Path) bool { return gone(p.Owner, p.Name) }
	goneName := func(name dsl.Name) bool { return gone(dsl.Name{}, name) }

	updated, noTargets := shallow(decl), false
	switch d := updated.(type) {
	case *dsl.Modifier:
		d.On = slices.DeleteFunc(slices.Clone(d.On), gonePath)
		noTargets = len(d.On) == 0
		amount := *d.Amount
		amount.After = slices.DeleteFunc(slices.Clone(amount.After), goneName)
		amount.Before = slices.DeleteFunc(slices.Clone(amount.Before), goneName)
		d.Amount = &amount
	case *dsl.Rule:
		d.On = slices.DeleteFunc(slices.Clone(d.On), gonePath)
		noTargets = len(d.On) == 0
	case *dsl.Forbid:
		d.On, d.Except = slices.DeleteFunc(slices.Clone(d.On), goneName), slices.DeleteFunc(slices.Clone(d.Except), goneName)
		noTargets = len(d.On) == 0 && !d.All
	case *dsl.Tactic:
		d.Lines = slices.DeleteFunc(slices.Clone(d.Lines), func(line dsl.Line) bool { return goneName(l.lineTarget(line)) })
	}
	if cause == nil {
		return decl
	}
	by := cause.by[0]
	change := Change{Verb: Amends, Name: nameOf(decl), Span: cause.node.Where(), File: by.label(), Own: by.own, Old: decl, New: updated}
	if noTargets {
		change.Verb, change.New, l.out.Removed[change.Name] = Removes, nil, change.Span
	}
	l.out.Changes = append(l.out.Changes, change)
	return change.New
}

// lineTarget is the maneuver, choice or tactic that a line of a tactic refers to.
func (l *linker) lineTarget(line dsl.Line) dsl.Name {
	name := line.Header().Name
	declared := l.top.byKey[keyOf("", name.Text)]
	if d, ok := line.(*dsl.TacticLine); ok && name.Text == "follow" && (declared == nil || !is[*dsl.Maneuver](declared.decl)) {
		if followed, ok := d.Action.Words[len(d.Action.Words)-1].(*dsl.Ref); ok {
			return followed.Name
		}
	}
	return name
}

// removalOf returns the removal of a target, if the reference to it should be dropped too. A reference from a unit that is built on
// the removal is a mistake, so it stays for the checker to report.
func (l *linker) removalOf(owner, name dsl.Name) *edit {
	author := l.unitOf[name.Source]
	in := func(s *scope, name string) *edit {
		e := s.byKey[keyOf("", name)]
		if e == nil || author == nil || e.conflict != nil {
			return nil
		}
		for _, r := range e.removals {
			if nameOf(r.node) == name && (!r.seenBy(author) || r.ofOwn && e.removed && r.by[0] == author) {
				return r.edit
			}
		}
		return nil
	}
	if found := in(l.top, cmp.Or(owner.Text, name.Text)); found != nil || owner.Text == "" {
		return found
	}
	// The part may have been removed from any family that the maneuver would have it from.
	start := l.maneuver(owner)
	if start == nil || !l.removedParts[name.Text] || l.copied > limits.CompileWork {
		return nil
	}
	partsOf := func(m *dsl.Maneuver) *scope { return l.top.byKey[keyOf("", m.Name.Text)].open() }
	for _, layer := range slices.Backward(Lineage(start, func(path []*dsl.Maneuver, family dsl.Name) *dsl.Maneuver {
		if l.copied++; l.copied > limits.CompileWork {
			l.report(tooMuchCopying(l.lastChange))
		} else if part := partsOf(path[len(path)-1]).byKey[keyOf("", name.Text)]; part == nil || part.inherited {
			return l.maneuver(family)
		}
		return nil
	})) {
		if found := in(partsOf(layer), name.Text); found != nil {
			return found
		}
	}
	return nil
}

// maneuver returns the maneuver or the family of a name, or nil.
func (l *linker) maneuver(name dsl.Name) (m *dsl.Maneuver) {
	if e := l.top.byKey[keyOf("", name.Text)]; e != nil {
		m, _ = e.decl.(*dsl.Maneuver)
	}
	return m
}

// Lineage lists the declarations whose parts a maneuver has, in the order in which they apply: its families, each once and
// after its own, and then itself. family resolves a name after the "is" of the last of path, or gives nil to leave it out.
func Lineage(m *dsl.Maneuver, family func(path []*dsl.Maneuver, name dsl.Name) *dsl.Maneuver) (lineage []*dsl.Maneuver) {
	seen := map[*dsl.Maneuver]bool{}
	var visit func(path ...*dsl.Maneuver)
	visit = func(path ...*dsl.Maneuver) {
		heir := path[len(path)-1]
		seen[heir] = true
		for _, name := range heir.Families {
			if next := family(path, name); next != nil && !seen[next] && len(path) <= limits.Nesting {
				visit(append(path, next)...)
			}
		}
		lineage = append(lineage, heir)
	}
	visit(m)
	return lineage
}

// withOriginalParams renames a modifier's or a rule's uses of parameters that a replacement renamed. See withOldParamNames.
func (l *linker) withOriginalParams(decl dsl.Decl) dsl.Decl {
	var targets []*dsl.Path
	switch decl := decl.(type) {
	case *dsl.Modifier:
		targets = decl.On
	case *dsl.Rule:
		targets = decl.On
	}
	for _, target := range targets {
		e := l.top.byKey[keyOf("", target.Name.Text)]
		if e == nil || target.Owner.Text != "" || len(e.renames) == 0 {
			continue
		}
		decl = dsl.Rewrite(decl, nil)
		renameIn(decl, func(name dsl.Name) string {
			for _, r := range slices.Backward(e.renames) {
				if u := l.unitOf[name.Source]; u != nil && u.sees[r.by] {
					return r.names[name.Text]
				}
			}
			return ""
		})
		break
	}
	return decl
}
