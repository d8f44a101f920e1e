// Package best finds how to play a fight well, knowing nothing of its game.
//
// One side, Max, plays for its chance of winning, with a draw or an endless fight worth a half. A second, Min, may play against
// it, and whoever else there is follows his tactic. Where the states fit a budget they become a graph, which package graph
// solves. Otherwise a network learns the value of each state, and a move is worth the expected value of its outcomes.
//
// Either way the rules are run by the enumerator, in code that leaves choices open, so each action is a small game tree with
// a value at each leaf. A Play has a fight of its own for that, and guides another by copying its state at each decision.
package best

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// Options say how best play is found. The zero value is the usual way.
type Options struct {
	// Usual are the tactics that the combatants had before they were given program.Best, from which learning starts.
	Usual []*program.Tactic
	// Also, if set, picks those who are taken to play as well as they can, though they don't follow program.Best.
	Also func(who int) bool
	// Mode has the flags that the caller needs in the code, if he is to use the Space.
	Mode compile.Mode

	Exact  bool    // lift the budget of work for solving, though not that of memory
	Learn  bool    // don't try to solve
	NoGap  bool    // don't measure the gap of learned play, which saves nearly half the time
	Effort float64 // scales the budgets of work; 0 means 1
	Seed   uint64
	Cores  int // 0 means all
	// SolveEffort, if it is more than Effort, takes its place in the budget for solving.
	SolveEffort float64
	// Progress, if set, is told the share of the learning that is done. It is never called twice at once.
	Progress func(done float64)
}

// A Play is best play for one fight, from where that stood. It is a game.Guide, and goroutines may share it.
type Play struct {
	Sides   []string // those that follow it
	Learned bool     // rather than solved
	// Value is the chance that the first of Sides wins, with a draw worth a half. If it is Learned, Margin bounds its error.
	Value, Margin float64
	// Gap is the most that a side was found to gain by changing its play.
	Gap float64
	// Bounded are the options, as "maneuver.option", that had too many values for all to be tried.
	Bounded []string

	game    *setup
	solver  *solver
	learner *learner
	moves   *moveIndex // for Without

	mutex sync.Mutex // guards the solver, or the list of idle minds
	idle  []mind
	bytes atomic.Int64 // about how much memory its minds hold
}

// A mind makes decisions in the state that its world is in. It may leave the world in any state.
type mind interface {
	world() *world
	// decide returns what each side does at a decision.
	decide() [2][]plan
	// appraise returns the game tree of the step that has just been started, given the results of its first rolls and choices.
	// Its choices are not yet resolved. It is valid until the next call.
	appraise(call call, begun []int64) *tree
}

// A plan is what one side does at a decision: in turns an action, and in rounds its declarations.
type plan struct {
	requests []*schedule.Request
	p        float64
}

// Wanted reports whether anybody in a fight follows program.Best.
func Wanted(fight *game.Fight) bool { return slices.ContainsFunc(fight.Entrants, followsBest) }

func followsBest(e program.Entrant) bool { return e.Tactic == program.Best }

// Find returns best play for those in a fight who follow program.Best or whom Options.Also picks, of whom there must be some.
func Find(ctx context.Context, fight *game.Fight, o Options) (*Play, error) {
	game, err := newSetup(fight, o)
	if err != nil {
		return nil, err
	}
	return game.find(ctx, o)
}

// Solve is Find without learning. It returns enumerate.ErrTooLarge if the game doesn't fit the budget.
func Solve(ctx context.Context, fight *game.Fight, o Options) (*Play, error) {
	game, err := newSetup(fight, o)
	if err != nil {
		return nil, err
	}
	p := &Play{Sides: game.names, game: game}
	return p, p.solve(ctx, o.withDefaults())
}

func (o Options) withDefaults() Options {
	if o.Effort == 0 {
		o.Effort = 1
	}
	if o.Cores <= 0 {
		o.Cores = runtime.GOMAXPROCS(0)
	}
	return o
}

func (g *setup) find(ctx context.Context, o Options) (*Play, error) {
	p, o := &Play{Sides: g.names, game: g}, o.withDefaults()
	if !o.Learn {
		err := p.solve(ctx, o)
		if !errors.Is(err, enumerate.ErrTooLarge) {
			return p, err
		}
	}
	p.Learned, p.solver = true, nil
	if o.Progress != nil {
		defer o.Progress(1)
	}
	return p, p.learn(ctx, o)
}

func (p *Play) solve(ctx context.Context, o Options) error {
	budget := enumerate.Budget{Work: int64(min(max(o.Effort, o.SolveEffort)*limits.SolveWork, math.MaxInt64/4)), Bytes: limits.OddsTableBytes}
	if o.Exact {
		budget.Work = math.MaxInt64 / 4
	}
	s := &solver{w: p.game.newWorld(ctx, budget), allowance: budget.Work, cores: o.Cores}
	p.solver = s
	return s.w.fight.Try(func() {
		root := s.arrive()
		s.ensure([]int32{root})
		p.Value, p.Gap, p.Bounded = s.worth(root).value, s.parts[0].Gap, s.w.space.Lister().Bounded
	})
}

// Leads reports whether a combatant follows the play.
func (p *Play) Leads(who int) bool { return p.game.sides[who] != bystander }

// Keep makes the play outlive the context that it was found in.
func (p *Play) Keep() {
	if p.solver != nil {
		p.solver.w.space.SetContext(context.Background())
		p.bytes.Store(p.solver.w.space.Bytes())
	}
	for _, m := range p.idle {
		p.bytes.Add(m.world().space.Bytes())
	}
}

// think calls use with a mind whose world is in the state of some cells of a fight. It returns what that aborts with.
func (p *Play) think(fight *game.Fight, cells []int64, use func(mind)) error {
	p.mutex.Lock()
	var m mind = p.solver
	if p.Learned {
		if last := len(p.idle) - 1; last >= 0 {
			m, p.idle = p.idle[last], p.idle[:last]
		} else {
			m = p.learner.newPlayer()
		}
		p.mutex.Unlock()
	}
	w := m.world()
	bytes := w.space.Bytes()
	err := w.fight.Try(func() {
		w.adopt(fight, cells)
		use(m)
	})
	p.bytes.Add(w.space.Bytes() - bytes)
	if err != nil {
		w.space.Recover(w.budget)
	}
	if p.Learned {
		p.mutex.Lock()
		p.idle = append(p.idle, m)
	}
	p.mutex.Unlock()
	return err
}
