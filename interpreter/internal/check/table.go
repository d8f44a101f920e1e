package check

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A table is the state of checking one table's rows.
type table struct {
	*dsl.Table
	site     *expr.Site
	log      *report.Log
	results  []*program.Expr // one for each written row
	hadError bool            // so a missing row goes unreported
}

func checkTable(s *expr.Site, f *program.Function, d *dsl.Table) {
	t := &table{Table: d, site: s, log: s.Log, hadError: s.Names.Broken[f.Name]}
	f.Type = s.Names.PlainType(d.Type, "a table's result")
	var values []dsl.Expr
	for _, row := range d.Rows {
		values = append(values, row.Value)
	}
	switch {
	case len(values) == 0:
		s.Log.Errorf(d.Name.Span, "table %s has no rows", f.Name).WithHint("add rows such as 1..3: 0")
		return
	case d.Type == nil:
		t.results = s.OfOneType(values, types.Unknown)
		f.Type = s.Types.Unify(t.results)
	default:
		t.results = s.Each(values, f.Type)
	}
	for i, row := range d.Rows {
		s.CountCopies(t.results[i], len(row.Key.Members)+len(row.Key.Bands)-1) // each key gets a row of its own
	}
	switch key := f.Params[0].Type; {
	case key.Kind == program.Member:
		f.Rows = t.memberRows(s.Names.EnumOf[key.Enum])
	case types.IsNumber(key):
		f.Rows = t.bandRows(key)
	case key != types.Unknown:
		s.Log.Errorf(d.Param.Span, "a table's key is a number or a member of an enum, not %s", report.Describe(key)).
			WithHint("give the key a type, as in table %s(%s: int)", f.Name, d.Param.Name.Text)
	}
}

func (t *table) memberRows(key *names.Enum) []*program.Row {
	rows := make([]*program.Row, len(key.Members))
	notMember := func(span dsl.Span, what string) {
		t.log.Errorf(span, "the rows of table %s are members of %s, not %s", t.Name, key.Name, what).WithHint("write %s", report.Or(key.Members))
	}
	for i, row := range t.Rows {
		if len(row.Key.Members) == 0 {
			notMember(row.Key.Span, "numbers")
			t.hadError = true
		}
		for _, path := range row.Key.Members {
			if owner := path.Owner; owner.Text == key.Name {
				t.site.Names.NoteReference(owner.Span, key.Head)
			} else if owner.Text != "" {
				notMember(owner.Span, "of "+owner.Text)
			}
			switch member := t.site.Names.MemberOf(key, path.Name); {
			case member.Type == types.Unknown:
				t.hadError = true
			case rows[member.Value-1] != nil:
				t.log.Errorf(path.Name.Span, "table %s has two rows for %s", t.Name, path.Name).
					WithHint(`keep one; in an "amend", change a row with "replace"`).WithNote(rows[member.Value-1].Span, "the other row")
			default:
				rows[member.Value-1] = &program.Row{Range: program.Range{Min: member, Max: member}, Result: t.results[i], Span: row.Span}
			}
		}
	}
	t.log.Spend(t.Span, len(rows))
	var absent []string
	at := t.Name.Span
	for i, row := range rows {
		if row == nil {
			absent = append(absent, key.Members[i])
			if added := key.Heads[i].Span; added.Source != key.Head.Source && added.Source != t.Source {
				at = added // the house rule that added the member is the file to mend
			}
		}
	}
	if len(absent) > 0 && !t.hadError {
		t.log.Add(dsl.Errorf(at, "table %s has no row for %s", t.Name, report.Or(absent)).
			WithHint("add a row for every member of %s; a house rule writes amend table %s { %s: … }", key.Name, t.Name, absent[0]))
	}
	return rows
}

