package odds

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

// ErrTooRare says that a fight can go on for so long that its chances underflow.
var ErrTooRare = errors.New("this fight can come to where it ends only by a chance too small to calculate with: limit its rounds")

// arrivals are the states at which fights enter the graph after the script, indexed by the rounds played so far.
type arrivals [][]edge

func (a *arrivals) add(rounds int, e edge) {
	*a = grown(*a, rounds+1)
	(*a)[rounds] = append((*a)[rounds], e)
}

// A spareSpace is kept after a script has been played in it, for the next script from the same position with the same code.
type spareSpace struct {
	*enumerate.Space
	kind spaceKind
}

type spaceKind struct {
	position  *game.Fight
	mode      compile.Mode
	automatic bool
}

// newSpace returns a space whose first state is the start. Calling keep, once it has been used without an error, makes it the spare.
func (p *plan) newSpace(ctx context.Context) (space *enumerate.Space, keep func()) {
	if p.play != nil {
		return p.play.Solver.Space(), func() {}
	}
	kind, keep := spaceKind{p.position, p.mode(), p.isAutomatic()}, func() {}
	if p.spare != nil && !p.playsOn() {
		keep = func() { p.spare.Store(&spareSpace{space, kind}) }
		if spare := p.spare.Swap(nil); spare != nil && spare.kind == kind {
			space = spare.Space
			space.Reset(ctx, p.budget())
			return space, keep
		}
	}
	g, mode := p.fightToCompile()
	return enumerate.NewSpace(ctx, g, mode, p.budget()), keep
}

func (p *plan) exact(ctx context.Context) (result *Result, err error) {
	space, keep := p.newSpace(ctx)
	err = space.Fight.Try(func() {
		c := p.compile(space.Fight.Code())
		space.Load(0)
		space.Fight.SetRound(p.firstRound())
		t, spread := c.newTotals(), space.Spread(space.Intern())
		c.follow(spread, t.tallyStep)
		r := report{t, Exact, 1}
		if !p.playsOn() {
			spread.Visit(t.stopAt)
			result = r.result()
			result.Maneuvers = r.maneuvers(nil)
		} else {
			g, play := newGraph(c, space), (*fightGraph).playOut
			if p.Rounds > 0 {
				play = (*fightGraph).playRounds
			}
			result = play(g, r, g.enter(spread, t))
		}
		result.States = space.Len()
		keep()
	})
	return result, err
}

// enter hands the states after the script over to the graph, counting those that have stopped already.
// Until is not tested before a first turn, so a state in which it holds takes that turn here.
func (g *fightGraph) enter(spread *enumerate.Spread, t *totals) (start arrivals) {
	fight := g.space.Fight
	for _, state := range spread.States {
		g.space.Load(state.To)
		rounds := played(fight)
		if fight.Over() || halted(fight) || fight.BetweenRounds() && g.Rounds > 0 && rounds >= g.Rounds {
			t.stopAt(fight, state.P)
			t.lasted(rounds, state.P)
			continue
		}
		fight.SetRound(0)
		state.To = g.space.Intern()
		if !g.meetsUntil(fight) {
			start.add(rounds, state)
			continue
		}
		if fight.BetweenRounds() {
			rounds++
		}
		for _, e := range g.space.Next(state.To) {
			if e.To < 0 {
				t.tally(^e.To, state.P*e.P)
			} else {
				start.add(rounds, edge{To: e.To, P: state.P * e.P})
			}
		}
	}
	g.classify(targets(slices.Concat(start...)))
	return start
}

// playRounds follows the fight for the query's Rounds, and expands only the states that it comes to.
func (g *fightGraph) playRounds(r report, start arrivals) *Result {
	// A remainder below this cannot change any digit that is reported.
	const spent = 1e-15
	var stops []float64
	// Probabilities are dropped only as they near the subnormal range, where arithmetic is slow.
	w := walk{fightGraph: g, start: start, totals: r.totals, tiny: 1e-200}
	w.stop = func(state int32, p float64) {
		stops = grown(stops, len(g.kinds))
		stops[state] += p
		r.lasted(w.round, p)
	}
	for w.finishRound(); w.round < g.Rounds && w.unfinished(spent); w.finishRound() {
		w.beginRound()
		if w.round > 100*limits.Rounds {
			fault.Abort(enumerate.ErrTooLarge)
		}
	}
	if w.round == g.Rounds {
		for _, e := range w.resting {
			w.stop(e.To, e.P)
		}
	}
	for state, p := range stops {
		g.stopAt(r.totals, int32(state), p)
	}
	r.endless = w.endless
	result := r.result()
	result.Maneuvers = r.maneuvers(nil)
	return result
}

