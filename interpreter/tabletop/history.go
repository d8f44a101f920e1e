package tabletop

import (
	"encoding/json"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

// An entry is a moment that undo or redo leads to.
type entry struct {
	Moment                 // other entries may share its Fight, which is nil if it came from a file, until it is needed
	label  string          // names the change between it and its neighbor toward the present
	record json.RawMessage // its form in a file, once that has been read or written
}

// A frozen is the latest copy of the fight, which is never changed. Snapshots and saves share it for as long as the fight
// stays the same, as it does while a round is declared.
type frozen struct {
	fight *interpreter.Fight
	saves map[interpreter.SaveOptions][]byte
}

// matches reports whether a fight is the same as the copy. One that is paused, or asks its host for stats, has more to it than is compared.
func (z frozen) matches(f *interpreter.Fight) bool {
	if z.fight == nil || z.fight == f {
		return z.fight == f
	}
	was, is := inside.Of(z.fight), inside.Of(f)
	return z.fight.Ruleset() == f.Ruleset() && z.fight.Question() == nil && f.Question() == nil && is.Ask == nil && was.Same(is)
}

// save is Fight.SaveWith, which needn't be repeated for a fight that matches the copy.
func (z frozen) save(f *interpreter.Fight, options interpreter.SaveOptions) []byte {
	if !z.matches(f) {
		return f.SaveWith(options)
	}
	if z.saves[options] == nil {
		z.saves[options] = f.SaveWith(options)
	}
	return z.saves[options]
}

func (t *Table) snapshot(label string) *entry {
	if !t.frozen.matches(t.Fight) {
		t.frozen = frozen{t.Fight.Clone(), map[interpreter.SaveOptions][]byte{}}
	}
	m := t.Moment
	m.Fight, m.Declared, m.Automatic = t.frozen.fight, slices.Clone(m.Declared), slices.Clone(m.Automatic)
	return &entry{Moment: m, label: label}
}

// restore makes an entry the present.
func (t *Table) restore(e *entry) {
	t.Moment = e.Moment
	t.Fight = e.Fight.Clone()
	t.train()
}

// Change runs change as one thing to undo, which label names. If it fails, the table is as it was.
func (t *Table) Change(label string, change func() error) error {
	// A snapshot's size goes with the square of the combatants, so a crowd gets a shorter history.
	const fewest, pair = 20, 2
	kept := max(fewest, limits.Undo*pair/max(pair, len(t.Fight.IDs())))
	before, past, future := t.snapshot(label), t.past, t.future
	t.past, t.future = append(past[max(0, len(past)+1-kept):], before), nil
	defer t.train()
	err := change()
	if err != nil {
		t.past, t.future = past, future
		t.restore(before)
	}
	return err
}

// Follow is Change for what comes of the last change, such as a turn that plays itself, and is undone with it.
func (t *Table) Follow(change func() error) error {
	before := t.snapshot("")
	err := change()
	if err != nil {
		t.restore(before)
	}
	return err
}

// CanUndo reports whether there is a change to take back.
func (t *Table) CanUndo() bool { return len(t.past) > 0 }

// CanRedo reports whether there is a change to bring back.
func (t *Table) CanRedo() bool { return len(t.future) > 0 }

// Undo takes back the last change, dice and all, and gives its label. It does nothing unless CanUndo.
func (t *Table) Undo() (label string, err error) { return t.travel(&t.past, &t.future) }

// Redo brings back the last change that was undone, and gives its label. It does nothing unless CanRedo.
func (t *Table) Redo() (label string, err error) { return t.travel(&t.future, &t.past) }

func (t *Table) travel(from, to *[]*entry) (label string, err error) {
	if len(*from) == 0 {
		return "", nil
	}
	next := (*from)[len(*from)-1]
	if next.Fight == nil {
		if next, err = t.decodeEntry(next.record); err != nil {
			return "", err
		}
	}
	*from, *to = (*from)[:len(*from)-1], append(*to, &entry{Moment: t.Moment, label: next.label})
	t.restore(next)
	// Moments share their arrays, so what is added from here on must not overwrite what a redo would bring back.
	t.Log, t.Last = slices.Clip(t.Log), slices.Clip(t.Last)
	return next.label, nil
}

// Cancel drops a paused step, by undoing its answers and any change that began it.
func (t *Table) Cancel() error {
	for t.Fight.Question() != nil && t.CanUndo() && t.past[len(t.past)-1].Steps == t.Steps {
		if _, err := t.Undo(); err != nil {
			return err
		}
	}
	t.Fight.Cancel()
	return nil
}

// Size is about how many 64-bit values the table keeps, as for Fight.Size.
func (t *Table) Size() int {
	const perLine, bytesPerValue = 16, 8
	size, rules, counted := t.Fight.Size()+perLine*len(t.Log), inside.Of(t.Fight.Ruleset()), t.Fight
	for _, e := range slices.Concat(t.past, t.future) {
		size += len(e.record) / bytesPerValue
		if e.Fight == nil || e.Fight == counted {
			continue
		}
		size, counted = size+e.Fight.Size(), e.Fight
		if other := inside.Of(e.Fight.Ruleset()); other.Program != rules.Program {
			size, rules = size+other.Size(), other
		}
	}
	return size
}
