// Package solver finds best play exactly, for a fight whose states fit a budget.
//
// It builds the graph of every state that any legal play can reach, with a node for each decision, choice and roll, and has
// package graph solve that as a stochastic game. The solution then steers the enumerator, for the exact odds under best play.
package solver

import (
	"context"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Solver makes the decisions of best play from an exact solution. It is an arena.Mind.
//
// It solves all that a state leads to when it is first asked about that state. Nearly always that is the start, but a script or
// a GM may lead elsewhere. The new states are then solved as a part of their own, in which those solved before are terminal.
type Solver struct {
	arena.Verdict
	mutex sync.Mutex // held while it is borrowed
	moves *moveIndex // for Without

	w         *arena.World
	allowance int64 // of work, for each part
	cores     int
	parts     []*part
	places    []place // by the Space's number for a state
	held      int64   // the bytes of the finished parts

	tree   arena.Tree
	edges  []enumerate.Edge
	leaves []int32
	plans  [][]*schedule.Request
}

// A part is a graph that has been solved.
type part struct {
	*graph.Solution
	graph  *graph.Graph
	game   *graph.Game
	states []int32 // for each node, or notAState
}

// notAState marks a node that is in the middle of a step.
const notAState = -1

// A place is a state's node in a part. Parts count from 1, and the zero place is for a state that is in none.
type place struct{ part, node int32 }

// Solve returns the solver of a game, or enumerate.ErrTooLarge if that takes more than some work.
func Solve(ctx context.Context, g *arena.Setup, work int64, cores int) (*Solver, error) {
	s := &Solver{w: g.NewWorld(ctx, enumerate.Budget{Work: work, Bytes: limits.OddsTableBytes}), allowance: work, cores: cores}
	return s, s.w.Fight.Try(func() {
		root := s.arrive()
		s.ensure([]int32{root})
		s.Verdict = arena.Verdict{Value: s.worth(root).Value, Gap: s.parts[0].Gap, Bounded: s.w.Space.Lister().Bounded}
	})
}

// Borrow returns the solver itself, once no other goroutine has it.
func (s *Solver) Borrow() arena.Mind {
	s.mutex.Lock()
	return s
}

// Return ends a Borrow.
func (s *Solver) Return(arena.Mind) { s.mutex.Unlock() }

// Keep makes the solver outlive the context that it was made in, and returns about how many bytes it holds.
func (s *Solver) Keep() int64 {
	s.w.Space.SetContext(context.Background())
	return s.w.Space.Bytes()
}

// World makes a solver an arena.Mind.
func (s *Solver) World() *arena.World { return s.w }

// arrive advances the fight as far as is certain, and returns the number of that state. It stops between turns, where many
// outcomes meet, so that what follows is run once for them all.
func (s *Solver) arrive() int32 {
	s.w.Advance(arena.ToRest)
	return s.w.Space.Intern()
}

func (s *Solver) place(state int32) *place {
	for int(state) >= len(s.places) {
		s.places = append(s.places, place{})
	}
	return &s.places[state]
}

func (s *Solver) worth(state int32) arena.Worth {
	at := s.places[state]
	return arena.Worth{Value: s.parts[at.part-1].Value(at.node), Steps: s.parts[at.part-1].Steps(at.node)}
}

// ensure solves whichever of some states are not solved yet. It may leave the fight in any state.
func (s *Solver) ensure(states []int32) {
	if !slices.ContainsFunc(states, func(state int32) bool { return s.place(state).part == 0 }) {
		return
	}
	space, graphBytes := s.w.Space, int64(0)
	b := &builder{Solver: s, number: int32(len(s.parts) + 1), solved: map[int32]int32{}, firstWork: space.Work()}
	b.graph = graph.New(graph.Meter{
		Spend: func(operations int) { space.Spend(1 + int64(operations)/enumerate.ArithmeticInUnit) },
		Hold: func(bytes int64) {
			graphBytes = bytes + int64(8*cap(s.places)+4*cap(b.states))
			space.Held = s.held + graphBytes
		},
	})
	defer func() {
		if len(s.parts) < int(b.number) { // it was aborted
			for _, state := range b.states {
				if state != notAState && s.places[state].part == b.number {
					s.places[state] = place{}
				}
			}
		}
	}()
	space.Allow(space.Work() + s.allowance)
	var roots []int32
	for _, state := range states {
		roots = append(roots, b.nodeOf(state))
	}
	b.build()
	game := b.graph.Game(roots)
	s.parts = append(s.parts, &part{game.Solve(nil), b.graph, game, b.states})
	s.held += graphBytes
	space.Allow(space.Work() + s.allowance)
}

// Decide makes a solver an arena.Mind.
func (s *Solver) Decide() [2][]arena.Plan { return s.decideAt(s.w.Space.Intern()) }

// decideAt returns what each side does in the state that the fight is in, given its number. It leaves the fight there.
func (s *Solver) decideAt(state int32) (mixes [2][]arena.Plan) {
	if s.place(state).part == 0 {
		s.ensure([]int32{state})
		s.w.Space.Load(state)
	}
	at := s.places[state]
	for side := range mixes {
		s.plans = s.w.Plans(graph.Side(side), s.plans[:0])
		for _, choice := range s.parts[at.part-1].Strategy(graph.Side(side), at.node) {
			mixes[side] = append(mixes[side], arena.Plan{Requests: s.plans[choice.Move], P: choice.P})
		}
	}
	return mixes
}

// Appraise makes a solver an arena.Mind.
func (s *Solver) Appraise(call vm.Call, begun []int64) *arena.Tree {
	s.tree.Reset(s.w.Space.Replay(call, begun))
	s.appraiseLeaves()
	return &s.tree
}

// appraiseLeaves fills in the worths of the tree's outcomes. It may leave the fight in any state.
func (s *Solver) appraiseLeaves() {
	t, f := &s.tree, s.w.Fight
	f.SetRound(0) // a script may count rounds there
	leaves := s.w.Space.Arrivals(nil, &t.Results, s.arrive)
	t.Sides, t.Outcomes, t.Links, t.Tallies = s.w.Sides, slices.Clone(t.Outcomes), slices.Clone(t.Links), slices.Clone(t.Tallies)
	s.ensure(leaves)
	for _, state := range leaves {
		t.Leaves = append(t.Leaves, s.worth(state))
	}
}
