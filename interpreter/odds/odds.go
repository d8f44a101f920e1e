// Package odds works out how likely each end of a fight is, by running the same rules that play it.
//
// A Query is checked into a plan (plan.go), whose script is played first. For exact odds, package enumerate then gives each
// turn's results, the states form a Markov chain (graph.go), and package graph solves it (exact.go). A forecast gives that up
// early if it will not fit. A sample plays chunks of fights, each with dice of its own (sample.go). Both fill in the same totals,
// which report.go turns into a Result. Compare, Vary and Rank are built on those two.
//
// The odds are exact when the fight's states fit a budget, and sampled otherwise; a Result says which.
// Budgets count work rather than time, so a query gives the same result on every computer and any number of cores.
// The result types are also the JSON that the command line prints.
package odds

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A Start is the situation that a query begins from. It never changes, and goroutines may share it.
type Start struct {
	ruleset  *core.Ruleset
	roster   *core.Roster
	position *game.Fight
	coach    best.Coach
	err      error // from a function that is bound to a stat
	// spare, unless it is nil, keeps the space of the last script for the next, since a crowd's state is costly to copy.
	spare *atomic.Pointer[spareSpace]
}

// FromEncounter starts before the first turn.
func FromEncounter(e *interpreter.Encounter) Start {
	staged := inside.Of(e)
	coach := best.Coach{Book: staged.Ruleset.Plays, Origin: staged.Fight}
	return Start{ruleset: staged.Ruleset, roster: staged.Roster, position: staged.Fight, coach: coach}
}

// FromFight starts from where a fight stands now, before any paused step. The fight is free to go on.
func FromFight(f *interpreter.Fight) Start {
	g, err := inside.Copy(f)
	return Start{inside.Of(f.Ruleset()), core.RosterOf(g.Entrants), g, best.CoachOf(inside.Of(f)), err, new(atomic.Pointer[spareSpace])}
}

// Next stands in Query.Do between one round's actions and the next's.
const Next = "next"

// A Query says what is played and what is asked. With the zero value, everybody follows a tactic to the end.
type Query struct {
	// Do is a script of actions, after which the fight stops. In turns each is its actor's turn. In rounds they
	// make one round, in which the others pass, and Next opens another. An action that earlier dice have made
	// illegal becomes a pass, and one that is illegal on every path gives an *interpreter.Refusal.
	Do []string `json:"do,omitempty"`
	// Then has everybody follow a tactic after Do. In rounds, so do those with no action in a round of Do.
	Then bool `json:"then,omitempty"`
	// Ask holds expressions without dice, which are read where the fight stops.
	Ask []string `json:"ask,omitempty"`
	// Until is a condition that stops the fight. It is tested after each turn, or in rounds after each round.
	Until string `json:"until,omitempty"`
	// Rounds, if it isn't 0, stops the fight after so many. A round that has already begun is the first.
	Rounds int `json:"rounds,omitempty"`
	// Maneuvers asks for Result.Maneuvers.
	Maneuvers bool `json:"maneuvers,omitempty"`

	// Best has everybody follow best play, as the tactic "best" has one combatant.
	Best bool `json:"best,omitempty"`
	// TacticsOnly keeps Compare from going on to best play.
	TacticsOnly bool `json:"tacticsOnly,omitempty"`
	// Learn has best play learned, even where it could be solved.
	Learn bool `json:"learn,omitempty"`

	// Sample, if it isn't 0, plays so many fights rather than trying for exact odds.
	Sample int `json:"sample,omitempty"`
	// Seed decides the dice of a sample.
	Seed uint64 `json:"seed,omitempty"`
	// Exact lifts the budget of work for exact odds, though not that of memory.
	Exact bool `json:"exact,omitempty"`
	// Effort scales the budgets of work and the usual size of a sample. 0 means 1, which is about two seconds.
	Effort float64 `json:"effort,omitempty"`

	// Cores is how many goroutines may work at once. 0 means one for each core.
	Cores int `json:"-"`
	// Progress, if set, is told the share of a sample or a sweep that is done. It is never called twice at once.
	Progress func(done float64) `json:"-"`
	// Learning is Progress for the learning of best play, which comes first. It is lastly told 1.
	Learning func(done float64) `json:"-"`

	isShare bool // Effort is its share of a larger job's
}

// scaled gives a budget's share under the query's Effort.
func (q Query) scaled(budget int64) int64 {
	return int64(min(math.Ceil(cmp.Or(q.Effort, 1)*float64(budget)), math.MaxInt64/4))
}

