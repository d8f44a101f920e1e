package program

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Scene is who is in a fight as it begins. In its expressions, a combatant is a Const of his position.
type Scene struct {
	Entrants Entrants
	Bonds    []Bond
	Shared   []Setting // a later one wins
	Pairs    []PairSetting
	Omitted  []string // in words, what its encounter gives that only other rules have
}

// An Entrant is a combatant's sheet.
type Entrant struct {
	ID     string
	Name   string    // what is displayed
	Side   string    // never empty; allies have the very same spelling
	Values []Setting // a later one wins; they read no combatant
	Tactic *Tactic   // nil when none was named
	Span   dsl.Span
}

// A Bond is a relation that exists as the fight begins.
type Bond struct {
	Relation      *Relation
	First, Second int
	Values        []Setting
	Span          dsl.Span
}

// A PairSetting gives a value to a stat of a pair.
type PairSetting struct {
	Setting
	Who [2]int
}

// A Test is a scene and what is done and expected in it.
type Test struct {
	Decl  // Name is its title
	Scene Scene
	Lines []*TestLine
}

// TestLineKind says what a TestLine does.
type TestLineKind uint8

// The lines of a test, with the fields that each uses.
const (
	SetScene      TestLineKind = iota // Stmt; never a Let, whose value the checker puts in place of its name
	Act                               // Actions (several only in rounds); Rolling
	Expect                            // Value holds on every path; "expect outcome" is a Happened
	ExpectChance                      // the chance of Value, in percent, is About
	ExpectMean                        // the mean of Value is About
	ExpectRefused                     // the last of Actions is refused, By a requirement or an option if that is set
)

// A TestLine is one line of a test.
type TestLine struct {
	Kind    TestLineKind
	Span    dsl.Span
	Stmt    *Stmt
	Actions []*Action
	Rolling []value.Rolled // nil follows every roll
	Value   *Expr
	About   float64
	Within  float64 // half a unit of the last digit written, or almost nothing without "about"
	By      string
}
