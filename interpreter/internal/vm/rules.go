// Package vm compiles a typed program to a register machine, and runs it.
//
// Rules lay out a program's state. Code is those rules compiled in one Mode, a procedure at a time as each is
// first needed. A Machine is one fight. Files named compile_* build code; the rest run it.
package vm

import (
	"sync"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Rules are a program with its state laid out. They are safe for concurrent use.
type Rules struct {
	Program  *program.Program
	Planes   []*Plane
	Defeats  []*program.Function
	Outcomes []Outcome

	fields    map[*program.Field]*Plane
	relations map[*program.Relation]*Plane
	memories  map[*program.Function]memory
	freeUses  map[*program.Maneuver]*Plane
	timed     []*Plane
	turnBound []*Plane // cleared as a turn ends
	// Bookkeeping for each combatant: his side's number, his defeat's number, who has his seat in the turn
	// order, which seat he has, and what he has declared.
	side, fallen, seat, rank, plan *Plane
	// defaulted is a bit set for each combatant, of the stats that nobody gave a value, and that so follow their defaults.
	// firstBit is where each stat's bits start.
	defaulted *Plane
	firstBit  map[*program.Field]int
	// happened has a flag for each place that a test asks about.
	happened *Plane
	watched  map[program.Mark]int

	analysis
	codes  sync.Map // a mode and a size to *Code
	tables sync.Map // value.Dice to their table of totals
}

// An Outcome is one way for a maneuver to end.
type Outcome struct {
	Maneuver *program.Maneuver
	Step     *program.Step
}

// A memory keeps the values of a define that holds once per round.
type memory struct{ known, value *Plane }

// NewRules lays out p. The tests that will run on it may need timers and flags that p alone doesn't.
func NewRules(p *program.Program, tests []*program.Test) *Rules {
	r := &Rules{
		Program:   p,
		fields:    map[*program.Field]*Plane{},
		relations: map[*program.Relation]*Plane{},
		memories:  map[*program.Function]memory{},
		freeUses:  map[*program.Maneuver]*Plane{},
		firstBit:  map[*program.Field]int{},
		watched:   map[program.Mark]int{},
	}
	r.add(&Plane{Name: "fight", Width: globalCells})
	r.addSheets()
	r.addBookkeeping()
	r.addTimers(tests)
	r.addTestFlags(tests)
	r.analyze()
	return r
}

func (r *Rules) add(p *Plane) *Plane {
	p.id, p.Width = int32(len(r.Planes)), max(p.Width, 1)
	r.Planes = append(r.Planes, p)
	return p
}

func (r *Rules) addSheets() {
	for _, f := range r.Program.Fields {
		r.fields[f] = r.add(&Plane{Name: f.Name, Shape: Each, Width: variety(program.Type{Kind: program.Member, Enum: f.By}), Type: f.Type, Field: f})
		if f.By != nil {
			for _, member := range f.By.Members {
				r.fields[f].slotNames = append(r.fields[f].slotNames, f.Name+"["+member+"]")
			}
		}
	}
	for _, relation := range r.Program.Relations {
		presence := r.add(&Plane{Name: relation.Name, Shape: Pair, Type: program.Type{Kind: program.Bool}, Relation: relation})
		r.relations[relation] = presence
		for _, f := range relation.Fields {
			r.fields[f] = r.add(&Plane{
				Name: relation.Name + "." + f.Name, Shape: Pair, Type: f.Type, Field: f, Relation: relation, presence: presence,
			})
			presence.fields = append(presence.fields, r.fields[f])
		}
	}
}

// variety is how many values a bool or an enum has, or an int that a define remembers, and 1 for anything else.
func variety(t program.Type) int {
	switch {
	case t.Enum != nil:
		return len(t.Enum.Members)
	case t.Kind == program.Bool:
		return 2
	case t.Kind == program.Int:
		return 2*limits.RoundKey + 1
	}
	return 1
}

func (r *Rules) addBookkeeping() {
	each := func(name string) *Plane { return r.add(&Plane{Name: name, Shape: Each}) }
	r.side, r.fallen, r.seat, r.rank, r.plan = each("side"), each("fallen"), each("seat"), each("rank"), each("plan")
	for _, relation := range r.Program.Relations {
		counts := &r.relations[relation].counts
		counts[0] = each("first of " + relation.Name)
		if counts[1] = counts[0]; !relation.Mutual {
			counts[1] = each("second of " + relation.Name)
		}
		counts[0].counted, counts[1].counted = true, true
	}
	bits := 0
	for _, f := range r.Program.Fields {
		if f.Stat && f.Default != nil {
			r.firstBit[f] = bits
			bits += r.fields[f].Width
		}
	}
	r.defaulted = r.add(&Plane{Name: "defaulted", Shape: Each, Width: (bits + bitsPerCell - 1) / bitsPerCell})
	for _, f := range r.Program.Functions {
		if f.Kind == program.Defeat {
			r.Defeats = append(r.Defeats, f)
		}
		if f.Once {
			r.memories[f] = r.addMemory(f)
		}
	}
	for _, m := range r.Program.Maneuvers {
		if m.Free && !r.Program.Play.Rounds {
			r.freeUses[m] = r.add(&Plane{Name: "used " + m.Name, Shape: Shape(min(len(m.Params), 1))})
			r.turnBound = append(r.turnBound, r.freeUses[m])
		}
		for _, step := range m.Steps {
			if step.Kind == program.OutcomeStep {
				r.Outcomes = append(r.Outcomes, Outcome{m, step})
			}
		}
	}
}

func (r *Rules) addMemory(f *program.Function) memory {
	shape, width := Global, 1
	for _, param := range f.Params {
		if param.Type.Kind == program.Combatant {
			shape++
		}
		// A fight refuses to start with too many cells, so the product only has to stay large.
		width = min(width*variety(param.Type), 1<<30)
	}
	return memory{
		known: r.add(&Plane{Name: "known " + f.Name, Shape: shape, Width: width, Type: program.Type{Kind: program.Bool}}),
		value: r.add(&Plane{Name: "value " + f.Name, Shape: shape, Width: width, Type: f.Type}),
	}
}

func (r *Rules) addTestFlags(tests []*program.Test) {
	watch := program.Visitor{OnExpr: func(e *program.Expr) bool {
		for _, mark := range e.Marks {
			if _, ok := r.watched[mark]; !ok {
				r.watched[mark] = len(r.watched)
			}
		}
		return true
	}}
	for _, test := range tests {
		for _, line := range test.Lines {
			watch.Exprs(line.Value)
		}
	}
	r.happened = r.add(&Plane{Name: "happened", Width: len(r.watched)})
}

// FieldPlane is where a stat, a state or a relation's field is kept.
func (r *Rules) FieldPlane(f *program.Field) *Plane { return r.fields[f] }

// RelationPlane is where it is kept whether a relation exists.
func (r *Rules) RelationPlane(relation *program.Relation) *Plane { return r.relations[relation] }

// planeOf is what a Read or a Related reads, and nil for any other expression.
func (r *Rules) planeOf(e *program.Expr) *Plane {
	switch e.Op {
	case program.Read:
		return r.fields[e.Field]
	case program.Related:
		return r.relations[e.Relation]
	}
	return nil
}

// visitStatements shows v every statement that the program can run.
func (r *Rules) visitStatements(v program.Visitor) {
	for _, f := range r.Program.Functions {
		if f.Kind == program.Effect {
			v.Function(f)
		}
	}
	for _, m := range r.Program.Maneuvers {
		v.Maneuver(m)
	}
	v.Play(&r.Program.Play)
}

// ChangeRolls reports whether settling a change may take a roll or a choice.
func (r *Rules) ChangeRolls() bool { return r.changeRolls }
