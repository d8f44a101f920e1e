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
	hash := Hash(0, int64(w.Address)<<2|int64(w.Claim))
	return Hash(Hash(Hash(Hash(hash, w.Value), w.Add), w.Lasts), w.AddLasts)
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
	// A Pending is too large to move about while sorting, so its position is sorted instead, under its address.
	order, kept := s.order[:0], s.combined[:0]
	for i := range s.Pending {
		order = append(order, int64(s.Pending[i].Address)<<32|int64(i))
	}
	slices.Sort(order)
	for _, key := range order {
		if w, last := &s.Pending[int32(key)], len(kept)-1; last >= 0 && kept[last].Address == w.Address {
			kept[last].merge(w, s.Layout.Planes[w.Plane])
		} else {
			kept = append(kept, *w)
		}
	}
	s.Pending, s.order, s.combined = append(s.Pending[:0], kept...), order, kept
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
	v := w.applyTo(old, plane)
	if plane.Field == nil && v != old {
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

// applyTo returns the value that the write leaves in its cell.
func (w *Pending) applyTo(v int64, plane *Plane) int64 {
	if w.Claim != OnlyAdds {
		v = w.Value
	}
	if plane.Field == nil {
		return v
	}
	return plane.Type.Clamp(plane.sum(v, w.Add), w.Low, w.High)
}

// Effect is a hash of what a write would change if it landed now, or 0 if that is nothing.
// Writes to a cell have the same effect if, say, they all take it past the end of its range.
func (s *State) Effect(w *Pending) uint64 {
	plane, old := s.Layout.Planes[w.Plane], s.Read(int(w.Address))
	v, lasts := w.applyTo(old, plane), max(w.Lasts, w.AddLasts)
	if plane.Timer == nil || w.Claim == Ends { // the timer of a relation that ends is cleared with it
		lasts = 0
	}
	if v == old && lasts == 0 {
		return 0
	}
	return Hash(Hash(Hash(0, int64(w.Address)), v), lasts)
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
