package learner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A batch is what some fights have shown. One core plays it, with dice of its own.
type batch struct {
	values   []valueSample
	policies []policySample
	facts    []fact     // holds the samples'
	trials   []trial    // likewise
	visited  []position // a few of the states, whole, from which later fights may start
	// unfinished is the state in which the last fight was left, for the next batch to go on from.
	unfinished *position

	fights, lengths int   // of the fights that were played from the start to the end
	spent           int64 // work
	tally
}

// A position is a state within a fight.
type position struct {
	facts []fact
	steps int // since the fight began
	last  int // the step at which it is cut short, or 0 if it began at the start and is played to the end
}

// An episode plays fights for one batch.
type episode struct {
	*player
	*batch
	random *rand.Rand
	// usual leaves every decision to the usual tactics.
	usual bool
	steps int  // since the fight began
	mixed bool // the present step's decision was drawn from a mix
	jump  int  // the outcome that the present step is to have
	// pace is below 1 if fights are long. Each step that a value is passed back through adds its error, so returns must
	// then reach further back, and be cut short by exploring less often.
	pace float64
	// restlessness scales the chances of exploring in the present fight.
	restlessness float64
	trace        []visit
}

// A visit is a state that a step led to.
type visit struct {
	sample   int     // in the batch's values
	estimate float64 // the discounted value that the step took it to have
	backup   float64 // the value of the next step, given the values of its own outcomes
	strayed  bool    // that step did not then go as the mix and the dice would have it
}

// longestFight is the steps after which a fight of training is given up.
const longestFight = 750

// wholeState returns every cell that differs from the start, whether or not it matters to the networks.
func (e *episode) wholeState() (facts []fact) {
	for address, v := range e.w.Fight.State.Cells {
		if v != e.own.origin[address] {
			facts = append(facts, fact{int32(address), v})
		}
	}
	return facts
}

func (e *episode) load(facts []fact) {
	e.w.Space.Load(0)
	for _, f := range facts {
		e.w.Fight.State.Write(int(f.address), f.value)
	}
}

// step looks ahead at the next step that isn't certain, and leaves the tree of what it decides to do. It returns the value of the
// step, or the payoff if the fight is over.
func (e *episode) step(explores bool) (value float64, strayed, over bool) {
	w := e.w
	w.Fight.Refill()
	e.mixed = false
	step := w.Advance(arena.ToDecision)
	if step.Kind == schedule.Done {
		return w.Payoff(), false, true
	}
	if e.usual || !w.Decides(step) {
		call := w.Fight.Start(step)
		e.look()
		return e.outlook(call, e.own), false, false
	}
	var random *rand.Rand
	if explores {
		random, e.earliness = e.random, math.Exp(-float64(e.steps)/openingSteps)
	}
	value = e.weigh(random)
	var picked [2]int
	for side := range picked {
		s := &e.slates[side]
		picked[side] = arena.DrawFrom(len(s.mix), func(i int) float64 { return s.mix[i] }, e.random.Uint64)
		e.mixed = e.mixed || s.mix[picked[side]] < 1
		if explores && s.isOpen() {
			e.notePolicy(s, graph.Side(side))
		}
	}
	if explores {
		strayed = e.stray(&picked)
	}
	e.outlook(e.submit(&e.slates, picked[0], picked[1]), e.own)
	return value, strayed, false
}

// stray now and then changes one side's pick, and sets an outcome of it to jump to. It reports whether it did.
func (e *episode) stray(picked *[2]int) bool {
	side := graph.Side(e.random.IntN(2))
	if !e.slates[side].isOpen() || e.slates[1-side].isSwept && e.slates[1-side].isOpen() {
		side = 1 - side
	}
	s := &e.slates[side]
	wild, curious := wildChance, strayChance+openingStray*e.earliness
	if s.isSwept {
		wild, curious = sweptWildChance, sweptStrayChance
	}
	switch chance := e.random.Float64() / e.restlessness; {
	case !s.isOpen():
		return false
	case chance < wild:
		picked[side], e.jump = e.random.IntN(len(s.candidates)), anyOutcome
		return true
	case chance > curious:
		// The second best line must be played too, or a value that is too low for it is never corrected.
		picked[side] = s.drawSoftly(side, softness*e.restlessness, e.random)
		return s.regret(picked[side], side) > near
	}
	// What is worth a look is a state with something rare in it, which a move that is nearly as good as the best can well lead to.
	const likely, rare, curiosity = 0.03, 8, 0.7
	at, sum := *picked, 0.0
	for at[side] = range s.candidates {
		mark, t := len(e.w.Fight.State.Journal), &e.tree
		e.outlook(e.submit(&e.slates, at[0], at[1]), e.own)
		e.w.Fight.State.Rewind(mark)
		reach, rarest, rarity := t.Forward(), byChance, 1.0
		for i, outcome := range t.Outcomes {
			if r := e.own.rarity(outcome.Writes) * min(reach[outcome.From]*outcome.P/likely, 1); r > max(rarity, rare) {
				rarest, rarity = i, r
			}
		}
		weight := math.Pow(rarity, curiosity) * math.Exp(-s.regret(at[side], side)/tolerance)
		sum += weight
		if e.random.Float64()*sum < weight {
			*picked, e.jump = at, rarest
		}
	}
	return e.jump != byChance || s.regret(picked[side], side) > temperature
}

