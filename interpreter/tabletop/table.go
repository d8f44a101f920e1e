// Package tabletop is a fight as people play it at a table. To an interpreter.Fight it adds the log, the actions
// declared so far in a round, who is asked for dice, and undo by one roll or one choice at a time.
// The prompt and the JSON service are both built on it, and share its file format.
//
// Undo works by snapshots. A paused step is part of a fight's state, so a host that makes each answer a Change
// gets back the question when that is undone.
package tabletop

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

// A Table is one fight with its history. It is for one goroutine at a time, and must not be copied.
type Table struct {
	Moment
	Settings

	past, future []*entry // the nearest last
	frozen       frozen
	loader       interpreter.Loader // for the rules of saved entries
	written      []explain.Line     // the log as it was last encoded
	ctx          context.Context    // from SetTraining, if that has been called
	training     interpreter.Training
}

// Settings are what undo leaves alone.
type Settings struct {
	Title string `json:"title,omitempty"`
	// RealDice has the people at the table asked for each roll and choice, and AskChoices for the choices alone.
	RealDice   bool `json:"realDice,omitempty"`
	AskChoices bool `json:"askChoices,omitempty"`
}

// A Moment is all that undo brings back.
type Moment struct {
	Fight *interpreter.Fight
	Notes
	// Setup, if the host sets it, is the fight before its first round, which the host may begin several times.
	// The log then has that round's heading only once.
	Setup *interpreter.Fight
	// Last is the events since the host last cleared it.
	Last []*explain.Event
}

// Notes are what is saved beside the fight.
type Notes struct {
	Declared  []Declaration  `json:"declared,omitempty"`
	Automatic []string       `json:"automatic,omitempty"` // who plays by tactic, and is asked nothing
	Steps     int            `json:"steps,omitempty"`     // how many have been completed
	Log       []explain.Line `json:"log"`
}

// A Declaration is an action that waits for its round to be resolved.
type Declaration struct {
	Who    string `json:"who"`
	Action string `json:"action,omitempty"` // empty if it is left to the tactic
	Free   bool   `json:"free,omitempty"`
	Last   bool   `json:"last,omitempty"` // the combatant has nothing more to declare
}

// Start begins an encounter's fight.
func Start(e *interpreter.Encounter, seed uint64, settings Settings) (t *Table, err error) {
	t = &Table{Settings: settings}
	t.Fight, err = e.Start(interpreter.Options{Seed: seed, Ask: t.ask})
	return t, err
}

// ask pauses a step for what the people at the table must roll or decide.
func (t *Table) ask(q interpreter.Question) (answer string, later bool) {
	asked := t.RealDice
	if q.Dice == "" {
		asked = (t.RealDice || t.AskChoices) && len(q.Answers) > 1
	}
	return "", asked && !slices.Contains(t.Automatic, q.Who)
}

// SetTraining is Fight.SetTraining for all the table's moments. Its Humans are whoever isn't Automatic at the time.
func (t *Table) SetTraining(ctx context.Context, training interpreter.Training) {
	t.ctx, t.training = ctx, training
	t.train()
}

// Humans are the ids of those who aren't Automatic.
func (t *Table) Humans() []string {
	return slices.DeleteFunc(t.Fight.IDs(), func(id string) bool { return slices.Contains(t.Automatic, id) })
}

// train keeps the fight's Training up to date.
func (t *Table) train() {
	t.training.Humans = t.Humans()
	t.Fight.SetTraining(cmp.Or(t.ctx, context.Background()), t.training)
}

// Take takes one step of the fight. Unless it pauses, it is logged, and the declarations that it has used up or ruled out go.
func (t *Table) Take(take func() (interpreter.Step, error)) (interpreter.Step, error) {
	t.train()
	ended, combatants := t.roundsEnded(), t.Fight.IDs()
	step, err := take()
	if err != nil || step.Question != nil || len(step.Events)+len(step.Changes) == 0 && len(t.Declared) == 0 {
		return step, err
	}
	lines := explain.Account(step.Events, false)
	if t.Setup != nil && slices.ContainsFunc(t.Log, IsRound) {
		lines = slices.DeleteFunc(lines, IsRound)
	}
	t.Log, t.Last = append(t.Log, lines...), append(t.Last, step.Events...)
	if len(step.Events)+len(step.Changes) > 0 {
		t.Steps++
	}
	if t.roundsEnded() > ended {
		t.Declared = nil
	}
	if len(step.Events)+len(step.Changes) > 0 || !slices.Equal(combatants, t.Fight.IDs()) {
		t.dropStaleDeclarations()
	}
	return step, nil
}

// IsRound reports whether a line of the log is a round's heading.
func IsRound(line explain.Line) bool { return line.Kind == explain.Round }

func (t *Table) roundsEnded() int {
	if inside.Of(t.Fight).BetweenRounds() || t.Fight.Over() {
		return t.Fight.Round()
	}
	return t.Fight.Round() - 1
}

// Note adds a line of the host's own to the log.
func (t *Table) Note(format string, args ...any) {
	t.Log = append(t.Log, explain.Line{Kind: explain.Say, Text: fmt.Sprintf(format, args...)})
}

// Actions are the texts of the declared actions.
func (t *Table) Actions() (texts []string) {
	for _, d := range t.Declared {
		if d.Action != "" {
			texts = append(texts, d.Action)
		}
	}
	return texts
}

// Check gives the error that an action would meet if it were declared next, or nil.
func (t *Table) Check(action string) error {
	actions, err := t.Fight.PrepareAll(append(t.Actions(), action)...)
	if err != nil {
		return err
	}
	return t.Fight.Check(actions...)
}

// dropStaleDeclarations follows a change, after which some may be refused, or name somebody who has left.
func (t *Table) dropStaleDeclarations() {
	declared, reopened := t.Declared, []string(nil)
	t.Declared = nil
	for _, d := range declared {
		switch {
		case !slices.Contains(t.Fight.IDs(), d.Who):
		case d.Action != "" && t.Check(d.Action) != nil:
			t.Note("No longer possible: %s", d.Action)
			reopened = append(reopened, d.Who)
		default:
			t.Declared = append(t.Declared, d)
		}
	}
	for i, d := range t.Declared {
		t.Declared[i].Last = d.Last && !slices.Contains(reopened, d.Who)
	}
}

// Reload moves the fight onto other rules, as Fight.Reload does, and logs what was dropped. Call it within a Change.
func (t *Table) Reload(rules *interpreter.Ruleset) (dropped []string, err error) {
	if dropped, err = t.Fight.Reload(rules); err != nil {
		return nil, err
	}
	if t.Setup != nil {
		t.Setup = t.Setup.Clone() // earlier moments share it
		if _, err := t.Setup.Reload(rules); err != nil {
			return nil, err
		}
	}
	t.Note("The rules were reloaded.")
	t.noteDropped(dropped)
	return dropped, nil
}

func (t *Table) noteDropped(dropped []string) {
	const mostListed = 30
	for _, part := range dropped[:min(len(dropped), mostListed)] {
		t.Note("Dropped: %s", part)
	}
	if len(dropped) > mostListed {
		t.Note("Dropped: %d more", len(dropped)-mostListed)
	}
	t.dropStaleDeclarations()
}
