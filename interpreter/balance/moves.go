package balance

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A feature is a Move, as something that a deed may have.
type feature struct {
	maneuver *program.Maneuver
	option   int   // or whole
	value    int64 // or anyValue
}

const whole, anyValue = -1, arena.Default

// featuresOf lists a maneuver and then each option, followed by its values if they have names. It leaves out what is the GM's.
func featuresOf(m *program.Maneuver) []feature {
	if m.ByGM {
		return nil
	}
	features := []feature{{m, whole, anyValue}}
	for i, option := range m.Options {
		if option.ByGM {
			continue
		}
		if option.Default != nil {
			features = append(features, feature{m, i, anyValue})
		}
		var values []int64
		if t := option.Var.Type; t.Kind == program.Member {
			for member := range t.Enum.Members {
				values = append(values, int64(member+1))
			}
		} else if t.Kind == program.Bool && option.Default == nil {
			values = []int64{0, 1}
		}
		for _, value := range values {
			if option.Default == nil || option.Default.Op != program.Const || option.Default.Value != value {
				features = append(features, feature{m, i, value})
			}
		}
	}
	return features
}

func (f feature) in(deed arena.Deed) bool {
	if deed.Maneuver != f.maneuver || f.option == whole {
		return deed.Maneuver == f.maneuver
	}
	given := deed.Options()[f.option]
	return given != arena.Default && (f.value == anyValue || f.value == given)
}

func (f feature) move() Move {
	move := Move{Maneuver: f.maneuver.Name}
	if f.option != whole {
		option := f.maneuver.Options[f.option]
		move.Option = option.Name
		if f.value != anyValue {
			move.Option += "=" + option.Var.Type.Format(f.value)
		}
	}
	return move
}

// within returns the feature that every deed with this one has too: for a value its option, and for an option its maneuver.
func (f feature) within() feature {
	if f.value != anyValue && f.maneuver.Options[f.option].Default != nil {
		return feature{f.maneuver, f.option, anyValue}
	}
	return feature{f.maneuver, whole, anyValue}
}

// additions lists the maneuvers, options, values and choices that only the later of two programs has.
func additions(before, after *program.Program) (added []Addition) {
	had := map[Move]bool{}
	for _, m := range before.Maneuvers {
		for _, f := range featuresOf(m) {
			had[f.move()] = true
		}
	}
	for _, m := range after.Maneuvers {
		for _, f := range featuresOf(m) {
			if move := f.move(); !had[move] && (f.option == whole || had[f.within().move()]) {
				added = append(added, Addition{Maneuver: move.Maneuver, Option: move.Option})
			}
		}
	}
	for _, f := range after.Functions {
		if f.Kind == program.Choice && !slices.ContainsFunc(before.Functions, func(old *program.Function) bool { return old.Name == f.Name }) {
			added = append(added, Addition{Choice: f.Name})
		}
	}
	return added
}

// Covers reports whether a move is what was added, or for an added option, one of its values.
func (a Addition) Covers(move Move) bool {
	return a.Maneuver == move.Maneuver && (a.Option == move.Option || a.Option != "" && strings.HasPrefix(move.Option, a.Option+"="))
}

// spell writes a deed as a line of a tactic would, given a word for each target.
func spell(deed arena.Deed, target func(who int64) string) string {
	m := deed.Maneuver
	words := []string{m.Name}
	for _, who := range deed.Args[1 : 1+len(m.Params)] {
		words = append(words, target(who))
	}
	for i, value := range deed.Options() {
		if value != arena.Default {
			words = append(words, m.Options[i].Name+"="+core.Literal(m.Options[i].Var.Type, value))
		}
	}
	return strings.Join(words, " ")
}
