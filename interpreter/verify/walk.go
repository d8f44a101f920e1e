package verify

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A walker plays fights with random actions and answers. It is their Dealer.
type walker struct {
	fight  *game.Fight
	random *rand.Rand
	work   int64 // what is left
	// tacticWork is what is left for consulting tactics, which have a budget of their own so as not to shorten the walks.
	tacticWork int64
	route
}

// walk gives the shortest way to a fault that it comes upon, or nil.
func walk(ctx context.Context, start *game.Fight, work int64, seed uint64, report *Report) (shortest *route, err error) {
	g := start.Clone(start.Code())
	w := &walker{fight: g, work: work, tacticWork: 2 * work}
	g.Seed(seed)
	g.SetDealer(w)
	w.random = rand.New(&g.Generator)
	for most := limits.WalkSteps; w.work > 0 && most >= 0; report.Walks++ {
		copy(g.State.Cells, start.State.Cells)
		w.route = route{}
		w.work -= int64(len(g.State.Cells)/64 + 1)
		err := g.Try(func() { w.playOne(ctx, most) })
		report.WalkSteps += len(w.steps)
		if fault, ok := errors.AsType[*dsl.Diagnostic](err); ok {
			shortest, most = &route{w.steps, w.totals, fault, w.inTactic}, len(w.steps)-1
		} else if err != nil {
			return nil, err
		}
	}
	return shortest, nil
}

func (w *walker) playOne(ctx context.Context, steps int) {
	g := w.fight
	for game.Exhaust(g, startAutomatic); !g.Over() && len(w.steps) < steps && w.work > 0; game.Exhaust(g, startAutomatic) {
		if err := ctx.Err(); err != nil {
			fault.Abort(err)
		}
		const operationsInUnit = 16
		w.work -= int64(len(g.State.Journal)) + max(g.Spent(), g.Effort/operationsInUnit)/operationsInUnit + 1
		g.State.Journal, g.Effort = g.State.Journal[:0], 0
		g.Refill()
		w.steps = append(w.steps, nil)
		if w.tacticWork > 0 {
			w.inTactic = true
			w.tacticWork -= consultTactics(g)
			w.inTactic = false
		}
		g.Player().Play(w.choose(), nil)
	}
}

// tries is how many random actions are tested, for each that is wanted.
const tries = 20

// choose keeps the route's last step up to date, since testing an action may itself meet a fault.
func (w *walker) choose() (step []*schedule.Request) {
	g := w.fight
	note := func(step []*schedule.Request) []*schedule.Request {
		w.steps[len(w.steps)-1] = actionsOf(step)
		return step
	}
	add := func(who int) bool {
		if g.Defeat(who) != nil {
			return false
		}
		moves := g.Menu().Moves(who)
		for range min(tries, tries*len(moves)) {
			c := moves[w.random.IntN(len(moves))]
			w.work -= enumerate.VetWork * int64(2+len(step)+len(c.Request.Options))
			note(append(slices.Clip(step), c.Request))
			if request := c.Pick(w.random.IntN); request != nil && g.Allows(note(append(slices.Clip(step), request))...) {
				step = append(step, request)
				return true
			}
		}
		return false
	}
	if !g.InRounds() {
		const passesOneIn = 10
		if who := g.Turn(); w.random.IntN(passesOneIn) == 0 || !add(who) {
			step = []*schedule.Request{w.fight.Menu().Pass(who)}
		}
		return note(step)
	}
	for _, who := range w.random.Perm(len(g.Entrants)) {
		const freeManeuvers = 2
		for left := w.random.IntN(g.Actions(who) + freeManeuvers + 1); left > 0 && w.work > 0 && add(who); left-- {
		}
	}
	return note(step)
}

// Roll now and then gives the lowest or the highest total, where faults tend to hide.
func (w *walker) Roll(q runtime.Question) (value.Rolled, bool) {
	const extremeOneIn = 6
	rolled := q.Dice.RollFaces(&w.fight.Generator, false)
	if w.random.IntN(extremeOneIn) == 0 {
		rolled = q.Dice.Extreme(w.random.IntN(2) == 1)
	}
	if q.Each {
		w.totals = append(w.totals, rolled.Faces...)
	} else {
		w.totals = append(w.totals, rolled.Total)
	}
	return rolled, true
}

func (*walker) Asks(int) bool { return true }

func (w *walker) Choose(q runtime.Question) int64 {
	position := w.random.IntN(len(q.Allowed))
	w.totals = append(w.totals, int64(position+1))
	return q.Allowed[position]
}
