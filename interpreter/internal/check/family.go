package check

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// flatten gives a maneuver or a family its lineage and its inherited parts. All tools get them from here, through Parts.
func (c *checker) flatten(sym *names.Symbol) {
	m := sym.Maneuver
	lineage := link.Lineage(sym.Syntax.(*dsl.Maneuver), func(path []*dsl.Maneuver, name dsl.Name) *dsl.Maneuver {
		return c.family(m, path, name)
	})
	for _, d := range lineage {
		layer := c.names.Symbols[d.Name.Text]
		m.Lineage, m.ByGM = append(m.Lineage, layer), m.ByGM || d.ByGM
		if family := layer.Maneuver; family != m && m.Family == nil {
			family.Family.Members, family.Members = append(family.Family.Members, m.Maneuver), append(family.Members, m)
		}
	}
	for _, d := range lineage {
		m.Incomplete = m.Incomplete || c.names.Broken[d.Name.Text]
		(&layering{m: m, layer: d, names: c.names, log: c.log, own: map[string]bool{}}).apply()
	}
}

// family resolves a name after the "is" of the last of path, in which m is first and each of the others is a family of the one before.
func (c *checker) family(m *names.Maneuver, path []*dsl.Maneuver, name dsl.Name) *dsl.Maneuver {
	sym, heir := c.names.Global(name, "family"), path[len(path)-1]
	if sym == nil || !c.log.Spend(name.Span, 1) {
		m.Incomplete = true
		return nil
	}
	family := sym.Syntax.(*dsl.Maneuver)
	if at := slices.Index(path, family); at >= 0 {
		reported, links := c.inCycle[sym.Head], []*dsl.Head{}
		for _, link := range path[at:] {
			links, c.inCycle[&link.Head] = append(links, &link.Head), true
		}
		if !reported {
			c.names.Cycle(links, name.Span)
		}
		m.Incomplete = true
	} else if len(path) > limits.Nesting {
		c.log.TooDeep(m.Head.Name.Span)
	}
	if len(family.Params) > len(heir.Params) {
		c.log.Errorf(name.Span, "%s has %s, but %s has %s", report.Title(sym.Head), report.Counted(len(family.Params), "target"),
			report.Title(&heir.Head), report.Counted(len(heir.Params), "target")).
			WithHint("write %s %s", heir.Keyword, report.Signature(heir.Name.Text, sym.Vars()))
		m.Incomplete = true
	}
	return family
}

// A layering applies the parts of one declaration in a maneuver's lineage: it adds, replaces and removes them.
type layering struct {
	m     *names.Maneuver
	layer *dsl.Maneuver
	names *names.Resolver
	log   *report.Log
	own   map[string]bool // the keys of the parts that the layer has added so far
	// ending is an inherited "otherwise" outcome, or nil. New parts go before it, since nothing after it would run.
	ending dsl.Part
}

// partKey is a part's key in ByName. A leading space keeps "phase", "cost" and "free" apart from parts with those names.
func partKey(part dsl.Part) string {
	switch part := part.(type) {
	case *dsl.Phase, *dsl.Cost, *dsl.Free:
		return " " + part.Header().Keyword
	case *dsl.Replace:
		if part.With != nil {
			return partKey(part.With)
		}
	}
	return part.Header().Name.Text
}

func isOutcome(part dsl.Part) bool { return part.Header().Keyword == "outcome" }

func isOtherwise(part dsl.Part) bool { return isOutcome(part) && part.(*dsl.Outcome).When == nil }

// otherwise returns the last outcome if it has no condition, and else nil.
func (l *layering) otherwise() dsl.Part {
	for _, part := range slices.Backward(l.m.Parts) {
		if isOtherwise(part) {
			return part
		} else if isOutcome(part) {
			break
		}
	}
	return nil
}

