package encounter

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// Read reads an encounter file. After a mistake it gives what it could read, so that Resolve can report the rest,
// or nil if the file isn't an encounter at all.
func Read(source *dsl.Source) (*Encounter, dsl.Diagnostics) {
	start := source.Span(0, 0)
	switch {
	case IsGCS(source.Name):
		return nil, dsl.Diagnostics{dsl.Errorf(dsl.Span{}, "%s is a character sheet, not an encounter", source.Name).
			WithHint(`name it in an encounter, after a combatant's "sheet:"`)}
	case strings.EqualFold(path.Ext(source.Name), ".rules"):
		return nil, dsl.Diagnostics{dsl.Errorf(dsl.Span{}, "%s holds rules, not an encounter", source.Name).
			WithHint(`name it in an encounter, after "rules:"`)}
	}
	r := new(reader)
	root := r.root(source, "an encounter", `"rules:" and "combatants:"`)
	if root == nil {
		return nil, r.list
	}
	e := &Encounter{Description: topComment(source.Text), Span: start}
	for _, p := range root.pairs {
		r.topKey(e, p)
	}
	for i, c := range e.Combatants[:min(len(e.Combatants), limits.Combatants)] {
		// In YAML, which people type, ids that differ only in spelling are a slip. In JSON they are a program's own.
		if first := e.Combatants[e.position(c.ID.Text)]; first != c && strict.Syntax(source) != nil {
			r.twice(c.ID, first.ID)
			e.Combatants = slices.Delete(e.Combatants, i, i+1)
			break
		}
	}
	if len(e.Combatants) == 0 && r.errors == 0 {
		r.errorf(start, "this encounter has no combatants").
			WithHint(`add "combatants:" and, indented under it, a line such as "ada: {}" for each`)
	}
	return e, r.list
}

// ReadCombatant reads the keys of one combatant, as a YAML or JSON sheet holds them. It has no ID.
func ReadCombatant(source *dsl.Source) (*Combatant, dsl.Diagnostics) {
	r := new(reader)
	root := r.root(source, "a sheet", `"name: value", one a line`)
	if root == nil {
		return nil, r.list
	}
	for _, p := range root.pairs {
		if dsl.Fold(p.key.Text) == "combatants" {
			r.errorf(p.key.Span, "this file is an encounter, not a sheet").WithHint("a sheet holds the keys of one combatant")
			return nil, r.list
		}
	}
	return r.combatant(Text{}, root.pairs), r.list
}

