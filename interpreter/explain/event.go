// Package explain describes what happened in a step of a fight, as data and as a GM's account.
//
// A step gives a tree of [Event]s, each already worded. [Account] picks the ones that a GM would say aloud, and lays them out
// as lines. The package depends on nothing else, so a host can keep events and tell them later.
package explain

import "slices"

// Kind says what an Event reports.
type Kind string

// The kinds of event, with the fields that each fills in beside Text and Place.
const (
	Round    Kind = "round"    // Value is its number
	Phase    Kind = "phase"    // Name; its Parts are the changes that several of its actions or rules made together
	Action   Kind = "action"   // Who did the maneuver Name to With; Args are its options
	Lapse    Kind = "lapse"    // as Action, but illegal; Value is the reason; Skipped for an illegal "do" or a dropped "act again"
	Rule     Kind = "rule"     // Name, and Who for a rule that runs for each combatant
	Effect   Kind = "effect"   // Name and Args
	Score    Kind = "score"    // Name, Who and Value; Old is the base, and Parts are modifiers and the scores within
	Modifier Kind = "modifier" // Name and Value; Skipped if it changed nothing
	Roll     Kind = "roll"     // Who rolled the dice Name, Value is the total, and Faces are those of the dice that count
	Let      Kind = "let"      // Name and Value; Skipped if that is no number
	Choice   Kind = "choice"   // Who answered Name with Value; Skipped if that is no
	Outcome  Kind = "outcome"  // Name
	Change   Kind = "change"   // the field Name of Who, of Who and With, or if shared of nobody, went from Old to Value
	Start    Kind = "start"    // the relation Name, from Who to With; Args are its fields
	End      Kind = "end"      // the relation Name, from Who to With
	While    Kind = "while"    // the relation Name, from Who to With, failed the condition in Value; its Part is the End
	Expiry   Kind = "expiry"   // its Parts are the changes whose time ran out
	Say      Kind = "say"      // only Text
	Emit     Kind = "emit"     // Name and Args
	Defeat   Kind = "defeat"   // Who suffered the defeat Name
)

// An Event is one thing that happened. Combatants are named by their ids, except in Text.
// A value is an int64, a bool, a float64 for a fraction, or a string for dice, an enum's member or a combatant.
type Event struct {
	Kind    Kind     `json:"kind"`
	Text    string   `json:"text"`
	Name    string   `json:"name,omitempty"`
	Who     string   `json:"who,omitempty"`
	With    []string `json:"with,omitempty"`
	Args    []Arg    `json:"args,omitempty"`
	Old     any      `json:"old,omitempty"`
	Value   any      `json:"value,omitempty"`
	Faces   []int64  `json:"faces,omitempty"` // they add up to the total, less any number that the dice add, as 1d6+2 does
	Skipped bool     `json:"skipped,omitempty"`
	Hidden  bool     `json:"hidden,omitempty"` // it is of a hidden state, rule or let, which only an account with why shows
	Place   string   `json:"place,omitempty"`  // the file and line of the rule
	Parts   []*Event `json:"parts,omitempty"`
}

// An Arg is a named value.
type Arg struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// Find lists the events of one kind, at any depth, in the order in which they happened.
func Find(events []*Event, kind Kind) []*Event { return find(events, kind) }

func find(events []*Event, kinds ...Kind) (found []*Event) {
	for _, event := range events {
		if slices.Contains(kinds, event.Kind) {
			found = append(found, event)
		}
		found = append(found, find(event.Parts, kinds...)...)
	}
	return found
}
