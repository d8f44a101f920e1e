package odds

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/usage"
)

// Unused is something that a house rule adds or changes, and that had no part in a comparison.
type Unused struct {
	Kind UnusedKind `json:"kind"`
	Name string     `json:"name"`
	// Maneuver is the one that an option or an outcome belongs to.
	Maneuver string `json:"maneuver,omitempty"`
	// Value is set if only this new value of an option or a choice was never given.
	Value string `json:"value,omitempty"`
}

// An UnusedKind says what went unused, and so what might bring it into play.
type UnusedKind string

// The kinds. Other play might try the first three, while the next two need another encounter.
const (
	UnusedManeuver UnusedKind = "maneuver" // nobody made it
	UnusedOption   UnusedKind = "option"   // it was left at its default
	UnusedChoice   UnusedKind = "choice"   // it was left at its default
	UnusedStat     UnusedKind = "stat"     // everybody has this stat or state at its default throughout
	UnusedTactic   UnusedKind = "tactic"   // nobody follows it
	UnusedOutcome  UnusedKind = "outcome"  // its maneuver was made, but never ended so
	UnusedRule     UnusedKind = "rule"     // any other declaration that never came into play
)

// UnusedBetween gives what Compare does as Column.Unused, for a host that works out each side's odds by itself.
// Each result is of its encounter's whole fight, with Query.Maneuvers.
func UnusedBetween(before, after *interpreter.Encounter, was, is *Result) ([]Unused, error) {
	beforePlan, beforeErr := newPlan(FromEncounter(before), Query{Maneuvers: true}, nil)
	afterPlan, afterErr := newPlan(FromEncounter(after), Query{Maneuvers: true}, nil)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	return unusedBetween(answer{plan: beforePlan, result: was}, answer{plan: afterPlan, result: is}), nil
}

// unusedBetween compares the play before a house rule with that after. It finds nothing unless both were played.
func unusedBetween(before, after answer) []Unused {
	unused := []Unused{}
	if before.result != nil && after.result != nil {
		for _, u := range usage.UnusedBetween(before.usage(), after.usage()) {
			unused = append(unused, Unused{UnusedKind(u.Kind), u.Name, u.Maneuver, u.Value})
		}
	}
	return unused
}

// usage finds the declarations that can have had a part in the answer's result.
func (a answer) usage() *usage.Usage {
	p, r := a.plan, a.result
	play := usage.Play{
		Ruleset: p.ruleset, Start: p.position, Asked: append(slices.Clip(p.asks), p.until), Tried: map[string][]string{},
		BestAnswers: r.Best != nil,
	}
	for _, s := range p.steps {
		play.Script = append(play.Script, s.actions...)
	}
	for _, player := range r.Players {
		play.Players, play.BestMoves = append(play.Players, player.Who), play.BestMoves || player.Tactic == program.Best.Name
	}
	note := func(maneuver string, outcomes []Outcome) {
		for _, outcome := range outcomes {
			if outcome.P > 0 {
				play.Tried[maneuver] = append(play.Tried[maneuver], outcome.Name)
			}
		}
	}
	for _, made := range r.Maneuvers {
		play.Tried[made.Name] = nil // in a fight that never ends, it is made but its outcomes aren't counted
		note(made.Name, made.Outcomes)
	}
	for _, action := range r.Actions {
		note(action.maneuver, action.Outcomes)
	}
	return usage.Of(play)
}

// A Change is something that a house rule does to a declaration.
type Change struct {
	Verb  string   `json:"verb"` // declared, replaced, amended or removed
	Name  string   `json:"name"`
	Parts []string `json:"parts,omitempty"` // those that it amends
	Place string   `json:"place"`
}

func describeChanges(history []link.Change) []Change {
	changes := []Change{}
	for _, change := range history {
		if last := len(changes) - 1; change.Part != "" && last >= 0 && changes[last].Name == change.Name {
			changes[last].Parts = append(changes[last].Parts, change.Part)
		} else {
			changes = append(changes, Change{Verb: string(change.Verb), Name: change.Name, Place: change.Span.Place()})
		}
	}
	return changes
}
