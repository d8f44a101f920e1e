package program

import "github.com/clinch-rules/clinch/dsl"

// Op says what an Expr computes.
type Op uint8

// The operations, with the Args and the other fields that each uses. The checker makes the operands of
// arithmetic, comparisons and branches the same type, by wrapping an int in ToFraction where needed.
const (
	Const      Op = iota // Value
	Local                // Var
	Read                 // Field of Args: its Owners, and then a member if it has By
	Related              // Relation between Args [first, second]
	Call                 // Function with Args; also reads a threshold
	ToFraction           // [int]

	Neg // [number]
	Abs // [number]
	Add // [number, number], [dice, int] or [dice, dice]
	Sub // [number, number], or [dice, int]
	Mul // [number, number]
	Div // [fraction, fraction]
	Min // two or more numbers, or members of one enum
	Max // as Min

	Floor // [fraction] to int
	Ceil  // as Floor
	Trunc // as Floor
	Round // as Floor, with halves away from zero

	Equal        // [a, b] of any one type
	NotEqual     // as Equal
	Less         // [a, b], numbers or members
	LessEqual    // as Less
	Greater      // as Less
	GreaterEqual // as Less
	In           // [a, candidates...]
	Not          // [bool]
	And          // [bool, bool]
	Or           // [bool, bool]
	Cond         // [bool, then, else]

	// Each of these binds Var to every combatant in turn. Args are [filter, value]; without a filter it is true.
	// With a pool as a third argument, all but Pick bind it to each of its dice instead.
	Any   // value is a bool
	All   // value is a bool
	Sum   // value is a number; a count is the sum of 1, with its condition in the filter
	Least // value is a number; with nobody to range over it is an error
	Most  // as Least
	Pick  // value is anything; one combatant that passes the filter is drawn at random

	Allied   // [combatant, combatant]
	Declared // how many of Args[0]'s declarations match Pattern; declared(…) is this compared with 0

	MakeDice    // [count, sides]; dice that are written out are a Const
	KeepHighest // [dice, int]
	KeepLowest  // [dice, int]
	Exploding   // [dice]
	DiceCount   // [dice]
	DiceSides   // [dice]
	DiceAdd     // [dice]
	Roll        // [dice, combatant]
	RollEach    // as Roll, giving a pool
	PoolCount   // [pool]
	PoolDie     // [pool, int]: the face of the nth highest die, or 0

	Happened // whether the last do reached any of Marks; in the rules, Var is that of a Track
)

// IsArithmetic reports whether the operation takes numbers and gives one. Those are listed together.
func (op Op) IsArithmetic() bool { return op >= ToFraction && op <= Round }

// An Expr is a typed expression.
type Expr struct {
	Op       Op
	Type     Type
	Span     dsl.Span
	Args     []*Expr
	Value    int64
	Var      *Var
	Field    *Field
	Relation *Relation
	Function *Function
	Pattern  *Pattern
	Marks    []Mark
}

// OverPool returns the pool that an aggregate goes through, and nil for any other expression.
func (e *Expr) OverPool() *Expr {
	if e.Var != nil && len(e.Args) == 3 {
		return e.Args[2]
	}
	return nil
}

// Rolls reports whether the operation itself rolls dice or draws lots.
func (e *Expr) Rolls() bool { return e.Op == Roll || e.Op == RollEach || e.Op == Pick }

// A Mark is an outcome of one maneuver, or a say or an emit statement.
type Mark struct {
	Span     dsl.Span
	Maneuver string // for an outcome, which its family may share with others
}

// A Pattern matches declarations. What it matches against is in the Args of its Expr, after the declarer:
// first Targets combatants, then a value for each of Options.
type Pattern struct {
	Maneuvers []*Maneuver // the maneuver, or every member of the family
	Targets   int
	Options   []string // each of Maneuvers has options of exactly these names
}

// Text is a message with values in it. Its expressions cannot roll.
type Text struct {
	Pieces []string // one more than Values, which go between them
	Values []*Expr
}

// StmtKind says what a Stmt does.
type StmtKind uint8

// The statements, with the fields that each uses.
const (
	Let      StmtKind = iota // Var = Value
	If                       // Value, Body, Else
	For                      // Var over everyone, Value as the filter (never nil), Body
	Return                   // Value; only in a define, where every path ends in one or in the Result
	Assign                   // Target (a Read) = Value; Lasts
	Change                   // Target += Value, and -= is the same with a Neg; Lasts
	Start                    // Target (a Related); With; Lasts
	End                      // Target (a Related)
	Do                       // Value is a Call of an effect
	Say                      // Text
	Emit                     // Event with Args
	ActAgain                 // one more action in this turn
	EndTurn                  // no more actions in this turn
	Make                     // Action, out of turn; Var records its outcome, if a Track above has declared it
	Track                    // Var holds the outcome of the last Make in this body
	Spoil                    // only in a rule that runs before a maneuver
)

// A Stmt is a typed statement.
type Stmt struct {
	Kind   StmtKind
	Span   dsl.Span
	Var    *Var
	Hidden bool // a Let is bookkeeping
	Target *Expr
	Value  *Expr
	Body   []*Stmt
	Else   []*Stmt
	With   []Setting
	Lasts  *Duration // nil means for good
	Text   *Text
	Event  *Event
	Action *Action
	Args   []*Expr
}

// Clock is what a Duration counts.
type Clock uint8

// The clocks. Only RoundEnds is allowed in a game played in rounds.
const (
	RoundEnds  Clock = iota // Value is how many more rounds: 0 for this round, 1 for the next
	TurnEnds                // Value is the combatant at the end of whose next turn it stops
	TurnStarts              // Value is the combatant at the start of whose next turn it stops
)

// A Duration is how long a change lasts.
type Duration struct {
	Clock    Clock
	Value    *Expr
	Current  bool // with TurnEnds: a turn that is under way counts
	OrLonger bool // an equal value that would last longer keeps its own end
}

// A Setting gives a field a value of its type.
type Setting struct {
	Field  *Field
	Member int64 // for a Field with By: one member, or 0 for all of them
	Value  *Expr
	Clamp  bool // a value outside the field's range is moved into it, rather than refused
}
