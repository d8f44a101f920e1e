// Package program is the typed form of a ruleset: what the checker builds and the compiler and tools read.
// Every name in it is resolved, and nothing in it changes once it is built.
//
// It is much smaller than the syntax tree. House rules and families are folded in, each modifier and rule is attached where it
// applies, and thresholds, defines, scores, tables, choices and effects are all one Function. An Expr or a Stmt is a single
// struct with a kind, so a Visitor can walk any of them.
package program

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
)

// A Program is one linked and checked ruleset. Its lists are in file order, base first.
type Program struct {
	Title      string
	Play       Play
	Enums      []*Enum
	Fields     []*Field  // stats and states; each comes after those that its default and range read
	Shared     []*Field  // the state of the whole fight
	Pairs      []*Field  // the stats of each ordered pair
	Preset     []Setting // what settings give the shared state, which wins over an encounter
	Relations  []*Relation
	Functions  []*Function
	Modifiers  []*Modifier
	Families   []*Family
	Maneuvers  []*Maneuver // without the built-in pass
	Forbids    []*Decl
	Rules      []*Rule
	Events     []*Event
	Tactics    []*Tactic // the first is the default
	Invariants []*Function
}

// HasChoices reports whether the rules declare a choice, which may come in the middle of a step.
func (p *Program) HasChoices() bool {
	return slices.ContainsFunc(p.Functions, func(f *Function) bool { return f.Kind == Choice })
}

// A Decl is what every declaration and every part of one has. Its Span covers the whole of it.
type Decl struct {
	Name string
	Doc  string
	Span dsl.Span
	// Hidden marks a state, a rule or a let as bookkeeping, which accounts and handouts leave out.
	Hidden bool
}

// Called gives the Name, for code that takes any kind of declaration.
func (d *Decl) Called() string { return d.Name }

// Play says how time passes, and holds the rules that time triggers.
type Play struct {
	Rounds  bool
	Who     *Var    // the combatant that Order and Actions are about
	Order   []*Expr // in turns: numbers, compared in order, highest first
	Actions *Expr   // in each turn or round: an int, never nil
	Phases  *Enum   // in rounds: at least one member
	Span    dsl.Span

	TurnStart, TurnEnd, RoundStart, RoundEnd, Change []*Trigger
	OnPhase                                          [][]*Trigger // one list for each phase
	// Tidying is how many of TurnEnd, from the first, are hidden. They run before a turn's last action is judged.
	Tidying int
}

// A Var is a parameter, a let, an option, a maneuver's score or a loop's combatant.
type Var struct {
	Name string
	Type Type
}

// A Field is a stat, a state or a field of a relation.
type Field struct {
	Decl
	Type     Type
	Stat     bool
	By       *Enum     // non-nil when it has one value for each member
	Relation *Relation // non-nil for a relation's field
	Owners   []*Var    // what Default and Range see: nobody for shared state, one combatant, or a pair
	Default  *Expr     // nil when a value is required; it cannot roll, and reads no state of a combatant
	Range    Range     // reads no state of a combatant
}

// A Range bounds a number. Either end may be nil, and both have the number's type.
type Range struct{ Min, Max *Expr }

// A Relation joins two combatants.
type Relation struct {
	Decl
	Params [2]*Var
	Verb   string
	Mutual bool
	Fields []*Field
	While  []*Expr // all must hold
}

// FunctionKind tells apart the declarations that are used by calling them.
type FunctionKind uint8

// The kinds of Function, and what each uses beyond Params.
const (
	Threshold FunctionKind = iota // Result
	Define                        // Body, then Result if the body didn't return; Once, Changes
	Table                         // one parameter; Rows
	Score                         // Result is the base; Modifiers
	Choice                        // Result is the default; Answer, Allowing, Range; the first parameter chooses
	Defeat                        // one combatant; Result
	Invariant                     // none, one or two combatants; Result
	Effect                        // Body, then Triggers; it has no Type
)

// A Function is anything that is called. No Function reaches itself, except by way of a Rule that Makes.
type Function struct {
	Decl
	Kind      FunctionKind
	Params    []*Var
	Type      Type
	Body      []*Stmt
	Result    *Expr
	Once      bool // once per round; the parameters are up to two combatants, with any enums and bools
	Changes   bool // its own Body changes the fight, or tells of it
	Rows      []*Row
	Modifiers []*Applied
	Answer    *Var
	Allowing  *Expr // nil allows every answer
	Range     Range // both ends are set for a choice of an int; otherwise it is a bool or an enum
	Triggers  []*Trigger
}

// A Row of a table takes the keys from Min to Max. Rows are in rising order and don't overlap.
// The ends are constants of the key's type, or nil where the band is open. A row of an enum has one member.
type Row struct {
	Range
	AboveMin, BelowMax bool // the end itself is left out, which only happens with fractions
	Result             *Expr
	Span               dsl.Span
}

// ModifierKind is the way in which a modifier changes a score.
type ModifierKind uint8

// Sums come first, then factors, then caps. A score lists its factors in the order in which they apply.
const (
	Plus      ModifierKind = iota // Amount has the score's type
	PlusDice                      // Amount is dice, whose total is added
	MinusDice                     // Amount is dice, whose total is taken away
	Times                         // Amount is a fraction
	AtMost                        // Amount has the score's type
	AtLeast                       // Amount has the score's type
)

// A Modifier is declared once, and Applied to each of its scores.
type Modifier struct {
	Decl
	Kind         ModifierKind
	Round        Op     // for Times on an int score: Floor, Ceil, Trunc or Round
	Stacking     string // the name after "as"
	BestAndWorst bool   // of this Stacking, only the best bonus and the worst penalty count
}

// Applied is a modifier checked in the scope of one score, whose Vars it reads.
type Applied struct {
	*Modifier
	Amount *Expr
	When   *Expr // nil means always
}

// A Rule is declared once, and has a Trigger in each place where it runs.
type Rule struct {
	Decl
	On     []string // its events, as written
	Before bool     // it runs before the maneuvers in On
	Makes  bool     // its own body has a Make, so it doesn't run again while it is running
}

// Occasion says when the rule runs, as it is written.
func (r *Rule) Occasion() string {
	if r.Before {
		return "before " + strings.Join(r.On, ", ")
	}
	return "on " + strings.Join(r.On, ", ")
}

// A Trigger is a rule checked in the scope of one event, whose Vars it reads.
type Trigger struct {
	*Rule
	Who  *Var  // set for the events of Play, which run for one combatant at a time
	When *Expr // nil means always; it may roll
	Body []*Stmt
}

// An Event is what emit sends to the host.
type Event struct {
	Decl
	Params []*Var
}
