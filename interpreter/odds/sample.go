package odds

import (
	"context"
	"math"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// usualSample is enough fights for a margin of 0.3%.
const usualSample = 120_000

// A chunk is some fights that one core plays with dice of their own.
type chunk struct {
	number, fights int
	totals         *totals
	work, wasted   int64 // of all its fights, and of those that were given up
	givenUp        int
}

// chunkAfter is the size of the chunk that follows so many fights. The first are small, so that a budget
// which only a few long fights fit is not overrun by much.
func chunkAfter(fights int) int { return min(max(fights/32, 1), 1024) }

func (p *plan) sample(ctx context.Context, reason Reason) (*Result, error) {
	start, mode := p.fight()
	mode.Use = vm.Sampling
	code := start.Specialize(mode)
	c := p.compile(code)
	sample := &Sample{Wanted: p.Sample, Seed: p.Seed, Reason: reason}
	if p.Sample == 0 {
		sample.Wanted = int(min(p.scaled(usualSample), math.MaxInt32))
	}
	budget, all := p.scaled(limits.SampleWork), c.newTotals()
	var work, wasted int64
	var spare []*totals
	dealt, chunks := 0, 0
	err := inOrder(ctx, p.Cores, job[*chunk]{
		next: func() (*chunk, bool) {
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
			// A sample of a size that was asked for is cut short only by fights that never end.
			spent := work
			if p.Sample > 0 {
				spent = wasted
			}
			if p.Progress != nil {
				p.Progress(min(max(float64(sample.Fights)/float64(sample.Wanted), float64(spent)/float64(budget)), 1))
			}
			return spent < budget
		},
	})
	if err != nil {
		return nil, err
	}
	r := report{all, Sampled, float64(sample.Fights)}
	result := r.result()
	sample.Margin = wilson(r.whole/2, r.whole).Margin()
	result.Sample, result.Maneuvers = sample, r.maneuvers(nil)
	return result, nil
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
	start, m  *vm.Machine
	afterTurn func() bool

	turnWork int64 // what a turn costs, besides the loops that the machine counts
	work     int64 // of this fight
	checkAt  int64
	isUntil  bool
}

func newPlayer(ctx context.Context, c *compiled, start *vm.Machine, code *vm.Code) *player {
	m := start.Clone(code)
	n := int64(len(m.Entrants))
	p := &player{performer: c.performer(m), ctx: ctx, start: start, m: m, turnWork: 16 * min(n, 8)}
	if c.inRounds() {
		p.turnWork *= 6 * n
	}
	p.afterTurn = p.shouldStop
	return p
}

// spend counts a turn's work, and reports whether the fight has had all that one may.
func (p *player) spend() bool {
	if p.work += p.turnWork + p.m.Spent(); p.work < p.checkAt {
		return false
	}
	const interval = 1 << 20
	p.checkAt += interval
	if err := p.ctx.Err(); err != nil {
		vm.Abort(err)
	}
	return p.work > limits.SampleWork
}

func (p *player) shouldStop() bool {
	isSpent := p.spend()
	p.isUntil = p.stop != nil && !p.m.Over() && p.meetsUntil(p.m)
	return p.isUntil || isSpent
}

func (p *player) playChunk(k *chunk) error {
	if k.totals == nil {
		k.totals = p.newTotals()
	}
	// Seeds are scrambled one after the other, so that no two pairs of seed and chunk share their dice by a pattern.
	p.m.Seed(p.Seed)
	p.m.Seed(p.m.Generator.Uint64() + uint64(k.number))
	return p.m.Try(func() {
		for range k.fights {
			p.playFight(k)
		}
	})
}

func (p *player) playFight(k *chunk) {
	m, t := p.m, k.totals
	copy(m.Cells(), p.start.Cells())
	m.Journal, p.work, p.checkAt, p.isUntil = m.Journal[:0], int64(len(m.Cells())/16), 1<<14, false
	m.Refill()
	m.Each(settling)
	for step := range p.steps {
		m.Refill()
		p.play(step)
		p.spend()
		for _, index := range m.Tallies {
			t.tallyStep(step, index, 1)
		}
		m.Tallies = m.Tallies[:0]
	}
	rounds, isEndless := played(m), false
	if p.playsOn() && !halted(m) && !m.Over() {
		if !m.BetweenRounds() {
			rounds-- // PlayOut counts it again
		}
		last := p.Rounds
		if last == 0 {
			last = limits.Rounds
		}
		rounds += m.PlayOut(last-rounds, p.afterTurn)
		isEndless = !m.Over() && !p.isUntil && !(rounds == p.Rounds && m.BetweenRounds())
		for _, index := range m.Tallies {
			t.tally(index, 1)
		}
		m.Tallies = m.Tallies[:0]
	}
	if k.work += p.work; isEndless {
		t.endless++
		k.wasted, k.givenUp = k.wasted+p.work, leastButZero(k.givenUp, rounds)
		return
	}
	m.Refill()
	t.stopAt(m, 1)
	t.lasted(rounds, 1)
}
