// Package saved is the file format of a saved fight: JSON that is keyed by names, so that it outlives edits to the rules.
//
// Describe turns a game.Fight into a Fight, and File.Restore builds a game.Fight from one under any rules. Resuming and
// reloading are both those two steps. The format grows by optional keys, whose absence means what it did before them.
package saved

import "encoding/json"

// Version is that of the format. Every earlier one must go on opening.
// Version 1 had no Rules.Files, Rules.Folder or Unusual, and wrote stats with constant defaults as if they had been given.
const Version = 2

// A Fight is the whole file.
type Fight struct {
	Version    int         `json:"clinchSave"`
	Rules      Rules       `json:"rules"`
	Generator  string      `json:"generator"`
	Combatants []Combatant `json:"combatants"`
	Relations  []Relation  `json:"relations,omitempty"`
	Shared     *Shared     `json:"shared,omitempty"`
	Pairs      []Pair      `json:"pairs,omitempty"`
	Durations  []Duration  `json:"durations,omitempty"`
	Round      Round       `json:"round"`
	Over       bool        `json:"over,omitempty"`
	Hosted     bool        `json:"hosted,omitempty"`
	Unsettled  bool        `json:"unsettled,omitempty"`
	Paused     *Pause      `json:"paused,omitempty"`
}

// Rules say how the ruleset was loaded.
type Rules struct {
	Stack       []string `json:"stack"`
	Set         []string `json:"set,omitempty"`
	Play        string   `json:"play"` // "turns" or "rounds"
	Fingerprint string   `json:"fingerprint"`
	// Folder is where the save was written, if that was known. If the save has moved, its rules may have moved with it.
	Folder string `json:"folder,omitempty"`
	// Files are the texts of the rules that aren't shipped, by their paths.
	Files map[string]string `json:"files,omitempty"`
}

// A Combatant leaves out of his Stats those that still follow their defaults.
type Combatant struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Side   string    `json:"side"`
	Tactic string    `json:"tactic,omitempty"`
	Lines  *[]string `json:"tacticLines,omitempty"`
	Defeat string    `json:"defeat,omitempty"`
	Stats  Values    `json:"stats"`
	State  Values    `json:"state"`
	// Unusual names the values that differ from their defaults. Only their loss is worth reporting.
	Unusual []string `json:"unusual,omitempty"`
}

// Values are numbers, booleans and strings by name. What JSON cannot hold exactly is a string.
type Values map[string]any

// A Relation exists from Who to With.
type Relation struct {
	Name    string   `json:"name"`
	Who     string   `json:"who"`
	With    string   `json:"with"`
	Fields  Values   `json:"fields,omitempty"`
	Unusual []string `json:"unusual,omitempty"` // as for a Combatant
}

// Shared is the state of the whole fight.
type Shared struct {
	State   Values   `json:"state"`
	Unusual []string `json:"unusual,omitempty"` // as for a Combatant
}

// A Pair is a stat from Who to With that was given a value.
type Pair struct {
	Name  string `json:"name"`
	Who   string `json:"who"`
	With  string `json:"with"`
	Value any    `json:"value"`
}

// A Duration runs on a state, a relation or a relation's field until it has counted some more ticks of its clock.
type Duration struct {
	Field string `json:"field"`
	Who   string `json:"who,omitempty"` // empty for shared state
	With  string `json:"with,omitempty"`
	Until string `json:"until"`
	Of    string `json:"of,omitempty"` // whose turns it counts
	Count int64  `json:"count"`
}

// Clocks spell Duration.Until, by program.Clock.
var Clocks = []string{"end of round", "end of turn", "start of turn"}

// A Round is how far the fight has got: the round, and the place within it.
type Round struct {
	Number     int          `json:"number"`
	UnderWay   bool         `json:"underWay,omitempty"`
	Order      []string     `json:"order"`
	Reorder    bool         `json:"reorder,omitempty"`
	TurnsBegun int          `json:"turnsBegun,omitempty"`
	Turn       *Turn        `json:"turn,omitempty"`
	Remembered []Remembered `json:"remembered,omitempty"`
}

// A Turn is the turn in progress.
type Turn struct {
	Who      string    `json:"who"`
	Actions  int       `json:"actions"`
	Idle     bool      `json:"idle,omitempty"` // it began with no action, and has yet to be passed
	HadExtra bool      `json:"hadExtra,omitempty"`
	FreeUses []FreeUse `json:"freeUses,omitempty"`
}

// A FreeUse is a free maneuver that has been made in the open turn.
type FreeUse struct {
	Maneuver string `json:"maneuver"`
	Target   string `json:"target,omitempty"`
}

// Remembered is the cached result of a define that is worked out once per round.
type Remembered struct {
	Define string `json:"define"`
	Args   []any  `json:"args"`
	Value  any    `json:"value"`
}

// A Pause is a step that waits for an answer. It is run again with the Answers, and must come to the same Question.
type Pause struct {
	Step     json.RawMessage `json:"step"`
	Answers  []string        `json:"answers"`
	Question Question        `json:"question"`
}

// A Question holds enough of a pending roll or choice to recognize it when the step is replayed.
type Question struct {
	Who  string `json:"who,omitempty"`
	For  string `json:"for"`
	Dice string `json:"dice,omitempty"`
}

// Is reports whether an answer to one question suits the other. What a roll is for is wording, which may change.
func (q Question) Is(other Question) bool {
	return q.Who == other.Who && q.Dice == other.Dice && (q.Dice != "" || q.For == other.For)
}
