// Package learner finds good play by self-play, for a fight with too many states to solve.
//
// It is approximate value iteration. A value network says what a state is worth, and a move is worth the exact expectation of
// that over its outcomes. A policy network proposes the few moves, of perhaps hundreds, that are worth weighing. Episodes of play,
// with some exploring, give both their training samples. Each side then learns a reply to the result, and what that gains is
// the gap. If that is large, self-play goes on from the reply.
//
// Work is counted and each batch has dice of its own, so one seed gives one result on any number of cores.
package learner

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Learner finds good play by playing, in generations. In each, several batches of fights are played under the last model
// while the trainer learns from the batches before. A batch's dice and its work don't depend on which core plays it,
// so neither does the result.
type Learner struct {
	arena.Verdict
	*arena.Setup
	Terms
	encoding   *encoding
	sweepScale float64          // see sweepScaleFor
	breadth    int              // see enumerate.Space.Thin
	budget     enumerate.Budget // of each player

	players []*player // one for each core
	result  *course
	mutex   sync.Mutex // guards idle
	idle    []arena.Mind

	done, pace float64 // for Progress: the share that is done, and how much the usual work adds to it
	seeds      uint64  // how many have been given out
}

// batches is how many are played in each generation.
const batches = 7

// A course is one run of training.
type course struct {
	*trainer
	// rival, if set, plays the other side than the replier.
	rival   *model
	replier graph.Side
	forbids arena.Ban

	model  *model
	starts []position // states from which a fight may start
	length float64    // the mean steps of a fight
}

// The shares of the work of learning that go into each part.
const mendShare, replyShare, withoutShare, measureShare = 0.6, 0.2, 0.08, 0.03

// Terms say how to learn.
type Terms struct {
	Effort float64 // scales the work
	Seed   uint64
	Cores  int
	NoGap  bool
	// Progress, if set, is told the share that is done.
	Progress func(done float64)
}

// Learn trains on a game, and measures the result. It returns enumerate.ErrTooLarge if one step doesn't fit in memory.
func Learn(ctx context.Context, g *arena.Setup, o Terms) (*Learner, error) {
	cores := min(o.Cores, batches+1)
	l := &Learner{Setup: g, Terms: o, encoding: newEncoding(g)}
	l.budget = enumerate.Budget{Work: math.MaxInt64, Bytes: limits.OddsTableBytes / int64(max(cores, 2))}
	var repertoires [][]family
	w := l.NewWorld(ctx, l.budget)
	if err := w.Fight.Try(func() { repertoires, l.breadth, l.sweepScale = firstRepertoires(w), breadthFor(w), sweepScaleFor(w) }); err != nil {
		return nil, err
	}
	for range cores {
		l.players = append(l.players, newPlayer(l.NewWorld(ctx, l.budget), l.encoding, l.breadth))
	}
	l.pace = 1 / (1 + l.judgingShare())
	if !o.NoGap {
		l.pace *= 1 - mendReserve
	}
	l.result = &course{trainer: newTrainer(l.encoding, repertoires, o.Seed), length: usualLength}
	if err := l.train(l.result, 1, true); err != nil {
		return nil, err
	}
	exploit, err := l.judge()
	if err == nil && l.Gap > tolerableGap {
		// Self-play has a blind spot, so it goes on from the reply that found it.
		l.pace = (1 - l.done) / (mendShare + l.judgingShare())
		l.result, exploit.rival = exploit, nil
		if err = l.train(l.result, mendShare, false); err == nil {
			_, err = l.judge()
		}
	}
	for _, player := range l.players {
		l.idle = append(l.idle, player)
	}
	l.release()
	if err == nil {
		l.progress((1 - l.done) / l.pace)
	}
	return l, err
}

// judgingShare is the work of judge.
func (l *Learner) judgingShare() float64 {
	if l.NoGap {
		return measureShare
	}
	return measureShare + float64(len(l.Names))*(replyShare+measureShare)
}

