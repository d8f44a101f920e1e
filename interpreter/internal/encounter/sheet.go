package encounter

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter/gcs"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// A Sheet is what was read from a character's file.
type Sheet struct {
	Combatant // without an ID
	File      string
	Format    string // "YAML", or such as "GCS version 5"
	// GCS stands in place of Values for a GCS sheet, whose values depend on the rules.
	GCS *gcs.Sheet
}

// ReadSheet reads a GCS or a YAML sheet. It gives nil if nothing can be made of it.
func ReadSheet(files link.Files, ref link.Ref) (*Sheet, dsl.Diagnostics) {
	name, data, problem := files.Bytes(ref, link.Sheet)
	if problem != nil {
		return nil, dsl.Diagnostics{problem}
	}
	if IsGCS(name) {
		return readGCS(name, data)
	}
	source, problem := link.Decode(name, data)
	if problem != nil {
		return nil, dsl.Diagnostics{problem}
	}
	c, found := ReadCombatant(source)
	if c == nil {
		return nil, found
	}
	return &Sheet{Combatant: *c, File: name, Format: "YAML"}, found
}

// withSheets gives the combatant with all that its sheet says, and that sheet's own sheet, beneath its own keys.
func (r *resolver) withSheets(c Combatant) Combatant {
	var trail []string
	for ref := c.Sheet; ref.Text != "" && !r.full(); {
		sheet := r.sheet(ref)
		if sheet == nil {
			break
		}
		if slices.Contains(trail, sheet.File) {
			r.errorf(ref.Span, "these sheets name each other in a circle: %s", strings.Join(trail, ", "))
			break
		}
		if trail = append(trail, sheet.File); len(trail) > limits.Nesting {
			r.errorf(ref.Span, "sheets name sheets too deeply: the limit is %d", limits.Nesting)
			break
		}
		values := sheet.Values
		if sheet.GCS != nil {
			values = r.fromGCS(sheet, ref.Span, &c)
		}
		r.values += len(values) + len(sheet.Lines)
		if r.values > limits.EncounterValues {
			r.errorf(c.Sheet.Span, "the sheets have too many values together: the limit is %d", limits.EncounterValues)
			break
		}
		c.layOver(&sheet.Combatant, values)
		ref = sheet.Sheet
	}
	if c.former != nil {
		c.layOver(c.former, c.former.Values)
	}
	return c
}

// layOver fills in from another, and its values, what the combatant doesn't give itself.
func (c *Combatant) layOver(under *Combatant, values []Value) {
	c.Name, c.Side, c.Values = either(c.Name, under.Name), either(c.Side, under.Side), slices.Concat(values, c.Values)
	if c.Tactic.Text == "" && c.Lines == nil {
		c.Tactic, c.Lines = under.Tactic, under.Lines
	}
}

func either(own, fallback Text) Text {
	if own.Text == "" {
		return fallback
	}
	return own
}

// sheet reads a file once, however many combatants name it.
func (r *resolver) sheet(named Text) *Sheet {
	ref := link.Ref{Name: named.Text, Span: named.Span}
	key := link.Locate(ref)
	if sheet, known := r.sheets[key]; known {
		return sheet
	}
	if len(r.sheets) >= limits.Files {
		r.errorf(named.Span, "this encounter loads too many files: the limit is %d", limits.Files)
		return nil
	}
	sheet, found := ReadSheet(r.files, ref)
	r.add(found...)
	r.sheets[key] = sheet
	return sheet
}
