package vm

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Write is everything that is waiting to land on one cell. Writes combine to the same result in any order.
type Write struct {
	address   int32
	plane     int32
	claim     claim
	value     int64
	lasts     int64 // a timer for value
	add       int64
	addLasts  int64 // a timer for add, or 0 to leave the clock running
	low, high int64
}

// A claim is how strongly a Write sets its cell. The strongest wins.
type claim int64

const (
	onlyAdds claim = iota
	byDefault
	assigns
	ends
)

// forever is the timer of a change with no duration, so that it beats every other as the longest.
const forever = highest

// Hash mixes the parts that tell writes apart.
func (w *Write) Hash() uint64 {
	return uint64(int64(w.address)<<40 ^ int64(w.claim)<<36 ^ w.value*0x9e3779b1 ^ w.add*0x85ebca6b1 ^ (w.lasts+3*w.addLasts)<<20)
}

func (m *Machine) postpone(w Write) {
	// Tidying before the list grows keeps it as small as the number of cells written.
	if len(m.Pending) == cap(m.Pending) && len(m.Pending) > 1024 {
		m.Tidy()
		m.Pending = slices.Grow(m.Pending, len(m.Pending))
	}
	if m.Pending = append(m.Pending, w); m.log.on {
		m.noteCause(w.address)
	}
}

// Tidy combines the pending writes to each cell and sorts them, so that equal effects are equal lists.
func (m *Machine) Tidy() {
	tidy := true
	for i := 1; i < len(m.Pending) && tidy; i++ {
		tidy = m.Pending[i-1].address < m.Pending[i].address
	}
	if tidy {
		return
	}
	slices.SortFunc(m.Pending, func(x, y Write) int { return int(x.address - y.address) })
	kept := m.Pending[:1]
	for _, w := range m.Pending[1:] {
		if last := &kept[len(kept)-1]; last.address == w.address {
			last.combine(&w, m.rules.Planes[w.plane])
		} else {
			kept = append(kept, w)
		}
	}
	m.Pending = kept
}

func (w *Write) combine(other *Write, plane *Plane) {
	if cmp.Or(cmp.Compare(other.claim, w.claim), compare(plane.Type, other.value, w.value), cmp.Compare(other.lasts, w.lasts)) > 0 {
		w.claim, w.value, w.lasts = other.claim, other.value, other.lasts
	}
	w.add, w.addLasts = plane.sum(w.add, other.add), max(w.addLasts, other.addLasts)
}

// land applies the pending writes together, and reports whether any value changed.
func (m *Machine) land() bool {
	m.Tidy()
	changed := false
	for i := range m.Pending {
		w := &m.Pending[i]
		plane, address := m.rules.Planes[w.plane], int(w.address)
		index := address - m.bases[w.plane]
		// A relation's plane comes before its fields, so by now it is known whether the relation ended.
		if plane.presence != nil && m.Read(m.bases[plane.presence.id]+index) == 0 {
			continue
		}
		old := m.Read(address)
		v := old
		if w.claim != onlyAdds {
			v = w.value
		}
		if plane.Field != nil {
			v = plane.clamp(plane.sum(v, w.add), w.low, w.high)
		}
		if changed = changed || v != old; v != old && plane.Field == nil {
			m.count(plane, index, v-old)
		}
		m.writeAsCaused(address, v)
		if lasts := max(w.lasts, w.addLasts); lasts != 0 {
			m.setTimer(plane, index, lasts)
		}
		if w.claim == ends {
			for _, field := range plane.fields {
				m.Write(m.bases[field.id]+index, 0)
				m.setTimer(field, index, forever)
			}
		}
	}
	m.Pending, m.log.causes = m.Pending[:0], nil
	return changed
}

func (m *Machine) setTimer(plane *Plane, index int, lasts int64) {
	if lasts == forever {
		lasts = 0
	}
	if plane.Timer != nil {
		m.Write(m.bases[plane.Timer.id]+index, lasts)
	}
}

func compare(t program.Type, x, y int64) int {
	if t.Kind == program.Fraction {
		return value.Fraction(x).Compare(value.Fraction(y))
	}
	return cmp.Compare(x, y)
}

func (p *Plane) sum(x, y int64) int64 {
	sum, fits := x+y, (x^(x+y))&(y^(x+y)) >= 0
	if y != 0 && p.Type.Kind == program.Fraction {
		var exact value.Fraction
		exact, fits = value.Fraction(x).Add(value.Fraction(y))
		sum = int64(exact)
	}
	if !fits {
		overflow(p.Field.Span)
	}
	return sum
}

// clamp stops v at the ends of a range, where lowest and highest mean that there is no end.
func (p *Plane) clamp(v, low, high int64) int64 {
	if high != highest && compare(p.Type, v, high) > 0 {
		v = high
	}
	if low != lowest && compare(p.Type, v, low) < 0 {
		v = low
	}
	return v
}
