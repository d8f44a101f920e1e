package interpreter

import (
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/saved"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// The errors for a step that is asked for at the wrong time.
var (
	ErrOver      = errors.New("the fight is over")
	ErrNoTurn    = errors.New("the host owns time in this fight, and no turn is open: begin one")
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
	// Hosted leaves time to the host. Turns come in the order of its actions and of BeginTurn, a round begins only at
	// BeginRound, and the fight goes on until End, whoever is defeated. A saved fight keeps this setting as it was.
	Hosted bool
	// Best has everybody in a new fight follow best play, as the tactic "best" has one combatant. It takes at most two sides.
	Best bool
	// Ask, if set, is offered every roll and choice. It gives a total or an answer, or "" for generated dice or
	// the default. With later set, the step pauses instead, until Fight.Answer. It must not use the Fight.
	Ask func(Question) (answer string, later bool)
}

// Later is an Options.Ask that pauses at every question.
func Later(Question) (answer string, later bool) { return "", true }

// A Fight is some combatants under a ruleset.
type Fight struct {
	fightView
	fightSource
	options Options
	match
	player       player
	dealer       dealer
	bound        bindings
	coach        best.Coach
	history      history
	paused       *pause
	replacements []*game.Fight // those that this step has moved to, as its combatants changed
	dropped      []string
	changes      []Change
}

// A match is the part of a fight that a step may replace whole, when the rules or the combatants change.
type match struct {
	ruleset *Ruleset
	game    *game.Fight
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
	Who   string   `json:"who"`            // empty for shared state
	With  string   `json:"with,omitempty"` // the second combatant of a relation, or of a stat of a pair
	Field string   `json:"field"`
	Old   Value    `json:"old"`
	New   Value    `json:"new"`
	Lasts Duration `json:"lasts,omitzero"`
}

// A Duration says when a value returns to its default, or a relation ends. The zero value is never.
type Duration struct {
	Until string `json:"until"`        // "end of round", "end of turn" or "start of turn"
	Of    string `json:"of,omitempty"` // whose turn
	Count int64  `json:"count"`        // 1 for the next such moment, 2 for the one after
}

func lasting(g *game.Fight, c state.Cell) Duration {
	if c.Plane.Timer == nil || g.State.Get(c.In(c.Plane.Timer)) == 0 {
		return Duration{}
	}
	timer := state.DecodeTimer(g.State.Get(c.In(c.Plane.Timer)))
	d := Duration{Until: saved.Clocks[timer.Clock], Count: timer.Ticks}
	if timer.Clock != program.RoundEnds {
		d.Of = g.Entrants[timer.Who].ID
	}
	return d
}

func newFight(r *Ruleset, roster *core.Roster, g *game.Fight, options Options) *Fight {
	f := &Fight{options: options, match: match{r, g, roster}}
	f.player, f.dealer, f.bound = player{match: &f.match, fight: f}, dealer{fight: f}, bindings{fight: f}
	f.fightView, f.fightSource = inside.Expose(&f.game), inside.Offer(f.bound.copyForSearch)
	f.coach.Book, f.coach.Context = r.core.Plays, context.Background()
	g.Guide = &f.coach
	g.Use(r.code(options, len(roster.IDs)))
	return f
}

// Ruleset is the fight's rules.
func (f *Fight) Ruleset() *Ruleset { return f.ruleset }

// Clone gives a fight that goes its own way from here, with the same dice to come and nothing to undo.
func (f *Fight) Clone() *Fight {
	clone := newFight(f.ruleset, f.roster, f.game.Clone(f.game.Code()), f.options)
	clone.bound.asks, clone.coach = f.bound.asks, f.coach
	clone.attach()
	if f.paused != nil {
		paused := *f.paused
		paused.Answers = slices.Clone(paused.Answers)
		clone.paused = &paused
	}
	return clone
}

// attach connects best play and the bound stats to the current game.Fight, after the match has been replaced.
func (f *Fight) attach() {
	f.coach.Book, f.coach.Amend = f.ruleset.core.Plays, nil
	if g := f.game; g.Guide != &f.coach {
		g.Guide = &f.coach
		if best.Wanted(g) {
			g.Use(g.Code())
		}
	}
	if f.bound.asks != nil {
		f.coach.Amend = f.bound.writeLazy
		f.bound.attach()
	}
}

// Reseed changes the dice to come, as a search must for each of its clones.
func (f *Fight) Reseed(seed uint64) { f.game.Seed(seed) }

// step runs body as one step, which happens whole or not at all. Only the command is kept if it pauses.
// It fills in the caller's Step, since copying one from call to call takes a twentieth of a quiet action.
func (f *Fight) step(step *Step, describe func() command, body func()) error {
	if f.paused != nil {
		return ErrPaused
	}
	before, generator := f.match, f.game.Generator
	f.game.SetDealer(f.dealer.ifNeeded())
	err := before.game.Try(body)
	if err == nil {
		err = f.dealer.checkSpent()
	}
	events, replacements := before.game.Log.Take(), f.replacements
	f.replacements = nil
	for _, g := range replacements {
		events = append(events, g.Log.Take()...)
	}
	asked := f.dealer.finish()
	if err != nil {
		before.game.State.Rewind(0)
		f.match, before.game.Generator = before, generator
		f.attach()
		if !errors.Is(orPanic(err), errPause) {
			return err
		}
		asked.question.SoFar = events
		asked.Command = describe()
		f.paused = asked
		step.Question = &asked.question
		return nil
	}
	f.changes = f.changes[:0]
	if !f.options.Quiet {
		f.changes = nil
	}
	f.changes = appendChanges(f.changes, before.game)
	for _, g := range replacements {
		f.changes = appendChanges(f.changes, g)
		g.State.Journal = nil
	}
	f.history.record(before, generator)
	step.Events, step.Changes = events, f.changes
	return nil
}

// appendChanges appends the net changes in a fight's journal.
func appendChanges(changes []Change, g *game.Fight) []Change {
	g.State.Changes(func(c state.Cell, old, now int64) {
		changes = append(changes, Change{})
		change := &changes[len(changes)-1] // filling it in place is quicker than copying it there
		change.Field, change.Old.t, change.Old.raw, change.New.t, change.New.raw = c.Name(), c.Plane.Type, old, c.Plane.Type, now
		if c.Plane.Timer != nil {
			change.Lasts = lasting(g, c)
		}
		if c.Plane.Shape != state.Global {
			change.Who = g.Entrants[c.Who[0]].ID
		}
		if c.Plane.Shape == state.Pair {
			change.With = g.Entrants[c.Who[1]].ID
		}
	})
	return changes
}

// readOnly runs body, which may change the state but not roll, and then undoes whatever it did.
func (f *Fight) readOnly(body func()) error {
	return f.peek(func() {
		if f.bound.refresh() && !f.game.Rules().Facts.ChangeRules.Rolls {
			f.game.Each((*game.Fight).Settle)
			f.game.Log.Take()
		}
		body()
	})
}

// peek is Fight.readOnly without asking the host for the bound stats that have changed.
func (m *match) peek(body func()) error {
	err := m.game.Try(body)
	m.game.State.Rewind(0)
	m.game.Log.Take()
	return orPanic(err)
}
