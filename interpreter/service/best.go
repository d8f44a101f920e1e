package service

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

type progressKey struct{}

// WithProgress returns a context for a call that tells see how far it has come, each time another hundredth is done.
// The task is "learning" for best play, or else "calculating". A call may go through several tasks, or report none.
func WithProgress(ctx context.Context, see func(task string, done float64)) context.Context {
	return context.WithValue(ctx, progressKey{}, see)
}

// progress returns a function that reports on one of the call's tasks, or nil if nobody is listening.
func (c *call) progress(task string) func(done float64) {
	see, listening := c.ctx.Value(progressKey{}).(func(string, float64))
	if !listening {
		return nil
	}
	told := -1
	return func(done float64) {
		if hundredths := int(100 * done); hundredths != told {
			told = hundredths
			see(task, float64(hundredths)/100)
		}
	}
}

// reporting has a query report its progress.
func (c *call) reporting(q odds.Query) odds.Query {
	q.Progress, q.Learning = c.progress("calculating"), c.progress("learning")
	return q
}

// coached is the part of a request about a fight that says how to find best play for it.
type coached struct {
	// BestEffort scales the work of finding best play for a fight, should the call need that. 0 takes what "train" has found, or else 1.
	BestEffort float64 `json:"bestEffort,omitempty"`
}

// training is how a call finds best play for a fight. At a table, those who aren't automatic are taken to play well.
func (c *call) training(t *session, effort float64) interpreter.Training {
	training := interpreter.Training{Effort: effort, Progress: c.progress("learning")}
	if t.table != nil {
		training.Humans = t.table.Humans()
	}
	return training
}

// trainParams name a fight for which best play is to be found now. The service keeps that for any fight of the same combatants.
type trainParams struct {
	fightParams
	// Effort scales the work. Later steps and advice use whatever was found last.
	Effort float64 `json:"effort,omitempty"`
}

func (c *call) train(p trainParams) (nothing, error) {
	if err := checkEffort(p.Effort); err != nil {
		return nothing{}, err
	}
	var training interpreter.Training
	fight, err := using(c, p.fightParams, func(t *session) (*interpreter.Fight, error) {
		training = c.training(t, cmp.Or(p.Effort, p.BestEffort))
		return t.fight.Clone(), nil
	})
	if err == nil {
		err = c.detach()
	}
	if err != nil {
		return nothing{}, err
	}
	return nothing{}, fight.Train(c.ctx, training)
}

// bestParams name the combatant whose moves are to be ranked.
type bestParams struct {
	fightParams
	moves.Query
}

func (c *call) best(p bestParams) (*moves.Advice, error) { return c.rank(p, moves.Best) }

func (c *call) advise(p bestParams) (*moves.Advice, error) { return c.rank(p, moves.Advise) }

func (c *call) rank(p bestParams, by func(context.Context, *interpreter.Fight, moves.Query) (*moves.Advice, error)) (*moves.Advice, error) {
	if err := checkEffort(p.Effort); err != nil {
		return nil, err
	}
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return nil, err
	}
	advice, err := by(c.ctx, fight, p.Query)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return nil, errorf(Limit, `%v: ask for "best", and name one target as "on" or give more "effort"`, err)
	}
	return advice, err
}

// pickParams name a combatant, and what he wants.
type pickParams struct {
	fightParams
	Who string `json:"who"`
	// Goal is a number or a condition, in which "actor" is who. The move after which it is highest on average is picked.
	Goal string `json:"goal"`
}

// pickers keeps them warm between requests, and lets the idle ones be collected.
var pickers = sync.Pool{New: func() any { return new(moves.Picker) }}

func (c *call) pick(p pickParams) (moves.Pick, error) {
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return moves.Pick{}, err
	}
	picker := pickers.Get().(*moves.Picker)
	pick, err := picker.Pick(c.ctx, fight, p.Who, p.Goal)
	pickers.Put(picker)
	if errors.Is(err, moves.ErrTooManyToPick) {
		return pick, errorf(Limit, "%v", err)
	}
	return pick, err
}
