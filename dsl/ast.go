package dsl

import "math/big"

// The tags are the grammar of a node's first line, from after its keyword. See grammar.go.

// A Node is a pointer to any struct of the syntax tree. Each embeds the Span that covers the whole of it.
type Node interface{ Where() Span }

// A File is a parsed source.
type File struct {
	Span
	Decls []Decl // in file order; only those without a mistake
	// Broken has the Head of each declaration that had a mistake, so that later stages can keep quiet about its name.
	// For "replace", "amend" and "remove" the Name is what they aim at. The Name is empty if it couldn't be read.
	Broken []*Head
}

// A Name is a word as it was written, with its accents composed (NFC). An optional Name is absent when Text is empty.
type Name struct {
	Span
	Text string
}

// String is the name itself.
func (n Name) String() string { return n.Text }

// A Decl is a declaration, or a part of one. Each embeds a Head.
type Decl interface {
	Node
	Header() *Head
}

// A Part is a Decl that stands inside another.
type Part = Decl

// A Head is what every Decl has.
type Head struct {
	Span
	// Keyword is the word that opens it, such as "stat" or "outcome".
	// For those that have none it is "field", "member", "row" or "line".
	Keyword string
	Name    Name   `parser:"@@"`
	Doc     string // the comment directly above, without its # signs; lines are joined by \n
	Before  Name   `parser:"('before' @@)?"` // on a part: the one that it goes before
}

// Header returns the head itself, which makes a Decl of whatever embeds it.
func (h *Head) Header() *Head { return h }

// A Ruleset gives the title, as its Name.
type Ruleset struct{ Head }

// An Extends names a base, as its Name.
type Extends struct{ Head }

// An Include names another file of the same ruleset, as its Name.
type Include struct{ Head }

// Play says how time passes. Its Name is "play".
type Play struct {
	Head
	Rounds  bool
	Order   []Expr // only in turns
	Phases  []Name // only in rounds
	Actions Expr   // only in rounds; may be nil
}

// An Enum lists names in order.
type Enum struct {
	Head
	Members []*Member
}

// A Member is one name of an Enum.
type Member struct{ Head }

// A Field is a "stat", a "state" or a relation's "field".
type Field struct {
	Head
	By      Name  `parser:"('by' @@)?"`
	Type    *Type `parser:"(':' @@)?"` // may be nil
	Default Expr  `parser:"('=' @@)?"` // may be nil
}

// A Type is a name (int, fraction, bool, dice, combatant, an enum), a range, or a name and then a range.
type Type struct {
	Span
	Name     Name // absent for a bare range
	Min, Max Expr // nil where the range is open, or there is none
}

// A Param is a parameter. Without a Type it is a combatant.
type Param struct {
	Span
	Name Name
	Type *Type
}

// A Relation joins two combatants.
type Relation struct {
	Head
	Params [2]Name
	Verb   Name
	Mutual bool
	Fields []*Field
	While  []*While
}

// A While is a condition that keeps a relation going. Its Name is "while".
type While struct {
	Head
	Cond Expr
}

// A Threshold is a named value.
type Threshold struct {
	Head
	Type  *Type `parser:"(':' @@)?"` // may be nil
	Value Expr  `parser:"'=' @@"`
}

// A Define is a named calculation. It has either a Value or a Body.
type Define struct {
	Head
	Params []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Type   *Type    `parser:"(':' @@)?"`                // may be nil
	Once   bool     `parser:"(@'once' 'per' 'round')?"` // once per round
	Value  Expr     `parser:"('=' @@)?"`
	Body   []Stmt
}

// A Table maps keys to values.
type Table struct {
	Head
	Param *Param `parser:"'(' @@ ')'"`
	Type  *Type  `parser:"(':' @@)?"` // may be nil
	Rows  []*Row
}

// A Row of a Table. Its Name is its key in one standard spelling, such as "3..4", "1/2..<1" or "torso, neck".
type Row struct {
	Head
	Key   *Key
	Value Expr
}

// A Key is either Members or a band. A single number is both ends of its band.
type Key struct {
	Span
	Members  []Name
	Enums    []Name // those written before members, as in Size.small
	Min, Max *Bound // nil where the band is open
	BelowMax bool   // written ..<
}

// A Bound is an end of a band.
type Bound struct {
	Span
	Value *big.Rat
}

// A Score is declared at the top of a file or, without Params, as a part of a maneuver.
type Score struct {
	Head
	Params []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Value  Expr     `parser:"'=' @@"`
}

// A Path is a name such as grip or, with an Owner, shove.force.
type Path struct {
	Span
	Owner Name
	Name  Name
}

// String spells the path as it was written.
func (p *Path) String() string {
	if p.Owner.Text == "" {
		return p.Name.Text
	}
	return p.Owner.Text + "." + p.Name.Text
}

