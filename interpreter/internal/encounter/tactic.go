package encounter

import (
	"reflect"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// tactic looks up or compiles a combatant's tactic. It returns nil if there is none, or after a mistake.
func (r *resolver) tactic(c *Combatant) *program.Tactic {
	lines := c.Lines
	if written := c.Tactic.Text; strings.TrimSpace(written) != "" {
		tactics := append(slices.Clip(r.program.Tactics), program.Best)
		names := namesOf(tactics, func(t *program.Tactic) string { return t.Name })
		if at := indexByName(names, written); at >= 0 {
			return tactics[at]
		}
		if !r.startsAsLine(written) {
			problem := r.errorf(c.Tactic.Span, "these rules have no tactic %q", written).WithHint("give a list of the tactic's lines instead")
			hintAmong(problem, written, names)
			return nil
		}
		lines = nil
		for line := range strings.Lines(written) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				lines = append(lines, Text{line, c.Tactic.Span})
			}
		}
	}
	if lines == nil || r.full() {
		return nil
	}
	var parts []dsl.Line
	for _, line := range lines {
		if part := r.line(line); part != nil {
			parts = append(parts, part)
		}
	}
	checked, err := r.rules.Tactic(parts, r.encounter.ids())
	r.add(dsl.Problems(err)...)
	if checked != nil {
		checked.Written = namesOf(lines, func(line Text) string { return line.Text })
	}
	return checked
}

// startsAsLine reports whether text begins like a tactic's line, and so is not the name of a tactic.
func (r *resolver) startsAsLine(text string) bool {
	starts := namesOf(r.program.Maneuvers, func(m *program.Maneuver) string { return m.Name })
	return indexByName(append(starts, "pass", "choose", "follow"), strings.Fields(text)[0]) >= 0
}

// line parses one line, and moves its spans to where it stands in its file.
func (r *resolver) line(line Text) dsl.Line {
	if r.full() {
		return nil
	}
	alone := &dsl.Source{Name: "tactic", Text: line.Text}
	part, found := dsl.ParseTacticLine(alone)
	r.add(found...)
	if line.Span.Source == nil {
		return part
	}
	verbatim := line.Span.Text() == line.Text
	eachSpan(reflect.ValueOf([]any{part, found}), func(span *dsl.Span) {
		switch {
		case span.Source != alone:
		case verbatim:
			*span = line.Span.Source.Span(line.Span.Start+span.Start, line.Span.Start+span.End)
		default:
			*span = line.Span
		}
	})
	return part
}

func eachSpan(v reflect.Value, visit func(*dsl.Span)) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		eachSpan(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachSpan(v.Index(i), visit)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[dsl.Span]() {
			visit(v.Addr().Interface().(*dsl.Span))
			return
		}
		for i := range v.NumField() {
			eachSpan(v.Field(i), visit)
		}
	}
}
