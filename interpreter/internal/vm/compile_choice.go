package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// choice compiles a decision: the default, unless the chooser's tactic answers, unless somebody else does.
func (b *builder) choice(f *program.Function, args []operand) operand {
	within := b.boundsOfType(f.Type)
	answer := b.defaultAnswer(f)
	who := args[0]
	switch {
	case b.folded && who.place == constant:
		answer = b.tacticAnswer(b.cast.chooser(int(who.offset)), f, args, answer)
	default:
		answer = b.native(within, func(m *Machine, v []int64) int64 { return m.tacticAnswer(f, v) }, slices.Concat(args, []operand{answer})...)
	}
	withAnswer := slices.Concat(args, []operand{answer})
	switch {
	case b.mode.EveryChoice:
		count := b.native(interval{1, limits.Sides}, func(m *Machine, v []int64) int64 { return int64(len(m.allowed(f, v))) }, withAnswer...)
		answer = b.native(within, func(m *Machine, v []int64) int64 {
			return m.allowed(f, v[1:])[v[0]-1]
		}, slices.Concat([]operand{b.lot(count, f.Result)}, withAnswer)...)
	case b.mode.Answers:
		answer = b.native(within, func(m *Machine, v []int64) int64 { return m.answer(f, v) }, withAnswer...)
	}
	b.note(func(m *Machine, v []int64) { m.noteChoice(f, v) }, slices.Concat(args, []operand{answer})...)
	return answer
}

// defaultAnswer keeps quiet about the scores that a default weighs, unless it rolls.
func (b *builder) defaultAnswer(f *program.Function) (answer operand) {
	rolls := false
	program.Reach(func(e *program.Expr) {
		rolls = rolls || e.Op == program.Roll || e.Op == program.Pick || e.Op == program.Call && e.Function.Kind == program.Choice
	}).Exprs(f.Result)
	if rolls {
		return b.value(f.Result)
	}
	b.purely(func() { answer = b.value(f.Result) })
	return answer
}

// tacticAnswer is the first allowed answer among a tactic's lines for a choice, or else fallback.
func (b *builder) tacticAnswer(tactic *program.Tactic, f *program.Function, args []operand, fallback operand) operand {
	if !answers(tactic, f) {
		return fallback
	}
	result := b.newJoin()
	b.apart(context{pure: true}, func() {
		b.bind(f.Params, args)
		b.vars[tactic.Actor] = args[0]
		for _, line := range tactic.Chooses {
			if line.Choice != f {
				continue
			}
			b.skippable(func(next *label) {
				b.unless(line.When, next)
				answer := b.value(line.Value)
				b.unlessAllowed(f, answer, next)
				b.arm(result, answer)
			})
		}
	})
	b.arm(result, fallback)
	return b.joined(result)
}

func answers(tactic *program.Tactic, f *program.Function) bool {
	return tactic != nil && slices.ContainsFunc(tactic.Chooses, func(line *program.Choose) bool { return line.Choice == f })
}

func (b *builder) unlessAllowed(f *program.Function, answer operand, to *label) {
	if f.Type.Kind == program.Member {
		b.jumpIf(answer, false, to)
	}
	b.unlessWithin(f.Range, f.Type, answer, to)
	b.vars[f.Answer] = answer
	b.unless(f.Allowing, to)
}

func (b *builder) unlessWithin(r program.Range, t program.Type, x operand, to *label) {
	if r.Min != nil {
		b.jumpComparison(program.Less, t, x, b.value(r.Min), true, to)
	}
	if r.Max != nil {
		b.jumpComparison(program.Greater, t, x, b.value(r.Max), true, to)
	}
}

