package prompt

import (
	"slices"
	"strings"
)

// complete lists the words that may follow some text, which ends in a space or, before a value, in "=".
func (r *reader) complete(before string) []string {
	words, names, ids := split(before), r.vocabulary(), r.Fight.IDs()
	openers := slices.Concat(ids, names.maneuvers, names.effects)
	if len(words) == 0 {
		return append(commandNames(), openers...)
	}
	first, _ := choose(words[0], "", append(commandNames(), openers...))
	rest := words[1:]
	switch first {
	case "odds":
		if len(rest) == 0 {
			return openers
		}
		return r.completeAction(rest)
	case "moves", "best", "status", "turn", "remove", "auto", "manual":
		return ids
	case "dice":
		return []string{"real", "generated"}
	case "why":
		return r.completeVerb(rest, names.scores)
	case "end":
		return r.completeVerb(rest, names.relations)
	case "set", "add":
		if first == "set" && len(rest) == 0 {
			return slices.Concat(ids, names.relations, names.shared)
		} else if first == "set" && len(matching(rest[0], ids)) == 0 {
			return r.completeVerb(rest, names.relations)
		} else if len(rest) == 0 {
			return nil
		}
		return completeSetting(rest, names.fields, names.answersTo)
	}
	return r.completeAction(words)
}

func (r *reader) completeAction(words []string) []string {
	names := r.vocabulary()
	if slices.Contains(words, "rolling") {
		return nil
	}
	if slices.Contains(words, "choosing") {
		return completeSetting(words, names.choices, names.answersTo)
	}
	verbs := slices.Concat(names.maneuvers, names.effects)
	if first, _ := choose(words[0], "", slices.Concat(r.Fight.IDs(), verbs)); slices.Contains(r.Fight.IDs(), first) {
		words, verbs = words[1:], names.maneuvers
	}
	found := r.completeVerb(words, verbs)
	if len(words) > 0 && len(matching(words[0], verbs)) == 1 && !strings.HasSuffix(words[len(words)-1], "=") {
		found = append(found, "choosing", "rolling")
	}
	return found
}

// completeVerb follows one of some verbs with its values, and then its settings.
func (r *reader) completeVerb(words, verbs []string) []string {
	if len(words) == 0 {
		return verbs
	}
	name, _ := choose(words[0], "", verbs)
	form := r.vocabulary().verbs[name]
	found := completeSetting(words, namesOf(form.settings), form.valuesOf)
	if given := len(words) - 1; given < len(form.params) && !slices.ContainsFunc(words, endsArgs) {
		if form.params[given].combatant {
			return append(r.Fight.IDs(), found...)
		}
		return form.params[given].values
	}
	return found
}

func completeSetting(words, names []string, valuesOf func(name string) []string) (found []string) {
	if typed, ok := strings.CutSuffix(words[len(words)-1], "="); ok {
		name, _ := choose(typed, "", names)
		return valuesOf(name)
	}
	for _, name := range names {
		found = append(found, name+"=")
	}
	return found
}
