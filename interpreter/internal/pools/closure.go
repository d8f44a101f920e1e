package pools

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A term restates a value that is worked out after the roll, as an expression that gives the same value at the time of the roll.
type term struct {
	expr       *program.Expr // nil if there is none
	size       int
	readsState bool
	poolReads  int // how often it reads the pool's dice; reading their number doesn't count, since that is known ahead
	mayBePool  bool
	derived    bool // it is a let that depends on the pool, and is yet to be observed
}

// largestTerm bounds a term, which could double in size with each let that is written out in it.
const largestTerm = 500

func (w *walk) local(v *program.Var) *program.Expr {
	return &program.Expr{Op: program.Local, Type: v.Type, Var: v}
}

// close returns the term for an expression, by writing out the variables that are bound after the roll.
func (w *walk) close(e *program.Expr) term {
	// What is evaluated before the roll is dead by then, and to read it again would keep paths apart that could have merged.
	if !w.rolled && e != w.source && !slices.Contains(e.Args, w.source) {
		return term{}
	}
	c := closure{walk: w, loops: map[*program.Var]*program.Var{}}
	c.term.expr = c.copy(e)
	w.work += c.size
	if c.failed || c.readsState && (w.changed || w.inCaller) {
		return term{}
	}
	c.readsState = c.readsState || c.inheritsState
	return c.term
}

// A closure builds one term.
type closure struct {
	*walk
	term
	// loops renames the variables of the aggregates in the term, which may end up inside another use of the same aggregate.
	loops         map[*program.Var]*program.Var
	inheritsState bool // a term within it reads state, as that stood before any change
	failed        bool
}

func (c *closure) copy(e *program.Expr) *program.Expr {
	c.size++
	effects := c.summarizeOp(e)
	switch {
	case e == c.source && !c.inCaller:
		return c.variable(c.pool)
	case c.failed || c.size > largestTerm || effects.changes || effects.rolls || e == c.source:
		c.failed = true
		return e
	case e.Op == program.Local:
		return c.variable(e.Var)
	}
	c.readsState = c.readsState || effects.readsState
	copied := *e
	if e.Var != nil {
		copied.Var = new(*e.Var)
		c.loops[e.Var] = copied.Var
	}
	copied.Args = make([]*program.Expr, len(e.Args))
	for i, arg := range e.Args {
		copied.Args[i] = c.copy(arg)
	}
	if e.Op == program.PoolCount && copied.Args[0].Op == program.Local && copied.Args[0].Var == c.pool {
		c.poolReads--
	}
	return &copied
}

func (c *closure) variable(v *program.Var) *program.Expr {
	t, boundLater := c.terms[v]
	switch {
	case v == c.pool:
		c.poolReads++
	case c.loops[v] != nil:
		v = c.loops[v]
	case boundLater && t.expr != nil:
		c.size, c.poolReads, c.inheritsState = c.size+t.size, c.poolReads+t.poolReads, c.inheritsState || t.readsState
		return t.expr
	case boundLater || c.inCaller:
		c.failed = true
	}
	return c.local(v)
}

// finish drops what is incomplete, and lists the variables that the rest reads, other than the pool and those of its own loops.
func (u *Uses) finish() {
	if u.everyPool {
		u.queries = nil
	}
	if u.unobserved {
		u.observations, u.lets = nil, nil
	}
	bound := map[*program.Var]bool{u.pool: true}
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		if e.Op == program.Local && !bound[e.Var] {
			u.Captured = append(u.Captured, e.Var)
		}
		bound[e.Var] = true
		return true
	}}.Exprs(slices.Concat(u.queries, u.observations, u.lets)...)
}

// A summary says what some code may do that bears on evaluating it early.
type summary struct {
	rolls               bool // or in some other way gives a value that cannot be known ahead
	changes, readsState bool
}

func (s summary) or(t summary) summary {
	return summary{s.rolls || t.rolls, s.changes || t.changes, s.readsState || t.readsState}
}

func (a *Analysis) summarize(e *program.Expr) summary {
	return a.summarizeAll(func(v program.Visitor) { v.Exprs(e) })
}

func (a *Analysis) summarizeAll(visit func(program.Visitor)) (s summary) {
	visit(program.Visitor{
		OnExpr: func(e *program.Expr) bool {
			s = s.or(a.summarizeOp(e))
			return true
		},
		OnStmt: func(stmt *program.Stmt) bool {
			s.changes = s.changes || stmt.Kind != program.Let && stmt.Kind != program.If && stmt.Kind != program.Return
			return true
		},
	})
	return s
}

// summarizeOp is summarize without the operands.
func (a *Analysis) summarizeOp(e *program.Expr) summary {
	if e.Op != program.Call {
		reads := e.Op == program.Read && !e.Field.Stat || e.Op == program.Related || e.Op == program.Declared
		return summary{rolls: e.Rolls() || e.Op == program.Happened, readsState: reads}
	}
	f := e.Function
	s, known := a.summaries[f]
	if !known {
		addsDice := slices.ContainsFunc(f.Modifiers, func(m *program.Applied) bool { return m.Amount.Type.Kind == program.Dice })
		own := summary{rolls: f.Kind == program.Choice || f.Once || addsDice, changes: f.Kind == program.Effect}
		s = own.or(a.summarizeAll(func(v program.Visitor) { v.Function(f) }))
		a.summaries[f] = s
	}
	return s
}
