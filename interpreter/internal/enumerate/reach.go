package enumerate

import "github.com/clinch-rules/clinch/interpreter/internal/vm"

// The methods here ask only what can happen, and not how likely it is.

// Follow runs a stage down every path, and calls arrive with the Machine at the end of each.
func (s *Space) Follow(stage vm.Stage, arrive func()) {
	s.explore(stage, func(float64) { arrive() })
}

// A Topic names a question about a state whose answers a Space may remember. Make one with new.
type Topic vm.Proc

func (s *Space) recallTopic(topic *Topic, gather func(into *frame)) *effects {
	key := (*vm.Proc)(topic)
	return s.recall(s.treeOf(key), nil, func() *frame {
		f := &frame{proc: key, base: len(s.m.Journal)}
		f.waveAt(finished)
		gather(f)
		return f
	})
}

// Numbers shows each different number that find gives. That must depend on nothing but the cells that it reads,
// since it is not called again where they hold the same.
func (s *Space) Numbers(topic *Topic, find func(give func(int64)), see func(int64)) {
	found := s.recallTopic(topic, func(into *frame) {
		find(func(n int64) { into.capture(s.m, finished, 1, n) })
	})
	for i := range found.outcomes {
		see(found.outcomes[i].result)
	}
}

// FollowAny is Follow for all the stages that list gives, with equal results merged and remembered as by Numbers.
func (s *Space) FollowAny(topic *Topic, list func(give func(vm.Stage)), arrive func()) {
	found := s.recallTopic(topic, func(into *frame) {
		list(func(stage vm.Stage) { s.Follow(stage, func() { into.capture(s.m, finished, 1, 0) }) })
	})
	s.spend(1 + int64(len(found.outcomes)))
	mark := len(s.m.Journal)
	for i := range found.outcomes {
		s.apply(found.outcomes[i].writes)
		arrive()
		s.m.Rewind(mark)
	}
}

// A Seen is a set of states that the Space doesn't number. The zero value is empty.
type Seen struct{ keys keySet }

// Clear empties the set.
func (seen *Seen) Clear() {
	seen.keys.count, seen.keys.words = 0, seen.keys.words[:0]
	clear(seen.keys.slots)
}

// Bytes is the memory that the set holds.
func (seen *Seen) Bytes() int64 { return seen.keys.bytes() }

// Add puts the Machine's state in a set, and reports whether it is new there.
func (s *Space) Add(seen *Seen) bool {
	_, isNew := seen.keys.intern(s.codec.encode())
	return isNew
}
