package interpreter

import (
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A history is the undo log. Undoing or redoing a step swaps the values in its journal entries with those in the fight.
type history struct {
	records []record
	done    int // the records from here on have been undone
	entries []state.Entry
	retired int // cells in the replaced game.Fights that only records refer to
}

type record struct {
	match
	generator rand.PCG
	end       int // the index in history.entries just past its own
}

// record takes over the journal of a step that began at before.
func (h *history) record(before match, generator rand.PCG) {
	if h.done < len(h.records) {
		h.dropUndone()
	}
	if last := len(h.records) - 1; last >= 0 && h.records[last].game != before.game {
		h.retired += len(h.records[last].game.State.Cells)
	}
	if len(h.records) >= 2*limits.Undo || h.retired+len(h.entries) > limits.Cells/2 {
		h.forget(max(len(h.records)-limits.Undo, (len(h.records)+1)/2))
	}
	h.entries, before.game.State.Journal = append(h.entries, before.game.State.Journal...), before.game.State.Journal[:0]
	h.records = append(h.records, record{})
	r := &h.records[len(h.records)-1] // filling it in place is quicker than copying it there
	r.match, r.generator, r.end, h.done = before, generator, len(h.entries), len(h.records)
}

func (h *history) dropUndone() {
	clear(h.records[h.done:]) // so that replaced game.Fights can be freed
	h.records, h.entries = h.records[:h.done], h.entries[:h.start(h.done)]
}

func (h *history) start(record int) int {
	if record == 0 {
		return 0
	}
	return h.records[record-1].end
}

func (h *history) forget(oldest int) {
	cut := h.start(oldest)
	h.records, h.entries, h.retired = slices.Delete(h.records, 0, oldest), slices.Delete(h.entries, 0, cut), 0
	for i := range h.records {
		h.records[i].end -= cut
		if i > 0 && h.records[i].game != h.records[i-1].game {
			h.retired += len(h.records[i-1].game.State.Cells)
		}
	}
}

func (h *history) entriesOf(record int) []state.Entry {
	return h.entries[h.start(record):h.records[record].end]
}

// swap exchanges the record's match and dice with the fight's.
func (r *record) swap(f *Fight) {
	generator := f.game.Generator
	f.match, r.match = r.match, f.match
	f.game.Generator, r.generator = r.generator, generator
	f.attach()
}

// Undo takes back the last step, dice and all, and reports whether there was one.
// It cancels a paused step instead. The last thousand steps can be undone, or fewer in a very large fight.
func (f *Fight) Undo() bool {
	h := &f.history
	if f.paused != nil || h.done == 0 {
		return f.Cancel()
	}
	h.done--
	h.records[h.done].swap(f)
	entries := h.entriesOf(h.done)
	for i := range slices.Backward(entries) {
		f.game.State.Swap(&entries[i])
	}
	return true
}

// Redo brings back the last step that was undone, and reports whether there was one.
func (f *Fight) Redo() bool {
	h := &f.history
	if f.paused != nil || h.done == len(h.records) {
		return false
	}
	entries := h.entriesOf(h.done)
	for i := range entries {
		f.game.State.Swap(&entries[i])
	}
	h.records[h.done].swap(f)
	h.done++
	return true
}

// Revert undoes some steps for good, so that Redo cannot bring them back.
func (f *Fight) Revert(steps int) {
	for range steps {
		f.Undo()
		f.history.dropUndone()
	}
}

// Size is about how many 64-bit values the fight keeps, counting what can be undone and redone.
// Of its rules it counts only those that it has been reloaded from, since other fights may share the present ones.
func (f *Fight) Size() int {
	const perRecord, perEntry = 6, 2
	h := &f.history
	size := len(f.game.State.Cells) + perRecord*len(h.records) + perEntry*len(h.entries)
	for i, r := range h.records {
		if r.game != f.game && (i == 0 || r.game != h.records[i-1].game) {
			size += len(r.game.State.Cells)
		}
		if r.ruleset != f.ruleset && (i == 0 || r.ruleset != h.records[i-1].ruleset) {
			size += r.ruleset.core.Size()
		}
	}
	return size
}
