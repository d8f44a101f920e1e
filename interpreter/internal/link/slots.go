package link

import (
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
)

// A slot is a place for an expression in a declaration. In a replacement, "previous" is what the same slot held before.
type slot struct {
	expr      *dsl.Expr // nil when the declaration has no such place
	condition bool      // left empty, it means true
}

// slots lists a declaration's slots. The first is its value, or else its only condition.
func slots(decl dsl.Decl) []slot {
	value := func(e *dsl.Expr) slot { return slot{expr: e} }
	condition := func(e *dsl.Expr) slot { return slot{e, true} }
	ranged := func(e *dsl.Expr, t *dsl.Type) []slot {
		if t == nil {
			return []slot{value(e), {}, {}}
		}
		return []slot{value(e), value(&t.Min), value(&t.Max)}
	}
	switch d := decl.(type) {
	case *dsl.Threshold:
		return []slot{value(&d.Value)}
	case *dsl.Define:
		return []slot{value(&d.Value)}
	case *dsl.Score:
		return []slot{value(&d.Value)}
	case *dsl.Let:
		return []slot{value(&d.Value)}
	case *dsl.Row:
		return []slot{value(&d.Value)}
	case *dsl.Phase:
		return []slot{value(&d.Value)}
	case *dsl.Cost:
		return []slot{value(&d.Value)}
	case *dsl.Play:
		return []slot{value(&d.Actions)}
	case *dsl.Field:
		return ranged(&d.Default, d.Type)
	case *dsl.Option:
		return ranged(&d.Default, d.Type)
	case *dsl.Choice:
		return append(ranged(&d.Default, d.Type), condition(&d.Allowing))
	case *dsl.Modifier:
		return []slot{value(&d.Amount.Value), condition(&d.When)}
	case *dsl.Choose:
		return []slot{value(&d.Value), condition(&d.When)}
	case *dsl.Requires:
		return []slot{condition(&d.Cond)}
	case *dsl.While:
		return []slot{condition(&d.Cond)}
	case *dsl.Invariant:
		return []slot{condition(&d.Cond)}
	case *dsl.Outcome:
		return []slot{condition(&d.When)}
	case *dsl.Forbid:
		return []slot{condition(&d.When)}
	case *dsl.Rule:
		return []slot{condition(&d.When)}
	case *dsl.Defeat:
		return []slot{condition(&d.When)}
	case *dsl.TacticLine:
		return []slot{condition(&d.When)}
	}
	return nil
}

// hasValue reports whether "replace name = value" makes sense for it.
func hasValue(decl dsl.Decl) bool {
	places := slots(decl)
	return len(places) > 0 && !places[0].condition && !hasBlock(decl) && !is[*dsl.Play](decl)
}

func hasBlock(decl dsl.Decl) bool {
	define, ok := decl.(*dsl.Define)
	return ok && define.Value == nil || is[*dsl.Table](decl) || is[*dsl.Effect](decl)
}

// A rename says how a unit's names for the parameters of a score or an effect map to those that are kept.
type rename struct {
	by    *unit
	names map[string]string
}

// withOldParamNames returns a copy of updated whose parameters have their names from old, because "previous" and other files'
// modifiers, rules and tactics use those. It also returns the renaming.
func withOldParamNames(old, updated dsl.Decl) (dsl.Decl, map[string]string) {
	was, now := dsl.ParamsOf(old), dsl.ParamsOf(updated)
	renamed := map[string]string{}
	for i := 0; i < len(was) && len(was) == len(now); i++ {
		if from, to := now[i].Name.Text, was[i].Name.Text; from != to {
			renamed[from] = to
		}
	}
	updated = dsl.Rewrite(updated, nil)
	if len(renamed) == 0 {
		return updated, nil
	}
	// A let or a loop may have taken one of the old names.
	all, used := map[string]string{}, dsl.NamesIn(updated)
	for _, param := range was {
		if name := param.Name.Text; binds(updated, name) {
			all[name] = unusedName(name, used)
		}
	}
	maps.Copy(all, renamed)
	renameIn(updated, func(name dsl.Name) string { return all[name.Text] })
	return updated, renamed
}

// avoidCapture renames the loop variables of value that would capture a name in was, when that is substituted for "previous".
func avoidCapture(value, was dsl.Expr) dsl.Expr {
	value = dsl.Rewrite(value, nil)
	used := dsl.NamesIn(was)
	dsl.Walk(value, func(node dsl.Node) bool {
		if loop, ok := node.(*dsl.Aggregate); ok && used[loop.Var.Text] && mentionsPrevious(loop) {
			renamed := map[string]string{loop.Var.Text: unusedName(loop.Var.Text, used, dsl.NamesIn(loop))}
			renameIn(loop, func(name dsl.Name) string { return renamed[name.Text] })
		}
		return true
	})
	return value
}

func unusedName(name string, used ...map[string]bool) string {
	for slices.ContainsFunc(used, func(names map[string]bool) bool { return names[name] }) {
		name += "_"
	}
	return name
}

// boundName is the name that a let or a loop brings in.
func boundName(node dsl.Node) *dsl.Name {
	switch node := node.(type) {
	case *dsl.Let:
		return &node.Name
	case *dsl.For:
		return &node.Var
	case *dsl.Aggregate:
		return &node.Var
	}
	return nil
}

func binds(node dsl.Node, name string) (found bool) {
	dsl.Walk(node, func(node dsl.Node) bool {
		found = found || boundName(node) != nil && boundName(node).Text == name
		return !found
	})
	return found
}

// renameIn changes local names in a copy. An empty new name keeps the old one.
func renameIn(copied dsl.Node, newName func(dsl.Name) string) {
	dsl.Walk(copied, func(node dsl.Node) bool {
		name := boundName(node)
		switch node := node.(type) {
		case *dsl.Ref:
			name = &node.Name
		case *dsl.Param:
			name = &node.Name
		}
		if name != nil && newName(*name) != "" {
			name.Text = newName(*name)
		}
		return true
	})
}