// topComment is the first block of comment lines, if nothing comes before it.
func topComment(text string) string {
	var lines []string
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		switch {
		case isComment && strings.Contains(comment, "$schema="): // a note for editors
		case isComment:
			lines = append(lines, strings.TrimSpace(strings.TrimLeft(comment, "#")))
		case len(lines) > 0 || comment != "" && comment != "---":
			return strings.TrimSpace(strings.Join(lines, "\n"))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// A reader checks the shape of a file. What its names mean is left to Resolve.
type reader struct{ problems }

// root parses the source, and returns nil unless it holds a mapping.
func (r *reader) root(source *dsl.Source, what, keys string) *node {
	root, found := parseTree(source)
	r.add(found...)
	if root == nil || !r.isMapping(root, what, keys) {
		return nil
	}
	return root
}

func (r *reader) topKey(e *Encounter, p pair) {
	switch dsl.Fold(p.key.Text) {
	case "rules":
		for _, item := range p.value.asList() {
			if name := r.path(p.key, item); name.Text != "" {
				e.Rules = append(e.Rules, link.Ref{Name: name.Text, Span: name.Span})
			}
		}
	case "combatants":
		e.Combatants = r.combatants(p.value)
	case "relations":
		for _, item := range p.value.asList() {
			if relation := r.relation(item); relation != nil {
				e.Relations = append(e.Relations, relation)
			}
		}
	case "shared":
		if p.value.shape != blank && p.value.shape != null && r.isMapping(p.value, "shared state", `"name: value", one a line`) {
			for _, given := range p.value.pairs {
				e.Shared = append(e.Shared, r.values(given)...)
			}
		}
	case "description":
		e.Description = cmp.Or(r.text(p.key, p.value).Text, e.Description)
	case "templates", "$schema": // a place for anchors, and a note for editors
	default:
		r.errorf(p.key.Span, "an encounter has no key %q", p.key.Text).
			WithHint(`its keys are rules, combatants, relations and shared; a combatant is indented under "combatants:"`).
			WithSuggestion(p.key.Text, []string{"rules", "combatants", "relations", "shared", "description", "templates"})
	}
}

func (r *reader) isMapping(n *node, what, keys string) bool {
	if n.shape == mapping || n.shape == broken {
		return n.shape == mapping
	}
	problem := r.errorf(n.Span, "%s is written as keys with values", what).WithHint("write %s", keys)
	if strings.Contains(n.Text.Text, ":") {
		problem.WithHint("put a space after each colon")
	}
	return false
}

// text reads a value that is one piece of text. Null is the same as leaving the key out.
func (r *reader) text(key Text, n *node) Text {
	switch n.shape {
	case blank:
		r.errorf(n.Span, "%s has no value", key.Text).WithHint("give it one, or take the line out")
	case list, mapping:
		r.errorf(n.Span, "%s takes a single value", key.Text).WithHint("put text that holds a colon or starts with a bracket in quotes")
	case scalar, null, broken:
	}
	return n.Text
}

func (r *reader) path(key Text, n *node) Text {
	name := r.text(key, n)
	if strings.ContainsFunc(name.Text, unicode.IsControl) {
		r.errorf(name.Span, "this path holds a control character, as a backslash inside double quotes can make").WithHint(backslashHint)
		return Text{}
	}
	return name
}

func (r *reader) combatants(n *node) (all []*Combatant) {
	const keys = `its stats indented under it, or {} for the defaults`
	switch n.shape {
	case blank, null:
	case list:
		for _, item := range n.items {
			if item.shape == scalar {
				all = append(all, &Combatant{ID: item.Text})
			} else if r.isMapping(item, "a combatant", keys) {
				all = append(all, r.listed(item)...)
			}
		}
	default:
		r.isMapping(n, "the list of combatants", `each one's name with a colon, and `+keys)
		for _, p := range n.pairs {
			if p.value.shape == scalar || p.value.shape == list {
				problem := r.errorf(p.key.Span, "%q stands where a combatant should, but has a value in place of stats", p.key.Text).
					WithHint("indent a stat further than its combatant's name; for a file, write {sheet: PATH}")
				if strings.Contains(p.value.Text.Text, ":") {
					problem.WithHint("put a space after each colon")
				}
			}
			all = append(all, r.combatant(p.key, p.value.pairs))
		}
	}
	return all
}

// listed reads one entry of a list of combatants. Programs use that form, since JSON objects have no order.
func (r *reader) listed(item *node) []*Combatant {
	var id Text
	var others []pair
	for _, p := range item.pairs {
		if dsl.Fold(p.key.Text) == "id" {
			id = r.text(p.key, p.value)
		} else {
			others = append(others, p)
		}
	}
	if id.Text == "" && len(others) == 1 && others[0].value.shape != scalar && others[0].value.shape != list {
		return r.combatants(item) // "- ada:" with its stats under it
	}
	c := r.combatant(id, others)
	c.ID = cmp.Or(id, c.Name)
	if c.ID.Text == "" {
		r.errorf(item.Span, `a combatant in a list needs an "id" or a "name"`)
		return nil
	}
	return []*Combatant{c}
}

func (r *reader) combatant(id Text, pairs []pair) *Combatant {
	c := &Combatant{ID: id}
	for _, p := range pairs {
		switch key := dsl.Fold(p.key.Text); {
		case key == "tactic" && p.value.shape == list:
			c.Lines = []Text{}
			for _, item := range p.value.items {
				if line := r.text(Text{Text: "a tactic's line"}, item); line.Text != "" {
					c.Lines = append(c.Lines, line)
				}
			}
		case key == "sheet":
			c.Sheet = r.path(p.key, p.value)
		case c.own(key) != nil:
			c.Set(p.key, r.text(p.key, p.value))
		case p.value.shape == scalar:
			c.Set(p.key, p.value.Text)
		default:
			c.Values = append(c.Values, r.values(p)...)
		}
	}
	return c
}

// values reads "name: value" or "name: {member: value, ...}". Resolve reports an empty value, since it knows the type to ask for.
func (r *reader) values(p pair) (values []Value) {
	members := []pair{{value: p.value}}
	if p.value.shape == mapping {
		members = p.value.pairs
		if len(members) == 0 {
			return []Value{{Name: p.key, Value: Text{Span: p.value.Span}}}
		}
	}
	for _, member := range members {
		switch member.value.shape {
		case broken:
		case list, mapping:
			r.errorf(member.value.Span, "%s takes a single value here", cmp.Or(member.key.Text, p.key.Text)).
				WithHint("check the indentation, and that no brackets are around the value")
		default:
			values = append(values, Value{p.key, member.key, member.value.Text})
		}
	}
	return values
}

func (r *reader) relation(n *node) *Relation {
	const form = `"- name: [first, second]", with any fields on the lines under it`
	if n.shape == blank || n.shape == null || !r.isMapping(n, "a relation", form) {
		return nil
	}
	relation, reported := new(Relation), r.errors
	for _, p := range n.pairs {
		between := p.value.items
		switch {
		case p.value.shape != list:
			relation.Values = append(relation.Values, r.values(p)...)
		case relation.Name.Text != "":
			r.errorf(p.key.Span, "this entry already is the relation %q", relation.Name.Text).WithHint(`start each relation with its own "-"`)
		case len(between) != 2 || between[0].shape != scalar || between[1].shape != scalar:
			r.errorf(p.value.Span, "a relation joins exactly two combatants").WithHint("write %s", form)
		default:
			relation.Name, relation.First, relation.Second = p.key, between[0].Text, between[1].Text
		}
	}
	if relation.Name.Text != "" {
		return relation
	}
	if r.errors == reported {
		r.errorf(n.Span, "this relation doesn't say whom it joins").WithHint("write %s", form)
	}
	return nil
}
