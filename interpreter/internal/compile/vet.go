package compile

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Scrutiny says which of the tests of an action's legality are made.
type Scrutiny uint8

// The degrees of scrutiny.
const (
	InFull    Scrutiny = iota
	ToResolve          // only as much as working out its options needs, before the round's declarations are known
	Again              // the requirements of an action that was legal when it was declared or begun
	OutOfTurn          // all but its cost, for a maneuver that the rules make
)

// A Vetting says how to test an action's legality.
type Vetting struct {
	Scrutiny    Scrutiny
	Refused     *asm.Label // where to go if it isn't legal
	SetsRefusal bool       // set Runtime.Refusal first
	// Option returns the value of the option at a position, or false to take its default.
	Option func(at int) (asm.Operand, bool)

	// refusedForAll, if set, takes the place of Refused when the action would be refused on any target.
	refusedForAll *asm.Label
}

// vetter compiles one Vetting.
type vetter struct {
	Maneuver
	Vetting
	late   bool         // the options have been reached, so a refusal may depend on them
	worked map[int]bool // the steps that have been worked out
}

// Vet compiles the test of the maneuver's legality, given its actor and targets. It returns all the arguments.
func (p Maneuver) Vet(combatants []asm.Operand, how Vetting) []asm.Operand {
	v, args := vetter{Maneuver: p, Vetting: how, worked: map[int]bool{}}, slices.Clone(combatants)
	v.purely(func() {
		v.bind(v.parts.Vars[:len(args)], args)
		v.builtIn(args)
		isFixed := v.m.Cost == nil || v.m.Cost.Op == program.Const
		if isFixed {
			v.affordable(args)
		}
		v.requirements()
		v.late = true
		for at, option := range v.m.Options {
			x, given := v.Option(at)
			if !given {
				x = v.Value(option.Default)
			}
			v.vars[option.Var] = v.Keep(x)
			args = append(args, v.vars[option.Var])
			if v.Scrutiny == InFull || v.Scrutiny == OutOfTurn {
				v.inRange(option)
			}
		}
		if !isFixed {
			v.affordable(args)
		}
		if v.Scrutiny != ToResolve {
			v.requirements()
		}
	})
	return args
}

// A requirement is one thing that a legal action must meet.
type requirement struct {
	decl   program.Decl
	test   func(fails *asm.Label)
	values func() []asm.Operand // compiles the values that the reason quotes
	reason func(r *Runtime, values []int64) string
}

func (v vetter) require(req requirement) {
	if !v.SetsRefusal {
		req.test(v.Refused)
		return
	}
	late := v.late
	v.Block(func(holds *asm.Label) {
		v.When(false, holds, req.test)
		if v.Dead() {
			return
		}
		v.cover(req.decl.Span)
		terse := &runtime.Refusal{By: req.decl.Name, Span: req.decl.Span, Late: late}
		if v.Code.Mode.OpenChoices { // a search tests many actions, and never says why one is refused
			v.Do(func(r *Runtime, _ []int64) { r.Refusal = terse })
			v.Jump(v.Refused)
			return
		}
		v.Do(func(r *Runtime, values []int64) {
			r.Refusal = terse
			if !r.Terse {
				r.Refusal = &runtime.Refusal{By: terse.By, Reason: req.reason(r, values), Span: terse.Span, Late: late}
			}
		}, req.values()...)
		v.Jump(v.Refused)
	})
}