// A Modifier changes scores.
type Modifier struct {
	Head
	On     []*Path `parser:"'on' @@ (',' @@)*"`
	Amount *Amount `parser:"':' @@"`
	As     Name    `parser:"('as' @@)?"`
	When   Expr    `parser:"('when' @@)?"` // may be nil
}

// AmountKind is the way in which an Amount changes a score.
type AmountKind uint8

// The kinds of Amount.
const (
	Plus AmountKind = iota // a plain expression
	Times
	AtMost
	AtLeast
)

// Rounding is what follows "times X".
type Rounding uint8

// The ways to round.
const (
	Unrounded Rounding = iota
	RoundedNearest
	RoundedUp
	RoundedDown
	RoundedTowardZero
)

// An Amount is what a Modifier does. In "-1d4" the Value is a Unary around the dice.
type Amount struct {
	Span
	Kind     AmountKind
	Value    Expr
	Rounding Rounding
}

// A Stacking says how the modifiers of the kind in its Name combine.
type Stacking struct {
	Head
	Policy Name `parser:"'=' @@"` // not checked by the parser
}

// A Maneuver is a "maneuver" or a "family".
type Maneuver struct {
	Head
	Params   []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Families []Name   `parser:"('is' @@ (',' @@)*)?"`
	Parts    []Part   // *Option, *Requires, *Score, *Let, *Outcome, *Phase, *Free, *Replace, *Remove
}

// An Option is a value that the actor gives.
type Option struct {
	Head
	Type    *Type // may be nil
	Default Expr  // may be nil
	ByGM    bool
}

// Requires is a condition for taking a maneuver.
type Requires struct {
	Head
	Cond   Expr  `parser:"':' @@"`
	Reason *Text `parser:"'else' @@"`
}

// An Outcome is one way for a maneuver to end.
type Outcome struct {
	Head
	When Expr `parser:"('when' @@ | 'otherwise')"` // nil for otherwise
	Body []Stmt
}

// A Phase says when in the round a maneuver happens. Its Name is "phase".
type Phase struct {
	Head
	Value Expr
}

// Free makes a maneuver take no action. Its Name is "free".
type Free struct{ Head }

// A Forbid is a requirement placed from outside.
type Forbid struct {
	Head
	All    bool   `parser:"'on' ( @'all'"`
	Except []Name `parser:"('except' @@ (',' @@)*)?"`
	On     []Name `parser:"| @@ (',' @@)* )"` // empty for all
	When   Expr   `parser:"'when' @@"`
	Reason *Text  `parser:"'because' @@"`
}

// An Effect is a named change of state.
type Effect struct {
	Head
	Params []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Body   []Stmt
}

// A Rule runs on events.
type Rule struct {
	Head
	On   []*Path `parser:"'on' @@ (',' @@)*"`
	When Expr    `parser:"('when' @@)?"` // may be nil
	Body []Stmt
}

// A Choice is a decision in mid-maneuver.
type Choice struct {
	Head
	Params   []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Type     *Type    `parser:"(':' @@)?"` // may be nil
	Default  Expr     `parser:"'=' @@"`
	Allowing Expr     `parser:"('allowing' @@)?"` // may be nil
}

// An Event is what emit may send.
type Event struct {
	Head
	Params []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
}

// A Defeat is a way to be out of the fight.
type Defeat struct {
	Head
	Params []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	When   Expr     `parser:"'when' @@"`
}

// An Invariant must hold after every step.
type Invariant struct {
	Head
	Params []*Param `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Cond   Expr     `parser:"':' @@"`
}

// A Tactic plays a combatant.
type Tactic struct {
	Head
	Lines []Part // *TacticLine and *Choose
}

// A TacticLine is an action to try. Its Name is the action's first word.
type TacticLine struct {
	Head
	Action *Action
	When   Expr // may be nil
}

// A Choose answers the choice in its Name.
type Choose struct {
	Head
	Value Expr `parser:"'=' @@"`
	When  Expr `parser:"('when' @@)?"` // may be nil
}

// A Test has its title as its Name.
type Test struct {
	Head
	Body []Stmt // *Given, *Do, *Expect and ordinary statements
}

// A Replace has either With ("replace threshold x = 2") or Amount ("replace x = 2").
// Its Name is that of the thing replaced.
type Replace struct {
	Head
	With   Decl // has the same Doc as the Replace
	Amount *Amount
}

// A Remove drops what its Name names. In a table the Name is spelled as a Row's, and in a tactic it is a first word.
type Remove struct {
	Head
	Kind string // "outcome" in "remove outcome x"; may be empty
	Key  *Key   // only in a table
}

// An Amend changes the parts of a declaration.
type Amend struct {
	Head
	Kind  string // "maneuver", "family", "relation", "enum", "table" or "tactic"
	Parts []Part // the parts of that Kind, with *Replace and *Remove
}
