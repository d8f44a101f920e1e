package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A function is a program.Function with the modifiers and rules that are attached to it.
type function struct {
	*program.Function
	head      *dsl.Head
	params    []*local
	modifiers []*modifier
	rules     []*rule
}

func (c *checker) parameters(params []*dsl.Param) ([]*local, []*program.Var) {
	locals, vars := make([]*local, len(params)), make([]*program.Var, len(params))
	for i, p := range params {
		t := combatantType
		if p.Type != nil {
			t = c.plainType(p.Type, "a parameter")
		}
		locals[i] = newLocal("parameter", p.Name, t)
		vars[i] = locals[i].variable
	}
	return locals, vars
}

// declareFunction makes a function's parameters known at once, and leaves the rest until it is needed.
func (c *checker) declareFunction(sym *symbol, kind program.FunctionKind, params []*dsl.Param, build func(*site, *function)) {
	f := &function{Function: &program.Function{Decl: declOf(sym.head), Kind: kind}, head: sym.head}
	f.params, f.Params = c.parameters(params)
	sym.function, sym.build = f, func(s *site) { build(s.nested(f.params...), f) }
	if kind == program.Invariant {
		c.program.Invariants = append(c.program.Invariants, f.Function)
	} else {
		c.program.Functions = append(c.program.Functions, f.Function)
	}
}

func (s *site) threshold(f *function, d *dsl.Threshold) {
	var bounds program.Range
	f.Type, bounds, f.Result = s.fixed("a threshold").ranged(d.Type, d.Value)
	for _, end := range []*program.Expr{bounds.Min, bounds.Max} {
		if end != nil && (end.Op != program.Const || f.Result.Op != program.Const) {
			s.errorf(d.Type.Span, "a threshold can have a range only if it and the range's ends are plain numbers").
				WithHint("write int or fraction, and bound the value with min and max")
		}
	}
}

// returns collects the return statements of a define's block, so that their types can be unified.
type returns struct {
	want       program.Type
	declared   bool
	statements []*program.Stmt
	changes    bool // the block changes the fight
}

// calculation checks a define.
func (s *site) calculation(f *function, d *dsl.Define) {
	f.Type, f.Once = s.plainType(d.Type, "a define's result"), d.Once
	if d.Once {
		s.oncePerRound(f)
	}
	switch {
	case d.Value == nil:
		s.defineBlock(f, d)
	case d.Type != nil:
		f.Result = s.typed(d.Value, f.Type)
	default:
		f.Result = s.expr(d.Value, unknown)
		f.Type = f.Result.Type
	}
	if d.Once {
		f.Type = s.stored(d.Name.Span, f.Type)
	}
}

func (s *site) oncePerRound(f *function) {
	s.summary.include(summary{reads: cause{f.head.Name.Span, "keeps a value for the round"}})
	combatants := 0
	for _, p := range f.params {
		t := p.variable.Type
		if t == combatantType {
			combatants++
		}
		if t == fractionType || t == diceType || t == poolType || t == combatantType && combatants > 2 {
			s.errorf(p.head.Span, `a "once per round" define cannot take %q: it takes up to two combatants, and enums, bools and ints`,
				p.variable.Name).
				WithHint("keep only the roll in this define, and do the arithmetic in another")
		}
	}
}

func (s *site) defineBlock(f *function, d *dsl.Define) {
	s.returns = &returns{want: f.Type, declared: d.Type != nil}
	body := s.body(d.Body)
	f.Changes = s.returns.changes
	if !s.alwaysReturns(body) {
		s.errorf(d.Name.Span, "define %s can reach its end without a value", f.Name).WithHint(`end it with a line that starts with "return"`)
		return
	}
	values := make([]*program.Expr, len(s.returns.statements))
	for i, stmt := range s.returns.statements {
		values[i] = stmt.Value
	}
	common := s.unify(values)
	if d.Type == nil {
		f.Type = common
	}
	for i, stmt := range s.returns.statements {
		stmt.Value = values[i]
	}
	// When both branches of a last "if" return, its "else" can follow it, so the block always ends in its Result.
	for last := body[len(body)-1]; last.Kind == program.If; last = body[len(body)-1] {
		body, last.Else = append(body, last.Else...), nil
		if body[len(body)-1] == last {
			return // only after a mistake
		}
	}
	f.Body, f.Result = body[:len(body)-1], body[len(body)-1].Value
}

