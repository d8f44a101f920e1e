package service

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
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

type stepper func(*interpreter.Fight) (interpreter.Step, error)

// A taker takes one step of a request, and adds it to the reply.
type taker func(stepper) (interpreter.Step, error)

func (c *call) step(p stepParams, step stepper) (stepped, error) {
	return c.steps(p, func(_ *interpreter.Fight, take taker) error {
		_, err := take(step)
		return err
	})
}

// steps runs play, whose steps happen all together or not at all.
func (c *call) steps(p stepParams, play func(*interpreter.Fight, taker) error) (stepped, error) {
	if slices.ContainsFunc(p.Ask, func(asked asked) bool { return asked != askDice && asked != askChoices }) {
		return stepped{}, badParams(`"ask" takes a list of %q and %q`, askDice, askChoices)
	}
	return using(c, p.fightParams, func(t *session) (result stepped, err error) {
		var events []*explain.Event
		t.asks, result.Changes = p.Ask, []interpreter.Change{}
		result.position, err = c.change(t, p, func() (taken int, err error) {
			take := func(next stepper) (interpreter.Step, error) {
				step, err := t.take(next)
				if err == nil {
					taken, events, result.Changes = taken+1, append(events, step.Events...), append(result.Changes, step.Changes...)
				}
				return step, err
			}
			if err = play(t.fight, take); err == nil && p.Onward {
				err = t.goOnward(take)
			}
			return taken, err
		})
		result.told = tell(events, p.Why)
		if t.table != nil {
			result.WhyAccount = explain.Account(events, true)
		}
		return result, err
	})
}

// goOnward takes the steps that need nobody. If everybody is automatic, it stops after a turn of each.
func (t *session) goOnward(take taker) error {
	canGoOn := func() bool { return !t.fight.Over() && t.fight.Question() == nil }
	for turns := len(t.fight.IDs()); canGoOn(); turns-- {
		if _, err := take((*interpreter.Fight).Advance); err != nil {
			return err
		}
		if who, _ := t.fight.Turn(); !canGoOn() || turns == 0 || t.table == nil || !slices.Contains(t.table.Automatic, who) {
			break
		}
		if _, err := take(byTactic); err != nil {
			return err
		}
	}
	return nil
}

func byTactic(f *interpreter.Fight) (interpreter.Step, error) { return f.Auto() }

func (t *session) take(step stepper) (interpreter.Step, error) {
	if t.table == nil {
		return step(t.fight)
	}
	return t.table.Take(func() (interpreter.Step, error) { return step(t.fight) })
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

func (c *call) takeActions(p actParams, take func(*interpreter.Fight, ...*interpreter.Action) (interpreter.Step, error)) (stepped, error) {
	return c.step(p.stepParams, func(f *interpreter.Fight) (interpreter.Step, error) {
		actions, err := prepare(f, p.Actions, p.Parts...)
		if err != nil {
			return interpreter.Step{}, err
		}
		return take(f, actions...)
	})
}

func (c *call) act(p actParams) (stepped, error) {
	if p.Actions == nil && p.Parts == nil {
		return stepped{}, badParams(`give "actions", such as "ada pass"; "moves" lists them`)
	}
	return c.takeActions(p, (*interpreter.Fight).Act)
}

func (c *call) auto(p actParams) (stepped, error) { return c.takeActions(p, (*interpreter.Fight).Auto) }

// finishParams say how far tactics play.
type finishParams struct {
	stepParams
	Rounds int `json:"rounds,omitempty"` // the most further rounds; 100 if it is left out
}

// finish stops while its steps can all still be undone, and while its reply is of a size to send.
func (c *call) finish(p finishParams) (stepped, error) {
	const usualRounds = 100
	if p.Rounds < 0 || p.Rounds > limits.Rounds {
		return stepped{}, badParams(`"rounds" must be from 1 to %d`, limits.Rounds)
	}
	return c.steps(p.stepParams, func(f *interpreter.Fight, take taker) error {
		last, told, work := f.Round()+cmp.Or(p.Rounds, usualRounds), 0, int64(0)
		for range limits.Undo / 2 {
			if f.Finished(last) || told > limits.Events || work > limits.StepWork {
				break
			}
			step, err := take(byTactic)
			if err != nil {
				return err
			}
			if step.Question != nil || c.ctx.Err() != nil {
				break
			}
			told, work = told+len(explain.Account(step.Events, true)), work+inside.Of(f).Spent()
		}
		return c.ctx.Err()
	})
}

func (c *call) advance(p stepParams) (stepped, error) { return c.step(p, (*interpreter.Fight).Advance) }

func (c *call) endTurn(p stepParams) (stepped, error) { return c.step(p, (*interpreter.Fight).EndTurn) }

// whoParams name a combatant by his id.
type whoParams struct {
	stepParams
	Who string `json:"who"`
}

func (c *call) beginTurn(p whoParams) (stepped, error) {
	return c.step(p.stepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.BeginTurn(p.Who) })
}

func (c *call) beginRound(p stepParams) (stepped, error) {
	return c.step(p, (*interpreter.Fight).BeginRound)
}

func (c *call) end(p stepParams) (stepped, error) { return c.step(p, (*interpreter.Fight).End) }

// answerParams answer a paused step. Without "ask", it pauses again at any further question.
type answerParams struct {
	stepParams
	// Answer is the dice's total or a choice. Left out, it has the dice generated or takes the default.
	Answer scalar `json:"answer,omitempty"`
}

func (c *call) giveAnswer(p answerParams) (stepped, error) {
	if p.Ask == nil {
		p.Ask = []asked{askDice, askChoices}
	}
	return c.step(p.stepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.Answer(string(p.Answer)) })
}
