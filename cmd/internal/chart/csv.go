package chart

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A sheet is a table for a spreadsheet. Its chances run from 0 to 1, and a sampled figure has the ends of its 95% interval beside it.
type sheet [][]string

func (s sheet) bytes() []byte {
	var out bytes.Buffer
	plainNumber := regexp.MustCompile(`^[-+]?[0-9.]+(e[-+]?[0-9]+)?$`)
	for _, row := range s {
		for i, cell := range row {
			// A spreadsheet would run text that begins like a formula.
			row[i] = dsl.Printable(cell)
			if strings.IndexAny(strings.TrimSpace(row[i]), "=+-@") == 0 && !plainNumber.MatchString(cell) {
				row[i] = "'" + row[i]
			}
		}
	}
	csv.NewWriter(&out).WriteAll(s) // a buffer can't fail
	return out.Bytes()
}

func number(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) }

func readingCells(r *odds.Reading, withInterval bool) []string {
	cells := make([]string, 3)
	if r != nil {
		cells[0] = number(r.Value)
		if r.Interval != nil {
			cells[1], cells[2] = number(r.Interval[0]), number(r.Interval[1])
		}
	}
	if withInterval {
		return cells
	}
	return cells[:1]
}

// ResultCSV has a row for each figure, each value of an ask and each round.
func ResultCSV(r *odds.Result) []byte {
	rows := sheet{{"figure", "method", "value", "low", "high"}}
	add := func(label string, reading *odds.Reading) {
		rows = append(rows, append([]string{label, string(r.Method)}, readingCells(reading, true)...))
	}
	for _, figure := range r.Figures() {
		add(Label(figure), r.Read(figure))
	}
	for _, answer := range r.Asks {
		for _, v := range answer.Values {
			if answer.Mean != nil {
				add(answer.Ask+" is "+v.Text, &odds.Reading{Value: v.P, Interval: v.Interval})
			}
		}
	}
	if r.Length != nil {
		for round, p := range r.Length.Rounds {
			add("stops in round "+strconv.Itoa(round), &odds.Reading{Value: p, Interval: r.Sample.IntervalOf(p)})
		}
		add("stops later", &odds.Reading{Value: r.Length.Longer, Interval: r.Sample.IntervalOf(r.Length.Longer)})
	}
	rows.addBest("", slices.Repeat([]*odds.Best{r.Best}, len(rows)-1))
	return rows.bytes()
}

// ComparisonCSV has a row for each figure under each house rule, and first for those under best play.
func ComparisonCSV(c *odds.Comparison) []byte {
	rows := sheet{{"rules", "figure", "before", "before low", "before high", "after", "after low", "after high", "change", "verdict"}}
	var before, after []*odds.Best
	for _, c := range []*odds.Comparison{c.Best, c} {
		for i := 0; c != nil && i < len(c.After); i++ {
			for _, row := range c.Rows {
				cells := append([]string{c.After[i].Name, Label(row.Figure)}, readingCells(row.Before, true)...)
				cells = append(cells, readingCells(readingOf(row.After[i]), true)...)
				if d := row.After[i]; !isUnmatched(d) {
					rows = append(rows, append(cells, number(*d.Change), string(d.Verdict)))
				} else {
					rows = append(rows, append(cells, "", ""))
				}
				before, after = append(before, orNone(c.Before).Best), append(after, orNone(c.After[i].Result).Best)
			}
		}
	}
	rows.addBest("before ", before)
	rows.addBest("after ", after)
	return rows.bytes()
}

// SweepCSV has a row for each point, and a column for each figure.
func SweepCSV(s *odds.Sweep) []byte {
	isSampled := slices.ContainsFunc(allPoints(s), func(p odds.Point) bool { return p.Sample != nil })
	hasRemarks := slices.ContainsFunc(allPoints(s), func(p odds.Point) bool { return p.Error != "" || p.Warnings != nil })
	header := slices.Concat([]string{"rules"}, each(s.Axes, func(a odds.Axis) string { return a.Name }), []string{"method"})
	for _, figure := range s.Figures {
		header = append(header, Label(figure))
		if isSampled {
			header = append(header, Label(figure)+" low", Label(figure)+" high")
		}
	}
	if hasRemarks {
		header = append(header, "error", "warnings")
	}
	rows := sheet{header}
	for i, name := range seriesNames(s) {
		for _, point := range s.Series[i].Points {
			row := append(append([]string{name}, point.At...), string(point.Method))
			for _, reading := range point.Readings {
				row = append(row, readingCells(reading, isSampled)...)
			}
			if hasRemarks {
				row = append(row, firstLine(point.Error), strings.Join(point.Warnings, "; "))
			}
			rows = append(rows, row)
		}
	}
	rows.addBest("", bestOfPoints(s))
	if len(s.Series) == 1 {
		rows = each(rows, func(row []string) []string { return row[1:] })
	}
	return rows.bytes()
}

// addBest gives the sheet columns for the best play behind each row after its header, unless there is none.
func (s sheet) addBest(prefix string, rows []*odds.Best) {
	if !slices.ContainsFunc(rows, func(best *odds.Best) bool { return best != nil }) {
		return
	}
	for _, name := range []string{"best play for", "best play", "gap", "margin of learning", "options cut"} {
		s[0] = append(s[0], prefix+name)
	}
	for i, best := range rows {
		cells := make([]string, 5)
		if best != nil {
			cells = []string{strings.Join(best.Sides, "; "), best.Method, number(best.Gap), number(best.Margin), strings.Join(best.Bounded, "; ")}
		}
		s[1+i] = append(s[1+i], cells...)
	}
}
