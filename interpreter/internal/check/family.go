package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// flattenFamilies gives each maneuver and family its lineage and its inherited parts. All tools get them from here, through Parts.
func (c *checker) flattenFamilies() {
	for _, sym := range c.ordered {
		m := sym.maneuver
		if m == nil {
			continue
		}
		c.inherit(m, m, map[*maneuver]bool{})
		for _, layer := range m.lineage {
			m.incomplete = m.incomplete || c.broken[layer.decl.Name.Text]
			c.addLayer(m, layer.decl)
			if layer != m && m.family == nil {
				layer.family.Members, layer.members = append(layer.family.Members, m.Maneuver), append(layer.members, m)
			}
		}
	}
}

// inherit appends layer to the lineage of m, after layer's own families: a depth-first, post-order walk.
// added is false for a family that is being visited, which detects cycles, and true for one that is done.
func (c *checker) inherit(m, layer *maneuver, added map[*maneuver]bool) {
	added[layer] = false
	c.within(&layer.decl.Head, func() {
		for _, name := range layer.decl.Families {
			sym := c.global(name, "family")
			if sym == nil || !c.spend(name.Span, 1) {
				m.incomplete = true
				continue
			}
			c.noteUse(name.Span, sym.head)
			switch done, seen := added[sym.maneuver]; {
			case seen && !done:
				if !sym.maneuver.inCycle {
					c.cycle(sym.head, name.Span)
				}
				m.incomplete = true
				for _, link := range c.stack[slices.Index(c.stack, sym.head):] {
					c.symbols[link.Name.Text].maneuver.inCycle = true
				}
			case len(c.stack) > limits.Nesting:
				c.tooDeep(m.decl.Name.Span)
			case !seen:
				c.inherit(m, sym.maneuver, added)
			}
			if wanted := sym.maneuver.decl.Params; len(wanted) > len(layer.decl.Params) {
				c.errorf(name.Span, "%s has %s, but %s has %s", title(sym.head), counted(len(wanted), "target"),
					title(&layer.decl.Head), counted(len(layer.decl.Params), "target")).
					WithHint("write %s %s", layer.decl.Keyword, signature(layer.decl.Name.Text, sym.maneuver.Params))
				m.incomplete = true
			}
		}
	})
	added[layer], m.lineage = true, append(m.lineage, layer)
	m.ByGM = m.ByGM || layer.decl.ByGM
}

// partKey is a part's key in byName. A leading space keeps "phase", "cost" and "free" apart from parts with those names.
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

// partWork is what placing a part costs, in operations.
const partWork = 4

// addLayer applies the parts of one declaration in the lineage of m: it adds, replaces and removes them.
func (c *checker) addLayer(m *maneuver, layer *dsl.Maneuver) {
	own := map[string]bool{}
	// If a family has an "otherwise" outcome, new parts go before it, since nothing after it would run.
	ending := m.otherwise()
	for _, part := range layer.Parts {
		if !c.spend(part.Where(), partWork) {
			return
		}
		switch part := part.(type) {
		case *dsl.Replace:
			c.replacePart(m, part, layer)
			if ending != nil {
				ending = m.otherwise()
			}
		case *dsl.Remove:
			c.removePart(m, part)
			if m.otherwise() != ending {
				ending = nil
			}
		default:
			if c.isNewPart(m, part, own) {
				m.parts = slices.Insert(m.parts, c.placeFor(m, part, ending, own), part)
				m.byName[partKey(part)], own[partKey(part)], m.writtenIn[part] = part, true, layer
			}
		}
	}
}

// otherwise returns the last outcome if it has no condition, and else nil.
func (m *maneuver) otherwise() dsl.Part {
	for _, part := range slices.Backward(m.parts) {
		if outcome, is := part.(*dsl.Outcome); is {
			if outcome.When == nil {
				return part
			}
			break
		}
	}
	return nil
}

func (c *checker) isNewPart(m *maneuver, part dsl.Part, own map[string]bool) bool {
	head, first := part.Header(), m.byName[partKey(part)]
	switch {
	case first == nil:
		return true
	case own[partKey(part)]:
		c.clash(head.Name, first.Header())
	case head.Keyword != "free":
		d := c.errorf(head.Name.Span, "%s already has %s called %q, from a family",
			title(&m.decl.Head), dsl.Article(first.Header().Keyword), head.Name.Text).
			WithHint("give this one another name").WithNote(first.Where(), "the family's is here")
		if head.Keyword == "phase" {
			d.Message = title(&m.decl.Head) + " already has a phase, from a family"
		}
		if head.Keyword == first.Header().Keyword {
			d.WithHint(`to change it, write "replace" before %q`, head.Keyword)
		}
	}
	return false
}