// judge measures the result and each side's reply to it, and gives the Verdict. It returns the reply that gains the most, if any does.
func (l *Learner) judge() (exploit *course, err error) {
	own, err := l.measure(l.result, measureShare)
	// Better play might win any fight that this play cannot finish.
	leastError := l.unmeasuredError(own) + own.cutOff
	l.Value, l.Gap, l.Margin, l.MoveMargin = own.mean, 0, own.margin+leastError, own.stateMargin+leastError
	for side := 0; side < len(l.Names) && !l.NoGap && err == nil; side++ {
		c := l.fork()
		if len(l.Names) > 1 {
			c.rival, c.replier = l.result.model, graph.Side(side)
		}
		if err = l.train(c, replyShare, false); err != nil {
			break
		}
		var reply estimate
		reply, err = l.measure(c, measureShare)
		gain := max((reply.mean-own.mean)*arena.Sign(graph.Side(side)), 0)
		if gain > l.Gap {
			l.Gap, exploit = gain, c
		}
		l.Margin = max(l.Margin, gain+math.Hypot(own.margin, reply.margin)+leastError)
	}
	l.Margin, l.MoveMargin = min(l.Margin, 1), min(l.MoveMargin, 1)
	return exploit, err
}

// unmeasuredError allows for what a reply that is itself learned fails to find, and for the results of a step that are thinned away.
func (l *Learner) unmeasuredError(own estimate) float64 {
	missed := max(min(missedByReply*ampleEffort/l.Effort, own.stateMargin), missedByReply)
	if l.breadth < usualBreadth {
		missed += 1 / float64(l.breadth)
	}
	return missed
}

// breadthFor returns how many paths the players of a game follow at once.
func breadthFor(w *arena.World) int {
	actions := 0
	for who := 0; who < len(w.Sides) && w.Fight.InRounds(); who++ {
		actions += w.Fight.Actions(who)
	}
	if actions > 2 {
		return busyRoundBreadth
	}
	return usualBreadth
}

// Borrow returns a player that no other goroutine has.
func (l *Learner) Borrow() (m arena.Mind) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if last := len(l.idle) - 1; last >= 0 {
		m, l.idle = l.idle[last], l.idle[:last]
		return m
	}
	return l.ready(newPlayer(l.NewWorld(context.Background(), l.budget), l.encoding, l.breadth), l.result)
}

// Return ends a Borrow.
func (l *Learner) Return(m arena.Mind) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.idle = append(l.idle, m)
}

// Keep returns about how many bytes the players hold. They already outlive the context that they learned in.
func (l *Learner) Keep() (bytes int64) {
	for _, p := range l.players {
		bytes += p.w.Space.Bytes()
	}
	return bytes
}

func (l *Learner) ready(p *player, c *course) *player {
	p.own.use(c.model)
	p.rival.use(c.rival)
	p.replier, p.forbids = c.replier, c.forbids
	return p
}

func (l *Learner) nextSeed() uint64 {
	l.seeds++
	return l.seeds
}

// fork returns a course that goes on from the result.
func (l *Learner) fork() *course {
	c := *l.result
	c.trainer, c.starts = c.trainer.fork(l.Seed+l.nextSeed()), slices.Clone(c.starts)
	return &c
}

// release readies the players to play the result, whatever has become of the context that they learned in.
func (l *Learner) release() {
	for _, p := range l.players {
		l.ready(p, l.result).w.Space.SetContext(context.Background())
	}
}

// work is a share of what learning usually takes. One side has half as much to learn as two. In turns a unit takes longer among
// more combatants; in rounds their outcomes are counted.
func (l *Learner) work(share float64) float64 {
	pairs := 2
	if !l.Start.InRounds() {
		pairs = min(max(len(l.Sides)*(len(l.Sides)-1)/2, 2), 4)
	}
	return share * l.Effort * limits.LearnWork * float64(len(l.Names)) / float64(pairs)
}

// train runs a course for a share of the usual work. A fresh one starts from the values of the usual tactics.
func (l *Learner) train(c *course, share float64, fresh bool) error {
	generations := int(min(max(usualGenerations*math.Sqrt(share*l.Effort), fewestGenerations), 4*usualGenerations))
	quota, seed := int64(l.work(share)/float64(generations*batches)), l.nextSeed()
	played, startRate := make([]*batch, batches), laterRate
	if fresh {
		startRate = firstRate
	}
	for i := range played {
		played[i] = &batch{}
	}
	for generation, elapsed, spent := 0, 0.0, 0.0; elapsed < 1; generation++ {
		earlier, haste := played, lastHaste
		if fresh {
			haste = max(firstHaste*(1-2*elapsed), lastHaste)
		}
		c.model, played = c.trainer.model(1-haste/max(c.length, 10)), make([]*batch, batches)
		rate := startRate * math.Pow(lastRate/startRate, elapsed)
		err := l.inParallel(batches+1, func(task int, p *player) {
			if task == 0 {
				c.learn(earlier, float32(rate))
				return
			}
			e := l.newEpisode(p, c, seed, generation*batches+task)
			e.usual, played[task-1] = fresh && elapsed < warmUp, e.batch
			for resumed := earlier[task-1].unfinished; e.work < quota; resumed = nil {
				e.train(c.start(e, resumed), quota)
			}
			e.batch.spent = e.work
		})
		if err != nil {
			return err
		}
		c.absorb(played)
		// Where a single step takes more than a batch's quota, the course has fewer generations, so that its work stays bounded.
		for _, b := range played {
			spent += float64(b.spent) / (overrun * l.work(share))
		}
		begun, count := elapsed, float64(generation+1)
		elapsed = min(max(count/float64(generations), min(spent, count/fewestGenerations)), 1)
		l.progress(share * (elapsed - begun))
	}
	c.learn(played, lastRate)
	c.model = c.trainer.model(c.model.discount)
	return nil
}

