package interpreter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Training says how a fight finds best play, for the tactic "best" and for BestMove.
//
// Best play is solved if the fight is small, which takes up to a few seconds, and otherwise learned, which can take a minute or more.
// It is then kept with the Ruleset, or in the Loader's Cache, and serves every fight of the same combatants on any goroutine.
// A change of a stat, a side or an opponent's tactic calls for another.
type Training struct {
	// Humans are the ids of those who are taken to play well. The others are taken to follow their tactics, and best play exploits
	// that. If there are no Humans and nobody follows "best", everybody is taken to play well. With three sides, only one can be.
	Humans []string
	// Effort scales the budgets of work. 0 takes whatever an earlier Train has found, and otherwise means 1.
	Effort float64
	// Progress, if set, is told the share of the learning that is done, and lastly 1. It must not use the Fight.
	Progress func(done float64)
}

// SetTraining says how best play is found when a step or a search first needs it. If ctx ends meanwhile, that step fails.
// Clones keep the setting; a resumed fight needs it again.
func (f *Fight) SetTraining(ctx context.Context, t Training) {
	f.coach.Context, f.coach.Humans, f.coach.Effort, f.coach.Progress = ctx, slices.Clone(t.Humans), t.Effort, t.Progress
}

// Train finds best play now, unless it is kept already, so that no step has to wait for it. Later steps go by the same Training.
func (f *Fight) Train(ctx context.Context, t Training) error {
	if !(t.Effort >= 0) {
		return errors.New("the effort cannot be negative")
	}
	for _, id := range t.Humans {
		if _, err := f.roster.Exactly(id); err != nil {
			return err
		}
	}
	f.SetTraining(f.coach.Context, t)
	return f.readOnly(func() {
		fault.Must(0, f.coach.With(ctx, f.game, f.game.State.Cells, program.Nobody, func(*best.Play) error { return nil }))
	})
}

// BestMove gives what best play has a combatant do now, for Act or Auto: in turns one action, and in rounds his declarations.
// The fight must have come to his decision, as after Advance or BeginTurn. Where best play mixes its moves, one is drawn,
// without changing the dice to come.
func (f *Fight) BestMove(who string) (actions []*Action, err error) {
	err = f.readOnly(func() {
		g, actor := f.game, f.find(who)
		switch {
		case g.Over():
			fault.Abort(ErrOver)
		case !best.Decides(g, actor):
			fault.Abort(fmt.Errorf("%s has nothing to decide now: advance to his turn, or to the round's declarations", who))
		}
		var choices []best.Alternative
		fault.Must(0, f.coach.With(f.coach.Context, g, g.State.Cells, actor, func(play *best.Play) (err error) {
			choices, err = play.Choices(g, actor)
			return err
		}))
		// Allies draw alike, so that they act as one, and opponents apart.
		generator := g.Generator
		salt := uint64(g.Round())<<16 + uint64(g.State.Of(g.State.Layout.Side, actor))
		chosen := best.Draw(choices, state.Mix(generator.Uint64()+state.Mix(salt+1))).Actions
		if chosen == nil {
			chosen = append(chosen, g.Menu().Pass(actor).Action)
		}
		for _, action := range chosen {
			actions = append(actions, f.actionOf(g.Prepare(action)))
		}
	})
	return actions, err
}
