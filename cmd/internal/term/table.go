package term

import (
	"slices"
	"strings"
)

const gutter = "  "

// A Table is rows in aligned columns. Its last column wraps if the line would be too long.
type Table struct {
	Indent int
	Right  []int // the columns, from 0, that are aligned to the right
	rows   [][]Styled
}

// Row adds a row. A cell is a Styled, or anything that fmt prints.
func (t *Table) Row(cells ...any) {
	row := make([]Styled, len(cells))
	for i, cell := range cells {
		row[i] = styled(cell)
	}
	t.rows = append(t.rows, row)
}

// Table prints a table.
func (w *Writer) Table(t *Table) {
	var widths []int
	for _, row := range t.rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell.Text))
		}
	}
	for _, row := range t.rows {
		line, used := strings.Repeat(" ", t.Indent), t.Indent
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-Width(cell.Text))
			switch {
			case slices.Contains(t.Right, i):
				line += padding + w.paint(cell) + gutter
			case i < len(widths)-1:
				line += w.paint(cell) + padding + gutter
			default:
				line += w.wrapCell(cell, used)
			}
			used += widths[i] + len(gutter)
		}
		w.Write([]byte(strings.TrimRight(line, " ") + "\n"))
	}
}

func (w *Writer) wrapCell(cell Styled, indent int) string {
	room := max(w.Width-indent, narrowest/2)
	lines := Wrap(cell.Text, room, room)
	for i, line := range lines {
		lines[i] = w.paint(cell.Style.Of(line))
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", indent))
}

// A Share is one bar of a chart.
type Share struct {
	Label string
	P     float64
	Note  string // goes after the percentage, such as a margin of error
}

// Chart prints probabilities as bars, of which a full one is certainty.
func (w *Writer) Chart(indent int, shares []Share) {
	const longest, percentage = 40, len(">99.99%")
	label, note := 0, 0
	for _, share := range shares {
		label, note = max(label, Width(share.Label)), max(note, Width(share.Note))
	}
	columns := min(longest, max(longest/4, w.Width-indent-label-percentage-note-3*len(gutter)))
	table := Table{Indent: indent, Right: []int{1}}
	for _, share := range shares {
		bar := Cyan.Of(Bar(share.P, columns))
		if note > 0 {
			table.Row(share.Label, Percent(share.P), Dim.Of(share.Note), bar)
		} else {
			table.Row(share.Label, Percent(share.P), bar)
		}
	}
	w.Table(&table)
}
