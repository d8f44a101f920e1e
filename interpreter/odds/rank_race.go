package odds

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
)

const (
	// leaders is how many scripts are sampled to the end.
	leaders = 10
	// fewestFights is how many each script must be given, and fightsBeforeDropping how many before it may be dropped.
	fewestFights, fightsBeforeDropping = 12, 32
	// sampleShare is the part of a sample's usual budget that is left after the try for exact odds.
	sampleShare = 0.45
)

// successiveHalving samples the scripts in passes, with the same dice for each. Each pass plays twice as many fights
// as the last, and then drops the worse half of the scripts.
func (r *ranker) successiveHalving(ctx context.Context) error {
	if err := r.findBest(ctx); err != nil {
		return err
	}
	start, mode := r.fightToCompile()
	if r.play != nil {
		start.Guide = r.play
	}
	mode.Use, mode.Answers, mode.TacticsOnly, mode.ManyActions = compile.Sampling, r.answers, false, true
	code := start.Specialize(mode)
	running, left, played := slices.Clone(r.contenders), r.sharing(sampleShare).scaled(limits.SampleWork), 0
	most := left
	if r.hasFloor {
		most = max(left, limits.SampleWork)
	}
	for pass, fights := 0, 1; fights > 0 && len(running) > 0; pass++ {
		work, err := r.sampleEach(ctx, start, code, running, chunk{number: pass, fights: fights}, most)
		if err != nil {
			return err
		}
		each := max(work/int64(fights*len(running)), 1)
		if left, played = left-work, played+fights; played >= fightsBeforeDropping {
			slices.SortStableFunc(running, ahead)
			running = running[:min(len(running), max(leaders, len(running)/2))]
		}
		fights = int(min(int64(played), int64(usualSample-played), left/each/int64(len(running))))
		fights = max(fights, fewestFights-played) // the first pass has shown that there is room for these
	}
	return nil
}

func (r *ranker) sampleEach(ctx context.Context, start *game.Fight, code *compile.Code, running []*candidate, each chunk,
	budget int64) (work int64, err error) {
	type task struct {
		*candidate
		chunk
	}
	dealt, hopeless := 0, false
	err = parallel.InOrder(ctx, r.Cores, parallel.Job[*task]{
		Next: func() (*task, bool) {
			if dealt++; dealt > len(running) {
				return nil, false
			}
			return &task{running[dealt-1], each}, true
		},
		Worker: func(ctx context.Context) func(*task) error {
			p := newPlayer(ctx, r.compile(code), start, code)
			return func(t *task) error {
				p.scriptRunner = t.plan.compile(code).runnerOn(p.fight)
				return p.playChunk(&t.chunk)
			}
		},
		Finish: func(t *task) bool {
			for key, fights := range t.totals.endings {
				if winner, _ := utf8.DecodeRuneInString(key); int(winner) == r.side+1 {
					t.wins += *fights
				}
			}
			for rounds, fights := range t.totals.lengths {
				t.rounds += float64(rounds) * fights
			}
			t.rounds += t.totals.unfinished * float64(r.horizon)
			t.Fights, t.Unfinished = t.Fights+t.fights, t.Unfinished+int(t.totals.unfinished)
			t.Win, t.Interval = t.wins/float64(t.Fights), wilson(t.wins, float64(t.Fights))
			work += t.work
			hopeless = each.number == 0 && work*fewestFights > budget
			return !hopeless
		},
	})
	if hopeless && err == nil {
		err = ErrTooManyToRank
	}
	return work, err
}
