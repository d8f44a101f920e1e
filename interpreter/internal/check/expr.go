package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// expr checks an expression. want only guides the resolution of bare names; typed also enforces it.
func (s *site) expr(e dsl.Expr, want program.Type) *program.Expr {
	if !s.descend(e.Where()) {
		return invalid(e.Where())
	}
	checked := s.dispatch(e, want)
	s.nesting--
	return checked
}

func (s *site) dispatch(e dsl.Expr, want program.Type) *program.Expr {
	switch e := e.(type) {
	case *dsl.Number:
		return s.literal(e)
	case *dsl.Bool:
		return boolean(e.Span, e.Value)
	case *dsl.String:
		return s.quoted(e, want)
	case *dsl.Ref:
		return s.ref(e.Name, want)
	case *dsl.Dice:
		return s.dice(e)
	case *dsl.Keep:
		return s.keep(e)
	case *dsl.Exploding:
		return s.exploding(e)
	case *dsl.Roll:
		return s.rollDice(e)
	case *dsl.Unary:
		return s.unary(e)
	case *dsl.Binary:
		return s.binary(e)
	case *dsl.In:
		return s.in(e)
	case *dsl.Cond:
		test, branches := s.condition(e.If), s.ofOneType([]dsl.Expr{e.Then, e.Else}, want)
		common := s.unify(branches)
		return operation(e.Span, program.Cond, common, test, branches[0], branches[1])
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
	s.errorf(e.Where(), "a value is needed here")
	return invalid(e.Where())
}

func (s *site) literal(n *dsl.Number) *program.Expr {
	if n.Places == 0 {
		return constant(n.Span, intType, n.Digits)
	}
	f, fits := value.FromRat(n.Rat())
	if !fits {
		return s.tooManyDigits(n.Span)
	}
	return constant(n.Span, fractionType, int64(f))
}

func (c *checker) tooManyDigits(span dsl.Span) *program.Expr {
	c.errorf(span, "%s has too many digits: the limit for a fraction is %d over %d",
		quote(span), int64(value.MaxNumerator), value.MaxDenominator).
		WithHint("write fewer decimal places, or a ratio such as 1/3")
	return invalid(span)
}

// quoted checks text in quotes, which can only be a name: a combatant's or, in a fragment, any name.
func (s *site) quoted(e *dsl.String, want program.Type) *program.Expr {
	if who := s.combatant(e.Value, e.Span); who != nil {
		return who
	}
	if s.anyCase {
		return s.ref(dsl.Name{Span: e.Span, Text: e.Value}, want)
	}
	s.errorf(e.Span, "text in quotes is not a value: the language has no strings").
		WithHint(`write a name or a number without quotes; an enum can list the names, and "say" shows text`)
	return invalid(e.Span)
}

func (s *site) unary(e *dsl.Unary) *program.Expr {
	switch e.Op {
	case "not":
		return operation(e.Span, program.Not, boolType, s.typed(e.X, boolType))
	case "+":
		x := s.expr(e.X, unknown)
		if x.Type == diceType {
			return x
		}
		return s.asNumber(x)
	}
	return negate(e.Span, s.number(e.X))
}

func negate(span dsl.Span, x *program.Expr) *program.Expr {
	switch {
	case !isConstant(x):
		return operation(span, program.Neg, x.Type, x)
	case x.Type == intType:
		return constant(span, intType, -x.Value)
	}
	f := value.Fraction(x.Value)
	negative, _ := value.NewFraction(-f.Num(), f.Den()) // the limits are the same on both sides of 0
	return constant(span, fractionType, int64(negative))
}

var binaryOps = map[string]program.Op{
	"+": program.Add, "-": program.Sub, "*": program.Mul, "/": program.Div, "and": program.And, "or": program.Or,
	"==": program.Equal, "!=": program.NotEqual,
	"<": program.Less, "<=": program.LessEqual, ">": program.Greater, ">=": program.GreaterEqual,
}

func (s *site) binary(e *dsl.Binary) *program.Expr {
	switch op := binaryOps[e.Op]; op {
	case program.And, program.Or:
		return operation(e.Span, op, boolType, s.typed(e.Left, boolType), s.rightCondition(e))
	case program.Add, program.Sub, program.Mul, program.Div:
		return s.arithmetic(e, op)
	default:
		sides := s.ofOneType([]dsl.Expr{e.Left, e.Right}, unknown)
		if op != program.Equal && op != program.NotEqual {
			s.orderable(sides)
		}
		s.refusePool(sides[0], "cannot be compared")
		s.unify(sides)
		return operation(e.Span, op, boolType, sides...)
	}
}

// rightCondition checks the right side of "and" or "or", where "x is a or b" is a natural slip.
func (s *site) rightCondition(e *dsl.Binary) *program.Expr {
	left, compares := e.Left.(*dsl.Binary)
	right, bare := e.Right.(*dsl.Ref)
	if compares && bare && (left.Op == "==" || left.Op == "!=") && s.members[right.Name.Text] != nil && !s.namesValue(right.Name.Text) {
		in := map[string]string{"==": "in", "!=": "not in"}[left.Op]
		s.errorf(right.Span, "each side of %q must be a whole condition", e.Op).
			WithHint("write %s %s (%s, %s)", excerpt(left.Left.Where()), in, excerpt(left.Right.Where()), right.Name.Text)
		return invalid(right.Span)
	}
	return s.typed(e.Right, boolType)
}

// orderable requires numbers or members of an enum, and replaces each other value by an invalid one.
func (c *checker) orderable(values []*program.Expr) {
	for i, v := range values {
		if v.Type.Kind != program.Member {
			values[i] = c.asNumber(v)
		}
	}
}

func (s *site) arithmetic(e *dsl.Binary, op program.Op) *program.Expr {
	left := s.expr(e.Left, unknown)
	if left.Type == diceType && (op == program.Add || op == program.Sub) {
		return s.addToDice(e.Span, op, left, s.expr(e.Right, unknown))
	}
	right := s.expr(e.Right, unknown)
	if left.Type == intType && right.Type == diceType && op == program.Add {
		return s.addToDice(e.Span, op, right, left)
	}
	sides := []*program.Expr{s.asNumber(left), s.asNumber(right)}
	common := s.unify(sides)
	if op != program.Div || common == unknown {
		return operation(e.Span, op, common, sides...)
	}
	if common == intType && isConstant(sides[0]) && isConstant(sides[1]) {
		if f, fits := value.NewFraction(sides[0].Value, sides[1].Value); fits {
			return constant(e.Span, fractionType, int64(f))
		}
	}
	return operation(e.Span, op, fractionType, s.convert(sides[0], fractionType), s.convert(sides[1], fractionType))
}

func (s *site) in(e *dsl.In) *program.Expr {
	values := s.ofOneType(append([]dsl.Expr{e.X}, e.List...), unknown)
	s.refusePool(values[0], "cannot be compared")
	s.unify(values)
	found := operation(e.Span, program.In, boolType, values...)
	if e.Not {
		return operation(e.Span, program.Not, boolType, found)
	}
	return found
}

func (s *site) text(t *dsl.Text) *program.Text {
	if t == nil {
		return &program.Text{Pieces: []string{""}}
	}
	inside := s.withoutDice("a message")
	checked := &program.Text{Pieces: t.Pieces}
	for _, e := range t.Values {
		checked.Values = append(checked.Values, s.refusePool(inside.expr(e, unknown), "cannot stand in a message"))
	}
	return checked
}
