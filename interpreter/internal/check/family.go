package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// foldFamilies gives each maneuver and family the parts of its families.
func (c *checker) foldFamilies() {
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

// inherit adds a layer to a lineage, after its own families. A family that is reached twice is added once.
func (c *checker) inherit(m, layer *maneuver, added map[*maneuver]bool) {
	added[layer] = false
	c.within(&layer.decl.Head, func() {
		for _, name := range layer.decl.Families {
			sym := c.global(name, "family")
			if sym == nil || !c.spend(name.Span, 1) {
				m.incomplete = true
				continue
			}
			c.use(name.Span, sym.head)
			switch done, seen := added[sym.maneuver]; {
			case seen && !done:
				if !sym.maneuver.inCycle {
					c.cycle(sym.head, name.Span)
				}
				m.incomplete = true
				for _, link := range c.chain[slices.Index(c.chain, sym.head):] {
					c.symbols[link.Name.Text].maneuver.inCycle = true
				}
			case len(c.chain) > limits.Nesting:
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
}

// partKey keeps "phase", "cost" and "free" apart from parts that are called that.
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

func (c *checker) addLayer(m *maneuver, layer *dsl.Maneuver) {
	own := map[string]bool{}
	// Where a family has said how the maneuver ends, what follows can only be meant to come before that.
	ending := m.ending()
	for _, part := range layer.Parts {
		if !c.spend(part.Where(), partWork) {
			return
		}
		switch part := part.(type) {
		case *dsl.Replace:
			c.replacePart(m, part)
			if ending != nil {
				ending = m.ending()
			}
		case *dsl.Remove:
			c.removePart(m, part)
			if m.ending() != ending {
				ending = nil
			}
		default:
			if c.isNewPart(m, part, own) {
				m.parts = slices.Insert(m.parts, c.placeFor(m, part, ending, own), part)
				m.byName[partKey(part)], own[partKey(part)] = part, true
			}
		}
	}
}

// ending is the outcome that has no condition, if there is one yet.
func (m *maneuver) ending() dsl.Part {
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
		d := c.errorf(head.Name.Span, "%s already has %s called %q, from a family", title(&m.decl.Head), dsl.Article(first.Header().Keyword), head.Name.Text).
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

// position is where a part stands. Finding it is counted as work, because each of very many parts might ask.
func (c *checker) position(m *maneuver, part dsl.Part) int {
	c.spend(part.Where(), len(m.parts)/32)
	return slices.Index(m.parts, part)
}

func (c *checker) placeFor(m *maneuver, part, ending dsl.Part, own map[string]bool) int {
	next := ending
	if before := part.Header().Before; before.Text != "" {
		if next = c.inherited(m, before, before.Text); next != nil {
			c.mention(before.Span, next.Header())
		}
	} else if outcome, is := part.(*dsl.Outcome); is && outcome.When == nil {
		next = nil
	} else if isValue(part) && ending != nil && c.spend(part.Where(), len(m.parts)/32) {
		// Ahead of the family's outcomes, which may have been replaced to read it, but behind the layer's own.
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

func isValue(part dsl.Part) bool {
	keyword := part.Header().Keyword
	return keyword == "let" || keyword == "score" || keyword == "option"
}

// inherited finds the part that a replace, a remove or a before names.
func (c *checker) inherited(m *maneuver, name dsl.Name, key string) dsl.Part {
	for _, key := range [...]string{key, " " + key} {
		if part := m.byName[key]; part != nil {
			return part
		}
	}
	if m.incomplete || c.lost(m, name) {
		c.failed = true
	} else {
		c.missingPart(&m.decl.Head, "part", name, m.partNames(""))
	}
	return nil
}

func (c *checker) replacePart(m *maneuver, replace *dsl.Replace) {
	old := c.inherited(m, replace.Name, partKey(replace))
	if old == nil || !c.spend(replace.Span, (replace.End-replace.Start)/8) {
		return
	}
	part, problems := link.Replaced(old, replace)
	for _, d := range problems {
		*c.errorf(d.Span, "") = *d
	}
	if part == nil {
		c.failed = true
		return
	}
	c.mention(replace.Name.Span, old.Header())
	m.parts[c.position(m, old)], m.byName[partKey(old)] = part, part
}

func (c *checker) removePart(m *maneuver, remove *dsl.Remove) {
	old := c.inherited(m, remove.Name, remove.Name.Text)
	if old == nil {
		return
	}
	if kind := old.Header().Keyword; remove.Kind != "" && remove.Kind != kind {
		c.errorf(remove.Span, "%q is %s, not %s", remove.Name.Text, dsl.Article(kind), dsl.Article(remove.Kind)).WithHint("write remove %s", remove.Name.Text)
	}
	c.mention(remove.Name.Span, old.Header())
	at := c.position(m, old)
	m.parts, m.removed[remove.Name.Text] = slices.Delete(m.parts, at, at+1), remove.Span
	delete(m.byName, partKey(old))
}

// lost reports the use of a part that was removed, if that is what the name is.
func (c *checker) lost(m *maneuver, name dsl.Name) bool {
	if m.byName[name.Text] != nil {
		return false
	}
	if at, removed := m.removed[name.Text]; removed {
		c.stillUsed(name, at)
		return true
	}
	return !c.spend(name.Span, len(m.lineage)) ||
		slices.ContainsFunc(m.lineage, func(layer *maneuver) bool { return c.accounted(layer.decl.Name.Text+"."+name.Text, name) })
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
