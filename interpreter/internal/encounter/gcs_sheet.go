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
)

// WieldsKey is the key beside a GCS sheet that names the weapon or the natural attack to take from it.
const WieldsKey = "wields"

// IsGCS reports whether a file is named as GCS names its characters and templates.
func IsGCS(file string) bool {
	return slices.Contains([]string{".gcs", ".gct"}, strings.ToLower(path.Ext(file)))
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
	sheet := &Sheet{File: name, Format: fmt.Sprint("GCS version ", read.Version), GCS: read}
	sheet.Name = Text{read.Name, start}
	return sheet, nil
}

// fromGCS gives the values that these rules take from a GCS sheet for one combatant, and takes WieldsKey out of his own.
func (r *resolver) fromGCS(sheet *Sheet, named dsl.Span, c *Combatant) (values []Value) {
	start := sheet.Name.Span
	var wields []string
	c.Values = slices.DeleteFunc(slices.Clone(c.Values), func(v Value) bool {
		if dsl.Fold(v.Name.Text) != WieldsKey || indexByName(r.fieldNames, WieldsKey) >= 0 {
			return false
		}
		if problem := sheet.GCS.CheckAttack(v.Value.Text); problem != nil {
			problem.Span = v.Value.Span
			r.add(problem)
		}
		wields = append(wields, v.Value.Text)
		return true
	})
	fit, err := sheet.GCS.Fit(r.program, wields, c.gives)
	if err != nil {
		r.errorf(cmp.Or(named, start), "%v", err).WithHint("write the combatant's stats in the encounter, or in a YAML sheet")
		return nil
	}
	for _, doubt := range fit.Warnings {
		warning := &dsl.Diagnostic{Span: start, Warning: true, Message: doubt.Message}
		if doubt.About != "" {
			warning.WithHint("to settle it, give %s beside the sheet in an encounter", doubt.About)
		}
		r.add(warning)
	}
	if fit.Unmodeled != nil {
		owned := fmt.Sprintf("%.60s has %s", cmp.Or(c.Name.Text, sheet.Name.Text, c.ID.Text), strings.Join(fit.Unmodeled, ", "))
		if !slices.Contains(r.unmodeled, owned) {
			r.unmodeled = append(r.unmodeled, owned)
		}
	}
	for _, v := range fit.Values {
		values = append(values, Value{Text{v.Name, start}, Text{v.Member, start}, Text{v.Text, start}})
	}
	return values
}

func (c *Combatant) gives(name string) bool {
	return slices.ContainsFunc(c.Values, func(v Value) bool { return dsl.Fold(v.Name.Text) == dsl.Fold(name) })
}

// warnOfUnmodeled says in one line which traits of all the combatants matter and have no rules.
func (r *resolver) warnOfUnmodeled() {
	if r.unmodeled != nil {
		r.add(&dsl.Diagnostic{Warning: true, Message: "traits that bear on this fight are not modeled: " + strings.Join(r.unmodeled, "; ")})
	}
}
