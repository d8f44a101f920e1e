package service

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

// stepParams are what every step takes.
type stepParams struct {
	fightParams
	// Ask lists the questions at which the step pauses, until "answer". For the others, dice are generated
	// and choices follow tactics and defaults. A table goes by its own settings instead.
	Ask []asked `json:"ask,omitempty"`
	// Why has the account take every score apart, and give each rule's place.
	Why bool `json:"why,omitempty"`
	// Follows has the step undone with the one before it, as suits a turn that plays itself. It is for a table,
	// where each other step and each answer is undone by itself.
	Follows bool `json:"follows,omitempty"`
	// Onward has the step go on, as "advance" does, until somebody is about to act or to answer. At a table that is
	// past the turns of those who are automatic.
	Onward bool `json:"onward,omitempty"`
}

// told is what happened, as data and as a GM's account.
type told struct {
	Events  []*explain.Event `json:"events"`
	Account []explain.Line   `json:"account"`
}

func tell(events []*explain.Event, why bool) told {
	return told{orEmpty(events), orEmpty(explain.Account(events, why))}
}

// orEmpty keeps a list from being sent as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// stepped is what came of a step. If it has a question, it has paused, and nothing has changed yet.
type stepped struct {
	position
	told
	Changes []interpreter.Change `json:"changes"`
	// WhyAccount is set at a table: the account with every score taken apart.
	WhyAccount []explain.Line `json:"whyAccount,omitempty"`
}

// A stepper takes the steps of one request, and gathers them for the reply.
type stepper struct {
	*session
	taken   int
	events  []*explain.Event
	changes []interpreter.Change
}

func (s *stepper) take(next func() (interpreter.Step, error)) (step interpreter.Step, err error) {
	if s.table == nil {
		step, err = next()
	} else {
		step, err = s.table.Take(next)
	}
	if err == nil {
		s.taken, s.events, s.changes = s.taken+1, append(s.events, step.Events...), append(s.changes, step.Changes...)
	}
	return step, err
}

func (s *stepper) byTactic() (interpreter.Step, error) { return s.Fight.Auto() }

// steps runs play, whose steps happen all together or not at all.
func (c fightCall) steps(p stepParams, play func(*stepper) error) (result stepped, err error) {
	if slices.ContainsFunc(p.Ask, func(asked asked) bool { return asked != askDice && asked != askChoices }) {
		return result, badParams(`"ask" takes a list of %q and %q`, askDice, askChoices)
	}
	c.asks = p.Ask
	s := &stepper{session: c.session}
	result.position, err = c.atomically(p, func() (int, error) {
		err := play(s)
		if err == nil && p.Onward {
			err = s.goOnward()
		}
		return s.taken, err
	})
	result.told, result.Changes = tell(s.events, p.Why), orEmpty(s.changes)
	if c.table != nil {
		result.WhyAccount = explain.Account(s.events, true)
	}
	return result, err
}

// step is steps for just one.
func (c fightCall) step(p stepParams, next func() (interpreter.Step, error)) (stepped, error) {
	return c.steps(p, func(s *stepper) error {
		_, err := s.take(next)
		return err
	})
}

// asStep adapts a step of a Fight that takes no arguments.
func asStep(next func(*interpreter.Fight) (interpreter.Step, error)) func(fightCall, stepParams) (stepped, error) {
	return func(c fightCall, p stepParams) (stepped, error) {
		return c.step(p, func() (interpreter.Step, error) { return next(c.Fight) })
	}
}

// goOnward takes the steps that need nobody. If everybody is automatic, it stops after a turn of each.
func (s *stepper) goOnward() error {
	canGoOn := func() bool { return !s.Fight.Over() && s.Fight.Question() == nil }
	for turns := len(s.Fight.IDs()); canGoOn(); turns-- {
		if _, err := s.take(s.Fight.Advance); err != nil {
			return err
		}
		if who, _ := s.Fight.Turn(); !canGoOn() || turns == 0 || !slices.Contains(s.Automatic, who) {
			break
		}
		if _, err := s.take(s.byTactic); err != nil {
			return err
		}
	}
	return nil
}

// actParams hold actions, such as "ada push bob hard=true rolling 9, 12", or for an effect "hurt bob 7".
type actParams struct {
	stepParams
	Actions texts `json:"actions,omitempty"`
	// Parts are more actions, after those, given as values that need no quoting.
	Parts []interpreter.ActionParts `json:"parts,omitempty"`
}

func prepare(f *interpreter.Fight, texts []string, parts ...interpreter.ActionParts) ([]*interpreter.Action, error) {
	if most := limits.Combatants * limits.Actions; len(texts)+len(parts) > most {
		return nil, errorf(Limit, "there are too many actions: the limit is %d", most)
	}
	actions, err := f.PrepareAll(texts...)
	for i := 0; err == nil && i < len(parts); i++ {
		var action *interpreter.Action
		action, err = f.Build(parts[i])
		actions = append(actions, action)
	}
	return actions, err
}

func (c fightCall) takeActions(p actParams, take func(...*interpreter.Action) (interpreter.Step, error)) (stepped, error) {
	return c.step(p.stepParams, func() (interpreter.Step, error) {
		actions, err := prepare(c.Fight, p.Actions, p.Parts...)
		if err != nil {
			return interpreter.Step{}, err
		}
		return take(actions...)
	})
}

func (c fightCall) act(p actParams) (stepped, error) {
	if p.Actions == nil && p.Parts == nil {
		return stepped{}, badParams(`give "actions", such as "ada pass"; "moves" lists them`)
	}
	return c.takeActions(p, c.Fight.Act)
}

func (c fightCall) auto(p actParams) (stepped, error) { return c.takeActions(p, c.Fight.Auto) }

// finishParams say how far tactics play.
type finishParams struct {
	stepParams
	Rounds int `json:"rounds,omitempty"` // the most further rounds; 100 if it is left out
}

// finish stops while its steps can all still be undone, and while its reply is of a size to send.
func (c fightCall) finish(p finishParams) (stepped, error) {
	const usualRounds = 100
	if p.Rounds < 0 || p.Rounds > limits.Rounds {
		return stepped{}, badParams(`"rounds" must be from 1 to %d`, limits.Rounds)
	}
	return c.steps(p.stepParams, func(s *stepper) error {
		g, lines, work := inside.Of(c.Fight), 0, int64(0)
		err := core.PlayOut(c.ctx, g, cmp.Or(p.Rounds, usualRounds), func() (bool, error) {
			step, err := s.take(s.byTactic)
			lines, work = lines+len(explain.Account(step.Events, true)), work+g.Spent()
			return step.Question == nil && s.taken < limits.Undo/2 && lines <= limits.Events && work <= limits.StepWork, err
		})
		return cmp.Or(err, c.ctx.Err())
	})
}

// whoParams name a combatant by his id.
type whoParams struct {
	stepParams
	Who string `json:"who"`
}

func (c fightCall) beginTurn(p whoParams) (stepped, error) {
	return c.step(p.stepParams, func() (interpreter.Step, error) { return c.Fight.BeginTurn(p.Who) })
}

// answerParams answer a paused step. Without "ask", it pauses again at any further question.
type answerParams struct {
	stepParams
	// Answer is the dice's total or a choice. Left out, it has the dice generated or takes the default.
	Answer scalar `json:"answer,omitempty"`
}

func (c fightCall) giveAnswer(p answerParams) (stepped, error) {
	if p.Ask == nil {
		p.Ask = []asked{askDice, askChoices}
	}
	return c.step(p.stepParams, func() (interpreter.Step, error) { return c.Fight.Answer(string(p.Answer)) })
}
