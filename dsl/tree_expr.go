package dsl

import "math/big"

// An Expr is an expression. Brackets leave no node, and the Span of what they hold leaves them out.
type Expr interface {
	Node
	expr()
}

// A Target is an Expr that can be assigned to: a *Dot, an *Index or a *Ref.
type Target interface{ Expr }

// An Operand is an Expr as it is written in an Action: a name, a signed literal such as -2, 1/2 or 1d6+2, or anything in brackets.
type Operand interface{ Expr }

// A Number is Digits with a decimal point Places from the right: 1.50 is {150, 2}. With no Places it is an int.
// A minus sign is a Unary, except in a Signed.
type Number struct {
	Span
	Digits int64
	Places int
}

// Rat is the number's exact value.
func (n *Number) Rat() *big.Rat {
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n.Places)), nil)
	return new(big.Rat).SetFrac(big.NewInt(n.Digits), scale)
}

// A Bool is true or false.
type Bool struct {
	Span
	Value bool
}

// A String is quoted text in an expression, such as said("…") or side = "the watch". Braces in it mean nothing.
type String struct {
	Span
	Value string
}

// A Ref is a bare name. The words previous, anyone, answer, actor and foe are Refs too.
type Ref struct {
	Span
	Name Name
}

// Dice are Count dice of Sides sides. What isn't written (d20, 2d) is a Number with an empty Span.
// The +2 of 1d6+2 is a Binary.
type Dice struct {
	Span
	Count, Sides Expr
}

// Keep is "Dice keep highest Count", or lowest.
type Keep struct {
	Span
	Dice   Expr
	Lowest bool
	Count  Expr
}

// Exploding is "Dice exploding".
type Exploding struct {
	Span
	Dice Expr
}

// Roll is "roll Dice by By" or, for a pool, "roll each Dice by By".
type Roll struct {
	Span
	Each     bool
	Dice, By Expr
}

// A Unary has the Op "-", "+" or "not".
type Unary struct {
	Span
	Op string
	X  Expr
}

// A Binary has one of the Ops + - * / == != < <= > >= and or. "is" is "==", and "is not" is "!=".
type Binary struct {
	Span
	Op          string
	OpSpan      Span
	Left, Right Expr
}

// In is "X in (List)", or "X not in (List)".
type In struct {
	Span
	X    Expr
	Not  bool
	List []Expr
}

// Cond is "if If then Then else Else".
type Cond struct {
	Span
	If, Then, Else Expr
}

// A Dot is "X.Name": a field, a part of dice or an enum's member.
type Dot struct {
	Span
	X    Expr
	Name Name
}

// An Index is "X[Key]".
type Index struct {
	Span
	X, Key Expr
}

// An Aggregate is "Func(Value for Var in Pool if Filter)". The parser takes any name as Func.
type Aggregate struct {
	Span
	Func   Name
	Value  Expr
	Var    Name
	Pool   Expr // nil for "everyone"
	Filter Expr // may be nil
}

// A Verb is a relation read as a sentence, such as "actor faces target". Either side may be a Ref to anyone.
type Verb struct {
	Span
	Subject Expr
	Verb    Name
	Object  Expr
}

// Declared is "declared(Who, Action)" or, with Times, "times_declared(Who, Action)".
type Declared struct {
	Span
	Times  bool
	Who    Expr
	Action *Action
}

func (*Number) expr()    {}
func (*Bool) expr()      {}
func (*String) expr()    {}
func (*Ref) expr()       {}
func (*Dice) expr()      {}
func (*Keep) expr()      {}
func (*Exploding) expr() {}
func (*Roll) expr()      {}
func (*Unary) expr()     {}
func (*Binary) expr()    {}
func (*In) expr()        {}
func (*Cond) expr()      {}
func (*Call) expr()      {}
func (*Dot) expr()       {}
func (*Index) expr()     {}
func (*Aggregate) expr() {}
func (*Verb) expr()      {}
func (*Declared) expr()  {}
