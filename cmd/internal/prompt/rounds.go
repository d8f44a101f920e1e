package prompt

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// actionsLeft is how many actions a combatant has left, in view of what has been declared.
func (s *session) actionsLeft(who string) (int, error) {
	declared, err := s.Fight.PrepareAll(s.Actions()...)
	if err != nil {
		return 0, err
	}
	return s.Fight.ActionsLeft(who, declared...)
}

// undeclared is the first at the table who may still declare something, or empty if there is nobody.
func (s *session) undeclared() string {
	done := map[string]bool{}
	for _, d := range s.Declared {
		done[d.Who] = done[d.Who] || d.Last
	}
	for _, id := range s.Fight.IDs() {
		if !done[id] && s.Fight.Defeat(id) == "" && !slices.Contains(s.Automatic, id) {
			return id
		}
	}
	return ""
}

// moves lists a combatant's moves, in view of what has been declared.
func (s *session) moves(who string) ([]interpreter.Move, error) {
	declared, err := s.Fight.PrepareAll(s.Actions()...)
	if err != nil {
		return nil, err
	}
	return s.Fight.Moves(who, declared...)
}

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

// passUnlessDeclared is what ends a combatant's declarations without leaving him to his tactic.
func (s *session) passUnlessDeclared(who string) string {
	if slices.ContainsFunc(s.Declared, func(d tabletop.Declaration) bool { return d.Who == who && d.Action != "" }) {
		return ""
	}
	return spell(who) + " pass"
}

// recheck tests a combatant's earlier declarations, which his latest may have ruled out.
func (s *session) recheck(who string) error {
	declared := slices.DeleteFunc(slices.Clone(s.Declared), func(d tabletop.Declaration) bool { return d.Action == "" })
	actions, err := s.Fight.PrepareAll(s.Actions()...)
	for i := 0; err == nil && i < len(actions)-1; i++ {
		if declared[i].Who == who {
			err = s.Fight.Check(slices.Concat(actions[:i], actions[i+1:], actions[i:i+1])...)
		}
	}
	return err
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
