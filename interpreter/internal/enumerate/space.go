package enumerate

import (
	"context"

	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// An Edge is a state and its probability. In code that keeps a tally, a negative To is instead the bitwise
// complement of an entry of Machine.Tallies, and P is how many times that outcome is expected.
type Edge struct {
	To int32
	P  float64
}

// A Space numbers the states that one fight can reach, from 0 for the one in which it is made.
// Its methods run code, so they must be called inside Machine.Try, and after an error it is of no more use.
type Space struct {
	// Machine is in the state that was last loaded.
	Machine *vm.Machine
	// Held is the caller's own memory, in bytes, which counts toward the Budget.
	Held int64

	enumerator
	codec  *codec
	states keySet

	// A waypoint is a state in the middle of a turn or round that many paths go through.
	waypoints keySet
	onward    []span // for each waypoint, where its edges are in routes
	routes    []Edge

	edges   []Edge   // a stack of the lists being gathered
	keys    []uint64 // a stack of the checkpoints' keys
	sums    []int32  // for merging: where a state, or a tally, stands in the list, counted from 1
	tallies int      // how many kinds of tally there are
}

type span struct{ from, to int32 }

// NewSpace starts from a copy of a fight. If tactics are to play it, it is compiled for its combatants.
// A few actions aren't worth that, and use code that all fights of its size share.
func NewSpace(ctx context.Context, fight *vm.Machine, mode vm.Mode, budget Budget) *Space {
	if mode.Use = vm.Enumerating; !fight.Automatic && !mode.EveryChoice {
		return NewSpaceOn(ctx, fight.Clone(fight.Rules().Sized(mode, len(fight.Entrants))), budget)
	}
	return NewSpaceOn(ctx, fight.Clone(fight.Specialize(mode)), budget)
}

// NewSpaceOn takes over a machine whose code is compiled for enumerating.
func NewSpaceOn(ctx context.Context, m *vm.Machine, budget Budget) *Space {
	m.Journal = m.Journal[:0]
	s := &Space{Machine: m, codec: newCodec(m), tallies: len(m.Rules().Outcomes) * len(m.Entrants)}
	s.enumerator = enumerator{
		m: m, tracker: m.Track(), ctx: ctx, budget: budget, listed: make([]uint32, len(m.Cells())),
		memos: map[*vm.Proc]*tree{}, dice: map[value.Dice]*effects{},
		otherBytes: func() int64 {
			return s.Held + s.states.bytes() + s.waypointBytes() + int64(4*cap(s.sums)+16*cap(s.edges))
		},
	}
	s.Intern()
	return s
}

func (s *Space) waypointBytes() int64 {
	return s.waypoints.bytes() + int64(8*cap(s.onward)+16*cap(s.routes))
}

// Len is how many states have been met.
func (s *Space) Len() int { return s.states.count }

// Work is how much of the Budget has been spent.
func (s *Space) Work() int64 { return s.work }

// Spend counts the caller's own work against the Budget, and notices if the context has ended.
func (s *Space) Spend(work int64) { s.spend(work) }

// Load puts the Machine in a state.
func (s *Space) Load(state int32) {
	s.codec.load(s.states.key(state))
	s.Machine.Refill()
	// What is remembered only saves time, so it gives way before memory runs short.
	if s.memoBytes+s.waypointBytes() > s.budget.Bytes/3 {
		s.memos, s.dice, s.memoBytes = map[*vm.Proc]*tree{}, map[value.Dice]*effects{}, 0
		s.waypoints, s.onward, s.routes = keySet{}, nil, nil
	}
}

// Intern gives the number of the state that the Machine is in.
func (s *Space) Intern() int32 {
	state, _ := s.states.intern(s.codec.encode())
	return state
}

// Next gives the states after one turn, or in rounds one round, in which everybody follows his tactic.
// The fight must not be over. The list is valid until the Space is next used.
func (s *Space) Next(state int32) []Edge {
	s.Load(state)
	s.edges = s.edges[:0]
	s.flow(1)
	s.merge(0)
	return s.edges
}

// flow plays on from the Machine's state, which has probability p, and gathers the states where it comes to rest.
func (s *Space) flow(p float64) {
	m := s.Machine
	stage, outer, keys := m.Auto(), s.codec.checkpoint, len(s.keys)
	if len(m.Journal) > outer.length {
		s.keys = append(s.keys, s.codec.encode()...)
		s.codec.checkpoint = checkpoint{len(m.Journal), s.keys[keys:]}
	}
	defer func() { s.codec.checkpoint, s.keys = outer, s.keys[:keys] }()
	s.run(stage, p, func(q float64) {
		switch {
		case m.Resting():
			s.edges = append(s.edges, Edge{s.Intern(), p * q})
		case q == 1:
			s.flow(p)
		default:
			for _, edge := range s.routeOnward() {
				s.edges = append(s.edges, Edge{edge.To, p * q * edge.P})
			}
		}
	})
}

func (s *Space) run(stage vm.Stage, p float64, sink func(q float64)) {
	for _, tally := range s.explore(stage, sink).tallies {
		s.edges = append(s.edges, Edge{tally.To, p * tally.P})
	}
}

func (s *Space) routeOnward() []Edge {
	id, isNew := s.waypoints.intern(s.codec.encode())
	if isNew {
		s.onward = append(s.onward, span{})
		start := len(s.edges)
		s.flow(1)
		s.merge(start)
		s.routes = append(s.routes, s.edges[start:]...)
		s.onward[id] = span{int32(len(s.routes) - len(s.edges) + start), int32(len(s.routes))}
		s.edges = s.edges[:start]
	}
	route := s.routes[s.onward[id].from:s.onward[id].to]
	s.spend(int64(len(route)) / 8)
	return route
}

// merge adds up the edges from start on that lead to the same place.
func (s *Space) merge(start int) {
	if missing := s.tallies + s.Len() - len(s.sums); missing > 0 {
		s.sums = append(s.sums, make([]int32, missing)...)
	}
	kept := s.edges[:start]
	for _, edge := range s.edges[start:] {
		if at := &s.sums[s.tallies+int(edge.To)]; *at != 0 {
			kept[*at-1].P += edge.P
		} else {
			kept = append(kept, edge)
			*at = int32(len(kept))
		}
	}
	for _, edge := range kept[start:] {
		s.sums[s.tallies+int(edge.To)] = 0
	}
	s.edges = kept
}

// Allow changes the Budget of work, counted from the start, so that a caller can bound one part of its job.
func (s *Space) Allow(work int64) { s.budget.Work = work }