func (l *layering) apply() {
	l.ending = l.otherwise()
	for _, part := range l.layer.Parts {
		if !l.log.Spend(part.Where(), names.PartWork) {
			return
		}
		switch part := part.(type) {
		case *dsl.Replace:
			l.replace(part)
			if l.ending != nil {
				l.ending = l.otherwise()
			}
		case *dsl.Remove:
			l.remove(part)
			if l.otherwise() != l.ending {
				l.ending = nil
			}
		default:
			l.add(part)
		}
	}
}

func (l *layering) add(part dsl.Part) {
	m, head, key := l.m, part.Header(), partKey(part)
	switch first := m.ByName[key]; {
	case first == nil:
		m.Parts = slices.Insert(m.Parts, l.placeFor(part), part)
		m.ByName[key], m.WrittenIn[part], l.own[key] = part, &l.layer.Head, true
	case l.own[key]:
		l.log.Clash(head.Name, first.Header())
	case head.Keyword != "free":
		d := l.log.Errorf(head.Name.Span, "%s already has %s called %q, from a family",
			report.Title(m.Head), report.Kind(first.Header()), head.Name).
			WithHint("give this one another name").WithNote(first.Where(), "the family's is here")
		if head.Keyword == "phase" {
			d.Message = report.Title(m.Head) + " already has a phase, from a family"
		}
		if head.Keyword == first.Header().Keyword {
			d.WithHint(`to change it, write "replace" before %q`, head.Keyword)
		}
	}
}

// position returns a part's index or, for nil, the end. The search is linear, so it counts as work.
func (l *layering) position(part dsl.Part) int {
	if part == nil {
		return len(l.m.Parts)
	}
	l.log.Spend(part.Where(), len(l.m.Parts)/32)
	return slices.Index(l.m.Parts, part)
}

// placeFor returns the index at which a new part goes.
func (l *layering) placeFor(part dsl.Part) int {
	isOwnOutcome := func(p dsl.Part) bool { return isOutcome(p) && l.own[partKey(p)] }
	switch parts, before := l.m.Parts, part.Header().Before; {
	case before.Text != "":
		return l.position(l.find(before, before.Text))
	case isOtherwise(part):
		return len(parts)
	case names.IsValue(part) && l.ending != nil && l.log.Spend(part.Where(), len(parts)/16) && !slices.ContainsFunc(parts, isOwnOutcome):
		// A value goes before the inherited outcomes, which a "replace" may make read it, unless its layer has added an outcome above it.
		return slices.IndexFunc(parts, isOutcome)
	}
	return l.position(l.ending)
}

// find returns the part that a replace, a remove or a before names, or reports that there is none.
func (l *layering) find(name dsl.Name, key string) dsl.Part {
	part := cmp.Or(l.m.ByName[key], l.m.ByName[" "+key])
	if part == nil {
		l.names.MissingFrom(l.m, "", name)
	} else {
		l.names.NoteReference(name.Span, part.Header())
	}
	return part
}

func (l *layering) replace(replace *dsl.Replace) {
	m, old := l.m, l.find(replace.Name, partKey(replace))
	if old == nil || !l.log.Spend(replace.Span, (replace.End-replace.Start)/8) {
		return
	}
	if part, problem := link.Replaced(old, replace); problem != nil {
		*l.log.Errorf(problem.Span, "") = *problem
	} else {
		m.Parts[l.position(old)], m.ByName[partKey(old)], m.WrittenIn[part] = part, part, &l.layer.Head
	}
}

func (l *layering) remove(remove *dsl.Remove) {
	m, name := l.m, remove.Name.Text
	old := l.find(remove.Name, name)
	if old == nil {
		return
	}
	if remove.Kind != "" && remove.Kind != old.Header().Keyword {
		l.log.Errorf(remove.Span, "%q is %s, not %s", name, report.Kind(old.Header()), dsl.Article(remove.Kind)).WithHint("write remove %s", name)
	}
	at := l.position(old)
	m.Parts, m.Removed[name] = slices.Delete(m.Parts, at, at+1), remove.Span
	delete(m.ByName, partKey(old))
}
