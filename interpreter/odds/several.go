package odds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
)

// An answer is one encounter's part in a comparison: a result, or else why it could not play the query.
type answer struct {
	plan   *plan
	result *Result
	err    error
}

func (a answer) why() string {
	if refusal, ok := errors.AsType[*interpreter.Refusal](a.err); ok {
		return refusal.Error() + " (" + refusal.Place + ")"
	}
	if a.err != nil {
		return a.err.Error()
	}
	return ""
}

// allFailed gives the first error if there is no result at all.
func allFailed(answers []answer) error {
	if slices.ContainsFunc(answers, func(a answer) bool { return a.err == nil }) {
		return nil
	}
	return answers[0].err
}

// forEach works on so many tasks at once, within the query's cores, and tells it of the progress.
func (q Query) forEach(ctx context.Context, count int, work func(context.Context, int) error) error {
	if q.Exact && q.Cores != 1 {
		q.Cores = 2 // each may use all the memory that is allowed
	}
	return parallel.Each(ctx, q.Cores, count, work, func(finished int) {
		if q.Progress != nil {
			q.Progress(float64(finished) / float64(count))
		}
	})
}

// meanProgress returns a progress callback for each of some tasks that run at once. Each tells see, which may be nil, the mean of them all.
func meanProgress(see func(done float64), tasks int) []func(done float64) {
	var mutex sync.Mutex
	each, shares := make([]func(float64), tasks), make([]float64, tasks)
	for i := 0; i < tasks && see != nil; i++ {
		each[i] = func(done float64) {
			mutex.Lock()
			defer mutex.Unlock()
			shares[i], done = done, 0
			for _, share := range shares {
				done += share
			}
			see(done / float64(tasks))
		}
	}
	return each
}

// plansFor checks a query against one encounter under several sets of rules.
// Each goes without the asks and the actions that only others have.
func plansFor(encounters []*interpreter.Encounter, q Query) []answer {
	var starts []Start
	for _, e := range encounters {
		starts = append(starts, FromEncounter(e))
	}
	answers := make([]answer, len(starts))
	q.Progress = nil
	learning := meanProgress(q.Learning, len(starts))
	for i, start := range starts {
		own, omitted, substitutes := q, slices.Clone(inside.Of(encounters[i]).Omitted), map[int]int{}
		own.Ask, own.Learning = nil, learning[i]
		for _, ask := range q.Ask {
			canAsk := func(s Start) bool { _, err := s.expr("ask", ask); return err == nil }
			if !canAsk(start) && slices.ContainsFunc(starts, canAsk) {
				omitted = append(omitted, fmt.Sprintf("the ask %q", ask))
			} else {
				own.Ask = append(own.Ask, ask)
			}
		}
		for place, text := range q.Do {
			canDo := func(s Start) bool { _, ok := s.actorOf(text); return ok }
			if other := slices.IndexFunc(starts, canDo); other >= 0 && !canDo(start) {
				if substitutes[place], _ = starts[other].actorOf(text); substitutes[place] == nobody {
					omitted = append(omitted, fmt.Sprintf("the effect %q", text))
				}
			}
		}
		if answers[i].plan, answers[i].err = newPlan(start, own, substitutes); answers[i].err == nil {
			answers[i].plan.omitted = omitted
		}
	}
	// A comparison must know which maneuvers were tried. Those of the script are counted anyway.
	if len(answers) > 1 && slices.ContainsFunc(answers, func(a answer) bool { return a.err == nil && a.plan.players() != nil }) {
		for _, a := range answers {
			if a.err == nil {
				a.plan.Maneuvers = true
			}
		}
	}
	return answers
}

// actorOf gives who takes an action, if these rules have it.
func (s Start) actorOf(text string) (who int, ok bool) {
	action, _, err := s.ruleset.Checked.Action(&dsl.Source{Name: "action", Text: text}, s.roster.IDs)
	if err != nil || action.Actor == nil {
		return nobody, err == nil
	}
	return int(action.Actor.Value), true
}

// answerAlike works out the plans that are to be compared, and then makes their samples comparable. A script that one of them
// refuses is recorded in its answer, and is no error.
func answerAlike(ctx context.Context, answers []answer, q Query) error {
	err := q.forEach(ctx, len(answers), func(ctx context.Context, i int) error {
		a := &answers[i]
		if a.err != nil {
			return nil
		}
		a.result, a.err = a.plan.answer(ctx)
		if errors.As(a.err, new(*interpreter.Refusal)) || errors.Is(a.err, ErrTooRare) {
			return nil
		}
		return a.err
	})
	if err != nil {
		return err
	}
	horizon, fights := 0, 0
	for _, a := range answers {
		if a.result != nil && a.result.Sample != nil {
			horizon, fights = leastButZero(horizon, a.result.Sample.GivenUp), leastButZero(fights, a.result.Sample.Fights)
		}
	}
	q.Progress = nil
	return q.forEach(ctx, len(answers), func(ctx context.Context, i int) error { return answers[i].match(ctx, horizon, fights) })
}

// fewFights is the size below which samples are made equal, so that rules which change nothing show the same figures.
const fewFights = 1000

// match samples again, if need be, with the shortest horizon and the smallest size of some samples, to make them comparable.
// The horizon is 0 if no fight was cut off.
func (a *answer) match(ctx context.Context, horizon, fights int) (err error) {
	if a.result == nil {
		return nil
	}
	was := a.result.Sample
	isFarther := horizon > 0 && (was == nil || horizon < a.plan.horizon)
	if !isFarther && (was == nil || was.Fights == fights || fights >= fewFights) {
		return nil
	}
	again := *a.plan
	again.Sample, again.horizon = fights, leastButZero(horizon, again.horizon)
	if a.result, err = again.sample(ctx, Matched); err == nil && was != nil {
		a.result.Sample.Reason, a.result.Sample.Wanted = was.Reason, was.Wanted
	}
	return err
}
