package expr

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Expr checks an expression. want only guides the resolution of bare names; Typed also enforces it.
func (s *Site) Expr(e dsl.Expr, want program.Type) *program.Expr {
	if !s.Enter(e.Where()) {
		return types.Invalid(e.Where())
	}
	checked := s.dispatch(e, want)
	s.Names.Nesting--
	return checked
}

// Any checks an expression of any type.
func (s *Site) Any(e dsl.Expr) *program.Expr { return s.Expr(e, types.Unknown) }

// Number checks an int or a fraction.
func (s *Site) Number(e dsl.Expr) *program.Expr { return s.Types.AsNumber(s.Any(e)) }

// Typed checks an expression that must have a type, unless that is unknown by an earlier mistake. For nil it gives nil.
func (s *Site) Typed(e dsl.Expr, want program.Type) *program.Expr {
	switch {
	case e == nil:
		return nil
	case want == types.Unknown && s.Scope.NeedsType(e):
		s.Log.Failed = true
		return types.Invalid(e.Where())
	}
	return s.Types.Convert(s.Expr(e, want), want)
}

// Each is Typed for a list. With the unknown type it only looks for further mistakes, after an error.
func (s *Site) Each(exprs []dsl.Expr, want program.Type) (checked []*program.Expr) {
	for _, e := range exprs {
		checked = append(checked, s.Typed(e, want))
	}
	return checked
}

// Condition checks a condition that decides whether something happens. For nil it gives nil.
func (s *Site) Condition(e dsl.Expr) *program.Expr {
	checked := s.Typed(e, types.Bool)
	if usage := s.Names.Usage; usage != nil && checked != nil && !s.Names.InTest {
		usage.Conditions = append(usage.Conditions, checked)
	}
	return checked
}

// OfOneType checks expressions that must share a type. Those that need an expected type wait for a second pass,
// so that a bare member takes its enum from the others.
func (s *Site) OfOneType(exprs []dsl.Expr, want program.Type) []*program.Expr {
	checked := make([]*program.Expr, len(exprs))
	hadError := false
	for _, secondPass := range [...]bool{false, true} {
		for i, e := range exprs {
			switch {
			case checked[i] != nil || !secondPass && s.Scope.NeedsType(e):
				continue
			case secondPass && hadError:
				checked[i] = s.Typed(e, want)
			default:
				checked[i] = s.Expr(e, want)
			}
			hadError = hadError || checked[i].Type == types.Unknown
			if want == types.Unknown {
				want = checked[i].Type
			}
		}
	}
	return checked
}

// Text checks a message.
func (s *Site) Text(t *dsl.Text) *program.Text {
	inside, checked := s.WithoutDice("a message"), &program.Text{Pieces: t.Pieces}
	for _, e := range t.Values {
		checked.Values = append(checked.Values, s.Types.RefusePool(inside.Any(e), "cannot stand in a message"))
	}
	return checked
}

func (s *Site) dispatch(e dsl.Expr, want program.Type) *program.Expr {
	switch e := e.(type) {
	case *dsl.Number:
		if e.Places == 0 {
			return types.Const(e.Span, types.Int, e.Digits)
		}
		return s.Types.Number(e.Span, e.Rat(), types.Fraction)
	case *dsl.Bool:
		return types.Const(e.Span, types.Bool, program.Truth(e.Value))
	case *dsl.String:
		return s.quoted(dsl.Name{Span: e.Span, Text: e.Value}, want)
	case *dsl.Ref:
		return s.ref(e.Name, want)
	case *dsl.Dice:
		return s.Types.MakeDice(e.Span, s.Typed(e.Count, types.Int), s.Typed(e.Sides, types.Int))
	case *dsl.Keep:
		return s.Types.Keep(e.Span, s.Typed(e.Dice, types.Dice), s.Typed(e.Count, types.Int), e.Lowest)
	case *dsl.Exploding:
		return s.Types.Exploding(e.Span, s.Typed(e.Dice, types.Dice))
	case *dsl.Roll:
		dice, who := s.Typed(e.Dice, types.Dice), s.Typed(e.By, types.Combatant)
		s.rolls(e.Span, "rolls dice")
		if e.Each {
			return s.Types.RollEach(e.Span, dice, who)
		}
		return types.Op(e.Span, program.Roll, types.Int, dice, who)
	case *dsl.Unary:
		return s.unary(e)
	case *dsl.Binary:
		return s.binary(e)
	case *dsl.In:
		found := s.Types.Compare(e.Span, program.In, s.OfOneType(append([]dsl.Expr{e.X}, e.List...), types.Unknown))
		if e.Not {
			return types.Op(e.Span, program.Not, types.Bool, found)
		}
		return found
	case *dsl.Cond:
		test, branches := s.Condition(e.If), s.OfOneType([]dsl.Expr{e.Then, e.Else}, want)
		common := s.Types.Unify(branches)
		return types.Op(e.Span, program.Cond, common, test, branches[0], branches[1])
	case *dsl.Call:
		return s.call(e, want)
	case *dsl.Dot:
		return s.dot(e, nil)
	case *dsl.Index:
		return s.index(e)
	case *dsl.Aggregate:
		return s.aggregate(e, want)
	case *dsl.Verb:
		return s.verb(e)
	case *dsl.Declared:
		return s.declared(e)
	}
	s.Log.Errorf(e.Where(), "a value is needed here")
	return types.Invalid(e.Where())
}

func (s *Site) unary(e *dsl.Unary) *program.Expr {
	switch e.Op {
	case "not":
		return types.Op(e.Span, program.Not, types.Bool, s.Typed(e.X, types.Bool))
	case "-":
		return types.Negate(e.Span, s.Number(e.X))
	}
	x := s.Any(e.X)
	if x.Type == types.Dice {
		return x
	}
	return s.Types.AsNumber(x)
}

var binaryOps = map[string]program.Op{
	"+": program.Add, "-": program.Sub, "*": program.Mul, "/": program.Div, "and": program.And, "or": program.Or,
	"==": program.Equal, "!=": program.NotEqual,
	"<": program.Less, "<=": program.LessEqual, ">": program.Greater, ">=": program.GreaterEqual,
}

func (s *Site) binary(e *dsl.Binary) *program.Expr {
	op := binaryOps[e.Op]
	switch {
	case op.IsArithmetic():
		return s.Types.Arithmetic(e.Span, op, s.Any(e.Left), s.Any(e.Right))
	case op != program.And && op != program.Or:
		return s.Types.Compare(e.Span, op, s.OfOneType([]dsl.Expr{e.Left, e.Right}, types.Unknown))
	}
	// "x is a or b" is a natural slip.
	left, compares := e.Left.(*dsl.Binary)
	right, bare := e.Right.(*dsl.Ref)
	if compares && bare && (left.Op == "==" || left.Op == "!=") && s.Names.Members[right.Name.Text] != nil && !s.Scope.HasValue(right.Name) {
		in := map[string]string{"==": "in", "!=": "not in"}[left.Op]
		s.Log.Errorf(right.Span, "each side of %q must be a whole condition", e.Op).
			WithHint("write %s %s (%s, %s)", report.Excerpt(left.Left), in, report.Excerpt(left.Right), right.Name.Text)
	}
	return types.Op(e.Span, op, types.Bool, s.Typed(e.Left, types.Bool), s.Typed(e.Right, types.Bool))
}
