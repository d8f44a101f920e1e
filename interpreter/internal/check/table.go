package check

import (
	"math/big"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

func (s *site) table(f *function, d *dsl.Table) {
	f.Type = s.plainType(d.Type, "a table's result")
	if len(d.Rows) == 0 {
		s.errorf(d.Name.Span, "table %s has no rows", f.Name).WithHint("add rows such as 1..3: 0")
		return
	}
	results := s.rowResults(f, d)
	for i, row := range d.Rows {
		s.countCopies(results[i], len(row.Key.Members)+len(row.Key.Bands)-1) // each key gets a row of its own
	}
	switch key := f.Params[0].Type; {
	case key.Kind == program.Member:
		f.Rows = s.memberRows(d, s.enumOf[key.Enum], results)
	case isNumber(key):
		f.Rows = s.bandRows(d, key, results)
	case key != unknown:
		s.errorf(d.Param.Span, "a table's key is a number or a member of an enum, not %s", describe(key)).
			WithHint("give the key a type, as in table %s(%s: int)", f.Name, d.Param.Name.Text)
	}
}

func (s *site) rowResults(f *function, d *dsl.Table) []*program.Expr {
	results := make([]*program.Expr, len(d.Rows))
	if d.Type == nil {
		written := make([]dsl.Expr, len(d.Rows))
		for i, row := range d.Rows {
			written[i] = row.Value
		}
		results = s.ofOneType(written, unknown)
		f.Type = s.unify(results)
		return results
	}
	for i, row := range d.Rows {
		results[i] = s.typed(row.Value, f.Type)
	}
	return results
}

// countCopies counts further copies of an expression toward the size of its declaration.
func (s *site) countCopies(e *program.Expr, copies int) {
	if copies < 1 {
		return
	}
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		size := 1
		if e.Op == program.Call {
			size += s.symbols[e.Function.Name].summary.size
		}
		s.summary.include(summary{size: min(size, limits.CompileWork/copies+1) * copies})
		return true
	}}.Exprs(e)
}

func (s *site) memberRows(d *dsl.Table, key *enum, results []*program.Expr) []*program.Row {
	rows := make([]*program.Row, len(key.Members))
	hadError := false
	for i, row := range d.Rows {
		if len(row.Key.Members) == 0 {
			s.errorf(row.Key.Span, "the rows of table %s are members of %s, not numbers", d.Name.Text, key.Name).
				WithHint("write %s", list(key.Members, "or"))
			hadError = true
		}
		for _, path := range row.Key.Members {
			if owner := path.Owner; owner.Text == key.Name {
				s.noteReference(owner.Span, key.head)
			} else if owner.Text != "" {
				s.errorf(owner.Span, "the rows of table %s are members of %s, not of %s", d.Name.Text, key.Name, owner.Text).
					WithHint("write %s", list(key.Members, "or"))
			}
			name := path.Name
			switch member := s.memberOf(key, name); {
			case member.Type == unknown:
				hadError = true
			case rows[member.Value-1] != nil:
				s.errorf(name.Span, "table %s has two rows for %s", d.Name.Text, name.Text).
					WithHint(`keep one; in an "amend", change a row with "replace"`).WithNote(rows[member.Value-1].Span, "the other row")
			default:
				rows[member.Value-1] = &program.Row{Range: program.Range{Min: member, Max: member}, Result: results[i], Span: row.Span}
			}
		}
	}
	s.spend(d.Span, len(rows))
	var absent []string
	at := d.Name.Span
	for i, row := range rows {
		if row == nil {
			absent = append(absent, key.Members[i])
			if added := key.heads[i].Span; added.Source != key.head.Source && added.Source != d.Source {
				at = added // the house rule that added the member is the file to mend
			}
		}
	}
	if len(absent) > 0 && !hadError && !s.broken[d.Name.Text] {
		s.diagnose(dsl.Errorf(at, "table %s has no row for %s", d.Name.Text, list(absent, "or")).
			WithHint("add a row for every member of %s; a house rule writes amend table %s { %s: … }", key.Name, d.Name.Text, absent[0]))
	}
	return rows
}

