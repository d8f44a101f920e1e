package compile

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/pools"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// rollEach compiles a roll of a pool. The enumerator is also passed the variables that the pool's uses read.
func (b *Builder) rollEach(e *program.Expr) asm.Operand {
	args := b.values(e.Args)
	args[0] = b.onDice(program.RollEach, args[0])
	site := vm.RollSite{Span: b.Span, Purpose: b.purpose, Within: b.within, Each: true}
	if b.Code.Mode.Use == Enumerating {
		uses, code := b.Rules.poolUses.Of(e), b.Code
		args = args[:1]
		for _, v := range uses.Captured {
			args = append(args, b.vars[v])
		}
		site.Pool = pools.NewSite(uses, func(probe *program.Expr, params []*program.Var) *vm.Proc {
			return code.newProc(context{pure: true}, code.parameters(program.TypesOf(params...)), func(b *Builder, args []asm.Operand) {
				b.bind(params, args)
				b.Return(b.Value(probe))
			})
		})
	}
	return b.RollEach(site, args)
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
				defer with(&a.aloud, false)()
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
