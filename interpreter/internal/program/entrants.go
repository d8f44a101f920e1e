package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
)

// Nobody stands where the position of a combatant is expected, but there is none.
const Nobody = -1

// Entrants are the combatants of a fight, by position. They give names to the values that refer to one.
type Entrants []Entrant

// Sides lists each side once, in the order of its first member.
func (e Entrants) Sides() (sides []string) {
	for _, entrant := range e {
		if !slices.Contains(sides, entrant.Side) {
			sides = append(sides, entrant.Side)
		}
	}
	return sides
}

// Format spells a value for a person.
func (e Entrants) Format(t Type, raw int64) string {
	switch t.Kind {
	case Combatant:
		return e[raw].Name
	case Member:
		return dsl.Words(t.Format(raw))
	default:
		return t.Format(raw)
	}
}

// Export is Type.Export, with a combatant as his id.
func (e Entrants) Export(t Type, raw int64) any {
	if t.Kind == Combatant {
		return e[raw].ID
	}
	return t.Export(raw)
}

// Phrase states a relation, as in "ada sees bob".
func (e Entrants) Phrase(relation *Relation, first, second int) string {
	if relation.Verb != "" {
		return e[first].Name + " " + dsl.Words(relation.Verb) + " " + e[second].Name
	}
	return fmt.Sprintf("%s(%s, %s)", dsl.Words(relation.Name), e[first].Name, e[second].Name)
}

// Compose fills in a message, given the values of its expressions.
func (e Entrants) Compose(text *Text, values []int64) string {
	var composed strings.Builder
	for i, piece := range text.Pieces {
		composed.WriteString(piece)
		if i < len(values) {
			composed.WriteString(e.Format(text.Values[i].Type, values[i]))
		}
	}
	return composed.String()
}

// Positions find combatants by their ids.
type Positions struct{ exact, folded map[string]int }

// PositionsOf indexes some ids. Of two that are the same, it finds the first.
func PositionsOf(ids []string) Positions {
	p := Positions{make(map[string]int, len(ids)), make(map[string]int, len(ids))}
	for position, id := range ids {
		if _, taken := p.exact[id]; taken {
			continue
		}
		p.exact[id] = position
		folded := dsl.Fold(id)
		if _, taken := p.folded[folded]; taken {
			position = Nobody
		}
		p.folded[folded] = position
	}
	return p
}

// Find matches an id exactly, or else in any spelling that dsl.Fold makes equal, unless that would fit several.
func (p Positions) Find(id string) (position int, found bool) {
	if position, found = p.exact[id]; found || len(p.exact) == 0 {
		return position, found
	}
	position, found = p.folded[dsl.Fold(id)]
	return position, found && position != Nobody
}

// Alike reports whether several ids differ from one only in spelling.
func (p Positions) Alike(id string) bool { return p.folded[dsl.Fold(id)] == Nobody }
