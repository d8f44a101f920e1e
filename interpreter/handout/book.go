package handout

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A book is a whole ruleset in English.
type book struct {
	speaker
	rules   *core.Ruleset
	entries []*entry // in file order
	// A modifier or a rule reads alike wherever it lands, so one place serves.
	applied  map[string]*program.Applied
	triggers map[string]*program.Trigger
	// The declarations by name, and as "enum NAME" for those, which have a scope of their own.
	byKey     map[string]*entry
	functions map[string]*program.Function
	fields    map[string]*program.Field
	members   map[string][]*program.Maneuver // of a family, or the maneuver itself
	modifiers map[string][]*dsl.Modifier     // by the maneuver or family whose scores they change, or "" for the others
}

func keyOf(head *dsl.Head) string {
	if head.Keyword == "enum" || head.Keyword == "play" {
		return head.Keyword + " " + head.Name.Text
	}
	return head.Name.Text
}

func translate(rules *core.Ruleset) *book {
	b := &book{
		speaker: speaker{rules.Constants(), map[*program.Var]string{}, map[*program.Var]bool{}}, rules: rules,
		applied: rules.Applied(), triggers: rules.Triggers(), byKey: map[string]*entry{},
		functions: map[string]*program.Function{}, fields: map[string]*program.Field{},
		members: map[string][]*program.Maneuver{}, modifiers: map[string][]*dsl.Modifier{},
	}
	b.index()
	forTactics := onlyForTactics(rules.Program)
	for _, decl := range rules.Linked.Decls {
		head := decl.Header()
		e := &entry{kind: head.Keyword, name: head.Name.Text, doc: prose(head.Doc)}
		if !forTactics[keyOf(head)] && b.fill(e, decl) {
			b.entries, b.byKey[keyOf(head)] = append(b.entries, e), e
		}
	}
	return b
}

func (b *book) index() {
	p := b.rules.Program
	for _, f := range p.Functions {
		b.functions[f.Name] = f
		if at := slices.IndexFunc(f.Params, func(v *program.Var) bool { return b.combatant(v) == you }); at >= 0 {
			for _, later := range f.Params[at+1:] {
				b.another(later)
			}
		}
	}
	for _, m := range p.Maneuvers {
		b.members[m.Name] = []*program.Maneuver{m}
		for _, target := range m.Params {
			b.another(target)
		}
		for _, option := range m.Options {
			b.options[option.Var] = true
		}
	}
	for _, family := range p.Families {
		b.members[family.Name] = family.Members
	}
	for _, f := range p.Fields {
		b.fields[f.Name] = f
	}
	for _, decl := range b.rules.Linked.Decls {
		if m, ok := decl.(*dsl.Modifier); ok {
			for _, on := range m.On {
				if listed := b.modifiers[on.Owner.Text]; len(listed) == 0 || listed[len(listed)-1] != m {
					b.modifiers[on.Owner.Text] = append(listed, m)
				}
			}
		}
	}
}

// onlyForTactics names the functions that play no part in the rules themselves.
func onlyForTactics(p *program.Program) map[string]bool {
	names := map[string]bool{}
	marking := func(only bool) program.Visitor {
		return program.Reach(func(e *program.Expr) {
			if e.Op == program.Call {
				names[e.Function.Name] = only
			}
		})
	}
	tactics, rules := marking(true), marking(false)
	for _, tactic := range p.Tactics {
		tactics.Tactic(tactic)
	}
	rules.Play(&p.Play)
	rules.Exprs(append([]*program.Expr{p.Play.Actions}, p.Play.Order...)...)
	for _, m := range p.Maneuvers {
		rules.Maneuver(m)
	}
	fields := slices.Clone(p.Fields)
	for _, r := range p.Relations {
		rules.Exprs(r.While...)
		fields = append(fields, r.Fields...)
	}
	for _, f := range fields {
		rules.Exprs(f.Default, f.Range.Min, f.Range.Max)
	}
	for _, f := range p.Functions {
		if f.Kind == program.Effect || f.Kind == program.Defeat || f.Kind == program.Score {
			names[f.Name] = false
			rules.Function(f)
		}
	}
	return names
}
