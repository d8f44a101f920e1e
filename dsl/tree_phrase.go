package dsl

import "math/big"

// A Name is a word as it was written, with its accents composed (NFC). An optional Name is absent when Text is empty.
type Name struct {
	Span
	Text  string
	Token *token `parser:"@Name"` // nil once Span and Text have been filled in from it
}

// String is the name itself.
func (n Name) String() string { return n.Text }

// A Path is a name such as grip or, with an Owner, shove.force.
type Path struct {
	Span
	matched
	Owner Name `parser:"((?= Name '.') @@ '.')?"`
	Name  Name `parser:"@@"`
}

// String spells the path as it was written.
func (p *Path) String() string {
	if p.Owner.Text == "" {
		return p.Name.Text
	}
	return p.Owner.Text + "." + p.Name.Text
}

// A Param is a parameter. Without a Type it is a combatant.
type Param struct {
	place
	Name Name  `parser:"@@"`
	Type *Type `parser:"(':' @@)?"`
}

// ParamsOf returns the parameters of a declaration that is called: not the targets of a maneuver, or what an event carries.
func ParamsOf(decl Decl) []*Param {
	switch d := decl.(type) {
	case *Define:
		return d.Params
	case *Score:
		return d.Params
	case *Effect:
		return d.Params
	case *Choice:
		return d.Params
	case *Defeat:
		return d.Params
	case *Invariant:
		return d.Params
	case *Table:
		return []*Param{d.Param}
	}
	return nil
}

// A Type is a name, such as bool or an enum's, or a range that may be open at either end, or int or fraction and then a range.
type Type struct {
	place
	Syntax syntax `parser:"(?! 'int' | 'fraction' | Name ('..' | '.' | '(' | '[' | '+' | '-' | '*' | '/'))"`
	Name   Name   `parser:"@@ | ( ((?= 'int' | 'fraction') @@)?"`
	Min    Expr   `parser:"( ((?! 'by' | 'once') @@)? '..'"`
	Max    Expr   `parser:"  ((?! 'by' | 'once') @@)? )? )!"`
}

// A Key is the members or the numbers that a Row is for.
type Key struct {
	place
	Members []*Path `parser:"  @@ (',' @@)*"` // an Owner is the enum, as in Size.small
	Bands   []*Band `parser:"| @@ (',' @@)*"`
}

// A Band is a range of keys. An end is nil where it is open, and a single number is both ends.
type Band struct {
	place
	Min      *Bound `parser:"( @@?"`
	BelowMax bool   `parser:"  ( ('..' | (?= '..<' ~':') @'..<')"`
	Max      *Bound `parser:"    @@? )? )!"`
}

// A Bound is an end of a Band.
type Bound struct {
	Span
	matched
	Value *big.Rat `parser:"('-' | '+')? Number ('/' Number)?"`
}

// A Signed is a Number that may have a sign, where no expression can stand.
type Signed struct {
	Number
	matched
	Syntax syntax `parser:"('-' | '+')? Number"`
}

// An Amount is what a Modifier does. Only one of the kind Times has a Rounding, or goes After or Before other modifiers.
type Amount struct {
	Span
	matched
	Syntax   syntax     `parser:"( (?= 'at' ('most' | 'least') | 'times' (?! 'as') ('if' | '(' | Name | Number | Dice | Sign))"`
	Kind     AmountKind `parser:"  @('times' | 'at' ('most' | 'least')) )?"`
	Value    Expr       `parser:"@@"`
	Rounding Rounding   `parser:"( @('rounded' ('up' | 'down' | ('toward' | 'towards') 'zero')?)"`
	After    []Name     `parser:"| 'after' @@ (',' @@)*"`
	Before   []Name     `parser:"| 'before' @@ (',' @@)* )*"`
}

// AmountKind is the way in which an Amount changes a score.
type AmountKind uint8

