package prompt

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/inspect"
)

// A reader makes sense of what is typed, by the names in the fight and its rules.
type reader struct {
	board
	named *interpreter.Ruleset // whose names these are
	names *vocabulary
}

func (r *reader) vocabulary() *vocabulary {
	if rules := r.Fight.Ruleset(); r.named != rules {
		r.named, r.names = rules, vocabularyOf(rules)
	}
	return r.names
}

// A vocabulary is the names in a ruleset that can be typed at the prompt.
type vocabulary struct {
	maneuvers, effects, relations, choices, fields, shared, scores []string

	verbs   map[string]verb     // maneuvers, effects and relations
	answers map[string][]string // for each choice, field of a combatant, and "tactic"
}

func (v *vocabulary) answersTo(name string) []string { return v.answers[name] }

// A verb is a name that others follow.
type verb struct {
	params   []param
	settings []param // a maneuver's options, or a relation's fields
	free     bool
}

type param struct {
	name      string
	combatant bool
	values    []string // nil for a number
}

func namesOf(params []param) (names []string) {
	for _, p := range params {
		names = append(names, p.name)
	}
	return names
}

func (v verb) valuesOf(setting string) []string {
	for _, p := range v.settings {
		if p.name == setting {
			return p.values
		}
	}
	return nil
}

func vocabularyOf(rules *interpreter.Ruleset) *vocabulary {
	described := inspect.Describe(rules)
	v := &vocabulary{fields: []string{"name", "side", "tactic"}, verbs: map[string]verb{}, answers: map[string][]string{}}
	for _, maneuver := range described.Maneuvers {
		form := verb{free: maneuver.Free, settings: settingsOf(maneuver.Options)}
		for _, target := range maneuver.Targets {
			form.params = append(form.params, param{name: target, combatant: true})
		}
		v.maneuvers, v.verbs[maneuver.Name] = append(v.maneuvers, maneuver.Name), form
	}
	v.maneuvers = append(v.maneuvers, "pass")
	for _, relation := range described.Relations {
		form := verb{params: []param{{combatant: true}, {combatant: true}}, settings: settingsOf(relation.Fields)}
		v.relations, v.verbs[relation.Name] = append(v.relations, relation.Name), form
	}
	v.effects, v.scores = v.addVerbs(described.Effects), v.addVerbs(described.Scores)
	for _, choice := range described.Choices {
		v.choices, v.answers[choice.Name] = append(v.choices, choice.Name), paramOf(choice.Name, *choice.Type).values
	}
	for _, field := range settingsOf(slices.Concat(described.Stats, described.State)) {
		v.fields, v.answers[field.name] = append(v.fields, field.name), field.values
	}
	for _, field := range settingsOf(described.Shared) {
		v.shared, v.answers[field.name] = append(v.shared, field.name), field.values
	}
	for _, stat := range described.Pairs { // it is set as a relation with one field is
		form := verb{params: []param{{combatant: true}, {combatant: true}}, settings: []param{paramOf("value", stat.Type)}}
		v.relations, v.verbs[stat.Name] = append(v.relations, stat.Name), form
	}
	for _, tactic := range described.Tactics {
		v.answers["tactic"] = append(v.answers["tactic"], tactic.Name)
	}
	if !slices.Contains(v.answers["tactic"], "best") {
		v.answers["tactic"] = append(v.answers["tactic"], "best")
	}
	return v
}

// addVerbs records the parameters of some functions, and returns their names.
func (v *vocabulary) addVerbs(functions []inspect.Function) (names []string) {
	for _, function := range functions {
		var form verb
		for _, p := range function.Params {
			form.params = append(form.params, paramOf(p.Name, p.Type))
		}
		names, v.verbs[function.Name] = append(names, function.Name), form
	}
	return names
}

func settingsOf(fields []inspect.Field) (settings []param) {
	for _, field := range fields {
		settings = append(settings, paramOf(field.Name, field.Type))
	}
	return settings
}

func paramOf(name string, t inspect.Type) param {
	if t.Kind == "bool" {
		t.Members = []string{"true", "false"}
	}
	return param{name, t.Kind == "combatant", t.Members}
}

func (v verb) usage() string { return strings.ToUpper(strings.Join(namesOf(v.params), " ")) }
