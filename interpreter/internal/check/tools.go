package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// References are the uses of declared names in the rules and their own tests, by file name and then by place.
// A name in a family, a modifier, a forbid or a rule has one for each declaration that it reaches.
// It works on a ruleset with mistakes too. Each call checks the rules again.
func (k *Checked) References() []names.Reference {
	usage := names.NewUsage(true)
	checkAll(k.linked, usage)
	slices.SortStableFunc(usage.References, func(a, b names.Reference) int { return a.Span.Compare(b.Span) })
	return usage.References
}

// A Part is the head of a part, and that of the declaration that it is written in.
type Part struct {
	*dsl.Head
	Owner *dsl.Head // for an inherited part, the family
}

// Parts returns a relation's fields, or the parts of a maneuver or a family after inheritance, in the order in which they run.
func (k *Checked) Parts(name string) (parts []Part) {
	switch sym := k.table.Symbols[name]; {
	case sym.Is("maneuver", "family"):
		for _, part := range sym.Maneuver.Parts {
			parts = append(parts, Part{part.Header(), sym.Maneuver.WrittenIn[part]})
		}
	case sym.Is("relation"):
		for _, f := range sym.Relation.Fields {
			parts = append(parts, Part{sym.Fields[f.Name].Head, sym.Head})
		}
	}
	return parts
}

// Scope returns the local names of a declaration or a time event: those that its amendments, modifiers, forbids and rules can use.
func (k *Checked) Scope(name string) (heads []*dsl.Head) {
	var locals []*names.Local
	switch sym := k.table.Symbols[name]; {
	case timeEvents(&k.table.Program.Play)[name] != nil:
		locals = append(locals, names.BuiltIn("who", types.Combatant))
	case sym.Is("maneuver", "family"):
		locals = append(locals, names.BuiltIn("actor", types.Combatant))
		for _, layer := range sym.Maneuver.Lineage {
			locals = append(locals, layer.Params...)
		}
	case sym != nil && sym.Event == nil && sym.Field == nil:
		locals = sym.Params
	}
	for _, l := range locals {
		heads = append(heads, l.Head)
	}
	for _, part := range k.Parts(name) {
		if part.Keyword == "field" || names.IsValue(part) {
			heads = append(heads, part.Head)
		}
	}
	return heads
}

// Types returns the type of each stat, state, field, option or choice that has the name.
func (k *Checked) Types(name string) (found []program.Type) {
	for _, sym := range k.table.Ordered {
		switch named := sym.Head.Name.Text == name; {
		case named && sym.Field != nil:
			found = append(found, sym.Field.Type)
		case named && sym.Is("choice"):
			found = append(found, sym.Function.Type)
		case sym.Fields[name] != nil:
			found = append(found, sym.Fields[name].Field.Type)
		case sym.Maneuver != nil && sym.Maneuver.Locals.Find(name) != nil:
			found = append(found, sym.Maneuver.Locals.Find(name).Type)
		}
	}
	return found
}

// BuiltIns returns the names of the functions that rules can call without declaring them.
func BuiltIns() []string {
	return slices.Concat(names.In(names.Aggregates), []string{"declared", "times_declared"}, names.In(names.Functions))
}
