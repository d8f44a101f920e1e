// Package analysis works out what the compiler needs to know about a whole program before it starts.
//
// A Survey tells how large some code is and whether it rolls, which decides inlining and unrolling. The rest is
// dependency analysis, which lets compiled code test again only what a change can have affected: for each plane, the
// while conditions, change rules, defeats and invariants that read it; and for each requirement, the steps that it reads.
// Narrowing finds the laps of a loop over everyone that can matter.
package analysis

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Facts are the results for one program. They never change, and goroutines may share them.
type Facts struct {
	Survey    Survey // with one lap to each loop
	Maneuvers map[*program.Maneuver]*Maneuver
	Readers   []Readers // for each plane

	// Simultaneous says that a statement's changes wait, to land together with others.
	Simultaneous bool
	// ChangingDefines says that the state may change in the middle of an expression.
	ChangingDefines bool
	// ChangeRules are the traits of all the rules on change. If they roll, so may whatever changes state.
	ChangeRules Traits
	// Incremental says that a change rule's condition need be tested only when something that it reads has changed.
	Incremental bool
	// BrokenByChangeRules are the relations whose while conditions the change rules may break.
	BrokenByChangeRules []*program.Relation

	Turns
	ComparesClocks bool         // some code reads state.Place, to tell which of two durations is longer
	TurnTimers     bool         // some duration depends on whose turn it is
	OrderVaries    bool         // the turn order reads state
	Forgettable    []state.Memo // the once-per-round rolls that only maneuvers read

	conditionsRemember bool // a condition may fix the value of a define that is once per round
	layout             *state.Layout
}

// Readers are what must be tested again when a plane changes.
type Readers struct {
	Whiles  []*program.Relation
	Rules   []RuleReader
	Verdict bool // a defeat or an invariant
}

// A RuleReader is a change rule whose condition reads a plane.
type RuleReader struct {
	*program.Trigger
	OwnCell bool // it reads only the cell of the combatant that it is run for
}

// Analyze finds the facts about a program that has been laid out.
func Analyze(l *state.Layout) *Facts {
	p := l.Program
	f := &Facts{
		Survey: newSurvey(1), Maneuvers: map[*program.Maneuver]*Maneuver{}, Readers: make([]Readers, len(l.Planes)),
		Simultaneous: p.Play.Rounds, Turns: analyzeTurns(p), layout: l,
	}
	for _, function := range slices.Concat(p.Functions, p.Invariants) {
		traits := f.Survey.Function(function)
		f.conditionsRemember = f.conditionsRemember || function.Once && !traits.Rolls
		f.ChangingDefines = f.ChangingDefines || function.Changes
	}
	for _, m := range p.Maneuvers {
		f.Maneuvers[m] = f.analyzeManeuver(m)
	}
	f.ChangeRules = f.Survey.Of(func(v program.Visitor) { v.Triggers(p.Play.Change) })
	f.ComparesClocks = l.ComparesClocks()
	f.TurnTimers = slices.ContainsFunc(l.Timed, func(plane *state.Plane) bool { return plane.Clocks[program.TurnEnds] != state.NoClock })
	f.reads(func(plane *state.Plane) {
		f.OrderVaries = f.OrderVaries || plane.Field == nil || !plane.Field.Stat
	}).Exprs(p.Play.Order...)
	verdict := f.reads(func(plane *state.Plane) { f.Readers[plane.ID].Verdict = true })
	for _, function := range slices.Concat(l.Defeats, p.Invariants) {
		verdict.Function(function)
	}
	f.findWhileReaders()
	f.Incremental = len(p.Play.Change) > 0 && !f.Simultaneous && f.findRuleReaders()
	f.findForgettable()
	return f
}

// reads returns a Visitor that reports each plane that is read. Ending a relation changes its fields too,
// so to read a field is to read the relation.
func (f *Facts) reads(see func(*state.Plane)) program.Visitor {
	return program.Reach(func(e *program.Expr) {
		plane := f.layout.PlaneOf(e)
		if plane != nil && plane.Presence != nil {
			see(plane.Presence)
		}
		if plane != nil {
			see(plane)
		}
	})
}

func (f *Facts) findWhileReaders() {
	p := f.layout.Program
	for _, relation := range p.Relations {
		f.reads(func(plane *state.Plane) {
			whiles := &f.Readers[plane.ID].Whiles
			if last := len(*whiles) - 1; last < 0 || (*whiles)[last] != relation {
				*whiles = append(*whiles, relation)
			}
		}).Exprs(relation.While...)
	}
	written := map[*state.Plane]bool{}
	program.Changes(func(s *program.Stmt) {
		if plane := f.layout.PlaneOf(s.Target); !written[plane] {
			written[plane] = true
			f.BrokenByChangeRules = append(f.BrokenByChangeRules, f.Readers[plane.ID].Whiles...)
		}
		if s.Kind == program.Start {
			f.BrokenByChangeRules = append(f.BrokenByChangeRules, s.Target.Relation)
		}
	}).Triggers(p.Play.Change)
}

