package dsl

// A Stmt is a statement or a line of a test. The parser takes any ordinary statement in any body,
// and leaves it to the checker to say where return, say and the others belong.
type Stmt interface {
	Node
	stmt()
}

// A Let names a value. It is both a Stmt and a Part of a maneuver.
type Let struct {
	Head
	Value Expr `parser:"'=' @@"`
}

// An If has, for "else if", an Else of one *If.
type If struct {
	Span
	Cond       Expr `parser:"'if' @@"`
	Then, Else []Stmt
}

// For is "for Var in everyone if Filter { Body }".
type For struct {
	Span
	Var    Name `parser:"'for' @@ 'in' 'everyone'"`
	Filter Expr `parser:"('if' @@)?"` // may be nil
	Body   []Stmt
}

// Return gives a define its value.
type Return struct {
	Span
	Value Expr
}

// An Assign has the Op "=", "+=" or "-=".
type Assign struct {
	Span
	Target Expr      // a *Dot, an *Index or a *Ref
	Op     string    `parser:"@('=' | '+=' | '-=')"`
	Value  Expr      `parser:"@@"`
	Lasts  *Duration `parser:"@@?"` // may be nil
}

// Start is "start Relation with With".
type Start struct {
	Span
	Relation *Call      `parser:"'start' @@"`
	With     []*Setting `parser:"('with' @@ (',' @@)*)?"`
	Lasts    *Duration  `parser:"@@?"` // may be nil
}

// End is "end Relation".
type End struct {
	Span
	Relation *Call
}

// Perform calls an effect.
type Perform struct {
	Span
	Call *Call
}

// Say tells the table something.
type Say struct {
	Span
	Text *Text
}

// Emit sends an event to the host.
type Emit struct {
	Span
	Call *Call // "emit name" without brackets is a Call with no Args
}

// ActAgain grants one more action.
type ActAgain struct{ Span }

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

// A Duration is how long a change lasts.
type Duration struct {
	Span
	Kind  DurationKind
	Value Expr // nil for ThisRound and NextRound; a *Ref for the turns
}

// Given makes a combatant for a test.
type Given struct {
	Span
	Name Name       `parser:"'given' @@"`
	With []*Setting `parser:"('with' @@ (',' @@)*)?"`
}

// Do takes actions in a test.
type Do struct {
	Span
	Actions []*Action
	Rolling []*Number // signed ints; nil without "rolling"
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

// An Expect is a check in a test.
type Expect struct {
	Span
	Kind    ExpectKind
	Value   Expr
	Outcome *Path
	About   bool
	Figure  *Number // signed; for a chance it is in percent
	Actions []*Action
	By      Name
}

func (*Let) stmt()      {}
func (*If) stmt()       {}
func (*For) stmt()      {}
func (*Return) stmt()   {}
func (*Assign) stmt()   {}
func (*Start) stmt()    {}
func (*End) stmt()      {}
func (*Perform) stmt()  {}
func (*Say) stmt()      {}
func (*Emit) stmt()     {}
func (*ActAgain) stmt() {}
func (*Given) stmt()    {}
func (*Do) stmt()       {}
func (*Expect) stmt()   {}
