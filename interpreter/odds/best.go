package odds

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Best says how the best play that some odds assume was found.
type Best struct {
	Sides  []string `json:"sides"`  // those that follow it
	Method string   `json:"method"` // "solved" or "learned"
	// Gap is the most that a side was found to gain by changing its play.
	Gap float64 `json:"gap"`
	// Margin is how far learned play may leave a chance from that of perfect play. The result's intervals include it.
	Margin float64 `json:"margin,omitempty"`
	// Bounded are the options, as "maneuver.option", that had too many values for all to be tried.
	Bounded []string `json:"bounded,omitempty"`
}

// Learned reports whether it was learned. It is false for nil.
func (b *Best) Learned() bool { return b != nil && b.Method == "learned" }

func describeBest(play *best.Play) *Best {
	described := &Best{Sides: play.Sides, Method: "solved", Gap: play.Gap, Margin: play.Margin, Bounded: play.Bounded}
	if play.Learned {
		described.Method = "learned"
	}
	return described
}

// leastEffort is the least that goes into finding best play, however many queries share a budget.
const leastEffort = 0.1

// findBest finds best play, if anybody follows it. Play that is learned is kept, for the same query to come.
func (p *plan) findBest(ctx context.Context) (err error) {
	if p.play != nil || !best.Wanted(p.position) {
		return nil
	}
	start, mode := p.fightToCompile()
	o := best.Options{Usual: p.usual, Mode: mode, Exact: p.Exact, Effort: p.Effort, Seed: p.Seed, Cores: p.Cores, Progress: p.Learning}
	if p.isShare {
		o.Effort = max(o.Effort, leastEffort)
	}
	if p.coached {
		return p.askCoach(ctx, start, o)
	}
	if !p.Learn {
		if p.play, err = best.Solve(ctx, start, o); !errors.Is(err, enumerate.ErrTooLarge) {
			return err
		}
	}
	if p.cannotLearn != nil {
		return p.cannotLearn
	}
	if p.Rounds == 0 {
		p.horizon = min(p.horizon, longFight) // or else the few fights in which learned play stalls would use up the sample
	}
	o.Learn, o.Effort = true, cmp.Or(o.Effort, 1)
	p.play, err = p.ruleset.Plays.Find(ctx, best.Need{Options: o, Fight: start, Cells: start.State.Cells, Origin: start.State.Cells})
	return err
}

// askCoach takes the play that the fight itself goes by. Others may be using that, so exact odds need it solved again.
func (p *plan) askCoach(ctx context.Context, start *game.Fight, o best.Options) error {
	coach := p.coach
	err := coach.With(ctx, start, p.position.State.Cells, program.Nobody, func(play *best.Play) error {
		p.play, p.isShared = play, true
		return nil
	})
	if err != nil || p.play.Learned || len(coach.Humans) > 0 || p.playsOn() {
		return err
	}
	own, err := best.Solve(ctx, start, o)
	if errors.Is(err, enumerate.ErrTooLarge) {
		return nil
	}
	p.play, p.isShared = own, false
	return err
}

// canBeExact reports false if best play is learned or shared, or must decide within the script, where the enumerator cannot mix its moves.
func (p *plan) canBeExact() bool {
	for who, entrant := range p.position.Entrants {
		if entrant.Tactic == program.Best && slices.ContainsFunc(p.steps, func(s step) bool { return p.follows(s, who) }) {
			return false
		}
	}
	return p.play == nil || !p.play.Learned && !p.isShared
}

// learningMargin is what the intervals of chances allow for the mistakes of learned play. A fight's own play is taken as it is.
func (p *plan) learningMargin() float64 {
	if p.play == nil || p.coached {
		return 0
	}
	return p.play.Margin
}

func (i *Interval) widened(by float64) *Interval { return &Interval{max(i[0]-by, 0), min(i[1]+by, 1)} }
