package state

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"runtime"
	"slices"
)

// A Keyer turns a State into a key and back. A key lists the cells that differ from the origin, in order of address,
// as varints. So stats cost nothing, and two searches from one origin give a state the same key, whatever they met first.
//
// Most states that a search reaches are already known, so a key is seldom built. A lookup takes only a hash, which is
// brought up to date from the journal, and then checks the key that it finds against the cells.
type Keyer struct {
	s      *State
	origin []int64
	loaded []int32 // the addresses that differed from the origin as the journal began
	// Checkpoint spares each lookup the journal up to there. Whoever advances it puts it back before rewinding past it.
	Checkpoint Digest

	visited []uint32 // for each cell, the last pass over the journal that met it
	pass    uint32
	scratch []int32
}

// A Digest sums up a state, at some length of its journal.
type Digest struct {
	length    int
	hash      uint64 // the sum of each cell's distance from the origin, times its weight
	differing int
}

// NewKeyer takes s as it is now for the origin, and empties its journal.
func NewKeyer(s *State) *Keyer {
	s.Commit()
	return &Keyer{s: s, origin: slices.Clone(s.Cells), visited: make([]uint32, len(s.Cells))}
}

// Mix scrambles x, and leaves 0 as it is.
func Mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x ^= x >> 32
	x *= 0xd6e8feb86659fd93
	return x ^ x>>32
}

// Hash adds a value to a hash.
func Hash(hash uint64, v int64) uint64 {
	high, low := bits.Mul64(hash^uint64(v)^0xd6e8feb86659fd93, 0x9e3779b97f4a7c15)
	return high ^ low
}

func weight(address int) uint64 { return Mix(uint64(address)+1) | 1 }

// Digest sums up the state as it is now.
func (k *Keyer) Digest() Digest {
	k.pass++
	if k.pass == 0 {
		clear(k.visited)
		k.pass++
	}
	d, cells := k.Checkpoint, k.s.Cells
	for _, entry := range k.s.Journal[d.length:] {
		if k.visited[entry.Address] == k.pass {
			continue
		}
		k.visited[entry.Address] = k.pass
		now, origin := cells[entry.Address], k.origin[entry.Address]
		d.hash += uint64(now-entry.Old) * weight(entry.Address)
		if entry.Old == origin {
			d.differing++
		}
		if now == origin {
			d.differing--
		}
	}
	d.length = len(k.s.Journal)
	return d
}

// appendKey writes how many cells differ, and for each the gap from the last address and the distance from the origin.
func (k *Keyer) appendKey(key []byte, differing int) []byte {
	k.scratch = append(k.scratch[:0], k.loaded...)
	for _, entry := range k.s.Journal {
		if entry.Old == k.origin[entry.Address] && k.s.Cells[entry.Address] != entry.Old {
			k.scratch = append(k.scratch, int32(entry.Address))
		}
	}
	slices.Sort(k.scratch)
	key, last := binary.AppendUvarint(key, uint64(differing)), int32(-1)
	for _, address := range k.scratch {
		if distance := k.s.Cells[address] - k.origin[address]; distance != 0 && address != last {
			key, last = binary.AppendVarint(binary.AppendUvarint(key, uint64(address-last)), distance), address
		}
	}
	return key
}

// uvarint is binary.Uvarint at an offset, with the usual single byte inlined. It returns the offset that follows.
func uvarint(key []byte, at int) (x uint64, next int) {
	for shift := 0; ; shift += 7 {
		b := key[at]
		x, at = x|uint64(b&0x7f)<<shift, at+1
		if b < 0x80 {
			return x, at
		}
	}
}

func unzigzag(x uint64) int64 { return int64(x>>1) ^ -int64(x&1) }

// matches reports whether the key at the start of some bytes is that of the state, in which so many cells differ.
func (k *Keyer) matches(key []byte, differing int) bool {
	count, at := uvarint(key, 0)
	if int(count) != differing {
		return false
	}
	address := -1
	for range count {
		var gap, distance uint64
		gap, at = uvarint(key, at)
		distance, at = uvarint(key, at)
		address += int(gap)
		if k.s.Cells[address]-k.origin[address] != unzigzag(distance) {
			return false
		}
	}
	return true
}

// decode shows each cell that a key lists, with its distance from the origin.
func decode(key []byte, see func(address int, distance int64)) {
	count, at := uvarint(key, 0)
	address := -1
	for range count {
		var gap, distance uint64
		gap, at = uvarint(key, at)
		distance, at = uvarint(key, at)
		address += int(gap)
		see(address, unzigzag(distance))
	}
}

