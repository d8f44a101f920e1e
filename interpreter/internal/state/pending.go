package state

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Pending is everything that is waiting to land on one cell. Several combine to the same result in any order.
type Pending struct {
	Address   int32
	Plane     int32
	Claim     Claim
	Value     int64
	Lasts     int64 // a timer for Value
	Add       int64
	AddLasts  int64 // a timer for Add, or 0 to leave the clock running
	Low, High int64 // the field's range
}

// A Claim is how strongly a Pending sets its cell. The strongest wins.
type Claim int64

// The claims, from the weakest.
const (
	OnlyAdds  Claim = iota // += and -=
	ByDefault              // a field of a relation that starts
	Assigns                // = and start
	Ends                   // end
)

// Hash mixes the parts that tell pending writes apart.
func (w *Pending) Hash() uint64 {
	return uint64(int64(w.Address)<<40 ^ int64(w.Claim)<<36 ^ w.Value*0x9e3779b1 ^ w.Add*0x85ebca6b1 ^ (w.Lasts+3*w.AddLasts)<<20)
}

// Postpone adds a write to those that are waiting to land.
func (s *State) Postpone(w Pending) {
	// Combining before the list grows keeps it as small as the number of cells written.
	if len(s.Pending) == cap(s.Pending) && len(s.Pending) > 1024 {
		s.Combine()
		s.Pending = slices.Grow(s.Pending, len(s.Pending))
	}
	s.Pending = append(s.Pending, w)
}

// Combine merges the pending writes to each cell and sorts them, so that equal effects are equal lists.
func (s *State) Combine() {
	combined := true
	for i := 1; i < len(s.Pending) && combined; i++ {
		combined = s.Pending[i-1].Address < s.Pending[i].Address
	}
	if combined {
		return
	}
	slices.SortFunc(s.Pending, func(x, y Pending) int { return int(x.Address - y.Address) })
	kept := s.Pending[:1]
	for _, w := range s.Pending[1:] {
		if last := &kept[len(kept)-1]; last.Address == w.Address {
			last.merge(&w, s.Layout.Planes[w.Plane])
		} else {
			kept = append(kept, w)
		}
	}
	s.Pending = kept
}

func (w *Pending) merge(other *Pending, plane *Plane) {
	if cmp.Or(cmp.Compare(other.Claim, w.Claim), plane.Type.Compare(other.Value, w.Value), cmp.Compare(other.Lasts, w.Lasts)) > 0 {
		w.Claim, w.Value, w.Lasts = other.Claim, other.Value, other.Lasts
	}
	w.Add, w.AddLasts = plane.sum(w.Add, other.Add), max(w.AddLasts, other.AddLasts)
}

// Land applies the pending writes together, and reports whether any value changed.
func (s *State) Land() (changed bool) {
	s.Combine()
	for i := range s.Pending {
		changed = s.land(&s.Pending[i]) || changed
	}
	s.Pending = s.Pending[:0]
	return changed
}

func (s *State) land(w *Pending) (changed bool) {
	plane, address := s.Layout.Planes[w.Plane], int(w.Address)
	index := address - s.Bases[w.Plane]
	// A relation's plane comes before its fields, so by now it is known whether the relation ended.
	if plane.Presence != nil && s.Read(s.Bases[plane.Presence.ID]+index) == 0 {
		return false
	}
	old := s.Read(address)
	v := old
	if w.Claim != OnlyAdds {
		v = w.Value
	}
	if plane.Field != nil {
		v = plane.Type.Clamp(plane.sum(v, w.Add), w.Low, w.High)
	} else if v != old {
		s.countRelation(plane, index, v-old)
	}
	s.Write(address, v)
	if lasts := max(w.Lasts, w.AddLasts); lasts != 0 {
		s.setTimer(plane, index, lasts)
	}
	if w.Claim == Ends {
		for _, field := range plane.Fields {
			s.Write(s.Bases[field.ID]+index, 0)
			s.setTimer(field, index, Forever)
		}
	}
	return v != old
}

// SetRelated starts or ends the relation in a cell at once. The fields of one that starts are left at 0.
func (s *State) SetRelated(c Cell, exists bool) {
	w := Pending{Address: int32(s.Address(c)), Plane: c.Plane.ID, Claim: Ends, Lasts: Forever}
	if exists {
		w.Claim, w.Value = Assigns, 1
	}
	s.land(&w)
}

func (p *Plane) sum(x, y int64) int64 {
	sum, fits := x+y, (x^(x+y))&(y^(x+y)) >= 0
	if y != 0 && p.Type.Kind == program.Fraction {
		var exact value.Fraction
		exact, fits = value.Fraction(x).Add(value.Fraction(y))
		sum = int64(exact)
	}
	if !fits {
		fault.Overflow(p.Field.Span)
	}
	return sum
}
