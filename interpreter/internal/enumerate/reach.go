package enumerate

import (
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// The methods here ask only what can happen, and not how likely it is.

// Follow runs a call down every path, and calls arrive with the Fight at the end of each.
func (s *Space) Follow(call vm.Call, arrive func()) {
	s.explore(call, func(float64) { arrive() })
}

// A Topic is the key under which a Space memoizes one of the caller's functions of the state. Make one with new.
type Topic vm.Proc

func (s *Space) recallTopic(topic *Topic, gather func(into *frame)) *Results {
	key := (*vm.Proc)(topic)
	return s.memoized(s.treeOf(key), nil, func() *Results {
		f := &frame{body: &vm.Body{}, base: len(s.fight.State.Journal)}
		f.waveAt(finished)
		gather(f)
		return f.finish()
	})
}

// Numbers calls see with each different number that find gives. The list is memoized, so find must depend on nothing but
// the cells that it reads.
func (s *Space) Numbers(topic *Topic, find func(give func(int64)), see func(int64)) {
	found := s.recallTopic(topic, func(into *frame) {
		find(func(n int64) { into.capture(&s.fight.State, finished, 0, 1, n) })
	})
	for i := range found.Outcomes {
		see(found.Outcomes[i].result)
	}
}

// FollowAny is Follow for all the calls that list gives, with equal results merged and remembered as by Numbers.
func (s *Space) FollowAny(topic *Topic, list func(give func(vm.Call)), arrive func()) {
	found := s.recallTopic(topic, func(into *frame) {
		list(func(call vm.Call) { s.Follow(call, func() { into.capture(&s.fight.State, finished, 0, 1, 0) }) })
	})
	s.spend(1 + int64(len(found.Outcomes)))
	mark := len(s.fight.State.Journal)
	for i := range found.Outcomes {
		s.apply(found.Outcomes[i].Writes)
		arrive()
		s.fight.State.Rewind(mark)
	}
}

// Add returns the number of the Fight's state in a set of the caller's, and reports whether it is new there.
func (s *Space) Add(seen *state.Set) (id int32, isNew bool) { return seen.Add(s.keyer) }