// Load puts the state where a key says, with an empty journal.
func (k *Keyer) Load(key []byte) {
	k.s.Rewind(0)
	for _, address := range k.loaded {
		k.s.Cells[address] = k.origin[address]
	}
	k.loaded, k.Checkpoint = k.loaded[:0], Digest{}
	decode(key, func(address int, distance int64) {
		k.s.Cells[address] += distance
		k.Checkpoint.hash += uint64(distance) * weight(address)
		k.loaded = append(k.loaded, int32(address))
	})
	k.Checkpoint.differing = len(k.loaded)
}

// A Set numbers states from 0, in the order in which they are added. It serves one Keyer. The zero value is empty.
type Set struct {
	records []byte   // for each state, its number in 4 bytes and then its key
	offsets []uint32 // of each record
	slots   []slot   // a hash table with linear probing
}

// A slot holds the offset of a key, which is never 0.
type slot struct{ hash, key uint32 }

const numberBytes = 4

// Len is the number of states.
func (set *Set) Len() int { return len(set.offsets) }

// Bytes is the memory that the set holds.
func (set *Set) Bytes() int64 { return int64(cap(set.records) + 4*cap(set.offsets) + 8*len(set.slots)) }

// Clear empties the set.
func (set *Set) Clear() {
	set.records, set.offsets = set.records[:0], set.offsets[:0]
	clear(set.slots)
}

// Add returns the number of the state that k's State is in, and reports whether it is new to the set.
func (set *Set) Add(k *Keyer) (id int32, isNew bool) {
	d := k.Digest()
	id, isNew = set.find(uint32(Mix(d.hash)), func(known []byte) bool { return k.matches(known, d.differing) })
	if isNew {
		set.records = k.appendKey(set.records, d.differing)
	}
	return id, isNew
}

// AddAll adds the states of another set, whose Keyer has the same origin, and returns their numbers in this one. It reuses numbers.
func (set *Set) AddAll(other *Set, numbers []int32) []int32 {
	numbers = slices.Grow(numbers[:0], other.Len())[:other.Len()]
	for _, s := range other.slots { // the list first holds their hashes
		if s.key != 0 {
			numbers[other.numberAt(s)] = int32(s.hash)
		}
	}
	const batch = 64
	for id := range int32(len(numbers)) {
		if id%batch == 0 {
			set.prefetch(numbers[id:min(int(id)+batch, len(numbers))])
		}
		key, isNew := other.Key(id), false
		numbers[id], isNew = set.find(uint32(numbers[id]), func(known []byte) bool { return bytes.HasPrefix(known, key) })
		if isNew {
			set.records = append(set.records, key...)
		}
	}
	return numbers
}

// prefetch reads the slots and records that some hashes lead to. In a large set each is a cache miss, and those of loads that
// no branch waits for overlap.
func (set *Set) prefetch(hashes []int32) {
	if set.Len() == 0 {
		return
	}
	var sum byte
	for _, hash := range hashes {
		sum += set.records[set.slots[int(hash)&(len(set.slots)-1)].key]
	}
	runtime.KeepAlive(sum)
}

func (set *Set) numberAt(s slot) int32 {
	return int32(binary.LittleEndian.Uint32(set.records[s.key-numberBytes:]))
}

// find returns the number of the key that has a hash and matches. If it is new, the caller must append it to the records.
func (set *Set) find(hash uint32, matches func(known []byte) bool) (id int32, isNew bool) {
	if 4*set.Len() >= 3*len(set.slots) {
		set.grow()
	}
	mask := uint32(len(set.slots) - 1)
	i := hash & mask
	for ; set.slots[i].key != 0; i = (i + 1) & mask {
		if s := set.slots[i]; s.hash == hash && matches(set.records[s.key:]) {
			return set.numberAt(s), false
		}
	}
	id = int32(set.Len())
	set.records = binary.LittleEndian.AppendUint32(set.records, uint32(id))
	set.slots[i] = slot{hash, uint32(len(set.records))}
	set.offsets = append(set.offsets, set.slots[i].key)
	return id, true
}

// Key returns that of the state that has a number.
func (set *Set) Key(id int32) []byte {
	if int(id)+1 == set.Len() {
		return set.records[set.offsets[id]:]
	}
	return set.records[set.offsets[id] : set.offsets[id+1]-numberBytes]
}

func (set *Set) grow() {
	old := set.slots
	set.slots = make([]slot, max(2*len(old), 64))
	mask := uint32(len(set.slots) - 1)
	for _, s := range old {
		if s.key == 0 {
			continue
		}
		i := s.hash & mask
		for set.slots[i].key != 0 {
			i = (i + 1) & mask
		}
		set.slots[i] = s
	}
}
