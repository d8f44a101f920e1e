package best

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A source calls use with best play for a fight that has some cells.
type source func(cells []int64, use func(*Play) error) error

// Attach makes a Play a game.Guide, for the fight that it was found for.
func (p *Play) Attach(fight *game.Fight) {
	attach(fight, func(_ []int64, use func(*Play) error) error { return use(p) })
}

func attach(fight *game.Fight, plays source) {
	g := &guide{Schedule: fight.Schedule, plays: plays, fight: fight, requests: map[*program.Action]*schedule.Request{}}
	g.hasChoices = fight.Rules().Program.HasChoices()
	fight.Schedule, fight.Adviser, fight.HostRolls = g, g, true
}

// Decides reports whether a fight has come to a decision in which a combatant has a say.
func Decides(fight *game.Fight, who int) bool {
	return fight.Next(schedule.Anyone).Kind == schedule.Decide && fight.HasSay(who)
}

// Draw picks one of some choices by their probabilities, given a random number.
func Draw(choices []Alternative, random uint64) Alternative {
	return choices[arena.DrawFrom(len(choices), func(i int) float64 { return choices[i].P }, func() uint64 { return random })]
}

// A guide is a fight's Schedule with best play in it. It makes the decisions of those who follow that, and answers their choices.
// For those it notes how each step began and what has been rolled since, so that the play can replay the step in its own fight.
type guide struct {
	schedule.Schedule
	plays      source
	game       *arena.Setup // of the play that was last used
	fight      *game.Fight
	hasChoices bool
	requests   map[*program.Action]*schedule.Request // for the fight's code

	// decisions are what a play has decided, by the key of the state. A sample comes to the same states over and over.
	decisions map[string][2][]arena.Plan
	decidedBy *arena.Setup // which stands for that play, without keeping it in memory
	keyBytes  int

	before   []int64 // the cells as the step began
	outset   []int64 // the same, but in rounds before the declarations, which cells alone cannot describe
	step     schedule.Step
	decision schedule.Decision // if the step is one that was submitted
	begun    []int64
	answers  map[uint64]int64 // in rounds, for each choice that the step can come to
}

func (g *guide) Auto() vm.Call { return g.Start(g.Next(schedule.Anyone)) }

func (g *guide) WholeRound() *vm.Proc { return nil }

func (g *guide) WholeTurn(*schedule.Request) *vm.Proc { return nil }

func (g *guide) Start(step schedule.Step) vm.Call {
	if step.Kind == schedule.Decide {
		call, _ := g.Submit(schedule.Decision{Follows: schedule.Everybody})
		return call
	}
	g.note(step, schedule.Decision{})
	return g.Schedule.Start(step)
}

func (g *guide) note(step schedule.Step, d schedule.Decision) {
	if g.hasChoices {
		g.before, g.step, g.decision = append(g.before[:0], g.fight.State.Cells...), step, d
		g.begun, g.answers = g.begun[:0], nil
		if !g.fight.InRounds() || !step.Kind.Concludes() || g.outset == nil {
			g.outset = append(g.outset[:0], g.before...)
		}
	}
}

func (g *guide) Submit(d schedule.Decision) (vm.Call, []*runtime.Refusal) {
	given := len(d.Requests)
	d.Requests = slices.Clone(d.Requests)
	if guided := g.guided(d); len(guided) > 0 {
		for _, mix := range g.decide() {
			for _, request := range mix[g.draw(len(mix), func(i int) float64 { return mix[i].P })].Requests {
				if slices.Contains(guided, int(request.Actor.Value)) {
					d.Requests = append(d.Requests, g.prepared(request.Action))
				}
			}
		}
	}
	g.note(schedule.Step{Kind: schedule.Decide}, d)
	call, refusals := g.Schedule.Submit(d)
	return call, refusals[:given]
}

