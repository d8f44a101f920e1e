package prompt

import (
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// unattendedRounds is how long the fight goes on by itself before it returns to the prompt.
const unattendedRounds = 20

var (
	errOver     = hinted(`"undo", "set" or "add" can reopen it`, "the fight is over")
	errCanceled = errors.New("canceled")
)

type stepper = func() (interpreter.Step, error)

// commit makes a change whole or not at all, as one thing to undo. It may leave a step paused.
func (s *session) commit(change func() error) error {
	last, told := s.Last, s.told
	err := s.Change(s.line, func() error {
		if s.Fight.Question() == nil {
			s.Last = nil
		}
		return change()
	})
	if err != nil {
		s.told = told
		return err
	}
	if len(s.Last) == 0 {
		s.Last = last
	}
	s.unsaved = true
	return nil
}

// transact commits a change, and then lets the fight go on.
func (s *session) transact(change func() error) error {
	if err := s.commit(change); err != nil {
		return err
	}
	return s.proceed()
}

// play is transact for what begins the fight in earnest.
func (s *session) play(change func() error) error {
	return s.transact(func() error {
		s.Setup = nil
		return change()
	})
}

// edit is transact for the GM's changes. Until somebody acts they go before the first round, so that they count for initiative.
// The log has note first, unless that is empty.
func (s *session) edit(note string, take stepper) error {
	return s.transact(func() error {
		if s.Setup != nil {
			s.Fight = s.Setup.Clone()
		}
		if note != "" {
			s.Note("%s", note)
		}
		return s.step(take)
	})
}

// step takes one step of the fight, or takes it as far as a question.
func (s *session) step(take stepper) error {
	_, err := s.Take(take)
	if err == nil {
		s.unsaved = true
		s.markSetup()
	}
	return err
}

// tell prints what has happened, once it is safe on the disk.
func (s *session) tell() {
	s.save()
	lines, soFar := slices.Clip(s.Log[s.told:]), []explain.Line(nil)
	if q := s.Fight.Question(); q != nil {
		soFar = explain.Account(q.SoFar, false)
	} else if last := len(lines) - 1; last >= 0 && tabletop.IsRound(lines[last]) && s.waitingFor() != "" { // the menu's heading says it
		lines = lines[:last]
	}
	s.out.Account(unseen(s.shown, append(lines, soFar...)))
	s.told, s.shown = len(s.Log), soFar
}

func unseen(shown, lines []explain.Line) []explain.Line {
	for len(shown) > 0 && len(lines) > 0 && shown[0] == lines[0] {
		shown, lines = shown[1:], lines[1:]
	}
	return lines
}

// proceed goes on until it is for somebody at the table to act or to answer.
func (s *session) proceed() error {
	defer s.tell()
	for last := s.Fight.Round() + unattendedRounds; s.canGoOn() && s.hasRivals(); {
		if err := s.step(s.Fight.Advance); err != nil || !s.canGoOn() {
			return err
		}
		if s.waitingFor() != "" {
			return nil
		}
		if s.Fight.Round() > last {
			s.Note("%d rounds have played themselves. Press Enter for more.", unattendedRounds)
			return nil
		}
		s.Setup = nil
		if err := s.playOn(); err != nil {
			return err
		}
	}
	return nil
}

// playOn plays the open turn by its tactic, or resolves the round.
func (s *session) playOn() error {
	if s.Fight.Ruleset().InRounds() {
		return s.resolve()
	}
	return s.step(func() (interpreter.Step, error) { return s.Fight.Auto() })
}
