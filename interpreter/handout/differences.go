package handout

import (
	"cmp"
	"slices"
	"strings"
)

// differences tells what the ruleset's own files do to its base. It leaves out what only follows from that,
// such as every sentence that has a changed threshold in it.
func (b *book) differences(base *book) []block {
	var numbers [][]string
	var added, changed, removed []item
	var whole []block // new maneuvers and tables, which need room
	seen := map[string]bool{}
	for _, change := range b.rules.Linked.Changes {
		decl := cmp.Or(change.New, change.Old)
		if !change.Own || change.Part != "" || decl == nil || seen[keyOf(decl.Header())] {
			continue
		}
		key := keyOf(decl.Header())
		seen[key] = true
		switch was, now := base.byKey[key], b.byKey[key]; {
		case was == nil && now == nil:
		case now == nil:
			removed = append(removed, was.leading(missing("Was:", was.items, nil)))
		case now.kind == "threshold" && was == nil:
			numbers = append(numbers, []string{now.cells[0], "", now.cells[1], now.doc})
		case now.kind == "threshold" && was.kind == "threshold":
			if was.cells[1] != now.cells[1] {
				numbers = append(numbers, []string{now.cells[0], was.cells[1], bold(now.cells[1]), now.doc})
			}
		case was == nil && now.blocks != nil:
			whole = append(whole, now.asSection()...)
		case was == nil:
			added = append(added, now.asItem())
		default:
			lines, label := missing("Was:", was.items, now.items), "Now:"
			if lines == nil {
				label = "Added:"
			}
			if lines = append(lines, missing(label, now.items, was.items)...); len(lines) > 0 {
				changed = append(changed, now.leading(lines))
			}
		}
	}
	blocks := slices.Concat(
		section(3, "Changed", list(changed)), section(3, "New", list(added)), section(3, "Gone", list(removed)),
		section(3, "Numbers", table([]string{"Name", "Was", "Now", "Meaning"}, numbers)), whole)
	if len(blocks) == 0 {
		return paragraph("Nothing differs for players.")
	}
	return blocks
}

// missing labels the items that the others lack.
func missing(label string, items, others []item) (found []item) {
	for i, it := range items {
		if slices.ContainsFunc(others, it.equals) {
			continue
		}
		opening := bold(label)
		// Out of its list, a result must say where it stands, since the first that fits is taken.
		if next := slices.IndexFunc(items[i+1:], func(later item) bool { return later.result != "" }); next >= 0 && it.result != "" {
			opening = bold(strings.TrimSuffix(label, ":") + ", before “" + words(items[i+1+next].result) + "”:")
		}
		found = append(found, item{text: opening + " " + it.text, items: it.items})
	}
	return found
}

func (it item) equals(other item) bool {
	return it.text == other.text && slices.EqualFunc(it.items, other.items, item.equals)
}