// The kinds of Amount.
const (
	Plus AmountKind = iota // a plain expression; in "-1d4" the Value is a Unary around the dice
	Times
	AtMost
	AtLeast
)

// Capture reads the kind from its words, for participle.
func (k *AmountKind) Capture(words []string) error {
	*k = map[string]AmountKind{"times": Times, "most": AtMost, "least": AtLeast}[words[len(words)-1]]
	return nil
}

// Rounding is how a score is made whole after a factor.
type Rounding uint8

// The ways to round.
const (
	Unrounded Rounding = iota
	RoundedNearest
	RoundedUp
	RoundedDown
	RoundedTowardZero
)

// Capture reads the rounding from its words, for participle.
func (r *Rounding) Capture(words []string) error {
	*r = map[string]Rounding{"rounded": RoundedNearest, "up": RoundedUp, "down": RoundedDown, "zero": RoundedTowardZero}[words[len(words)-1]]
	return nil
}

// A Duration is how long a change lasts. Its Value is a number of rounds, or the one whose turn it is.
type Duration struct {
	place
	Kind     DurationKind `parser:"( (?= 'until' Name Name Name 'round') 'until' 'end' 'of' ('this' | 'next') 'round'"`
	Value    Expr         `parser:"| 'until' ('end' | 'start') 'of' @@ \"'s\" 'next'? 'turn' | 'for' @@"`
	OrLonger bool         `parser:"  'more' ('rounds' | 'round') ) (@'or' 'longer')?"`
}

// DurationKind is the form of a Duration.
type DurationKind uint8

// The durations.
const (
	ThisRound     DurationKind = iota // until end of this round
	NextRound                         // until end of next round
	MoreRounds                        // for Value more rounds
	TurnEnd                           // until end of Value's next turn
	TurnStart                         // until start of Value's next turn
	ComingTurnEnd                     // until end of Value's turn
)

// Text is a quoted message with expressions in braces.
type Text struct {
	place
	Pieces []string `parser:"String"` // one more than Values, which go between them
	Values []Expr
}

// A Call is of something declared or built in: an effect, a define, min, allied, said and so on.
// It is an Expr too, and there always has its brackets.
type Call struct {
	Span
	matched
	Name Name   `parser:"@@"`
	Args []Expr `parser:"('(' (@@ (',' @@?)*)? ')')?"`
}

// A Setting gives a value to a field or, with a Key, to one member of a field.
type Setting struct {
	place
	Name  Name `parser:"@@"`
	Key   Name `parser:"('[' @@ ']')?"`
	Value Expr `parser:"'=' @@"`
}

// An Action is a maneuver or an effect with its values. Only one in a Do, or from ParseAction, may have Rolling.
type Action struct {
	place
	// Words are the actor if there is one, the maneuver or effect, and its arguments.
	// A name in quotes or with hyphens ("Old Tom", old-tom) is a *Ref with that spelling, to be matched with Fold.
	Words    []Operand   `parser:"@@+"`
	Options  []*Argument `parser:"(@@ ','?)*"`
	Choosing []*Argument `parser:"('choosing' (@@ ','?)+)?"`
	Rolling  []*Total    `parser:"('rolling' @@ (',' @@ | (?= Number | '[') @@)*)?"`
}

// From returns the words from one on.
func (a *Action) From(first int) (words []Expr) {
	for _, word := range a.Words[first:] {
		words = append(words, word)
	}
	return words
}

// An Argument gives an option its value, or a choice its answer. Its Name may have hyphens.
type Argument struct {
	place
	Name  Name
	Value Operand `parser:"(?= Name ('-' ~'=')* '=') Name ('-' ~'=')* '=' @@"`
}

// A Total is what one roll comes to: a whole number, or else the Faces of a pool.
type Total struct {
	place
	Sum   *Signed   `parser:"  @@"`
	Faces []*Signed `parser:"| '[' (@@ (',' @@)*)? ']'"`
}
