package service

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

// StepParams are what every step takes.
type StepParams struct {
	FightParams
	// Ask lists the questions at which the step pauses, until "answer". For the others, dice are generated
	// and choices follow tactics and defaults. A table goes by its own settings instead.
	Ask []Asked `json:"ask,omitempty"`
	// Why has the account take every score apart, and give each rule's place.
	Why bool `json:"why,omitempty"`
	// Follows has the step undone with the one before it, as suits a turn that plays itself. It is for a table,
	// where each other step and each answer is undone by itself.
	Follows bool `json:"follows,omitempty"`
	// Onward has the step go on, as "advance" does, until somebody is about to act or to answer. At a table that is
	// past the turns of those who are automatic.
	Onward bool `json:"onward,omitempty"`
}

// Told is what happened, as data and as a GM's account.
type Told struct {
	Events  []*explain.Event `json:"events"`
	Account []explain.Line   `json:"account"`
}

func tell(events []*explain.Event, why bool) Told {
	return Told{orEmpty(events), orEmpty(explain.Account(events, why))}
}

// orEmpty keeps a list from being sent as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Stepped is what came of a step. If it has a question, it has paused, and nothing has changed yet.
type Stepped struct {
	Position
	Told
	Changes []interpreter.Change `json:"changes"`
	// WhyAccount is set at a table: the account with every score taken apart.
	WhyAccount []explain.Line `json:"whyAccount,omitempty"`
}

type stepper func(*interpreter.Fight) (interpreter.Step, error)

// A taker takes one step of a request, and adds it to the reply.
type taker func(stepper) (interpreter.Step, error)

func (c *call) step(p StepParams, step stepper) (Stepped, error) {
	return c.steps(p, func(_ *interpreter.Fight, take taker) error {
		_, err := take(step)
		return err
	})
}

// steps runs play, whose steps happen all together or not at all.
func (c *call) steps(p StepParams, play func(*interpreter.Fight, taker) error) (Stepped, error) {
	if slices.ContainsFunc(p.Ask, func(asked Asked) bool { return asked != Dice && asked != Choices }) {
		return Stepped{}, badParams(`"ask" takes a list of %q and %q`, Dice, Choices)
	}
	return using(c, p.FightParams, func(t *table) (result Stepped, err error) {
		var events []*explain.Event
		t.asks, result.Changes = p.Ask, []interpreter.Change{}
		result.Position, err = c.change(t, p, func() (taken int, err error) {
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
		result.Told = tell(events, p.Why)
		if t.top != nil {
			result.WhyAccount = explain.Account(events, true)
		}
		return result, err
	})
}

// goOnward takes the steps that need nobody. If everybody is automatic, it stops after a turn of each.
func (t *table) goOnward(take taker) error {
	canGoOn := func() bool { return !t.fight.Over() && t.fight.Question() == nil }
	for turns := len(t.fight.IDs()); canGoOn(); turns-- {
		if _, err := take((*interpreter.Fight).Advance); err != nil {
			return err
		}
		if who, _ := t.fight.Turn(); !canGoOn() || turns == 0 || t.top == nil || !slices.Contains(t.top.Automatic, who) {
			break
		}
		if _, err := take(byTactic); err != nil {
			return err
		}
	}
	return nil
}

func byTactic(f *interpreter.Fight) (interpreter.Step, error) { return f.Auto() }

func (t *table) take(step stepper) (interpreter.Step, error) {
	if t.top == nil {
		return step(t.fight)
	}
	return t.top.Take(func() (interpreter.Step, error) { return step(t.fight) })
}

// ActParams hold actions, such as "ada push bob hard=true rolling 9, 12", or for an effect "hurt bob 7".
type ActParams struct {
	StepParams
	Actions Texts `json:"actions,omitempty"`
}

func prepare(f *interpreter.Fight, texts []string) ([]*interpreter.Action, error) {
	if most := limits.Combatants * limits.Actions; len(texts) > most {
		return nil, errorf(Limit, "there are too many actions: the limit is %d", most)
	}
	return f.PrepareAll(texts...)
}

func (c *call) takeActions(p ActParams, take func(*interpreter.Fight, ...*interpreter.Action) (interpreter.Step, error)) (Stepped, error) {
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) {
		actions, err := prepare(f, p.Actions)
		if err != nil {
			return interpreter.Step{}, err
		}
		return take(f, actions...)
	})
}