func (s *site) bandRows(d *dsl.Table, key program.Type, results []*program.Expr) []*program.Row {
	var rows []*program.Row
	hadError := false
	for i, row := range d.Rows {
		if len(row.Key.Members) > 0 {
			s.errorf(row.Key.Span, "the key of this table is a number, so a row cannot start with a name").WithHint("write numbers, as in 3..4:")
			hadError = true
		}
		for _, written := range row.Key.Bands {
			band := s.band(written, key)
			if band == nil {
				hadError = true
				continue
			}
			band.Span, band.Result = row.Span, results[i]
			rows = append(rows, band)
		}
	}
	if hadError || s.broken[d.Name.Text] {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b *program.Row) int {
		if order := compareEnds(a.Min, b.Min, -1); order != 0 {
			return order
		}
		return compareEnds(a.Max, b.Max, 1)
	})
	for i := 1; i < len(rows); i++ {
		s.checkAdjacent(d, rows[i-1], rows[i])
	}
	return rows
}

// compareEnds orders two ends of bands. A nil end is infinite, with the sign of open.
func compareEnds(a, b *program.Expr, open int) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return open
	case b == nil:
		return -open
	}
	return compareConstants(a, b)
}

// band is a row without its place and result, or nil after a mistake.
func (s *site) band(written *dsl.Band, key program.Type) *program.Row {
	band := &program.Row{Range: program.Range{Min: s.bound(written.Min, key), Max: s.bound(written.Max, key)}}
	if band.Min != nil && band.Min.Type == unknown || band.Max != nil && band.Max.Type == unknown {
		return nil
	}
	band.BelowMax = written.BelowMax
	if band.BelowMax && key == intType {
		band.BelowMax = false
		band.Max.Value--
	}
	if exceeds(band.Min, band.Max) || band.BelowMax && band.Min != nil && band.Min.Value == band.Max.Value {
		s.errorf(written.Span, "the band %s holds no value", excerpt(written.Span)).WithHint("write the lower end first")
		return nil
	}
	return band
}

func (s *site) bound(b *dsl.Bound, key program.Type) *program.Expr {
	switch {
	case b == nil:
		return nil
	case key == fractionType:
		if f, fits := value.FromRat(b.Value); fits {
			return constant(b.Span, key, int64(f))
		}
	case !b.Value.IsInt():
		s.errorf(b.Span, "the key of this table is a whole number, but %s is not", excerpt(b.Span)).WithHint(`give the key the type "fraction"`)
		return invalid(b.Span)
	case new(big.Int).Abs(b.Value.Num()).IsInt64():
		return constant(b.Span, key, b.Value.Num().Int64())
	}
	return s.tooManyDigits(b.Span)
}

// checkAdjacent checks that a row starts just where the one below it stops.
func (s *site) checkAdjacent(d *dsl.Table, below, row *program.Row) {
	const other = "the neighboring row"
	overlaps := below.Max == nil || row.Min == nil || exceeds(below.Max, row.Min)
	if !overlaps && below.Max.Value == row.Min.Value {
		row.AboveMin = !below.BelowMax
		single := row.Max != nil && row.Max.Value == row.Min.Value
		if overlaps = row.Min.Type == intType || single && row.AboveMin; !overlaps {
			return
		}
	}
	at, neighbor := row.Span, below.Span
	if below.Span.Source != d.Source { // blame the row that a house rule added
		at, neighbor = neighbor, at
	}
	if overlaps {
		shared := "the same keys"
		if row.Min != nil {
			shared = row.Min.Type.Format(row.Min.Value)
		}
		s.errorf(at, "table %s has two rows for %s", d.Name.Text, shared).WithHint("narrow one of the two").WithNote(neighbor, other)
	} else if keys := gap(below.Max, row.Min); keys != "" {
		s.errorf(at, "table %s has no row for %s", d.Name.Text, keys).WithHint("add a row, or widen one to meet its neighbor").
			WithNote(neighbor, other)
	}
}

// gap spells the keys between two ends, if there are any.
func gap(low, high *program.Expr) string {
	t := low.Type
	switch {
	case t == fractionType:
		return "keys between " + t.Format(low.Value) + " and " + t.Format(high.Value)
	case low.Value+1 == high.Value:
		return ""
	case low.Value+1 == high.Value-1:
		return t.Format(low.Value + 1)
	}
	return t.Format(low.Value+1) + ".." + t.Format(high.Value-1)
}