// decide returns what each side does now.
func (g *guide) decide() (mixes [2][]arena.Plan) {
	const mostBytes = 4 << 20
	cells := g.fight.State.Cells
	fault.Must(0, g.plays(cells, func(p *Play) (err error) {
		if g.decidedBy != p.game || g.keyBytes > mostBytes {
			g.decisions, g.decidedBy, g.keyBytes = map[string][2][]arena.Plan{}, p.game, 0
		}
		key, known := p.game.Key(cells), false
		if mixes, known = g.decisions[key]; known {
			return nil
		}
		return p.think(g.fight, cells, func(m arena.Mind) {
			mixes = m.Decide()
			g.decisions[key], g.keyBytes = mixes, g.keyBytes+len(key)
		})
	}))
	return mixes
}

// think calls use with a mind that is in the state of some cells, of the play that serves the fight as it stood at outset.
func (g *guide) think(outset, cells []int64, use func(arena.Mind)) {
	fault.Must(0, g.plays(outset, func(p *Play) error {
		g.game = p.game
		return p.think(g.fight, cells, use)
	}))
}

// guided lists those whom a decision leaves to best play.
func (g *guide) guided(d schedule.Decision) (guided []int) {
	f := g.fight
	for who, entrant := range f.Entrants {
		acts := func(r *schedule.Request) bool { return r.Effect != nil || r.ActorIn(&f.Runtime) == who }
		if entrant.Tactic == program.Best && f.HasSay(who) && !slices.ContainsFunc(d.Requests, acts) &&
			(d.Follows != nil && d.Follows(who) || !f.InRounds()) {
			guided = append(guided, who)
		}
	}
	return guided
}

func (g *guide) prepared(action *program.Action) *schedule.Request {
	if g.requests[action] == nil {
		g.requests[action] = g.fight.Prepare(action)
	}
	return g.requests[action]
}

// draw picks one of some probabilities with the fight's generator, which it leaves alone if the first is certain.
func (g *guide) draw(n int, p func(i int) float64) int {
	return arena.DrawFrom(n, p, g.fight.Generator.Uint64)
}

func (g *guide) Observe(result int64) { g.begun = append(g.begun, result) }

func (g *guide) Advise(choice *program.Function, _ []int64) (answer int64, advised bool) {
	if g.fight.InRounds() && g.answers == nil {
		g.replay(nil, g.tabulate)
	}
	g.replay(g.begun, func(t *arena.Tree) {
		if len(t.Links) == 0 || t.Links[0].Offer == nil || t.Links[0].Offer.Name != choice.Name {
			return
		}
		link := &t.Links[0]
		answer, advised = g.answers[link.Key]
		if !advised {
			t.Backward(arena.Both)
			answer, advised = link.Offer.Answers[slices.Index(t.Weights[link.To:], 1)], true
		}
	})
	return answer, advised
}

// tabulate decides every answer of a step before any of its rolls, so that none depends on what its chooser cannot see.
func (g *guide) tabulate(t *arena.Tree) {
	var weights [][]float64
	var chances []float64
	t.Equilibria(true, func(p float64) { weights, chances = append(weights, slices.Clone(t.Weights)), append(chances, p) })
	chosen, bySet := weights[g.draw(len(chances), func(i int) float64 { return chances[i] })], map[uint64]int{}
	g.answers = map[uint64]int64{}
	for _, link := range t.Links {
		if link.Offer == nil {
			continue
		}
		if _, drawn := bySet[link.Set]; !drawn {
			bySet[link.Set] = g.draw(len(link.Offer.Answers), func(i int) float64 { return chosen[int(link.To)+i] })
		}
		g.answers[link.Key] = link.Offer.Answers[min(bySet[link.Set], len(link.Offer.Answers)-1)]
	}
}

// replay starts the running step again in the play's own fight, and shows what can come of it after some results.
func (g *guide) replay(begun []int64, see func(*arena.Tree)) {
	g.think(g.outset, g.before, func(m arena.Mind) {
		own := m.World().Fight
		if g.step.Kind != schedule.Decide {
			see(m.Appraise(own.Start(g.step), begun))
			return
		}
		d := schedule.Decision{}
		if g.decision.Follows != nil {
			d.Follows = func(who int) bool { return g.fight.Entrants[who].Tactic != program.Best && g.decision.Follows(who) }
		}
		for _, request := range g.decision.Requests {
			d.Requests = append(d.Requests, own.Prepare(request.Action))
		}
		call, _ := own.Submit(d)
		see(m.Appraise(call, begun))
	})
}
