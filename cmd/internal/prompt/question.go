package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
)

// ask puts a paused step's question until it has an answer that will do, or a word that leads away from it.
func (s *session) ask(q *interpreter.Question) error {
	text, label := q.Text, fmt.Sprintf("total, %d to %d", q.Min, q.Max)
	if q.Pool > 0 {
		label = term.Count(q.Pool, "face")
	}
	var answers []string
	if q.Dice == "" {
		var offered []string
		scores := s.Fight.Scores()
		for _, answer := range q.Answers {
			offer := spoken(answer)
			if score := scores[answer]; score != nil {
				offer += fmt.Sprintf(" (%s %v)", dsl.Words(score.Name), score.Value)
			}
			answers, offered = append(answers, spoken(answer)), append(offered, offer)
		}
		text, label = text+": "+either(offered), "Enter for "+spoken(q.Default)
	}
	s.tell()
	s.out.Wrap("  ", "    ", term.Cyan.Of(text))
	for {
		answer, err := s.input.read("  "+label+"> ", func(string) []string { return answers })
		if found := matching(answer, answers); answer != "" && len(found) == 1 {
			answer = found[0]
		}
		word := strings.ToLower(answer)
		switch {
		case errors.Is(err, errCanceled), word == "cancel" && !slices.Contains(q.Answers, answer):
			return cmp.Or(s.cancel(), errCanceled)
		case err != nil:
			return err
		case slices.Contains(q.Answers, answer):
		case word == "undo":
			return s.undo(nil)
		case word == "redo":
			return s.redo(nil)
		case word == "quit":
			return io.EOF
		}
		s.line = q.Text + ": " + cmp.Or(answer, "Enter")
		err = s.commit(func() error { return s.step(func() (interpreter.Step, error) { return s.Fight.Answer(answer) }) })
		if err == nil {
			return s.proceed()
		}
		if wrong, ok := errors.AsType[*interpreter.AnswerError](err); !ok || wrong.Answer != answer {
			return cmp.Or(s.cancel(), err)
		}
		s.console.Err.Wrap("  ", "    ", term.Red.Of(err.Error()+` (or type "cancel")`))
	}
}

// spoken is an answer as people say it. The fight takes it either way.
func spoken(answer string) string {
	return cmp.Or(map[string]string{"true": "yes", "false": "no"}[answer], answer)
}
