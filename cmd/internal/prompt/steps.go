package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

// unattendedRounds is how long the fight goes on by itself before it returns to the prompt.
const unattendedRounds = 20

var (
	errOver     = hinted(`"undo", "set" or "add" can reopen it`, "the fight is over")
	errCanceled = errors.New("canceled")
)

type stepper = func() (interpreter.Step, error)

// transact makes a change whole or not at all, as one thing to undo, and then lets the fight go on.
func (s *session) transact(change func() error) error {
	before := s.snapshot()
	s.last = nil
	if err := change(); err != nil {
		s.moment, s.untold = before, nil
		return err
	}
	s.remember(before)
	s.tell()
	err := s.proceed()
	if len(s.last) == 0 {
		s.last = before.last
	}
	return err
}

// play is transact for what begins the fight in earnest.
func (s *session) play(change func() error) error {
	return s.transact(func() error {
		s.setup = nil
		return change()
	})
}

// edit is transact for the GM's changes. Until somebody acts they go before the first round, so that they count for initiative.
func (s *session) edit(steps ...stepper) error {
	return s.transact(func() error {
		if s.setup != nil {
			s.fight = s.setup.Clone()
		}
		for _, step := range steps {
			if err := s.step(step); err != nil {
				return err
			}
		}
		if s.setup != nil {
			s.setup = s.fight.Clone()
		}
		s.dropStaleDeclarations()
		return nil
	})
}

// step takes one step of the fight, asking whatever it needs.
func (s *session) step(take stepper) error {
	var shown []explain.Line
	step, err := take()
	for err == nil && step.Question != nil {
		shown = s.showSoFar(shown, explain.Account(step.Question.SoFar, false))
		step, err = s.ask(step.Question)
	}
	if err != nil {
		s.fight.Cancel()
		return err
	}
	lines := explain.Account(step.Events, false)
	if s.setup != nil && slices.ContainsFunc(s.Log, isRound) { // the first round is begun anew after each change
		lines = slices.DeleteFunc(lines, isRound)
	}
	s.Log, s.last = append(s.Log, lines...), append(s.last, step.Events...)
	s.untold, s.unsaved = append(s.untold, unseen(shown, lines)...), true
	return nil
}

func isRound(line explain.Line) bool { return line.Kind == explain.Round }

func unseen(shown, lines []explain.Line) []explain.Line {
	for len(shown) > 0 && len(lines) > 0 && shown[0] == lines[0] {
		shown, lines = shown[1:], lines[1:]
	}
	return lines
}

func (s *session) showSoFar(shown, lines []explain.Line) []explain.Line {
	s.out.Account(append(s.untold, unseen(shown, lines)...))
	s.untold = nil
	return lines
}

// note puts a line of the prompt's own in the account.
func (s *session) note(format string, args ...any) {
	line := explain.Line{Kind: explain.Say, Text: fmt.Sprintf(format, args...)}
	s.Log, s.untold, s.unsaved = append(s.Log, line), append(s.untold, line), true
}

// tell prints what has happened, once it is safe on the disk.
func (s *session) tell() {
	s.save()
	if last := len(s.untold) - 1; last >= 0 && isRound(s.untold[last]) && s.waitingFor() != "" { // the menu's heading says it
		s.untold = s.untold[:last]
	}
	s.out.Account(s.untold)
	s.untold = nil
}

// intercept is the fight's Options.Ask. It pauses a step for what the people at the table must roll or decide.
func (s *session) intercept(q interpreter.Question) (answer string, later bool) {
	oneAnswer := q.Dice == "" && len(q.Answers) < 2
	return "", s.realDice && !oneAnswer && !slices.Contains(s.Automatic, q.Who)
}

// ask puts a question until it has an answer that will do.
func (s *session) ask(q *interpreter.Question) (interpreter.Step, error) {
	text, label := q.Text, fmt.Sprintf("total, %d to %d", q.Min, q.Max)
	answers := make([]string, len(q.Answers))
	for i, answer := range q.Answers {
		answers[i] = spoken(answer)
	}
	if q.Dice == "" {
		text, label = text+": "+either(answers), "Enter for "+spoken(q.Default)
	} else {
		answers = nil
	}
	s.out.Wrap("  ", "    ", term.Cyan.Of(text))
	for {
		answer, err := s.input.read("  "+label+"> ", func(string) []string { return answers })
		if err != nil {
			return interpreter.Step{}, err
		}
		if found := matching(answer, answers); answer != "" && len(found) == 1 {
			answer = found[0]
		}
		if slices.Contains([]string{"cancel", "undo", "quit"}, strings.ToLower(answer)) && !slices.Contains(q.Answers, answer) {
			return interpreter.Step{}, errCanceled
		}
		step, err := s.fight.Answer(answer)
		if wrong, ok := errors.AsType[*interpreter.AnswerError](err); !ok || wrong.Answer != answer {
			return step, err
		}
		s.console.Err.Wrap("  ", "    ", term.Red.Of(err.Error()+` (or type "cancel")`))
	}
}

// spoken is an answer as people say it. The fight takes it either way.
func spoken(answer string) string {
	return cmp.Or(map[string]string{"true": "yes", "false": "no"}[answer], answer)
}

// proceed goes on until it is for somebody at the table to act.
func (s *session) proceed() error {
	defer s.tell()
	for last := s.fight.Round() + unattendedRounds; !s.fight.Over() && s.hasRivals(); {
		if s.realDice { // the next step may wait for a long time
			s.tell()
		}
		if err := s.step(s.fight.Advance); err != nil || s.fight.Over() {
			return err
		}
		if s.waitingFor() != "" {
			return nil
		}
		if s.fight.Round() > last {
			s.note("%d rounds have played themselves. Press Enter for more.", unattendedRounds)
			return nil
		}
		if s.realDice {
			s.tell()
		}
		s.setup = nil
		if err := s.playOn(); err != nil {
			return err
		}
	}
	return nil
}

// hasRivals is false while an empty fight is being filled.
func (s *session) hasRivals() bool {
	return len(s.fight.IDs()) > 1 || s.setup == nil && len(s.fight.IDs()) > 0
}

// playOn plays the open turn by its tactic, or resolves the round.
func (s *session) playOn() error {
	if s.fight.Ruleset().InRounds() {
		return s.resolve()
	}
	return s.step(func() (interpreter.Step, error) { return s.fight.Auto() })
}

// waitingFor is who must act or declare next, or empty if it is nobody at the table.
func (s *session) waitingFor() string {
	if s.fight.Over() {
		return ""
	}
	if s.fight.Ruleset().InRounds() {
		return append(s.undeclared(), "")[0]
	}
	if who, _ := s.fight.Turn(); !slices.Contains(s.Automatic, who) {
		return who
	}
	return ""
}

// actor is who is meant when nobody is named.
func (s *session) actor() (string, error) {
	switch who := s.waitingFor(); {
	case s.fight.Over():
		return "", errOver
	case !s.hasRivals():
		return "", hinted(`bring in another with "add NAME"`, "a fight takes two")
	case who == "":
		return "", hinted("name the combatant, or press Enter to go on", "it is nobody's turn")
	default:
		return who, nil
	}
}
