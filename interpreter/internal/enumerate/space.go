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
	lister *Lister
	kept   int64 // the bytes of the actions that it has listed
	keyer  *state.Keyer
	states state.Set

	waypoints waypoints
	registers []int64 // for RunIfCertain

	edges   []Edge  // a stack of the lists being gathered
	sums    []int32 // for merging: where a state, or a tally, stands in the list, counted from 1
	tallies int     // how many kinds of tally there are
}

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
			return s.Held + s.kept + s.states.Bytes() + s.waypoints.bytes() + int64(4*cap(s.sums)+16*cap(s.edges))
		},
	}
	s.Intern()
	return s
}

// Reset empties a Space that has met no error, without copying its Fight again.
func (s *Space) Reset(ctx context.Context, budget Budget) {
	s.Load(0)
	s.dropMemos()
	s.states, s.ctx, s.budget, s.work, s.checkAt, s.Held = state.Set{}, ctx, budget, 0, 0, 0
	s.reads.Count, s.Fight.Effort = 0, 0
	s.Intern()
}

func (s *Space) dropMemos() {
	s.memos, s.dice, s.memoBytes = map[*vm.Proc]*tree{}, map[value.Dice]*Results{}, 0
	s.waypoints = waypoints{}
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

// InternAll returns the numbers of a set's states, whose keys are from a Space that started from the same state. It reuses numbers.
func (s *Space) InternAll(set *state.Set, numbers []int32) []int32 {
	return s.states.AddAll(set, numbers)
}

// LoadKey puts the Fight in the state that has a key.
func (s *Space) LoadKey(key []byte) {
	s.keyer.Load(key)
	s.Fight.Refill()
	// Memos only save time, so they are dropped before memory runs short.
	if s.waypoints.depth == 0 && s.memoBytes+s.waypoints.bytes() > s.budget.Bytes/3 {
		s.dropMemos()
	}
}

// Intern gives the number of the state that the Fight is in.
func (s *Space) Intern() int32 {
	id, _ := s.states.Add(s.keyer)
	return id
}

// Context returns the context that cancels the Space.
func (s *Space) Context() context.Context { return s.ctx }

// SetContext replaces the context that cancels the Space.
func (s *Space) SetContext(ctx context.Context) { s.ctx = ctx }

// ArithmeticInUnit is how many multiplications and additions take about as long as a unit of work.
const ArithmeticInUnit = 32

// Allow changes the Budget of work, counted from the start, so that a caller can bound one part of its job.
func (s *Space) Allow(work int64) { s.budget.Work = work }
