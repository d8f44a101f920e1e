package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/stmt"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A registry lists the modifiers, the forbids or the rules in file order, and indexes them by what they are attached to.
type registry[T any] struct {
	all      []T
	attached map[target][]int
}

// A target is a declaration or, with a part, one of a maneuver's scores or outcomes.
type target struct {
	owner *names.Symbol
	part  string
}

// beforeSteps stands for a part, in the target of a rule that runs before a maneuver.
const beforeSteps = " before"

// attachLast attaches the latest of all to a target. After a mistake the owner is nil, which nothing asks about.
func (r *registry[T]) attachLast(owner *names.Symbol, part string) {
	if r.attached == nil {
		r.attached = map[target][]int{}
	}
	r.attached[target{owner, part}] = append(r.attached[target{owner, part}], len(r.all)-1)
}

// on returns what is attached to any of some parts of a declaration or of its families, once each and in file order.
func (r *registry[T]) on(owner *names.Symbol, parts ...string) (found []T) {
	layers := []*names.Symbol{owner}
	if owner.Maneuver != nil {
		layers = owner.Maneuver.Lineage
	}
	var places []int
	for _, layer := range layers {
		for _, part := range parts {
			places = append(places, r.attached[target{layer, part}]...)
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		found = append(found, r.all[place])
	}
	return found
}

// attach adds each modifier, forbid and rule to the declarations that it names, and returns the rules on time events.
func (c *checker) attach(decls []dsl.Decl) (timed []timedRule) {
	events := timeEvents(&c.program.Play)
	for _, decl := range decls {
		switch d := decl.(type) {
		case *dsl.Modifier:
			c.attachModifier(d)
		case *dsl.Forbid:
			c.attachForbid(d)
		case *dsl.Rule:
			r, named := &rule{&program.Rule{Decl: names.DeclOf(&d.Head), Before: d.Reaction}, d}, map[string]bool{}
			r.Hidden = d.Hidden
			c.program.Rules, c.rules.all = append(c.program.Rules, r.Rule), append(c.rules.all, r)
			for _, path := range d.On {
				event := path.String()
				switch triggers := events[event]; {
				case named[event]:
					continue
				case r.Before:
					c.attachBefore(path, triggers != nil)
				case triggers != nil:
					c.timeEvent(path.Name)
					timed = append(timed, timedRule{r, event, triggers})
				default:
					c.attachRule(path, events)
				}
				named[event], r.On = true, append(r.On, event)
			}
		}
	}
	return timed
}

func (c *checker) attachModifier(d *dsl.Modifier) {
	c.declareModifier(d)
	for _, path := range d.On {
		switch sym, name := c.names.Symbols[path.Name.Text], path.Name.Text; {
		case path.Owner.Text != "":
			c.modifiers.attachLast(c.names.PartOwner(path, "score"), name)
		case sym.Is("score"):
			c.modifiers.attachLast(c.names.Global(path.Name, "score"), "")
		case sym.Is("maneuver", "family"):
			scores := sym.Maneuver.PartNames("score")
			for i := range scores {
				scores[i] = name + "." + scores[i]
			}
			c.log.SuggestOrList(c.log.Errorf(path.Span, "%q is %s, so say which of its scores is meant", name, report.Kind(sym.Head)), "", scores)
		case sym.Is("stat", "state", "define"):
			c.log.Errorf(path.Span, "%q is %s, and modifiers only change scores", name, report.Kind(sym.Head)).
				WithHint("put it on a score that reads %s; the scores are %s", name, report.And(c.names.Declared("score")))
		case sym != nil || !c.needsOwner(path.Name, "score"):
			c.names.Missing(path.Name, "score")
		}
	}
}

// needsOwner reports an error, and returns true, if name is a part that should be written "maneuver.name".
func (c *checker) needsOwner(name dsl.Name, kind string) bool {
	var paths []string
	for _, sym := range c.names.Ordered {
		if m := sym.Maneuver; m != nil && m.Has(kind, name.Text) {
			paths = append(paths, m.Name+"."+name.Text)
		}
	}
	if len(paths) > 0 {
		c.log.Errorf(name.Span, "%q is %s of a maneuver, so say which", name.Text, dsl.Article(kind)).WithHint("write %s", report.Or(paths))
	}
	return len(paths) > 0
}

func (c *checker) attachForbid(d *dsl.Forbid) {
	c.program.Forbids, c.forbids.all = append(c.program.Forbids, new(names.DeclOf(&d.Head))), append(c.forbids.all, d)
	excepted := map[*names.Symbol]bool{}
	for _, name := range d.On {
		if name.Text == "pass" {
			c.log.Errorf(name.Span, "passing cannot be forbidden").WithHint("take it out of the list: anyone may always pass")
		} else {
			c.forbids.attachLast(c.names.Global(name, "maneuver", "family"), "")
		}
	}
	for _, name := range d.Except {
		if name.Text != "pass" {
			excepted[c.names.Global(name, "maneuver", "family")] = true
		}
	}
	if !d.All || !c.log.Spend(d.Span, len(c.names.Ordered)/16) {
		return
	}
	for _, sym := range c.names.Ordered {
		if sym.Is("maneuver") && c.log.Spend(d.Span, names.PartWork+len(sym.Maneuver.Lineage)) &&
			!slices.ContainsFunc(sym.Maneuver.Lineage, func(layer *names.Symbol) bool { return excepted[layer] }) {
			c.forbids.attachLast(sym, "")
		}
	}
}

// A rule is a program.Rule with its syntax, which is checked in each place where it runs.
type rule struct {
	*program.Rule
	syntax *dsl.Rule
}

// trigger checks the rule in the scope of what it is attached to.
func (r *rule) trigger(s *expr.Site, attachedTo string) *program.Trigger {
	trigger := &program.Trigger{Rule: r.Rule}
	s = s.AttachedTo(attachedTo)
	s.Scope.Rule = r.Rule
	s.Names.Within(&r.syntax.Head, func() { trigger.When, trigger.Body = s.Condition(r.syntax.When), stmt.Body(s.Nested(), r.syntax.Body) })
	return trigger
}

// eventKinds are the declarations that a rule can run on.
var eventKinds = []string{"effect", "maneuver", "family"}

func (c *checker) attachRule(path *dsl.Path, events map[string]*[]*program.Trigger) {
	switch sym, name := c.names.Symbols[path.Name.Text], path.Name; {
	case path.Owner.Text != "":
		c.rules.attachLast(c.names.PartOwner(path, "outcome"), name.Text)
	case sym.Is(eventKinds...):
		c.rules.attachLast(c.names.Global(name, eventKinds...), "")
	case c.needsOwner(name, "outcome"):
	case sym != nil:
		c.log.Errorf(name.Span, "%q is %s, which a rule cannot run on", name.Text, report.Kind(sym.Head)).
			WithHint(`to react when something becomes true, write "on change when …"; or name an effect, a maneuver or an outcome`)
	case c.names.Play != nil && !c.names.KnownAbsent(name.Text, name):
		d := c.log.Errorf(name.Span, "there is no event called %q for a rule to run on", name.Text).
			WithHint("name an effect, a maneuver, an outcome (maneuver.outcome) or one of %s", report.And(names.In(events)))
		c.log.Suggest(d, name.Text, append(c.names.Declared(eventKinds...), names.In(events)...))
	}
}

// attachBefore attaches a rule to the maneuver or family that it runs before.
func (c *checker) attachBefore(path *dsl.Path, isTime bool) {
	sym := c.names.Symbols[path.Name.Text]
	if path.Owner.Text != "" || !sym.Is("maneuver", "family") && (isTime || sym != nil || path.Name.Text == "pass") {
		c.log.Errorf(path.Span, "a rule can run before only a maneuver or a family, and %s is neither", report.Quote(path)).
			WithHint(`name one of those, or write "on" to run after an outcome or an effect, or at a moment of play`)
	} else {
		c.rules.attachLast(c.names.Global(path.Name, "maneuver", "family"), beforeSteps)
	}
}
