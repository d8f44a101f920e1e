package compile

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Builder compiles one procedure. It handles expressions and statements itself. Each larger construct,
// such as a score or a change to the state, has a small type of its own that wraps a Builder.
type Builder struct {
	grade.Builder
	Code  *Code
	Rules *Rules
	facts *analysis.Facts
	context
	vars     map[*program.Var]asm.Operand
	lazies   map[*program.Var]lazy
	purpose  string   // what a roll here would be for
	within   string   // the function being compiled
	returns  *returns // set inside a define
	spoiling spoiling // set inside a rule
}

// A context is what a callee's code depends on about its call site. A procedure is compiled once for each.
type context struct {
	pure          bool // in a condition: no dice, and no explanation
	explainAnyway bool // explain a pure expression, as a breakdown of a score does
	settling      bool // in a change rule, whose changes don't trigger it again
	outOfTurn     bool // in a maneuver that the rules make, which cannot change the open turn's actions
}

var (
	combatant = program.Type{Kind: program.Combatant}
	nobody    = asm.Const(program.Nobody)
	zero, one = asm.Const(0), asm.Const(1)
)

func (c *Code) newBuilder(a *asm.Builder, within context) *Builder {
	return &Builder{
		Builder: grade.Builder{Builder: a, Grade: c.Grade}, Code: c, Rules: c.Rules, facts: c.Rules.Facts,
		context: within, vars: map[*program.Var]asm.Operand{}, lazies: map[*program.Var]lazy{},
	}
}

func (b *Builder) bind(vars []*program.Var, args []asm.Operand) {
	for i, v := range vars {
		b.vars[v] = args[i]
	}
}

// inOwnScope compiles body with variables of its own, since it may inline a declaration whose compiling is already under way.
func (b *Builder) inOwnScope(within context, body func()) {
	defer with(&b.returns, nil)()
	vars, outer := b.vars, b.context
	b.vars, b.context = map[*program.Var]asm.Operand{}, within
	body()
	b.vars, b.context = vars, outer
}

// purely compiles body as a condition, which neither rolls nor is explained.
func (b *Builder) purely(body func()) {
	outer := b.context
	b.context = context{pure: true}
	body()
	b.context = outer
}

// with sets a variable until the function that it returns is called.
func with[T any](variable *T, v T) (restore func()) {
	outer := *variable
	*variable = v
	return func() { *variable = outer }
}

// Native emits a call of a Go function.
func (b *Builder) Native(within asm.Interval, f func(r *Runtime, args []int64) int64, args ...asm.Operand) asm.Operand {
	return b.Builder.Native(within, func(m *vm.Machine, args []int64) int64 { return f(m.Host.(*Runtime), args) }, args...)
}

// Do emits a call of a Go function that has no result.
func (b *Builder) Do(f func(r *Runtime, args []int64), args ...asm.Operand) {
	b.Scope(func() {
		b.Builder.Native(asm.Anything, func(m *vm.Machine, args []int64) int64 { f(m.Host.(*Runtime), args); return 0 }, args...)
	})
}

// Assert emits a call of a Go function that aborts, unless test jumps.
func (b *Builder) Assert(test func(fine *asm.Label), abort func(r *Runtime, args []int64), args ...asm.Operand) {
	b.Builder.Assert(test, func(m *vm.Machine, args []int64) { abort(m.Host.(*Runtime), args) }, args...)
}

// Note emits a call of a Go function that records an event. Code that doesn't explain leaves it out.
func (b *Builder) Note(f func(r *Runtime, args []int64), args ...asm.Operand) {
	if b.Code.Mode.Explain && (!b.pure || b.explainAnyway) {
		b.Do(f, args...)
	}
}

// noteClose closes the innermost event.
func (b *Builder) noteClose() { b.Note(func(r *Runtime, _ []int64) { r.Log.Close() }) }

// cover records that a part of the rules took effect.
func (b *Builder) cover(span dsl.Span) {
	if b.Code.Mode.Cover {
		b.Do(func(r *Runtime, _ []int64) { r.Covered[span] = true })
	}
}

// A call is inlined if it is smaller than inlineWork source operations. In unrolled code most of it folds away,
// so more is worth trying, until the procedure has grown long.
const (
	inlineWork         = 60
	inlineUnrolledWork = 1500
	longProc           = 5000
)

// forks reports whether the enumerator must make a call itself, so that it can remember all that the call can do.
func (b *Builder) forks(t analysis.Traits) bool {
	return b.Code.Mode.Use == Enumerating && !b.pure && (t.Rolls || t.Writes && b.facts.ChangeRules.Rolls)
}

func (b *Builder) inlines(t analysis.Traits) bool {
	switch {
	case b.forks(t):
		return false
	case b.Code.Unrolled() && b.Len() < longProc:
		return t.Work <= inlineUnrolledWork
	}
	return t.Work <= inlineWork
}

// A Subroutine is code that may be inlined or called.
type Subroutine struct {
	Name   any // as for Code.Proc
	Traits analysis.Traits
	Params []*program.Var
	Result program.Type
	Body   func(b *Builder, args []asm.Operand) asm.Operand
}

// Invoke compiles a subroutine in place, or a call of it.
func (b *Builder) Invoke(s Subroutine, args ...asm.Operand) asm.Operand {
	if b.Dead() {
		return zero
	}
	if b.inlines(s.Traits) {
		return s.Body(b, args)
	}
	types, op := program.TypesOf(s.Params...), vm.CallProc
	callee := b.Code.proc(s.Name, b.context, types, args, func(b *Builder, args []asm.Operand) { b.Return(s.Body(b, args)) })
	if b.forks(s.Traits) {
		op = vm.Fork
	}
	// Constants that the callee has compiled in needn't be passed, if no argument after them is.
	for len(args) > 0 && args[len(args)-1].IsConst() && b.Code.SpecializesOn(types[len(args)-1]) {
		args = args[:len(args)-1]
	}
	return b.Call(op, callee, args, b.Code.BoundsOfType(s.Result))
}

// Routine is Invoke for a subroutine with no parameters and no result.
func (b *Builder) Routine(name any, t analysis.Traits, body func(*Builder)) {
	b.Invoke(Subroutine{Name: name, Traits: t, Body: func(b *Builder, _ []asm.Operand) asm.Operand {
		body(b)
		return zero
	}})
}
