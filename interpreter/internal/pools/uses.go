// Package pools sorts the results of "roll each" into classes that the rules cannot tell apart, so that exact odds follow
// one pool from each class. Forty six-sided dice fall in 1.2 million sorted ways, but rules that count fives and sixes see 41.
//
// It works in three stages.
//
//  1. An Analysis (uses.go, closure.go) follows a pool forward from its roll, through lets, parameters and results. It finds
//     the queries, which are the aggregates and positions that read the pool, and the observations, which are the largest
//     expressions around them that can be worked out at the time of the roll.
//  2. A dynamic program (classes.go) deals the dice out face by face. Its state is the running answer to each query, and
//     it ends with the probability of each set of answers and one pool that gives them.
//  3. A site (site.go) evaluates the observations on those pools, and merges the classes that agree on all of them.
//
// Queries and observations are compiled like any other expression, and the pool that stands for a class then runs through
// the ordinary code. So nothing here interprets the language. Where a query depends on something that is not known at the
// roll, such as a later roll, every sorted pool is its own class, and past a limit the odds are sampled instead.
//
// Exploding dice have scores of totals, most of which rules treat alike. So such a total is followed as though it were a pool,
// and skips the second stage.
package pools

import (
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Uses are all that the rules can learn from one roll of a pool.
// Their expressions read only the pool, the Captured variables, and the fight as it stands at the roll.
type Uses struct {
	Captured []*program.Var // bound before the roll

	pool         *program.Var
	queries      []*program.Expr // aggregates over the pool, and PoolDie
	observations []*program.Expr
	lets         []*program.Expr // of which only an error is observed, since the value is observed where it is used
	everyPool    bool            // some query is missing, so the dynamic program must keep all pools apart
	unobserved   bool            // some observation is missing, so no classes may be merged
}

// Merges reports whether the rules may treat some totals of a Roll alike.
func (u *Uses) Merges() bool { return !u.unobserved }

// An Analysis finds the Uses of a program's pools, each when it is first asked for. Goroutines may share it.
type Analysis struct {
	program *program.Program
	tests   []*program.Test

	mutex     sync.Mutex
	places    map[*program.Expr]*place
	calls     map[*program.Function][]*program.Expr // of the functions that return a pool
	uses      map[*program.Expr]*Uses
	summaries map[*program.Function]summary
}

// A place is a piece of the program that no pool outlives, except as a function's result.
type place struct {
	function *program.Function // if it is one
	follow   func(*walk) (returnsPool bool)
}

// Analyze returns the Analysis of a program and the tests that will run on it.
func Analyze(p *program.Program, tests []*program.Test) *Analysis {
	return &Analysis{program: p, tests: tests}
}

// Forwards reports whether a call does no more than roll a pool and return it. Such a call is compiled in place,
// so that the pool's uses are those of this one caller, and can read its variables.
func Forwards(call *program.Expr) bool {
	if call.Op != program.Call || call.Type.Kind != program.Pool {
		return false
	}
	f := call.Function
	onlyLets := !slices.ContainsFunc(f.Body, func(s *program.Stmt) bool { return s.Kind != program.Let })
	return f.Kind == program.Define && onlyLets && (f.Result.Op == program.RollEach || Forwards(f.Result))
}

// Of returns the uses of a RollEach, a Roll, or a call that Forwards.
func (a *Analysis) Of(roll *program.Expr) *Uses {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.uses == nil {
		a.index()
	}
	if a.uses[roll] == nil {
		a.uses[roll] = &Uses{pool: &program.Var{Name: "pool", Type: roll.Type}}
		a.follow(a.uses[roll], roll, map[*program.Function]bool{})
		a.uses[roll].finish()
	}
	return a.uses[roll]
}

// index finds the place of each expression that a pool comes out of.
func (a *Analysis) index() {
	a.places, a.calls = map[*program.Expr]*place{}, map[*program.Function][]*program.Expr{}
	a.uses, a.summaries = map[*program.Expr]*Uses{}, map[*program.Function]summary{}
	in := func(f *program.Function, follow func(*walk) bool) program.Visitor {
		at := &place{f, follow}
		return program.Visitor{OnExpr: func(e *program.Expr) bool {
			if e.Op == program.Call && e.Type.Kind == program.Pool {
				a.calls[e.Function] = append(a.calls[e.Function], e)
			}
			if e.Type.Kind == program.Pool || e.Op == program.Roll {
				a.places[e] = at
			}
			return true
		}}
	}
	for _, f := range a.program.Functions {
		in(f, func(w *walk) bool { return w.function(f) }).Function(f)
	}
	for _, m := range a.program.Maneuvers {
		in(nil, func(w *walk) bool { w.maneuver(m); return false }).Maneuver(m)
	}
	for _, t := range a.program.Play.Triggers() {
		rule := []*program.Trigger{t}
		in(nil, func(w *walk) bool { w.triggers(rule); return false }).Triggers(rule)
	}
	for _, test := range a.tests {
		for _, line := range test.Lines {
			if line.Stmt != nil {
				block := []*program.Stmt{line.Stmt}
				in(nil, func(w *walk) bool { return w.block(block) }).Block(block)
			}
		}
	}
}

// follow adds the uses of the pool that source gives: the roll itself, or a call that may return its pool.
func (a *Analysis) follow(u *Uses, source *program.Expr, returnedBy map[*program.Function]bool) {
	at := a.places[source]
	w := &walk{Analysis: a, Uses: u, source: source, terms: map[*program.Var]term{}, inCaller: len(returnedBy) > 0}
	if at == nil {
		w.giveUp()
		return
	}
	if returned := at.follow(w); returned && !returnedBy[at.function] {
		returnedBy[at.function] = true
		for _, call := range a.calls[at.function] {
			a.follow(u, call, returnedBy)
		}
	}
	if !w.rolled {
		w.giveUp()
	}
}

// A walk goes through one place in the order of evaluation, and into each function that is passed the pool.
// Its methods report whether what they walk may yield the pool.
type walk struct {
	*Analysis
	*Uses
	source *program.Expr
	terms  map[*program.Var]term // the variables that are bound after the roll

	inCaller bool // the roll was in a callee, where this place's variables could not be read
	rolled   bool // the source has been passed
	changed  bool // the fight may have changed since
	observed bool // it is inside an observation
	work     int
}

// mostWork bounds a walk, which goes through a function again for each call.
const mostWork = 200_000

func (w *walk) giveUp() { w.everyPool, w.unobserved = true, true }

func (w *walk) maneuver(m *program.Maneuver) {
	w.triggers(m.Before)
	for _, step := range m.Steps {
		switch step.Kind {
		case program.LetStep:
			w.let(step.Var, step.Value)
		case program.ScoreStep:
			w.expr(step.Value)
			w.modifiers(step.Modifiers)
			w.bindUnknown(step.Var)
		case program.OutcomeStep:
			w.expr(step.Value)
			rolled, changed := w.rolled, w.changed
			w.block(step.Body)
			w.triggers(step.Triggers)
			if rolled { // an outcome ends the maneuver, so those below don't see its changes
				w.changed = changed
			}
		}
	}
}

func (w *walk) function(f *program.Function) (pool bool) {
	if f.Kind == program.Choice && w.rolled { // any tactic may read its parameters, even one from an encounter
		w.giveUp()
	}
	pool = w.block(f.Body)
	pool = w.expr(f.Result) || pool
	for _, row := range f.Rows {
		pool = w.expr(row.Result) || pool
	}
	w.modifiers(f.Modifiers)
	w.triggers(f.Triggers)
	return pool
}

func (w *walk) modifiers(modifiers []*program.Applied) {
	for _, m := range modifiers {
		w.expr(m.When)
		w.expr(m.Amount)
	}
}

func (w *walk) triggers(triggers []*program.Trigger) {
	for _, t := range triggers {
		w.expr(t.When)
		w.block(t.Body)
	}
}

func (w *walk) block(block []*program.Stmt) (returnsPool bool) {
	for _, s := range block {
		switch s.Kind {
		case program.Let:
			w.let(s.Var, s.Value)
		case program.Return:
			returnsPool = w.expr(s.Value) || returnsPool
		case program.If, program.For:
			if s.Kind == program.For { // a lap sees the changes of those before it
				w.bindUnknown(s.Var)
				w.changed = w.rolled
			}
			w.expr(s.Value)
			then, otherwise := w.block(s.Body), w.block(s.Else)
			returnsPool = returnsPool || then || otherwise
		default:
			w.statement(s)
		}
	}
	return returnsPool
}

// statement walks one that may change the fight. A plain assignment does so only after its value has been worked out.
func (w *walk) statement(s *program.Stmt) {
	plain := (s.Kind == program.Assign || s.Kind == program.Change) && s.Lasts == nil || s.Kind == program.Do
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		w.changed = w.changed || w.rolled && !plain
		if w.expr(e) {
			w.giveUp()
		}
		return false
	}}.Block([]*program.Stmt{s})
	w.changed = w.rolled
}

