package balance

import "github.com/clinch-rules/clinch/interpreter/odds"

// A Report is what best play shows about a fight. Each value in it is a side's chance of winning, with a draw or an endless fight
// worth a half. A margin is given for each figure that is not exact.
type Report struct {
	// Findings are about the fight with its house rules.
	Findings
	// Before is set if there are house rules, and is about the fight without them.
	Before *Findings `json:"before,omitempty"`
	// Added is what only the house rules have.
	Added []Addition `json:"added,omitempty"`

	// Plans are given in turns, for each combatant of the sides that were studied.
	Plans []Plan `json:"plans,omitempty"`
	// Fares tell how each side does when its members follow their plans.
	Fares []Fare `json:"fares,omitempty"`
	// Rules declares the plans as tactics. It loads when it is stacked on the fight's rules.
	Rules string `json:"rules,omitempty"`
	// Situations are given in rounds, where a tactic will not do because it cannot mix its moves. The commonest is first.
	Situations []Situation `json:"situations,omitempty"`
}

// Findings are who wins a fight under best play, and with what.
type Findings struct {
	Best odds.Best `json:"best"`
	// Fights is the size of the sample behind Choices, and behind the counts of learned play.
	Fights int `json:"fights"`
	// Undecided is the chance of a draw or an endless fight.
	Undecided float64 `json:"undecided"`
	Sides     []Side  `json:"sides"`
	// Uses has each side's maneuvers in the rules' order, and after one that is used, its options.
	Uses     []Use      `json:"uses"`
	Never    []Never    `json:"never"`
	Crowding []Crowding `json:"crowding"`
	Choices  []Choice   `json:"choices"`
}

// A Side is how one side does.
type Side struct {
	Who string `json:"who"`
	// Value is under best play. Its margin is that of Findings.Best.
	Value float64 `json:"value"`
	// Usual is left out in a fight of three sides or more, where the others keep to their tactics.
	Usual *Usual `json:"usual,omitempty"`
}

// Usual is how a side does by its usual tactics, against the best reply to them. Where that is learned, a better one may exist.
type Usual struct {
	Tactics []odds.Player `json:"tactics"`
	Value   float64       `json:"value"`
	// GivesAway is how far that is below the side's Value. Margin holds for both.
	GivesAway float64 `json:"givesAway"`
	Margin    float64 `json:"margin,omitempty"`
}

// A Move is a maneuver, or one of its options.
type Move struct {
	Maneuver string `json:"maneuver"`
	// Option is an option's name, for any value but its default, or for one value as in "reach=long".
	Option string `json:"option,omitempty"`
}

// A Use is what a move means to a side.
type Use struct {
	Who string `json:"who"`
	Move
	PerFight       float64 `json:"perFight"`
	PerFightMargin float64 `json:"perFightMargin,omitempty"`
	// Worth is what the side would lose without the move, once both sides had adapted. One that is never made has some
	// if the threat of it is enough.
	Worth  float64 `json:"worth"`
	Margin float64 `json:"margin,omitempty"`
}

// Never is a move that a side doesn't use, and loses nothing without.
type Never struct {
	Who string `json:"who"`
	Move
	Reason Reason `json:"reason"`
}

// A Reason is why a move is not used.
type Reason string

// The reasons.
const (
	Worse     Reason = "worse"     // something else was always better, while the fight was in doubt
	Tied      Reason = "tied"      // solved play found it at times as good as the best, though never better
	Unreached Reason = "unreached" // best play never came to where it is legal
)

// Crowding is a move that leaves little room for the rest.
type Crowding struct {
	Who string `json:"who"`
	Move
	// Share is how often it is taken when there is a choice: of maneuvers, or for an option within its maneuver.
	Share float64 `json:"share"`
}

// A Choice is how often a side gives one answer in place of a choice's default.
type Choice struct {
	Who            string  `json:"who"`
	Choice         string  `json:"choice"`
	Answer         string  `json:"answer"`
	PerFight       float64 `json:"perFight"`
	PerFightMargin float64 `json:"perFightMargin"`
}

// An Addition is a maneuver, an option of one, or else a choice.
type Addition struct {
	Maneuver string `json:"maneuver,omitempty"`
	Option   string `json:"option,omitempty"`
	Choice   string `json:"choice,omitempty"`
}

// A Plan is a short tactic that comes near one combatant's best play.
type Plan struct {
	Who   string   `json:"who"`
	Name  string   `json:"name"`
	Lines []string `json:"lines"`
}

// A Fare is how a side's plans do against one kind of opponent.
type Fare struct {
	Who     string   `json:"who"`
	Against Opponent `json:"against"`
	Value   float64  `json:"value"`
	Margin  float64  `json:"margin,omitempty"`
}

// An Opponent is a way for the other side to play.
type Opponent string

// The opponents.
const (
	AgainstUsual Opponent = "usual" // its usual tactics
	AgainstPlans Opponent = "plans" // its own plans
	AgainstBest  Opponent = "best"  // the best reply
)

// A Situation is how a round may begin, and what best play then declares.
type Situation struct {
	// Facts are how it differs from the start of the fight, as conditions.
	Facts    []string `json:"facts"`
	PerFight float64  `json:"perFight"`
	Mixes    []Mix    `json:"mixes"`
}

// A Mix is the declarations among which a combatant draws lots, the likeliest first.
type Mix struct {
	Who   string        `json:"who"`
	Moves []Declaration `json:"moves"`
}

// A Declaration is a combatant's actions for a round, with the chance that he picks them. With none, he passes.
type Declaration struct {
	Actions []string `json:"actions"`
	P       float64  `json:"p"`
}