func (t *table) bandRows(key program.Type) (rows []*program.Row) {
	for i, row := range t.Rows {
		if len(row.Key.Members) > 0 {
			t.log.Errorf(row.Key.Span, "the key of this table is a number, so a row cannot start with a name").WithHint("write numbers, as in 3..4:")
			t.hadError = true
		}
		for _, written := range row.Key.Bands {
			band := &program.Row{Span: row.Span, Result: t.results[i]}
			rows, t.hadError = append(rows, band), !t.fillBand(band, written, key) || t.hadError
		}
	}
	if t.hadError {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b *program.Row) int {
		return cmp.Or(compareEnds(a.Min, b.Min, -1), compareEnds(a.Max, b.Max, 1))
	})
	for i := 1; i < len(rows); i++ {
		t.checkAdjacent(rows[i-1], rows[i])
	}
	return rows
}

// compareEnds orders two ends of bands. A nil end is infinite, with the sign of open.
func compareEnds(a, b *program.Expr, open int) int {
	if a == nil || b == nil {
		return open * int(program.Truth(a == nil)-program.Truth(b == nil))
	}
	return a.Type.Compare(a.Value, b.Value)
}

// fillBand gives a row its ends, and reports whether they have no mistake.
func (t *table) fillBand(band *program.Row, written *dsl.Band, key program.Type) bool {
	band.Min, band.Max, band.BelowMax = t.bound(written.Min, key), t.bound(written.Max, key), written.BelowMax
	if band.Min != nil && band.Min.Type == types.Unknown || band.Max != nil && band.Max.Type == types.Unknown {
		return false
	}
	if band.BelowMax && key == types.Int {
		band.BelowMax = false
		band.Max.Value--
	}
	empty := types.Exceeds(band.Min, band.Max) || band.BelowMax && band.Min != nil && band.Min.Value == band.Max.Value
	if empty {
		t.log.Errorf(written.Span, "the band %s holds no value", report.Excerpt(written)).WithHint("write the lower end first")
	}
	return !empty
}

func (t *table) bound(b *dsl.Bound, key program.Type) *program.Expr {
	switch {
	case b == nil:
		return nil
	case key == types.Int && !b.Value.IsInt():
		t.log.Errorf(b.Span, "the key of this table is a whole number, but %s is not", report.Excerpt(b)).
			WithHint(`give the key the type "fraction"`)
		return types.Invalid(b.Span)
	}
	return t.site.Types.Number(b.Span, b.Value, key)
}

// checkAdjacent checks that a row starts just where the one below it stops.
func (t *table) checkAdjacent(below, row *program.Row) {
	const other = "the neighboring row"
	overlaps := below.Max == nil || row.Min == nil || types.Exceeds(below.Max, row.Min)
	if !overlaps && below.Max.Value == row.Min.Value {
		row.AboveMin = !below.BelowMax
		single := row.Max != nil && row.Max.Value == row.Min.Value
		if overlaps = row.Min.Type == types.Int || single && row.AboveMin; !overlaps {
			return
		}
	}
	at, neighbor := row.Span, below.Span
	if below.Span.Source != t.Source { // blame the row that a house rule added
		at, neighbor = neighbor, at
	}
	if overlaps {
		shared := "the same keys"
		if row.Min != nil {
			shared = row.Min.Type.Format(row.Min.Value)
		}
		t.log.Errorf(at, "table %s has two rows for %s", t.Name, shared).WithHint("narrow one of the two").WithNote(neighbor, other)
	} else if keys := gap(below.Max, row.Min); keys != "" {
		t.log.Errorf(at, "table %s has no row for %s", t.Name, keys).WithHint("add a row, or widen one to meet its neighbor").
			WithNote(neighbor, other)
	}
}

// gap spells the keys between two ends, if there are any.
func gap(low, high *program.Expr) string {
	switch t := low.Type; {
	case t == types.Fraction:
		return "keys between " + t.Format(low.Value) + " and " + t.Format(high.Value)
	case low.Value+1 == high.Value:
		return ""
	case low.Value+1 == high.Value-1:
		return t.Format(low.Value + 1)
	default:
		return t.Format(low.Value+1) + ".." + t.Format(high.Value-1)
	}
}
