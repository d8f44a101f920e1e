package verify

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A line is one "do" of a test.
type line struct {
	actions []*program.Action
	rolling []value.Rolled
	answers []answer
}

type answer struct {
	who int
	program.Answer
}

// A replay plays a route, to share its totals out among the lines of a test. It is the fight's Dealer.
type replay struct {
	fight  *game.Fight
	totals []int64
	lines  []*line
	line   *line // the one being played
}

// replayed plays a route from the start, without tactics, as a test would. The replay's fight is left in the state that the route ends in.
func replayed(start *game.Fight, r *route) *replay {
	g := dropTactics(start, func(*program.Tactic) bool { return true })
	p := &replay{fight: g, totals: r.totals, line: &line{}}
	g.SetDealer(p)
	_ = g.Try(func() { // it ends in the route's fault, if it has one
		g.Run(g.Settle())
		for _, step := range r.steps {
			p.take(step)
		}
		if r.fault != nil && !r.inTactic || len(p.totals) > 0 { // it comes as the next turn or round begins
			p.take(nil)
		}
	})
	if len(p.lines) > 0 && len(p.line.actions) == 0 {
		p.line.actions = []*program.Action{p.pass()}
	}
	return p
}

func (p *replay) take(step []*program.Action) {
	g := p.fight
	p.line = &line{actions: slices.Clone(step)}
	p.lines = append(p.lines, p.line)
	g.Refill()
	game.Exhaust(g, startAutomatic)
	if len(step) == 0 {
		p.line.actions = []*program.Action{p.pass()}
	}
	var requests []*schedule.Request
	for i, action := range p.line.actions {
		p.line.actions[i] = g.Plainest(action, requests)
		requests = append(requests, g.Prepare(action))
	}
	g.Player().Play(requests, nil)
}

// pass is by whoever is due to act.
func (p *replay) pass() *program.Action {
	who := p.fight.Turn()
	if who < 0 {
		who = p.fight.Seated(0)
	}
	return p.fight.Menu().Pass(who).Action
}

func (p *replay) next() (total int64, ok bool) {
	if len(p.totals) == 0 {
		return 0, false
	}
	total, p.totals = p.totals[0], p.totals[1:]
	return total, true
}

// Roll generates the dice that come after the route's end, in the rest of its last turn.
func (p *replay) Roll(q runtime.Question) (value.Rolled, bool) {
	var rolled value.Rolled
	switch faces := int(q.Dice.Kept()); {
	case q.Each && len(p.totals) >= faces:
		rolled.Faces, p.totals = slices.Clone(p.totals[:faces]), p.totals[faces:]
	case q.Each:
		rolled.Faces = q.Dice.RollFaces(&p.fight.Generator, false).Faces
	case len(p.totals) > 0:
		rolled.Total, _ = p.next()
	default:
		rolled.Total = q.Dice.Roll(&p.fight.Generator)
	}
	p.line.rolling = append(p.line.rolling, rolled)
	return rolled, true
}

func (*replay) Asks(int) bool { return true }

func (p *replay) Choose(q runtime.Question) int64 {
	position, ok := p.next()
	if !ok || position < 1 || position > int64(len(q.Allowed)) {
		return q.Default
	}
	chosen := q.Allowed[position-1]
	if chosen != q.Default {
		p.line.answers = append(p.line.answers, answer{q.Who, program.Answer{Choice: q.Choice, Value: chosen}})
	}
	return chosen
}

// withAnswers gives a line's actions with its answers. In rounds those go with a pass of the one who chooses,
// where they answer for nobody else.
func (l *line) withAnswers(g *game.Fight) []*program.Action {
	actions := slices.Clone(l.actions)
	for _, a := range l.answers {
		i := 0
		if g.InRounds() {
			if i = slices.IndexFunc(actions, func(action *program.Action) bool {
				return action.Maneuver == nil && action.Actor.Value == int64(a.who)
			}); i < 0 {
				i, actions = len(actions), append(actions, g.Menu().Pass(a.who).Action)
			}
		}
		if !slices.ContainsFunc(actions[i].Answers, func(given program.Answer) bool { return given.Choice == a.Choice }) {
			answered := *actions[i]
			answered.Answers = append(slices.Clip(answered.Answers), a.Answer)
			actions[i] = &answered
		}
	}
	return actions
}