// WhileClosure returns, in file order, those of some relations that have a while condition,
// with all the relations whose conditions could fail because one of those ended.
func (f *Facts) WhileClosure(relations []*program.Relation) []*program.Relation {
	reached := map[*program.Relation]bool{}
	var reach func(relations []*program.Relation)
	reach = func(relations []*program.Relation) {
		for _, relation := range relations {
			if len(relation.While) > 0 && !reached[relation] {
				reached[relation] = true
				reach(f.Readers[f.layout.Relations[relation].ID].Whiles)
			}
		}
	}
	reach(relations)
	return slices.DeleteFunc(slices.Clone(f.layout.Program.Relations), func(r *program.Relation) bool { return !reached[r] })
}

// findRuleReaders reports false if some change rule's condition can come to hold though no plane that it reads has changed.
func (f *Facts) findRuleReaders() bool {
	type call struct {
		*program.Function
		own bool
	}
	for _, t := range f.layout.Program.Play.Change {
		if t.When == nil || f.Survey.Exprs(t.When).Rolls {
			return false
		}
		followed, readsMemo := map[call]bool{}, false
		// who is the variable that holds the rule's own combatant, in the function being visited.
		var visitor func(who *program.Var) program.Visitor
		visitor = func(who *program.Var) program.Visitor {
			return program.Visitor{OnExpr: func(e *program.Expr) bool {
				own := len(e.Args) > 0 && e.Args[0].Op == program.Local && e.Args[0].Var == who
				if plane := f.layout.PlaneOf(e); plane != nil {
					f.addRuleReader(plane, t, own && plane.Shape == state.Each)
				}
				if e.Op == program.Call && !followed[call{e.Function, own}] {
					followed[call{e.Function, own}], readsMemo = true, readsMemo || e.Function.Once
					var param *program.Var
					if own {
						param = e.Function.Params[0]
					}
					visitor(param).Function(e.Function)
				}
				return true
			}}
		}
		visitor(t.Who).Exprs(t.When)
		if readsMemo {
			return false
		}
	}
	return true
}

func (f *Facts) addRuleReader(plane *state.Plane, t *program.Trigger, ownCell bool) {
	if plane.Presence != nil {
		f.addRuleReader(plane.Presence, t, false)
	}
	rules := &f.Readers[plane.ID].Rules
	if last := len(*rules) - 1; last >= 0 && (*rules)[last].Trigger == t {
		(*rules)[last].OwnCell = (*rules)[last].OwnCell && ownCell
	} else {
		*rules = append(*rules, RuleReader{t, ownCell})
	}
}

func (f *Facts) findForgettable() {
	p, readByRules := f.layout.Program, map[*program.Function]bool{}
	program.Reach(func(e *program.Expr) { readByRules[e.Function] = true }).Play(&p.Play)
	for _, function := range p.Functions {
		if function.Once && f.Survey.Function(function).Rolls && !readByRules[function] {
			f.Forgettable = append(f.Forgettable, f.layout.Memos[function])
		}
	}
}

// Mutable finds the visible planes, degrees and free uses that can change in a fight in which only some maneuvers are made.
// The rest are constants, so the rules that such a fight never uses cost it nothing.
func Mutable(s *state.State, maneuvers []*program.Maneuver, effects bool) map[*state.Plane]bool {
	l, mutable := s.Layout, map[*state.Plane]bool{}
	add := func(plane *state.Plane) {
		for _, p := range slices.Concat([]*state.Plane{plane}, plane.Fields, plane.Degrees[:]) {
			mutable[p] = true
		}
	}
	inUse := func(p *state.Plane) bool {
		return slices.ContainsFunc(s.CellsOf(p), func(v int64) bool { return v != 0 })
	}
	for _, plane := range l.Planes {
		mayEnd := plane.Relation != nil && plane.Field == nil && len(plane.Relation.While) > 0 && inUse(plane)
		if mayEnd || plane.Timer != nil && inUse(plane.Timer) {
			add(plane)
		}
	}
	for m, plane := range l.FreeUses {
		mutable[plane] = inUse(plane) || slices.Contains(maneuvers, m)
	}
	reachable := program.Program{Play: l.Program.Play, Maneuvers: maneuvers}
	if effects {
		reachable.Functions = l.Program.Functions
	}
	program.Changes(func(s *program.Stmt) { add(l.PlaneOf(s.Target)) }).Program(&reachable)
	return mutable
}
