package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The functions that no file declares. A declaration of the same name hides one.
var builtInOps = map[string]program.Op{
	"min": program.Min, "max": program.Max, "abs": program.Abs, "allied": program.Allied,
	"floor": program.Floor, "ceil": program.Ceil, "trunc": program.Trunc, "round": program.Round,
	"outcome": program.Happened, "said": program.Happened, "emitted": program.Happened,
}

var aggregateOps = map[string]program.Op{
	"any": program.Any, "all": program.All, "count": program.Sum, "sum": program.Sum,
	"min": program.Least, "max": program.Most, "pick": program.Pick,
}

func (s *site) call(e *dsl.Call, want program.Type) *program.Expr {
	name := e.Name
	sym := s.symbols[name.Text]
	if sym == nil && s.anyCase {
		sym, _ = lookup(s.checker, s.symbols, name.Text)
		name.Text = dsl.Fold(name.Text)
	}
	op, isBuiltIn := builtInOps[name.Text]
	switch {
	case sym != nil && sym.relation != nil:
		return s.related(e, sym)
	case sym != nil && sym.function != nil && sym.function.Kind != program.Effect:
		return s.callFunction(e.Span, e.Name, sym, e.Args)
	case sym.ownedBy(2):
		return s.readPair(e, sym)
	case isBuiltIn:
		return s.callBuiltIn(e, op, want)
	case sym.ownedBy(0):
		s.notOfOne(e.Name, sym.field)
	case sym != nil && sym.field != nil:
		who := s.exampleCombatant()
		if len(e.Args) > 0 {
			who = excerpt(e.Args[0].Where())
		}
		s.errorf(e.Span, "%q is %s, which is read with a dot", name.Text, dsl.Article(sym.head.Keyword)).
			WithHint("write %s.%s", who, sym.field.Name)
	case sym != nil:
		s.noValue(e.Name, sym)
	default:
		s.unknownCall(e.Name)
	}
	s.checkUntyped(e.Args)
	return invalid(e.Span)
}

// checkUntyped looks for mistakes in values whose expected types are unknown because of an earlier error.
func (s *site) checkUntyped(values []dsl.Expr) {
	for _, e := range values {
		s.typed(e, unknown)
	}
}

func (s *site) unknownCall(name dsl.Name) {
	if s.knownAbsent(name.Text, name) {
		return
	}
	d := s.errorf(name.Span, "there is no define, score, table or relation called %q", name.Text)
	_, aggregates := aggregateOps[name.Text]
	callable := append(s.declaredNames("define", "score", "table", "relation", "defeat", "choice"), sortedKeys(builtInOps)...)
	switch {
	case aggregates:
		d.WithHint("write %s(… for other in everyone)", name.Text)
	case missingForms[name.Text] != "":
		d.WithHint("%s", missingForms[name.Text])
	case s.verbs[name.Text] != nil:
		d.WithHint("%q is a verb: put it between the two combatants", name.Text)
	case s.scope.find(name.Text) != nil:
		d.WithHint("%q is a value here, and takes no brackets; to multiply, write *", name.Text)
	case !s.suggest(d, name.Text, callable):
		d.WithHint("declare it with define; the built-in ones are %s", dsl.Series(plainBuiltIns(), "and"))
	}
}

func (s *site) callFunction(span dsl.Span, name dsl.Name, sym *symbol, args []dsl.Expr) *program.Expr {
	s.noteUse(name.Span, sym.head)
	f := sym.function
	checked, fit := s.arguments(span, name, f.Params, args)
	if !s.resolve(sym, name.Span) || !fit {
		return invalid(span)
	}
	s.includeCallee(span, f.Name, sym.summary)
	return &program.Expr{Op: program.Call, Type: f.Type, Span: span, Function: f.Function, Args: checked}
}

// arguments checks values against parameters, and reports whether there are as many.
func (s *site) arguments(span dsl.Span, name dsl.Name, params []*program.Var, args []dsl.Expr) ([]*program.Expr, bool) {
	if len(args) != len(params) {
		s.errorf(span, "%q takes %s, but is given %d", name.Text, counted(len(params), "value"), len(args)).
			WithHint("write %s", signature(name.Text, params))
		s.checkUntyped(args)
		return nil, false
	}
	checked := make([]*program.Expr, len(args))
	for i, arg := range args {
		checked[i] = s.typed(arg, params[i].Type)
	}
	return checked, true
}

