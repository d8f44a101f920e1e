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
	l.noteLosses(l.top, "")
	slices.SortStableFunc(l.top.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.by.index, b.by.index), cmp.Compare(a.position, b.position))
	})
	for _, e := range l.top.entries {
		if e.removed {
			continue
		}
		if decl := l.withoutRemoved(e.whole()); decl != nil {
			l.out.Decls = append(l.out.Decls, l.withKeptNames(decl))
		}
	}
	for _, decl := range l.hidden {
		l.out.Decls, l.out.Hidden[nameOf(decl)] = append(l.out.Decls, decl), true
	}
	l.describeUnits()
	return l.out
}

// noteLosses reports the clashes that nothing settled, and lists what is gone.
func (l *linker) noteLosses(s *scope, prefix string) {
	for _, e := range s.entries {
		name := prefix + nameOf(e.decl)
		switch {
		case e.clash != nil:
			l.refuse(e.decl, e.clash.report(name))
		case !e.removed && e.parts != nil:
			l.noteLosses(e.parts, name+".")
		case e.removed && len(e.removals) > 0 && s.byKey[keyOf(kindOf(e.decl), nameOf(e.decl))] == e:
			l.out.Removed[name] = e.removals[len(e.removals)-1].node.Where()
		}
	}
}

func (l *linker) describeUnits() {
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

// withoutRemoved drops what decl aims at that was removed. It gives nil if that leaves decl nothing to aim at.
func (l *linker) withoutRemoved(decl dsl.Decl) dsl.Decl {
	var cause *edit
	gone := func(owner, name dsl.Name) bool {
		found := l.removalOf(owner, name)
		cause = cmp.Or(found, cause)
		return found != nil
	}
	gonePath := func(p *dsl.Path) bool { return gone(p.Owner, p.Name) }
	goneName := func(name dsl.Name) bool { return gone(dsl.Name{}, name) }

	fresh, aimless := shallow(decl), false
	switch d := fresh.(type) {
	case *dsl.Modifier:
		d.On = slices.DeleteFunc(slices.Clone(d.On), gonePath)
		aimless = len(d.On) == 0
		amount := *d.Amount
		amount.After = slices.DeleteFunc(slices.Clone(amount.After), goneName)
		amount.Before = slices.DeleteFunc(slices.Clone(amount.Before), goneName)
		d.Amount = &amount
	case *dsl.Rule:
		d.On = slices.DeleteFunc(slices.Clone(d.On), gonePath)
		aimless = len(d.On) == 0
	case *dsl.Forbid:
		d.On, d.Except = slices.DeleteFunc(slices.Clone(d.On), goneName), slices.DeleteFunc(slices.Clone(d.Except), goneName)
		aimless = len(d.On) == 0 && !d.All
	case *dsl.Tactic:
		d.Lines = slices.DeleteFunc(slices.Clone(d.Lines), func(line dsl.Line) bool { return goneName(l.lineTarget(line)) })
	}
	if cause == nil {
		return decl
	}
	by := cause.by[0]
	change := Change{Verb: Amends, Name: nameOf(decl), Span: cause.node.Where(), File: by.label(), Own: by.own, Old: decl, New: fresh}
	if aimless {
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

// removalOf finds the removal that takes along what aims at a name. A file that knew of the removal
// and aims there all the same has made a mistake, which is left for the checker.
func (l *linker) removalOf(owner, name dsl.Name) *edit {
	aimer := l.unitOf[name.Source]
	in := func(s *scope, name string) *edit {
		e := s.byKey[keyOf("", name)]
		if e == nil || aimer == nil || e.clash != nil {
			return nil
		}
		for _, r := range e.removals {
			if nameOf(r.node) == name && (!r.seenBy(aimer) || r.ofOwn && e.removed && r.by[0] == aimer) {
				return r.edit
			}
		}
		return nil
	}
	if found := in(l.top, cmp.Or(owner.Text, name.Text)); found != nil || owner.Text == "" {
		return found
	}
	// The part may be the maneuver's own, or come from one of its families, which may be gone with it.
	seen := map[string]bool{}
	for queue := []dsl.Name{owner}; len(queue) > 0 && l.removedParts[name.Text]; queue = queue[1:] {
		if l.copied++; l.copied > limits.CompileWork {
			l.report(tooMuchCopying(l.lastChange))
			break
		}
		e := l.top.byKey[keyOf("", queue[0].Text)]
		if e == nil || seen[queue[0].Text] {
			continue
		}
		seen[queue[0].Text] = true
		if maneuver, ok := e.decl.(*dsl.Maneuver); ok {
			if found := in(e.open(), name.Text); found != nil {
				return found
			}
			if part := e.parts.byKey[keyOf("", name.Text)]; part == nil || part.inherited {
				queue = append(queue, maneuver.Families...)
			}
		}
	}
	return nil
}

// withKeptNames lets a modifier or a rule use the names that a replacement gave to its target's parameters.
func (l *linker) withKeptNames(decl dsl.Decl) dsl.Decl {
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
