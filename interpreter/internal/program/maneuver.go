package program

import "github.com/clinch-rules/clinch/dsl"

// A Family is a name for the maneuvers that share its parts.
type Family struct {
	Decl
	Members []*Maneuver
}

// A Maneuver has its families' parts, its forbids and its rules folded in.
type Maneuver struct {
	Decl
	Actor    *Var
	Params   []*Var // combatants
	Free     bool
	ByGM     bool           // it is the GM's to call, so best play never makes it
	Cost     *Expr          // in actions: an int that may read options; nil means 1, or none if it is Free
	Phase    *Expr          // a member of Play.Phases that may read options; nil means the first
	Options  []*Option      // each may read those before it, and no Step
	Requires []*Requirement // its families', its own, then forbids
	Before   []*Trigger     // the rules that run before its first step
	Steps    []*Step        // the last is an outcome with no condition
}

// Vars lists what the maneuver is called with: its actor, its parameters and its options.
func (m *Maneuver) Vars() []*Var {
	vars := append([]*Var{m.Actor}, m.Params...)
	for _, option := range m.Options {
		vars = append(vars, option.Var)
	}
	return vars
}

// An Option is a value that the actor gives when declaring a maneuver.
type Option struct {
	Decl
	Var     *Var // an int, a fraction, a bool or a member
	Range   Range
	Default *Expr // nil when it must be given
	ByGM    bool
}

// A Requirement may read options, and the Steps that neither roll, choose nor read a Step that does.
type Requirement struct {
	Decl
	Holds  *Expr // for a forbid, the Not of its condition
	Reason *Text
}

// StepKind says what a Step is.
type StepKind uint8

// The steps of a maneuver, with the fields that each uses.
const (
	LetStep     StepKind = iota // Var = Value
	ScoreStep                   // Var = Value, changed by Modifiers
	OutcomeStep                 // if Value holds, or is nil: Body, then Triggers, and the maneuver ends
)

// A Step is a part of a maneuver that runs in order.
type Step struct {
	Decl
	Kind      StepKind
	Var       *Var
	Value     *Expr
	Modifiers []*Applied
	Body      []*Stmt
	Triggers  []*Trigger // the rules on this outcome, its maneuver and its families, in file order
}

// An Action is a maneuver or an effect as somebody asks for it. With neither, it is a pass.
// Its expressions cannot roll.
type Action struct {
	Actor    *Expr // nil for an effect
	Maneuver *Maneuver
	Effect   *Function
	Args     []*Expr
	Options  []*Expr // one for each of the maneuver's options; nil takes the default
	Answers  []Answer
	Span     dsl.Span
}

// An Answer is given for a choice ahead of time.
type Answer struct {
	Choice *Function
	Value  int64
}

// A Tactic plays a combatant.
type Tactic struct {
	Decl
	Actor   *Var
	Lines   []*Line
	Chooses []*Choose
	Follows []*Tactic // those that it names with "follow", whose lines and choose lines are among its own
	Written []string  // its lines, if it is a combatant's own rather than the ruleset's
}

// Best is the tactic that every ruleset has, unless it declares its own of that name. It has no lines: a search plays it.
var Best = &Tactic{Decl: Decl{Name: "best"}, Actor: &Var{Type: Type{Kind: Combatant}}}

// A Line of a tactic is a maneuver or a pass, whose Actor reads the tactic's.
type Line struct {
	Action
	Foe  *Var  // nil when the line doesn't mention foe
	When *Expr // nil means always
}

// Choose answers a choice that falls to the tactic's actor. It reads the choice's Params and the tactic's Actor.
type Choose struct {
	Choice *Function
	Value  *Expr
	When   *Expr // nil means always
}
