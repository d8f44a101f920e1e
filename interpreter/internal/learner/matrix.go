package learner

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A matrix is a decision as a game between the candidates of the two sides. In turns it has one row or one column.
type matrix struct {
	slates [2]slate
	cells  []cell // row by row
}

// A cell is what a pair of candidates leads to. It is worked out only if it is needed.
type cell struct {
	value     float64
	isKnown   bool
	isCertain bool // there is just one outcome
}

// clear forgets the cells, and makes room for those of the present slates.
func (m *matrix) clear() {
	arena.Zeroed(&m.cells, len(m.slates[graph.Max].candidates)*len(m.slates[graph.Min].candidates))
}

func (m *matrix) cell(at [2]int) *cell {
	return &m.cells[at[0]*len(m.slates[graph.Min].candidates)+at[1]]
}

// certainPicks returns the candidates that are played, if neither side mixes and they have just one outcome.
func (m *matrix) certainPicks() (at [2]int, ok bool) {
	at = [2]int{slices.Index(m.slates[graph.Max].mix, 1), slices.Index(m.slates[graph.Min].mix, 1)}
	return at, at[0] >= 0 && at[1] >= 0 && m.cell(at).isCertain
}

// settle gives the slates their mixes, and returns the value of the decision.
//
// To wait for a turn is worth almost what it is to act now, so a slight error in the values can make the side that is ahead wait
// for ever. So when its pick leaves nothing to luck, the line of play is followed. One that comes back here is counted as the draw
// that it would be, and one that drags on gives way to a roll of the dice that is nearly as good.
func (p *player) settle(m *matrix, a *appraiser) float64 {
	for m.clear(); ; {
		value, leader := p.solve(m, a), graph.Max
		if value < arena.Draw {
			leader = graph.Min
		}
		at, isCertain := m.certainPicks()
		if !isCertain || !m.slates[leader].isOpen() {
			return value
		}
		switch p.follow(m, at, a) {
		case comesBack:
			*m.cell(at) = cell{value: arena.Draw, isKnown: true}
		case dragsOn:
			return m.gamble(at, leader)
		case getsOn:
			return value
		}
	}
}

// gamble changes a side's pick to its best that is left to luck, if that is nearly as good. It returns the value of the pick.
func (m *matrix) gamble(at [2]int, side graph.Side) float64 {
	s, pick, least := &m.slates[side], at[side], near
	for at[side] = range s.candidates {
		if regret := s.regret(at[side], side); regret < least && !m.cell(at).isCertain {
			pick, least = at[side], regret
		}
	}
	clear(s.mix)
	s.mix[pick] = 1
	return s.values[pick]
}

// A line is what comes of play for as long as it is certain.
type line int

const (
	getsOn line = iota // to a roll of the dice, a mix or the end of the fight
	comesBack
	dragsOn
)

// follow plays on for a few steps from some candidates, and then puts the state back.
func (p *player) follow(m *matrix, at [2]int, a *appraiser) line {
	w, start := p.w, slices.Clone(a.facts)
	defer p.look()
	defer w.Fight.State.Rewind(len(w.Fight.State.Journal))
	call := p.submit(&m.slates, at[0], at[1])
	for range quietSteps * len(w.Sides) {
		outcomes := p.results(call, nil).Outcomes
		if len(outcomes) != 1 {
			return getsOn
		}
		w.Space.Apply(&outcomes[0])
		w.Fight.Refill()
		step := w.Advance(arena.ToDecision)
		p.look()
		switch {
		case step.Kind == schedule.Done:
			return getsOn
		case slices.Equal(a.facts, start):
			return comesBack
		case !w.Decides(step):
			call = w.Fight.Start(step)
			continue
		}
		for side := range graph.Side(2) {
			p.propose(&p.scouted.slates[side], side, a, nil)
		}
		p.scouted.clear()
		p.solve(&p.scouted, a)
		at, isCertain := p.scouted.certainPicks()
		if !isCertain {
			return getsOn
		}
		call = p.submit(&p.scouted.slates, at[0], at[1])
	}
	return dragsOn
}

// solve finds an equilibrium among the candidates by the double oracle method, which needs only some of the payoffs:
// each side's best reply to the other's mix joins a small matrix game, until neither has a better one.
func (p *player) solve(m *matrix, a *appraiser) (value float64) {
	slates := &m.slates
	payoff := func(at [2]int) float64 {
		c, s := m.cell(at), &p.w.Fight.State
		if !c.isKnown {
			mark := len(s.Journal)
			c.value, c.isKnown = p.outlook(p.submit(slates, at[0], at[1]), a), true
			c.isCertain = len(p.tree.Outcomes) == 1
			s.Rewind(mark)
		}
		return c.value
	}
	for side := range slates {
		if s := &slates[side]; !s.fixed {
			arena.Zeroed(&s.mix, len(s.candidates))[0] = 1
		}
	}
	for side := range graph.Side(2) {
		if !slates[side].fixed && !slates[1-side].isOpen() {
			best := bestReply(slates, side, payoff)
			slates[side].mix[0] = 0
			slates[side].mix[best] = 1
			return slates[side].values[best]
		}
	}
	for active, grown := [2][]int{{0}, {0}}, true; grown; {
		var payoffs []float64
		for _, row := range active[0] {
			for _, column := range active[1] {
				payoffs = append(payoffs, payoff([2]int{row, column}))
			}
		}
		for side, strategy := range graph.SolveMatrix(payoffs, len(active[1])) {
			clear(slates[side].mix)
			for _, choice := range strategy {
				slates[side].mix[active[side][choice.Move]] = choice.P
			}
		}
		grown = false
		for side := range graph.Side(2) {
			best := bestReply(slates, side, payoff)
			if !slices.Contains(active[side], best) {
				active[side], grown = append(active[side], best), true
			}
			value = slates[side].values[best]
		}
	}
	return value
}

// bestReply finds the value of each of a side's candidates against the other's mix, and returns the first of the best.
func bestReply(slates *[2]slate, side graph.Side, payoff func([2]int) float64) (best int) {
	values := arena.Zeroed(&slates[side].values, len(slates[side].candidates))
	for i := range values {
		for j, share := range slates[1-side].mix {
			if share > 0 {
				at := [2]int{j, j}
				at[side] = i
				values[i] += share * payoff(at)
			}
		}
		if (arena.Worth{Value: values[i]}).Beats(arena.Worth{Value: values[best]}, side) {
			best = i
		}
	}
	return best
}
