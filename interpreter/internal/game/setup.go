package game

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// New sets a scene, for code that serves any fight. The fight is Unsettled.
func New(code *compile.Code, scene program.Scene) (*Fight, error) {
	f, err := newEmpty(code, scene.Entrants)
	if err != nil {
		return nil, err
	}
	var problems dsl.Diagnostics
	attempt := func(step func()) {
		if problem, ok := f.Try(step).(*dsl.Diagnostic); ok {
			problems = append(problems, problem)
		}
	}
	for who := range scene.Entrants {
		attempt(func() { f.Editor().fillSheet(who) })
	}
	attempt(func() { f.State.Shared(func(c state.Cell) { f.Editor().fill(c, scene.Shared, c.Plane.Field.Span) }) })
	if problems == nil {
		attempt(func() { f.Editor().fillPairs(scene.Pairs) })
		for _, bond := range scene.Bonds {
			attempt(func() { f.Editor().start(bond) })
		}
	}
	if problems == nil {
		attempt(func() { schedule.SortSeats(&f.Runtime) })
	}
	if problems != nil {
		return nil, problems.Err()
	}
	f.finishSetup()
	return f, nil
}

// newEmpty returns a fight whose cells are all 0 but for the sides. Nothing is logged until finishSetup.
func newEmpty(code *compile.Code, entrants []program.Entrant) (*Fight, error) {
	layout, n := code.Rules.Layout, len(entrants)
	if n > limits.Combatants {
		return nil, dsl.Errorf(entrants[limits.Combatants].Span, "too many combatants: the limit is %d", limits.Combatants)
	}
	for _, e := range entrants {
		if max(utf8.RuneCountInString(e.ID), utf8.RuneCountInString(e.Name), utf8.RuneCountInString(e.Side)) > limits.Name {
			return nil, dsl.Errorf(e.Span, "the ID, name or side of %.20q is too long: the limit is %d characters", e.ID, limits.Name)
		}
	}
	bases := layout.Bases(n)
	size := bases[len(layout.Planes)]
	if size > limits.Cells {
		const message = "these rules would keep %d values for %d combatants: the limit is %d"
		return nil, dsl.Errorf(layout.Program.Play.Span, message, size, n, limits.Cells)
	}
	f := &Fight{}
	f.Entrants, f.State = entrants, state.State{Layout: layout, N: n, Bases: bases, Cells: make([]int64, size)}
	f.Use(code)
	f.Log.Start(&f.State, entrants, false)
	for who, entrant := range entrants {
		first := slices.IndexFunc(entrants, func(e program.Entrant) bool { return e.Side == entrant.Side })
		f.State.SetOf(layout.Side, who, int64(first))
	}
	return f, nil
}

func (f *Fight) finishSetup() {
	f.State.Cells[state.Unsettled], f.State.Journal = 1, nil
	f.Use(f.Code())
}

// An Editor reads and changes a fight's stats, state and relations from outside the rules, between steps, in code that isn't
// specialized. Each change leaves the fight Unsettled.
type Editor struct {
	fight *Fight
	*state.State
}

// Editor returns the fight's Editor.
func (f *Fight) Editor() Editor { return Editor{f, &f.State} }

// Range returns the ends of the range of a cell's field, with program.NoMin or NoMax for an open end.
func (e Editor) Range(c state.Cell) (low, high int64) {
	return e.fight.Range(c.Plane.Type, c.Plane.Field.Range, c.Plane.Field.Owners, c.Owners())
}

// Label names a cell for a person, as in "ada's ST".
func (e Editor) Label(c state.Cell) string {
	entrants := e.fight.Entrants
	switch {
	case c.Plane.Shape == state.Global:
		return c.Name()
	case c.Plane.Relation != nil:
		return fmt.Sprintf("%s(%s, %s).%s", c.Plane.Relation.Name, entrants[c.Who[0]].ID, entrants[c.Who[1]].ID, c.Plane.Field.Name)
	case c.Plane.Shape == state.Pair:
		return fmt.Sprintf("%s(%s, %s)", c.Name(), entrants[c.Who[0]].ID, entrants[c.Who[1]].ID)
	}
	return entrants[c.Who[0]].Name + "'s " + c.Name()
}

