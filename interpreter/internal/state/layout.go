package state

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Layout is the planes of one program. It never changes, and goroutines may share it.
type Layout struct {
	Program *program.Program
	// Planes are the globals, then the visible planes, and from Side on the bookkeeping.
	Planes []*Plane

	Fields    map[*program.Field]*Plane
	Relations map[*program.Relation]*Plane
	Memos     map[*program.Function]Memo
	FreeUses  map[*program.Maneuver]*Plane // in turns: whether it has been made on each target in the open turn
	Timed     []*Plane                     // those that have a Timer
	PerTurn   []*Plane                     // those that are cleared as a turn ends

	Side    *Plane // each combatant's side, as the position of its first member
	Defeat  *Plane // what has defeated each, as a position in Defeats counted from 1
	Seated  *Plane // who has each seat in the turn order
	SeatOf  *Plane // the inverse of Seated
	Plan    *Plane // in rounds: what each has declared, as Plans numbers it
	Defeats []*program.Function

	Running map[*program.Rule]*Plane // for each rule that makes maneuvers, whether it is running

	Happened *Plane               // a flag for each place in the rules that a test asks about
	Marks    map[program.Mark]int // each place's slot in Happened

	// defaulted is a bit set for each combatant, of the stats that nobody gave a value, and that so follow their defaults.
	// There is another for each pair, if pairs have stats.
	defaulted [Pair + 1]*Plane
	firstBit  map[*program.Field]int
}

// A Memo keeps the values of a define that is worked out once per round.
type Memo struct{ Known, Value *Plane }

var boolean = program.Type{Kind: program.Bool}

// NewLayout lays out p. The tests that will run on it may need timers and flags that p alone doesn't.
func NewLayout(p *program.Program, tests []*program.Test) *Layout {
	l := &Layout{
		Program:   p,
		Fields:    map[*program.Field]*Plane{},
		Relations: map[*program.Relation]*Plane{},
		firstBit:  map[*program.Field]int{},
		Memos:     map[*program.Function]Memo{},
		FreeUses:  map[*program.Maneuver]*Plane{},
		Running:   map[*program.Rule]*Plane{},
		Marks:     map[program.Mark]int{},
	}
	l.add(&Plane{Name: "fight", Width: GlobalCells})
	l.addVisible()
	l.addBookkeeping()
	l.addTimers(tests)
	l.addMarks(tests)
	return l
}

func (l *Layout) add(p *Plane) *Plane {
	p.ID, p.Width = int32(len(l.Planes)), max(p.Width, 1)
	l.Planes = append(l.Planes, p)
	return p
}

func (l *Layout) addVisible() {
	for _, f := range slices.Concat(l.Program.Fields, l.Program.Shared, l.Program.Pairs) {
		plane := &Plane{Name: f.Name, Shape: Shape(len(f.Owners)), Type: f.Type, Field: f}
		if f.By != nil {
			for _, member := range f.By.Members {
				plane.slotNames = append(plane.slotNames, f.Name+"["+member+"]")
			}
		}
		plane.Width = len(plane.slotNames)
		l.Fields[f] = l.add(plane)
	}
	for _, relation := range l.Program.Relations {
		presence := l.add(&Plane{Name: relation.Name, Shape: Pair, Type: boolean, Relation: relation})
		l.Relations[relation] = presence
		for _, f := range relation.Fields {
			l.Fields[f] = l.add(&Plane{
				Name: relation.Name + "." + f.Name, Shape: Pair, Type: f.Type, Field: f, Relation: relation, Presence: presence,
			})
			presence.Fields = append(presence.Fields, l.Fields[f])
		}
	}
}

