package odds

import (
	"context"
	"math"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
)

// usualSample is enough fights for a margin of 0.3%.
const usualSample = 120_000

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
	sample.Margin = r.widen(wilson(r.whole/2, r.whole)).Margin()
	result.Sample, result.Maneuvers = sample, r.maneuvers(nil)
	return result
}

// playPart plays the chunks of a sample that are one part's.
func (p *plan) playPart(ctx context.Context, reason Reason, part Part) (*totals, *Sample, error) {
	start, mode := p.fight()
	mode.Use = compile.Sampling
	if !start.Rules().Facts.ChangeRules.Rolls {
		// Every fight would settle alike.
		if err := start.Try(func() { start.Each((*game.Fight).Settle) }); err != nil {
			return nil, nil, err
		}
	}
	code := start.Specialize(mode)
	if p.play != nil {
		start.Guide = p.play
	}
	c := p.compile(code)
	sample := &Sample{Wanted: p.Sample, Seed: p.Seed, Reason: reason}
	if p.Sample == 0 {
		sample.Wanted = max(int(min(p.scaled(usualSample), math.MaxInt32)), p.leastFights)
	}
	budget, all := p.scaled(limits.SampleWork)/int64(max(part.Of, 1)), c.newTotals()
	var work, wasted int64
	var spare []*totals
	dealt, chunks := 0, 0
	err := inOrder(ctx, p.Cores, job[*chunk]{
		next: func() (*chunk, bool) {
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
		worker: func(ctx context.Context) func(*chunk) error { return newPlayer(ctx, c, start, code).playChunk },
		finish: func(k *chunk) bool {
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
			return spent < budget || sample.Fights < p.leastFights && work < limits.SampleWork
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
	*performer
	ctx       context.Context
	start, m  *game.Fight
	afterTurn func() bool

	turnWork     int64 // what a turn costs, besides the loops that the machine counts
	turnsInRound int
	work         int64 // of this fight
	checkAt      int64
	isUntil      bool
	counted      []float64 // the outcomes before this fight
}

func newPlayer(ctx context.Context, c *compiled, start *game.Fight, code *compile.Code) *player {
	m := start.Clone(code)
	p := &player{performer: c.performer(m), ctx: ctx, start: start, m: m}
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
	n := int64(len(p.sideOf))
	turnWork = 250 * min(n, 8)
	if p.inRounds() {
		return 3 * n * turnWork, 1
	}
	return turnWork, int(n)
}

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
	p.work += max(int64(turns)*p.turnWork, p.m.Effort/4) + p.m.Spent()/2
	p.m.Effort = 0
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
	p.isUntil = p.stop != nil && !p.m.Over() && p.m.Resting() && p.meetsUntil(p.m)
	return p.isUntil || isSpent
}

// playOn plays by tactics for at most some rounds. If nothing has to be looked at after each turn,
// it lets the machine run many at a stretch.
func (p *player) playOn(rounds int) (played int) {
	if p.stop != nil || !p.m.Code().Unrolled() {
		return p.m.PlayOut(rounds, p.afterTurn)
	}
	const stretch = 64
	for played < rounds && !p.m.Over() {
		more := p.m.PlayOut(min(rounds-played, stretch), nil)
		played += more
		if p.spend(more*p.turnsInRound) || !p.m.BetweenRounds() {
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
	p.m.Seed(p.Seed + p.stream)
	p.m.Seed(p.m.Generator.Uint64() + uint64(k.number))
	return p.m.Try(func() {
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
	m, t := p.m, k.totals
	copy(m.State.Cells, p.start.State.Cells)
	m.State.Journal, p.work, p.checkAt, p.isUntil = m.State.Journal[:0], int64(len(m.State.Cells)), 1<<18, false
	m.Effort = 0
	m.Refill()
	m.Each((*game.Fight).Settle)
	for step := range p.steps {
		m.Refill()
		p.play(step)
		p.spend(1)
		for _, index := range m.Tallies {
			t.tallyStep(step, index, 1)
		}
		m.Tallies = m.Tallies[:0]
	}
	rounds, isCut := played(m), false
	if p.playsOn() && !halted(m) && !m.Over() {
		if !m.BetweenRounds() {
			rounds-- // PlayOut counts it again
		}
		rounds += p.playOn(p.horizon - rounds)
		isCut = !m.Over() && !p.isUntil && !(rounds == p.Rounds && m.BetweenRounds())
		for _, index := range m.Tallies {
			t.tally(index, 1)
		}
		m.Tallies = m.Tallies[:0]
	}
	k.work += p.work
	if isCut {
		t.unfinished++
		k.wasted, k.givenUp = k.wasted+p.work, leastButZero(k.givenUp, rounds)
		return
	}
	m.Refill()
	t.stopAt(m, 1)
	t.lasted(rounds, 1)
}
