package dsl

// A Part stands in a maneuver or a family. Score, Replace and Remove are parts too.
type Part interface{ Decl }

// An Option is a value that the actor gives, or the GM. Either place for "by gm" sets ByGM.
type Option struct {
	Head
	ByGM    bool  `parser:"'option' Name ('before' Name)? (@'by' 'gm')?"`
	Type    *Type `parser:"(':' @@ ('by' 'gm')?)?"`
	Default Expr  `parser:"('=' @@ ('by' 'gm')?)?"`
}

// Requires is a condition for taking a maneuver.
type Requires struct {
	Head
	Cond   Expr  `parser:"'requires' Name ('before' Name)? ':' @@"`
	Reason *Text `parser:"'else' @@"`
}

// A Let names a value. It is both a Part and a Stmt.
type Let struct {
	Head
	Hidden bool `parser:"(?= 'hidden'? 'let') @'hidden'? 'let' Name ('before' Name)?"`
	Value  Expr `parser:"'=' @@"`
}

// An Outcome is one way for a maneuver to end.
type Outcome struct {
	Head
	When Expr   `parser:"'outcome' Name ('before' Name)? ('when' @@ | 'otherwise')"`
	Body []Stmt `parser:"('{' EOL? ((?! '}') @@ EOL?)* '}')?"`
}

// A Phase says when in the round a maneuver happens.
type Phase struct {
	Head
	Value Expr `parser:"'phase' '='? @@"`
}

// A Cost is how many actions a maneuver takes.
type Cost struct {
	Head
	Value Expr `parser:"'cost' '='? @@"`
}

// Free makes a maneuver take no action.
type Free struct {
	Head
	Syntax syntax `parser:"'free'"`
}

// A While is a condition that keeps a relation going.
type While struct {
	Head
	Cond Expr `parser:"(?! Name ('=' | ':')) 'while' @@"`
}

// A Member is one name of an Enum. Only one that an Amend adds can go before another.
type Member struct {
	Head
	In inEnum `parser:"@@ Name ('before' Name)?"`
}

// A Row of a Table. Its Name is its key in one standard spelling, such as "3..4", "1/2..<1, 7" or "torso, neck".
type Row struct {
	Head
	In    inTable `parser:"@@"`
	Key   *Key    `parser:"@@"`
	Value Expr    `parser:"':' @@"`
}

// A Line stands in a tactic.
type Line interface{ Decl }

// A Choose answers the choice in its Name.
type Choose struct {
	Head
	Value Expr `parser:"(?= 'choose' Name '=') 'choose' Name '=' @@"`
	When  Expr `parser:"('when' @@)?"`
}

// A TacticLine is an action to try. Its Name is the action's first word. "follow TACTIC" is one too,
// since only the checker knows whether the rules have a maneuver called follow.
type TacticLine struct {
	Head
	In     inTactic `parser:"@@"`
	Action *Action  `parser:"@@"`
	When   Expr     `parser:"('when' @@)?"`
}