func (w *walk) let(v *program.Var, e *program.Expr) {
	t := w.close(e)
	if t.expr != nil && !t.readsState && e.Type.Kind != program.Pool && !w.observed && w.mentionsPool(e) {
		w.lets, w.observed = append(w.lets, t.expr), true
		defer func() { w.observed = false }()
		t.derived = true
	}
	t.mayBePool = w.expr(e)
	if w.rolled {
		w.terms[v] = t
	}
}

// termOf walks an expression, and returns what is known of its value at the roll.
func (w *walk) termOf(e *program.Expr) term {
	t := w.close(e)
	t.mayBePool = w.expr(e)
	return t
}

func (w *walk) bindUnknown(v *program.Var) {
	if w.rolled {
		w.terms[v] = term{}
	}
}

func (w *walk) expr(e *program.Expr) (pool bool) {
	switch {
	case e == nil:
		return false
	case w.work > mostWork:
		w.giveUp()
		return false
	case e == w.source:
		w.rolled = true
		w.unobserved = w.unobserved || e.Op == program.Roll && !w.observed
		return e.Op != program.Roll
	case e.Op == program.Local && !w.terms[e.Var].derived:
		return w.terms[e.Var].mayBePool
	case !w.mentionsPool(e):
		w.changed = w.changed || w.rolled && w.summarize(e).changes
		return false
	}
	if t := w.close(e); t.expr != nil && !t.readsState && e.Type.Kind != program.Pool && !w.observed {
		w.observations, w.observed = append(w.observations, t.expr), true
		defer func() { w.observed = false }()
		w.unobserved = w.unobserved || t.expr.Var == w.pool // it is the total itself
	}
	if e.Op == program.Local {
		w.unobserved = w.unobserved || !w.observed
		return false
	}
	return w.parts(e)
}

