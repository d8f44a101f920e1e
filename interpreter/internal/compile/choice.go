package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// choosing compiles a call of a choice, whose first argument is the chooser.
type choosing struct{ call }

// answer is the default, unless the chooser's tactic answers, unless somebody outside the rules does.
func (c choosing) answer() asm.Operand {
	f, who, answer := c.f, c.args[0], c.defaultAnswer()
	usual := answer
	// ask passes the answer so far to a method of choice, as its fallback.
	ask := func(method func(choice) int64) asm.Operand {
		return c.Native(c.Code.boundsOfType(f.Type), func(r *Runtime, v []int64) int64 { return method(choice{r, f, v}) },
			append(slices.Clip(c.args), answer)...)
	}
	if c.Code.Specialized() && who.IsConst() && c.Code.specialized.chooser(int(who.Value())) != program.Best {
		answer = c.byTactic(c.Code.specialized.chooser(int(who.Value())), answer)
	} else {
		answer = ask(choice.byTactic)
	}
	switch {
	case c.Code.Mode.EveryChoice: // the tactic was consulted only for its errors
		answer = c.byLot(append(slices.Clip(c.args), usual))
	case c.Code.Mode.OpenChoices:
		offer := func(host vm.Host, v []int64) *vm.Offer { return choice{host.(*Runtime), f, v}.offer() }
		answer = c.Choose(c.Code.boundsOfType(f.Type), offer, append(slices.Clip(c.args), answer)...)
	case c.Code.Mode.Answers:
		answer = ask(choice.finalAnswer)
	}
	c.Note(func(r *Runtime, v []int64) { r.Log.Choice(f, int(v[0]), v[1]) }, who, answer)
	return answer
}

// defaultAnswer keeps quiet about the scores that a default weighs, unless it rolls.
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
	c.apart(context{pure: true}, func() {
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
		return int64(len(choice{r, f, v}.allowed()))
	}, args...)
	return c.Native(c.Code.boundsOfType(f.Type), func(r *Runtime, v []int64) int64 {
		return choice{r, f, v[1:]}.allowed()[v[0]-1]
	}, slices.Insert(args, 0, c.lot(count))...)
}

func (c choosing) unlessAllowed(answer asm.Operand, to *asm.Label) {
	c.unlessWithin(c.f.Range, c.f.Type, answer, to)
	c.vars[c.f.Answer] = answer
	c.unless(c.f.Allowing, to)
}

// chooser returns the tactic that answers a combatant's choices, if any does.
func (r *Runtime) chooser(who int) *program.Tactic {
	if r.Automatic {
		return r.TacticOf(who)
	}
	return r.Entrants[who].Tactic
}

// A choice is one that has come up in a running fight.
type choice struct {
	*Runtime
	f *program.Function
	// args are the choice's own, and then the fallback: the answer that stands if nobody gives another.
	args []int64
}

func (c choice) who() int { return int(c.args[0]) }

func (c choice) fallback() int64 { return c.args[len(c.args)-1] }

// run runs a procedure that takes c.args.
func (c choice) run(name any, body func(c choosing, last asm.Operand) asm.Operand) int64 {
	f, rules, mode := c.f, c.Rules(), c.code.Mode
	p := c.Cached(name, func() *vm.Proc {
		code := rules.Code(mode) // nothing is constant here, so there is no gain in unrolling
		params := code.parameters(append(program.TypesOf(f.Params...), f.Type))
		return code.newProc(context{pure: true}, params, func(b *Builder, args []asm.Operand) {
			b.bind(f.Params, args)
			b.Return(body(choosing{call{b, f, args[:len(f.Params)]}}, args[len(f.Params)]))
		})
	})
	return c.Value(p, c.args...)
}

