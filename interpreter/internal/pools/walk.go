package pools

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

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