func (l *Learner) newEpisode(p *player, c *course, seed uint64, number int) *episode {
	pace := min(usualLength/c.length, 1)
	p.work, p.sweepScale = 0, max(l.sweepScale*pace, 1)
	random := rand.New(rand.NewPCG(state.Mix(l.Seed+1)+seed, state.Mix(uint64(number))))
	return &episode{player: l.ready(p, c), batch: &batch{}, random: random, pace: pace}
}

// start picks where a fight of training begins: at the start, after a few steps of the usual tactics, or where one has been before.
func (c *course) start(e *episode, resumed *position) position {
	e.work++
	kind, from := e.random.Float64(), position{}
	switch {
	case resumed != nil:
		return *resumed
	case kind < wholeFights:
		return from
	case kind < wholeFights+revisits && len(c.starts) > 0:
		from = c.starts[e.random.IntN(len(c.starts))]
	case kind < wholeFights+revisits+usualOpenings && !e.usual:
		e.load(nil)
		e.usual = true
		for steps := e.random.IntN(int(c.length) + 1); from.steps < steps; from.steps++ {
			if _, _, over := e.step(false); !over {
				e.roll(byChance)
			}
		}
		e.usual, from.facts = false, e.wholeState()
	}
	from.last = from.steps + 2 + e.random.IntN(int(stretch*c.length)+1)
	return from
}

// absorb takes in what some batches have to say about where fights go and how long they last.
func (c *course) absorb(played []*batch) {
	const mostStarts, memory = 4096, 40
	for _, b := range played {
		c.length += (float64(b.lengths) - c.length*float64(b.fights)) / float64(memory+b.fights)
		c.starts = append(c.starts, b.visited...)
	}
	c.starts = c.starts[max(len(c.starts)-mostStarts, 0):]
}

func (l *Learner) progress(share float64) {
	l.done += share * l.pace
	if l.Progress != nil {
		l.Progress(min(l.done, 1))
	}
}

// inParallel does some tasks on the players, and returns the error of the first that has one.
func (l *Learner) inParallel(tasks int, do func(task int, p *player)) error {
	free := make(chan *player, len(l.players))
	for _, p := range l.players {
		free <- p
	}
	return parallel.Each(context.Background(), len(l.players), tasks, func(_ context.Context, task int) error {
		p := <-free
		defer func() { free <- p }()
		return p.w.Fight.Try(func() { do(task, p) })
	}, nil)
}

// Without adapts the result to the loss of some actions, and measures how it then fares. A large change from the value that
// it had may mean that it has yet to adapt. So then it trains for longer, and how far that moves the value is added to the margin.
func (l *Learner) Without(ctx context.Context, forbids arena.Ban) (value, margin float64, err error) {
	const small, mostShare = 0.025, 2 * withoutShare
	c := l.fork()
	c.forbids = forbids
	defer l.release()
	for _, p := range l.players {
		p.w.Space.SetContext(ctx)
	}
	last, drift := estimate{mean: l.Value}, math.Inf(1)
	for share := withoutShare / 2; drift > max(small, last.margin) && share <= mostShare; share *= 2 {
		// A side that has lost its main line needs some work to find another at all, however little effort was asked for.
		boost := 1.0
		if share > withoutShare/2 {
			boost = max(1, 1/math.Sqrt(l.Effort))
		}
		if err := l.train(c, share*boost, false); err != nil {
			return 0, 0, err
		}
		value = last.mean
		if last, err = l.measure(c, measureShare/3); err != nil {
			return 0, 0, err
		}
		drift = math.Abs(last.mean - value)
	}
	return last.mean, last.margin + drift, nil
}
