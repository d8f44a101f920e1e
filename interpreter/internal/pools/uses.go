// Package pools sorts the results of "roll each" into classes that the rules cannot tell apart, so that exact odds follow
// one pool from each class. Forty six-sided dice fall in 1.2 million sorted ways, but rules that count fives and sixes see 41.
//
// It works in three stages.
//
//  1. An Analysis (walk.go, closure.go) follows a pool forward from its roll, through lets, parameters and results. It finds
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

// A place is the scope of a pool: a function, a maneuver, a rule or a line of a test. A pool leaves it only as a function's result.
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
