package best

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Book is a cache of the plays that were last used, within limits.KeptPlays and limits.KeptPlayBytes.
// The zero value is ready, and goroutines may share it.
type Book struct {
	mutex   sync.Mutex
	entries []*entry // the latest first
}

// An entry is a play that has been found, or that some goroutine is finding.
type entry struct {
	options Options
	game    *arena.Setup
	from    []int64 // the cells that it is found from
	found   chan struct{}
	play    *Play // set before found is closed, unless the finding failed
}

// A Need is a fight for which best play is wanted. An Effort of 0 takes a kept play of whatever effort, unless the gap is wanted.
type Need struct {
	Options
	Fight *game.Fight // for its rules and its combatants
	Cells []int64     // where it stands
	// Origin, if it is known, is where it began. Play is found from there unless its stats have changed since, and then one
	// seed gives one fight whatever the Book holds.
	Origin []int64
}

// Find returns a kept play that meets a need, or else finds one and keeps it. Goroutines with one need share the work.
func (b *Book) Find(ctx context.Context, n Need) (*Play, error) {
	for {
		e, isNew, err := b.entryFor(n)
		if err != nil {
			return nil, err
		}
		if isNew {
			return b.fill(ctx, e, n.Options)
		}
		if !e.isDone() {
			select {
			case <-e.found:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		if e.play != nil {
			return e.play, nil
		}
	}
}

func (e *entry) isDone() bool {
	select {
	case <-e.found:
		return true
	default:
		return false
	}
}

func (b *Book) entryFor(n Need) (e *entry, isNew bool, err error) {
	entrants, free := n.recast(n.Fight)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	defer b.trim()
	if at := slices.IndexFunc(b.entries, func(e *entry) bool { return e.meets(n, entrants, free) }); at >= 0 {
		e = b.entries[at]
		copy(b.entries[1:], b.entries[:at])
		b.entries[0] = e
		return e, false, nil
	}
	e = &entry{options: n.Options, found: make(chan struct{})}
	e.options.Also, e.options.Progress = nil, nil // they may hold on to the caller's fight
	for _, from := range [][]int64{n.Origin, n.Cells} {
		if len(from) != len(n.Cells) {
			continue
		}
		start := n.Fight.Clone(n.Fight.Code())
		copy(start.State.Cells, from)
		if e.game, err = n.setUp(start); err != nil {
			return nil, false, err
		}
		e.from = slices.Clone(from)
		if e.game.Agrees(n.Cells) {
			break
		}
	}
	b.entries = slices.Insert(b.entries, 0, e)
	return e, true, nil
}

// meets reports whether the entry will do for a need, given what recast says of its fight.
func (e *entry) meets(n Need, entrants program.Entrants, free []bool) bool {
	o := e.options
	if !e.game.Serves(n.Fight, entrants, free, n.Cells) || cmp.Or(o.Effort, 1) != cmp.Or(n.Effort, 1) && (n.Effort != 0 || !o.NoGap) {
		return false
	}
	if len(n.Origin) != len(n.Cells) || !e.game.Agrees(n.Origin) {
		// Play that was found late in a fight knows nothing of how one begins.
		return e.from[state.Round] <= n.Cells[state.Round]
	}
	return slices.Equal(e.from, n.Origin) && o.Seed == n.Seed && o.Mode == n.Mode && o.NoGap == n.NoGap && o.Learn == n.Learn &&
		slices.EqualFunc(entrants, e.game.Start.Entrants, arena.SameTactic)
}

func (b *Book) fill(ctx context.Context, e *entry, o Options) (*Play, error) {
	defer close(e.found)
	defer func() {
		if e.play == nil {
			b.drop(func(known *entry) bool { return known == e })
		}
	}()
	play, err := find(ctx, e.game, o)
	if err != nil {
		return nil, err
	}
	play.Keep()
	e.play = play
	return play, nil
}

func (b *Book) drop(which func(*entry) bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.entries = slices.DeleteFunc(b.entries, which)
}

// trim drops the plays that were used longest ago, but never the latest. The Book must be locked.
func (b *Book) trim() {
	bytes := int64(0)
	for i, e := range b.entries {
		if e.isDone() && e.play != nil {
			bytes += e.play.bytes.Load()
		}
		if i >= limits.KeptPlays || i > 0 && bytes > limits.KeptPlayBytes {
			b.entries = slices.Delete(b.entries, i, len(b.entries))
			return
		}
	}
}
