package enumerate

import (
	"math/bits"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A codec packs a state into a key that has one bit for each bit of a cell that has ever differed from the
// first state. So stats cost nothing, a flag costs one bit, and keys made earlier stay valid as bits are added.
type codec struct {
	m          *vm.Machine
	bitsOf     []*[64]int32 // for a cell, each bit's position in a key, counted from 1
	owners     []owner      // for each position
	loaded     []uint64     // the key of the machine's state as its journal begins
	key        []uint64
	checkpoint checkpoint
	listed     []uint32
	listing    uint32
}

// A checkpoint is the key of the state at a length of the journal, which spares encoding what came before.
type checkpoint struct {
	length int
	key    []uint64
}

type owner struct {
	address int32
	bit     uint8
}

func newCodec(m *vm.Machine) *codec {
	size := len(m.Cells())
	return &codec{m: m, bitsOf: make([]*[64]int32, size), listed: make([]uint32, size), loaded: make([]uint64, 1)}
}

// encode gives the key of the machine's state, which is valid until the next call.
func (c *codec) encode() []uint64 {
	c.key = c.key[:0]
	for i, word := range c.loaded {
		if i < len(c.checkpoint.key) {
			word = c.checkpoint.key[i]
		}
		c.key = append(c.key, word)
	}
	if c.listing++; c.listing == 0 {
		clear(c.listed)
		c.listing++
	}
	cells := c.m.Cells()
	for _, entry := range c.m.Journal[c.checkpoint.length:] {
		if c.listed[entry.Address] == c.listing {
			continue
		}
		c.listed[entry.Address] = c.listing
		for differs := uint64(entry.Old ^ cells[entry.Address]); differs != 0; differs &= differs - 1 {
			position := c.position(entry.Address, bits.TrailingZeros64(differs))
			c.key[position/64] ^= 1 << (position % 64)
		}
	}
	return c.key
}

func (c *codec) position(address, bit int) uint32 {
	if c.bitsOf[address] == nil {
		c.bitsOf[address] = new([64]int32)
	}
	known := &c.bitsOf[address][bit&63]
	if *known == 0 {
		c.owners = append(c.owners, owner{int32(address), uint8(bit)})
		if *known = int32(len(c.owners)); len(c.owners) > 64*len(c.loaded) {
			c.loaded, c.key = append(c.loaded, 0), append(c.key, 0)
		}
	}
	return uint32(*known - 1)
}

// load puts the machine in the state that has a key, which may be shorter than keys now are.
func (c *codec) load(key []uint64) {
	c.m.Rewind(0)
	cells := c.m.Cells()
	for i := range c.loaded {
		var word uint64
		if i < len(key) {
			word = key[i]
		}
		for differs := word ^ c.loaded[i]; differs != 0; differs &= differs - 1 {
			owner := c.owners[64*i+bits.TrailingZeros64(differs)]
			cells[owner.address] ^= 1 << owner.bit
		}
		c.loaded[i] = word
	}
}

// A keySet numbers keys in the order in which it first meets them.
type keySet struct {
	width int
	count int
	words []uint64
	slots []int32 // open addressing; a key's number plus 1
}

func (s *keySet) key(id int32) []uint64 { return s.words[int(id)*s.width:][:s.width] }

func (s *keySet) bytes() int64 { return int64(8*cap(s.words) + 4*len(s.slots)) }

// hashOf ignores zeros at the end, so that widening the keys doesn't move them.
func hashOf(key []uint64) (hash uint64) {
	for _, word := range slices.Backward(key) {
		hash = mix(hash ^ word)
	}
	return hash
}

func (s *keySet) intern(key []uint64) (id int32, isNew bool) {
	if len(key) > s.width {
		s.widen(len(key))
	}
	if 2*s.count >= len(s.slots) {
		s.slots = make([]int32, max(2*len(s.slots), 64))
		for id := range int32(s.count) {
			*s.slotFor(s.key(id)) = id + 1
		}
	}
	slot := s.slotFor(key)
	if isNew = *slot == 0; isNew {
		s.words = append(s.words, key...)
		s.count++
		*slot = int32(s.count)
	}
	return *slot - 1, isNew
}

func (s *keySet) slotFor(key []uint64) *int32 {
	mask := uint64(len(s.slots) - 1)
	for i := hashOf(key) & mask; ; i = (i + 1) & mask {
		if slot := &s.slots[i]; *slot == 0 || slices.Equal(s.key(*slot-1), key) {
			return slot
		}
	}
}

func (s *keySet) widen(width int) {
	words := make([]uint64, s.count*width)
	for id := range s.count {
		copy(words[id*width:], s.key(int32(id)))
	}
	s.width, s.words = width, words
}
