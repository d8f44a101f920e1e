// Package best gives a fight best play, knowing nothing of its game.
//
// Find has package solver solve the game if it fits a budget, and package learner learn it otherwise. The Play that results works
// on a fight of its own, and guides another by copying that one's state at each decision. It also weighs moves, for advice.
// A Book keeps plays for reuse, and a Coach picks from it the one that serves a fight that may be edited as it goes.
package best

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/learner"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/solver"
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
	arena.Verdict
	Sides   []string // those that follow it; the first is Max
	Learned bool     // rather than solved
	// Solver is nil if it is Learned. Nothing else may use the play during a call of one of its methods.
	Solver *solver.Solver

	game   *arena.Setup
	method method
	bytes  atomic.Int64 // about how much memory its minds hold
}

// Key is the same for two sets of a fight's cells just when they are one state of the game.
func (p *Play) Key(cells []int64) string { return p.game.Key(cells) }

// A method is a solver or a learner.
type method interface {
	// Borrow returns a mind for one goroutine, which must Return it.
	Borrow() arena.Mind
	Return(arena.Mind)
	Keep() (bytes int64)
	Without(ctx context.Context, forbids arena.Ban) (value, margin float64, err error)
}

// ErrTooLarge says that even learning best play would not fit in memory.
var ErrTooLarge = errors.New("this fight has too many possibilities in one step for best play to be learned: try it with fewer combatants")

// Find returns best play for those in a fight who follow program.Best or whom Options.Also picks, of whom there must be some.
func Find(ctx context.Context, fight *game.Fight, o Options) (*Play, error) {
	g, err := o.setUp(fight)
	if err != nil {
		return nil, err
	}
	return find(ctx, g, o)
}

// Solve is Find without learning. It returns enumerate.ErrTooLarge if the game doesn't fit the budget.
func Solve(ctx context.Context, fight *game.Fight, o Options) (*Play, error) {
	g, err := o.setUp(fight)
	if err != nil {
		return nil, err
	}
	return solved(ctx, g, o.withDefaults())
}

// Evaluate returns a side's exact value when everybody keeps to a tactic, by solving the fight as a game with no decisions.
// It returns enumerate.ErrTooLarge if that doesn't fit the budget.
func Evaluate(ctx context.Context, fight *game.Fight, side string, o Options) (float64, error) {
	g := arena.NewSetup(fight, fight.Entrants, make([]bool, len(fight.Entrants)), o.Mode)
	g.Names = []string{side}
	p, err := solved(ctx, g, o.withDefaults())
	if err != nil {
		return 0, err
	}
	return p.Value, nil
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

func find(ctx context.Context, g *arena.Setup, o Options) (*Play, error) {
	o = o.withDefaults()
	if !o.Learn {
		if p, err := solved(ctx, g, o); !errors.Is(err, enumerate.ErrTooLarge) {
			return p, err
		}
	}
	if o.Progress != nil {
		defer o.Progress(1)
	}
	l, err := learner.Learn(ctx, g, learner.Terms{Effort: o.Effort, Seed: o.Seed, Cores: o.Cores, NoGap: o.NoGap, Progress: o.Progress})
	if errors.Is(err, enumerate.ErrTooLarge) {
		return nil, ErrTooLarge
	}
	if err != nil {
		return nil, err
	}
	return &Play{Verdict: l.Verdict, Sides: g.Names, Learned: true, game: g, method: l}, nil
}

func solved(ctx context.Context, g *arena.Setup, o Options) (*Play, error) {
	work := int64(min(max(o.Effort, o.SolveEffort)*limits.SolveWork, math.MaxInt64/4))
	if o.Exact {
		work = math.MaxInt64 / 4
	}
	s, err := solver.Solve(ctx, g, work, o.Cores)
	if err != nil {
		return nil, err
	}
	return &Play{Verdict: s.Verdict, Sides: g.Names, Solver: s, game: g, method: s}, nil
}

// Without returns the Value and the Margin of the fight if some actions are forbidden, and both sides adapt to that.
// Nothing else may use the play meanwhile.
func (p *Play) Without(ctx context.Context, forbids arena.Ban) (value, margin float64, err error) {
	return p.method.Without(ctx, forbids)
}

// Leads reports whether a combatant follows the play.
func (p *Play) Leads(who int) bool { return p.game.Sides[who] != arena.Bystander }

// Keep makes the play outlive the context that it was found in.
func (p *Play) Keep() { p.bytes.Store(p.method.Keep()) }

// think calls use with a mind whose world is in the state of some cells of a fight. It returns what that aborts with.
func (p *Play) think(fight *game.Fight, cells []int64, use func(arena.Mind)) error {
	m := p.method.Borrow()
	defer p.method.Return(m)
	w := m.World()
	bytes := w.Space.Bytes()
	err := w.Fight.Try(func() {
		w.Adopt(fight, cells)
		use(m)
	})
	p.bytes.Add(w.Space.Bytes() - bytes)
	if err != nil {
		w.Space.Recover(w.Budget)
	}
	return err
}
