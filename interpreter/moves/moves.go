// Package moves tells what a combatant can do, how each move is likely to turn out, and which is best.
//
// It lists the candidates, with the options that are worth trying, and leaves the figures to package odds.
// Budgets count work rather than time, so a query gives the same result on every computer.
package moves

import (
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A Query says whose moves are wanted.
type Query struct {
	Who string `json:"who"`
	// On, if set, leaves out the moves that have targets but not this one.
	On string `json:"on,omitempty"`
	// Declared are, in rounds, the actions that have been chosen so far.
	Declared []string `json:"declared,omitempty"`
	// Effort scales the budgets of work. For Best, 0 means 1, which is about two seconds; for Advise, the fight's own Training.
	Effort float64 `json:"effort,omitempty"`
	// Seed decides the dice of Best's estimates.
	Seed uint64 `json:"seed,omitempty"`
}

// An Offer is a maneuver on particular targets, which is legal unless it has a Refusal.
type Offer struct {
	interpreter.Move
	Odds *odds.Action `json:"odds,omitempty"` // for a legal maneuver, unless a large fight has too many
}

// Unweighed gives the moves of Fight.MovesOn as Offers without odds.
func Unweighed(fight *interpreter.Fight, who, on string, declared ...*interpreter.Action) (offers []Offer, err error) {
	moves, err := fight.MovesOn(who, on, declared...)
	for _, move := range moves {
		offers = append(offers, Offer{Move: move})
	}
	return offers, err
}

// List gives each maneuver on each target, and lastly pass. Options keep their defaults, unless changing one makes
// the move legal. In turns, the moves are weighed as if the combatant's turn came next.
// The fight is not changed, and must not be used meanwhile.
func List(ctx context.Context, fight *interpreter.Fight, q Query) ([]Offer, error) {
	s, err := situationOf(ctx, fight, q)
	if err != nil {
		return nil, err
	}
	declared, _ := fight.PrepareAll(q.Declared...) // situationOf has checked them
	offers, err := Unweighed(fight, q.Who, q.On, declared...)
	if err != nil {
		return nil, err
	}
	left := limits.WeighedMoves / len(s.roster.IDs)
	for i := range offers {
		offer := &offers[i]
		if offer.Refusal == nil && offer.Maneuver != "pass" && left > 0 {
			left--
			offer.Odds, err = odds.Outcomes(ctx, s.start, offer.Action, q.Declared...)
		}
		// The rules at the start of the turn may rule it out, or it may rule out something that is declared.
		if refusal, ok := errors.AsType[*interpreter.Refusal](err); ok {
			offer.Refusal, err = refusal, nil
			if refusal.Action != offer.Action {
				refusal.Action, refusal.Reason = offer.Action, "it would rule out "+refusal.Action+": "+refusal.Reason
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return offers, ctx.Err()
}

// Advice is a combatant's moves, ranked. The Do of each is what to do now, after any that Query.Declared has.
type Advice struct {
	odds.Ranking
	// Tried counts the moves before equal ones were merged.
	Tried int `json:"tried"`
	// Defaults says that there were too many moves to try their options too.
	Defaults bool `json:"defaults,omitempty"`
	// Bounded are the options, as "maneuver.option", with too many values to try them all.
	Bounded []string `json:"bounded,omitempty"`
	// Best is set by Advise, to "solved" or "learned". A draw then counts as half a win. Learned chances are the learner's own
	// estimates, so their Method is odds.Sampled, but they have no intervals.
	Best string `json:"best,omitempty"`
	// Rolled says that Advise had to roll, with Query.Seed, to come to the combatant's decision.
	Rolled bool `json:"rolled,omitempty"`
}

// Best ranks the legal moves by the chance of winning, if the move is made and everybody then follows a tactic.
// It tries every value of each option but those that are "by gm". In rounds, a move is declared for every action
// that is left, alone and with each free maneuver. If the effort doesn't reach that far, options keep their defaults.
// A fight so large that the usual effort doesn't reach to that either gives odds.ErrTooManyToRank.
func Best(ctx context.Context, fight *interpreter.Fight, q Query) (*Advice, error) {
	s, err := situationOf(ctx, fight, q)
	if err != nil {
		return nil, err
	}
	advice, err := s.rank(ctx, q, false)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return s.rank(ctx, q, true)
	}
	return advice, err
}

func (s *situation) rank(ctx context.Context, q Query, defaults bool) (*Advice, error) {
	advice := &Advice{Defaults: defaults}
	s.most = limits.RankedMoves
	if !defaults && q.Effort > 0 && q.Effort < 1 { // merely listing and compiling them all would take longer than was asked
		const fewest = 50
		s.most = max(int(q.Effort*limits.RankedMoves), fewest)
	}
	var scripts [][]string
	if err := s.fight.Try(func() { scripts = s.candidates(ctx, advice) }); err != nil {
		return nil, err
	}
	for i, script := range scripts {
		scripts[i] = slices.Concat(q.Declared, script)
	}
	query := odds.Query{Effort: q.Effort, Seed: q.Seed}
	if defaults { // there is nothing left to leave out
		query.Sample = 1
	}
	ranking, err := odds.Rank(ctx, s.start, q.Who, scripts, query)
	if err != nil {
		return nil, err
	}
	advice.Ranking, advice.Tried = *ranking, len(scripts)
	for i := range advice.Prospects {
		p := &advice.Prospects[i]
		p.Do = p.Do[len(q.Declared):]
		for j, same := range p.Same {
			p.Same[j] = same[len(q.Declared):]
		}
	}
	return advice, nil
}