func (l *Layout) addBookkeeping() {
	each := func(name string) *Plane { return l.add(&Plane{Name: name, Shape: Each}) }
	// NextFoe relies on Defeat following Side.
	l.Side, l.Defeat, l.Seated, l.SeatOf, l.Plan = each("side"), each("defeat"), each("seated"), each("seat"), each("plan")
	for _, relation := range l.Program.Relations {
		first := each("first of " + relation.Name)
		second := first
		if !relation.Mutual {
			second = each("second of " + relation.Name)
		}
		first.IsDegree, second.IsDegree = true, true
		l.Relations[relation].Degrees = [2]*Plane{first, second}
	}
	l.addDefaulted(Each, l.Program.Fields)
	l.addDefaulted(Pair, l.Program.Pairs)
	for _, f := range l.Program.Functions {
		if f.Kind == program.Defeat {
			l.Defeats = append(l.Defeats, f)
		}
		if f.Once {
			l.addMemo(f)
		}
	}
	for _, rule := range l.Program.Rules {
		if rule.Makes {
			l.Running[rule] = l.add(&Plane{Name: "running " + rule.Name, Type: boolean})
		}
	}
	for _, m := range l.Program.Maneuvers {
		if m.Free && !l.Program.Play.Rounds {
			l.FreeUses[m] = l.add(&Plane{Name: "used " + m.Name, Shape: Shape(min(len(m.Params), 1))})
			l.PerTurn = append(l.PerTurn, l.FreeUses[m])
		}
	}
}

func (l *Layout) addDefaulted(shape Shape, fields []*program.Field) {
	bits := 0
	for _, f := range fields {
		if f.Stat && f.Default != nil {
			l.firstBit[f] = bits
			bits += l.Fields[f].Width
		}
	}
	if bits > 0 {
		l.defaulted[shape] = l.add(&Plane{Name: "defaulted", Shape: shape, Width: (bits + 63) / 64})
	}
}

// addMemo gives f a cell for each set of arguments: its combatants decide the shape, and the rest the slot.
func (l *Layout) addMemo(f *program.Function) {
	shape, width := Global, 1
	for _, param := range f.Params {
		if param.Type.Kind == program.Combatant {
			shape++
			continue
		}
		// A fight refuses to start with too many cells, so the product only has to stay large.
		_, count := MemoKeys(param.Type)
		width = min(width*count, 1<<30)
	}
	l.Memos[f] = Memo{
		Known: l.add(&Plane{Name: "known " + f.Name, Shape: shape, Width: width, Type: boolean}),
		Value: l.add(&Plane{Name: "value " + f.Name, Shape: shape, Width: width, Type: f.Type}),
	}
}

// MemoKeys returns the lowest value by which a Memo can be looked up for an enum, a bool or an int, and how many there are.
func MemoKeys(t program.Type) (first int64, count int) {
	switch t.Kind {
	case program.Member:
		return 1, len(t.Enum.Members)
	case program.Bool:
		return 0, 2
	default:
		return -limits.RoundKey, 2*limits.RoundKey + 1
	}
}

func (l *Layout) addMarks(tests []*program.Test) {
	v := program.Visitor{OnExpr: func(e *program.Expr) bool {
		for _, mark := range e.Marks {
			if _, known := l.Marks[mark]; !known {
				l.Marks[mark] = len(l.Marks)
			}
		}
		return true
	}}
	for _, test := range tests {
		for _, line := range test.Lines {
			v.Exprs(line.Value)
		}
	}
	l.Happened = l.add(&Plane{Name: "happened", Width: len(l.Marks)})
}

// PlaneOf returns the plane that a Read or a Related reads, and nil for any other expression.
func (l *Layout) PlaneOf(e *program.Expr) *Plane {
	switch e.Op {
	case program.Read:
		return l.Fields[e.Field]
	case program.Related:
		return l.Relations[e.Relation]
	default:
		return nil
	}
}

// Bases returns each plane's first address in a fight of n, and lastly the number of cells.
func (l *Layout) Bases(n int) []int {
	bases := make([]int, len(l.Planes)+1)
	for i, plane := range l.Planes {
		bases[i+1] = bases[i] + plane.Size(n)
	}
	return bases
}
