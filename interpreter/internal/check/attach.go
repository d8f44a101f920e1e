package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A modifier, a forbid or a rule is declared once, and checked in each place where it applies.
// Its order is its place among the declarations.
type (
	modifier struct {
		*program.Modifier
		decl    *dsl.Modifier
		order   int
		applied bool // it has been checked on some score, which set its Kind
	}
	forbid struct {
		decl  *dsl.Forbid
		order int
	}
	rule struct {
		*program.Rule
		decl  *dsl.Rule
		order int
	}
)

// attach adds each modifier, forbid and rule to the declarations that it names, and returns the rules on time events.
func (c *checker) attach(decls []dsl.Decl) []timedRule {
	var timed []timedRule
	events := timeEvents(&c.program.Play)
	for order, decl := range decls {
		switch d := decl.(type) {
		case *dsl.Modifier:
			c.attachModifier(d, order)
		case *dsl.Forbid:
			c.attachForbid(&forbid{d, order})
		case *dsl.Rule:
			r := &rule{&program.Rule{Decl: declOf(&d.Head), Before: d.Reaction}, d, order}
			r.Hidden = d.Hidden
			c.program.Rules = append(c.program.Rules, r.Rule)
			named := map[string]bool{}
			for _, path := range d.On {
				event := path.String()
				if named[event] {
					continue
				}
				named[event], r.On = true, append(r.On, event)
				switch triggers := events[event]; {
				case r.Before:
					c.attachBefore(r, path, triggers != nil)
				case triggers != nil:
					c.timeEvent(path.Name)
					timed = append(timed, timedRule{r, event, triggers})
				default:
					c.attachRule(r, path, events)
				}
			}
		}
	}
	return timed
}

func (c *checker) attachModifier(d *dsl.Modifier, order int) {
	m := &modifier{Modifier: &program.Modifier{Decl: declOf(&d.Head), Stacking: d.As.Text}, decl: d, order: order}
	c.program.Modifiers = append(c.program.Modifiers, m.Modifier)
	c.checkStacking(m)
	c.checkNeighbors(d.Amount)
	for _, path := range d.On {
		if path.Owner.Text != "" {
			if owner := c.partOwner(path, "score"); owner != nil {
				owner.modifiers[path.Name.Text] = append(owner.modifiers[path.Name.Text], m)
			}
			continue
		}
		switch sym := c.symbols[path.Name.Text]; {
		case sym != nil && sym.head.Keyword == "score":
			c.noteReference(path.Span, sym.head)
			sym.function.modifiers = slices.Compact(append(sym.function.modifiers, m))
		case sym != nil && sym.maneuver != nil:
			c.suggestOrList(c.errorf(path.Span, "%q is %s, so say which of its scores is meant", path.Name.Text, dsl.Article(sym.head.Keyword)),
				"", sym.maneuver.paths("score"))
		case sym != nil && (sym.field != nil || sym.head.Keyword == "define"):
			c.errorf(path.Span, "%q is %s, and modifiers only change scores", path.Name.Text, dsl.Article(sym.head.Keyword)).
				WithHint("put it on a score that reads %s; the scores are %s", path.Name.Text, list(c.declaredNames("score"), "and"))
		case sym != nil || !c.needsOwner(path.Name, "score"):
			c.missing(path.Name, "score")
		}
	}
}

// partOwner returns the owner in "owner.part", or reports that it has no part of that kind and name.
func (c *checker) partOwner(path *dsl.Path, kind string) *maneuver {
	sym := c.global(path.Owner, "maneuver", "family")
	if sym == nil {
		return nil
	}
	m := sym.maneuver
	c.noteReference(path.Owner.Span, sym.head)
	switch part := m.byName[path.Name.Text]; {
	case part != nil && part.Header().Keyword == kind:
		c.noteReference(path.Name.Span, part.Header())
		return m
	case part != nil && part.Header().Keyword == "let" && kind == "score":
		c.errorf(path.Name.Span, "%q is a let, and modifiers only change scores", path.Name.Text).
			WithHint("change it with: amend %s { replace %s = previous + 1 }", title(sym.head), path.Name.Text)
	case m.incomplete || c.partKnownAbsent(m, path.Name):
		c.failed = true
	default:
		c.missingPart(sym.head, kind, path.Name, m.partNames(kind))
	}
	return nil
}

