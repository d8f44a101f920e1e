// Package types has the typing rules: which types each operator takes, what it gives, and how an int becomes a fraction.
// The rules work on operands that have been checked, so they know nothing of names or scopes. They fold literals as they go.
//
// An expression with an error gets the type Unknown, which fits anywhere, so that errors don't cascade.
package types

import (
	"fmt"
	"math/big"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// The built-in types.
var (
	Int       = program.Type{Kind: program.Int}
	Fraction  = program.Type{Kind: program.Fraction}
	Bool      = program.Type{Kind: program.Bool}
	Dice      = program.Type{Kind: program.Dice}
	Combatant = program.Type{Kind: program.Combatant}
	Pool      = program.Type{Kind: program.Pool}

	// Unknown is the type of an expression with an error. As an expected type it means that any will do.
	Unknown = program.Type{Kind: 0xff}
)

// IsNumber reports whether t is int or fraction.
func IsNumber(t program.Type) bool { return t == Int || t == Fraction }

// Invalid stands for an expression whose error has been reported.
func Invalid(span dsl.Span) *program.Expr { return &program.Expr{Type: Unknown, Span: span} }

// Const builds a constant.
func Const(span dsl.Span, t program.Type, raw int64) *program.Expr {
	return &program.Expr{Op: program.Const, Type: t, Span: span, Value: raw}
}

// Op builds an operation.
func Op(span dsl.Span, op program.Op, t program.Type, args ...*program.Expr) *program.Expr {
	return &program.Expr{Op: op, Type: t, Span: span, Args: args}
}

// IsConst reports whether e, which may be nil, is a constant without an error.
func IsConst(e *program.Expr) bool { return e != nil && e.Op == program.Const && e.Type != Unknown }

// Exceeds reports whether a and b are constants of one type, and a is the greater.
func Exceeds(a, b *program.Expr) bool {
	return IsConst(a) && IsConst(b) && a.Type.Compare(a.Value, b.Value) > 0
}

// Negate builds the negative of a number.
func Negate(span dsl.Span, x *program.Expr) *program.Expr {
	switch {
	case !IsConst(x):
		return Op(span, program.Neg, x.Type, x)
	case x.Type == Int:
		return Const(span, Int, -x.Value)
	}
	f := value.Fraction(x.Value)
	negative, _ := value.NewFraction(-f.Num(), f.Den()) // the limits are the same on both sides of 0
	return Const(span, Fraction, int64(negative))
}

// Rules apply the typing rules, and report to Log what breaks them.
type Rules struct {
	Log     *report.Log
	Program *program.Program // for the examples in hints
}

// invalid reports an error, and returns what stands for the expression at span.
func (r Rules) invalid(span dsl.Span, hint, format string, args ...any) *program.Expr {
	r.Log.Errorf(span, format, args...).Hint = hint
	return Invalid(span)
}

// Number converts a number that is written out to a constant of type t. For an int it must be whole.
func (r Rules) Number(span dsl.Span, n *big.Rat, t program.Type) *program.Expr {
	if t == Int && new(big.Int).Abs(n.Num()).IsInt64() {
		return Const(span, t, n.Num().Int64())
	}
	if f, fits := value.FromRat(n); fits {
		return Const(span, t, int64(f))
	}
	return r.invalid(span, "write fewer decimal places, or a ratio such as 1/3",
		"%s has too many digits: the limit for a fraction is %d over %d", report.Quote(span), int64(value.MaxNumerator), value.MaxDenominator)
}

// AsNumber requires an int or a fraction.
func (r Rules) AsNumber(e *program.Expr) *program.Expr {
	if IsNumber(e.Type) || e.Type == Unknown {
		return e
	}
	return r.mismatch(e, Fraction)
}

// Convert requires a type. The only conversion is from an int to a fraction.
func (r Rules) Convert(e *program.Expr, want program.Type) *program.Expr {
	switch {
	case e.Type == want || e.Type == Unknown || want == Unknown:
		return e
	case e.Type != Int || want != Fraction:
		return r.mismatch(e, want)
	}
	if f, fits := value.NewFraction(e.Value, 1); fits && IsConst(e) {
		return Const(e.Span, Fraction, int64(f))
	}
	return Op(e.Span, program.ToFraction, Fraction, e)
}

// Unify gives the values one type, in place, and returns it.
func (r Rules) Unify(values []*program.Expr) program.Type {
	common := values[0].Type
	for _, v := range values {
		if v.Type == Unknown {
			return Unknown
		}
		if common == Int && v.Type == Fraction || common == Dice && IsNumber(v.Type) {
			common = v.Type
		}
	}
	result := common
	for i, v := range values {
		if values[i] = r.Convert(v, common); values[i].Type == Unknown {
			result = Unknown
		}
	}
	return result
}

// Compare types a comparison, an "in", or a min or max of several values.
func (r Rules) Compare(span dsl.Span, op program.Op, values []*program.Expr) *program.Expr {
	needsOrder := op != program.Equal && op != program.NotEqual && op != program.In
	for i, v := range values {
		if needsOrder && v.Type.Kind != program.Member {
			values[i] = r.AsNumber(v)
		}
	}
	r.RefusePool(values[0], "cannot be compared")
	common := r.Unify(values)
	if op == program.Min || op == program.Max {
		return Op(span, op, common, values...)
	}
	return Op(span, op, Bool, values...)
}

// Arithmetic types +, -, * and /.
func (r Rules) Arithmetic(span dsl.Span, op program.Op, left, right *program.Expr) *program.Expr {
	switch {
	case left.Type == Dice && (op == program.Add || op == program.Sub):
		return r.addToDice(span, op, left, right)
	case left.Type == Int && right.Type == Dice && op == program.Add:
		return r.addToDice(span, op, right, left)
	}
	sides := []*program.Expr{r.AsNumber(left), r.AsNumber(right)}
	common := r.Unify(sides)
	if op != program.Div || common == Unknown {
		return Op(span, op, common, sides...)
	}
	if common == Int && IsConst(left) && IsConst(right) {
		if f, fits := value.NewFraction(left.Value, right.Value); fits {
			return Const(span, Fraction, int64(f))
		}
	}
	return Op(span, op, Fraction, r.Convert(sides[0], Fraction), r.Convert(sides[1], Fraction))
}

// Unindexed returns e, which has a single value, and refuses an index after it.
func (r Rules) Unindexed(e *program.Expr, index *dsl.Index) *program.Expr {
	if index == nil || e.Type == Unknown {
		return e
	}
	r.Log.Errorf(index.Key.Where(), "%s has only one value", report.Quote(e.Span)).WithHint("leave the square brackets out")
	return Invalid(index.Span)
}

func (r Rules) mismatch(e *program.Expr, want program.Type) *program.Expr {
	wanted := report.Describe(want)
	if want == Fraction || want == Int && e.Type != Fraction {
		wanted = "a number"
	}
	return r.invalid(e.Span, r.advice(e, want), "%s is %s, but %s is needed here", report.Quote(e.Span), report.Describe(e.Type), wanted)
}

// advice says how to get a value of the wanted type from e.
func (r Rules) advice(e *program.Expr, want program.Type) string {
	text := report.Excerpt(e.Span)
	switch {
	case want == Int && e.Type == Fraction:
		return "say how to round it: floor(" + text + ") rounds down, ceil up, trunc toward zero and round to the nearest"
	case want.Kind == program.Member:
		return "write " + report.Or(want.Enum.Members)
	case IsConst(e) && e.Type.Kind == program.Member && (want == Bool || want == Combatant):
		return fmt.Sprintf("say what is %[1]s, as in who.%[2]s is %[1]s", text, r.exampleField(e.Type))
	case IsConst(e) && want == Bool:
		return "write true or false"
	case e.Type == Pool:
		return ReadingAPool(e)
	case want == Pool:
		return `a pool comes from "roll each", as in roll each 3d6 by actor`
	case want == Combatant:
		return "name a combatant, such as actor, target or who"
	case e.Type == Combatant:
		return "read a stat or a state of that combatant, as in " + text + "." + r.exampleField(want)
	case e.Type == Dice:
		return "dice have no total until they are rolled: write roll " + text + " by actor, or by whoever rolls them"
	case want == Dice:
		return "write dice such as 2d6 or 1d6+2; a fixed total of 3 is (0)d6+3"
	case want == Bool && e.Type.Kind == program.Member:
		return "compare it, as in " + text + " is " + e.Type.Enum.Members[0]
	case want == Bool:
		return "compare it, as in " + text + " > 0"
	case e.Type == Bool:
		return "write a number, or choose one, as in: if " + text + " then 1 else 0"
	}
	return "a table can give a number for each member of " + e.Type.Enum.Name
}

// exampleField names a stat or a state of about this type.
func (r Rules) exampleField(t program.Type) string {
	for _, f := range r.Program.Fields {
		if f.By == nil && (f.Type == t || IsNumber(f.Type) && IsNumber(t)) {
			return f.Name
		}
	}
	return "its_name"
}
