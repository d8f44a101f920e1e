package service

import (
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// fightParams name a fight: one that the service keeps, or one that the host keeps.
type fightParams struct {
	// Fight is the id of a kept fight.
	Fight string `json:"fight,omitempty"`
	// State is a saved fight, or a table, in place of an id. It has copies of its rules files. Files that are sent
	// take their place, but a table keeps its own until "reload".
	State object `json:"state,omitempty"`
	sent
	coached
}

// asked is a kind of question that pauses a step.
type asked string

// The kinds of question.
const (
	askDice    asked = "dice"
	askChoices asked = "choices"
)

func (t *session) options(seed uint64) interpreter.Options {
	return interpreter.Options{Seed: seed, Ask: func(q interpreter.Question) (string, bool) {
		return "", q.Dice != "" && slices.Contains(t.asks, askDice) || q.Dice == "" && slices.Contains(t.asks, askChoices)
	}}
}

// resume opens a saved fight or a table's file. With seated, a saved fight is put on a table too.
func (c *call) resume(state object, p rulesParams, seated bool) (*session, *interpreter.Save, error) {
	file, err := tabletop.Read("(state)", []byte(laidOut(state)))
	if err != nil {
		return nil, nil, err
	}
	save, err := file.Save()
	if err != nil {
		return nil, nil, err
	}
	t, loader := newSession(), c.loader(p)
	loader.AsSaved = !file.IsBare()
	rules, err := loader.RulesOf(save, p.Rules...)
	if err != nil {
		return nil, nil, err
	}
	if file.IsBare() && !seated {
		t.Fight, err = rules.Resume(save, t.options(0))
		return t, save, err
	}
	t, err = atTable(file.Open(save, rules, loader))
	return t, save, err
}

// A fightCall is a call that has a fight to itself.
type fightCall struct {
	*call
	*session
}

func (p fightParams) fight() fightParams { return p }

// withFight finds or resumes a fight, and runs use while it is locked.
func (c *call) withFight(p fightParams, use func(fightCall)) (err error) {
	var t *session
	switch err = checkEffort(p.BestEffort); {
	case err != nil:
	case isGiven(p.State) == (p.Fight != ""):
		err = badParams(`give either "fight", an id from "start", or "state", a saved fight`)
	case p.Fight == "":
		t, _, err = c.resume(p.State, rulesParams{sent: p.sent}, false)
	default:
		t, err = c.fights.find(p.Fight, false)
	}
	if err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	defer func() {
		if stopped := recover(); stopped != nil { // a fault in Clinch must not leave half a step behind
			inside.Of(t.Fight).State.Rewind(0)
			t.Fight = t.Fight.Clone()
			panic(stopped)
		}
	}()
	if t.table != nil {
		t.table.SetTraining(c.ctx, c.training(t, p.BestEffort))
	} else {
		t.Fight.SetTraining(c.ctx, c.training(t, p.BestEffort))
	}
	use(fightCall{c, t})
	return nil
}

// copyOf returns a private copy of a fight, and then detaches the call.
func (c *call) copyOf(p fightParams) (fight *interpreter.Fight, err error) {
	if err := c.withFight(p, func(held fightCall) { fight = held.Fight.Clone() }); err != nil {
		return nil, err
	}
	return fight, c.detach()
}

// startParams begin a fight from an encounter, from rules alone (with nobody in it yet), or from a saved fight.
type startParams struct {
	encounterParams
	// State is a saved fight to go on with. Any rules and settings stack on its own.
	State object `json:"state,omitempty"`
	// Seed decides the generated dice. Without it, one is picked at random; a saved fight has its own dice.
	Seed *uint64 `json:"seed,omitempty"`
	// Fight is the id to keep it under. Without it, one is made up.
	Fight string `json:"fight,omitempty"`
	// Stateless leaves the fight to the host, as "state", and keeps nothing.
	Stateless bool `json:"stateless,omitempty"`
	// Hosted leaves time to the host. Turns come in the order of its actions and of "beginTurn", a round begins only at
	// "beginRound", and the fight goes on until "end". A saved fight keeps this setting as it was.
	Hosted bool `json:"hosted,omitempty"`
	// Best has everybody in a new fight follow best play, as the tactic "best" has one combatant.
	Best bool `json:"best,omitempty"`
	// Table has the fight played at a table, as "clinch play" does. Its state is then that command's file, with the log,
	// the declarations and the latest steps to undo.
	Table *arrangement `json:"table,omitempty"`
}

// started is a fight that has begun.
type started struct {
	position
	Seed     *uint64             `json:"seed,omitempty"`
	Warnings []editor.Diagnostic `json:"warnings"` // doubts about character sheets
	// RulesChanged says that a saved fight's rules are not what they were when it was saved.
	RulesChanged bool `json:"rulesChanged,omitempty"`
	// Dropped is what those rules have no place for, such as "ada's fatigue = 2".
	Dropped []string `json:"dropped,omitempty"`
}

// A position is how a fight stands.
type position struct {
	Fight  string             `json:"fight,omitempty"` // its id, if it is kept
	State  object             `json:"state,omitempty"` // otherwise, what to send with the next request
	Status interpreter.Status `json:"status"`
	// Question is what a paused step is waiting for, and SoFar is that step's account up to there.
	Question *interpreter.Question `json:"question,omitempty"`
	SoFar    []explain.Line        `json:"soFar,omitempty"`
	// Scores has, for the answers to a choice, the score that the chooser would next roll against.
	Scores map[string]*explain.Event `json:"scores,omitempty"`
	// Table is set for a fight at a table, as is WhySoFar: SoFar with every score taken apart.
	Table    *seating       `json:"table,omitempty"`
	WhySoFar []explain.Line `json:"whySoFar,omitempty"`
}

func (t *session) position(why bool) (position, error) {
	status, err := t.Fight.Status()
	p := position{Fight: t.id, Status: status, Question: t.Fight.Question(), Table: seatingOf(t.table)}
	if t.id == "" && err == nil {
		p.State, err = t.state()
	}
	if p.Question != nil {
		p.SoFar, p.Scores = explain.Account(p.Question.SoFar, why), t.Fight.Scores()
	}
	if p.Question != nil && t.table != nil {
		p.WhySoFar = explain.Account(p.Question.SoFar, true)
	}
	return p, err
}

// state refuses to give what could not be sent back, with room for the rest of a request.
func (t *session) state() (state object, err error) {
	const most = limits.RequestBytes - limits.TotalBytes
	if t.table != nil {
		state = t.table.Encode("")
	} else {
		state = t.Fight.Save()
	}
	if len(state) > most {
		return nil, errorf(Limit, "this fight is too large to be passed as state: the limit is %d MiB", most>>20)
	}
	return state, nil
}

func (c *call) start(p startParams) (reply started, err error) {
	const longestID = 200
	begin := c.beginEncounter
	switch {
	case p.Stateless && p.Fight != "" || len(p.Fight) > longestID:
		return reply, badParams(`"fight" is an id of at most %d bytes, for a fight that isn't stateless`, longestID)
	case isGiven(p.State) && len(p.Encounter)+len(p.Sheets)+len(p.Edits) > 0:
		return reply, badParams(`give either "state" or an encounter`)
	case (p.Hosted || p.Best) && (p.Table != nil || isGiven(p.State)):
		return reply, badParams(`"hosted" or "best" is for a new fight that isn't at a table; a saved one stays as it was`)
	case isGiven(p.State):
		begin = c.beginSaved
	}
	reply = started{Seed: p.Seed, Warnings: []editor.Diagnostic{}}
	t, err := begin(p, &reply)
	if err != nil {
		return reply, err
	}
	if p.Table != nil {
		if err := p.Table.apply(t.table); err != nil {
			return reply, err
		}
	}
	if reply.position, err = t.position(false); err != nil || p.Stateless {
		return reply, err
	}
	t.texts = c.size
	err = c.fights.put(p.Fight, t)
	reply.Fight, reply.State = t.id, nil
	return reply, err
}

func (c *call) beginEncounter(p startParams, reply *started) (*session, error) {
	e, err := c.encounter(p.encounterParams)
	if err != nil {
		return nil, err
	}
	reply.Warnings = editor.Describe(e.Warnings())
	if p.Seed == nil {
		reply.Seed = new(uint64(rand.Uint32()))
	}
	if p.Table != nil {
		return atTable(tabletop.Start(e, *reply.Seed, tabletop.Settings{}))
	}
	t := newSession()
	options := t.options(*reply.Seed)
	options.Hosted, options.Best = p.Hosted, p.Best
	t.Fight, err = e.Start(options)
	return t, err
}

func (c *call) beginSaved(p startParams, reply *started) (*session, error) {
	t, save, err := c.resume(p.State, p.rulesParams, p.Table != nil)
	if err != nil {
		return nil, err
	}
	if p.Seed != nil && t.Fight.Question() != nil {
		return nil, interpreter.ErrPaused // the dice that it has been told of would change
	} else if p.Seed != nil {
		t.Fight.Reseed(*p.Seed)
	}
	reply.RulesChanged, reply.Dropped = save.Fingerprint() != t.Fight.Ruleset().Fingerprint(), t.Fight.Dropped()
	return t, nil
}

func (c fightCall) status(fightParams) (position, error) { return c.position(false) }

// saved is a fight as data, which "start" and "clinch play" both open.
type saved struct {
	State object `json:"state"`
}

func (c fightCall) save(fightParams) (saved, error) {
	state, err := c.state()
	return saved{state}, err
}

// keptParams name a kept fight.
type keptParams struct {
	Fight string `json:"fight"`
}

// nothing is an empty object.
type nothing struct{}

func (c *call) close(p keptParams) (nothing, error) {
	_, err := c.fights.find(p.Fight, true)
	return nothing{}, err
}

// evalParams hold an expression without dice, such as "defense(bob) > 10".
type evalParams struct {
	fightParams
	Expression string `json:"expression"`
}

// evaluated is the value of an expression.
type evaluated struct {
	Value interpreter.Value `json:"value"`
	Text  string            `json:"text"` // exact, as in "1/3"
	Type  string            `json:"type"`
}

func evaluatedOf(v interpreter.Value) evaluated { return evaluated{v, v.String(), v.Type()} }

func (c fightCall) eval(p evalParams) (evaluated, error) {
	v, err := c.Fight.Eval(p.Expression)
	return evaluatedOf(v), err
}

// explained is a value with the scores that went into it.
type explained struct {
	evaluated
	told
}

func (c fightCall) why(p evalParams) (explained, error) {
	v, events, err := c.Fight.Why(p.Expression)
	return explained{evaluatedOf(v), tell(events, true)}, err
}
