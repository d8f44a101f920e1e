package vm

import (
	"fmt"
	"strconv"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Place is the file and line of a rule.
func Place(span dsl.Span) string {
	if span.Source == nil {
		return ""
	}
	return span.Source.Name + ":" + strconv.Itoa(span.Line())
}

// Format spells a value for a person.
func (m *Machine) Format(t program.Type, raw int64) string {
	switch t.Kind {
	case program.Combatant:
		return m.Entrants[raw].Name
	case program.Member:
		return dsl.Words(t.Format(raw))
	}
	return t.Format(raw)
}

// Export gives a value as explain.Event describes them.
func (m *Machine) Export(t program.Type, raw int64) any {
	if t.Kind == program.Combatant {
		return m.Entrants[raw].ID
	}
	return t.Export(raw)
}

// Phrase states a relation, as in "ada sees bob".
func (m *Machine) Phrase(relation *program.Relation, first, second int) string {
	a, b := m.Entrants[first].Name, m.Entrants[second].Name
	if relation.Verb != "" {
		return a + " " + dsl.Words(relation.Verb) + " " + b
	}
	return fmt.Sprintf("%s(%s, %s)", dsl.Words(relation.Name), a, b)
}

// setting spells a named value, as in "size 2", "hidden" or "not hidden".
func (m *Machine) setting(name string, t program.Type, raw int64) string {
	switch {
	case t.Kind != program.Bool:
		return dsl.Words(name) + " " + m.Format(t, raw)
	case raw == 0:
		return "not " + dsl.Words(name)
	}
	return dsl.Words(name)
}
