package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// choosing compiles a call of a choice, whose first argument is the chooser.
type choosing struct{ call }

// answer compiles the default, which the chooser's tactic may override. An answer from outside the rules overrides both.
func (c choosing) answer() asm.Operand {
	f, who, answer := c.f, c.args[0], c.defaultAnswer()
	usual := answer
	// ask passes the answer so far to a method of choice, as its fallback.
	ask := func(method func(runtime.Choice) int64) asm.Operand {
		return c.Native(c.Code.BoundsOfType(f.Type), func(r *Runtime, v []int64) int64 { return method(r.choice(f, v)) },
			append(slices.Clip(c.args), answer)...)
	}
	if c.Code.Specialized() && who.IsConst() && c.Code.specialized.Chooser(int(who.Value())) != program.Best {
		answer = c.byTactic(c.Code.specialized.Chooser(int(who.Value())), answer)
	} else {
		answer = ask(runtime.Choice.ByTactic)
	}
	switch {
	case c.Code.Mode.EveryChoice: // the tactic was consulted only for its errors
		answer = c.byLot(append(slices.Clip(c.args), usual))
	case c.Code.Mode.OpenChoices:
		offer := func(host vm.Host, v []int64) *vm.Offer { return host.(*Runtime).choice(f, v).Offer() }
		answer = c.Choose(c.Code.BoundsOfType(f.Type), offer, append(slices.Clip(c.args), answer)...)
	case c.Code.Mode.Answers:
		answer = ask(runtime.Choice.FinalAnswer)
	}
	c.Note(func(r *Runtime, v []int64) { r.Log.Choice(f, int(v[0]), v[1]) }, who, answer)
	return answer
}

// defaultAnswer compiles the default. The account leaves out the scores that it compares, unless it rolls.
func (c choosing) defaultAnswer() (answer asm.Operand) {
	rolls := false
	program.Reach(func(e *program.Expr) {
		rolls = rolls || e.Rolls() || e.Op == program.Call && e.Function.Kind == program.Choice
	}).Exprs(c.f.Result)
	if rolls {
		return c.Value(c.f.Result)
	}
	c.purely(func() { answer = c.Value(c.f.Result) })
	return answer
}

// byTactic is the first allowed answer among a tactic's lines, or else fallback.
func (c choosing) byTactic(tactic *program.Tactic, fallback asm.Operand) asm.Operand {
	if !answers(tactic, c.f) {
		return fallback
	}
	result := c.NewJoin()
	c.inOwnScope(context{pure: true}, func() {
		c.bind(c.f.Params, c.args)
		c.vars[tactic.Actor] = c.args[0]
		for _, line := range tactic.Chooses {
			if line.Choice != c.f {
				continue
			}
			c.Block(func(next *asm.Label) {
				c.unless(line.When, next)
				answer := c.Value(line.Value)
				c.unlessAllowed(answer, next)
				c.Arm(result, answer)
			})
		}
	})
	c.Arm(result, fallback)
	return c.Joined(result)
}

func answers(tactic *program.Tactic, f *program.Function) bool {
	return tactic != nil && slices.ContainsFunc(tactic.Chooses, func(line *program.Choose) bool { return line.Choice == f })
}

// byLot draws one of the allowed answers, given the arguments and then the fallback.
func (c choosing) byLot(args []asm.Operand) asm.Operand {
	f := c.f
	count := c.Native(asm.Between(1, limits.Sides), func(r *Runtime, v []int64) int64 {
		return int64(len(r.choice(f, v).Allowed()))
	}, args...)
	return c.Native(c.Code.BoundsOfType(f.Type), func(r *Runtime, v []int64) int64 {
		return r.choice(f, v[1:]).Allowed()[v[0]-1]
	}, slices.Insert(args, 0, c.lot(count))...)
}

func (c choosing) unlessAllowed(answer asm.Operand, to *asm.Label) {
	c.unlessWithin(c.f.Range, c.f.Type, answer, to)
	c.vars[c.f.Answer] = answer
	c.unless(c.f.Allowing, to)
}

// AnswerByTactic is a part of runtime.ChoiceRules.
func (r *Runtime) AnswerByTactic(tactic *program.Tactic, f *program.Function, args []int64) int64 {
	type name struct {
		*program.Tactic
		*program.Function
	}
	if !answers(tactic, f) {
		return args[len(args)-1]
	}
	return r.runChoice(name{tactic, f}, f, args, func(c choosing, fallback asm.Operand) asm.Operand { return c.byTactic(tactic, fallback) })
}

// AllowsAnswer is a part of runtime.ChoiceRules.
func (r *Runtime) AllowsAnswer(f *program.Function, args []int64) bool {
	return r.runChoice(f, f, args, func(c choosing, answer asm.Operand) asm.Operand {
		return c.Holds(func(no *asm.Label) { c.unlessAllowed(answer, no) })
	}) != 0
}

// runChoice runs a procedure that takes a choice's arguments and then an answer.
func (r *Runtime) runChoice(name any, f *program.Function, args []int64, body func(c choosing, answer asm.Operand) asm.Operand) int64 {
	return r.Value(r.Cached(name, func() *vm.Proc {
		code := r.Rules().Code(r.code.Mode) // nothing is constant here, so there is no gain in unrolling
		params := code.parameters(append(program.TypesOf(f.Params...), f.Type))
		return code.newProc(context{pure: true}, params, func(b *Builder, args []asm.Operand) {
			b.bind(f.Params, args)
			b.Return(body(choosing{call{b, f, args[:len(f.Params)]}}, args[len(f.Params)]))
		})
	}), args...)
}

func (r *Runtime) choice(f *program.Function, args []int64) runtime.Choice {
	return r.NewChoice(r, f, args)
}
