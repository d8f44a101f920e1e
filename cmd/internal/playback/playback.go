// Package playback plays a fight through without stopping, by a script of actions or by tactics.
//
// A script is read as package odds reads it, so "run --do" is one of the fights that "odds --do" counts: an action that the dice
// have made illegal becomes a pass, and one that no dice could allow is an error.
package playback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A Script says what is played.
type Script struct {
	Seed     uint64
	Dice     []string // for the first rolls: a total, or faces in square brackets
	Do       []string // as in odds.Query; with none, everybody follows a tactic
	Rounds   int      // if not 0, the most that are played
	Best     bool     // everybody follows best play
	Training interpreter.Training
}

// A Stop is why a playback ended.
type Stop string

// The stops.
const (
	Over       Stop = "over"
	ScriptDone Stop = "actions"
	RoundsDone Stop = "rounds"
	Endless    Stop = "endless"
)

// A Result is where a playback ended.
type Result struct {
	Fight     *interpreter.Fight
	Stop      Stop
	Generated int // how many rolls came after the script's Dice
}

type player struct {
	Script
	fight *interpreter.Fight
	see   func(interpreter.Step)
	rolls int
	// strayed says that some action of the script was refused or never reached, so that this fight doesn't show it to be legal.
	strayed bool
}

// Play plays an encounter, and shows each step to see.
func Play(ctx context.Context, encounter *interpreter.Encounter, script Script, see func(interpreter.Step)) (result Result, err error) {
	p := &player{Script: script, see: see}
	options := interpreter.Options{Seed: script.Seed, Best: script.Best}
	if len(script.Dice) > 0 {
		options.Ask = p.deal
	}
	if p.fight, err = encounter.Start(options); err != nil {
		return result, err
	}
	p.fight.SetTraining(ctx, script.Training)
	switch {
	case len(script.Do) > 0:
		result.Stop, err = p.follow(ctx)
	case script.Rounds > 0:
		result.Stop, err = RoundsDone, p.fight.Finish(ctx, script.Rounds, see)
	default:
		result.Stop, err = Endless, p.fight.Finish(ctx, limits.ToldRounds, see)
	}
	if wrong, ok := errors.AsType[*interpreter.AnswerError](err); ok && wrong.Question.Text != "" {
		return result, fmt.Errorf("%s, but %s", wrong.Question.Text, wrong.Reason)
	} else if err != nil {
		return result, err
	}
	if p.rolls < len(p.Dice) {
		return result, dsl.Errorf(dsl.Span{}, "there are more totals than rolls: --dice has %d, and only %d could be used", len(p.Dice), p.rolls).
			WithHint("the first one left over is %s", p.Dice[p.rolls])
	}
	if p.fight.Over() {
		result.Stop = Over
	}
	result.Fight, result.Generated = p.fight, p.rolls-len(p.Dice)
	return result, nil
}

func (p *player) deal(q interpreter.Question) (answer string, later bool) {
	if q.Dice == "" {
		return "", false
	}
	if p.rolls++; p.rolls > len(p.Dice) {
		return "", false
	}
	return p.Dice[p.rolls-1], false
}

// follow plays the script. Nothing is shown until it is known that no action is illegal whatever the dice.
func (p *player) follow(ctx context.Context) (Stop, error) {
	start := odds.FromFight(p.fight)
	steps, err := p.steps(start)
	if err != nil {
		return "", err
	}
	stop, played, err := p.perform(ctx, steps)
	if p.strayed {
		if err := odds.Refused(ctx, start, p.Do); err != nil {
			return "", err
		}
	}
	for _, step := range played {
		p.see(step)
	}
	return stop, err
}

func (p *player) perform(ctx context.Context, steps [][]*interpreter.Action) (stop Stop, played []interpreter.Step, err error) {
	for _, actions := range steps {
		rolls := p.rolls
		step, err := p.act(actions)
		switch err = cmp.Or(err, ctx.Err()); {
		case errors.Is(err, interpreter.ErrOver):
			p.rolls, p.strayed = rolls, true
		case err != nil:
			return "", played, err
		case p.Rounds > 0 && p.fight.Round() > p.Rounds:
			p.fight.Undo()
			p.rolls, p.strayed = rolls, true
			return RoundsDone, played, nil
		default:
			played = append(played, step)
		}
	}
	return ScriptDone, played, nil
}

// act takes a step in which any action that is refused becomes a pass, and its account says why.
func (p *player) act(actions []*interpreter.Action) (interpreter.Step, error) {
	var lapses []*explain.Event
	for rolls := p.rolls; ; p.rolls = rolls {
		step, err := p.fight.Act(actions...)
		refusal, refused := errors.AsType[*interpreter.Refusal](err)
		if !refused {
			at := slices.IndexFunc(step.Events, func(e *explain.Event) bool { return e.Kind == explain.Action })
			if at < 0 {
				at = len(step.Events)
			}
			step.Events = slices.Insert(step.Events, at, lapses...)
			return step, err
		}
		p.strayed = true
		text := refusal.Action + " becomes a pass: " + refusal.Reason
		lapses = append(lapses, &explain.Event{Kind: explain.Lapse, Text: text, Value: refusal.Reason, Place: refusal.Place})
		for i, action := range actions {
			if action.String() == refusal.Action {
				actions[i] = action.OrPass()
			}
		}
	}
}

// steps prepares the actions of each step of the script.
func (p *player) steps(start odds.Start) ([][]*interpreter.Action, error) {
	groups, err := start.Cut(p.Do)
	steps := make([][]*interpreter.Action, len(groups))
	for i, group := range groups {
		for _, at := range group {
			action, err := p.fight.Prepare(p.Do[at])
			if err != nil {
				return nil, err
			}
			steps[i] = append(steps[i], action)
		}
	}
	return steps, err
}

// Ending says who has won a fight that is over.
func Ending(fight *interpreter.Fight) string {
	when := fmt.Sprintf("in round %d", fight.Round())
	if fight.Round() == 0 {
		when = "before the first round"
	}
	if fight.Winner() == "" {
		return "Nobody is left " + when + ": it is a draw."
	}
	status, _ := fight.Status() // without it, the side is named
	var members []interpreter.Standing
	for _, c := range status.Combatants {
		if c.Side == fight.Winner() {
			members = append(members, c)
		}
	}
	if len(members) == 1 && members[0].ID == fight.Winner() {
		return members[0].Name + " wins " + when + "."
	}
	return fmt.Sprintf("The side %q wins %s.", fight.Winner(), when)
}
