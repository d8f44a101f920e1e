package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Runtime is a runtime.Env with the Code that runs on it, from which it compiles procedures as they are needed.
// It is its own machine's Host, so it must not be copied once Use has been called.
type Runtime struct {
	runtime.Env
	code  *Code
	procs map[any]*vm.Proc // spares looking in the Code, whose cache takes a lock
}

// Use sets the code that runs the fight, between steps.
func (r *Runtime) Use(code *Code) {
	r.Host, r.code, r.procs, r.Plans = r, code, nil, state.NewPlans()
	r.Pools = &code.Rules.poolTable
	r.Log.Start(&r.State, r.Entrants, code.Mode.Explain)
	r.SetDealer(r.Dealer())
	if code.Mode.Cover && r.Covered == nil {
		r.Covered = map[dsl.Span]bool{}
	}
}

// Code is the code that runs the fight.
func (r *Runtime) Code() *Code { return r.code }

// Rules are the fight's rules.
func (r *Runtime) Rules() *Rules { return r.code.Rules }

// Cached returns the procedure that this fight keeps under a name, calling find the first time.
func (r *Runtime) Cached(name any, find func() *vm.Proc) *vm.Proc {
	p := r.procs[name]
	if p == nil {
		if r.procs == nil {
			r.procs = map[any]*vm.Proc{}
		}
		p = find()
		r.procs[name] = p
	}
	return p
}

// Evaluate returns the value of an expression of the program, which reads vars and cannot roll.
func (r *Runtime) Evaluate(e *program.Expr, vars []*program.Var, args ...int64) int64 {
	if e.Op == program.Const {
		return e.Value
	}
	p := r.procs[e]
	if p == nil {
		vars := slices.Clone(vars) // so that the caller's needn't be on the heap
		p = r.Cached(e, func() *vm.Proc {
			return r.code.proc(e, context{pure: true}, program.TypesOf(vars...), nil, evaluator(e, vars))
		})
	}
	return r.Value(p, args...)
}

// Range returns the ends of what a value can be: those of a bool or an enum, or else of a range that reads vars.
func (r *Runtime) Range(t program.Type, within program.Range, vars []*program.Var, args []int64) (low, high int64) {
	switch t.Kind {
	case program.Bool:
		return 0, 1
	case program.Member:
		return 1, int64(len(t.Enum.Members))
	default:
		evaluate := func(e *program.Expr) int64 { return r.Evaluate(e, vars, args[:len(vars)]...) }
		return endsOf(within, program.NoMin, program.NoMax, evaluate)
	}
}

// endsOf evaluates the ends of a range, or returns low and high for those that are open.
func endsOf[T any](r program.Range, low, high T, evaluate func(*program.Expr) T) (T, T) {
	if r.Min != nil {
		low = evaluate(r.Min)
	}
	if r.Max != nil {
		high = evaluate(r.Max)
	}
	return low, high
}
