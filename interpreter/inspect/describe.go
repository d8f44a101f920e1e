package inspect

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A describer reads one ruleset.
type describer struct {
	*core.Ruleset
	constant  func(*program.Expr) (int64, bool)
	modifiers map[string]*dsl.Modifier
}

func newDescriber(rules *interpreter.Ruleset) *describer {
	d := &describer{inside.Of(rules), inside.Of(rules).Constants(), map[string]*dsl.Modifier{}}
	for _, decl := range d.Linked.Decls {
		if modifier, ok := decl.(*dsl.Modifier); ok {
			d.modifiers[modifier.Name.Text] = modifier
		}
	}
	return d
}

// divisors are the names that stand alone after a division sign.
func (d *describer) divisors() map[string]bool {
	names := map[string]bool{}
	for _, decl := range d.Linked.Decls {
		dsl.Walk(decl, func(node dsl.Node) bool {
			if division, ok := node.(*dsl.Binary); ok && division.Op == "/" {
				if ref, ok := division.Right.(*dsl.Ref); ok {
					names[ref.Name.Text] = true
				}
			}
			return true
		})
	}
	return names
}

// Describe lists what a ruleset declares.
func Describe(rules *interpreter.Ruleset) *Description {
	d := newDescriber(rules)
	p := d.Program
	functions := func(kind program.FunctionKind) []Function { return each(d.functions(kind), d.function) }
	divisors := d.divisors()
	described := &Description{
		Title: p.Title, Doc: d.Doc(), Rounds: p.Play.Rounds, Phases: []string{},
		Thresholds: each(d.functions(program.Threshold), func(f *program.Function) Threshold {
			return Threshold{entry(&f.Decl), d.typeOf(f.Type, program.Range{}), *d.formula(f.Result), divisors[f.Name]}
		}),
		Enums: each(p.Enums, func(e *program.Enum) Enum { return Enum{entry(&e.Decl), slices.Clone(e.Members)} }),
		Stats: each(d.sheet(true), d.field), State: each(d.sheet(false), d.field),
		Shared: each(p.Shared, d.field), Pairs: each(p.Pairs, d.field),
		Events: each(p.Events, func(e *program.Event) Function {
			return Function{Entry: entry(&e.Decl), Params: each(e.Params, d.param)}
		}),
		Relations: each(p.Relations, func(r *program.Relation) Relation {
			return Relation{entry(&r.Decl), each(r.Params[:], nameOf), r.Verb, r.Mutual, each(r.Fields, d.field)}
		}),
		Maneuvers: each(p.Maneuvers, d.maneuver), Modifiers: each(p.Modifiers, d.modifier),
		Scores: functions(program.Score), Tables: functions(program.Table), Defines: functions(program.Define),
		Choices: functions(program.Choice), Effects: functions(program.Effect), Defeats: functions(program.Defeat),
		Forbids: each(p.Forbids, entry),
		Rules:   each(p.Rules, func(r *program.Rule) Entry { return entry(&r.Decl) }),
		Tactics: each(p.Tactics, func(t *program.Tactic) Entry { return entry(&t.Decl) }),
	}
	if p.Play.Rounds {
		described.Phases = slices.Clone(p.Play.Phases.Members)
	}
	own := slices.DeleteFunc(slices.Clone(d.Linked.Changes), func(c link.Change) bool {
		return !c.Own || len(d.Linked.Bases) == 0 && c.Verb == link.Declares
	})
	slices.SortStableFunc(own, func(a, b link.Change) int { return d.Compare(a.Span, b.Span) })
	described.Changes = each(own, change)
	return described
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func entry(decl *program.Decl) Entry { return Entry{decl.Name, decl.Doc, decl.Span.Place()} }

func nameOf(v *program.Var) string { return v.Name }

func change(c link.Change) Change {
	return Change{string(c.Verb), strings.TrimSuffix(c.Name+"."+c.Part, "."), c.File, c.Span.Place(), sourceOf(c.Span)}
}

// sourceOf is what a span covers, without the indentation of the line on which it starts.
func sourceOf(span dsl.Span) string {
	if span.Source == nil {
		return ""
	}
	before := span.Source.Span(span.Source.Offset(span.Line(), 1), span.Start).Text()
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	return strings.NewReplacer("\r\n"+indent, "\n", "\n"+indent, "\n", "\r\n", "\n").Replace(span.Text())
}

func (d *describer) functions(kind program.FunctionKind) []*program.Function {
	return slices.DeleteFunc(slices.Clone(d.Program.Functions), func(f *program.Function) bool {
		return f.Kind != kind || d.Linked.Hidden[f.Name]
	})
}

func (d *describer) sheet(stats bool) []*program.Field {
	return slices.DeleteFunc(d.Sheet(), func(f *program.Field) bool { return f.Stat != stats })
}

func (d *describer) formula(e *program.Expr) *Formula {
	if e == nil {
		return nil
	}
	if value, ok := d.constant(e); ok {
		return &Formula{e.Type.Format(value), e.Type.Export(value)}
	}
	return &Formula{Text: core.OneLine(e.Span)}
}

func (d *describer) typeOf(t program.Type, r program.Range) Type {
	if t.Kind == program.Member {
		return Type{Kind: "enum", Enum: t.Enum.Name, Members: slices.Clone(t.Enum.Members)}
	}
	return Type{Kind: t.String(), Min: d.formula(r.Min), Max: d.formula(r.Max)}
}

// String spells a type for a reader, as in "0..HP" and "standing | prone".
func (t Type) String() string {
	if t.Members != nil {
		return strings.Join(t.Members, " | ")
	}
	if t.Min == nil && t.Max == nil {
		return t.Kind
	}
	ends := each([]*Formula{t.Min, t.Max}, func(end *Formula) string {
		if end == nil {
			return ""
		}
		return end.Text
	})
	return strings.TrimPrefix(t.Kind+" "+strings.Join(ends, ".."), "int ")
}

func (d *describer) field(f *program.Field) Field {
	field := Field{Entry: entry(&f.Decl), Type: d.typeOf(f.Type, f.Range), Default: d.formula(f.Default)}
	if f.By != nil {
		field.By = slices.Clone(f.By.Members)
	}
	return field
}

func (d *describer) param(v *program.Var) Param {
	return Param{v.Name, d.typeOf(v.Type, program.Range{})}
}

func (d *describer) function(f *program.Function) Function {
	function := Function{Entry: entry(&f.Decl), Params: each(f.Params, d.param)}
	if f.Kind != program.Effect {
		function.Type = new(d.typeOf(f.Type, f.Range))
	}
	return function
}

func (d *describer) maneuver(m *program.Maneuver) Maneuver {
	described := Maneuver{
		Entry: entry(&m.Decl), Targets: each(m.Params, nameOf), Free: m.Free, ByGM: m.ByGM,
		Families: []string{}, Scores: []Entry{}, Outcomes: []Entry{},
		Cost: d.formula(m.Cost),
		Options: each(m.Options, func(o *program.Option) Field {
			return Field{Entry: entry(&o.Decl), Type: d.typeOf(o.Var.Type, o.Range), Default: d.formula(o.Default), ByGM: o.ByGM}
		}),
		Requirements: each(m.Requires, func(r *program.Requirement) Entry { return entry(&r.Decl) }),
	}
	for _, family := range d.Program.Families {
		if slices.Contains(family.Members, m) {
			described.Families = append(described.Families, family.Name)
		}
	}
	for _, step := range m.Steps {
		switch step.Kind {
		case program.ScoreStep:
			described.Scores = append(described.Scores, entry(&step.Decl))
		case program.OutcomeStep:
			described.Outcomes = append(described.Outcomes, entry(&step.Decl))
		case program.LetStep:
		}
	}
	return described
}

func (d *describer) modifier(m *program.Modifier) Modifier {
	written := d.modifiers[m.Name]
	// After "replace", the amount may take its kind and its rounding from the one that it replaced.
	amount := [...]string{dsl.Times: "times ", dsl.AtMost: "at most ", dsl.AtLeast: "at least "}[written.Amount.Kind] +
		core.OneLine(written.Amount.Value.Where()) + [...]string{
		dsl.RoundedNearest: " rounded", dsl.RoundedUp: " rounded up",
		dsl.RoundedDown: " rounded down", dsl.RoundedTowardZero: " rounded toward zero",
	}[written.Amount.Rounding]
	described := Modifier{Entry: entry(&m.Decl), On: each(written.On, (*dsl.Path).String), Amount: amount}
	if written.When != nil {
		described.When = core.OneLine(written.When.Where())
	}
	return described
}