// notePolicy records, for each member of a side, how good his proposals were.
func (e *episode) notePolicy(s *slate, side graph.Side) {
	facts := e.keep(e.own.facts)
	for _, usual := range s.usual {
		start := len(e.trials)
		for i, p := range s.candidates {
			p = cmp.Or(p, usual)
			if p.who == usual.who && (p.output != unknown || !s.isSwept || s.leadsItsFamily(i, side)) {
				regret := s.regret(i, side)
				if s.isRedundant(i) {
					regret = 1
				}
				e.trials = append(e.trials, trial{p, float32(regret)})
			}
		}
		e.policies = append(e.policies, policySample{facts, e.trials[start:]})
	}
}

func (e *episode) keep(facts []fact) []fact {
	e.facts = append(e.facts, facts...)
	return slices.Clip(e.facts[len(e.facts)-len(facts):])
}

// The ways to pick an outcome, other than by its number.
const byChance, anyOutcome = -1, -2

// roll goes on to one of the tree's outcomes, and returns its value.
func (e *episode) roll(at int) float64 {
	t := &e.tree
	switch at {
	case anyOutcome:
		at = e.random.IntN(len(t.Outcomes))
	case byChance:
		reach := t.Forward()
		at = arena.DrawFrom(len(t.Outcomes), func(i int) float64 { return reach[t.Outcomes[i].From] * t.Outcomes[i].P }, e.random.Uint64)
	}
	e.w.Space.Apply(&t.Outcomes[at])
	return t.Leaves[at].Value
}

// train plays on from a position until the fight ends or the work is done, and adds its samples to the batch.
func (e *episode) train(from position, work int64) {
	e.load(from.facts)
	// A line that takes many right moves in a row is only ever seen in a fight that seldom strays.
	e.trace, e.restlessness = e.trace[:0], e.pace*math.Pow(calmest, e.random.Float64())
	last := cmp.Or(from.last, longestFight)
	for e.steps = from.steps; ; e.steps++ {
		var paused *position
		if e.work >= work && len(e.trace) > 1 {
			paused = &position{e.wholeState(), e.steps, from.last}
		}
		// Even if the fight is to stop here, the last state needs this step's value.
		over := e.backUp()
		if !over && e.steps > last {
			break
		}
		if !over && paused != nil {
			e.unfinished = paused
			break
		}
		if over || e.goOn() {
			e.count(from)
			break
		}
	}
	e.assignTargets()
}

// backUp looks ahead at the next step, exploring, and gives its value to the last state. It reports whether the fight is over.
func (e *episode) backUp() (over bool) {
	e.jump = byChance
	if e.random.Float64() < jumpChance*e.restlessness {
		e.jump = anyOutcome
	}
	value, strayed, over := e.step(true)
	if n := len(e.trace); n > 0 {
		e.trace[n-1].backup, e.trace[n-1].strayed = value, strayed || e.jump != byChance
	}
	return over
}

// goOn takes an outcome of the step, and records the state that it leads to. It reports whether the fight is over.
func (e *episode) goOn() (over bool) {
	estimate, cells, start := e.roll(e.jump), e.w.Fight.State.Cells, len(e.facts)
	if e.w.Fight.Over() {
		return true
	}
	e.facts = e.own.appendFacts(e.facts, cells)
	e.trace = append(e.trace, visit{sample: len(e.values), estimate: estimate})
	e.values = append(e.values, valueSample{facts: e.facts[start:], head: head(cells)})
	if e.jump >= 0 || e.random.IntN(32) == 0 {
		e.visited = append(e.visited, position{facts: e.wholeState(), steps: e.steps})
	}
	return false
}

func (e *episode) count(from position) {
	if from.last == 0 {
		e.fights, e.lengths = e.fights+1, e.lengths+e.steps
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
		target := min(max(v.backup+(1-e.pace*(1-lambda))*surprise, 0), 1)
		e.values[v.sample].target = float32(target)
		surprise = arena.Draw + e.own.model.discount*(target-arena.Draw) - v.estimate
	}
}
