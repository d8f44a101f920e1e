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
	pair := program.PairSetting{Setting: program.Setting{Field: stat}, Who: who}
	earlier, twice := r.pairsGiven[pair]
	switch values := given.Values; {
	case who[0] < 0 || who[1] < 0:
	case who[0] == who[1]:
		r.errorf(given.Second.Span, "%s is between two different combatants, and this names %q twice", stat.Name, given.Second.Text)
	case twice:
		r.errorf(given.Name.Span, "this %s is given twice", stat.Name).WithHint("keep one").WithNote(earlier, "the first is here")
	case len(values) != 1 || dsl.Fold(values[0].spelled()) != PairKey:
		r.errorf(given.Name.Span, "%s is a stat of a pair, which takes one %q and nothing else", stat.Name, PairKey).
			WithHint(`put "%s:" with %s on the line under it`, PairKey, describe(stat.Type))
	default:
		if r.pairsGiven == nil {
			r.pairsGiven = map[program.PairSetting]dsl.Span{}
		}
		r.pairsGiven[pair] = given.Name.Span
		constant, problem := ParseValue(stat.Name, values[0].Value, stat.Type)
		if problem != nil {
			r.add(problem)
		}
		pair.Value = constant
		r.pairs = append(r.pairs, pair)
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
