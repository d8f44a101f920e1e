package state

// Partner plus the other combatant is what each relation adds to a cell of its Degrees. It is more than the sum of all
// combatants' numbers, so a cell below twice that names the only partner.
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
	base, mutual := s.Bases[plane.ID], plane.Relation.Mutual
	for other := after + 1; other < s.N; other++ {
		address := base + who*s.N + other
		if mutual && other < who || !mutual && side == 1 {
			address = base + other*s.N + who
		}
		if (s.Cells[address] != 0 || s.Reads != nil) && s.Read(address) != 0 {
			return other
		}
	}
	return s.N
}

// NextFoe returns the first undefeated combatant after another who is not on the side of who, or else N.
func (s *State) NextFoe(who, after int) int {
	sides, defeats := s.Cells[s.Bases[s.Layout.Side.ID]:], s.Bases[s.Layout.Defeat.ID] // no rule changes a side, so none is tracked
	for other := after + 1; other < s.N; other++ {
		if (s.Cells[defeats+other] == 0 || s.Reads != nil) && sides[other] != sides[who] && s.Read(defeats+other) == 0 {
			return other
		}
	}
	return s.N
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
