package interpreter

import (
	"maps"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// ActionParts are an action as values, which need no quoting. A value is a number, a bool, a Value, or a string for an id,
// a member of an enum, dice or a fraction.
type ActionParts struct {
	Who string `json:"who,omitempty"` // empty for an effect
	Do  string `json:"do"`            // a maneuver, "pass" or an effect
	// Targets are a maneuver's, and Values an effect's.
	Targets []string       `json:"targets,omitempty"`
	Values  []any          `json:"values,omitempty"`
	Options map[string]any `json:"options,omitempty"`
	// Choosing answers choices ahead of time.
	Choosing map[string]any `json:"choosing,omitempty"`
}

// Build is Prepare for an action that is given in parts. Ids are matched exactly.
func (f *Fight) Build(parts ActionParts) (*Action, error) {
	ids, words := parts.Targets, []string{core.Word(parts.Do)}
	if parts.Who != "" {
		ids, words = append([]string{parts.Who}, ids...), []string{core.Word(parts.Who), words[0]}
	}
	for _, id := range ids {
		if _, err := f.roster.Exactly(id); err != nil {
			return nil, err
		}
	}
	for _, id := range parts.Targets {
		words = append(words, core.Word(id))
	}
	for _, value := range parts.Values {
		words = append(words, f.literal(value))
	}
	words = append(words, f.assignments(parts.Options)...)
	if len(parts.Choosing) > 0 {
		words = append(words, "choosing", strings.Join(f.assignments(parts.Choosing), ", "))
	}
	return f.Prepare(strings.Join(words, " "))
}

func (m *match) assignments(values map[string]any) (words []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		words = append(words, core.Word(name)+"="+m.literal(values[name]))
	}
	return words
}

// literal spells a value as one word of an action, so that no text can be taken for more than a value.
func (m *match) literal(value any) string {
	text := spell(value)
	if _, isString := value.(string); isString && slices.Contains(m.roster.IDs, text) {
		return core.Word(text)
	}
	for _, kind := range []program.Kind{program.Int, program.Fraction, program.Dice} {
		t := program.Type{Kind: kind}
		if raw, err := parseValue(text, t); err == nil {
			return core.Literal(t, raw)
		}
	}
	if text == "true" || text == "false" {
		return text
	}
	return core.Word(text)
}
