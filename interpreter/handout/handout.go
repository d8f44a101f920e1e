// Package handout writes rules out as a player's sheet, in Markdown or as a page to print.
//
// The words are the author's: each rule is printed as its comment, or as its source where it has none. The package
// adds only what a comment cannot keep true, which is the present amounts, what house rules changed, and the chances.
//
// It works in three stages. A book holds an entry for each declaration and part of the checked program. A sheet
// arranges the entries as sections of cards. Markdown and HTML each render that one sheet, which holds plain text,
// so whatever users wrote is escaped in one place for each format.
package handout

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

// Options adjust a handout. The zero value gives all the rules, led by what house rules change.
type Options struct {
	// OnlyChanges leaves out the rules that no house rule changes.
	OnlyChanges bool `json:"onlyChanges,omitempty"`
	// Encounter, if set, adds each of its fighters' chances under the handout's rules.
	Encounter *interpreter.Encounter `json:"-"`
}

// Markdown writes the handout with tables as GitHub has them.
func Markdown(rules *interpreter.Ruleset, options Options) (string, error) {
	s, err := compose(rules, options)
	if err != nil {
		return "", err
	}
	return s.markdown(), nil
}

// HTML writes the handout as one page that needs no other file and has no script.
func HTML(rules *interpreter.Ruleset, options Options) (string, error) {
	s, err := compose(rules, options)
	if err != nil {
		return "", err
	}
	return s.html(), nil
}

func compose(rules *interpreter.Ruleset, options Options) (*sheet, error) {
	b, err := read(inside.Of(rules))
	if err != nil {
		return nil, err
	}
	s := &sheet{Title: cmp.Or(prose(rules.Title()), "Rules"), Intro: prose(b.Doc())}
	if b.base != nil {
		intro, cards := b.differences()
		s.add("What differs from "+prose(b.root().Program.Title), intro, cards...)
		s.Notice = prose(b.root().Doc()) // where any credit or license stands
	} else if options.OnlyChanges {
		return nil, dsl.Errorf(dsl.Span{}, "these rules extend nothing, so there are no changes to list").WithHint("name a house rule")
	}
	if options.Encounter != nil {
		cards, err := chances(options.Encounter, rules)
		if err != nil {
			return nil, err
		}
		s.add("Chances", chancesMethod, cards...)
	}
	if !options.OnlyChanges {
		b.chapters(s)
	}
	return s, nil
}

// chapters adds the rules in full, in the order in which a player needs them.
func (b *book) chapters(s *sheet) {
	shown := func(e *entry) bool { return !e.minor }
	list := func(label string, kinds ...kind) card {
		return card{Groups: groups(b.under[""], func(e *entry) (string, bool) {
			return label, shown(e) && slices.Contains(kinds, e.kind)
		})}
	}
	s.add("The fight", "", list("", play), list("You are out", defeat), list("Limits on what you can do", forbid))
	s.add("Maneuvers", "The first outcome that fits ends a maneuver. Modifiers that add come first, then factors, then limits.",
		slices.Concat(b.cards(shown, family), b.cards(shown, maneuver))...)
	s.add("Scores", "", append(b.cards(shown, score), list("Stacking", stacking))...)
	s.add("What else happens", "", list("Your choices", choice), list("As the fight goes on", rule))
	terms := list("", term)
	for _, g := range terms.Groups {
		slices.SortStableFunc(g.Rows, func(x, y row) int { return cmp.Compare(dsl.Fold(x.Name), dsl.Fold(y.Name)) })
	}
	s.add("Terms", "", terms)
	s.add("Numbers", "", list("", threshold), list("Tables", table))
}

// cards gives a card to each declaration of some kinds, with those of its entries that are wanted.
func (b *book) cards(wanted func(*entry) bool, kinds ...kind) (cards []card) {
	for _, owner := range b.under[""] {
		if !slices.Contains(kinds, owner.kind) {
			continue
		}
		parts := slices.Clone(b.under[owner.name])
		slices.SortStableFunc(parts, func(x, y *entry) int { return cmp.Compare(x.kind, y.kind) })
		c := card{Head: owner.row, Groups: groups(parts, func(e *entry) (string, bool) { return e.label, wanted(e) })}
		if c.Groups != nil || wanted(owner) && owner.kind != family {
			cards = append(cards, c)
		}
	}
	return cards
}

// groups gathers the entries that are wanted by their labels, in order of first appearance.
func groups(entries []*entry, label func(*entry) (text string, wanted bool)) (found []group) {
	for _, e := range entries {
		text, wanted := label(e)
		if !wanted {
			continue
		}
		at := slices.IndexFunc(found, func(g group) bool { return g.Label == text })
		if at < 0 && text == "" { // under another group's label it would be misread
			at, found = 0, slices.Insert(found, 0, group{})
		} else if at < 0 {
			at, found = len(found), append(found, group{Label: text})
		}
		found[at].Rows = append(found[at].Rows, e.row)
	}
	return found
}