// sharing gives the query for one of several parts of a job.
func (q Query) sharing(share float64) Query {
	q.Effort, q.isShare = cmp.Or(q.Effort, 1)*share, true
	return q
}

func (q Query) budget() enumerate.Budget {
	if q.Exact {
		return enumerate.Budget{Work: math.MaxInt64, Bytes: limits.OddsTableBytes}
	}
	// Filling all of the memory takes longer than the usual budget of work is meant to.
	return enumerate.Budget{Work: q.scaled(limits.OddsWork), Bytes: limits.OddsBytes / 4}
}

// Of answers a query.
func Of(ctx context.Context, start Start, q Query) (*Result, error) {
	p, err := newPlan(start, q, nil)
	if err != nil {
		return nil, err
	}
	return p.answer(ctx)
}

// answer works out the plan's odds. For a script alone, it finds best play only if a decision of best play's comes up.
func (p *plan) answer(ctx context.Context) (*Result, error) {
	if p.Sample > 0 || best.Wanted(p.position) {
		if err := p.refused(ctx); err != nil {
			return nil, err
		}
	}
	if !p.playsOn() || !best.Wanted(p.position) {
		if result, err := p.calculate(ctx); !errors.Is(err, best.ErrNeeded) {
			return result, err
		}
	}
	if err := p.findBest(ctx); err != nil {
		return nil, err
	}
	if !p.play.Learned && !p.isShared {
		defer p.play.Keep() // a comparison may sample it later
	}
	return p.calculate(ctx)
}

func (p *plan) calculate(ctx context.Context) (*Result, error) {
	switch {
	case p.Sample > 0:
		return p.sample(ctx, Asked)
	case !p.canBeExact():
		return p.sample(ctx, Guided)
	}
	result, err := p.exact(ctx)
	switch {
	case !errors.Is(err, enumerate.ErrTooLarge):
		return result, err
	case p.Exact:
		return p.sample(ctx, TooLarge)
	}
	return p.sample(ctx, TooSlow)
}

// Refused gives an *interpreter.Refusal for the first action of a script, as in Query.Do, that is illegal whatever
// the dice. It gives any mistake in an action's spelling too. It looks only as far as a small budget reaches,
// or as the first choice that is best play's, and takes no notice of the totals after "rolling".
func Refused(ctx context.Context, start Start, do []string) error {
	p := &plan{Start: start, Query: Query{Do: do}}
	if err := p.readScript(true); err != nil {
		return err
	}
	return p.refused(ctx)
}

// Outcomes gives the odds of each way in which an action can end, if it is taken now. In rounds, the others are
// what is declared with it, and whoever has declared nothing follows his tactic. In a crowd of more than six, only its targets
// and those who have a relation with its actor do, and the rest pass. Best play is that of the fight itself.
// An illegal action gives an *interpreter.Refusal.
func Outcomes(ctx context.Context, start Start, action string, others ...string) (*Action, error) {
	do := append(slices.Clip(others), action)
	p, err := newPlan(start, Query{Do: do, Effort: 0.1}, nil)
	if err != nil {
		return nil, err
	}
	p.coached = true
	p.focusOnLast()
	result, err := p.answer(ctx)
	if errors.As(err, new(*interpreter.Refusal)) && p.inRounds() {
		// If only what the tactics declare rules it out, it may be declared, and then lapses.
		if err = Refused(ctx, start, do); err == nil {
			return &Action{Action: action, Method: Exact, Outcomes: []Outcome{}, Skipped: 1, Players: p.players()}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	for _, taken := range result.Actions {
		if taken.last == len(do)-1 {
			taken.Players = result.Players
			if result.Best != nil {
				taken.Best = result.Best.Sides
			}
			return &taken, nil
		}
	}
	return &Action{Action: action, Method: result.Method, Outcomes: []Outcome{}}, nil
}

// crowd is the most combatants whose tactics all count in the odds of one action.
const crowd = 6

// focusOnLast has the plan play only what bears on the outcome of its last action.
func (p *plan) focusOnLast() {
	at := slices.IndexFunc(p.watched, func(w watched) bool { return w.last == len(p.Do)-1 })
	if at < 0 || !p.inRounds() {
		return
	}
	actor, actions := p.watched[at].actor, p.steps[len(p.steps)-1].actions
	p.focus, p.othersFollow = actor+1, schedule.Everybody
	if len(p.sideOf) > crowd {
		p.Effort, p.leastFights = p.Effort/5, 400
		near := p.position.State.RelatedTo(actor)
		for _, target := range actions[len(actions)-1].Args {
			near[target.Value] = true
		}
		p.othersFollow = func(who int) bool { return near[who] }
	}
}
