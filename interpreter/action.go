package interpreter

import (
	"context"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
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

// actionOf wraps a request that has no text of its own.
func (m *match) actionOf(request *schedule.Request) *Action {
	return &Action{text: m.roster.Spell(request.Action), roster: m.roster, code: m.game.Code(), request: request}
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
func (f *Fight) Act(actions ...*Action) (Step, error) { return f.player.act(false, actions) }

// Auto plays the next turn, or the rest of the open one, by its combatant's tactic.
// In rounds it plays one round, in which those who have none of the given actions follow their tactics.
func (f *Fight) Auto(actions ...*Action) (Step, error) { return f.player.act(true, actions) }

// Check gives the Refusal that the last of some actions would meet now, or nil.
// In rounds the others are what is declared with it.
func (f *Fight) Check(actions ...*Action) error {
	return f.readOnly(func() {
		requests := f.player.requestsOf(actions)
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
func (f *Fight) Advance() (Step, error) { return command{Kind: advanceCommand}.run(f) }

// BeginTurn ends any other open turn and begins that of who, for a host that runs initiative itself.
// Going back in the turn order begins a new round, unless the fight is Hosted.
func (f *Fight) BeginTurn(who string) (Step, error) {
	return command{Kind: beginCommand, Who: who}.run(f)
}

// EndTurn ends the open turn, though it has an action left.
func (f *Fight) EndTurn() (Step, error) { return command{Kind: endCommand}.run(f) }

// BeginRound ends any open turn and the round that is under way, and begins the next. In rounds it is Advance.
func (f *Fight) BeginRound() (Step, error) { return command{Kind: roundCommand}.run(f) }

// End ends a Hosted fight. It has a Winner if only one side is left.
func (f *Fight) End() (Step, error) { return command{Kind: overCommand}.run(f) }

// Finish calls Auto until the fight is over, a step pauses, or the last of a number of further rounds has ended.
// It shows each step to see, which may be nil.
func (f *Fight) Finish(ctx context.Context, rounds int, see func(Step)) error {
	return core.PlayOut(ctx, f.game, rounds, func() (bool, error) {
		step, err := f.Auto()
		if err != nil {
			return false, err
		}
		if see != nil {
			see(step)
		}
		if step.Question != nil {
			return false, ErrPaused
		}
		return true, nil
	})
}
