package vm

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// NewMachine sets a scene, for code that serves any fight. The fight is Unsettled.
func NewMachine(code *Code, scene program.Scene) (*Machine, error) {
	m, err := newEmptyMachine(code, scene.Entrants)
	if err != nil {
		return nil, err
	}
	m.log.on = false
	var problems dsl.Diagnostics
	attempt := func(step func()) {
		if problem, ok := m.Try(step).(*dsl.Diagnostic); ok {
			problems = append(problems, problem)
		}
	}
	for who := range scene.Entrants {
		attempt(func() { m.fillSheet(who) })
	}
	if problems == nil {
		for _, bond := range scene.Bonds {
			attempt(func() { m.bond(bond) })
		}
	}
	if problems == nil {
		attempt(func() { m.sortSeats(nil) })
	}
	if problems != nil {
		return nil, problems.Err()
	}
	m.cells[cellUnsettled], m.Journal, m.log.on = 1, m.Journal[:0], code.mode.Explain
	return m, nil
}

func newEmptyMachine(code *Code, entrants []program.Entrant) (*Machine, error) {
	r, n := code.rules, len(entrants)
	if n > limits.Combatants {
		return nil, dsl.Errorf(entrants[limits.Combatants].Span, "too many combatants: the limit is %d", limits.Combatants)
	}
	for _, e := range entrants {
		if max(utf8.RuneCountInString(e.ID), utf8.RuneCountInString(e.Name), utf8.RuneCountInString(e.Side)) > limits.Name {
			return nil, dsl.Errorf(e.Span, "the ID, name or side of %.20q is too long: the limit is %d characters", e.ID, limits.Name)
		}
	}
	m := &Machine{Entrants: entrants, rules: r, n: n, bases: r.bases(n)}
	size := m.bases[len(r.Planes)]
	if size > limits.Cells {
		return nil, dsl.Errorf(r.Program.Play.Span, "these rules would keep %d values for %d combatants: the limit is %d", size, n, limits.Cells)
	}
	m.cells = make([]int64, size)
	m.Use(code)
	m.numberSides()
	return m, nil
}

func (m *Machine) numberSides() {
	for who, entrant := range m.Entrants {
		first := slices.IndexFunc(m.Entrants, func(e program.Entrant) bool { return e.Side == entrant.Side })
		m.cells[m.bases[m.rules.side.id]+who] = int64(first)
	}
}

// evaluate gives the value of an expression of the program, which reads vars and cannot roll.
func (m *Machine) evaluate(e *program.Expr, vars []*program.Var, args []int64) int64 {
	if e.Op == program.Const {
		return e.Value
	}
	p := m.stages.others[e]
	if p == nil {
		vars := slices.Clone(vars)
		p = m.cached(e, func() *Proc {
			return m.code.proc(e, context{pure: true}, typesOf(vars...), nil, func(b *builder, args []operand) {
				b.bind(vars, args)
				b.leave(b.value(e))
			})
		})
	}
	return m.call(p, args)
}

func (m *Machine) rangeOf(r program.Range, vars []*program.Var, args []int64) (low, high int64) {
	return endsOf(r, lowest, highest, func(e *program.Expr) int64 { return m.evaluate(e, vars, args) })
}

// Range gives the ends of the range of a cell's field. An open end is the lowest or the highest int64.
func (m *Machine) Range(c Cell) (low, high int64) {
	return m.rangeOf(c.Plane.Field.Range, c.Plane.Field.Owners, c.owners())
}

func (c Cell) owners() []int64 { return []int64{int64(c.Who[0]), int64(c.Who[1])}[:c.Plane.Shape] }

// Label names a cell for a person, as in "ada's ST".
func (m *Machine) Label(c Cell) string {
	f := c.Plane.Field
	if c.Plane.Relation != nil {
		return fmt.Sprintf("%s(%s, %s).%s", c.Plane.Relation.Name, m.Entrants[c.Who[0]].ID, m.Entrants[c.Who[1]].ID, f.Name)
	}
	return m.Entrants[c.Who[0]].Name + "'s " + c.Name()
}

// setWithin sets a field, and refuses a value outside its range.
func (m *Machine) setWithin(c Cell, v int64, span dsl.Span) {
	f := c.Plane.Field
	if low, high := m.Range(c); c.Plane.clamp(v, low, high) != v || high != highest && compare(f.Type, v, high) > 0 {
		fail(span, "the range is set at "+Place(f.Span), "%s must be %s, not %s", m.Label(c), describeRange(f.Type, low, high), f.Type.Format(v))
	}
	m.Set(c, v)
}

// fill gives a cell the last of the settings that is for it, or else its default.
func (m *Machine) fill(c Cell, settings []program.Setting, span dsl.Span) {
	f := c.Plane.Field
	for _, setting := range slices.Backward(settings) {
		if setting.Field == f && (setting.Member == 0 || setting.Member == int64(c.Slot)+1) {
			v := setting.Value.Value
			if setting.Value.Op != program.Const {
				v = m.Value(m.code.Expression(setting.Value))
			}
			if setting.Clamp {
				m.setClamped(c, v)
			} else {
				m.setWithin(c, v, setting.Value.Span)
			}
			return
		}
	}
	if f.Default == nil {
		fail(span, "add a line such as \""+f.Name+": …\"", "%s must be given, since it has no default", m.Label(c))
	}
	v := m.evaluate(f.Default, f.Owners, c.owners())
	if f.Stat {
		m.setWithin(c, v, span)
	} else {
		m.setClamped(c, v)
	}
	word, mask := m.rules.defaultedBit(c)
	m.Set(word, m.Get(word)|mask)
}

// IsDefault reports whether a field has the value that its default gives.
func (m *Machine) IsDefault(c Cell) bool {
	f := c.Plane.Field
	return f.Default != nil && m.Get(c) == m.evaluate(f.Default, f.Owners, c.owners())
}

func (m *Machine) setClamped(c Cell, v int64) {
	low, high := m.Range(c)
	m.Set(c, c.Plane.clamp(v, low, high))
}

// Sheet shows each cell of a combatant's stats and state, each after those that it depends on.
func (m *Machine) Sheet(who int, see func(Cell)) {
	for _, f := range m.rules.Program.Fields {
		plane := m.rules.fields[f]
		for slot := range plane.Width {
			see(Cell{plane, slot, [2]int{who}})
		}
	}
}

func (m *Machine) fillSheet(who int) {
	entrant := m.Entrants[who]
	m.Sheet(who, func(c Cell) { m.fill(c, entrant.Values, entrant.Span) })
}

func (m *Machine) bond(bond program.Bond) {
	c := Cell{Plane: m.rules.relations[bond.Relation], Who: [2]int{bond.First, bond.Second}}
	switch {
	case bond.First == bond.Second:
		fail(bond.Span, "name two combatants", "%s joins two different combatants", bond.Relation.Name)
	case m.Get(c) != 0:
		fail(bond.Span, "remove one of them", "it is given twice that %s", m.Phrase(bond.Relation, bond.First, bond.Second))
	}
	m.Set(c, 1)
	m.count(c.Plane, c.index(m.n), 1)
	for _, plane := range c.Plane.fields {
		m.fill(Cell{Plane: plane, Who: c.Who}, bond.Values, bond.Span)
	}
}
