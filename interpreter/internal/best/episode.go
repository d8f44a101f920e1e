package best

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A batch is what some fights have shown. One core plays it, with dice of its own.
type batch struct {
	values   []valueSample
	policies []policySample
	facts    []fact   // holds the samples'
	visited  [][]fact // a few of the states, whole, from which later fights may start
	// unfinished is the state in which the last fight was left, for the next batch to go on from.
	unfinished *position

	fights, steps int     // of the fights that were played from the start to the end
	sum, squares  float64 // of their estimates, when measuring
}

// A position is a state within a fight.
type position struct {
	facts []fact
	steps int  // since the fight began
	whole bool // it began at the start
}

// An episode plays fights for one batch.
type episode struct {
	*player
	*batch
	random *rand.Rand
	// usual leaves every decision to the usual tactics.
	usual bool
	trace []visit
}

// A visit is a state that a step led to.
type visit struct {
	sample   int     // in the batch's values
	estimate float64 // the discounted value that the step took it to have
	backup   float64 // the value of the next step, given the values of its own outcomes
	strayed  bool    // that step did not then go as the mix and the dice would have it
}

// longestFight is the steps after which a fight is given up, as endless if it is being measured.
const longestFight = 3000

func (e *episode) wholeState() (facts []fact) {
	for address, v := range e.w.fight.State.Cells {
		if v != e.own.origin[address] {
			facts = append(facts, fact{int32(address), v})
		}
	}
	return facts
}

func (e *episode) load(facts []fact) {
	e.w.space.Load(0)
	for _, f := range facts {
		e.w.fight.State.Write(int(f.address), f.value)
	}
}

// step looks ahead at the next step that isn't certain, and leaves the tree of what it decides to do. It returns the value of the
// step, or the payoff if the fight is over.
func (e *episode) step(explores bool) (value float64, strayed, over bool) {
	w := e.w
	w.fight.Refill()
	step := w.advance(toDecision)
	if step.Kind == schedule.Done {
		return w.payoff(), false, true
	}
	if e.usual || !w.decides(step) {
		call := w.fight.Start(step)
		e.look()
		return e.outlook(call, e.own), false, false
	}
	var random *rand.Rand
	if explores {
		random = e.random
	}
	value = e.weigh(random)
	var picked [2]int
	for side := range picked {
		s := &e.slates[side]
		picked[side] = drawFrom(len(s.mix), func(i int) float64 { return s.mix[i] }, e.random.Uint64)
		if !explores || s.fixed || len(s.candidates) == 1 {
			continue
		}
		e.notePolicy(s, graph.Side(side))
		if e.random.Float64() < tune.stray {
			picked[side] = e.random.IntN(len(s.candidates))
			strayed = strayed || s.mix[picked[side]] == 0
		}
	}
	e.outlook(e.submit(&e.slates, picked[0], picked[1]), e.own)
	return value, strayed, false
}

// notePolicy records, for each member of a side, which of his proposals were good.
func (e *episode) notePolicy(s *slate, side graph.Side) {
	facts := e.keep(e.own.facts)
	for _, usual := range s.usual {
		sample, best, sum := policySample{facts: facts}, math.Inf(-1), float32(0)
		isHis := func(i int) bool { return i == 0 || s.candidates[i].who == usual.who }
		// An unknown proposal must be clearly better, or each way to spell a good one would become known.
		merit := func(i int) float64 {
			if i > 0 && s.candidates[i].output == unknown {
				return s.values[i]*sign(side) - tune.temperature/4
			}
			return s.values[i] * sign(side)
		}
		for i := range s.candidates {
			if isHis(i) {
				best = max(best, merit(i))
			}
		}
		for i, p := range s.candidates {
			if i == 0 {
				p = usual
			}
			if isHis(i) {
				share := float32(math.Exp((merit(i) - best) / tune.temperature))
				sample.proposals, sample.shares, sum = append(sample.proposals, p), append(sample.shares, share), sum+share
			}
		}
		for i := range sample.shares {
			sample.shares[i] /= sum
		}
		e.policies = append(e.policies, sample)
	}
}

func (e *episode) keep(facts []fact) []fact {
	e.facts = append(e.facts, facts...)
	return slices.Clip(e.facts[len(e.facts)-len(facts):])
}

// roll goes on to one of the tree's outcomes, by their probabilities or else any, and returns its value.
func (e *episode) roll(any bool) float64 {
	t := &e.tree
	at := e.random.IntN(len(t.Outcomes))
	if !any {
		reach := t.forward()
		at = drawFrom(len(t.Outcomes), func(i int) float64 { return reach[t.Outcomes[i].From] * t.Outcomes[i].P }, e.random.Uint64)
	}
	e.w.space.Apply(&t.Outcomes[at])
	return t.leaves[at].value
}

// train plays on from a position until the fight ends or the work is done, and adds its samples to the batch.
func (e *episode) train(from position, work int64) {
	e.load(from.facts)
	e.trace = e.trace[:0]
	cells := e.w.fight.State.Cells
	for steps := from.steps; ; steps++ {
		if e.work >= work && len(e.trace) > 1 {
			e.unfinished = &position{e.wholeState(), steps, from.whole}
		}
		value, strayed, over := e.step(true)
		jumps := !over && (strayed && e.random.IntN(2) == 0 || e.random.Float64() < tune.jump)
		if last := len(e.trace) - 1; last >= 0 {
			e.trace[last].backup, e.trace[last].strayed = value, strayed || jumps
		}
		if over {
			e.count(from, steps)
		}
		if over || steps > longestFight/4 {
			e.unfinished = nil
		}
		if over || steps > longestFight/4 || e.unfinished != nil {
			break
		}
		estimate := e.roll(jumps)
		if e.w.fight.Over() {
			e.count(from, steps)
			break
		}
		start := len(e.facts)
		e.facts = e.own.appendFacts(e.facts, cells)
		e.trace = append(e.trace, visit{sample: len(e.values), estimate: estimate})
		e.values = append(e.values, valueSample{facts: e.facts[start:], head: head(cells[state.Place], cells[state.Turn], cells[state.Actions])})
		if e.random.IntN(16) == 0 {
			e.visited = append(e.visited, e.wholeState())
		}
	}
	e.assignTargets()
}

func (e *episode) count(from position, steps int) {
	if from.whole {
		e.fights, e.steps = e.fights+1, e.steps+steps
	}
}

// assignTargets gives the trace's states their TD(λ) returns. Since each backup is an exact expectation, only what later steps
// found to be wrong with the estimates is added to it, and none of the luck of the dice.
func (e *episode) assignTargets() {
	surprise := 0.0
	for _, v := range slices.Backward(e.trace) {
		if v.strayed {
			surprise = 0
		}
		target := min(max(v.backup+tune.lambda*surprise, 0), 1)
		e.values[v.sample].target = float32(target)
		surprise = draw + e.own.model.discount*(target-draw) - v.estimate
	}
}

// measure plays a fight from the start, and adds an estimate of its payoff to the batch. The luck of each step, which is
// the value of its outcome less its own, is a control variate: taking it away leaves the mean as it is, with far less spread.
func (e *episode) measure() {
	e.load(nil)
	estimate, payoff := 0.0, draw
	for steps := 0; steps < longestFight; steps++ {
		value, _, over := e.step(false)
		if over {
			payoff = value
			break
		}
		estimate += value - e.roll(false)
	}
	estimate += payoff
	e.fights, e.sum, e.squares = e.fights+1, e.sum+estimate, e.squares+estimate*estimate
}
