package enumerate

import (
	"context"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// An Edge is a state and its probability. In code that keeps a tally, a negative To is instead the bitwise
// complement of an entry of Fight.Tallies, and P is how many times that outcome is expected.
type Edge struct {
	To int32
	P  float64
}

// A Space numbers the states that one fight can reach, from 0 for the one in which it is made.
// Its methods run code, so they must be called inside Fight.Try, and after an error it is of no more use.
type Space struct {
	// Fight is in the state that was last loaded.
	Fight *game.Fight
	// Held is the caller's own memory, in bytes, which counts toward the Budget.
	Held int64
	// Steering, if set, plays the fight in place of tactics.
	Steering Steering

	enumerator
	top    buffer // for the Results that a caller asks for
	lister *Lister
	kept   int64 // the bytes of the actions that it has listed
	keyer  *state.Keyer
	states state.Set

	// A waypoint is a state in the middle of a turn or round. Many paths go through one, so its onward edges are cached.
	waypoints state.Set
	onward    []span // for each waypoint, where its edges are in routes
	routes    []Edge

	edges   []Edge  // a stack of the lists being gathered
	sums    []int32 // for merging: where a state, or a tally, stands in the list, counted from 1
	tallies int     // how many kinds of tally there are
}

// A Steering makes decisions and answers open choices. Its lists are valid until it is next used, and may repeat a state.
// It may leave the Fight in any state.
type Steering interface {
	// Next returns the states that one step or more lead to from a state, but none beyond where the fight rests.
	Next(state int32) []Edge
	// Follow returns the states that a call leads to from that of the Fight.
	Follow(call vm.Call) []Edge
}

type span struct{ from, to int32 }

// NewSpace starts from a copy of a fight. If tactics are to play it, it is compiled for its combatants.
// A few actions aren't worth that, and use code that all fights of its size share.
func NewSpace(ctx context.Context, fight *game.Fight, mode compile.Mode, budget Budget) *Space {
	mode.Use = compile.Enumerating
	if !fight.Automatic && !mode.EveryChoice && !mode.OpenChoices {
		return NewSpaceOn(ctx, fight.Clone(fight.Rules().Sized(mode, len(fight.Entrants))), budget)
	}
	return NewSpaceOn(ctx, fight.Clone(fight.Specialize(mode)), budget)
}

// NewSpaceOn takes over a fight whose code is compiled for enumerating.
func NewSpaceOn(ctx context.Context, g *game.Fight, budget Budget) *Space {
	s := &Space{Fight: g, keyer: state.NewKeyer(&g.State), tallies: 2 * len(g.Rules().Outcomes) * len(g.Entrants)}
	s.enumerator = enumerator{
		fight: &g.Runtime, reads: g.State.TrackReads(), ctx: ctx, budget: budget, listed: make([]uint32, len(g.State.Cells)),
		memos: map[*vm.Proc]*tree{}, salts: map[*vm.Proc]uint64{}, dice: map[value.Dice]*Results{},
		otherBytes: func() int64 {
			return s.Held + s.kept + s.states.Bytes() + s.waypointBytes() + int64(4*cap(s.sums)+16*cap(s.edges))
		},
	}
	s.Intern()
	return s
}

// Reset makes a Space that has met no error as good as new, without copying its Fight again.
func (s *Space) Reset(ctx context.Context, budget Budget) {
	s.Load(0)
	s.dropMemos()
	s.states, s.ctx, s.budget, s.work, s.checkAt, s.Held = state.Set{}, ctx, budget, 0, 0, 0
	s.reads.Count, s.Fight.Effort = 0, 0
	s.Intern()
}

func (s *Space) dropMemos() {
	s.memos, s.dice, s.memoBytes = map[*vm.Proc]*tree{}, map[value.Dice]*Results{}, 0
	s.waypoints, s.onward, s.routes = state.Set{}, nil, nil
}

func (s *Space) waypointBytes() int64 {
	return s.waypoints.Bytes() + int64(8*cap(s.onward)+16*cap(s.routes))
}

// Len is how many states have been met.
func (s *Space) Len() int { return s.states.Len() }

// Work is how much of the Budget has been spent.
func (s *Space) Work() int64 { return s.work }

// Bytes is about how much memory the Space holds.
func (s *Space) Bytes() int64 { return s.memoBytes + s.otherBytes() }

// Spend counts the caller's own work against the Budget, and notices if the context has ended.
func (s *Space) Spend(work int64) { s.spend(work) }

// Load puts the Fight in a state.
func (s *Space) Load(id int32) { s.LoadKey(s.Key(id)) }

// Key returns a state's key, which means the same in any Space that started from the same state.
func (s *Space) Key(id int32) []byte { return s.states.Key(id) }

// InternKey returns the number of the state that has a key.
func (s *Space) InternKey(key []byte) int32 {
	id, _ := s.states.AddKey(key)
	return id
}

// LoadKey puts the Fight in the state that has a key.
func (s *Space) LoadKey(key []byte) {
	s.keyer.Load(key)
	s.Fight.Refill()
	// Memos only save time, so they are dropped before memory runs short.
	if s.memoBytes+s.waypointBytes() > s.budget.Bytes/3 {
		s.dropMemos()
	}
}

// Intern gives the number of the state that the Fight is in.
func (s *Space) Intern() int32 {
	id, _ := s.states.Add(s.keyer)
	return id
}

// Next gives the states after one turn, or in rounds one round, in which everybody follows his tactic.
// A turn that has a cycle, or very many steps, may also lead to states in the middle of it.
// The fight must not be over. The list is valid until the Space is next used.
func (s *Space) Next(state int32) []Edge {
	s.edges = s.edges[:0]
	if s.Steering != nil {
		s.edges = append(s.edges, s.Steering.Next(state)...)
	} else {
		s.Load(state)
		s.flow(1)
	}
	s.merge(0)
	return s.edges
}

// deepest is how many steps of one turn are followed at a stretch. A turn that has more may well have no end.
const deepest = 32

// flow plays on from the Fight's state, which has probability p, and gathers the states where it comes to rest.
func (s *Space) flow(p float64) {
	g := s.Fight
	call, outer := g.Auto(), s.keyer.Checkpoint
	s.keyer.Checkpoint = s.keyer.Digest()
	defer func() { s.keyer.Checkpoint = outer }()
	s.run(call, p, func(q float64) {
		switch {
		case g.Resting(), s.depth > deepest && g.Turn() >= 0:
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

func (s *Space) run(call vm.Call, p float64, sink func(q float64)) {
	if s.Steering != nil {
		for _, edge := range s.Steering.Follow(call) {
			s.edges = append(s.edges, Edge{edge.To, p * edge.P})
		}
		return
	}
	for _, tally := range s.explore(call, sink).tallies {
		s.edges = append(s.edges, Edge{^tally.Index, p * tally.Times})
	}
}

func (s *Space) routeOnward() []Edge {
	id, isNew := s.waypoints.Add(s.keyer)
	if isNew {
		s.onward = append(s.onward, span{})
		start := len(s.edges)
		s.flow(1)
		s.merge(start)
		s.routes = append(s.routes, s.edges[start:]...)
		s.onward[id] = span{int32(len(s.routes) - len(s.edges) + start), int32(len(s.routes))}
		s.edges = s.edges[:start]
	}
	if s.onward[id].to == 0 { // it is still being followed, so the turn has come round in a cycle, which the caller's graph must solve
		return []Edge{{s.Intern(), 1}}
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

// Thin makes the Space follow only about so many paths at each point of a call, drawn so that expectations stay unbiased.
// It must be called before any call is run.
func (s *Space) Thin(breadth int) { s.breadth = breadth }

// Context is that whose end stops the Space.
func (s *Space) Context() context.Context { return s.ctx }

// SetContext replaces the context whose end stops the Space.
func (s *Space) SetContext(ctx context.Context) { s.ctx = ctx }

// ArithmeticInUnit is how many multiplications and additions take about as long as a unit of work.
const ArithmeticInUnit = 32

// Allow changes the Budget of work, counted from the start, so that a caller can bound one part of its job.
func (s *Space) Allow(work int64) { s.budget.Work = work }
