package arena

import (
	"cmp"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A Deed is a maneuver as it would be made in some state, however its options are written.
type Deed struct {
	Maneuver *program.Maneuver
	// Args are its actor, its targets and its options. An option that has the value of its default is Default.
	Args []int64
}

// Default stands among a Deed's Args for an option that is left as it is.
const Default = math.MinInt64

// Options returns the last of the Args.
func (d Deed) Options() []int64 { return d.Args[1+len(d.Maneuver.Params):] }

// CompareDeeds orders deeds by their maneuvers' names, and then by their arguments.
func CompareDeeds(a, b Deed) int {
	return cmp.Or(cmp.Compare(a.Maneuver.Name, b.Maneuver.Name), slices.Compare(a.Args, b.Args))
}

// Deeds resolves a plan's maneuvers in the present state, and sorts them.
func (w *World) Deeds(plan []*schedule.Request) (deeds []Deed) {
	for _, request := range plan {
		m := request.Maneuver
		args, _ := request.Vet(&w.Fight.Runtime)
		if m == nil || args == nil {
			continue
		}
		deed := Deed{m, slices.Clone(args)}
		for i, option := range m.Options {
			if option.Default != nil && args[1+len(m.Params)+i] == w.Fight.DefaultOf(m, option, args) {
				deed.Options()[i] = Default
			}
		}
		deeds = append(deeds, deed)
	}
	slices.SortStableFunc(deeds, CompareDeeds)
	return deeds
}

// A Ban reports whether a Deed, given by its parts, is forbidden.
type Ban = func(m *program.Maneuver, args []int64) bool

// Forbidden reports whether a plan has a deed that is banned.
func (w *World) Forbidden(plan []*schedule.Request, forbids Ban) bool {
	return slices.ContainsFunc(w.Deeds(plan), func(d Deed) bool { return forbids(d.Maneuver, d.Args) })
}
