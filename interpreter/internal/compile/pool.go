package compile

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/pools"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// rollDice compiles a Roll, a RollEach or a call that forwards one, whose result is used as that of source.
func (b *Builder) rollDice(e, source *program.Expr) asm.Operand {
	defer with(&b.Span, e.Span)()
	if e.Op == program.Call {
		b.bind(e.Function.Params, b.values(e.Args))
		b.statements(e.Function.Body)
		return b.rollDice(e.Function.Result, source)
	}
	args, enumerating := b.values(e.Args), b.Code.Mode.Use == Enumerating
	site := vm.RollSite{Span: b.Span, Purpose: b.purpose, Within: b.within, Each: e.Op == program.RollEach}
	explodes := e.Args[0].Op == program.Exploding || args[0].IsConst() && value.Dice(args[0].Value()).Explodes()
	switch {
	case site.Each:
		args[0] = b.onDice(program.RollEach, args[0])
	case !enumerating || !explodes || !b.Rules.poolUses.Of(e).Merges():
		return b.roll(args[0], args[1], false)
	}
	if !enumerating {
		return b.RollEach(site, args, asm.Anything)
	}
	// The enumerator follows one result of each class. To find the classes, it needs the variables that the result's uses read.
	uses, code := b.Rules.poolUses.Of(source), b.Code
	args = args[:1]
	for _, v := range uses.Captured {
		args = append(args, b.vars[v])
	}
	site.Classifier = pools.NewSite(uses, func(probe *program.Expr, params []*program.Var) *vm.Proc {
		return code.newProc(context{pure: true}, code.parameters(program.TypesOf(params...)), evaluator(probe, params))
	})
	return b.RollEach(site, args, asm.Between(-largestTotal, largestTotal))
}

var anyFace = asm.Between(0, limits.Sides*(limits.Explosions+1))

// readPool compiles "pool.count" or "pool[n]".
func (b *Builder) readPool(e *program.Expr) asm.Operand {
	args := b.values(e.Args)
	if e.Op == program.PoolCount {
		return b.Native(asm.Between(0, limits.Dice), func(r *Runtime, v []int64) int64 { return r.Pool(v[0]).Count() }, args...)
	}
	return b.Native(anyFace, func(r *Runtime, v []int64) int64 { return r.Pool(v[0]).Nth(v[1]) }, args...)
}

// eachFace compiles body for each different face in the pool that passes the filter, given how many dice show it.
// That is as good as a lap for each die, since nothing in the loop rolls. It is never unrolled, so it always counts its work.
func (a aggregate) eachFace(body func(count asm.Operand)) {
	const countLimit = 1 << 10 // above limits.Dice, so that a face and a count share a register
	a.Scope(func() {
		pool, lap := a.Value(a.e.OverPool()), a.Local(0, asm.Between(0, limits.Dice))
		a.Loop(func(done *asm.Label) {
			run := a.Native(asm.Between(0, (anyFace.High+1)*countLimit), func(r *Runtime, v []int64) int64 {
				if runs := r.Pool(v[0]); v[1] < int64(len(runs)) {
					return int64(runs[v[1]].Face)*countLimit + int64(runs[v[1]].Count)
				}
				return 0
			}, pool, lap)
			a.JumpIf(run, false, done)
			a.Assign(lap, a.Add(lap, one))
			a.Emit(vm.Instr{Op: vm.Charge, K: a.facts.Survey.Exprs(a.e.Args[:2]...).Work})
			face := a.Quotient(run, asm.Const(countLimit), vm.Down)
			a.vars[a.e.Var] = face
			a.Block(func(next *asm.Label) {
				defer with(&a.explainAnyway, false)()
				defer with(&a.pure, true)()
				a.unless(a.e.Args[0], next)
				body(a.Sub(run, a.Mul(face, asm.Const(countLimit))))
			})
		})
	})
}

func (a aggregate) sumOverPool() asm.Operand {
	total := a.Local(0, asm.Anything)
	a.eachFace(func(count asm.Operand) {
		if a.e.Type.Kind == program.Fraction {
			a.Assign(total, a.Pack(a.AddRatios(a.Unpack(total), a.MulRatios(a.ratio(a.e.Args[1]), asm.Whole(count)))))
		} else {
			a.Assign(total, a.Add(total, a.Mul(a.Value(a.e.Args[1]), count)))
		}
	})
	return total
}
