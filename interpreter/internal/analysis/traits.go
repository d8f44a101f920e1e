package analysis

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Traits describe some code with all its calls inlined.
type Traits struct {
	Work          int64 // source operations
	Rolls         bool  // it may roll, ask a choice, or call a define that changes the fight
	Writes        bool
	ReadsDeclared bool // it looks at the round's declarations
	Active        bool // it may fail or leave a trace, so it matters whether it is evaluated
}

func (t *Traits) include(part Traits, times int64) {
	t.Work = min(t.Work+part.Work*times, limits.StepWork)
	t.Rolls, t.Writes, t.ReadsDeclared = t.Rolls || part.Rolls, t.Writes || part.Writes, t.ReadsDeclared || part.ReadsDeclared
	t.Active = t.Active || part.Active
}

// statementWork weighs a statement against an operation, since it also leaves a record to undo.
const statementWork = 20

// A Survey finds Traits, taking each loop to run a fixed number of laps.
// Once it has seen every function it doesn't change, and goroutines may share it.
type Survey struct {
	laps      int64
	functions map[*program.Function]Traits
}

func newSurvey(laps int) Survey { return Survey{int64(laps), map[*program.Function]Traits{}} }

// Function returns the traits of a call of f.
func (s Survey) Function(f *program.Function) Traits {
	t, known := s.functions[f]
	if !known {
		t = s.Of(func(v program.Visitor) { v.Function(f) })
		t.Rolls = t.Rolls || f.Changes || f.Kind == program.Choice || slices.ContainsFunc(f.Modifiers, func(m *program.Applied) bool {
			return m.Kind == program.PlusDice || m.Kind == program.MinusDice
		})
		s.functions[f] = t
	}
	return t
}

// Of returns the traits of all that visit walks with the Visitor.
func (s Survey) Of(visit func(program.Visitor)) Traits {
	var t Traits
	visit(program.Visitor{
		OnExpr: func(e *program.Expr) bool {
			t.include(Traits{Work: 1, Rolls: e.Rolls(), ReadsDeclared: e.Op == program.Declared, Active: !isInert(e)}, 1)
			switch e.Op {
			case program.Call:
				t.include(s.Function(e.Function), 1)
				return true
			case program.Any, program.All, program.Sum, program.Least, program.Most, program.Pick:
				t.include(s.Exprs(e.Args...), s.laps)
				return false
			default:
				return true
			}
		},
		OnStmt: func(stmt *program.Stmt) bool {
			makes := stmt.Kind == program.Make // a maneuver that is made is never inlined, and counts its own work
			t.include(Traits{Work: statementWork, Rolls: makes, Writes: makes || stmt.Target != nil}, 1)
			if stmt.Kind == program.For {
				t.include(s.Exprs(stmt.Value), s.laps)
				t.include(s.Block(stmt.Body), s.laps)
			}
			return stmt.Kind != program.For
		},
	})
	return t
}

// Exprs returns the traits of some expressions.
func (s Survey) Exprs(exprs ...*program.Expr) Traits {
	return s.Of(func(v program.Visitor) { v.Exprs(exprs...) })
}

// Block returns the traits of some statements.
func (s Survey) Block(block []*program.Stmt) Traits {
	return s.Of(func(v program.Visitor) { v.Block(block) })
}

// MostUnrolled is the most combatants for whom loops are unrolled.
const MostUnrolled = 8

// Unrollable reports whether some code is small enough to be unrolled for a fight of n, once for each combatant.
func Unrollable(n int, visit func(program.Visitor)) bool { return newSurvey(n).unrollable(visit) }

func (s Survey) unrollable(visit func(program.Visitor)) bool {
	return s.Of(visit).Work*s.laps <= limits.CompileWork
}

// ProgramUnrollable is Unrollable for each part of a program, with some tactics, and for all of it together.
// It also ensures that no step can come near its budget of work, which unrolled code doesn't count.
func ProgramUnrollable(p *program.Program, n int, tactics []*program.Tactic) bool {
	if n > MostUnrolled || unrolledSize(p, n, tactics) > limits.RulesetCode {
		return false
	}
	s := newSurvey(n)
	for _, m := range p.Maneuvers {
		if !s.unrollable(func(v program.Visitor) { v.Maneuver(m) }) {
			return false
		}
	}
	for _, f := range slices.Concat(p.Functions, p.Invariants) {
		if !s.unrollable(func(v program.Visitor) { v.Function(f) }) {
			return false
		}
	}
	return s.unrollable(func(v program.Visitor) {
		v.Play(&p.Play)
		v.Exprs(p.Play.Order...)
		v.Exprs(p.Play.Actions)
		for _, relation := range p.Relations {
			v.Exprs(relation.While...)
		}
		for _, tactic := range tactics {
			v.Tactic(tactic)
		}
	})
}

// unrolledSize counts each function once rather than at each call, since a long procedure inlines no more of them.
func unrolledSize(p *program.Program, n int, tactics []*program.Tactic) int64 {
	s := newSurvey(n)
	for _, f := range p.Functions {
		s.functions[f] = Traits{}
	}
	work := s.Of(func(v program.Visitor) {
		for _, f := range slices.Concat(p.Functions, p.Invariants) {
			v.Function(f)
		}
		for _, m := range p.Maneuvers {
			v.Maneuver(m)
		}
	}).Work
	for _, tactic := range tactics {
		for _, line := range tactic.Lines {
			if line.Maneuver != nil {
				work += int64(n * len(line.Maneuver.Requires))
			}
		}
	}
	return work * int64(n)
}