// position returns a part's index. The search is linear, so it counts as work.
func (c *checker) position(m *maneuver, part dsl.Part) int {
	c.spend(part.Where(), len(m.parts)/32)
	return slices.Index(m.parts, part)
}

// placeFor returns the index at which a new part goes. own holds the keys of the parts that its layer has added so far.
func (c *checker) placeFor(m *maneuver, part, ending dsl.Part, own map[string]bool) int {
	next := ending
	if before := part.Header().Before; before.Text != "" {
		if next = c.findPart(m, before, before.Text); next != nil {
			c.noteReference(before.Span, next.Header())
		}
	} else if outcome, is := part.(*dsl.Outcome); is && outcome.When == nil {
		next = nil
	} else if isValue(part) && ending != nil && c.spend(part.Where(), len(m.parts)/32) {
		// A value goes before the inherited outcomes, which a "replace" may make read it, unless its layer has added an outcome above it.
		next = m.parts[slices.IndexFunc(m.parts, isOutcome)]
		if slices.ContainsFunc(m.parts, func(p dsl.Part) bool { return isOutcome(p) && own[partKey(p)] }) {
			next = ending
		}
	}
	if next == nil {
		return len(m.parts)
	}
	return c.position(m, next)
}

func isOutcome(part dsl.Part) bool { return part.Header().Keyword == "outcome" }

func isValue(part dsl.Part) bool { return isValueKeyword(part.Header().Keyword) }

func isValueKeyword(keyword string) bool {
	return keyword == "let" || keyword == "score" || keyword == "option"
}

// findPart returns the part that a replace, a remove or a before names, or reports that there is none.
func (c *checker) findPart(m *maneuver, name dsl.Name, key string) dsl.Part {
	for _, key := range [...]string{key, " " + key} {
		if part := m.byName[key]; part != nil {
			return part
		}
	}
	if m.incomplete || c.partKnownAbsent(m, name) {
		c.failed = true
	} else {
		c.missingPart(&m.decl.Head, "part", name, m.partNames(""))
	}
	return nil
}

func (c *checker) replacePart(m *maneuver, replace *dsl.Replace, layer *dsl.Maneuver) {
	old := c.findPart(m, replace.Name, partKey(replace))
	if old == nil || !c.spend(replace.Span, (replace.End-replace.Start)/8) {
		return
	}
	part, problem := link.Replaced(old, replace)
	if problem != nil {
		*c.errorf(problem.Span, "") = *problem
		return
	}
	c.noteReference(replace.Name.Span, old.Header())
	m.parts[c.position(m, old)], m.byName[partKey(old)], m.writtenIn[part] = part, part, layer
}

func (c *checker) removePart(m *maneuver, remove *dsl.Remove) {
	old := c.findPart(m, remove.Name, remove.Name.Text)
	if old == nil {
		return
	}
	if kind := old.Header().Keyword; remove.Kind != "" && remove.Kind != kind {
		c.errorf(remove.Span, "%q is %s, not %s", remove.Name.Text, dsl.Article(kind), dsl.Article(remove.Kind)).
			WithHint("write remove %s", remove.Name.Text)
	}
	c.noteReference(remove.Name.Span, old.Header())
	at := c.position(m, old)
	m.parts, m.removed[remove.Name.Text] = slices.Delete(m.parts, at, at+1), remove.Span
	delete(m.byName, partKey(old))
}

// partKnownAbsent is knownAbsent for a part of a maneuver or of its families.
func (c *checker) partKnownAbsent(m *maneuver, name dsl.Name) bool {
	if m.byName[name.Text] != nil {
		return false
	}
	if at, removed := m.removed[name.Text]; removed {
		c.stillUsed(name, at)
		return true
	}
	return !c.spend(name.Span, len(m.lineage)) ||
		slices.ContainsFunc(m.lineage, func(layer *maneuver) bool { return c.knownAbsent(layer.decl.Name.Text+"."+name.Text, name) })
}

// partNames are the names of the parts of one kind, or of all.
func (m *maneuver) partNames(kind string) []string {
	var names []string
	for _, part := range m.parts {
		if head := part.Header(); kind == "" || head.Keyword == kind {
			names = append(names, head.Name.Text)
		}
	}
	return names
}

func (m *maneuver) paths(kind string) []string {
	paths := m.partNames(kind)
	for i, name := range paths {
		paths[i] = m.Name + "." + name
	}
	return paths
}
