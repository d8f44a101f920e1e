package state

// Partner is the unit in which a cell of Degrees counts a combatant's partners. Each adds Partner plus his own number, and
// all the numbers together are less than Partner. So if there is just one partner, the cell says who he is, with no search.
const Partner = 1 << 16

// countRelation keeps a relation's Degrees in step with one of its cells, which has changed by 1 or -1.
func (s *State) countRelation(plane *Plane, index int, change int64) {
	both := [2]int{index / s.N, index % s.N}
	for side, who := range both {
		s.SetOf(plane.Degrees[side], who, s.Of(plane.Degrees[side], who)+change*int64(Partner+both[1-side]))
	}
}

// NextPartner returns the first combatant after another who is joined by a relation to who, on one side of it, or else N.
func (s *State) NextPartner(plane *Plane, side, who, after int) int {
	if only := int(s.Of(plane.Degrees[side], who)) - Partner; only < Partner {
		if only <= after {
			return s.N
		}
		return only
	}
	// His cells are a row of the plane or a column. Those of a mutual relation are a column as far as himself, and then a row.
	row, column, turn := s.Bases[plane.ID]+who*s.N, s.Bases[plane.ID]+who, side*s.N
	if plane.Relation.Mutual {
		turn = who
	}
	if other := s.scan(column, s.N, after+1, turn); other < turn {
		return other
	}
	return s.scan(row, 1, max(after+1, turn), s.N)
}

// NextNonzero returns the first combatant after another for whom a plane doesn't hold 0, or else N.
func (s *State) NextNonzero(plane *Plane, after int) int {
	return s.scan(s.Bases[plane.ID], 1, after+1, s.N)
}

// scan returns the least i in a range for which the cell at base + i*stride isn't 0, or else the end of the range.
func (s *State) scan(base, stride, from, to int) int {
	for i := from; i < to; i++ {
		if address := base + i*stride; (s.Cells[address] != 0 || s.Reads != nil) && s.Read(address) != 0 {
			return i
		}
	}
	return to
}

// NextFoe returns the first undefeated combatant after another who is not on the side of who, or else N.
// It tracks no reads, and is small enough to be inlined in the run loop.
func (s *State) NextFoe(who, after int) int {
	sides := s.Cells[s.Bases[s.Layout.Side.ID]:] // the defeats are the next plane
	for after++; after < s.N && (sides[after] == sides[who] || sides[s.N+after] != 0); after++ {
	}
	return after
}

// RelatedTo reports, for each combatant, whether any relation joins him to who, either way round.
func (s *State) RelatedTo(who int) []bool {
	related := make([]bool, s.N)
	for _, plane := range s.Layout.Relations {
		for side := range 2 {
			for other := s.NextPartner(plane, side, who, -1); other < s.N; other = s.NextPartner(plane, side, who, other) {
				related[other] = true
			}
		}
	}
	return related
}
