package interpreter

import (
	"encoding/json"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/saved"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// Save gives the fight as JSON, for ReadSave. It has everything but the fight's Options and what could be undone.
func (f *Fight) Save() []byte {
	s := saved.Describe(f.m)
	s.Rules.Stack, s.Rules.Fingerprint = f.ruleset.stack, f.ruleset.Fingerprint()
	for _, setting := range f.ruleset.core.Recipe.Options.Set {
		s.Rules.Set = append(s.Rules.Set, setting.Text)
	}
	if p := f.paused; p != nil {
		step, _ := json.Marshal(p.Command) // it is plain data
		s.Paused = &saved.Pause{Step: step, Answers: append([]string{}, p.Answers...), Question: p.question.saved()}
	}
	return s.Bytes()
}

func (q Question) saved() saved.Question { return saved.Question{Who: q.Who, For: q.For, Dice: q.Dice} }

// A Save is a saved fight that has been read. It never changes, and may be resumed any number of times.
type Save struct{ file *saved.File }

// ReadSave reads what Fight.Save gave, under a name for its mistakes to cite.
func ReadSave(name string, data []byte) (*Save, error) {
	file, problem := saved.Read(name, data)
	if problem != nil {
		return nil, problem
	}
	return &Save{file}, nil
}

// Rules gives the names of the rules that the fight was under, and their settings. A path on disk is a full one.
func (s *Save) Rules() (names, settings []string) {
	return slices.Clone(s.file.Rules.Stack), slices.Clone(s.file.Rules.Set)
}

// Fingerprint is that of the rules that the fight was under. If a Ruleset's differs, they have been edited since.
func (s *Save) Fingerprint() string { return s.file.Rules.Fingerprint }

// Resume loads the rules that a save names, with any more stacked on top, and goes on with its fight.
func (l Loader) Resume(s *Save, options Options, moreRules ...string) (*Fight, error) {
	names, settings := s.Rules()
	l.Set = append(settings, l.Set...)
	ruleset, err := l.Load(append(names, moreRules...)...)
	if err != nil {
		return nil, err
	}
	return ruleset.Resume(s, options)
}

// Resume goes on with a saved fight under these rules, with the dice that it would have had whatever options.Seed is.
// Stats and state that are new take their defaults. If anything saved has no place, the error lists it.
func (r *Ruleset) Resume(s *Save, options Options) (*Fight, error) {
	m, roster, err := s.file.Restore(r.core)
	if err != nil {
		return nil, err
	}
	f := newFight(r, roster, m, options)
	if s.file.Paused != nil {
		if problem := f.pauseAgain(s.file); problem != nil {
			return nil, problem.WithHint(`open the fight under the rules that it was saved with, or take out "paused" to cancel that step`)
		}
	}
	return f, nil
}

func (f *Fight) pauseAgain(file *saved.File) *dsl.Diagnostic {
	var c command
	if mistake := strict.Decode(file.Paused.Step, &c); mistake != nil {
		return dsl.Errorf(file.At("/paused/step"), "the paused step is damaged: %s", mistake)
	}
	ask := f.options.Ask
	f.options.Ask = Later
	step, err := f.replay(c, slices.Clone(file.Paused.Answers))
	switch f.options.Ask = ask; {
	case err != nil:
		return dsl.Errorf(file.At("/paused"), "the paused step cannot be taken again: %s", core.Problems(err)[0].Message)
	case step.Question == nil || !step.Question.saved().Is(file.Paused.Question):
		return dsl.Errorf(file.At("/paused/question"), "the paused step no longer comes to this question")
	}
	return nil
}
