package editor

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
)

// A scope is the names that can be seen from a cursor.
type scope struct {
	*cursor
	decls []dsl.Decl
}

func keywords(words string) (items []Item) {
	for _, word := range strings.Fields(words) {
		items = append(items, Item{Label: word, Kind: "keyword"})
	}
	return items
}

func variables(names ...string) (items []Item) {
	for _, name := range names {
		items = append(items, Item{Label: name, Kind: "parameter"})
	}
	return items
}

// itemsOf lists the declarations of some kinds, or with no kinds all of them.
func itemsOf[D dsl.Decl](decls []D, kinds ...string) (items []Item) {
	for _, decl := range decls {
		head := decl.Header()
		if isWord(head.Name.Text) && (kinds == nil || slices.Contains(kinds, head.Keyword)) {
			items = append(items, Item{head.Name.Text, head.Keyword, excerpt(head.Span, 1), head.Doc})
		}
	}
	return items
}

func (s scope) named(kinds ...string) []Item { return itemsOf(s.decls, kinds...) }

func (s scope) find(name string) dsl.Decl {
	for _, decl := range s.decls {
		if decl.Header().Name.Text == name {
			return decl
		}
	}
	return nil
}

// parts are those of a declaration, with a maneuver's inherited ones.
func (s scope) parts(name string) (parts []dsl.Decl) {
	seen := map[string]bool{}
	var gather func(string)
	gather = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		switch decl := s.find(name).(type) {
		case *dsl.Maneuver:
			for _, family := range decl.Families {
				gather(family.Text)
			}
			for _, part := range decl.Parts {
				parts = append(parts, part)
			}
		case *dsl.Relation:
			for _, field := range decl.Fields {
				parts = append(parts, field)
			}
		case *dsl.Enum:
			for _, member := range decl.Members {
				parts = append(parts, member)
			}
		}
	}
	gather(name)
	return parts
}

func (s scope) members() (items []Item) {
	for _, decl := range s.decls {
		if enum, ok := decl.(*dsl.Enum); ok {
			items = append(items, membersOf(enum)...)
		}
	}
	return items
}

func membersOf(enum *dsl.Enum) []Item {
	items := itemsOf(enum.Members)
	for i := range items {
		items[i].Detail = enum.Name.Text
	}
	return items
}

// valuesFor lists what a field, an option or a choice of some name can be, if that is a short list.
func (s scope) valuesFor(name string) (items []Item) {
	for _, decl := range s.decls {
		for _, part := range append(s.parts(decl.Header().Name.Text), decl) {
			if part.Header().Name.Text == name {
				items = append(items, s.valuesOf(part)...)
			}
		}
	}
	return items
}

func (s scope) valuesOf(decl dsl.Decl) []Item {
	var written *dsl.Type
	var usual dsl.Expr
	switch decl := decl.(type) {
	case *dsl.Field:
		written, usual = decl.Type, decl.Default
	case *dsl.Option:
		written, usual = decl.Type, decl.Default
	case *dsl.Choice:
		written, usual = decl.Type, decl.Default
	}
	if _, ok := usual.(*dsl.Bool); ok || written != nil && written.Name.Text == "bool" {
		return keywords("true false")
	}
	ref, _ := usual.(*dsl.Ref)
	for _, decl := range s.decls {
		enum, ok := decl.(*dsl.Enum)
		if ok && (written != nil && written.Name.Text == enum.Name.Text || written == nil && ref != nil &&
			slices.ContainsFunc(enum.Members, func(m *dsl.Member) bool { return m.Name.Text == ref.Name.Text })) {
			return membersOf(enum)
		}
	}
	return nil
}

func (s scope) phases() (items []Item) {
	for _, decl := range s.decls {
		if play, ok := decl.(*dsl.Play); ok {
			for _, phase := range play.Phases {
				items = append(items, Item{Label: phase.Text, Kind: "phase"})
			}
		}
	}
	return items
}

// inside gives the names that a declaration lends to what amends it or is attached to it.
func (s scope) inside(name string) (items []Item) {
	var params []*dsl.Param
	switch decl := s.find(name).(type) {
	case *dsl.Maneuver:
		params, items = decl.Params, variables("actor")
	case *dsl.Score:
		params = decl.Params
	case *dsl.Effect:
		params = decl.Params
	case *dsl.Relation:
		items = variables(decl.First.Text, decl.Second.Text)
	case nil:
		if slices.ContainsFunc(append(keywords(timeEvents), s.phases()...), func(item Item) bool { return item.Label == name }) {
			return variables("who")
		}
	}
	for _, param := range params {
		items = append(items, variables(param.Name.Text)...)
	}
	return append(items, itemsOf(s.parts(name), "option", "score", "let", "field")...)
}

// implied are the names that a kind of declaration has without writing them.
var implied = map[string]string{
	"maneuver": "actor", "family": "actor", "forbid": "actor", "tactic": "actor foe", "choice": "answer", "play": "who", "stat": "who", "state": "who",
}

// locals are the names that the declaration being typed has given itself so far, or takes from others.
func (s scope) locals() []Item {
	tokens := bare(s.declared)
	items := variables(strings.Fields(implied[nth(tokens, 0)])...)
	if s.declared[0] == "amend" {
		items = append(items, s.inside(nth(tokens, 1))...)
	}
	if s.declared[0] == "replace" || s.first() == "replace" {
		items = append(items, keywords("previous")...)
	}
	inHeader, inParameters, inList := true, nth(tokens, 2) == "(", false
	for i, token := range tokens {
		before := nth(tokens, i-1)
		inHeader = inHeader && token != "{" && token != "when"
		inParameters = inParameters && token != ")"
		inList = inHeader && (before == "on" || before == "is" || inList && (token == "," || token == "." || !isWord(before)))
		switch {
		case !isWord(token):
		case inParameters && i > 2 && (before == "(" || before == "," || tokens[0] == "relation" && nth(tokens, i+1) == ")"):
			items = append(items, variables(token)...)
		case inList && before != ".":
			items = append(items, s.inside(token)...)
		case i > 1 && slices.Contains([]string{"let", "option", "score", "given"}, before), before == "for" && nth(tokens, i+1) == "in":
			items = append(items, Item{Label: token, Kind: "let"})
		}
	}
	return items
}

func (s scope) verbs() (items []Item) {
	for _, decl := range s.decls {
		if relation, ok := decl.(*dsl.Relation); ok && relation.Verb.Text != "" {
			items = append(items, Item{relation.Verb.Text, "relation", excerpt(relation.Span, 1), relation.Doc})
		}
	}
	return items
}