func (c choice) byTactic() int64 {
	tactic := c.chooser(c.who())
	if _, given := c.given(); tactic == program.Best && c.Adviser != nil && !given && len(c.allowed()) > 1 {
		if answer, advised := c.Adviser.Advise(c.f, c.args); advised && c.allows(answer) {
			return answer
		}
	}
	if !answers(tactic, c.f) {
		return c.fallback()
	}
	type name struct {
		*program.Tactic
		*program.Function
	}
	return c.run(name{tactic, c.f}, func(c choosing, fallback asm.Operand) asm.Operand { return c.byTactic(tactic, fallback) })
}

// allows reports whether an answer may be given. The fallback always may.
func (c choice) allows(answer int64) bool {
	if answer == c.fallback() {
		return true
	}
	defer with(&c.args[len(c.args)-1], answer)()
	return c.run(c.f, func(c choosing, answer asm.Operand) asm.Operand {
		return c.Holds(func(no *asm.Label) { c.unlessAllowed(answer, no) })
	}) != 0
}

// allowed lists the answers that may be given.
func (c choice) allowed() []int64 {
	f, fallback := c.f, c.fallback()
	low, high := c.Range(f.Type, f.Range, f.Params, c.args)
	// An open end is brought in near the fallback, which is enough if "allowing" has ruled out that much.
	endless := false
	if low == program.NoMin && f.Range.Min == nil {
		low = max(fallback, program.NoMin+limits.OpenAnswers) - limits.OpenAnswers
		endless = c.allows(low)
	}
	if high == program.NoMax && f.Range.Max == nil {
		high = min(fallback, program.NoMax-limits.OpenAnswers) + limits.OpenAnswers
		endless = endless || c.allows(high)
	}
	if endless {
		fault.Fail(f.Span, `give it a range with both ends, or bound it with "allowing"`,
			"the choice %s has too many answers to list: the limit is %d either side of its default", f.Name, limits.OpenAnswers)
	}
	if high-low >= limits.Sides || high > low && high-low < 0 {
		fault.Fail(f.Span, "give it a narrower range", "the choice %s has too many answers to list: the limit is %d", f.Name, limits.Sides)
	}
	var allowed []int64
	for answer := low; answer <= high && answer >= low; answer++ {
		if c.allows(answer) {
			allowed = append(allowed, answer)
		}
	}
	if !slices.Contains(allowed, fallback) {
		allowed = append(allowed, fallback)
	}
	return allowed
}

// given finds the answer that came with the current action, or else with the chooser's own declarations.
func (c choice) given() (answer int64, found bool) {
	answer, found = c.Plans.Answer(c.State.Read(state.Answers), c.f)
	for _, d := range c.PlanOf(c.who()) {
		if !found {
			answer, found = c.Plans.Answer(d.Answers, c.f)
		}
	}
	return answer, found
}

// offer lists the answers that the enumerator should try.
func (c choice) offer() *vm.Offer {
	offer := &vm.Offer{Name: c.f.Name, Who: c.who(), Side: int(c.State.Of(c.State.Layout.Side, c.who())), Answers: []int64{c.byHost()}}
	if _, given := c.given(); c.Free[offer.Who] && !given {
		offer.Answers = append(offer.Answers, slices.DeleteFunc(c.allowed(), func(answer int64) bool { return answer == c.fallback() })...)
	}
	return offer
}

func (c choice) finalAnswer() int64 {
	answer := c.byHost()
	if c.Adviser != nil {
		c.Adviser.Observe(answer)
	}
	return answer
}

// byHost takes an answer that was given ahead of time, or else asks the dealer.
func (c choice) byHost() int64 {
	if given, found := c.given(); found {
		if c.allows(given) {
			return given
		}
		if c.Log.On {
			c.Log.Disallowed(c.f, c.who(), given)
		}
		return c.fallback()
	}
	if c.dealer == nil || !c.dealer.Asks(c.who()) {
		return c.fallback()
	}
	allowed := c.allowed()
	if len(allowed) == 1 {
		return c.fallback()
	}
	return c.dealer.Choose(Question{Who: c.who(), Choice: c.f, Allowed: allowed, Default: c.fallback(), Span: c.f.Span})
}