// needsOwner reports an error, and returns true, if name is a part that should be written "maneuver.name".
func (c *checker) needsOwner(name dsl.Name, kind string) bool {
	var paths []string
	for _, sym := range c.ordered {
		if m := sym.maneuver; m != nil && m.byName[name.Text] != nil && m.byName[name.Text].Header().Keyword == kind {
			paths = append(paths, m.decl.Name.Text+"."+name.Text)
		}
	}
	if len(paths) > 0 {
		c.errorf(name.Span, "%q is %s of a maneuver, so say which", name.Text, dsl.Article(kind)).WithHint("write %s", list(paths, "or"))
	}
	return len(paths) > 0
}

func (c *checker) attachForbid(f *forbid) {
	decl := declOf(&f.decl.Head)
	c.program.Forbids = append(c.program.Forbids, &decl)
	named := map[*maneuver]bool{}
	for _, name := range slices.Concat(f.decl.On, f.decl.Except) {
		if name.Text == "pass" {
			if !f.decl.All {
				c.errorf(name.Span, "passing cannot be forbidden").WithHint("take it out of the list: anyone may always pass")
			}
		} else if sym := c.global(name, "maneuver", "family"); sym != nil {
			c.noteReference(name.Span, sym.head)
			named[sym.maneuver] = true
			if !f.decl.All {
				sym.maneuver.forbids = append(sym.maneuver.forbids, f)
			}
		}
	}
	if !f.decl.All || !c.spend(f.decl.Span, len(c.ordered)/16) {
		return
	}
	for _, sym := range c.ordered {
		m := sym.maneuver
		if m != nil && m.family == nil && c.spend(f.decl.Span, partWork+len(m.lineage)) &&
			!slices.ContainsFunc(m.lineage, func(layer *maneuver) bool { return named[layer] }) {
			m.forbids = append(m.forbids, f)
		}
	}
}

var eventKinds = []string{"effect", "maneuver", "family"}

func (c *checker) timeEvent(name dsl.Name) {
	if name.Text == "turn_start" || name.Text == "turn_end" {
		c.needTurns(name.Span, "the event "+name.Text, "write round_start, round_end or the name of a phase")
	}
	if phases := c.enumOf[c.program.Play.Phases]; phases != nil {
		c.member(phases, name)
	}
	if sym := c.symbols[name.Text]; sym != nil && slices.Contains(eventKinds, sym.head.Keyword) {
		c.errorf(name.Span, "%q is both a moment of play and %s", name.Text, dsl.Article(sym.head.Keyword)).
			WithHint("give one of them another name").WithNote(sym.head.Name.Span, "%s is declared here", title(sym.head))
	}
}

func (c *checker) attachRule(r *rule, path *dsl.Path, events map[string]*[]*program.Trigger) {
	name := path.Name
	if path.Owner.Text != "" {
		if owner := c.partOwner(path, "outcome"); owner != nil {
			owner.rules[name.Text] = append(owner.rules[name.Text], r)
		}
		return
	}
	switch sym := c.symbols[name.Text]; {
	case sym != nil && sym.maneuver != nil:
		c.noteReference(name.Span, sym.head)
		sym.maneuver.rules[anyOutcome] = append(sym.maneuver.rules[anyOutcome], r)
	case sym != nil && sym.head.Keyword == "effect":
		c.noteReference(name.Span, sym.head)
		sym.function.rules = append(sym.function.rules, r)
	case c.needsOwner(name, "outcome"):
	case sym != nil:
		c.errorf(name.Span, "%q is %s, which a rule cannot run on", name.Text, dsl.Article(sym.head.Keyword)).
			WithHint(`to react when something becomes true, write "on change when …"; or name an effect, a maneuver or an outcome`)
	case c.play != nil && !c.knownAbsent(name.Text, name):
		d := c.errorf(name.Span, "there is no event called %q for a rule to run on", name.Text)
		if !c.suggest(d, name.Text, append(c.declaredNames(eventKinds...), sortedKeys(events)...)) {
			d.WithHint("name an effect, a maneuver, an outcome (maneuver.outcome) or one of %s", list(sortedKeys(events), "and"))
		}
	}
}

// attached returns the site of a modifier, a forbid or a rule, which sees the names of what it is attached to.
func (s site) attached(attachedTo string) *site {
	s.attachedTo = attachedTo
	return &s
}

func (s *site) trigger(r *rule, attachedTo string) *program.Trigger {
	trigger := &program.Trigger{Rule: r.Rule}
	inside := s.attached(attachedTo)
	inside.rule = r
	s.within(&r.decl.Head, func() { trigger.When, trigger.Body = inside.condition(r.decl.When), inside.nested().body(r.decl.Body) })
	return trigger
}
