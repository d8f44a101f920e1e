package expr

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Loop returns the site of the body of a loop over everyone, its variable and its checked filter.
func (s *Site) Loop(span dsl.Span, name dsl.Name, filter dsl.Expr) (*Site, *program.Var, *program.Expr) {
	each := names.NewLocal("combatant", name, types.Combatant)
	inside := s.Nested(each)
	if s.Reads(span, "looks at everyone in the fight") != nil { // one error is enough
		inside.Scope.Fixed, inside.Summary = "", &names.Summary{}
	}
	return inside, each.Var, cmp.Or(inside.Condition(filter), types.Const(span, types.Bool, 1))
}

// loopOverDice is Loop for the dice of a pool.
func (s *Site) loopOverDice(span dsl.Span, name dsl.Name, filter dsl.Expr) (*Site, *program.Var, *program.Expr) {
	each := names.NewLocal("die", name, types.Int)
	inside := s.Nested(each).WithoutDice("what is worked out for each die of a pool")
	return inside, each.Var, cmp.Or(inside.Condition(filter), types.Const(span, types.Bool, 1))
}

func (s *Site) aggregate(e *dsl.Aggregate, want program.Type) *program.Expr {
	op := names.Lookup(s.Names, names.Aggregates, e.Func.Text)
	if op == 0 {
		d := s.Log.Errorf(e.Func.Span, "%q cannot go through everyone, or a pool", e.Func.Text)
		s.Log.SuggestOrList(d, e.Func.Text, names.In(names.Aggregates))
		return types.Invalid(e.Span)
	}
	var pool []*program.Expr // the third argument, if there is one
	loop := s.Loop
	if e.Pool != nil {
		pool, loop = []*program.Expr{s.loopedPool(e, op)}, s.loopOverDice
		if pool[0].Type != types.Pool {
			return types.Invalid(e.Span)
		}
	}
	inside, each, filter := loop(e.Span, e.Var, e.Filter)
	var value *program.Expr
	switch {
	case op == program.Any || op == program.All:
		value = inside.Typed(e.Value, types.Bool)
	case op == program.Pick:
		value = inside.Expr(e.Value, want)
		s.rolls(e.Span, "picks at random")
		program.Reach(func(part *program.Expr) { // the filter is worked out more than once
			if s.Log.Spend(filter.Span, 1) && part.Op == program.Call && part.Function.Changes {
				s.Log.Errorf(filter.Span, "the condition of a pick cannot change the fight, so it cannot use %q", part.Function.Name).
					WithHint("pick first, and use it on the one who was picked")
			}
		}).Exprs(filter)
	case dsl.Fold(e.Func.Text) == "count":
		filter, value = inside.countFilter(e, each, filter), types.Const(e.Span, types.Int, 1)
	default:
		value = inside.Number(e.Value)
	}
	return &program.Expr{Op: op, Type: value.Type, Span: e.Span, Var: each, Args: append([]*program.Expr{filter, value}, pool...)}
}

// countFilter folds the condition of "count(condition for …)" into the loop's filter.
func (s *Site) countFilter(e *dsl.Aggregate, each *program.Var, filter *program.Expr) *program.Expr {
	switch what := s.Any(e.Value); {
	case what.Type == types.Unknown || what.Op == program.Local && (what.Type == types.Combatant || what.Var == each):
	case what.Type != types.Bool:
		s.Log.Errorf(what.Span, "count needs a condition or %q, but %s is %s", e.Var.Text, report.Quote(what.Span), report.Describe(what.Type)).
			WithHint("to add numbers up, write sum")
	case e.Filter == nil:
		return what
	default:
		return types.Op(e.Span, program.And, types.Bool, filter, what)
	}
	return filter
}

// loopedPool checks what follows the "in" of an aggregate, when that isn't "everyone".
func (s *Site) loopedPool(e *dsl.Aggregate, op program.Op) *program.Expr {
	const hint = `write "everyone" for the combatants, or a pool, as in: let rolled = roll each 3d6 by actor`
	if ref, bare := e.Pool.(*dsl.Ref); bare && !s.Scope.HasValue(ref.Name) {
		if s.Names.Enums[ref.Name.Text] != nil {
			s.Log.Errorf(ref.Span, `the language has no loop over an enum, only over "everyone" or a pool`).
				WithHint("write out a term for each member of %s, perhaps by calling a define for each", ref.Name.Text)
		} else {
			s.Names.NoSuch(ref.Name, "pool").WithHint(hint)
		}
		return types.Invalid(ref.Span)
	}
	pool := s.Any(e.Pool)
	switch {
	case pool.Type == types.Unknown:
	case pool.Type != types.Pool:
		s.Log.Errorf(pool.Span, "%s is %s, which %s cannot go through", report.Quote(pool.Span), report.Describe(pool.Type), e.Func.Text).
			WithHint(hint)
	case op == program.Pick:
		s.Log.Errorf(e.Func.Span, "pick chooses among combatants, and not among dice").Hint = types.ReadingAPool(pool)
	}
	return pool
}
