package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/clinch-rules/clinch/interpreter/service"
)

// messageSchema has a property for each method, with its params and its result. Errors are under "$defs/Error".
func messageSchema() (*jsonschema.Schema, error) {
	r := &jsonschema.Reflector{Anonymous: true, Namer: nameOf, Mapper: custom}
	var err error
	if r.CommentMap, err = readComments("interpreter"); err != nil {
		return nil, err
	}
	all := &jsonschema.Schema{
		Version: jsonschema.Version, Title: "The messages of Clinch's JSON service", Type: "object",
		Description: "Generated from the Go types by cmd/internal/apigen.",
		Properties:  jsonschema.NewProperties(), Definitions: jsonschema.Definitions{},
	}
	refer := func(t reflect.Type) *jsonschema.Schema {
		schema := r.ReflectFromType(t)
		maps.Copy(all.Definitions, schema.Definitions)
		return &jsonschema.Schema{Ref: schema.Ref}
	}
	roots := []reflect.Type{reflect.TypeFor[service.Error]()}
	refer(roots[0])
	for _, m := range service.Methods() {
		pair := &jsonschema.Schema{Type: "object", Description: m.Doc, Properties: jsonschema.NewProperties()}
		pair.Required = []string{"params", "result"}
		pair.Properties.Set("params", refer(m.Params))
		pair.Properties.Set("result", refer(m.Result))
		all.Properties.Set(m.Name, pair)
		roots = append(roots, m.Params, m.Result)
	}
	seen := map[string]reflect.Type{}
	for _, t := range roots {
		if err := allowNulls(all.Definitions, t, seen); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// nameOf names a type in the schema. Those of the tools' packages get the package as a prefix, as in OddsResult, so that none clash.
func nameOf(t reflect.Type) string {
	from := path.Base(t.PkgPath())
	switch {
	case t.String() == "service.moveList": // "moves" would shadow the package
		return "Moves"
	case t.String() == "editor.Diagnostic": // every method can give one
		return "Diagnostic"
	case t.Name() == "" || t.PkgPath() == "" || slices.Contains([]string{"service", "interpreter", "explain", "moves"}, from):
		return capitalized(t.Name())
	}
	return capitalized(from) + t.Name()
}

func capitalized(name string) string {
	first := min(1, len(name))
	return strings.ToUpper(name[:first]) + name[first:]
}

func anyOf(types ...string) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, t := range types {
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: t})
	}
	return schema
}

// custom describes the types whose JSON isn't their shape in Go.
func custom(t reflect.Type) *jsonschema.Schema {
	switch t.String() {
	case "service.texts":
		schema := anyOf("string", "array")
		schema.AnyOf[1].Items = schema.AnyOf[0]
		return schema
	case "service.scalar":
		return anyOf("string", "number", "boolean")
	case "interpreter.Value":
		return anyOf("string", "number", "boolean", "null")
	case "service.described":
		return anyOf("string", "object")
	case reflect.TypeFor[json.RawMessage]().String():
		return &jsonschema.Schema{Type: "object"}
	case "service.asked":
		return &jsonschema.Schema{Enum: []any{"dice", "choices"}}
	case "service.ErrorKind":
		return &jsonschema.Schema{Enum: []any{
			service.UnknownMethod, service.BadParams, service.Mistake, service.Refused, service.BadAnswer, service.Over,
			service.Paused, service.NotPaused, service.NoTurn, service.NoFight, service.Limit, service.Canceled, service.Internal,
		}}
	}
	return nil
}

// allowNulls marks pointer fields without omitempty as nullable, which the reflector doesn't. It also refuses two types with one name.
func allowNulls(definitions jsonschema.Definitions, t reflect.Type, seen map[string]reflect.Type) error {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	name := nameOf(t)
	switch {
	case t.Kind() != reflect.Struct || definitions[name] == nil || seen[name] == t:
		return nil
	case seen[name] != nil:
		return fmt.Errorf("%v and %v would have one name", t, seen[name])
	}
	seen[name] = t
	for _, field := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, ok := definitions[name].Properties.Get(key)
		if !ok {
			continue
		}
		if field.Type.Kind() == reflect.Pointer && options == "" {
			orNull(property)
		}
		if err := allowNulls(definitions, field.Type, seen); err != nil {
			return err
		}
		if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Pointer && strings.Contains(property.Description, "nil") {
			orNull(property.Items)
		}
	}
	return nil
}

func orNull(schema *jsonschema.Schema) {
	plain := *schema
	plain.Description = ""
	*schema = jsonschema.Schema{Description: schema.Description, AnyOf: []*jsonschema.Schema{&plain, {Type: "null"}}}
}
