package vm

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A call is written out in place if it is smaller than this many source operations. With a cast most of it
// folds away, so more is worth trying. A procedure that has grown long takes in no more.
const (
	inlineWork     = 60
	inlineCastWork = 1500
	longProc       = 5000
)

func (b *builder) mayRoll(t traits) bool {
	return !b.pure && (t.rolls || t.writes && b.rules.changeRolls)
}

// inlines decides on a call. The enumerator remembers what a call that rolls can do, so those stay calls.
func (b *builder) inlines(t traits) bool {
	switch {
	case b.mode.Use == Enumerating && b.mayRoll(t):
		return false
	case b.cast != nil && len(b.out.code) < longProc:
		return t.work <= inlineCastWork
	}
	return t.work <= inlineWork
}

// invoke compiles body in place, or as a call of the procedure for of.
func (b *builder) invoke(of any, t traits, types []program.Type, args []operand, result interval, body func(*builder, []operand) operand) operand {
	if b.dead {
		return number(0)
	}
	if b.inlines(t) {
		return body(b, args)
	}
	callee := b.proc(of, b.context, types, args, func(b *builder, args []operand) { b.leave(body(b, args)) })
	b.out.callees = append(b.out.callees, callee)
	in := instr{op: opCall, k: int64(len(b.out.callees) - 1)}
	if b.mode.Use == Enumerating && b.mayRoll(t) {
		in.op = opFork
	}
	// Constants that the callee has compiled in needn't be passed, if no argument after them is.
	for len(args) > 0 && b.bakes(types[len(args)-1], args[len(args)-1]) {
		args = args[:len(args)-1]
	}
	in.b, in.c = b.arguments(args), int32(len(args))
	return b.compute(in, result)
}

func (b *builder) traitsOf(f *program.Function) traits {
	t := b.rules.functions.known[f]
	// A choice that nobody is asked about is no cause for the enumerator to stop.
	if f.Kind == program.Choice && !b.mode.EveryChoice {
		t.rolls = b.rules.functions.exprs(f.Result).rolls
	}
	return t
}

func (b *builder) call(f *program.Function, args []operand) operand {
	if f.Once {
		return b.recall(f, args)
	}
	return b.callAfresh(f, args)
}

func (b *builder) callAfresh(f *program.Function, args []operand) operand {
	return b.invoke(f, b.traitsOf(f), typesOf(f.Params...), args, b.boundsOfType(f.Type), func(b *builder, args []operand) operand {
		return b.function(f, args)
	})
}

// testCall lets a small condition jump straight to where its caller is going.
func (b *builder) testCall(f *program.Function, args []operand, want bool, to *label) {
	plain := f.Result != nil && f.Body == nil && !f.Once && f.Kind != program.Choice
	if !plain || !b.inlines(b.traitsOf(f)) {
		b.jumpIf(b.call(f, args), want, to)
		return
	}
	b.bind(f.Params, args)
	outer := b.context
	b.pure = b.pure || f.Kind == program.Defeat
	b.branch(f.Result, want, to)
	b.context = outer
}

func (b *builder) function(f *program.Function, args []operand) operand {
	defer func(outer string) { b.within = outer }(b.within)
	b.within = f.Name
	b.bind(f.Params, args)
	switch f.Kind {
	case program.Table:
		return b.lookUp(f, args[0])
	case program.Score:
		return b.score(&f.Decl, f.Type, f.Result, f.Modifiers, firstCombatant(f.Params, args))
	case program.Choice:
		return b.choice(f, args)
	case program.Effect:
		b.effect(f, args)
		return number(0)
	}
	return b.define(f)
}

// nobody stands for the combatant of something that has none.
const nobody = -1

func firstCombatant(params []*program.Var, args []operand) operand {
	for i, param := range params {
		if param.Type.Kind == program.Combatant {
			return args[i]
		}
	}
	return number(nobody)
}

func (b *builder) define(f *program.Function) operand {
	outer, result := b.returns, b.newJoin()
	result.aloud = b.rules.functions.known[f].rolls
	b.returns = result
	b.statements(f.Body)
	if f.Result != nil {
		b.arm(result, b.value(f.Result))
	}
	b.returns = outer
	return b.joined(result)
}

