package enumerate

import "slices"

// A numbering numbers well-mixed hashes from 0, in the order in which they are added. It is a hash table with linear probing,
// which is several times as quick as a Go map to fill and to empty. The zero value is empty.
type numbering struct {
	hashes []uint64
	slots  []int32 // each holds a number plus 1, or 0 if it is free
}

func (n *numbering) reset() { n.hashes, n.slots = n.hashes[:0], n.slots[:0] }

// add returns the number of a hash, and reports whether it is new.
func (n *numbering) add(hash uint64) (number int, isNew bool) {
	if 2*len(n.hashes) >= len(n.slots) {
		n.grow()
	}
	slot := n.slotOf(hash)
	if isNew = *slot == 0; isNew {
		n.hashes = append(n.hashes, hash)
		*slot = int32(len(n.hashes))
	}
	return int(*slot - 1), isNew
}

// slotOf returns the slot that has a hash, or else the free one where it belongs.
func (n *numbering) slotOf(hash uint64) *int32 {
	for i := hash; ; i++ {
		if slot := &n.slots[i&uint64(len(n.slots)-1)]; *slot == 0 || n.hashes[*slot-1] == hash {
			return slot
		}
	}
}

func (n *numbering) grow() {
	size := max(4*len(n.slots), 32)
	n.slots = slices.Grow(n.slots[:0], size)[:size]
	clear(n.slots)
	for i, hash := range n.hashes {
		*n.slotOf(hash) = int32(i + 1)
	}
}
