package core

import (
	"iter"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// literal is an expression that is one value.
func literal(t program.Type, raw int64) *program.Expr {
	return &program.Expr{Op: program.Const, Type: t, Value: raw}
}

func combatant(who int) *program.Expr {
	return literal(program.Type{Kind: program.Combatant}, int64(who))
}

// Pass is the action of doing nothing.
func Pass(actor int) *program.Action { return &program.Action{Actor: combatant(actor)} }

// OnEachTarget gives a maneuver on every list of targets in a fight of n, with no option given.
func OnEachTarget(maneuver *program.Maneuver, actor, n int) iter.Seq[*program.Action] {
	return func(yield func(*program.Action) bool) {
		if math.Pow(float64(n-1), float64(len(maneuver.Params))) > limits.Combatants*limits.Combatants {
			vm.Abort(dsl.Errorf(maneuver.Span, "%s has too many sets of targets to list: the limit is %d", maneuver.Name, limits.Combatants*limits.Combatants))
		}
		var extend func(targets []*program.Expr) bool
		extend = func(targets []*program.Expr) bool {
			if len(targets) == len(maneuver.Params) {
				return yield(&program.Action{Actor: combatant(actor), Maneuver: maneuver, Args: targets, Options: make([]*program.Expr, len(maneuver.Options))})
			}
			for target := range n {
				if target != actor && !extend(append(slices.Clip(targets), combatant(target))) {
					return false
				}
			}
			return true
		}
		extend(nil)
	}
}

// withOption copies an action, giving one option a value.
func withOption(action *program.Action, option int, raw int64) *program.Action {
	changed := *action
	changed.Options = slices.Clone(action.Options)
	changed.Options[option] = literal(action.Maneuver.Options[option].Var.Type, raw)
	return &changed
}

// mostValues is how many values of one option are tried. An open or wider range is tried from its low end, or from 0.
const mostValues = 21

// optionValues lists values worth trying for an option of an action whose actor and targets are constants.
// It is empty if a requirement refuses the action before its options are read.
func optionValues(m *vm.Machine, action *program.Action, option int) []int64 {
	low, high, ok := m.OptionRange(m.Code().Prepare(action), option)
	if !ok {
		return nil
	}
	return valuesFrom(action.Maneuver.Options[option].Var.Type, low, high)
}

func valuesFrom(t program.Type, low, high int64) (values []int64) {
	if t.Kind == program.Fraction {
		switch {
		case low != math.MinInt64:
			return []int64{low}
		case high != math.MaxInt64:
			return []int64{high}
		}
		return []int64{0}
	}
	if low == math.MinInt64 {
		low = min(0, high)
	}
	for v := low; v <= high && v >= low && len(values) < mostValues; v++ {
		values = append(values, v)
	}
	return values
}

// Legalize gives the options of an action that have no default their first values. If the action is then refused,
// it tries changing one option at a time. It gives a legal action, or else the first one with its refusal.
// In rounds, before are the other declarations.
func Legalize(m *vm.Machine, action *program.Action, before []*vm.Request) (*program.Action, *vm.Refusal) {
	consider := func(action *program.Action) *vm.Refusal {
		_, refusal := m.Consider(append(before, m.Code().Prepare(action))...)
		return refusal
	}
	for i, option := range action.Maneuver.Options {
		if option.Default == nil && action.Options[i] == nil {
			action = withOption(action, i, append(optionValues(m, action, i), firstOf(option.Var.Type))[0])
		}
	}
	refusal := consider(action)
	for i, option := range action.Maneuver.Options {
		if refusal == nil || !refusal.Late || option.ByGM {
			continue
		}
		for _, raw := range optionValues(m, action, i) {
			if other := withOption(action, i, raw); consider(other) == nil {
				return other, nil
			}
		}
	}
	return action, refusal
}

func firstOf(t program.Type) int64 {
	if t.Kind == program.Member {
		return 1
	}
	return 0
}
