package interpreter

import (
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// The errors for a step that is asked for at the wrong time.
var (
	ErrOver      = errors.New("the fight is over")
	ErrPaused    = errors.New("the fight is waiting for an answer: give it, or cancel the step")
	ErrNotPaused = errors.New("the fight is not waiting for an answer")
)

// Options say how a fight is run. The zero value explains every step, and generates dice from seed 0.
type Options struct {
	// Seed decides the generated dice. One seed gives one fight on every platform.
	Seed uint64
	// Quiet leaves out all events but those of emit statements, which makes steps several times as fast.
	// A Step's Changes are then valid only until the next step.
	Quiet bool
	// Ask, if set, is offered every roll and choice. It gives a total or an answer, or "" for generated dice or
	// the default. With later set, the step pauses instead, until Fight.Answer. It must not use the Fight.
	Ask func(Question) (answer string, later bool)
}

// Later is an Options.Ask that pauses at every question.
func Later(Question) (answer string, later bool) { return "", true }

// A Fight is some combatants under a ruleset.
type Fight struct {
	options Options
	present
	dropped  []string
	history  history
	paused   *pause
	dealer   dealer
	changes  []Change
	requests []*schedule.Request // scratch
}

// present is what a step may replace outright, rather than change a cell at a time.
type present struct {
	ruleset *Ruleset
	m       *game.Fight
	roster  *core.Roster
}

// A Step is what came of an action or a change.
type Step struct {
	Events  []*explain.Event `json:"events"`
	Changes []Change         `json:"changes"`
	// Question is set if the step has paused. Nothing has changed yet, and Events is empty: the question has the
	// account so far, and the step that finishes has all of it.
	Question *Question `json:"question,omitempty"`
}

// A Change is one value that differs after a step. A relation that starts or ends is a bool under its own name,
// and its fields are named as in "bond.strength". A stat with a value for each member is named as in "armor[head]".
type Change struct {
	Who   string `json:"who"`
	With  string `json:"with,omitempty"` // the second combatant of a relation
	Field string `json:"field"`
	Old   Value  `json:"old"`
	New   Value  `json:"new"`
}

func newFight(r *Ruleset, roster *core.Roster, m *game.Fight, options Options) *Fight {
	f := &Fight{options: options, present: present{r, m, roster}}
	m.Use(r.code(options, len(roster.IDs)))
	return f
}

// Ruleset is the fight's rules.
func (f *Fight) Ruleset() *Ruleset { return f.ruleset }

// Core is for Clinch's own tools, which must not change the machine.
func (f *Fight) Core() (*game.Fight, *core.Roster) { return f.m, f.roster }

// Clone gives a fight that goes its own way from here, with the same dice to come and nothing to undo.
func (f *Fight) Clone() *Fight {
	clone := newFight(f.ruleset, f.roster, f.m.Clone(f.m.Code()), f.options)
	if f.paused != nil {
		paused := *f.paused
		paused.Answers = slices.Clone(paused.Answers)
		clone.paused = &paused
	}
	return clone
}

// Reseed changes the dice to come, as a search must for each of its clones.
func (f *Fight) Reseed(seed uint64) { f.m.Seed(seed) }

// step runs body as one step, which happens whole or not at all. Only the command is kept if it pauses.
func (f *Fight) step(describe func() command, body func()) (Step, error) {
	if f.paused != nil {
		return Step{}, ErrPaused
	}
	before, generator := f.present, f.m.Generator
	f.dealer.fight = f
	f.m.SetDealer(f.dealer.ifNeeded())
	err := before.m.Try(body)
	if err == nil {
		err = f.dealer.checkSpent()
	}
	events := before.m.Log.Take()
	if f.m != before.m {
		events = append(events, f.m.Log.Take()...)
	}
	asked := f.dealer.finish()
	if err != nil {
		before.m.State.Rewind(0)
		f.present, before.m.Generator = before, generator
		if stopped, ok := err.(hostPanic); ok {
			panic(stopped.value)
		}
		if !errors.Is(err, errPause) {
			return Step{}, err
		}
		asked.question.SoFar = events
		asked.Command = describe()
		f.paused = asked
		return Step{Question: &asked.question}, nil
	}
	f.changes = f.changes[:0]
	if !f.options.Quiet {
		f.changes = nil
	}
	f.gatherChanges(before.m)
	if f.m != before.m {
		f.gatherChanges(f.m)
		f.m.State.Journal = nil
	}
	f.history.record(before, generator)
	return Step{Events: events, Changes: f.changes}, nil
}

func (f *Fight) gatherChanges(m *game.Fight) {
	m.State.Changes(func(c state.Cell, old, now int64) {
		change := Change{Who: m.Entrants[c.Who[0]].ID, Field: c.Name(), Old: Value{t: c.Plane.Type, raw: old}, New: Value{t: c.Plane.Type, raw: now}}
		if c.Plane.Relation != nil {
			change.With = m.Entrants[c.Who[1]].ID
		}
		f.changes = append(f.changes, change)
	})
}

// look runs body, which may change the machine but not roll, and then undoes whatever it did.
func (f *Fight) look(body func()) error {
	err := f.m.Try(body)
	f.m.State.Rewind(0)
	f.m.Log.Take()
	return err
}