// IsDefault reports whether a field has the value that its default gives.
func (e Editor) IsDefault(c state.Cell) bool {
	return c.Plane.Field.Default != nil && e.Get(c) == e.defaultOf(c)
}

func (e Editor) defaultOf(c state.Cell) int64 {
	return e.fight.Evaluate(c.Plane.Field.Default, c.Plane.Field.Owners, c.Owners()...)
}

// setWithin sets a field, and refuses a value outside its range.
func (e Editor) setWithin(c state.Cell, v int64, span dsl.Span) {
	f := c.Plane.Field
	if f.Range != (program.Range{}) {
		low, high := e.Range(c)
		if f.Type.Clamp(v, low, high) != v || high != program.NoMax && f.Type.Compare(v, high) > 0 {
			fault.Fail(span, "the range is set at "+f.Span.Place(),
				"%s must be %s, not %s", e.Label(c), f.Type.FormatRange(low, high), f.Type.Format(v))
		}
	}
	e.Set(c, v)
}

func (e Editor) setClamped(c state.Cell, v int64) {
	if f := c.Plane.Field; f.Range != (program.Range{}) {
		low, high := e.Range(c)
		v = f.Type.Clamp(v, low, high)
	}
	e.Set(c, v)
}

// fill gives a cell the last of the settings that is for it, or else its default.
func (e Editor) fill(c state.Cell, settings []program.Setting, span dsl.Span) {
	f := c.Plane.Field
	for _, setting := range slices.Backward(settings) {
		if setting.Field != f || setting.Member != 0 && setting.Member != int64(c.Slot)+1 {
			continue
		}
		v := setting.Value.Value
		if setting.Value.Op != program.Const {
			v = e.fight.Value(e.fight.Code().Expression(setting.Value))
		}
		if setting.Clamp {
			e.setClamped(c, v)
		} else {
			e.setWithin(c, v, setting.Value.Span)
		}
		return
	}
	switch {
	case f.Default == nil:
		fault.Fail(span, "add a line such as \""+f.Name+": …\"", "%s must be given, since it has no default", e.Label(c))
	case f.Stat:
		e.setWithin(c, e.defaultOf(c), span)
	default:
		e.setClamped(c, e.defaultOf(c))
	}
	e.SetFollowsDefault(c, true)
}

func (e Editor) fillSheet(who int) {
	entrant := e.fight.Entrants[who]
	e.Sheet(who, func(c state.Cell) { e.fill(c, entrant.Values, entrant.Span) })
}

func (e Editor) fillPairs(given []program.PairSetting) {
	e.Pairs(e.followDefault)
	for _, pair := range given {
		c := state.Cell{Plane: e.Layout.Fields[pair.Field], Who: pair.Who}
		e.fill(c, []program.Setting{pair.Setting}, pair.Value.Span)
		e.SetFollowsDefault(c, false)
	}
}

func (e Editor) followDefault(c state.Cell) { e.fill(c, nil, c.Plane.Field.Span) }

func (e Editor) cellOf(bond program.Bond) state.Cell {
	return state.Cell{Plane: e.Layout.Relations[bond.Relation], Who: [2]int{bond.First, bond.Second}}
}

// start begins a relation that doesn't exist yet.
func (e Editor) start(bond program.Bond) {
	c := e.cellOf(bond)
	switch {
	case bond.First == bond.Second:
		fault.Fail(bond.Span, "name two combatants", "%s joins two different combatants", bond.Relation.Name)
	case e.Get(c) != 0:
		fault.Fail(bond.Span, "remove one of them", "it is given twice that %s", e.fight.Entrants.Phrase(bond.Relation, bond.First, bond.Second))
	}
	e.SetRelated(c, true)
	for _, plane := range c.Plane.Fields {
		e.fill(c.In(plane), bond.Values, bond.Span)
	}
}