func (g *fightGraph) stopAt(t *totals, state int32, p float64) {
	if p > 0 {
		g.space.Load(state)
		t.stopAt(g.space.Fight, p)
	}
}

// playOut solves the whole graph.
func (g *fightGraph) playOut(r report, start arrivals) *Result {
	all := slices.Concat(start...)
	g.expandAll()
	chain := g.Chain(targets(all))
	visits := make([]float64, len(g.kinds))
	for _, e := range all {
		visits[e.To] += e.P
	}
	r.endless = countVisits(chain, visits)

	var stopping, rounds float64 // the chance of stopping, and the rounds of those fights times their chances
	for i, p := range r.lengths {
		stopping, rounds = stopping+p, rounds+float64(i)*p
	}
	looping := r.newTotals()
	for i, k := range g.kinds {
		switch state := int32(i); {
		case k == final:
			g.stopAt(r.totals, state, visits[state])
			stopping += visits[state]
		case chain.IsTrapped(state):
			g.countTallies(looping, state, 1)
		default:
			g.countTallies(r.totals, state, visits[state])
		}
	}
	rounds += g.roundsOfStopping(chain, start, visits, r.endless > 0)
	longer := g.chartLengths(r.totals, start, stopping)

	result := r.result()
	result.Maneuvers, result.Length = r.maneuvers(looping.outcomes), nil
	if stopping > 0 {
		result.Length = &Length{Mean: rounds / stopping, Rounds: grown(r.lengths, 1), Longer: longer}
	}
	return result
}

// countVisits is Chain.Visits, for use within Fight.Try.
func countVisits(chain *graph.Chain, visits []float64) (trapped float64) {
	trapped, err := chain.Visits(visits)
	if err != nil {
		fault.Abort(ErrTooRare)
	}
	return trapped
}

// roundsOfStopping returns the expected number of rounds, counting only those of fights that stop. It overwrites visits.
// If some fights are endless, each start of a round is fed back into the chain, to weigh it by its chance of reaching a final state.
func (g *fightGraph) roundsOfStopping(chain *graph.Chain, start arrivals, visits []float64, someEndless bool) (rounds float64) {
	tokens := visits
	for state, k := range g.kinds {
		if k != betweenRounds {
			tokens[state] = 0
		}
	}
	for played, states := range start {
		for _, e := range states {
			tokens[e.To] += float64(played) * e.P
		}
	}
	if someEndless {
		countVisits(chain, tokens)
	}
	for state, k := range g.kinds {
		if k == final || !someEndless {
			rounds += tokens[state]
		}
	}
	return rounds
}

// chartLengths finds the chance of stopping in each round, until nearly all fights have stopped or it has taken a quarter as much
// work as the graph did. It returns the chance of stopping later, which includes the tiny probabilities that it dropped.
func (g *fightGraph) chartLengths(t *totals, start arrivals, stopping float64) (longer float64) {
	const tail, leastWork = 0.005, 1 << 21
	longer = stopping
	for _, p := range t.lengths {
		longer -= p
	}
	w := walk{fightGraph: g, start: start, tiny: 1e-13}
	w.stop = func(_ int32, p float64) {
		t.lasted(w.round, p)
		longer -= p
	}
	g.space.Allow(math.MaxInt64) // the answer is known, and must not be lost for its chart
	w.allowed = max(leastWork, g.space.Work()*enumerate.ArithmeticInUnit/4)
	for w.finishRound(); w.round < len(start)-1 || longer > tail*stopping && w.operations < w.allowed &&
		w.round < limits.Rounds; w.finishRound() {
		w.beginRound()
	}
	t.lasted(w.round, 0)
	if longer < rounding*stopping {
		return 0
	}
	return longer
}
