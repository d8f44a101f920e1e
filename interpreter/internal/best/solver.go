package best

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

// A solver is the mind of play that is solved exactly.
//
// It solves all that a state leads to when it is first asked about that state. Nearly always that is the start, but a script or
// a GM may lead elsewhere. The new states are then solved as a part of their own, in which those solved before are terminal.
type solver struct {
	w         *world
	allowance int64 // of work, for each part
	cores     int
	parts     []*part
	places    []place // by the Space's number for a state
	held      int64   // the bytes of the finished parts

	tree  tree
	edges []enumerate.Edge
}

// A part is a graph that has been solved.
type part struct {
	*graph.Solution
	game   *graph.Game
	states []int32 // for each node, or notAState
}

// notAState marks a node that is in the middle of a step.
const notAState = -1

// A place is a state's node in a part. Parts count from 1, and the zero place is for a state that is in none.
type place struct{ part, node int32 }

func (s *solver) world() *world { return s.w }

// arrive advances the fight as far as is certain, and returns the number of that state.
func (s *solver) arrive() int32 {
	s.w.advance(toDecision)
	return s.w.space.Intern()
}

func (s *solver) place(state int32) *place {
	for int(state) >= len(s.places) {
		s.places = append(s.places, place{})
	}
	return &s.places[state]
}

func (s *solver) worth(state int32) worth {
	at := s.places[state]
	return worth{s.parts[at.part-1].Value(at.node), s.parts[at.part-1].Steps(at.node)}
}

// ensure solves whichever of some states are not solved yet. It may leave the fight in any state.
func (s *solver) ensure(states []int32) {
	if !slices.ContainsFunc(states, func(state int32) bool { return s.place(state).part == 0 }) {
		return
	}
	space, graphBytes := s.w.space, int64(0)
	b := &builder{solver: s, number: int32(len(s.parts) + 1), solved: map[int32]int32{}, firstWork: space.Work()}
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
	s.parts = append(s.parts, &part{game.Solve(nil), game, b.states})
	s.held += graphBytes
	space.Allow(space.Work() + s.allowance)
}

func (s *solver) decide() (mixes [2][]plan) {
	state := s.w.space.Intern()
	s.ensure([]int32{state})
	s.w.space.Load(state)
	at := s.places[state]
	for side := range mixes {
		plans := s.w.plans(graph.Side(side), nil)
		for _, choice := range s.parts[at.part-1].Strategy(graph.Side(side), at.node) {
			mixes[side] = append(mixes[side], plan{plans[choice.Move], choice.P})
		}
	}
	return mixes
}

func (s *solver) appraise(call call, begun []int64) *tree {
	s.tree.reset(s.w.space.Replay(call, begun))
	s.appraiseLeaves()
	return &s.tree
}

// appraiseLeaves fills in the worths of the tree's outcomes. It may leave the fight in any state.
func (s *solver) appraiseLeaves() {
	t, f := &s.tree, s.w.fight
	f.SetRound(0) // a script may count rounds there
	leaves := s.arrivals(&t.Results)
	t.sides, t.Outcomes, t.Links, t.Tallies = s.w.sides, slices.Clone(t.Outcomes), slices.Clone(t.Links), slices.Clone(t.Tallies)
	s.ensure(leaves)
	for _, state := range leaves {
		t.leaves = append(t.leaves, s.worth(state))
	}
}

// arrivals returns the state that each outcome comes to.
func (s *solver) arrivals(results *enumerate.Results) []int32 {
	states, mark := make([]int32, len(results.Outcomes)), len(s.w.fight.State.Journal)
	for i := range results.Outcomes {
		s.w.space.Apply(&results.Outcomes[i])
		states[i] = s.arrive()
		s.w.fight.State.Rewind(mark)
	}
	return states
}
