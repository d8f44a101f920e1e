package interpreter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Question is a roll or a choice that a step needs. It is plain data.
type Question struct {
	Text  string `json:"text"`          // such as "ada rolls 3d6 for the attack, against skill 12"
	Who   string `json:"who,omitempty"` // who rolls or chooses; empty for a draw by lot
	For   string `json:"for"`           // the rules' name for the roll or the choice
	Place string `json:"place"`

	// A roll has Dice, and takes their total, from Min to Max, or their faces, as in "[6, 4, 2]".
	// A pool takes only faces: as many as Pool says, each from Min to Max.
	Dice    string         `json:"dice,omitempty"`
	Pool    int            `json:"pool,omitempty"`
	Min     int64          `json:"min,omitempty"`
	Max     int64          `json:"max,omitempty"`
	Against *explain.Event `json:"against,omitempty"` // the score last worked out for the roller, unless the fight is Quiet

	// A choice takes one of Answers. For a draw by lot, they are whom the totals from 1 pick.
	Answers []string `json:"answers,omitempty"`
	Default string   `json:"default,omitempty"`

	// SoFar is the account of a paused step up to here.
	SoFar []*explain.Event `json:"soFar,omitempty"`
}

// An AnswerError is an answer that its question cannot take. A paused step goes on waiting.
type AnswerError struct {
	Question Question
	Answer   string
	Reason   string
}

func (e *AnswerError) Error() string { return e.Reason }

// A pause is a step that will be run again from its start, with the answers so far.
// Generated dice needn't be kept, since the generator is wound back too.
type pause struct {
	Command  command
	Answers  []string
	question Question
}

var errPause = errors.New("paused")

// Question is what a paused step is waiting for, or nil.
func (f *Fight) Question() *Question {
	if f.paused == nil {
		return nil
	}
	question := f.paused.question
	return &question
}

// Scores gives, for the answers to a paused choice, the score that the chooser would next roll against if the later
// choices took their defaults. It is empty unless those scores tell some answers apart.
func (f *Fight) Scores() map[string]*explain.Event {
	const mostAnswers = 12
	q := f.Question()
	if q == nil || q.Dice != "" || len(q.Answers) > mostAnswers {
		return nil
	}
	scores, distinct := map[string]*explain.Event{}, map[string]bool{}
	for _, answer := range q.Answers {
		trial := f.Clone()
		trial.options.Ask = func(next Question) (string, bool) { return "", next.Dice != "" }
		step, err := trial.Answer(answer)
		if next := step.Question; err == nil && next != nil && next.Who == q.Who && next.Against != nil {
			scores[answer], distinct[fmt.Sprint(next.Against.Name, next.Against.Value)] = next.Against, true
		}
	}
	if len(scores) == len(q.Answers) && len(distinct) == 1 {
		return nil
	}
	return scores
}

// Answer goes on with a paused step, given a total, faces, an answer, or "" for generated dice or the default.
func (f *Fight) Answer(answer string) (Step, error) {
	if f.paused == nil {
		return Step{}, ErrNotPaused
	}
	paused := f.paused // it goes on waiting unless the step gets further
	defer func() { f.paused = paused }()
	step, err := paused.Command.replay(f, append(slices.Clip(paused.Answers), answer))
	if err == nil {
		paused = f.paused
	}
	return step, err
}

// replay runs the command with some answers ready, and pauses at the next question unless Options.Ask answers it.
func (c command) replay(f *Fight, answers []string) (Step, error) {
	f.paused, f.dealer = nil, dealer{fight: f, answers: answers, replaying: true}
	defer f.dealer.finish()
	return c.run(f)
}

// Cancel drops a paused step, and reports whether there was one.
func (f *Fight) Cancel() bool {
	was := f.paused != nil
	f.paused = nil
	return was
}

// A dealer supplies the rolls and choices of one step: from the action's own totals, then from the answers so far, then by asking.
type dealer struct {
	fight     *Fight
	rolling   []value.Rolled
	answers   []string
	used      int
	replaying bool
	waiting   *Question
}

// ifNeeded returns nil if the step's dice are all to be generated, which is quicker without a dealer.
func (d *dealer) ifNeeded() runtime.Dealer {
	if d.fight.options.Ask == nil && !d.replaying && len(d.rolling) == 0 {
		return nil
	}
	return d
}

func (d *dealer) checkSpent() error {
	if len(d.rolling) > 0 {
		left := d.rolling[0].String()
		return &AnswerError{Answer: left, Reason: fmt.Sprintf("there are more totals than rolls: %s is left over", left)}
	}
	return nil
}

