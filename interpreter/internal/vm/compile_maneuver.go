package vm

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Refusal is why an action is not legal.
type Refusal struct {
	By     string // the name of a requirement, a forbid or an option, or one of the built-in reasons
	Reason string
	Span   dsl.Span
	// Late is set if the test read an option, or the round's declarations, so that others might pass it.
	Late bool
}

// The reasons for a refusal that no ruleset states.
const (
	RefusedSelf     = "self"
	RefusedDefeated = "defeated"
	RefusedRepeat   = "repeat"
	RefusedActions  = "actions"
)

// varsOf lists what a maneuver is called with: its actor, its parameters and its options.
func varsOf(m *program.Maneuver) []*program.Var {
	vars := append([]*program.Var{m.Actor}, m.Params...)
	for _, option := range m.Options {
		vars = append(vars, option.Var)
	}
	return vars
}

// A scrutiny is how much of an action's legality is tested.
type scrutiny uint8

const (
	inFull      scrutiny = iota
	toResolve            // only as much as working out its options needs, before the round's declarations are known
	forItsPhase          // its requirements again
)

// A vetting compiles the test of one action's legality, with its actor and parameters bound.
type vetting struct {
	*builder
	maneuver *program.Maneuver
	refused  *label
	// hopeless, if set, takes the place of refused when the action would be refused on any target.
	hopeless *label
	tells    bool // the machine is to record why
	late     bool
	worked   map[*program.Step]bool
}

// vet goes to a label if a maneuver is not legal. The function given returns an option's value, if it has one.
// It gives the maneuver's arguments.
func (v vetting) vet(how scrutiny, combatants []operand, given func(option int) (operand, bool)) []operand {
	m, args := v.maneuver, slices.Clone(combatants)
	v.worked = map[*program.Step]bool{}
	v.purely(func() {
		v.bind(varsOf(m)[:len(args)], args)
		v.builtIn(args)
		v.requirements()
		v.late = true
		for i, option := range m.Options {
			x, ok := given(i)
			if !ok {
				x = v.value(option.Default)
			}
			v.vars[option.Var] = v.keep(x)
			args = append(args, v.vars[option.Var])
			if how == inFull {
				v.inRange(option)
			}
		}
		if how != toResolve {
			v.requirements()
		}
	})
	return args
}

// vetArguments is vet with all the arguments at hand, but for the options that omitted marks.
func (v vetting) vetArguments(how scrutiny, args []operand, omitted []byte) []operand {
	combatants := 1 + len(v.maneuver.Params)
	return v.vet(how, args[:combatants], func(i int) (operand, bool) { return args[combatants+i], omitted[i] == 0 })
}

// require refuses the action if test jumps. The reason is worked out from the values that about gives.
func (v vetting) require(decl program.Decl, test func(fails *label), about func() []operand, reason func(*Machine, []int64) string) {
	if !v.tells {
		test(v.refused)
		return
	}
	v.skippable(func(holds *label) {
		v.skippable(func(fails *label) {
			test(fails)
			v.jump(holds)
		})
		if v.dead {
			return
		}
		v.cover(decl.Span)
		v.do(func(m *Machine, values []int64) {
			m.refusal = &Refusal{decl.Name, reason(m, values), decl.Span, v.late}
		}, about()...)
		v.jump(v.refused)
	})
}

func (v vetting) builtIn(args []operand) {
	actor, m := args[0], v.maneuver
	refuse := func(by string, test func(fails *label), reason string) {
		v.require(program.Decl{Name: by, Span: m.Span}, test, func() []operand { return args[:1] },
			func(machine *Machine, who []int64) string { return machine.Entrants[who[0]].Name + reason })
	}
	if v.tells || v.rules.Program.Play.Rounds {
		refuse(RefusedDefeated, func(fails *label) { v.jumpIf(v.load(spot{v.rules.fallen, actor}), true, fails) }, " is out of the fight")
	}
	for _, target := range args[1:] {
		refuse(RefusedSelf, func(fails *label) { v.jumpEqual(actor, target, true, fails) }, " cannot be both actor and target")
	}
	if used, ok := v.freeUse(m, args); ok {
		refuse(RefusedRepeat, func(fails *label) { v.jumpIf(v.load(used), true, fails) }, " has already done that this turn")
	}
}