// parts walks the operands of an expression that mentions the pool.
func (w *walk) parts(e *program.Expr) (pool bool) {
	switch {
	case e.Op == program.Call:
		return w.call(e)
	case e.Op == program.PoolCount: // the dice decide it
		w.expr(e.Args[0])
		return false
	case e.Op == program.PoolDie:
		if w.expr(e.Args[0]) {
			w.query(e, 0)
		}
		w.expr(e.Args[1])
		return false
	case e.OverPool() != nil:
		if w.expr(e.OverPool()) {
			w.query(e, 2)
		}
		w.bindUnknown(e.Var)
		w.expr(e.Args[0])
		w.expr(e.Args[1])
		return false
	case e.Var != nil:
		w.bindUnknown(e.Var)
		w.changed = w.changed || w.rolled && w.summarize(e).changes
	}
	for _, arg := range e.Args {
		pool = w.expr(arg) || pool
	}
	return pool && e.Type.Kind == program.Pool
}

func (w *walk) call(e *program.Expr) (pool bool) {
	args := make([]term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = w.termOf(arg)
	}
	if slices.ContainsFunc(args, func(t term) bool { return t.mayBePool }) {
		for i, param := range e.Function.Params {
			w.terms[param] = args[i]
		}
		pool = w.function(e.Function)
	}
	w.changed = w.changed || w.rolled && w.summarize(e).changes
	return pool
}

// query records an expression that reads the dice of its argument at a position, which may be the pool.
func (w *walk) query(e *program.Expr, position int) {
	asked := *e
	asked.Args = slices.Clone(e.Args)
	asked.Args[position] = w.local(w.pool)
	t := w.close(&asked)
	switch {
	case t.expr == nil:
		w.everyPool, w.unobserved = true, w.unobserved || !w.observed
		return
	case t.poolReads > 1: // as in count(die == pool[1] for die in pool)
		w.everyPool = true
	default:
		w.queries = append(w.queries, t.expr)
	}
	if !w.observed {
		w.observations = append(w.observations, t.expr)
	}
}

func (w *walk) mentionsPool(e *program.Expr) (found bool) {
	program.Visitor{OnExpr: func(part *program.Expr) bool {
		w.work++
		found = found || part == w.source || part.Op == program.Local && (w.terms[part.Var].mayBePool || w.terms[part.Var].derived)
		return !found
	}}.Exprs(e)
	return found
}