// finish readies the dealer for the next step, and gives the pause that this one came to, if any.
func (d *dealer) finish() (p *pause) {
	if d.waiting != nil {
		p = &pause{Answers: d.answers, question: *d.waiting}
	}
	*d = dealer{fight: d.fight}
	return p
}

func (d *dealer) next(question Question) string {
	if d.used == len(d.answers) {
		answer, later := "", d.replaying
		if ask := d.fight.options.Ask; ask != nil {
			answer, later = guarded(ask, question)
		}
		if later {
			d.waiting = &question
			fault.Abort(errPause)
		}
		d.answers = append(d.answers, answer)
	}
	d.used++
	return strings.TrimSpace(d.answers[d.used-1])
}

// A hostPanic carries a panic of Options.Ask or of a bound stat out of its step, so that the step is undone before it goes on.
type hostPanic struct{ value any }

func (hostPanic) Error() string { return "the host panicked" }

func guarded(ask func(Question) (string, bool), question Question) (string, bool) {
	defer abortOnPanic()
	return ask(question)
}

func abortOnPanic() {
	if stopped := recover(); stopped != nil {
		fault.Abort(hostPanic{stopped})
	}
}

// orPanic returns an error, unless it is a hostPanic, which it lets go on.
func orPanic(err error) error {
	if stopped, ok := err.(hostPanic); ok {
		panic(stopped.value)
	}
	return err
}

func (d *dealer) Asks(int) bool { return d.replaying || d.fight.options.Ask != nil }

func (d *dealer) Roll(q runtime.Question) (value.Rolled, bool) {
	question, answer := d.describeRoll(q), ""
	if len(d.rolling) > 0 {
		answer, d.rolling = d.rolling[0].String(), d.rolling[1:]
	} else if d.Asks(q.Who) {
		answer = d.next(question)
	}
	if answer == "" {
		return value.Rolled{}, false
	}
	given, readable := value.ParseRolled(answer)
	if !readable {
		wanted := "a total: give a whole number"
		if q.Each {
			wanted = fmt.Sprintf("a list of faces: give %d, each", question.Pool)
		}
		fault.Abort(&AnswerError{question, answer, fmt.Sprintf("%q is not %s from %d to %d", answer, wanted, question.Min, question.Max)})
	}
	rolled, problem := q.Accept(given)
	if problem != nil {
		fault.Abort(&AnswerError{question, answer, problem.Message + ": " + problem.Hint})
	}
	return rolled, true
}

func (d *dealer) describeRoll(q runtime.Question) Question {
	g := d.fight.game
	question := Question{For: q.Purpose, Place: q.Span.Place(), Dice: q.Dice.String(), Against: q.Against}
	question.Min, question.Max = q.Dice.Bounds()
	if q.Each {
		question.Pool = int(q.Dice.Count())
		question.Min, question.Max = q.Dice.FaceBounds()
	}
	question.Text = "roll " + question.Dice
	if q.Who >= 0 {
		question.Who, question.Text = g.Entrants[q.Who].ID, g.Entrants[q.Who].Name+" rolls "+question.Dice
	}
	if q.Purpose != "" {
		question.Text += " for " + dsl.Words(q.Purpose)
	}
	if q.Against != nil {
		question.Text += fmt.Sprintf(" (%s %v)", dsl.Words(q.Against.Name), q.Against.Value)
	}
	for i, who := range q.Candidates {
		question.Answers = append(question.Answers, g.Entrants[who].ID)
		question.Text += fmt.Sprintf(", %d is %s", i+1, g.Entrants[who].Name)
	}
	return question
}

func (d *dealer) Choose(q runtime.Question) int64 {
	chooser, t := d.fight.game.Entrants[q.Who], q.Choice.Type
	question := Question{
		Text: chooser.Name + " chooses " + dsl.Words(q.Choice.Name), Who: chooser.ID, For: q.Choice.Name,
		Place: q.Span.Place(), Default: t.Format(q.Default),
	}
	for _, allowed := range q.Allowed {
		question.Answers = append(question.Answers, t.Format(allowed))
	}
	answer := d.next(question)
	if answer == "" {
		return q.Default
	}
	raw, err := parseValue(answer, t)
	if err != nil || !slices.Contains(q.Allowed, raw) {
		fault.Abort(&AnswerError{question, answer, fmt.Sprintf("%q is not an answer: choose from %s", answer,
			strings.Join(question.Answers, ", "))})
	}
	return raw
}