// freeUse is the cell that says whether a free maneuver has been used on its target in this turn.
func (b *builder) freeUse(m *program.Maneuver, args []operand) (spot, bool) {
	used := spot{b.rules.freeUses[m], number(0)}
	if used.plane != nil && len(m.Params) > 0 {
		used.index = args[1]
	}
	return used, used.plane != nil
}

func (v vetting) requirements() {
	for _, requirement := range v.maneuver.Requires {
		needs := v.rules.requirements[requirement]
		if needs.late != v.late || v.dead {
			continue
		}
		v.workOut(needs)
		v := v
		if v.hopeless != nil && !needs.aimed {
			v.refused = v.hopeless
		}
		v.require(requirement.Decl, func(fails *label) { v.unless(requirement.Holds, fails) },
			func() []operand { return v.values(requirement.Reason.Values) },
			func(m *Machine, values []int64) string { return m.compose(requirement.Reason, values) })
	}
}

func (v vetting) inRange(option *program.Option) {
	x, t := v.vars[option.Var], option.Var.Type
	test := func(fails *label) {
		if t.Kind == program.Member {
			v.jumpIf(x, false, fails)
		}
		v.unlessWithin(option.Range, t, x, fails)
	}
	about := func() []operand {
		low, high := endsOf(option.Range, number(lowest), number(highest), v.value)
		return []operand{x, low, high}
	}
	v.require(option.Decl, test, about, func(m *Machine, values []int64) string {
		return fmt.Sprintf("%s must be %s, not %s", option.Name, describeRange(t, values[1], values[2]), t.Format(values[0]))
	})
}

func describeRange(t program.Type, low, high int64) string {
	switch {
	case low == lowest && high == highest:
		return "a " + t.String()
	case low == lowest:
		return "at most " + t.Format(high)
	case high == highest:
		return "at least " + t.Format(low)
	case low == high:
		return t.Format(low)
	}
	return "from " + t.Format(low) + " to " + t.Format(high)
}

// step compiles a let or a score of a maneuver.
func (b *builder) step(m *program.Maneuver, step *program.Step) {
	outer := b.purpose
	if step.Kind == program.LetStep {
		b.let(&step.Decl, step.Var, step.Value, true)
		return
	}
	b.purpose = step.Name
	b.vars[step.Var] = b.keep(b.score(&step.Decl, step.Var.Type, step.Value, step.Modifiers, b.vars[m.Actor]))
	b.purpose = outer
}

// perform compiles a maneuver that has been found legal.
func (b *builder) perform(m *program.Maneuver, args []operand) {
	t := b.rules.maneuvers[m]
	t.rolls = true // so that the enumerator remembers it, by the few cells that it reads
	b.invoke(m, t, typesOf(varsOf(m)...), args, anything, func(b *builder, args []operand) operand {
		b.maneuver(m, args)
		return number(0)
	})
}

func (b *builder) maneuver(m *program.Maneuver, args []operand) {
	b.bind(varsOf(m), args)
	b.span = m.Span
	b.note(func(machine *Machine, v []int64) { machine.openAction(explain.Action, m, v) }, args...)
	b.skippable(func(done *label) {
		for _, step := range m.Steps {
			if step.Kind != program.OutcomeStep {
				b.step(m, step)
				continue
			}
			b.skippable(func(next *label) {
				b.unless(step.Value, next)
				b.outcome(m, step)
				b.jump(done)
			})
		}
	})
	b.note((*Machine).close)
}

func (b *builder) outcome(m *program.Maneuver, step *program.Step) {
	b.note(func(machine *Machine, _ []int64) {
		machine.add(&explain.Event{Kind: explain.Outcome, Name: step.Name, Text: dsl.Words(step.Name), Place: Place(step.Span)})
	})
	b.cover(step.Span)
	b.happen(program.Mark{Span: step.Span, Maneuver: m.Name})
	if index := b.rules.outcomeIndex[Outcome{m, step}]; b.mode.Tally {
		b.do(func(m *Machine, actor []int64) { m.Tallies = append(m.Tallies, int32(index*m.n)+int32(actor[0])) }, b.vars[m.Actor])
	}
	b.statements(step.Body)
	b.triggers(step.Triggers)
}
