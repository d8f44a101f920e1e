package editor

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

const (
	timeEvents = "turn_start turn_end round_start round_end change"
	amendable  = "maneuver family relation enum table tactic"
)

// factorOrder completes the names after the "after" or "before" of a factor.
func (s scope) factorOrder() (items []Item, ok bool) {
	if word := s.listAfter(); word != "after" && word != "before" || !slices.Contains(s.line, "times") {
		return nil, false
	}
	return itemsOf(slices.DeleteFunc(slices.Clone(s.decls), func(decl dsl.Decl) bool {
		modifier, ok := decl.(*dsl.Modifier)
		return !ok || modifier.Amount.Kind != dsl.Times
	})), true
}

// changeTargets completes the name after replace, remove, amend and before.
func (s scope) changeTargets() (items []Item, ok bool) {
	first := s.first()
	changes := first == "replace" || first == "remove" || first == "amend"
	placesPart := s.last(0) == "before" && s.block() != ""
	if !placesPart && (!changes || len(s.line) > 2 || s.last(0) == "hidden" || s.last(0) == "shared") {
		return nil, false
	}
	candidates := s.named()
	header := unqualified(s.declared)
	if s.block() != "" {
		candidates = s.parts(nth(header, 1))
		for _, word := range header[:max(0, slices.Index(header, "{"))] { // a maneuver that doesn't parse yet still has its families
			if _, ok := s.find(word).(*dsl.Maneuver); ok {
				candidates = append(candidates, s.parts(word)...)
			}
		}
	}
	only := func(kinds ...string) []Item {
		return slices.DeleteFunc(slices.Clone(candidates), func(item Item) bool { return !slices.Contains(kinds, item.Kind) })
	}
	switch {
	case placesPart:
		return candidates, true
	case len(s.line) == 2:
		return only(s.line[1]), true
	case first == "amend":
		return keywords(amendable), true
	case first == "replace":
		items = only("threshold", "modifier")
	default:
		items = candidates
	}
	for _, item := range candidates {
		if item.Kind != "field" && item.Kind != "member" {
			items = append(items, Item{Label: item.Kind, Kind: "keyword"})
		}
	}
	return items, true
}

// header completes the words of a declaration that come before its first value.
func (s scope) header() (items []Item, ok bool) {
	line, last, after := unqualified(s.line), s.last(0), s.listAfter()
	keyword := line[0]
	declares := s.block() == "" || slices.Contains([]string{"option", "requires", "score", "let", "outcome", "given", "for"}, keyword)
	typed := slices.Contains([]string{"stat", "state", "threshold", "define", "table", "choice", "option"}, keyword) || s.block() == "relation"
	switch {
	case keyword == "shared":
		return keywords("state"), true
	case keyword == "hidden" && s.block() == "":
		return keywords("state rule shared"), true
	case keyword == "hidden":
		return keywords("let"), true
	case keyword == "given" && len(line) == 1: // a new combatant, or a stat of a pair
		return slices.DeleteFunc(s.fields(false), func(field Item) bool { return field.Kind != "stat" }), true
	case keyword == "play" && len(line) == 1:
		return keywords("in"), true
	case keyword == "play" && len(line) == 2:
		return keywords("turns rounds"), true
	case keyword == "stacking" && last == "=":
		return keywords("best_and_worst"), true
	case last == ":" && (typed || s.inParameters()):
		return append(s.named("enum"), keywords("int fraction bool dice pool")...), true
	case declares && (len(line) == 1 || s.inParameters()), keyword == "enum":
		return nil, true // a new name
	case last == "by" && (keyword == "stat" || keyword == "state"):
		return s.named("enum"), true
	case last == "by" && keyword == "option":
		return keywords("gm"), true
	case last == "as":
		return s.named("stacking"), true
	case after == "is" && (keyword == "maneuver" || keyword == "family"):
		return s.named("family"), true
	case len(line) == 2 && keyword == "rule":
		return keywords("on before"), true
	case after == "before" && keyword == "rule":
		return s.named("maneuver", "family"), true
	case len(line) == 2 && (keyword == "modifier" || keyword == "forbid"):
		return keywords("on"), true
	case after == "on" && keyword == "modifier":
		return append(s.named("score"), s.allParts(dotted, "score")...), true
	case (after == "on" || after == "except") && keyword == "forbid":
		return append(s.named("maneuver", "family"), keywords("all")...), true
	case after == "on" && keyword == "rule":
		return slices.Concat(keywords(timeEvents), s.phases(), s.named("effect", "maneuver", "family"), s.allParts(dotted, "outcome")), true
	}
	return nil, false
}
