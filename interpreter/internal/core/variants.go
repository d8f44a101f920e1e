package core

import (
	"iter"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Variants is a maneuver on particular targets, with every way to fill in its options.
// It serves one Code, and keeps what it has compiled.
type Variants struct {
	Request *vm.Request
	option  int // the first that has yet to be filled in
	next    map[filling]*Variants
}

// A filling is an option's value, or else its default.
type filling struct {
	raw   int64
	given bool
}

// NewVariants starts from an action whose actor and targets are constants, and which gives no option.
func NewVariants(code *vm.Code, action *program.Action) *Variants {
	return &Variants{Request: code.Prepare(action)}
}

// All gives a request for each combination of options in the machine's state, legal or not. It gives none if the
// action is refused before its options are read. Those that are "by gm" keep their defaults.
// It shows cut each option of which it leaves out some values for another reason.
func (v *Variants) All(m *vm.Machine, cut func(*program.Maneuver, *program.Option)) iter.Seq[*vm.Request] {
	return func(yield func(*vm.Request) bool) { v.walk(m, cut, yield) }
}

func (v *Variants) walk(m *vm.Machine, cut func(*program.Maneuver, *program.Option), yield func(*vm.Request) bool) bool {
	if v.complete() {
		return yield(v.Request)
	}
	if v.next == nil {
		v.next = map[filling]*Variants{}
	}
	for _, choice := range v.choices(m, cut) {
		next := v.with(m, choice)
		if v.next[choice] = next; !next.walk(m, cut, yield) {
			return false
		}
	}
	return true
}

// Pick gives one of All, or nil, leaving each option to choose, which gives a number below n.
// It keeps nothing, since there may be no end to the combinations.
func (v *Variants) Pick(m *vm.Machine, choose func(n int) int) *vm.Request {
	for !v.complete() {
		choices := v.choices(m, func(*program.Maneuver, *program.Option) {})
		if len(choices) == 0 {
			return nil
		}
		v = v.with(m, choices[choose(len(choices))])
	}
	return v.Request
}

func (v *Variants) complete() bool { return v.option == len(v.Request.Options) }

// choices are the ways to fill in the next option.
func (v *Variants) choices(m *vm.Machine, cut func(*program.Maneuver, *program.Option)) (choices []filling) {
	maneuver := v.Request.Maneuver
	option := maneuver.Options[v.option]
	if option.ByGM && option.Default != nil {
		return []filling{{}}
	}
	low, high, ok := m.OptionRange(v.Request, v.option)
	if !ok {
		return nil
	}
	values := valuesFrom(option.Var.Type, low, high)
	if option.ByGM {
		values = values[:min(len(values), 1)]
	}
	if len(values) > 0 && (values[0] != low || values[len(values)-1] != high) {
		if cut(maneuver, option); high != math.MaxInt64 && !option.ByGM && !slices.Contains(values, high) {
			values = append(values, high)
		}
		if option.Default != nil {
			choices = append(choices, filling{})
		}
	}
	for _, raw := range values {
		choices = append(choices, filling{raw, true})
	}
	return choices
}

func (v *Variants) with(m *vm.Machine, choice filling) *Variants {
	if known := v.next[choice]; known != nil {
		return known
	}
	next := &Variants{Request: v.Request, option: v.option + 1}
	if choice.given {
		next.Request = m.Code().Prepare(withOption(v.Request.Action, v.option, choice.raw))
	}
	return next
}

// Plainest leaves out of a legal action each option that it would have anyway. In rounds, before are the
// declarations ahead of it.
func Plainest(m *vm.Machine, action *program.Action, before []*vm.Request) *program.Action {
	resolved := func(action *program.Action) []int64 {
		args, _ := m.Consider(append(slices.Clip(before), m.Code().Prepare(action))...)
		return slices.Clone(args)
	}
	want := resolved(action)
	for i := range slices.Backward(action.Options) {
		if want == nil || action.Options[i] == nil || action.Maneuver.Options[i].Default == nil {
			continue
		}
		plainer := *action
		plainer.Options = slices.Clone(action.Options)
		if plainer.Options[i] = nil; slices.Equal(resolved(&plainer), want) {
			action = &plainer
		}
	}
	return action
}
