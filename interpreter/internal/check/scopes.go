package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Part is the head of a part, and the name of the declaration that it is written in.
type Part struct {
	*dsl.Head
	Owner string // for an inherited part, the family
}

// Parts returns a relation's fields, or the parts of a maneuver or a family after inheritance, in the order in which they run.
func (k *Checked) Parts(name string) (parts []Part) {
	switch sym := k.names.symbols[name]; {
	case sym == nil:
	case sym.maneuver != nil:
		for _, part := range sym.maneuver.parts {
			parts = append(parts, Part{part.Header(), sym.maneuver.writtenIn[part].Name.Text})
		}
	case sym.relation != nil:
		for _, f := range sym.relation.Fields {
			parts = append(parts, Part{sym.relation.fields[f.Name].head, name})
		}
	}
	return parts
}

// Scope returns the local names of a declaration or a time event: those that its amendments, modifiers, forbids and rules can use.
func (k *Checked) Scope(name string) (heads []*dsl.Head) {
	var locals []*local
	switch sym := k.names.symbols[name]; {
	case timeEvents(&k.names.program.Play)[name] != nil:
		locals = append(locals, builtIn("who", combatantType))
	case sym == nil:
	case sym.function != nil:
		locals = sym.function.params
	case sym.relation != nil:
		locals = sym.relation.pair[:]
	case sym.maneuver != nil:
		locals = append(locals, builtIn("actor", combatantType))
		for _, layer := range sym.maneuver.lineage {
			locals = append(locals, layer.params...)
		}
	}
	for _, l := range locals {
		heads = append(heads, l.head)
	}
	for _, part := range k.Parts(name) {
		if part.Keyword == "field" || isValueKeyword(part.Keyword) {
			heads = append(heads, part.Head)
		}
	}
	return heads
}

// Types returns the type of each stat, state, field, option or choice that has the name.
func (k *Checked) Types(name string) (types []program.Type) {
	for _, sym := range k.names.ordered {
		switch named := sym.head.Name.Text == name; {
		case named && sym.field != nil:
			types = append(types, sym.field.Type)
		case named && sym.head.Keyword == "choice":
			types = append(types, sym.function.Type)
		case sym.relation != nil && sym.relation.fields[name] != nil:
			types = append(types, sym.relation.fields[name].field.Type)
		case sym.maneuver != nil && sym.maneuver.scope != nil && sym.maneuver.scope.locals[name] != nil:
			types = append(types, sym.maneuver.scope.locals[name].variable.Type)
		}
	}
	return types
}

// BuiltIns returns the names of the functions that rules can call without declaring them.
func BuiltIns() []string {
	return slices.Concat(sortedKeys(aggregateOps), []string{"declared", "times_declared"}, plainBuiltIns())
}

// plainBuiltIns returns those of BuiltIns that take a list of values.
func plainBuiltIns() (names []string) {
	for _, name := range sortedKeys(builtInOps) {
		if builtInOps[name] != program.Happened { // those are for tests
			names = append(names, name)
		}
	}
	return names
}
