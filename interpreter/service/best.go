package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/balance"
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
	var train func() error
	err := c.withFight(p.fightParams, func(held fightCall) {
		fight, training := held.Fight.Clone(), c.training(held.session, cmp.Or(p.Effort, p.BestEffort))
		train = func() error { return fight.Train(c.ctx, training) }
	})
	if err != nil {
		return nothing{}, err
	}
	if err := c.detach(); err != nil {
		return nothing{}, err
	}
	return nothing{}, train()
}

// balanceParams ask what best play shows about an encounter.
type balanceParams struct {
	encounterParams
	balance.Options
	// House rules are stacked together, and weighed against the encounter without them.
	House texts `json:"house,omitempty"`
}

// A balanceReply is a report, with any warnings about the encounter.
type balanceReply struct {
	*balance.Report
	warned
}

func (c *call) balance(p balanceParams) (*balanceReply, error) {
	stacked := p.encounterParams
	stacked.Rules = slices.Concat(p.Rules, p.House)
	e, err := c.encounter(stacked)
	if err = cmp.Or(err, checkEffort(p.Effort)); err != nil {
		return nil, err
	}
	var before *interpreter.Encounter
	if len(p.House) == 0 {
		err = c.detach()
	} else {
		before, _, err = c.variants(compareParams{encounterParams: p.encounterParams, House: p.House})
	}
	if err != nil {
		return nil, err
	}
	p.Progress = c.progress("weighing")
	report, err := balance.Of(c.ctx, e, before, p.Options)
	return &balanceReply{report, warningsOf(e)}, err
}
