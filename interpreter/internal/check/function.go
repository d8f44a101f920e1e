package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/stmt"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

var functionKinds = map[string]program.FunctionKind{
	"threshold": program.Threshold, "define": program.Define, "table": program.Table, "score": program.Score,
	"choice": program.Choice, "defeat": program.Defeat, "invariant": program.Invariant, "effect": program.Effect,
}

// declareFunction declares anything that is used by calling it.
func (c *checker) declareFunction(sym *names.Symbol) {
	f := &program.Function{Decl: names.DeclOf(sym.Head), Kind: functionKinds[sym.Head.Keyword], Params: sym.Vars()}
	sym.Function, sym.Check = f, c.later(func(s *expr.Site) { c.function(s.Nested(sym.Params...), sym) })
	if f.Kind == program.Invariant {
		c.program.Invariants = append(c.program.Invariants, f)
	} else {
		c.program.Functions = append(c.program.Functions, f)
	}
}

func (c *checker) function(s *expr.Site, sym *names.Symbol) {
	f := sym.Function
	switch d := sym.Syntax.(type) {
	case *dsl.Threshold:
		c.threshold(s, f, d)
	case *dsl.Define:
		c.define(s, sym, d)
	case *dsl.Table:
		checkTable(s, f, d)
	case *dsl.Score:
		c.score(s, sym, d)
	case *dsl.Choice:
		c.choice(s, f, d)
	case *dsl.Defeat:
		c.predicate(s, sym, d.When, len(f.Params) == 1, "one combatant")
	case *dsl.Invariant:
		c.predicate(s, sym, d.Cond, len(f.Params) <= 2, "at most two combatants")
	case *dsl.Effect:
		f.Body = stmt.Body(s, d.Body)
		for _, r := range c.rules.on(sym, "") {
			f.Triggers = append(f.Triggers, r.trigger(s, report.Title(sym.Head)))
		}
	}
}

func (c *checker) threshold(s *expr.Site, f *program.Function, d *dsl.Threshold) {
	var bounds program.Range
	f.Type, bounds, f.Result = c.ranged(s.Fixed("a threshold"), d.Type, d.Value)
	for _, end := range []*program.Expr{bounds.Min, bounds.Max} {
		if end != nil && (end.Op != program.Const || f.Result.Op != program.Const) {
			c.log.Errorf(d.Type.Span, "a threshold can have a range only if it and the range's ends are plain numbers").
				WithHint("write int or fraction, and bound the value with min and max")
		}
	}
}

func (c *checker) define(s *expr.Site, sym *names.Symbol, d *dsl.Define) {
	f := sym.Function
	f.Type, f.Once = c.names.PlainType(d.Type, "a define's result"), d.Once
	if d.Once {
		s.Reads(d.Name.Span, "keeps a value for the round")
		c.checkOnceParams(sym.Params)
	}
	switch {
	case d.Value == nil:
		stmt.Define(s, f, d)
	case d.Type != nil:
		f.Result = s.Typed(d.Value, f.Type)
	default:
		f.Result = s.Any(d.Value)
		f.Type = f.Result.Type
	}
	if d.Once {
		f.Type = s.Types.Stored(d.Name.Span, f.Type)
	}
}

// checkOnceParams refuses the parameters that a "once per round" define could not keep a value for.
func (c *checker) checkOnceParams(params []*names.Local) {
	combatants := 0
	for _, p := range params {
		if p.Type == types.Combatant {
			combatants++
		}
		if t := p.Type; t == types.Fraction || t == types.Dice || t == types.Pool || t == types.Combatant && combatants > 2 {
			c.log.Errorf(p.Head.Span, `a "once per round" define cannot take %q: it takes up to two combatants, and enums, bools and ints`, p.Name).
				WithHint("keep only the roll in this define, and do the arithmetic in another")
		}
	}
}

func (c *checker) score(s *expr.Site, sym *names.Symbol, d *dsl.Score) {
	f := sym.Function
	f.Result = s.Number(d.Value)
	f.Type = f.Result.Type
	f.Modifiers = applyAll(s, c.modifiers.on(sym, ""), report.Title(sym.Head), f.Type)
	for _, applied := range f.Modifiers {
		if applied.Amount.Type == types.Dice && !slices.Contains(program.TypesOf(f.Params...), types.Combatant) {
			c.log.Errorf(applied.Amount.Span, "score %s is about no combatant, so there is nobody to roll these dice", f.Name).
				WithHint("give the score a parameter, as in score %s(who)", f.Name)
		}
	}
}

// notCombatant reports whether a parameter is known to be something other than a combatant.
func notCombatant(v *program.Var) bool { return v.Type != types.Combatant && v.Type != types.Unknown }

func (c *checker) choice(s *expr.Site, f *program.Function, d *dsl.Choice) {
	s.Summary.Rolls = names.Cause{Span: d.Name.Span, Does: "is a choice"}
	if len(f.Params) == 0 || notCombatant(f.Params[0]) {
		c.log.Errorf(d.Name.Span, "choice %s does not say who chooses", f.Name).WithHint("put that combatant first: choice %s(who, …)", f.Name)
	}
	s = s.WithoutDice("a choice's default, range or condition")
	f.Type, f.Range, f.Result = c.ranged(s, d.Type, d.Default)
	if f.Type != types.Int && f.Type != types.Bool && f.Type != types.Unknown && f.Type.Kind != program.Member {
		c.log.Errorf(d.Span, "choice %s needs a list of answers to choose from", f.Name).
			WithHint("give it the type bool, an enum, or a range of whole numbers, such as 0..3")
	}
	answer := names.BuiltIn("answer", f.Type)
	f.Answer, f.Allowing = answer.Var, s.Nested(answer).Condition(d.Allowing)
}

// predicate checks a defeat or an invariant. about says how many combatants it takes, and fits whether it has so many parameters.
func (c *checker) predicate(s *expr.Site, sym *names.Symbol, condition dsl.Expr, fits bool, about string) {
	f, kind := sym.Function, report.Kind(sym.Head)
	if !fits || slices.ContainsFunc(f.Params, notCombatant) {
		c.log.Errorf(sym.Head.Name.Span, "%s is about %s", kind, about).WithHint("write %s(who)", report.Title(sym.Head))
	}
	f.Type, f.Result = types.Bool, s.WithoutDice(kind).Condition(condition)
}
