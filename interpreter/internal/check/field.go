package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The keys of a combatant in an encounter or a test that aren't stats.
var sheetKeys = []string{"side", "name", "tactic", "sheet"}

func (c *checker) declareStat(sym *symbol, d *dsl.Field) {
	switch {
	case d.Shared:
		c.declareShared(sym, d)
		return
	case d.Pair != nil:
		c.declarePair(sym, d)
		return
	}
	if slices.Contains(sheetKeys, dsl.Fold(d.Name.Text)) {
		c.errorf(d.Name.Span, "%s cannot be called %q, which encounters use for something else", dsl.Article(d.Keyword), d.Name.Text).
			WithHint("give it another name; %s are taken", list(sheetKeys, "and"))
	}
	who := builtIn("who", combatantType)
	sym.field = &program.Field{Decl: declOf(sym.head), Type: unknown, Stat: d.Keyword == "stat", Owners: []*program.Var{who.variable}}
	sym.field.Hidden = d.Hidden
	sym.build = func(s *site) {
		s = s.nested(who)
		s.owner = who
		s.field(sym.field, d)
		c.program.Fields = append(c.program.Fields, sym.field)
	}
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
			c.abandon(dsl.Errorf(f.Span, "a combatant has too many stats and states: the limit is %d", limits.SheetValues).
				WithHint(`one that is declared "by" an enum counts once for each member`))
			return
		}
	}
}

func (s *site) field(f *program.Field, d *dsl.Field) {
	if d.Default == nil && (d.Type == nil || !f.Stat || d.Pair != nil) {
		s.errorf(d.Name.Span, "%s needs a value to start from", title(&d.Head)).
			WithHint(`add one, as in "= 0" or "= false"; only a combatant's stat with a type, such as ": int", may go without`)
		if d.Type == nil {
			return
		}
	}
	f.Type, f.Range, f.Default = s.fixed("the default or range of "+dsl.Article(d.Keyword)).ranged(d.Type, d.Default)
	if f.Type == combatantType {
		s.errorf(d.Name.Span, "%s cannot hold a combatant", title(&d.Head)).WithHint("join two combatants with a relation")
		f.Type = unknown
	}
	switch by := s.enums[d.By.Text]; {
	case d.By.Text == "":
		return
	case f.Relation != nil:
		s.errorf(d.By.Span, "a relation's field has only one value").WithHint("declare a field for each member")
	case d.Pair != nil:
		s.errorf(d.By.Span, "a stat of a pair has only one value").WithHint("declare a stat for each member")
	case by != nil:
		s.noteUse(d.By.Span, by.head)
		f.By = by.Enum
		return
	case !s.knownAbsent(d.By.Text, d.By):
		s.suggestOrList(s.errorf(d.By.Span, "there is no enum called %q", d.By.Text), d.By.Text, sortedKeys(s.enums))
	}
	f.Type = unknown
}

// A relation is a program.Relation with the locals for its parameters, and its fields by name.
type relation struct {
	*program.Relation
	pair   [2]*local
	fields map[string]*symbol
}

func (c *checker) declareRelation(sym *symbol, d *dsl.Relation) {
	pair := [2]*local{newLocal("parameter", d.First, combatantType), newLocal("parameter", d.Second, combatantType)}
	r := &relation{pair: pair, fields: map[string]*symbol{}, Relation: &program.Relation{
		Decl: declOf(sym.head), Params: [2]*program.Var{pair[0].variable, pair[1].variable}, Verb: d.Verb.Text, Mutual: d.Mutual,
	}}
	sym.relation, c.program.Relations = r, append(c.program.Relations, r.Relation)
	if first := c.verbs[r.Verb]; first != nil {
		c.errorf(d.Verb.Span, "%s has the verb %q already", title(first.head), r.Verb).
			WithHint("give this relation another verb").WithNote(first.head.Name.Span, "the other relation")
	} else if r.Verb != "" {
		c.verbs[r.Verb] = sym
	}
	taken := foldedNames{}
	for _, written := range d.Fields {
		if !c.addUnique(taken, &written.Head) {
			continue
		}
		f := &program.Field{Decl: declOf(&written.Head), Type: unknown, Relation: r.Relation, Owners: r.Params[:]}
		r.Fields = append(r.Fields, f)
		r.fields[f.Name] = &symbol{head: &written.Head, field: f, build: func(s *site) { s.nested(pair[:]...).field(f, written) }}
	}
	sym.build = func(s *site) {
		for _, f := range r.Fields {
			c.resolve(r.fields[f.Name], f.Span)
		}
		s = s.nested(pair[:]...).withoutDice(`a "while" condition`)
		s.relation = r
		for _, while := range d.While {
			r.While = append(r.While, s.condition(while.Cond))
		}
	}
}
