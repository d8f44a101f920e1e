package game

import (
	"iter"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A Move is a maneuver on particular targets, with every way to fill in its options. Its own Request gives none of them.
// It is the root of a tree that has a level for each option, and grows as it is walked.
type Move struct {
	*schedule.Request
	fight   *Fight
	option  int // the first that has yet to be filled in
	next    map[filling]*Move
	changes map[[2]int64]*Move // for Usual, by an option and its value
}

// A filling is an option's value, or else its default.
type filling struct {
	raw   int64
	given bool
}

// A Cut is called for each option that has too many values for all to be tried.
type Cut func(*program.Maneuver, *program.Option)

// Variants gives a request for each combination of options in the fight's present state, legal or not. It gives none if the
// move is refused before its options are read. Those that are "by gm" keep their defaults.
func (m *Move) Variants(cut Cut) iter.Seq[*schedule.Request] {
	return func(yield func(*schedule.Request) bool) { m.walk(cut, yield) }
}

func (m *Move) walk(cut Cut, yield func(*schedule.Request) bool) bool {
	if m.option == len(m.Options) {
		return yield(m.Request)
	}
	if m.next == nil {
		m.next = map[filling]*Move{}
	}
	for _, choice := range m.fillings(cut) {
		next := m.with(choice)
		m.next[choice] = next
		if !next.walk(cut, yield) {
			return false
		}
	}
	return true
}

// Pick returns one of the Variants, or nil. For each option it calls choose, which picks one of n values by its position.
// It caches nothing, since there may be no end to the combinations.
func (m *Move) Pick(choose func(n int) int) *schedule.Request {
	for m.option < len(m.Options) {
		choices := m.fillings(func(*program.Maneuver, *program.Option) {})
		if len(choices) == 0 {
			return nil
		}
		m = m.with(choices[choose(len(choices))])
	}
	return m.Request
}

// Vary returns a copy of a request in which one option is filled in anew, or nil if none can be.
// It calls choose to pick the option and then its value, each by its position among n.
func (f *Fight) Vary(request *schedule.Request, choose func(n int) int) *schedule.Request {
	if len(request.Options) == 0 {
		return nil
	}
	m := &Move{Request: request, fight: f, option: choose(len(request.Options))}
	choices := m.fillings(func(*program.Maneuver, *program.Option) {})
	if len(choices) < 2 {
		return nil
	}
	return m.with(choices[choose(len(choices))]).Request
}

// fillings are the ways to fill in the next option.
func (m *Move) fillings(cut Cut) (choices []filling) {
	option := m.Maneuver.Options[m.option]
	if option.ByGM && option.Default != nil {
		return []filling{{}}
	}
	low, high, ok := m.OptionRange(&m.fight.Runtime, m.option)
	if !ok {
		return nil
	}
	values := appendValues(nil, option.Var.Type, low, high)
	if option.ByGM {
		values = values[:min(len(values), 1)]
	}
	if len(values) > 0 && (values[0] != low || values[len(values)-1] != high) {
		cut(m.Maneuver, option)
		if high != program.NoMax && !option.ByGM && !slices.Contains(values, high) {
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

func (m *Move) with(choice filling) *Move {
	if known := m.next[choice]; known != nil {
		return known
	}
	next := &Move{Request: m.Request, fight: m.fight, option: m.option + 1}
	if choice.given {
		next.Request = m.fight.withOption(m.Request, m.option, choice.raw)
	}
	return next
}

// withOption prepares a copy of a request in which one option has a value.
func (f *Fight) withOption(request *schedule.Request, option int, raw int64) *schedule.Request {
	changed := *request.Action
	changed.Options = slices.Clone(changed.Options)
	changed.Options[option] = literal(changed.Maneuver.Options[option].Var.Type, raw)
	return f.Prepare(&changed)
}

// mostValues is how many values of one option are tried. An open or wider range is tried from its low end, or from 0.
const mostValues = 21

func appendValues(values []int64, t program.Type, low, high int64) []int64 {
	if t.Kind == program.Fraction {
		switch {
		case low != program.NoMin:
			return append(values, low)
		case high != program.NoMax:
			return append(values, high)
		}
		return append(values, 0)
	}
	if low == program.NoMin {
		low = min(0, high)
	}
	for v := low; v <= high && v >= low && len(values) < mostValues; v++ {
		values = append(values, v)
	}
	return values
}

// Usual gives the options that have no default their first values. If the move is then refused, it tries changing one option
// at a time. It returns a legal request, or else the first with its refusal. In rounds, before are the other declarations.
func (m *Move) Usual(before []*schedule.Request) (*schedule.Request, *runtime.Refusal) {
	f, usual := m.fight, m
	var scratch [mostValues + 1]int64
	for i, option := range m.Maneuver.Options {
		if option.Default == nil {
			lowest := program.Truth(option.Var.Type.Kind == program.Member) // members count from 1
			usual = usual.changed(i, append(usual.appendValues(scratch[:0], i), lowest)[0])
		}
	}
	_, refusal := f.ConsiderOne(usual.Request, before...)
	for i := 0; refusal != nil && refusal.Late && i < len(m.Options); i++ {
		if m.Maneuver.Options[i].ByGM {
			continue
		}
		for _, raw := range usual.appendValues(scratch[:0], i) {
			other := usual.changed(i, raw).Request
			if _, refused := f.ConsiderOne(other, before...); refused == nil {
				return other, nil
			}
		}
	}
	return usual.Request, refusal
}

func (m *Move) appendValues(values []int64, option int) []int64 {
	if low, high, ok := m.OptionRange(&m.fight.Runtime, option); ok {
		return appendValues(values, m.Maneuver.Options[option].Var.Type, low, high)
	}
	return values
}

// changed returns the move with a value for one option, and keeps it for the next time.
func (m *Move) changed(option int, raw int64) *Move {
	key := [2]int64{int64(option), raw}
	if m.changes[key] == nil {
		if m.changes == nil {
			m.changes = map[[2]int64]*Move{}
		}
		m.changes[key] = &Move{Request: m.fight.withOption(m.Request, option, raw), fight: m.fight}
	}
	return m.changes[key]
}

// Plainest leaves out of a legal action each option that it would have anyway. In rounds, before are the
// declarations ahead of it.
func (f *Fight) Plainest(action *program.Action, before []*schedule.Request) *program.Action {
	resolved := func(action *program.Action) []int64 {
		args, _ := f.ConsiderOne(f.Prepare(action), before...)
		return slices.Clone(args)
	}
	want := resolved(action)
	for i := range slices.Backward(action.Options) {
		if want == nil || action.Options[i] == nil || action.Maneuver.Options[i].Default == nil {
			continue
		}
		plainer := *action
		plainer.Options = slices.Clone(action.Options)
		plainer.Options[i] = nil
		if slices.Equal(resolved(&plainer), want) {
			action = &plainer
		}
	}
	return action
}
