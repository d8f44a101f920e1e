package schedule

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// clearDeadMemos clears the once-per-round rolls that no maneuver after a cursor can read,
// so that the enumerator can merge paths which differ only in those.
func clearDeadMemos(r *compile.Runtime, after cursor, phase int64) {
	s := &r.State
	for _, memo := range r.Rules().Facts.Forgettable {
		known, value := s.Bases[memo.Known.ID], s.Bases[memo.Value.ID]
		for index := range memo.Known.Size(s.N) {
			if s.Read(known+index) != 0 && !isReadLater(r, vm.MemoRead{Known: memo.Known, Index: int64(index)}, after, phase) {
				s.Write(known+index, 0)
				s.Write(value+index, 0)
			}
		}
	}
}

func isReadLater(r *compile.Runtime, read vm.MemoRead, after cursor, phase int64) bool {
	for who := range r.State.N {
		for i, d := range r.PlanOf(who) {
			later := d.Phase > phase || d.Phase == phase && cursorAt(who, i) > after
			if !later || d.Maneuver == nil {
				continue
			}
			c := compiledFor(d)
			if c.memoReads == nil {
				c.memoReads = appendMemoReads([]vm.MemoRead{}, performer(r, d), map[*vm.Proc]bool{})
			}
			if slices.Contains(c.memoReads, read) || slices.Contains(c.memoReads, vm.MemoRead{Known: read.Known, Index: -1}) {
				return true
			}
		}
	}
	return false
}

// appendMemoReads adds those of a procedure and of all that it calls.
func appendMemoReads(reads []vm.MemoRead, p *vm.Proc, seen map[*vm.Proc]bool) []vm.MemoRead {
	if seen[p] {
		return reads
	}
	seen[p] = true
	for _, callee := range p.Body().Callees {
		reads = appendMemoReads(reads, callee, seen)
	}
	return append(reads, p.Body().MemoReads...)
}