func (s *site) returnValue(stmt *dsl.Return, checked *program.Stmt) {
	r := s.returns
	if r == nil {
		s.errorf(stmt.Span, `"return" only works in a define`).WithHint(`to skip the lines below, put them inside an "if"`)
		return
	}
	checked.Kind = program.Return
	if r.declared {
		checked.Value = s.typed(stmt.Value, r.want)
	} else {
		checked.Value = s.expr(stmt.Value, r.want)
		r.want = checked.Value.Type
	}
	r.statements = append(r.statements, checked)
}

// alwaysReturns reports whether every path through body returns, and refuses statements that no path reaches.
func (c *checker) alwaysReturns(body []*program.Stmt) bool {
	for i, stmt := range body {
		returns := stmt.Kind == program.Return
		if stmt.Kind == program.If {
			then, otherwise := c.alwaysReturns(stmt.Body), c.alwaysReturns(stmt.Else)
			returns = then && otherwise
		}
		if returns && i+1 < len(body) {
			c.errorf(body[i+1].Span, "this line is never reached, because the define has returned").WithHint("move it up, or take it out")
		}
		if returns {
			return true
		}
	}
	return false
}

func (s *site) score(f *function, d *dsl.Score) {
	f.Result = s.number(d.Value)
	f.Type = f.Result.Type
	hasRoller := slices.ContainsFunc(f.Params, func(v *program.Var) bool { return v.Type == combatantType })
	for _, m := range s.orderFactors(f.modifiers, title(f.head)) {
		applied := s.apply(m, title(f.head), f.Type)
		f.Modifiers = append(f.Modifiers, applied)
		if applied.Amount.Type == diceType && !hasRoller {
			s.errorf(applied.Amount.Span, "score %s is about no combatant, so there is nobody to roll these dice", f.Name).
				WithHint("give the score a parameter, as in score %s(who)", f.Name)
		}
	}
}

func (s *site) choice(f *function, d *dsl.Choice) {
	s.summary.rolls = cause{d.Name.Span, "is a choice"}
	if len(f.Params) == 0 || f.Params[0].Type != combatantType && f.Params[0].Type != unknown {
		s.errorf(d.Name.Span, "choice %s does not say who chooses", f.Name).WithHint("put that combatant first: choice %s(who, …)", f.Name)
	}
	inside := s.withoutDice("a choice's default, range or condition")
	f.Type, f.Range, f.Result = inside.ranged(d.Type, d.Default)
	if f.Type != intType && f.Type != boolType && f.Type != unknown && f.Type.Kind != program.Member {
		s.errorf(d.Head.Span, "choice %s needs a list of answers to choose from", f.Name).
			WithHint("give it the type bool, an enum, or a range of whole numbers, such as 0..3")
	}
	answer := builtIn("answer", f.Type)
	f.Answer, f.Allowing = answer.variable, inside.nested(answer).condition(d.Allowing)
}

// predicate checks a defeat or an invariant.
func (s *site) predicate(f *function, condition dsl.Expr, fewest, most int, form string) {
	others := slices.ContainsFunc(f.Params, func(v *program.Var) bool { return v.Type != combatantType && v.Type != unknown })
	if others || len(f.Params) < fewest || len(f.Params) > most {
		s.errorf(f.head.Name.Span, "%s is about %s", dsl.Article(f.head.Keyword), form).WithHint("write %s(who)", title(f.head))
	}
	f.Type, f.Result = boolType, s.withoutDice(dsl.Article(f.head.Keyword)).condition(condition)
}

func (s *site) effect(f *function, d *dsl.Effect) {
	f.Body = s.body(d.Body)
	for _, r := range f.rules {
		f.Triggers = append(f.Triggers, s.trigger(r, title(f.head)))
	}
}