func (b *builder) effect(f *program.Function, args []operand) {
	for i, param := range f.Params {
		b.vars[param] = b.keep(args[i])
	}
	b.note(func(m *Machine, v []int64) { m.open(m.callEvent(explain.Effect, &f.Decl, f.Params, v)) }, args...)
	b.statements(f.Body)
	b.triggers(f.Triggers)
	b.note((*Machine).close)
}

func (b *builder) lookUp(f *program.Function, key operand) operand {
	span, keyType, result := b.span, f.Params[0].Type, b.newJoin()
	if span == (dsl.Span{}) {
		span = f.Span
	}
	for _, row := range f.Rows {
		b.skippable(func(next *label) {
			b.unlessInRow(row, keyType, key, next)
			b.cover(row.Span)
			b.arm(result, b.value(row.Result))
		})
	}
	b.abort(func(m *Machine, v []int64) {
		fail(span, "add a row for it, or leave an end of the table open",
			"the table %s has no row for %s", f.Name, m.Format(keyType, v[0]))
	}, key)
	return b.joined(result)
}

func (b *builder) unlessInRow(row *program.Row, t program.Type, key operand, next *label) {
	if t.Kind != program.Fraction {
		band := anything
		if row.Min != nil {
			band.low = row.Min.Value
		}
		if row.Max != nil {
			band.high = row.Max.Value
		}
		b.jumpIn(key, band, false, next)
		return
	}
	outside := func(end *program.Expr, leftOut bool, beyond, atOrBeyond program.Op) {
		if leftOut {
			beyond = atOrBeyond
		}
		if end != nil {
			b.jumpComparison(beyond, t, key, number(end.Value), true, next)
		}
	}
	outside(row.Min, row.AboveMin, program.Less, program.LessEqual)
	outside(row.Max, row.BelowMax, program.Greater, program.GreaterEqual)
}

// A recall is a once-per-round value that a procedure may read: one cell of a plane, or with -1 any of them.
type recall struct {
	known *Plane
	index int64
}

// roundKey is the place, from 0, of an int among those that a once-per-round define can remember.
func (b *builder) roundKey(f *program.Function, x operand) operand {
	span := cmp.Or(b.span, f.Span)
	return b.native(interval{0, 2 * limits.RoundKey}, func(_ *Machine, v []int64) int64 {
		if v[0] < -limits.RoundKey || v[0] > limits.RoundKey {
			fail(span, "keep only the roll in this define, and do the arithmetic in another",
				"%s is once per round, so it cannot take %d: the limit is %d either side of 0", f.Name, v[0], limits.RoundKey)
		}
		return v[0] + limits.RoundKey
	}, x)
}

// recall compiles a call of a define that keeps its first value until the round ends.
func (b *builder) recall(f *program.Function, args []operand) operand {
	index := number(0)
	for i, param := range f.Params {
		switch param.Type.Kind {
		case program.Member:
			index = b.add(b.multiply(index, number(int64(variety(param.Type)))), b.add(b.member(args[i], b.span), number(-1)))
		case program.Bool:
			index = b.add(b.multiply(index, number(2)), args[i])
		case program.Int:
			index = b.add(b.multiply(index, number(int64(variety(param.Type)))), b.roundKey(f, args[i]))
		}
	}
	for i, param := range f.Params {
		if param.Type.Kind == program.Combatant {
			index = b.nested(index, args[i])
		}
	}
	memory := b.rules.memories[f]
	known, stored := spot{memory.known, index}, spot{memory.value, index}
	if index.place == constant {
		b.out.recalls = append(b.out.recalls, recall{memory.known, index.offset})
	} else {
		b.out.recalls = append(b.out.recalls, recall{memory.known, -1})
	}
	who := firstCombatant(f.Params, args)
	return b.either(func(fresh *label) { b.jumpIf(b.load(known), false, fresh) },
		func() operand {
			x := b.keep(b.load(stored))
			b.noteLet(&f.Decl, f.Type, x, who, number(highest))
			return x
		},
		func() operand {
			x := b.keep(b.callAfresh(f, args))
			b.store(stored, x)
			b.store(known, number(1))
			return x
		})
}
