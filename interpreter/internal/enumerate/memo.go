package enumerate

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A memo is a node in a tree of decisions that leads to what a call can do. The first levels are the call's
// arguments. Each later one is the next cell that the call would read, given what it has read so far.
type memo struct {
	address int32
	value   int64
	next    *memo // for value; most nodes have only the one
	others  map[int64]*memo
	effects *effects
}

func (n *memo) child(value int64) *memo {
	if n.value == value {
		return n.next
	}
	return n.others[value]
}

func (e *enumerator) grow(t *tree, n *memo, value int64) *memo {
	child := n.child(value)
	if child != nil {
		return child
	}
	child = &memo{}
	e.hold(t, memoBytes)
	switch {
	case n.next == nil:
		n.value, n.next = value, child
	case n.others == nil:
		n.others = map[int64]*memo{value: child}
		e.hold(t, 3*memoBytes)
	default:
		n.others[value] = child
	}
	return child
}

// A tree is all that is remembered about one procedure.
type tree struct {
	root         memo
	bytes        int64
	hits, misses int
}

// probation is the memory that a tree may take before it has to show that it is of use.
const probation = 2 << 20

// treeOf starts a tree afresh if it has grown large with little to show for it, as it does for a call that
// reads most of the state.
func (e *enumerator) treeOf(p *vm.Proc) *tree {
	t := e.memos[p]
	if t != nil && (t.bytes < probation || t.hits >= t.misses || t.misses < 100) {
		return t
	}
	if t != nil {
		e.memoBytes -= t.bytes
	}
	e.memos[p] = &tree{}
	return e.memos[p]
}

func (e *enumerator) hold(t *tree, bytes int64) {
	t.bytes, e.memoBytes = t.bytes+bytes, e.memoBytes+bytes
}

func (e *enumerator) effectsOfCall(call vm.Call) *effects {
	return e.recall(e.treeOf(call.Proc), call.Args, func() *frame { return e.explore(call, nil) })
}

// recall gives the paths that explore gathers, unless it has run before with the same arguments,
// and the same values in the cells that it read.
func (e *enumerator) recall(t *tree, args []int64, explore func() *frame) *effects {
	root := &t.root
	for _, arg := range args {
		root = e.grow(t, root, arg)
	}
	// Reading through the machine makes these cells part of what the caller depends on too.
	n := root
	for n != nil && n.next != nil {
		n = n.child(e.m.State.Read(int(n.address)))
	}
	if n != nil && n.effects != nil {
		t.hits++
		return n.effects
	}
	t.misses++
	found, reads := e.discover(t, explore)
	n = root
	for _, address := range reads {
		n.address = address
		n = e.grow(t, n, e.m.State.Read(int(address)))
	}
	n.effects = found
	return found
}

// discover explores a call, and gives what it can do and the cells that it read, in order.
func (e *enumerator) discover(into *tree, explore func() *frame) (*effects, []int32) {
	t := e.reads
	outer, start := t.Epoch, len(t.Addresses)
	e.epochs++
	epoch := e.epochs
	t.Epoch = epoch
	f := explore()

	var reads []int32
	for _, address := range t.Addresses[start:] {
		if e.listed[address] != epoch {
			e.listed[address], reads = epoch, append(reads, address)
		}
	}
	t.Epoch, t.Addresses = outer, t.Addresses[:start]

	w := f.waves[0]
	found := &effects{outcomes: make([]outcome, len(w.paths)), tallies: slices.Clone(f.tallies)}
	values, pending := make([]int64, 0, len(w.values)), make([]state.Pending, 0, len(w.pending))
	for i, p := range w.paths {
		values, pending = append(values, p.writes...), append(pending, p.pending...)
		found.outcomes[i] = outcome{p.p, p.result, values[len(values)-len(p.writes):], pending[len(pending)-len(p.pending):]}
	}
	e.hold(into, int64(len(w.paths)*outcomeBytes+len(values)*8+len(pending)*writeBytes))
	return found, reads
}
