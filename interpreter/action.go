package interpreter

import (
	"context"
	"errors"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// An Action is a maneuver, a pass or a call of an effect, compiled to be used any number of times.
// It serves the fight that prepared it and that fight's clones, and goroutines may share it.
type Action struct {
	text    string
	orPass  bool
	roster  *core.Roster
	code    *compile.Code
	request *schedule.Request
	rolling []value.Rolled
}

// A Refusal is an action that the rules don't allow.
type Refusal struct {
	Action string `json:"action"`
	By     string `json:"by"` // the name of the requirement, forbid or option, or self, defeated, repeat or actions
	Reason string `json:"reason"`
	Place  string `json:"place"`
}

func (r *Refusal) Error() string { return r.Action + " is refused: " + r.Reason }

func refusalOf(action string, r *runtime.Refusal) *Refusal {
	return &Refusal{action, r.By, r.Reason, r.Span.Place()}
}

// Prepare compiles an action as it is spelled everywhere: "ada push bob hard=true choosing guard=duck rolling 9, 12",
// "ada pass", or for an effect "hurt bob 7".
func (f *Fight) Prepare(text string) (*Action, error) {
	action, rolling, err := f.ruleset.core.Checked.Action(&dsl.Source{Name: "action", Text: text}, f.roster.IDs)
	if err != nil {
		return nil, err
	}
	return &Action{text: text, roster: f.roster, code: f.game.Code(), request: f.game.Prepare(action), rolling: rolling}, nil
}

// String is the action as it was written.
func (a *Action) String() string { return a.text }

// IsEffect reports whether the action calls an effect, which takes nobody's turn.
func (a *Action) IsEffect() bool { return a.request.Effect != nil }

// IsFree reports whether it is a maneuver that uses up no action.
func (a *Action) IsFree() bool { return a.request.Maneuver != nil && a.request.Maneuver.Free }

// Actor is the id of who takes it. It is empty for an effect.
func (a *Action) Actor() string {
	if a.IsEffect() {
		return ""
	}
	return a.roster.IDs[a.request.Action.Actor.Value]
}

// Maneuver is the name of its maneuver, or "pass". It is empty for an effect.
func (a *Action) Maneuver() string {
	switch {
	case a.IsEffect():
		return ""
	case a.request.Maneuver == nil:
		return "pass"
	}
	return a.request.Maneuver.Name
}

// Targets are the ids that its maneuver is aimed at. One that is given by an expression is "".
func (a *Action) Targets() (ids []string) {
	for i := 0; !a.IsEffect() && i < len(a.request.Args); i++ {
		ids = append(ids, "")
		if target := a.request.Args[i]; target.Op == program.Const {
			ids[i] = a.roster.IDs[target.Value]
		}
	}
	return ids
}

// OrPass gives an action that becomes a pass where this one would be refused.
func (a *Action) OrPass() *Action {
	lenient := *a
	lenient.orPass = true
	return &lenient
}

// reprepare prepares an action again if the combatants have changed since.
func (f *Fight) reprepare(a *Action) (*Action, error) {
	if a.roster == f.roster && a.code == f.game.Code() {
		return a, nil
	}
	return recompile(f, a, a.roster, append([]*program.Expr{a.request.Action.Actor}, a.request.Args...), func() (*Action, error) {
		again, err := f.Prepare(a.text)
		if err == nil {
			again.orPass = a.orPass
		}
		return again, err
	})
}

// PrepareAll is Prepare for several actions. It stops at the first mistake.
func (f *Fight) PrepareAll(texts ...string) (actions []*Action, err error) {
	for _, text := range texts {
		action, err := f.Prepare(text)
		if err != nil {
			return nil, err
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// Do prepares actions and takes them, as Act does.
func (f *Fight) Do(actions ...string) (Step, error) {
	prepared, err := f.PrepareAll(actions...)
	if err != nil {
		return Step{}, err
	}
	return f.Act(prepared...)
}

// Act takes actions as one step.
//
// In turns, each is its actor's turn, with its start and end rules, whatever the initiative. A turn stays open
// while its combatant has an action left. In rounds, the actions make one round, in which the others pass,
// and any effects among them come first.
func (f *Fight) Act(actions ...*Action) (Step, error) { return f.act(false, actions) }

// Auto plays the next turn, or the rest of the open one, by its combatant's tactic.
// In rounds it plays one round, in which those who have none of the given actions follow their tactics.
func (f *Fight) Auto(actions ...*Action) (Step, error) { return f.act(true, actions) }

func (f *Fight) act(auto bool, actions []*Action) (Step, error) {
	if f.paused != nil {
		return Step{}, ErrPaused
	}
	for _, a := range actions {
		f.dealer.rolling = append(f.dealer.rolling, a.rolling...)
	}
	describe := func() command {
		c := command{Kind: actCommand, Auto: auto}
		for _, a := range actions {
			c.Actions = append(c.Actions, commandAction{a.text, a.orPass})
		}
		return c
	}
	return f.step(describe, func() {
		f.game.Automatic = auto
		f.catchUp()
		if f.ruleset.InRounds() {
			f.playRound(auto, actions)
			return
		}
		for _, a := range actions {
			f.playAction(fault.Must(f.reprepare(a)))
		}
		if auto {
			f.playTurn()
		}
	})
}

func (f *Fight) playAction(a *Action) {
	g := f.game
	start, generator := len(g.State.Journal), g.Generator
	verdict := f.play(a)
	if !verdict.Reached {
		fault.Abort(ErrOver)
	}
	if verdict.Refusal == nil || a.orPass {
		return
	}
	// It stays a pass if it was the rules at the start of the turn that made it illegal.
	g.State.Before(start, func() {
		rolled := g.Generator
		g.Generator = generator
		if !g.Allows(a.request) {
			fault.Abort(refusalOf(a.text, verdict.Refusal))
		}
		g.Generator = rolled
	})
}

func (f *Fight) play(a *Action) game.Verdict {
	return f.game.Player().Play([]*schedule.Request{a.request}, nil)[0]
}

func (f *Fight) playTurn() {
	if f.game.Over() && !f.game.Unsettled() {
		fault.Abort(ErrOver)
	}
	f.needTurn()
	if !f.game.PlayTurn() {
		who := f.game.Turn()
		fault.Fail(f.game.TacticOf(who).Span, `let the tactic come to a maneuver that has a cost, to "end turn" or to pass`,
			"%s's turn does not end: the limit is %d maneuvers", f.game.Entrants[who].Name, limits.TurnManeuvers)
	}
}

func (f *Fight) playRound(auto bool, actions []*Action) {
	declared := make([]*Action, 0, 16) // a small constant capacity keeps it on the stack
	f.requests = f.requests[:0]
	for _, a := range actions {
		a = fault.Must(f.reprepare(a))
		if a.IsEffect() {
			f.play(a)
		} else {
			declared, f.requests = append(declared, a), append(f.requests, a.request)
		}
	}
	if !auto && len(declared) == 0 && len(actions) > 0 {
		return
	}
	if f.game.Over() {
		fault.Abort(ErrOver)
	}
	f.game.Advance(schedule.Anyone)
	if f.game.Next(schedule.Anyone).Kind == schedule.Done {
		return
	}
	decision := schedule.Decision{Requests: f.requests}
	if auto {
		decision.Follows = schedule.Everybody
	}
	// A refusal comes before any roll, so that nobody is asked for dice that will be thrown away.
	call, refusals := f.game.Submit(decision)
	for i, refusal := range refusals {
		if refusal != nil && !declared[i].orPass {
			fault.Abort(refusalOf(declared[i].text, refusal))
		}
	}
	f.game.Run(call)
	game.Exhaust(f.game, (*game.Fight).Conclude)
}

// Check gives the Refusal that the last of some actions would meet now, or nil.
// In rounds the others are what is declared with it.
func (f *Fight) Check(actions ...*Action) error {
	return f.readOnly(func() {
		requests := f.requestsOf(actions)
		if len(requests) == 0 {
			return
		}
		if _, refusal := f.game.Consider(requests...); refusal != nil {
			fault.Abort(refusalOf(actions[len(actions)-1].text, refusal))
		}
	})
}

// Advance goes on until somebody is about to act, in the turn order, running the rules that start his turn
// and passing over the defeated. In rounds it goes on to the declarations. It does nothing if that is so already.
func (f *Fight) Advance() (Step, error) { return f.run(command{Kind: advanceCommand}) }

// BeginTurn ends any other open turn and begins that of who, for a host that runs initiative itself.
// Going back in the turn order begins a new round, unless the fight is Hosted.
func (f *Fight) BeginTurn(who string) (Step, error) {
	return f.run(command{Kind: beginCommand, Who: who})
}

// EndTurn ends the open turn, though it has an action left.
func (f *Fight) EndTurn() (Step, error) { return f.run(command{Kind: endCommand}) }

// BeginRound ends any open turn and the round that is under way, and begins the next. In rounds it is Advance.
func (f *Fight) BeginRound() (Step, error) { return f.run(command{Kind: roundCommand}) }

// End ends a Hosted fight. It has a Winner if only one side is left.
func (f *Fight) End() (Step, error) { return f.run(command{Kind: overCommand}) }

// needTurn aborts where the next turn is wanted, and only the host can say whose that is.
func (f *Fight) needTurn() {
	if f.game.Hosted() && !f.ruleset.InRounds() && f.game.Turn() < 0 {
		fault.Abort(ErrNoTurn)
	}
}

// Finish calls Auto until the fight is over, a step pauses, or the last of a number of further rounds has ended.
// It shows each step to see, which may be nil.
func (f *Fight) Finish(ctx context.Context, rounds int, see func(Step)) error {
	last := f.game.Round() + rounds
	for !f.Finished(last) {
		if err := ctx.Err(); err != nil {
			return err
		}
		step, err := f.Auto()
		if err != nil {
			return err
		}
		if see != nil {
			see(step)
		}
		if step.Question != nil {
			return ErrPaused
		}
	}
	return nil
}

// Finished reports whether Finish would stop here: the fight is over, has nobody in it, or has played a round to its end.
func (f *Fight) Finished(round int) bool {
	return f.Over() || len(f.game.Entrants) == 0 || f.Round() >= round && f.BetweenRounds()
}

var (
	errNoTurns   = errors.New("these rules are played in rounds, so there are no turns")
	errNotHosted = errors.New("defeats end this fight: a host can end only one that was started as hosted")
)
