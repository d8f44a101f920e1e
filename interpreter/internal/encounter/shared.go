package encounter

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// PairKey is the key under which an entry of "relations" gives a stat of a pair its value.
const PairKey = "value"

// shared parses the values of the shared state. Those from the rules' settings go last, and so win.
func (r *resolver) shared() []program.Setting {
	parse := func(r *resolver, values ...Value) []program.Setting {
		return r.settings(values, r.program.Shared, "these rules have no shared state", nil)
	}
	own := slices.DeleteFunc(slices.Clone(r.encounter.Shared), func(v Value) bool {
		return r.omits(v.spelled(), func(r *resolver) { parse(r, v) })
	})
	return append(parse(r, own...), r.program.Preset...)
}

// pairNames are what "relations" may list: the relations, and then the stats of a pair.
func (r *resolver) pairNames() []string {
	return append(namesOf(r.program.Relations, (*program.Relation).Called), fieldNames(r.program.Pairs)...)
}

// pair parses an entry of "relations" that names a stat of a pair.
func (r *resolver) pair(stat *program.Field, given *Relation, who [2]int) {
	if len(given.Values) != 1 || dsl.Fold(given.Values[0].spelled()) != PairKey {
		r.errorf(given.Name.Span, "%s is a stat of a pair, which takes one %q and nothing else", stat.Name, PairKey).
			WithHint(`put "%s:" with %s on the line under it`, PairKey, describe(stat.Type))
	} else if constant, problem := ParseValue(stat.Name, given.Values[0].Value, stat.Type); problem != nil {
		r.add(problem)
	} else {
		r.pairs = append(r.pairs, program.PairSetting{Setting: program.Setting{Field: stat, Value: constant}, Who: who})
	}
}

// hintAtOwner says where a field belongs that is given in the wrong place.
func (r *resolver) hintAtOwner(problem *dsl.Diagnostic, name string) {
	switch {
	case indexByName(fieldNames(r.program.Shared), name) >= 0:
		problem.WithHint(`%s belongs to the whole fight: set it without a combatant, as under "shared:" in an encounter`, name)
	case indexByName(fieldNames(r.program.Pairs), name) >= 0:
		problem.WithHint(`%s is a stat of a pair: name both combatants, as under "relations:" in an encounter`, name)
	case len(r.program.Shared) > 0 && indexByName(fieldNames(r.program.Fields), name) >= 0:
		problem.WithHint("each combatant has a %s of his own: say whose it is", name)
	}
}
