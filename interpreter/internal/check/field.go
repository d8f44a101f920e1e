package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The keys of a combatant in an encounter or a test that aren't stats.
var sheetKeys = []string{"side", "name", "tactic", "sheet"}

// declareField declares a stat or a state: of one combatant, of a pair, or of the whole fight.
func (c *checker) declareField(sym *names.Symbol, d *dsl.Field) {
	list := &c.program.Shared
	var who *names.Local
	switch {
	case d.Pair != nil:
		list, sym.Params = &c.program.Pairs, pairOf(d.Pair[0], d.Pair[1])
	case !d.Shared:
		who = names.BuiltIn("who", types.Combatant)
		list, sym.Params = &c.program.Fields, []*names.Local{who}
		if slices.Contains(sheetKeys, dsl.Fold(d.Name.Text)) {
			c.log.Errorf(d.Name.Span, "%s cannot be called %q, which encounters use for something else", report.Kind(sym.Head), d.Name.Text).
				WithHint("give it another name; %s are taken", report.And(sheetKeys))
		}
	}
	sym.Field = &program.Field{Decl: names.DeclOf(sym.Head), Type: types.Unknown, Stat: sym.Is("stat"), Owners: sym.Vars()}
	sym.Field.Hidden = d.Hidden
	sym.Check = c.later(func(s *expr.Site) {
		s.Scope.Owner = who
		c.field(s.Nested(sym.Params...), sym.Field, d)
		*list = append(*list, sym.Field)
	})
}

func pairOf(first, second dsl.Name) []*names.Local {
	return []*names.Local{names.NewLocal("parameter", first, types.Combatant), names.NewLocal("parameter", second, types.Combatant)}
}

func (c *checker) field(s *expr.Site, f *program.Field, d *dsl.Field) {
	if d.Default == nil && (d.Type == nil || !f.Stat || d.Pair != nil) {
		c.log.Errorf(d.Name.Span, "%s needs a value to start from", report.Title(&d.Head)).
			WithHint(`add one, as in "= 0" or "= false"; only a combatant's stat with a type, such as ": int", may go without`)
		if d.Type == nil {
			return
		}
	}
	f.Type, f.Range, f.Default = c.ranged(s.Fixed("the default or range of "+report.Kind(&d.Head)), d.Type, d.Default)
	if f.Type == types.Combatant {
		c.log.Errorf(d.Name.Span, "%s cannot hold a combatant", report.Title(&d.Head)).WithHint("join two combatants with a relation")
		f.Type = types.Unknown
	}
	switch by := c.names.Enums[d.By.Text]; {
	case d.By.Text == "":
		return
	case f.Relation != nil:
		c.log.Errorf(d.By.Span, "a relation's field has only one value").WithHint("declare a field for each member")
	case d.Pair != nil:
		c.log.Errorf(d.By.Span, "a stat of a pair has only one value").WithHint("declare a stat for each member")
	case by != nil:
		c.names.NoteUse(d.By.Span, by.Head)
		f.By = by.Enum
		return
	default:
		c.log.SuggestOrList(c.names.NoSuch(d.By, "enum"), d.By.Text, names.In(c.names.Enums))
	}
	f.Type = types.Unknown
}

// ranged checks a type, its range and a default, of which the type or the default may be nil.
func (c *checker) ranged(s *expr.Site, t *dsl.Type, initial dsl.Expr) (declared program.Type, bounds program.Range, value *program.Expr) {
	if t == nil {
		value = s.Any(initial)
		return value.Type, bounds, value
	}
	if declared = s.Types.Stored(t.Span, c.names.TypeOf(t)); types.IsNumber(declared) {
		bounds = program.Range{Min: s.Typed(t.Min, declared), Max: s.Typed(t.Max, declared)}
	}
	switch value = s.Typed(initial, declared); {
	case types.Exceeds(bounds.Min, bounds.Max):
		c.log.Errorf(t.Span, "the range %s holds no value", report.Excerpt(t)).WithHint("write the lower end first")
	case types.Exceeds(bounds.Min, value) || types.Exceeds(value, bounds.Max):
		c.log.Errorf(value.Span, "%s is outside the range %s", report.Excerpt(value.Span), report.Excerpt(t)).
			WithHint("change the value or widen the range")
	}
	return declared, bounds, value
}

// limitSheet refuses rules in which a combatant has too many values to set up, show and save.
func (c *checker) limitSheet() {
	values := 0
	for _, f := range slices.Concat(c.program.Fields, c.program.Shared, c.program.Pairs) {
		values++
		if f.By != nil {
			values += len(f.By.Members) - 1
		}
		if values > limits.SheetValues {
			c.log.Abandon(dsl.Errorf(f.Span, "a combatant has too many stats and states: the limit is %d", limits.SheetValues).
				WithHint(`one that is declared "by" an enum counts once for each member`))
			return
		}
	}
}

// checkPresets checks the values that settings give to shared state. They are typed text, so their spelling is loose.
func (c *checker) checkPresets(settings []*dsl.Setting) {
	c.names.AnyCase = true
	for _, setting := range settings {
		if sym := c.names.Symbols[setting.Name.Text]; sym.OwnedBy(0) {
			c.program.Preset = append(c.program.Preset, expr.NewSite(c.names).Fixed("a setting").Setting(setting, sym))
		}
	}
}

func (c *checker) declareRelation(sym *names.Symbol, d *dsl.Relation) {
	sym.Params, sym.Fields = pairOf(d.First, d.Second), map[string]*names.Symbol{}
	r := &program.Relation{Decl: names.DeclOf(sym.Head), Params: [2]*program.Var(sym.Vars()), Verb: d.Verb.Text, Mutual: d.Mutual}
	sym.Relation, c.program.Relations = r, append(c.program.Relations, r)
	if first := c.names.Verbs[r.Verb]; first != nil {
		c.log.Errorf(d.Verb.Span, "%s has the verb %q already", report.Title(first.Head), r.Verb).
			WithHint("give this relation another verb").WithNote(first.Head.Name.Span, "the other relation")
	} else if r.Verb != "" {
		c.names.Verbs[r.Verb] = sym
	}
	taken := map[string]*dsl.Head{}
	for _, written := range d.Fields {
		if c.addUnique(taken, &written.Head) {
			f := &program.Field{Decl: names.DeclOf(&written.Head), Type: types.Unknown, Relation: r, Owners: r.Params[:]}
			check := c.later(func(s *expr.Site) { c.field(s.Nested(sym.Params...), f, written) })
			r.Fields, sym.Fields[f.Name] = append(r.Fields, f), &names.Symbol{Head: &written.Head, Field: f, Check: check}
		}
	}
	sym.Check = c.later(func(s *expr.Site) {
		for _, f := range r.Fields {
			c.names.Resolve(sym.Fields[f.Name], f.Span)
		}
		s = s.Nested(sym.Params...).WithoutDice(`a "while" condition`)
		s.Scope.Fields, s.Scope.Pair = sym.Fields, sym.Params
		for _, while := range d.While {
			r.While = append(r.While, s.Condition(while.Cond))
		}
	})
}
