package odds

import (
	"cmp"
	"context"
	"math"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
)

// usualSample is enough fights for a margin of 0.3%.
const usualSample = 120_000

// roughSample is enough for a margin of 10%. A smaller sample says so little that it may spend twice its budget on fights that end.
const roughSample = 100

// A chunk is some fights that one core plays with dice of their own.
type chunk struct {
	number, fights int
	totals         *totals
	work, wasted   int64 // of all its fights, and of those that were cut off
	givenUp        int
}

// chunkAfter is the size of the chunk that follows so many fights. The first are small, so that a budget
// which only a few long fights fit is not overrun by much.
func chunkAfter(fights int) int { return min(max(fights/32, 1), 1024) }

func (p *plan) sample(ctx context.Context, reason Reason) (*Result, error) {
	all, sample, err := p.playPart(ctx, reason, Part{})
	if err != nil {
		return nil, err
	}
	return sampled(all, sample), nil
}

func sampled(all *totals, sample *Sample) *Result {
	r := report{all, Sampled, float64(sample.Fights)}
	result := r.result()
	sample.learning = r.learningMargin()
	sample.Margin = sample.IntervalOf(0.5).Margin(0.5)
	result.Sample, result.Maneuvers = sample, r.maneuvers(nil)
	return result
}

// playPart plays the chunks of a sample that are one part's.
func (p *plan) playPart(ctx context.Context, reason Reason, part Part) (*totals, *Sample, error) {
	start, mode := p.fightToCompile()
	mode.Use = compile.Sampling
	if !start.Rules().Facts.ChangeRules.Rolls {
		// The change rules cannot roll here, so they are run once for all the fights.
		if err := start.Try(func() { start.Each((*game.Fight).Settle) }); err != nil {
			return nil, nil, err
		}
	}
	code := start.Specialize(mode)
	if p.play != nil {
		start.Guide = cmp.Or[game.Guide](p.guide, p.play)
	}
	c := p.compile(code)
	sample := &Sample{Wanted: p.Sample, Seed: p.Seed, Reason: reason}
	if p.Sample == 0 {
		sample.Wanted = max(int(min(p.scaled(usualSample), math.MaxInt32)), p.leastFights)
	}
	if p.coached && p.play != nil {
		sample.Wanted /= 4 // it is one of a list of moves that somebody is waiting for
	}
	budget, all := p.scaled(limits.SampleWork)/int64(max(part.Of, 1)), c.newTotals()
	var work, wasted int64
	var spare []*totals
	dealt, chunks := 0, 0
	err := parallel.InOrder(ctx, p.Cores, parallel.Job[*chunk]{
		Next: func() (*chunk, bool) {
			for ; !part.has(chunks) && dealt < sample.Wanted; chunks++ {
				dealt += chunkAfter(dealt)
			}
			k := &chunk{number: chunks, fights: min(chunkAfter(dealt), sample.Wanted-dealt)}
			if last := len(spare) - 1; last >= 0 {
				k.totals, spare = spare[last], spare[:last]
			}
			dealt, chunks = dealt+k.fights, chunks+1
			return k, k.fights > 0
		},
		Worker: func(ctx context.Context) func(*chunk) error { return newPlayer(ctx, c, start, code).playChunk },
		Finish: func(k *chunk) bool {
			all.take(k.totals)
			spare = append(spare, k.totals)
			sample.Fights, sample.GivenUp = sample.Fights+k.fights, leastButZero(sample.GivenUp, k.givenUp)
			work, wasted = work+k.work, wasted+k.wasted
			// A sample of a size that was asked for is cut short only by unfinished fights.
			spent := work
			if p.Sample > 0 {
				spent = wasted
			}
			if p.Progress != nil {
				p.Progress(min(max(float64(sample.Fights)/float64(sample.Wanted), float64(spent)/float64(budget)), 1))
			}
			isTooFew := sample.Fights < roughSample/max(part.Of, 1) && spent+wasted < 2*budget
			return spent < budget || isTooFew || sample.Fights < p.leastFights && work < limits.SampleWork
		},
	})
	return all, sample, err
}

func leastButZero(x, y int) int {
	if x == 0 || y == 0 {
		return x + y
	}
	return min(x, y)
}

// A player plays fights on one core.
type player struct {
	*scriptRunner
	ctx          context.Context
	start, fight *game.Fight
	afterTurn    func() bool

	turnWork     int64 // what a turn costs, besides the loops that compiled code counts
	turnsInRound int
	work         int64 // of this fight
	checkAt      int64
	isUntil      bool
	counted      []float64 // the outcomes before this fight
}

func newPlayer(ctx context.Context, c *compiled, start *game.Fight, code *compile.Code) *player {
	g := start.Clone(code)
	p := &player{scriptRunner: c.runnerOn(g), ctx: ctx, start: start, fight: g}
	p.turnWork, p.turnsInRound = c.pace()
	if c.play != nil {
		p.turnWork *= guidedCost
	}
	p.afterTurn = p.shouldStop
	return p
}

