package compile

import (
	"cmp"

	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A call compiles a use of a threshold, a define, a table, a score, a choice or an effect.
type call struct {
	*Builder
	f    *program.Function
	args []asm.Operand
}

// Effect compiles a call of an effect.
func (b *Builder) Effect(f *program.Function, args []asm.Operand) { call{b, f, args}.value() }

func (c call) traits() analysis.Traits {
	t := c.facts.Survey.Function(c.f)
	// A choice that nobody is asked about is no cause for the enumerator to stop.
	if c.f.Kind == program.Choice && !c.Code.Mode.EveryChoice && !c.Code.Mode.OpenChoices {
		t.Rolls = c.facts.Survey.Exprs(c.f.Result).Rolls
	}
	return t
}

func (c call) value() asm.Operand {
	if c.f.Once {
		return c.memoized()
	}
	return c.invoke()
}

func (c call) invoke() asm.Operand {
	f := c.f
	body := func(b *Builder, args []asm.Operand) asm.Operand { return call{b, f, args}.body() }
	return c.Invoke(Subroutine{Name: f, Traits: c.traits(), Params: f.Params, Result: f.Type, Body: body}, c.args...)
}

// branch is Builder.branch for a call. An inlined condition jumps straight to the label, without making a bool first.
func (c call) branch(want bool, to *asm.Label) {
	f := c.f
	if f.Result == nil || f.Body != nil || f.Once || f.Kind == program.Choice || !c.inlines(c.traits()) {
		c.JumpIf(c.value(), want, to)
		return
	}
	c.bind(f.Params, c.args)
	defer with(&c.pure, c.pure || f.Kind == program.Defeat)()
	c.Builder.branch(f.Result, want, to)
}

func (c call) body() asm.Operand {
	f := c.f
	defer with(&c.within, f.Name)()
	if f.Once && f.Body == nil {
		defer with(&c.purpose, f.Name)() // its roll serves the whole round, and not just the maneuver that needs it first
	}
	c.bind(f.Params, c.args)
	switch f.Kind {
	case program.Threshold, program.Define, program.Defeat, program.Invariant:
		return c.define()
	case program.Table:
		return c.table()
	case program.Score:
		return scoring{Builder: c.Builder, t: f.Type, roller: c.owner()}.score(&f.Decl, c.owner(), f.Result, f.Modifiers)
	case program.Choice:
		return choosing{c}.answer()
	case program.Effect:
		c.effect()
	}
	return zero
}

// owner is the first argument that is a combatant, or nobody.
func (c call) owner() asm.Operand {
	for i, param := range c.f.Params {
		if param.Type.Kind == program.Combatant {
			return c.args[i]
		}
	}
	return nobody
}

// returns is where the return statements of a define go.
type returns struct {
	*asm.Join
	explained bool // the define rolls, so the account shows its lets
}

func (c call) define() asm.Operand {
	result := c.NewJoin()
	defer with(&c.returns, &returns{result, c.facts.Survey.Function(c.f).Rolls})()
	c.statements(c.f.Body)
	if c.f.Result != nil {
		c.Arm(result, c.Value(c.f.Result))
	}
	return c.Joined(result)
}

func (c call) effect() {
	f := c.f
	defer with(&c.returns, nil)()
	for i, param := range f.Params {
		c.vars[param] = c.Keep(c.args[i])
	}
	c.Note(func(r *Runtime, v []int64) { r.Log.OpenEffect(f, v) }, c.args...)
	c.statements(f.Body)
	c.Triggers(f.Triggers, nobody)
	c.noteClose()
}

func (c call) table() asm.Operand {
	f, span, result := c.f, cmp.Or(c.Span, c.f.Span), c.NewJoin()
	for _, row := range f.Rows {
		c.Block(func(next *asm.Label) {
			c.unlessInRow(row, next)
			c.cover(row.Span)
			c.Arm(result, c.Value(row.Result))
		})
	}
	c.Assert(func(*asm.Label) {}, func(r *Runtime, v []int64) {
		fault.Fail(span, "add a row for it, or leave an end of the table open",
			"the table %s has no row for %s", f.Name, r.Entrants.Format(f.Params[0].Type, v[0]))
	}, c.args[0])
	return c.Joined(result)
}

func (c call) unlessInRow(row *program.Row, next *asm.Label) {
	key, t := c.args[0], c.f.Params[0].Type
	if t.Kind != program.Fraction {
		c.JumpIn(key, asm.Between(endsOf(row.Range, program.NoMin, program.NoMax, func(e *program.Expr) int64 { return e.Value })), false, next)
		return
	}
	outside := func(end *program.Expr, leftOut bool, beyond, atOrBeyond program.Op) {
		if leftOut {
			beyond = atOrBeyond
		}
		if end != nil {
			c.JumpComparison(beyond, t, key, asm.Const(end.Value), true, next)
		}
	}
	outside(row.Min, row.AboveMin, program.Less, program.LessEqual)
	outside(row.Max, row.BelowMax, program.Greater, program.GreaterEqual)
}

// memoized compiles a call of a define that keeps its first value until the round ends.
func (c call) memoized() asm.Operand {
	memo, index := c.Rules.Memos[c.f], c.MemoIndex(c.f, c.args)
	known, stored := grade.At(memo.Known, index), grade.At(memo.Value, index)
	read := vm.MemoRead{Known: memo.Known, Index: -1}
	if index.IsConst() {
		read.Index = index.Value()
	}
	c.Body.MemoReads = append(c.Body.MemoReads, read)
	return c.Either(func(fresh *asm.Label) { c.JumpIf(c.Load(known), false, fresh) },
		func() asm.Operand {
			x := c.Keep(c.Load(stored))
			c.noteLet(&c.f.Decl, c.f.Type, x, c.owner(), asm.Const(program.NoMax))
			return x
		},
		func() asm.Operand {
			x := c.Keep(c.invoke())
			c.Store(stored, x)
			c.Store(known, one)
			return x
		})
}