func (s *site) callBuiltIn(e *dsl.Call, op program.Op, want program.Type) *program.Expr {
	switch op {
	case program.Happened:
		return s.happened(e)
	case program.Min, program.Max:
		if len(e.Args) < 2 {
			s.errorf(e.Span, "%q needs two or more values", e.Name.Text).
				WithHint("write %[1]s(a, b), or %[1]s(… for other in everyone)", e.Name.Text)
			return invalid(e.Span)
		}
		if want.Kind != program.Member {
			want = unknown
		}
		values := s.ofOneType(e.Args, want)
		s.orderable(values)
		return operation(e.Span, op, s.unify(values), values...)
	case program.Allied:
		s.readState(e.Span, "", cause{e.Span, "compares sides"})
		pair, _ := s.arguments(e.Span, e.Name, []*program.Var{{Name: "one", Type: combatantType}, {Name: "other", Type: combatantType}}, e.Args)
		return operation(e.Span, op, boolType, pair...)
	default:
		return s.callUnary(e, op)
	}
}

// callUnary checks a built-in function of one number.
func (s *site) callUnary(e *dsl.Call, op program.Op) *program.Expr {
	if len(e.Args) != 1 {
		s.arguments(e.Span, e.Name, []*program.Var{{Name: "number"}}, e.Args)
		return invalid(e.Span)
	}
	x := s.number(e.Args[0])
	switch {
	case op == program.Abs:
		return operation(e.Span, op, x.Type, x)
	case x.Type == intType:
		return x
	}
	return operation(e.Span, op, intType, x)
}

// loop returns the site of a loop's body, its variable and its checked filter.
func (s *site) loop(span dsl.Span, name dsl.Name, filter dsl.Expr) (*site, *local, *program.Expr) {
	s.readState(span, "", cause{span, "looks at everyone in the fight"})
	each := newLocal("combatant", name, combatantType)
	inside := s.nested(each)
	if s.noState != "" { // one error is enough
		inside.noState, inside.summary = "", &summary{}
	}
	if filter == nil {
		return inside, each, boolean(span, true)
	}
	return inside, each, inside.condition(filter)
}

func (s *site) aggregate(e *dsl.Aggregate, want program.Type) *program.Expr {
	op, found := lookup(s.checker, aggregateOps, e.Func.Text)
	if !found {
		s.suggestOrList(s.errorf(e.Func.Span, "%q cannot go through everyone, or a pool", e.Func.Text), e.Func.Text, sortedKeys(aggregateOps))
		return invalid(e.Span)
	}
	var pool []*program.Expr // the third argument, if there is one
	loop := s.loop
	if e.Pool != nil {
		pool, loop = []*program.Expr{s.loopedPool(e, op)}, s.loopOverDice
		if pool[0].Type != poolType {
			return invalid(e.Span)
		}
	}
	inside, each, filter := loop(e.Span, e.Var, e.Filter)
	var value *program.Expr
	switch {
	case op == program.Any || op == program.All:
		value = inside.typed(e.Value, boolType)
	case op == program.Pick:
		value = inside.expr(e.Value, want)
		s.roll(e.Span, "", cause{e.Span, "picks at random"})
		s.refuseChanges(filter, "the condition of a pick")
	case dsl.Fold(e.Func.Text) == "count":
		filter, value = inside.countFilter(e, each, filter), constant(e.Span, intType, 1)
	default:
		value = inside.number(e.Value)
	}
	result := operation(e.Span, op, value.Type, append([]*program.Expr{filter, value}, pool...)...)
	result.Var = each.variable
	return result
}

// countFilter folds the condition of "count(condition for …)" into the loop's filter.
func (s *site) countFilter(e *dsl.Aggregate, each *local, filter *program.Expr) *program.Expr {
	what := s.expr(e.Value, unknown)
	switch {
	case what.Type == unknown || what.Op == program.Local && (what.Type == combatantType || what.Var == each.variable):
		return filter
	case what.Type != boolType:
		s.errorf(what.Span, "count needs a condition or %q, but %s is %s", e.Var.Text, quote(what.Span), describe(what.Type)).
			WithHint("to add numbers up, write sum")
		return filter
	case e.Filter == nil:
		return what
	}
	return operation(e.Span, program.And, boolType, filter, what)
}
