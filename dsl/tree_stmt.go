package dsl

// A Stmt is a statement or a line of a test. The checker says where return, say, do and the others belong.
type Stmt interface {
	Node
	stmt()
}

// statement is what every Stmt but Let embeds.
type statement struct{ place }

func (*statement) stmt() {}
func (*Let) stmt()       {}

// An Assign changes a state or a relation's field.
type Assign struct {
	statement
	Target Target    `parser:"@@"`
	Op     string    `parser:"@('=' | '+=' | '-=')"`
	Value  Expr      `parser:"@@"`
	Lasts  *Duration `parser:"@@?"`
}

// An If has, for "else if", an Else of one *If.
type If struct {
	statement
	Cond Expr   `parser:"'if' @@"`
	Then []Stmt `parser:"'{' EOL? ((?! '}') @@ EOL?)* '}'"`
	Else []Stmt `parser:"('else' ((?= 'if') @@ | '{' EOL? ((?! '}') @@ EOL?)* '}'))?"`
}

// Return gives a define its value.
type Return struct {
	statement
	Value Expr `parser:"'return' @@"`
}

// Perform calls an effect, which may be named like a keyword if it has brackets. "spoil" is a Perform too,
// since only the checker knows whether the rules have an effect called that.
type Perform struct {
	statement
	Call *Call `parser:"(?! ('let' | 'for' | 'start' | 'end' | 'say' | 'emit' | 'act') ~'(' | 'hidden' 'let') @@"`
}

// For goes through the combatants.
type For struct {
	statement
	Var    Name   `parser:"'for' @@ 'in' 'everyone'"`
	Filter Expr   `parser:"('if' @@)?"`
	Body   []Stmt `parser:"'{' EOL? ((?! '}') @@ EOL?)* '}'"`
}

// Start begins a relation.
type Start struct {
	statement
	Relation *Call      `parser:"'start' @@"`
	With     []*Setting `parser:"('with' @@ (',' @@)*)?"`
	Lasts    *Duration  `parser:"@@?"`
}

// EndTurn ends the actor's turn.
type EndTurn struct {
	statement
	Syntax syntax `parser:"(?= 'end' 'turn' ~'(') 'end' 'turn'"`
}

// End ends a relation.
type End struct {
	statement
	Relation *Call `parser:"'end' @@"`
}

// Say tells the table something.
type Say struct {
	statement
	Text *Text `parser:"'say' @@"`
}

// Emit sends an event to the host.
type Emit struct {
	statement
	Call *Call `parser:"'emit' @@"`
}

// ActAgain grants one more action.
type ActAgain struct {
	statement
	Syntax syntax `parser:"'act' 'again'"`
}

// Do takes actions: in a test or, out of turn, in the rules.
type Do struct {
	statement
	Actions []*Action `parser:"'do':Keyword @@ ('and' @@)*"`
}

// GivenPair sets a stat of a pair of combatants for a test.
type GivenPair struct {
	statement
	Stat  *Call `parser:"'given':Keyword @@"`
	Value Expr  `parser:"'=' @@"`
}

// Given makes a combatant for a test.
type Given struct {
	statement
	Name Name       `parser:"(?! 'given' Name '(') 'given':Keyword @@"`
	With []*Setting `parser:"('with' @@ (',' @@)*)?"`
}

// An Expect is a check in a test.
type Expect struct {
	statement
	Kind    ExpectKind
	Outcome *Path     `parser:"'expect':Keyword ( (?= 'outcome' Name) 'outcome' @@"`
	Actions []*Action `parser:"| (?= 'refused' (Name | String)) 'refused' @@ ('and' @@)*"`
	By      Name      `parser:"  ('by' @@)?"`
	Value   Expr      `parser:"| (?! ('chance' | 'mean') '(') @@ | ('chance' | 'mean') '(' @@ ')' ('is' | '==')"`
	About   bool      `parser:"  @'about'?"`
	Figure  *Signed   `parser:"  @@ '%'? )"` // a chance is in percent
}

// ExpectKind is the form of an Expect.
type ExpectKind uint8

// The expectations, with the fields that each uses.
const (
	ExpectTrue    ExpectKind = iota // expect Value
	ExpectOutcome                   // expect outcome Outcome
	ExpectChance                    // expect chance(Value) is [About] Figure%
	ExpectMean                      // expect mean(Value) is [About] Figure
	ExpectRefused                   // expect refused Actions [by By]
)
