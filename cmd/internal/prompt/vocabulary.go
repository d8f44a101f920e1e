package prompt

import (
	"strings"

	"github.com/clinch-rules/clinch/interpreter"
)

// A vocabulary is the names in a ruleset that can be typed at the prompt.
type vocabulary struct {
	maneuvers, effects, relations, choices, fields, scores []string

	verbs   map[string]verb     // maneuvers, effects and relations
	answers map[string][]string // for each choice, field of a combatant, and "tactic"
}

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
	program := rules.Core().Program
	v := &vocabulary{fields: []string{"name", "side", "tactic"}, verbs: map[string]verb{}, answers: map[string][]string{}}
	members := map[string][]string{"bool": {"true", "false"}}
	for _, enum := range program.Enums {
		members[enum.Name] = enum.Members
	}
	paramOf := func(name, typeName string) param { return param{name, typeName == "combatant", members[typeName]} }

	for _, maneuver := range program.Maneuvers {
		form := verb{free: maneuver.Free}
		for _, target := range maneuver.Params {
			form.params = append(form.params, paramOf(target.Name, target.Type.String()))
		}
		for _, option := range maneuver.Options {
			form.settings = append(form.settings, paramOf(option.Name, option.Var.Type.String()))
		}
		v.maneuvers, v.verbs[maneuver.Name] = append(v.maneuvers, maneuver.Name), form
	}
	v.maneuvers = append(v.maneuvers, "pass")
	for _, relation := range program.Relations {
		form := verb{params: []param{{combatant: true}, {combatant: true}}}
		for _, field := range relation.Fields {
			form.settings = append(form.settings, paramOf(field.Name, field.Type.String()))
		}
		v.relations, v.verbs[relation.Name] = append(v.relations, relation.Name), form
	}
	keywords := map[string]string{}
	for _, decl := range rules.Core().Linked.Decls {
		if head := decl.Header(); head.Keyword != "enum" {
			keywords[head.Name.Text] = head.Keyword
		}
	}
	for _, function := range program.Functions {
		var form verb
		for _, p := range function.Params {
			form.params = append(form.params, paramOf(p.Name, p.Type.String()))
		}
		switch keywords[function.Name] {
		case "effect":
			v.effects, v.verbs[function.Name] = append(v.effects, function.Name), form
		case "score":
			v.scores, v.verbs[function.Name] = append(v.scores, function.Name), form
		case "choice":
			v.choices, v.answers[function.Name] = append(v.choices, function.Name), members[function.Type.String()]
		}
	}
	for _, field := range program.Fields {
		v.fields, v.answers[field.Name] = append(v.fields, field.Name), members[field.Type.String()]
	}
	for _, tactic := range program.Tactics {
		v.answers["tactic"] = append(v.answers["tactic"], tactic.Name)
	}
	return v
}

func (v verb) usage() string { return strings.ToUpper(strings.Join(namesOf(v.params), " ")) }
