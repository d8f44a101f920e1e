package odds

import (
	"context"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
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

func describeBest(play *best.Play) *Best {
	described := &Best{Sides: play.Sides, Method: "solved", Gap: play.Gap, Margin: play.Margin, Bounded: play.Bounded}
	if play.Learned {
		described.Method = "learned"
	}
	return described
}

// giveBest has everybody follow best play, and keeps the tactics that they had.
func (p *plan) giveBest() {
	p.position = p.position.Clone(p.position.Code())
	p.position.Entrants = slices.Clone(p.position.Entrants)
	for who := range p.position.Entrants {
		entrant := &p.position.Entrants[who]
		p.usual, entrant.Tactic = append(p.usual, entrant.Tactic), program.Best
	}
}

// learning is the share of Progress that goes to learning best play, if that must be done.
const learning = 0.9

// findBest finds best play, if anybody will need it.
func (p *plan) findBest(ctx context.Context) (err error) {
	isChoice := func(f *program.Function) bool { return f.Kind == program.Choice }
	if p.play != nil || !best.Wanted(p.position) || p.players() == nil && !slices.ContainsFunc(p.ruleset.Program.Functions, isChoice) {
		return nil
	}
	start, mode := p.fightToCompile()
	o := best.Options{Usual: p.usual, Mode: mode, Exact: p.Exact, Learn: p.Learn, Effort: p.Effort, Seed: p.Seed, Cores: p.Cores}
	progress := p.Progress
	if progress != nil {
		o.Progress = func(done float64) { progress(learning * done) }
	}
	p.play, err = best.Find(ctx, start, o)
	if err == nil && p.play.Learned && progress != nil {
		p.Progress = func(done float64) { progress(learning + (1-learning)*done) }
	}
	return err
}

// canBeExact reports false if best play is learned, or must decide within the script, where the enumerator cannot mix its moves.
func (p *plan) canBeExact() bool {
	for who, entrant := range p.position.Entrants {
		if entrant.Tactic == program.Best && slices.ContainsFunc(p.steps, func(s step) bool { return p.follows(s, who) }) {
			return false
		}
	}
	return p.play == nil || !p.play.Learned
}

// widen makes an interval of a chance allow for what learned play gets wrong.
func (p *plan) widen(i *Interval) *Interval {
	if p.play != nil {
		i[0], i[1] = max(i[0]-p.play.Margin, 0), min(i[1]+p.play.Margin, 1)
	}
	return i
}
