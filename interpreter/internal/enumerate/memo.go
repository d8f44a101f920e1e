package enumerate

import (
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A tree is the memo of one procedure: a decision tree that leads to what a call can do. Its first levels are the call's
// arguments. Each later one is the next cell that the call would read, given what it has read so far.
// It holds few pointers, so that the garbage collector has little to scan.
type tree struct {
	nodes    []node           // the root is the first
	siblings map[uint64]int32 // the children that are not their parents' first, by siblingKey
	results  []*Results

	bytes         int64
	hits, misses  int
	pause, paused int // how many calls the last pause was for, and how many of them are left
}

type node struct {
	value   int64 // that leads here from its parent
	address int32 // of the cell to read next, or leaf
	first   int32 // its first child, or 0 if it has none; for a leaf, its place in results
}

const leaf = -1

// siblingKey may be the same for two values, and then only the later is found.
func siblingKey(parent int32, value int64) uint64 {
	return uint64(parent)<<32 | uint64(uint32(value^value>>31))
}

// child returns a node's child for a value, or 0 if there is none.
func (t *tree) child(parent int32, value int64) int32 {
	child := t.nodes[parent].first
	if t.nodes[child].value != value {
		child = t.siblings[siblingKey(parent, value)]
	}
	if t.nodes[child].value != value {
		return 0
	}
	return child
}

// grow returns a node's child for a value, adding one if there is none.
func (e *enumerator) grow(t *tree, parent int32, value int64) int32 {
	if first := t.nodes[parent].first; first == 0 {
		t.nodes[parent].first = int32(len(t.nodes))
	} else if child := t.child(parent, value); child != 0 {
		return child
	} else {
		t.siblings[siblingKey(parent, value)] = int32(len(t.nodes))
		e.hold(t, memoBytes)
	}
	t.nodes = append(t.nodes, node{value: value})
	e.hold(t, memoBytes)
	return int32(len(t.nodes) - 1)
}

func newTree(pause int) *tree {
	return &tree{nodes: make([]node, 1), siblings: map[uint64]int32{}, pause: pause, paused: pause}
}

// trialBytes is the memory that a tree may take before its hit rate is checked.
const trialBytes = 2 << 20

// treeOf discards a tree that has grown large with few hits, as it does for a call that
// reads most of the state. Such a call is then not memoized for a while, with exponential backoff.
func (e *enumerator) treeOf(p *vm.Proc) *tree {
	t := e.memos[p]
	if t == nil {
		t = newTree(0)
		e.memos[p] = t
	}
	if t.bytes >= trialBytes && t.hits < t.misses && t.misses >= 100 {
		e.memoBytes -= t.bytes
		t = newTree(4 * max(t.pause, t.misses))
		e.memos[p] = t
	}
	return t
}

func (e *enumerator) hold(t *tree, bytes int64) {
	t.bytes, e.memoBytes = t.bytes+bytes, e.memoBytes+bytes
}

func (e *enumerator) resultsOfCall(call vm.Call) *Results {
	t := e.treeOf(call.Proc)
	if len(e.script) == 0 && t.paused == 0 {
		return e.memoized(t, call.Args, func() *Results { return e.explore(call, nil) })
	}
	t.paused = max(t.paused-1, 0)
	return e.explore(call, nil)
}

// memoized returns a lasting copy of what explore returns. It skips the call if the tree has one that was made with the same
// arguments, and the same values in the cells that it read.
func (e *enumerator) memoized(t *tree, args []int64, explore func() *Results) *Results {
	at := int32(0)
	for _, arg := range args {
		at = e.grow(t, at, arg)
	}
	root, s := at, &e.fight.State
	// Reading through the state makes these cells part of what the caller depends on too.
	for n := &t.nodes[at]; n.first != 0 || n.address == leaf; n = &t.nodes[at] {
		if n.address == leaf {
			t.hits++
			return t.results[n.first]
		}
		at = t.child(at, s.Read(int(n.address)))
		if at == 0 {
			break
		}
	}
	t.misses++
	found, reads := e.discover(t, explore)
	at = root
	for _, address := range reads {
		t.nodes[at].address = address
		at = e.grow(t, at, s.Read(int(address)))
	}
	t.nodes[at].address, t.nodes[at].first, t.results = leaf, int32(len(t.results)), append(t.results, found)
	return found
}

// discover explores a call, and gives what it can do and the cells that it read, in order.
func (e *enumerator) discover(into *tree, explore func() *Results) (*Results, []int32) {
	t := e.reads
	outer, start := t.Epoch, len(t.Addresses)
	e.epochs++
	epoch := e.epochs
	e.fight.State.LogReads(epoch)
	found, bytes := explore().clone()
	e.hold(into, bytes)

	reads := e.firstReads[:0]
	for _, address := range t.Addresses[start:] {
		if e.listed[address] != epoch {
			e.listed[address], reads = epoch, append(reads, address)
		}
	}
	t.Addresses, e.firstReads = t.Addresses[:start], reads
	e.fight.State.LogReads(outer)
	return found, reads
}
