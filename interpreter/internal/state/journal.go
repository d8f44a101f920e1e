package state

import "slices"

// Commit empties the journal, so that the changes so far can no longer be undone.
func (s *State) Commit() { s.Journal = s.Journal[:0] }

// Rewind undoes the changes after the first length entries of the journal.
func (s *State) Rewind(length int) {
	for i := len(s.Journal) - 1; i >= length; i-- {
		s.Cells[s.Journal[i].Address] = s.Journal[i].Old
	}
	s.Journal = s.Journal[:length]
}

// Before calls look with the cells as they were when the journal had a length, and then brings them up to date again.
// Look must undo whatever it changes.
func (s *State) Before(length int, look func()) {
	later := s.Journal[length:]
	for i := range slices.Backward(later) {
		s.Swap(&later[i])
	}
	defer func() {
		for i := range later {
			s.Swap(&s.Journal[length+i])
		}
	}()
	look()
}

// Swap exchanges the value in an entry with that in its cell. Swapping a step's entries from the last undoes it,
// and then from the first redoes it.
func (s *State) Swap(entry *Entry) {
	s.Cells[entry.Address], entry.Old = entry.Old, s.Cells[entry.Address]
}

// Changes calls see for each visible cell whose value differs from that at the start of the journal.
func (s *State) Changes(see func(c Cell, old, now int64)) {
	s.changed = s.changed[:0]
	bookkeeping := s.Bases[s.Layout.Side.ID]
	for _, entry := range s.Journal {
		if entry.Address >= GlobalCells && entry.Address < bookkeeping {
			s.changed = append(s.changed, entry)
		}
	}
	for _, entry := range s.Net(s.changed) {
		see(s.CellAt(entry.Address), entry.Old, s.Cells[entry.Address])
	}
}

// Net reduces a copy of some of the journal to one entry for each cell that has really changed, in order of address.
func (s *State) Net(entries []Entry) []Entry {
	if len(entries) > 1 {
		slices.SortStableFunc(entries, func(x, y Entry) int { return x.Address - y.Address })
	}
	net, last := entries[:0], -1
	for _, entry := range entries {
		if entry.Address != last && s.Cells[entry.Address] != entry.Old {
			net = append(net, entry)
		}
		last = entry.Address
	}
	return net
}
