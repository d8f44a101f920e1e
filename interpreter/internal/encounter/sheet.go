package encounter

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter/gcs"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Sheet is what was read from a character's file.
type Sheet struct {
	Combatant // without an ID
	File      string
	Format    string // "YAML", or such as "GCS version 5"
	// Doubts say why some values of a GCS sheet deserve a second look.
	Doubts []gcs.Warning
}

// IsGCS reports whether a file is named as GCS names its characters and templates.
func IsGCS(file string) bool {
	return slices.Contains([]string{".gcs", ".gct"}, strings.ToLower(path.Ext(file)))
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

func readGCS(name string, data []byte) (*Sheet, dsl.Diagnostics) {
	// Messages cite the file without quoting it, since it may hold a player's real name.
	atLine := func(before int) dsl.Span {
		return (&dsl.Source{Name: name, Text: strings.Repeat("\n", before)}).Span(before, before)
	}
	start := atLine(0)
	if len(data) > limits.SheetBytes {
		return nil, dsl.Diagnostics{dsl.Errorf(start, "this sheet is too large: the limit is %d MiB", limits.SheetBytes>>20).
			WithHint("remove its portrait in GCS, and save it again")}
	}
	source, problem := dsl.DecodeAnySize(name, data)
	if problem != nil {
		problem.Span = atLine(problem.Span.Line() - 1)
		return nil, dsl.Diagnostics{problem}
	}
	text := source.Text
	read, fault := gcs.Read(text)
	if fault != nil {
		span := atLine(strings.Count(text[:min(fault.Offset, len(text))], "\n"))
		return nil, dsl.Diagnostics{{Span: span, Message: fault.Message, Hint: fault.Hint}}
	}
	sheet := &Sheet{File: name, Format: fmt.Sprint("GCS version ", read.Version), Doubts: read.Warnings}
	sheet.Name = Text{read.Name, start}
	for _, v := range read.Values {
		sheet.Values = append(sheet.Values, Value{Text{v.Name, start}, Text{v.Member, start}, Text{v.Text, start}})
	}
	return sheet, nil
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
		if r.values += len(sheet.Values) + len(sheet.Lines); r.values > limits.EncounterValues {
			r.errorf(c.Sheet.Span, "the sheets have too many values together: the limit is %d", limits.EncounterValues)
			break
		}
		for _, doubt := range sheet.Doubts {
			if r.field(doubt.About) != nil && !c.gives(doubt.About) {
				r.warn(sheet, doubt.Message).WithHint("to settle it, give %s beside the sheet in an encounter", doubt.About)
			}
		}
		c.Name, c.Side, c.Values = either(c.Name, sheet.Name), either(c.Side, sheet.Side), slices.Concat(sheet.Values, c.Values)
		if c.Tactic.Text == "" && c.Lines == nil {
			c.Tactic, c.Lines = sheet.Tactic, sheet.Lines
		}
		ref = sheet.Sheet
	}
	return c
}

func either(own, fallback Text) Text {
	if own.Text == "" {
		return fallback
	}
	return own
}

func (c *Combatant) gives(name string) bool {
	return slices.ContainsFunc(c.Values, func(v Value) bool { return dsl.Fold(v.Name.Text) == dsl.Fold(name) })
}

func (r *resolver) warn(sheet *Sheet, message string) *dsl.Diagnostic {
	warning := &dsl.Diagnostic{Span: sheet.Name.Span, Warning: true, Message: message}
	r.add(warning)
	return warning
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
	if r.add(found...); sheet != nil && IsGCS(sheet.File) {
		sheet = r.fitted(sheet, cmp.Or(named.Span, sheet.Name.Span))
	}
	r.sheets[key] = sheet
	return sheet
}

// fitted leaves out of a GCS sheet what the ruleset has no place for, which its user couldn't take out of the file.
func (r *resolver) fitted(sheet *Sheet, named dsl.Span) *Sheet {
	for _, name := range gcs.Essential() {
		if r.field(name) == nil {
			r.errorf(named, "a GCS sheet is for %s and rules like it, and these rules have no %s", gcs.Ruleset, name).
				WithHint("write the combatant's stats in the encounter, or in a YAML sheet")
			return nil
		}
	}
	var kept []Value
	var unused []string
	for _, v := range sheet.Values {
		switch field := r.field(v.Name.Text); {
		case field != nil && field.By == nil && v.Member.Text != "": // one value for all: the first is the main one
			if v.Member.Text = ""; len(kept) == 0 || kept[len(kept)-1].Name.Text != v.Name.Text {
				kept = append(kept, v)
			}
		case field != nil && (v.Member.Text == "" || indexByName(field.By.Members, v.Member.Text) >= 0):
			kept = append(kept, v)
		case v.Value.Text != "0":
			unused = append(unused, strings.TrimSpace(v.Name.Text+" "+v.Member.Text))
		}
	}
	if sheet.Values = kept; len(unused) > 0 {
		r.warn(sheet, "these rules have no place for the sheet's "+strings.Join(unused, ", "))
	}
	return sheet
}

func (r *resolver) field(name string) *program.Field {
	if at := indexByName(r.fieldNames, name); at >= 0 {
		return r.program.Fields[at]
	}
	return nil
}