// aboutChoice calls a procedure that takes a choice's arguments and then an answer.
func (m *Machine) aboutChoice(of any, f *program.Function, args []int64, body func(b *builder, args []operand, answer operand)) int64 {
	p := m.cached(of, func() *Proc {
		code := m.rules.Code(m.code.mode) // nothing is constant here, so there is no gain in unrolling
		params := code.parameters(append(typesOf(f.Params...), f.Type))
		return code.newProc(context{pure: true}, params, func(b *builder, args []operand) {
			b.bind(f.Params, args)
			body(b, args[:len(f.Params)], args[len(f.Params)])
		})
	})
	return m.call(p, args)
}

func (m *Machine) tacticAnswer(f *program.Function, args []int64) int64 {
	tactic := m.chooser(int(args[0]))
	if !answers(tactic, f) {
		return args[len(args)-1]
	}
	type key struct {
		*program.Tactic
		*program.Function
	}
	return m.aboutChoice(key{tactic, f}, f, args, func(b *builder, args []operand, fallback operand) {
		b.leave(b.tacticAnswer(tactic, f, args, fallback))
	})
}

// allows reports whether a choice, given its arguments and its default, takes an answer.
func (m *Machine) allows(f *program.Function, args []int64, answer int64) bool {
	last := len(args) - 1
	fallback := args[last]
	args[last] = answer
	allowed := m.aboutChoice(f, f, args, func(b *builder, _ []operand, answer operand) {
		b.skippable(func(no *label) {
			b.unlessAllowed(f, answer, no)
			b.leave(number(1))
		})
	})
	args[last] = fallback
	return allowed != 0 || answer == fallback
}

// allowed lists the answers to a choice, given its arguments and its default, which is always one of them.
func (m *Machine) allowed(f *program.Function, args []int64) []int64 {
	low, high := m.choicesOf(f.Type, f.Range, f.Params, args)
	// An open end is brought in near the default, which is enough if "allowing" has ruled out that much.
	fallback, endless := args[len(args)-1], false
	if f.Type.Kind == program.Int && f.Range.Min == nil {
		low = max(fallback, lowest+limits.OpenAnswers) - limits.OpenAnswers
		endless = m.allows(f, args, low)
	}
	if f.Type.Kind == program.Int && f.Range.Max == nil {
		high = min(fallback, highest-limits.OpenAnswers) + limits.OpenAnswers
		endless = endless || m.allows(f, args, high)
	}
	if endless {
		fail(f.Span, `give it a range with both ends, or bound it with "allowing"`,
			"the choice %s has too many answers to list: the limit is %d either side of its default", f.Name, limits.OpenAnswers)
	}
	if high-low >= limits.Sides || high > low && high-low < 0 {
		fail(f.Span, "give it a narrower range", "the choice %s has too many answers to list: the limit is %d", f.Name, limits.Sides)
	}
	var allowed []int64
	for answer := low; answer <= high && answer >= low; answer++ {
		if m.allows(f, args, answer) {
			allowed = append(allowed, answer)
		}
	}
	if !slices.Contains(allowed, fallback) {
		allowed = append(allowed, fallback)
	}
	return allowed
}

// choicesOf gives the ends of what a bool, an enum or an int in a range can be.
func (m *Machine) choicesOf(t program.Type, r program.Range, vars []*program.Var, args []int64) (low, high int64) {
	switch t.Kind {
	case program.Bool:
		return 0, 1
	case program.Member:
		return 1, int64(len(t.Enum.Members))
	}
	return m.rangeOf(r, vars, args[:len(vars)])
}

// answer lets the action's own answers, and then the Dealer, decide a choice.
func (m *Machine) answer(f *program.Function, args []int64) int64 {
	who, fallback := int(args[0]), args[len(args)-1]
	if given, ok := m.givenAnswer(f, who); ok {
		if m.allows(f, args, given) {
			return given
		}
		m.noteDisallowed(f, who, given)
		return fallback
	}
	if m.Dealer == nil || !m.Dealer.Asks(who) {
		return fallback
	}
	allowed := m.allowed(f, args)
	if len(allowed) == 1 {
		return fallback
	}
	return m.Dealer.Choose(Question{Who: who, Choice: f, Allowed: allowed, Default: fallback, Span: f.Span})
}
