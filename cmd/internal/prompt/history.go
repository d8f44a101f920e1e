package prompt

import (
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

// A moment is all that undo brings back. One line at the prompt may take many of the fight's own steps.
type moment struct {
	table
	fight *interpreter.Fight
	setup *interpreter.Fight // the fight before its first round, until somebody acts
	last  []*explain.Event   // what "why" explains
	line  string             // what was typed to leave this moment
}

// A table is what the prompt knows beside the fight.
type table struct {
	Declared  []declaration  `json:"declared,omitempty"`
	Automatic []string       `json:"automatic,omitempty"` // who plays himself
	Log       []explain.Line `json:"log"`
}

func (s *session) snapshot() moment {
	m := s.moment
	m.fight, m.Declared, m.Automatic = m.fight.Clone(), slices.Clone(m.Declared), slices.Clone(m.Automatic)
	return m
}

func (s *session) remember(before moment) {
	// A fight's size goes with the square of its combatants, so a crowd gets a shorter memory.
	const fewest, pair = 20, 2
	kept := max(fewest, limits.Undo*pair/max(pair, len(s.fight.IDs())))
	s.past, s.future = append(s.past, before), nil
	s.past = slices.Delete(s.past, 0, max(0, len(s.past)-kept))
}

func (s *session) undo([]string) error {
	if len(s.past) == 0 {
		return errors.New("there is nothing to undo")
	}
	s.out.Printf("Undone: %s\n", s.past[len(s.past)-1].line)
	s.travel(&s.past, &s.future)
	return nil
}

func (s *session) redo([]string) error {
	if len(s.future) == 0 {
		return errors.New("there is nothing to redo")
	}
	s.out.Printf("Redone: %s\n", s.future[len(s.future)-1].line)
	s.travel(&s.future, &s.past)
	return nil
}

func (s *session) travel(from, to *[]moment) {
	last := len(*from) - 1
	s.line = (*from)[last].line
	*to, s.moment, *from = append(*to, s.moment), (*from)[last], (*from)[:last]
	// Moments share their log, so what is added after an undo must not overwrite what a redo would bring back.
	s.Log, s.unsaved = slices.Clip(s.Log), true
	s.save()
}