// guidedCost is about how many times as long a turn takes under best play, less the larger budget that this deserves.
const guidedCost = 25

// pace gives the usual work of a turn in a fight of this size, and the turns in a round. In rounds, a round is one turn.
func (p *plan) pace() (turnWork int64, turnsInRound int) {
	// Past the few for whom code is unrolled, one more combatant costs the others little.
	n := int64(len(p.sideOf))
	few := min(n, analysis.MostUnrolled)
	turnWork = 250 * few
	if p.inRounds() {
		return (3*few + (n-few)/2) * turnWork, 1
	}
	return turnWork, int(n)
}

// maneuversInTurnWork is how many small maneuvers take about the usual work of a turn.
const maneuversInTurnWork = 4

// longFight is the fewest rounds for which a sampled fight is followed.
const longFight = 300

// usualHorizon is the rounds after which a sampled fight is cut off. It depends on the size of the fight and not on
// what its rules cost to run, so that a house rule cannot move it.
func (p *plan) usualHorizon() int {
	if p.Rounds > 0 {
		return min(p.Rounds, limits.Rounds)
	}
	turnWork, turns := p.pace()
	return int(min(max(limits.SampleWork/8/(turnWork*int64(turns)), longFight), limits.Rounds))
}

// spend counts the work of some turns, in about nanoseconds, and reports whether it has passed the limit of work.
func (p *player) spend(turns int) bool {
	p.work += max(int64(turns)*p.turnWork, p.fight.Effort/4) + p.fight.Spent()/2
	p.fight.Effort = 0
	if p.work < p.checkAt {
		return false
	}
	const interval = 1 << 22
	p.checkAt = p.work + interval
	if err := p.ctx.Err(); err != nil {
		fault.Abort(err)
	}
	return p.work > limits.FightWork
}

func (p *player) shouldStop() bool {
	isSpent := p.spend(1)
	p.isUntil = p.stop != nil && !p.fight.Over() && p.fight.Resting() && p.meetsUntil(p.fight)
	return p.isUntil || isSpent
}

// playOn plays by tactics for at most some rounds. If nothing has to be looked at after each turn,
// it plays many rounds in one call.
func (p *player) playOn(rounds int) (played int) {
	if p.stop != nil || !p.fight.Code().Unrolled() {
		return p.fight.PlayOut(rounds, p.afterTurn)
	}
	const stretch = 64
	for played < rounds && !p.fight.Over() {
		more := p.fight.PlayOut(min(rounds-played, stretch), nil)
		played += more
		if p.spend(more*p.turnsInRound) || !p.fight.BetweenRounds() {
			break
		}
	}
	return played
}

func (p *player) playChunk(k *chunk) error {
	if k.totals == nil {
		k.totals = p.newTotals()
	}
	// Seeds are scrambled one after the other, so that no two pairs of seed and chunk share their dice by a pattern.
	p.fight.Seed(p.Seed + p.stream)
	p.fight.Seed(p.fight.Generator.Uint64() + uint64(k.number))
	return p.fight.Try(func() {
		for range k.fights {
			if !p.Maneuvers {
				p.playFight(k)
				continue
			}
			p.counted = append(p.counted[:0], k.totals.outcomes...)
			p.playFight(k)
			k.totals.addMoments(p.counted)
		}
	})
}

func (p *player) playFight(k *chunk) {
	g, t := p.fight, k.totals
	copy(g.State.Cells, p.start.State.Cells)
	g.State.Journal, p.work, p.checkAt, p.isUntil = g.State.Journal[:0], int64(len(g.State.Cells)), 1<<18, false
	g.Effort = 0
	g.Refill()
	g.Each((*game.Fight).Settle)
	for step := range p.steps {
		g.Refill()
		p.play(step)
		p.spend(1)
		for _, index := range g.Tallies {
			t.tallyStep(step, index, 1)
		}
		g.Tallies = g.Tallies[:0]
	}
	rounds, isCut := played(g), false
	if p.playsOn() && !halted(g) && !g.Over() {
		if !g.BetweenRounds() {
			rounds-- // PlayOut counts it again
		}
		rounds += p.playOn(p.horizon - rounds)
		isCut = !g.Over() && !p.isUntil && !(rounds == p.Rounds && g.BetweenRounds())
		for _, index := range g.Tallies {
			t.tally(index, 1)
		}
		g.Tallies = g.Tallies[:0]
	}
	if isCut && g.Turn() >= 0 { // a turn that would not end has been counted as one
		p.spend(limits.TurnManeuvers / maneuversInTurnWork)
	}
	k.work += p.work
	if isCut {
		t.unfinished++
		k.wasted, k.givenUp = k.wasted+p.work, leastButZero(k.givenUp, rounds)
		return
	}
	g.Refill()
	t.stopAt(g, 1)
	t.lasted(rounds, 1)
}
