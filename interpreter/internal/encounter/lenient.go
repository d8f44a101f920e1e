package encounter

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Known returns a host's object with only the keys that a combatant has under some rules, and without its nulls.
// What is no object it returns as it is, for SourceOf or ReadCombatant to refuse.
func Known(object any, rules *program.Program) any {
	names := fieldNames(rules.Fields)
	keys, ok := only(object, slices.Concat(names, []string{"name", "side", "tactic"}))
	if !ok {
		return object
	}
	for key, value := range keys {
		if at := indexByName(names, key); at >= 0 && rules.Fields[at].By != nil {
			if members, ok := only(value, rules.Fields[at].By.Members); ok && len(members) == 0 {
				delete(keys, key)
			} else if ok {
				keys[key], _ = json.Marshal(members) // it has just been decoded
			}
		}
	}
	return keys
}

// only returns those of an object's keys that are among some names and aren't null.
func only(object any, names []string) (keys map[string]json.RawMessage, ok bool) {
	keys = map[string]json.RawMessage{}
	text, err := json.Marshal(object)
	if err != nil || text[0] != '{' || json.Unmarshal(text, &keys) != nil {
		return nil, false
	}
	maps.DeleteFunc(keys, func(key string, value json.RawMessage) bool {
		return string(value) == "null" || indexByName(names, key) < 0
	})
	return keys, true
}
