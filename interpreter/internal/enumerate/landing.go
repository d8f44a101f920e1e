package enumerate

import "github.com/clinch-rules/clinch/interpreter/internal/state"

// A phase's results are memoized whatever the values that its pending writes add to, so they list every amount of harm.
// In any one state most of those land alike, since a value stops at the end of its range. Such outcomes are merged before they land.

// A writeIndex lists each pending write of some Results once, so that its effect in a state is worked out once.
type writeIndex struct {
	writes []*state.Pending
	uses   []int32  // for each pending write of each outcome in turn, its position in writes
	rest   []uint64 // for each outcome, a hash of all else that tells it apart
}

func (x *writeIndex) reset() { x.writes, x.uses, x.rest = x.writes[:0], x.uses[:0], x.rest[:0] }

func (e *enumerator) indexWrites(r *Results) {
	index := &r.index
	e.hashes.reset()
	for i := range r.Outcomes {
		o := &r.Outcomes[i]
		index.rest = append(index.rest, hashAll(state.Hash(state.Hash(0, int64(o.From)), o.result), o.Writes))
		for j := range o.pending {
			at, isNew := e.hashes.add(o.pending[j].Hash())
			if isNew {
				index.writes = append(index.writes, &o.pending[j])
			}
			index.uses = append(index.uses, int32(at))
		}
	}
}

// mergeLandings appends to merged one outcome for each different effect that some Results have in the present state.
func (e *enumerator) mergeLandings(merged []Outcome, r *Results) []Outcome {
	if len(r.index.rest) == 0 {
		e.indexWrites(r)
	}
	e.effects = e.effects[:0]
	for _, w := range r.index.writes {
		e.effects = append(e.effects, e.fight.State.Effect(w))
	}
	e.hashes.reset()
	uses := r.index.uses
	for i, hash := range r.index.rest {
		o := &r.Outcomes[i]
		for _, at := range uses[:len(o.pending)] {
			hash += e.effects[at]
		}
		uses = uses[len(o.pending):]
		if at, isNew := e.hashes.add(hash); isNew {
			merged = append(merged, *o)
		} else {
			merged[at].P += o.P
		}
	}
	e.spend(int64(len(r.Outcomes)) / mergesInUnit)
	return merged
}
