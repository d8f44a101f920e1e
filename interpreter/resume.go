package interpreter

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/saved"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// Resume goes on with a saved fight, under the rules that RulesOf gives.
func (l Loader) Resume(s *Save, options Options, moreRules ...string) (*Fight, error) {
	ruleset, err := l.RulesOf(s, moreRules...)
	if err != nil {
		return nil, err
	}
	return ruleset.Resume(s, options)
}

// Resume goes on with a saved fight under these rules, with the dice that it would have had whatever options.Seed is.
// Stats and state that are new take their defaults, as do stats that were never given a value.
// Whatever the rules have no place for is left out, and listed by Fight.Dropped.
func (r *Ruleset) Resume(s *Save, options Options) (*Fight, error) { return r.restore(s.file, options) }

// Dropped describes what was left out when the fight was resumed, such as "ada's fatigue = 2", unless it was at its default.
func (f *Fight) Dropped() []string { return slices.Clone(f.dropped) }

// Reload moves the fight onto other rules, as saving it and resuming it under them would, and gives what was dropped.
// It is a step that can be undone. After an error the fight is as it was.
func (f *Fight) Reload(r *Ruleset) (dropped []string, err error) {
	described, err := savedForm(f)
	if err != nil {
		return nil, err
	}
	moved, err := r.restore(&saved.File{Fight: *described}, f.options)
	if err != nil {
		return nil, err
	}
	before := f.match
	f.match, f.paused = moved.match, moved.paused
	f.attach()
	f.history.record(before, before.game.Generator)
	return moved.dropped, nil
}

func (r *Ruleset) restore(file *saved.File, options Options) (*Fight, error) {
	restored, err := file.Restore(r.core, r.Fingerprint())
	if err != nil {
		return nil, err
	}
	f := newFight(r, restored.Roster, restored.Fight, options)
	f.dropped = restored.Dropped
	if file.Paused == nil {
		return f, nil
	}
	if problem := pauseAgain(f, file); problem != nil && file.Rules.Fingerprint == r.Fingerprint() {
		return nil, problem.WithHint(`take out "paused" to cancel that step`)
	} else if problem != nil {
		f.dropped = append(f.dropped, "the step that was waiting for an answer")
	}
	return f, nil
}

// pauseAgain replays a saved step up to its question. If it doesn't come to that, the fight is left as it was.
func pauseAgain(f *Fight, file *saved.File) *dsl.Diagnostic {
	var c command
	if mistake := strict.Decode(file.Paused.Step, &c); mistake != nil {
		return dsl.Errorf(file.At("/paused/step"), "the paused step is damaged: %s", mistake)
	}
	ask := f.options.Ask
	f.options.Ask = Later
	step, err := c.replay(f, slices.Clone(file.Paused.Answers))
	f.options.Ask = ask
	switch {
	case err != nil:
		return dsl.Errorf(file.At("/paused"), "the paused step cannot be taken again: %s", dsl.Problems(err)[0].Message)
	case step.Question == nil || !step.Question.saved().Is(file.Paused.Question):
		f.Revert(1)
		return dsl.Errorf(file.At("/paused/question"), "the paused step no longer comes to this question")
	}
	return nil
}
