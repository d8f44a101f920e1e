package prompt

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

func (s *session) declare(o order) error {
	return s.play(func() error {
		if o.verb == "pass" {
			s.Declared = append(s.Declared, tabletop.Declaration{Who: o.actor, Last: true, Action: s.passUnlessDeclared(o.actor)})
			return s.resolveIfComplete(o)
		}
		if err := s.Check(o.String()); err != nil {
			return err
		}
		s.Declared = append(s.Declared, tabletop.Declaration{Who: o.actor, Action: o.String(), Free: s.vocabulary().verbs[o.verb].free})
		if err := s.recheck(o.actor); err != nil {
			return err
		}
		var moves []interpreter.Move
		left, err := s.actionsLeft(o.actor)
		if left > 0 {
			moves, err = s.moves(o.actor)
		}
		if err != nil {
			return err
		}
		s.Declared[len(s.Declared)-1].Last = !slices.ContainsFunc(moves, func(m interpreter.Move) bool {
			return m.Refusal == nil && !m.Free && m.Maneuver != "pass"
		})
		return s.resolveIfComplete(o)
	})
}

// resolveIfComplete resolves the round as part of its last declaration, so that a refusal leaves that open to change.
func (s *session) resolveIfComplete(latest order) error {
	switch {
	case s.undeclared() == "":
		return s.resolve()
	case latest.rolling:
		return hinted(`give the whole round's totals with its last declaration, or type "dice real" to be asked for each`,
			"nothing is rolled until everybody has declared")
	}
	s.view = s.earlierView // a declaration alone doesn't change the fight
	return nil
}

// resolve plays the round. Whoever has no action in it follows his tactic.
func (s *session) resolve() error {
	actions, err := s.Fight.PrepareAll(s.Actions()...)
	if err != nil {
		return err
	}
	return s.step(func() (interpreter.Step, error) { return s.Fight.Auto(actions...) })
}

// goOn is the command "go".
func (s *session) goOn([]string) error {
	if !s.Fight.Ruleset().InRounds() {
		return hinted(`"pass" ends a turn`, `"go" resolves a round, but these rules are played in turns`)
	}
	if s.Fight.Over() {
		return errOver
	}
	return s.play(func() error {
		for who := s.undeclared(); who != ""; who = s.undeclared() {
			s.Declared = append(s.Declared, tabletop.Declaration{Who: who, Last: true, Action: s.passUnlessDeclared(who)})
		}
		return s.resolve()
	})
}