func (c *call) act(p ActParams) (Stepped, error) {
	if p.Actions == nil {
		return Stepped{}, badParams(`give "actions", such as "ada pass"; "moves" lists them`)
	}
	return c.takeActions(p, (*interpreter.Fight).Act)
}

func (c *call) auto(p ActParams) (Stepped, error) { return c.takeActions(p, (*interpreter.Fight).Auto) }

// FinishParams say how far tactics play.
type FinishParams struct {
	StepParams
	Rounds int `json:"rounds,omitempty"` // the most further rounds; 100 if it is left out
}

// finish stops while its steps can all still be undone, and while its reply is of a size to send.
func (c *call) finish(p FinishParams) (Stepped, error) {
	const usualRounds = 100
	if p.Rounds < 0 || p.Rounds > limits.Rounds {
		return Stepped{}, badParams(`"rounds" must be from 1 to %d`, limits.Rounds)
	}
	return c.steps(p.StepParams, func(f *interpreter.Fight, take taker) error {
		m := inside.Of(f)
		last, told, work := f.Round()+cmp.Or(p.Rounds, usualRounds), 0, int64(0)
		for range limits.Undo / 2 {
			if f.Over() || f.Round() >= last && m.BetweenRounds() || told > limits.Events || work > limits.StepWork {
				break
			}
			step, err := take(byTactic)
			if err != nil {
				return err
			}
			if step.Question != nil || c.ctx.Err() != nil {
				break
			}
			told, work = told+len(explain.Account(step.Events, true)), work+m.Spent()
		}
		return c.ctx.Err()
	})
}

func (c *call) advance(p StepParams) (Stepped, error) { return c.step(p, (*interpreter.Fight).Advance) }

func (c *call) endTurn(p StepParams) (Stepped, error) { return c.step(p, (*interpreter.Fight).EndTurn) }

// WhoParams name a combatant by his id.
type WhoParams struct {
	StepParams
	Who string `json:"who"`
}

func (c *call) beginTurn(p WhoParams) (Stepped, error) {
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.BeginTurn(p.Who) })
}

func (c *call) remove(p WhoParams) (Stepped, error) {
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.Remove(p.Who) })
}

// AnswerParams answer a paused step. Without "ask", it pauses again at any further question.
type AnswerParams struct {
	StepParams
	// Answer is the dice's total or a choice. Left out, it has the dice generated or takes the default.
	Answer Scalar `json:"answer,omitempty"`
}

func (c *call) giveAnswer(p AnswerParams) (Stepped, error) {
	if p.Ask == nil {
		p.Ask = []Asked{Dice, Choices}
	}
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.Answer(string(p.Answer)) })
}

// SetParams change one value of a combatant.
type SetParams struct {
	StepParams
	Edit
}

func (c *call) set(p SetParams) (Stepped, error) {
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.Set(p.Who, p.Field, p.Value) })
}

// RelationParams name a relation from one combatant to another.
type RelationParams struct {
	StepParams
	Relation string `json:"relation"`
	Who      string `json:"who"`
	With     string `json:"with"`
}

// RelateParams give a relation's fields too.
type RelateParams struct {
	RelationParams
	Fields map[string]Scalar `json:"fields,omitempty"`
}

func (c *call) relate(p RelateParams) (Stepped, error) {
	fields := map[string]any{}
	for name, value := range p.Fields {
		fields[name] = value
	}
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) {
		return f.Relate(p.Relation, p.Who, p.With, fields)
	})
}

func (c *call) unrelate(p RelationParams) (Stepped, error) {
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.Unrelate(p.Relation, p.Who, p.With) })
}

// AddParams bring a combatant in, under an id of the host's own.
type AddParams struct {
	WhoParams
	// Sheet has the keys that an encounter file gives a combatant: any stats and state, "name", "side" and "tactic".
	Sheet Object `json:"sheet,omitempty"`
}

func (c *call) add(p AddParams) (Stepped, error) {
	combatant := interpreter.Combatant{ID: p.Who}
	if isGiven(p.Sheet) {
		combatant.Sheet = p.Sheet
	}
	return c.step(p.StepParams, func(f *interpreter.Fight) (interpreter.Step, error) { return f.Add(combatant) })
}
