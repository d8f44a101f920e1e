// Package inspect tells what a ruleset declares and what an encounter or a sheet holds.
//
// It only reads. Describe copies the checked program into lists, and EncounterSchema is made from those lists alone.
// Lookup goes back to the linked declarations, which have each name's source and history, and walks the program for
// what affects it. The results are plain data for JSON, with users' text as they wrote it, so escape it for its medium.
package inspect

// A Description is everything that a ruleset offers. Its lists are in file order, base first, and never nil.
type Description struct {
	Title  string   `json:"title"`
	Doc    string   `json:"doc"`    // the comment at the top of its file
	Rounds bool     `json:"rounds"` // rather than turns
	Phases []string `json:"phases"`
	// Changes are what a house rule or a setting does to its base.
	Changes []Change `json:"changes"`

	Thresholds []Threshold `json:"thresholds"`
	Enums      []Enum      `json:"enums"`
	Stats      []Field     `json:"stats"`
	State      []Field     `json:"state"`
	Shared     []Field     `json:"shared"` // the state of the whole fight
	Pairs      []Field     `json:"pairs"`  // the stats of each ordered pair
	Events     []Function  `json:"events"` // what rules may emit
	Relations  []Relation  `json:"relations"`
	Maneuvers  []Maneuver  `json:"maneuvers"`
	Modifiers  []Modifier  `json:"modifiers"`
	Scores     []Function  `json:"scores"`
	Tables     []Function  `json:"tables"`
	Defines    []Function  `json:"defines"`
	Choices    []Function  `json:"choices"`
	Effects    []Function  `json:"effects"`
	Defeats    []Function  `json:"defeats"`
	Forbids    []Entry     `json:"forbids"`
	Rules      []Entry     `json:"rules"`
	Tactics    []Entry     `json:"tactics"` // the first is the default
}

// An Entry is what every declaration has.
type Entry struct {
	Name  string `json:"name"`
	Doc   string `json:"doc"`
	Place string `json:"place"` // file and line
}

// A Formula is an expression. If it is the same in every fight it has a Value (an int64, a float64, a bool, or a
// string for dice or a member), and Text spells that exactly, as a setting would. Otherwise Text is as it was written.
type Formula struct {
	Text  string `json:"text"`
	Value any    `json:"value,omitempty"`
}

// A Type is the values that something can have.
type Type struct {
	Kind    string   `json:"kind"` // int, fraction, bool, dice, enum or combatant
	Enum    string   `json:"enum,omitempty"`
	Members []string `json:"members,omitempty"`
	Min     *Formula `json:"min,omitempty"` // nil where the range is open
	Max     *Formula `json:"max,omitempty"`
}

// A Threshold is a named value, as it stands after every house rule and setting.
type Threshold struct {
	Entry
	Type Type `json:"type"`
	Formula
	// Divisor says that some rule divides by it, so that it must not be 0.
	Divisor bool `json:"divisor,omitempty"`
}

// An Enum is an ordered set of names.
type Enum struct {
	Entry
	Members []string `json:"members"`
}

// A Field is a stat, a state, a field of a relation or an option of a maneuver.
type Field struct {
	Entry
	Type    Type     `json:"type"`
	Default *Formula `json:"default,omitempty"` // nil when a value must be given
	By      []string `json:"by,omitempty"`      // for a stat or a state with a value for each of these members
	ByGM    bool     `json:"byGM,omitempty"`    // for an option
}

// A Relation joins two combatants.
type Relation struct {
	Entry
	Params []string `json:"params"`
	Verb   string   `json:"verb,omitempty"`
	Mutual bool     `json:"mutual,omitempty"`
	Fields []Field  `json:"fields"`
}

// A Maneuver has its families' parts among its own.
type Maneuver struct {
	Entry
	Targets      []string `json:"targets"`
	Families     []string `json:"families"`
	Free         bool     `json:"free,omitempty"`
	ByGM         bool     `json:"byGM,omitempty"`
	Cost         *Formula `json:"cost,omitempty"` // in actions, if it gives one
	Options      []Field  `json:"options"`
	Requirements []Entry  `json:"requirements"` // and the forbids that reach it
	Scores       []Entry  `json:"scores"`
	Outcomes     []Entry  `json:"outcomes"`
}

// A Modifier changes scores.
type Modifier struct {
	Entry
	On     []string `json:"on"`
	Amount string   `json:"amount"` // as it is written, such as "-4" or "times 1/2 rounded up"
	When   string   `json:"when,omitempty"`
}

// A Function is anything that is called.
type Function struct {
	Entry
	Params []Param `json:"params"`
	Type   *Type   `json:"type,omitempty"` // an effect or an event has none
}

// A Param is a parameter.
type Param struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// A Change is one step in the history of a declaration.
type Change struct {
	Verb   string `json:"verb"` // declared, replaced, amended or removed
	Name   string `json:"name"` // with a dot for a part
	File   string `json:"file"` // the ruleset or house rule that did it, or "setting"
	Place  string `json:"place"`
	Source string `json:"source"`
}
