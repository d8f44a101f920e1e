package inspect

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

type object = map[string]any

// EncounterSchema gives a JSON Schema for encounters under some rules, for editors and forms.
// It wants names as the rules spell them, and leaves out the ranges that depend on other stats.
func EncounterSchema(rules *interpreter.Ruleset) map[string]any {
	d, text := Describe(rules), object{"type": "string"}
	tactic := []any{object{"type": "array", "items": text, "description": "A tactic's lines."}}
	for _, named := range d.Tactics {
		tactic = append(tactic, object{"const": named.Name, "description": named.Doc})
	}
	if !slices.ContainsFunc(d.Tactics, func(named Entry) bool { return named.Name == program.Best.Name }) {
		tactic = append(tactic, object{"const": program.Best.Name, "description": "Plays as well as it can, for its side's chance of winning."})
	}
	keys := object{"id": text, "name": text, "side": text, "sheet": text, "tactic": object{"anyOf": tactic}}
	keys[encounter.WieldsKey] = object{"type": "string", "description": "The weapon or natural attack to take from a GCS sheet."}
	addFields(keys, d.Stats)
	addFields(keys, d.State)
	var relations []any
	between := func(e Entry) object {
		return object{e.Name: object{"type": "array", "items": text, "minItems": 2, "maxItems": 2, "description": e.Doc}}
	}
	for _, stat := range d.Pairs {
		fields := between(stat.Entry)
		fields[encounter.PairKey] = schemaOf(stat.Type)
		relations = append(relations, closed(fields, stat.Name, encounter.PairKey))
	}
	for _, relation := range d.Relations {
		fields := between(relation.Entry)
		addFields(fields, relation.Fields)
		relations = append(relations, closed(fields, relation.Name))
	}
	someRelations := object{"type": "array", "maxItems": 0}
	if relations != nil {
		someRelations = object{"type": "array", "items": object{"anyOf": relations}}
	}
	shared := object{}
	addFields(shared, d.Shared)
	combatant := object{"$ref": "#/$defs/combatant"}
	schema := closed(object{
		"$schema": text, "description": text, "templates": true, "relations": someRelations, "shared": closed(shared),
		"rules": anyOf(text, object{"type": "array", "items": text}),
		"combatants": anyOf(
			object{"type": "object", "additionalProperties": anyOf(combatant, object{"type": "null"})},
			object{"type": "array", "items": anyOf(combatant, text)}),
	}, "combatants")
	schema["$schema"], schema["title"] = "https://json-schema.org/draft/2020-12/schema", "An encounter under "+d.Title
	schema["$defs"] = object{"combatant": closed(keys)}
	return schema
}

func anyOf(schemas ...any) object { return object{"anyOf": schemas} }

// closed is the schema of an object that may have no other properties.
func closed(properties object, required ...string) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false, "required": append([]string{}, required...)}
}

func addFields(properties object, fields []Field) {
	for _, field := range fields {
		schema := schemaOf(field.Type)
		if field.By != nil {
			each := object{"type": "object", "propertyNames": object{"enum": field.By}, "additionalProperties": schema}
			schema = anyOf(schema, each)
		}
		schema["description"] = field.Doc
		if field.Default != nil && field.Default.Value != nil {
			schema["default"] = field.Default.Value
		}
		properties[field.Name] = schema
	}
}

func schemaOf(t Type) object {
	var schema object
	switch t.Kind {
	case "enum":
		return object{"enum": t.Members}
	case "bool":
		return object{"enum": []any{true, false, "yes", "no"}}
	case "dice":
		return object{"type": "string", "pattern": `^\d+[dD]\d+`}
	case "fraction":
		schema = object{"type": []string{"number", "string"}, "pattern": `^[-+]?\d+ */ *\d+$`}
	default:
		schema = object{"type": "integer"}
	}
	for key, end := range map[string]*Formula{"minimum": t.Min, "maximum": t.Max} {
		if end != nil && end.Value != nil {
			schema[key] = end.Value
		}
	}
	return schema
}
