// Package handout writes rules out for players, in sentences and tables, as Markdown or as a page to print.
// Whatever users wrote in names, comments and messages stays plain text in either.
package handout

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
)

// Options adjust a handout. The zero value gives all the rules, led by what a house rule changes.
type Options struct {
	// OnlyChanges leaves out all but what a house rule changes.
	OnlyChanges bool `json:"onlyChanges,omitempty"`
}

// Markdown writes the handout with tables as GitHub has them.
func Markdown(rules *interpreter.Ruleset, options Options) (string, error) {
	blocks, err := compose(rules, options)
	if err != nil {
		return "", err
	}
	return markdown(blocks), nil
}

// HTML writes the handout as one page that needs no other file and has no script.
func HTML(rules *interpreter.Ruleset, options Options) (string, error) {
	blocks, err := compose(rules, options)
	if err != nil {
		return "", err
	}
	return webPage(blocks[0].text, blocks), nil
}

func compose(rules *interpreter.Ruleset, options Options) ([]block, error) {
	base, err := rules.Core().Base()
	if err != nil {
		return nil, err
	}
	b := translate(rules.Core())
	blocks := append([]block{{level: 1, text: cmp.Or(prose(rules.Title()), "Rules")}}, paragraph(prose(b.rules.Doc()))...)
	if base != nil {
		blocks = append(blocks, section(2, "What differs from "+prose(base.Program.Title), b.differences(translate(base)))...)
		if !options.OnlyChanges {
			blocks = append(blocks, section(2, "The rules in full", paragraph(joined("What follows has those changes worked in.", b.notice())))...)
		}
	} else if options.OnlyChanges {
		return nil, dsl.Errorf(dsl.Span{}, "these rules extend nothing, so there are no changes to list").WithHint("name a house rule")
	}
	if options.OnlyChanges {
		return blocks, nil
	}
	return append(blocks, b.chapters()...), nil
}

// notice is the comment that heads the ruleset under all the house rules, where any credit or license stands.
func (b *book) notice() string {
	for _, change := range b.rules.Linked.Changes {
		if play, ok := change.New.(*dsl.Play); ok {
			if _, doc := core.Heading(play.Source); doc != b.rules.Doc() {
				return prose(doc)
			}
			break
		}
	}
	return ""
}

func (b *book) chapters() []block {
	const reading = "Take the steps of a maneuver in order. The first result that fits ends it. "
	return slices.Concat(
		section(2, "The fight", slices.Concat(
			list(b.listed("play", "defeat")),
			paragraph("The fight ends when only one side has anyone left. Anyone may pass instead of acting. “You” are whoever is acting, or whoever a score or a rule is about. Words in "+
				term("italics")+" are named where they first come up, or in the sections after the maneuvers."))),
		section(2, "Maneuvers", slices.Concat(
			paragraph(reading+"Modifiers that add come first, then those that multiply, and then limits."), b.sections("family", "maneuver"))),
		section(2, "When a maneuver is not allowed", list(b.listed("forbid"))),
		section(2, "Choices", list(b.listed("choice"))),
		section(2, "What else happens", list(b.listed("effect", "rule", "event"))),
		section(2, "Scores and their modifiers", slices.Concat(list(b.listed("score", "stacking")), b.modifierTable(""))),
		section(2, "The character sheet", table([]string{"Stat", "Meaning", "Can be", "Usually"}, b.rows("stat"))),
		section(2, "What to keep track of", slices.Concat(
			table([]string{"State", "Meaning", "Can be", "At first"}, b.rows("state")), list(b.listed("relation")))),
		section(2, "Tables", b.sections("table")),
		section(2, "Terms", list(b.glossary())),
		section(2, "Numbers at a glance", table([]string{"Name", "Value", "Meaning"}, b.rows("threshold"))),
	)
}

func (b *book) ofKinds(kinds ...string) []*entry {
	return slices.DeleteFunc(slices.Clone(b.entries), func(e *entry) bool { return !slices.Contains(kinds, e.kind) || e.home != "" })
}

// asItem leads with the author's own words, and puts the exact rule under them.
func (e *entry) asItem() item {
	if e.doc == "" && len(e.items) == 1 {
		return item{text: joined(bold(title(e.name)+"."), e.items[0].text), items: e.items[0].items}
	}
	return e.leading(e.items)
}

func (e *entry) leading(items []item) item {
	return item{text: joined(bold(title(e.name)+"."), e.doc), items: items}
}

func (b *book) listed(kinds ...string) []item { return each(b.ofKinds(kinds...), (*entry).asItem) }

func (b *book) glossary() []item {
	terms := b.ofKinds("define")
	slices.SortFunc(terms, func(x, y *entry) int { return cmp.Compare(dsl.Fold(x.name), dsl.Fold(y.name)) })
	return each(terms, (*entry).asItem)
}

func (b *book) rows(kind string) [][]string {
	return each(b.ofKinds(kind), func(e *entry) []string { return e.cells })
}

func (b *book) sections(kinds ...string) (blocks []block) {
	rules := map[string][]item{}
	for _, e := range b.entries {
		rules[e.home] = append(rules[e.home], e.asItem())
	}
	for _, e := range b.ofKinds(kinds...) {
		blocks = append(blocks, e.asSection()...)
		if len(rules[e.name]) > 0 {
			blocks = append(blocks, block{text: bold("Afterward:")}, block{items: rules[e.name]})
		}
	}
	return blocks
}

func (e *entry) asSection() []block {
	switch e.kind {
	case "family":
		return section(3, "Any "+words(e.name), e.blocks)
	case "table":
		return section(3, title(e.name), append(paragraph(e.doc), e.blocks...))
	}
	return section(3, title(e.name), e.blocks)
}
