package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// analysis is what the compiler knows about a whole program before it starts.
type analysis struct {
	functions      surveyor
	requirements   map[*program.Requirement]needs
	stepNeeds      map[*program.Step]needs
	changeRules    traits
	whiles         map[*program.Relation]traits
	maneuvers      map[*program.Maneuver]traits
	vars           map[*program.Maneuver][]*program.Var
	outcomeIndex   map[Outcome]int
	changeRolls    bool                // a change rule may roll, and so may whatever changes state
	wakes          bool                // change rules are tested only when what they read changes
	extraActions   bool                // a turn may have more than one action
	turnTimers     bool                // a duration depends on whose turn it is
	orderVaries    bool                // the turn order reads state
	changeSuspects []*program.Relation // whose while conditions the change rules may break
	forgettable    []memory            // rolled once per round, and read by maneuvers alone
}

// traits describe some code with all its calls written out.
type traits struct {
	work                    int64 // source operations
	rolls, writes, declared bool
}

func (t *traits) include(part traits, times int64) {
	t.work = min(t.work+part.work*times, limits.StepWork)
	t.rolls, t.writes, t.declared = t.rolls || part.rolls, t.writes || part.writes, t.declared || part.declared
}

// statementWork weighs a statement against an operation, since it also leaves a record to undo.
const statementWork = 20

// A surveyor finds traits, taking each loop to run laps times. Once it knows every function it doesn't change.
type surveyor struct {
	laps  int64
	known map[*program.Function]traits
}

func newSurveyor(laps int) surveyor { return surveyor{int64(laps), map[*program.Function]traits{}} }

// fits reports whether some code is small enough to unroll, once for each combatant.
func (s surveyor) fits(visit func(program.Visitor)) bool {
	return s.of(visit).work*s.laps <= limits.CompileWork
}

func (s surveyor) function(f *program.Function) traits {
	t, ok := s.known[f]
	if !ok {
		t = s.of(func(v program.Visitor) { v.Function(f) })
		t.rolls = t.rolls || hasDice(f.Modifiers) || f.Kind == program.Choice
		s.known[f] = t
	}
	return t
}

func hasDice(modifiers []*program.Applied) bool {
	return slices.ContainsFunc(modifiers, func(m *program.Applied) bool {
		return m.Kind == program.PlusDice || m.Kind == program.MinusDice
	})
}

func (s surveyor) of(visit func(program.Visitor)) traits {
	var t traits
	include := t.include
	visit(program.Visitor{
		OnExpr: func(e *program.Expr) bool {
			include(traits{work: 1, rolls: e.Op == program.Roll || e.Op == program.Pick, declared: e.Op == program.Declared}, 1)
			switch e.Op {
			case program.Call:
				include(s.function(e.Function), 1)
			case program.Any, program.All, program.Sum, program.Least, program.Most, program.Pick:
				include(s.exprs(e.Args...), s.laps)
				return false
			}
			return true
		},
		OnStmt: func(stmt *program.Stmt) bool {
			include(traits{work: statementWork, writes: stmt.Target != nil}, 1)
			if stmt.Kind == program.For {
				include(s.exprs(stmt.Value), s.laps)
				include(s.block(stmt.Body), s.laps)
			}
			return stmt.Kind != program.For
		},
	})
	return t
}

func (s surveyor) exprs(exprs ...*program.Expr) traits {
	return s.of(func(v program.Visitor) { v.Exprs(exprs...) })
}

func (s surveyor) block(block []*program.Stmt) traits {
	return s.of(func(v program.Visitor) { v.Block(block) })
}

func (r *Rules) analyze() {
	p := r.Program
	r.functions = newSurveyor(1)
	for _, f := range slices.Concat(p.Functions, p.Invariants) {
		r.functions.function(f)
	}
	r.changeRules = r.functions.of(func(v program.Visitor) { v.Triggers(p.Play.Change) })
	r.changeRolls, r.whiles = r.changeRules.rolls, map[*program.Relation]traits{}
	r.extraActions = len(r.freeUses) > 0
	r.visitStatements(program.Visitor{OnStmt: func(s *program.Stmt) bool {
		r.extraActions = r.extraActions || s.Kind == program.ActAgain
		return true
	}})
	r.reads(func(plane *Plane) {
		r.orderVaries = r.orderVaries || plane.Field == nil || !plane.Field.Stat
	}).Exprs(p.Play.Order...)
	stirs := program.Reach(func(e *program.Expr) {
		if plane := r.planeOf(e); plane != nil {
			plane.stirs = true
		}
	})
	for _, f := range slices.Concat(r.Defeats, p.Invariants) {
		stirs.Function(f)
	}
	r.outcomeIndex = map[Outcome]int{}
	for i, outcome := range r.Outcomes {
		r.outcomeIndex[outcome] = i
	}
	r.requirements, r.stepNeeds = map[*program.Requirement]needs{}, map[*program.Step]needs{}
	r.maneuvers, r.vars = map[*program.Maneuver]traits{}, map[*program.Maneuver][]*program.Var{}
	for _, m := range p.Maneuvers {
		r.vars[m] = varsOf(m)
		r.maneuvers[m] = r.functions.of(func(v program.Visitor) {
			for _, step := range m.Steps {
				v.Step(step)
			}
		})
		r.findNeeds(m)
	}
	r.wakes = len(p.Play.Change) > 0 && r.findWakes()
	r.findWatchers()
	r.findForgettable()
}

// reads gives a Visitor that reports each plane that is read. Ending a relation changes its fields too.
func (r *Rules) reads(see func(*Plane)) program.Visitor {
	return program.Reach(func(e *program.Expr) {
		plane := r.planeOf(e)
		if plane != nil && plane.presence != nil {
			see(plane.presence)
		}
		if plane != nil {
			see(plane)
		}
	})
}

// findWatchers works out which while conditions to test after each kind of change.
func (r *Rules) findWatchers() {
	watch := func(plane *Plane, relation *program.Relation) {
		if last := len(plane.watchers) - 1; last < 0 || plane.watchers[last] != relation {
			plane.watchers = append(plane.watchers, relation)
		}
	}
	for _, relation := range r.Program.Relations {
		r.reads(func(plane *Plane) { watch(plane, relation) }).Exprs(relation.While...)
	}
	followed, written := map[*program.Function]bool{}, map[*Plane]bool{}
	var writes program.Visitor
	writes.OnStmt = func(s *program.Stmt) bool {
		if s.Target != nil && !written[r.planeOf(s.Target)] {
			written[r.planeOf(s.Target)] = true
			r.changeSuspects = append(r.changeSuspects, r.planeOf(s.Target).watchers...)
		}
		if s.Kind == program.Start {
			r.changeSuspects = append(r.changeSuspects, s.Target.Relation)
		}
		if s.Kind == program.Do && !followed[s.Value.Function] {
			followed[s.Value.Function] = true
			writes.Function(s.Value.Function)
		}
		return true
	}
	writes.Triggers(r.Program.Play.Change)
}

func (r *Rules) findForgettable() {
	readByRules := map[*program.Function]bool{}
	program.Reach(func(e *program.Expr) { readByRules[e.Function] = true }).Play(&r.Program.Play)
	for _, f := range r.Program.Functions {
		if f.Once && r.functions.known[f].rolls && !readByRules[f] {
			r.forgettable = append(r.forgettable, r.memories[f])
		}
	}
}