func (v vetter) builtIn(args []asm.Operand) {
	actor := args[0]
	require := func(by, reason string, test func(fails *asm.Label)) {
		v.require(requirement{
			program.Decl{Name: by, Span: v.m.Span}, test, func() []asm.Operand { return args[:1] },
			func(r *Runtime, who []int64) string { return r.Entrants[who[0]].Name + reason },
		})
	}
	inMidStep := v.Scrutiny == Again || v.Scrutiny == OutOfTurn
	if v.SetsRefusal || inMidStep { // a tactic is never followed by the defeated
		require(runtime.RefusedDefeated, " is out of the fight", func(fails *asm.Label) {
			if !inMidStep || v.facts.Simultaneous {
				v.JumpIf(v.Load(grade.At(v.Rules.Defeat, actor)), true, fails)
				return
			}
			for _, defeat := range v.Rules.Defeats { // what this step has done has yet to be judged
				call{v.Builder, defeat, args[:1]}.branch(true, fails)
			}
		})
	}
	for _, target := range args[1:] {
		require(runtime.RefusedSelf, " cannot be both actor and target", func(fails *asm.Label) { v.JumpEqual(actor, target, true, fails) })
	}
	if used, kept := v.FreeUse(args); kept && !inMidStep {
		require(runtime.RefusedRepeat, " has already done that this turn", func(fails *asm.Label) { v.JumpIf(v.Load(used), true, fails) })
	}
}

// affordable tests, in turns, that there are actions left for the maneuver. Even one that costs none needs one.
func (v vetter) affordable(args []asm.Operand) {
	if v.Scrutiny != InFull || v.facts.Simultaneous || v.m.Cost == nil && !v.facts.IdleTurns {
		return
	}
	cost, left := v.Cost(args), v.Load(v.Global(state.Actions))
	v.require(requirement{
		decl:   program.Decl{Name: runtime.RefusedActions, Span: v.m.Span},
		test:   func(fails *asm.Label) { v.JumpLess(left, v.Max(cost, one), true, fails) },
		values: func() []asm.Operand { return []asm.Operand{args[0], cost, left} },
		reason: func(r *Runtime, x []int64) string { return runtime.TooCostly(r.Entrants[x[0]].Name, x[1], x[2]) },
	})
}

// requirements tests, before the options are worked out, the requirements that read none, and afterward the rest.
func (v vetter) requirements() {
	for i, req := range v.m.Requires {
		needs := v.parts.Requirements[i]
		if needs.Options != v.late || v.Dead() {
			continue
		}
		v.workOutFor(needs)
		if v.refusedForAll != nil && !needs.Target {
			v.requireOfAnyTarget(req.Holds, needs.Links)
			continue
		}
		v.require(requirement{
			req.Decl, func(fails *asm.Label) { v.unless(req.Holds, fails) }, func() []asm.Operand { return v.values(req.Reason.Values) },
			func(r *Runtime, values []int64) string { return r.Entrants.Compose(req.Reason, values) },
		})
	}
}

// requireOfAnyTarget tests a condition that only some relations with the actor can make differ from one target to another.
func (v vetter) requireOfAnyTarget(condition *program.Expr, links []analysis.Link) {
	v.Block(func(holds *asm.Label) {
		v.branch(condition, true, holds)
		for _, link := range links {
			v.JumpIf(v.Degree(link.Relation, link.Side, v.vars[v.m.Actor]), true, v.Refused)
		}
		v.Jump(v.refusedForAll)
	})
}

// workOutFor compiles, in order, the steps that a requirement needs and that have not been worked out yet.
func (v vetter) workOutFor(needs analysis.Needs) {
	var missing []int
	for wanted := slices.Clone(needs.Steps); len(wanted) > 0; wanted = wanted[1:] {
		if at := wanted[0]; !v.worked[at] {
			v.worked[at], missing = true, append(missing, at)
			wanted = append(wanted, v.parts.Steps[at].Steps...)
		}
	}
	slices.Sort(missing)
	for _, at := range missing {
		v.workOut(at)
	}
}

func (v vetter) inRange(option *program.Option) {
	x, t := v.vars[option.Var], option.Var.Type
	v.require(requirement{
		decl: option.Decl,
		test: func(fails *asm.Label) { v.unlessWithin(option.Range, t, x, fails) },
		values: func() []asm.Operand {
			low, high := endsOf(option.Range, noMin, noMax, v.Value)
			return []asm.Operand{x, low, high}
		},
		reason: func(_ *Runtime, values []int64) string {
			return fmt.Sprintf("%s must be %s, not %s", option.Name, t.FormatRange(values[1], values[2]), t.Format(values[0]))
		},
	})
}
