package handout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// root is the book of the ruleset beneath all the house rules.
func (b *book) root() *book {
	for b.base != nil {
		b = b.base
	}
	return b
}

// trace marks an entry that any house rule in the stack wrote, and finds what it replaced.
func (b *book) trace(e *entry) {
	if b.base == nil {
		return
	}
	if same := b.base.at[e.place()]; same != nil {
		e.House, e.replaced = same.House, same.replaced
	} else {
		e.House, e.replaced = true, b.base.find(e.home, e.name)
		if e.kind == modifier || e.kind == rule { // these may have moved to another card
			e.replaced = b.base.declared[e.name]
		}
	}
}

// find gives the entry of a name under a home or its families, or nil.
func (b *book) find(home, name string) *entry {
	if e := b.named[[2]string{home, name}]; e != nil {
		return e
	}
	for _, family := range b.families[home] {
		if e := b.named[[2]string{family, name}]; e != nil {
			return e
		}
	}
	return nil
}

// differences lists what all the house rules together do to the root. It leaves out what only follows from that,
// such as each modifier whose amount is a changed threshold.
func (b *book) differences() (intro string, cards []card) {
	house := func(e *entry) bool { return e.House }
	cards = slices.Concat(b.cards(house, family, maneuver), b.cards(house, score))
	others := groups(b.under[""], func(e *entry) (string, bool) {
		label := "New"
		if e.replaced != nil || e.kind == amendment {
			label = "Changed"
		}
		return label, e.House && !slices.Contains([]kind{family, maneuver, score, threshold}, e.kind)
	})
	if others != nil {
		cards = append(cards, card{Head: row{Name: "Other rules"}, Groups: others})
	}
	cards = append(cards, b.changedNumbers(), b.removals())
	if !slices.ContainsFunc(cards, card.filled) {
		return "", []card{{Head: row{Text: "Nothing differs for players."}}}
	}
	return "★ marks a house rule wherever it appears.", append(b.layers(), cards...)
}

// layers introduces the house rules between this one and the root.
func (b *book) layers() (cards []card) {
	for layer := b.base; layer.base != nil; layer = layer.base {
		cards = append(cards, card{Head: row{Name: "Builds on " + prose(layer.Program.Title), Text: prose(layer.Doc())}})
	}
	return cards
}

func (b *book) changedNumbers() (c card) {
	for _, e := range b.under[""] {
		if was := b.root().numbers[e.name]; e.kind == threshold && e.House && was != b.numbers[e.name] {
			c.Table = append(c.Table, []string{e.Name, minus(was), e.Value, cmp.Or(e.Text, e.Was)})
		}
	}
	if c.Table != nil {
		c.Table = slices.Insert(c.Table, 0, []string{"Number", "Was", "Now", "Meaning"})
	}
	return c
}

func (b *book) removals() card {
	var gone []*entry
	root := b.root()
	for _, path := range slices.Sorted(maps.Keys(b.Linked.Removed)) {
		home, name, _ := strings.Cut(path, ".")
		if was := cmp.Or(root.declared[path], root.find(home, name)); was != nil {
			gone = append(gone, &entry{row: row{Name: title(path), Was: originally(was.doc)}})
		}
	}
	return card{Groups: groups(gone, func(*entry) (string, bool) { return "Gone", true })}
}
