package editor

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A scope is the names that can be seen from a cursor.
type scope struct {
	*cursor
	decls   []dsl.Decl
	checked *check.Checked
}

// labeled lists words as items of one kind.
func labeled(kind string, words ...string) (items []Item) {
	for _, word := range words {
		items = append(items, Item{Label: word, Kind: kind})
	}
	return items
}

func keywords(words string) []Item { return labeled("keyword", strings.Fields(words)...) }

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

// parts lists the parts of a declaration, with a maneuver's inherited ones: those of some kinds, or with no kinds all.
func (s scope) parts(name string, kinds ...string) []Item {
	if enum, ok := s.find(name).(*dsl.Enum); ok {
		return membersOf(enum)
	}
	return itemsOf(s.checked.Parts(name), kinds...)
}

// The ways in which allParts spells a part.
const bare, dotted = false, true

// allParts lists the parts of some kinds in all maneuvers and families, by their own names or as "owner.part".
func (s scope) allParts(withOwner bool, kinds ...string) (items []Item) {
	for _, owner := range s.named("maneuver", "family") {
		for _, part := range s.parts(owner.Label, kinds...) {
			if withOwner {
				part.Label = owner.Label + "." + part.Label
			}
			items = append(items, part)
		}
	}
	return items
}

// fields lists the stats and states that are read after a combatant and a dot or, if onCombatant is false, the others.
func (s scope) fields(onCombatant bool) []Item {
	return itemsOf(slices.DeleteFunc(slices.Clone(s.decls), func(decl dsl.Decl) bool {
		field, ok := decl.(*dsl.Field)
		return !ok || onCombatant == (field.Shared || field.Pair != nil)
	}))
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
	for _, t := range s.checked.Types(name) {
		if t.Kind == program.Bool {
			items = append(items, keywords("true false")...)
		} else if t.Enum != nil {
			items = append(items, slices.DeleteFunc(s.members(), func(member Item) bool { return member.Detail != t.Enum.Name })...)
		}
	}
	return items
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

// inside lists the local names that a declaration offers to what amends it, inherits from it or is attached to it.
func (s scope) inside(name string) []Item {
	items := itemsOf(s.checked.Scope(name))
	for i := range items {
		if items[i].Kind == "built-in name" {
			items[i].Kind = "parameter"
		}
	}
	return items
}

// implied are the names that a kind of declaration has without writing them.
var implied = map[string]string{
	"maneuver": "actor", "family": "actor", "forbid": "actor", "tactic": "actor foe",
	"choice": "answer", "play": "who", "stat": "who", "state": "who",
}

// locals are the names that the declaration being typed has bound so far, or gets from what it amends or is attached to.
func (s scope) locals() []Item {
	tokens := unqualified(s.declared)
	items := labeled("parameter", strings.Fields(implied[nth(tokens, 0)])...)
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
		opensList := before == "on" || before == "is" || before == "before" && i == 3
		inList = inHeader && (opensList || inList && (token == "," || token == "." || !isWord(before)))
		switch {
		case !isWord(token):
		case inParameters && i > 2 && (before == "(" || before == "," || tokens[0] == "relation" && nth(tokens, i+1) == ")"):
			items = append(items, labeled("parameter", token)...)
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
