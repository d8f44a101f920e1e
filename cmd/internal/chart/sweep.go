package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A scale is the range over which a sweep's main figure is drawn.
type scale struct{ low, high float64 }

func scaleOf(s *odds.Sweep) (sc scale) {
	if s.Figures[0].IsChance() {
		return scale{0, 1}
	}
	for _, point := range allPoints(s) {
		if r := point.Readings[0]; r != nil {
			sc.low, sc.high = min(sc.low, r.Value), max(sc.high, r.Value)
		}
	}
	step := roundStep((sc.high - sc.low) / 5)
	sc.low = math.Floor(sc.low/step) * step
	sc.high = max(math.Ceil(sc.high/step)*step, sc.low+step)
	return sc
}

func (sc scale) share(x float64) float64 { return (x - sc.low) / (sc.high - sc.low) }

func seriesNames(s *odds.Sweep) []string {
	return append([]string{"before"}, shortNames(each(s.Series[1:], func(series odds.Series) string { return series.Name }))...)
}

// underRules follows a place or a title with the name of a series, if there are several.
func underRules(s *odds.Sweep, series int) string {
	if len(s.Series) == 1 {
		return ""
	}
	return " (" + seriesNames(s)[series] + ")"
}

func allPoints(s *odds.Sweep) []odds.Point {
	return slices.Concat(each(s.Series, func(series odds.Series) []odds.Point { return series.Points })...)
}

// changeAt is how a series' main figure differs at a point from that of the first series.
func changeAt(s *odds.Sweep, series, point int) *odds.Difference {
	return odds.Between(s.Series[0].Points[point].Readings[0], s.Series[series].Points[point].Readings[0])
}

// place words a point, as in "ada.speed=3, bonus=2".
func place(s *odds.Sweep, point odds.Point) string {
	var settings []string
	for i, axis := range s.Axes {
		settings = append(settings, axis.Name+"="+valueName(axis, point.At[i]))
	}
	return strings.Join(settings, ", ")
}

// Sweep prints a table, with a curve for one axis and as a heat map for two. The findings go under it.
func Sweep(w *term.Writer, s *odds.Sweep, findings []string) {
	findings = slices.Concat(summary(s), findings)
	shown := withShortValues(s)
	switch {
	case len(s.Axes) == 2:
		for i, series := range shown.Series {
			printHeatMap(w, shown, series, Label(s.Figures[0])+underRules(s, i))
		}
	case len(s.Series) == 1:
		printCurve(w, shown)
	default:
		printCurves(w, shown)
	}
	for _, finding := range findings {
		w.Wrap("", "  ", term.Bold.Of(finding))
	}
	printFoot(w, SweepNotes(s), sweepPlay(s), sweepMethod(s))
}

// SweepNotes say what a sweep's numbers alone might hide.
func SweepNotes(s *odds.Sweep) (notes []string) {
	var worst odds.Point
	cut, doubted := map[int]bool{}, map[int]bool{}
	for i, series := range s.Series {
		name := seriesNames(s)[i]
		if at := slices.IndexFunc(series.Points, func(p odds.Point) bool { return p.Error != "" }); at >= 0 && series.Summary == nil {
			where := place(s, series.Points[at]) + underRules(s, i)
			notes = append(notes, noReading+" is where it can't be played, as at "+where+": "+firstLine(series.Points[at].Error))
		}
		if i == 0 {
			notes = append(notes, lackNotes(withoutHouseRule, series.Omitted, series.Replaced)...)
		} else {
			notes = append(notes, lackNotes("With "+name, series.Omitted, series.Replaced)...)
		}
		notes = append(notes, unusedNotes(name, series.Unused, series.Players)...)
		for j, point := range series.Points {
			if point.Unfinished > 0 {
				cut[j] = true
			}
			if point.Unfinished > worst.Unfinished {
				worst = point
			}
			if point.Warnings != nil {
				doubted[j] = true
			}
		}
	}
	all := thousands(len(s.Series[0].Points))
	if len(cut) > 0 {
		notes = append(notes, fmt.Sprintf("Fights were cut off at %s of the %s values, most at %s (%s). %s",
			thousands(len(cut)), all, place(s, worst), term.WholePercent(worst.Unfinished), cutOff(worst.Sample.GivenUp)))
	}
	if len(doubted) > 0 {
		notes = append(notes, fmt.Sprintf("There are warnings on %s of the %s sheets, which --json and --csv list.",
			thousands(len(doubted)), all))
	}
	return notes
}

func sweepPlay(s *odds.Sweep) string {
	players := each(s.Series, func(series odds.Series) []odds.Player { return series.Players })
	return withBest(playOfSeveral(players[0], seriesNames(s)[1:], players[1:]), bestOfPoints(s)...)
}

func bestOfPoints(s *odds.Sweep) []*odds.Best {
	return each(allPoints(s), func(p odds.Point) *odds.Best { return p.Best })
}

// Closest words, for each series, the point whose main figure is nearest to a target.
func Closest(s *odds.Sweep, target float64) (notes []string) {
	main := s.Figures[0]
	aim := fmt.Sprintf("%.6g", target)
	if main.IsChance() {
		aim = fmt.Sprintf("%.6g%%", 100*target)
	}
	for i, series := range s.Series {
		if point := series.Closest(target); point != nil {
			notes = append(notes, fmt.Sprintf("Closest to %s%s: %s, where %s %s.",
				aim, underRules(s, i), place(s, *point), Label(main), spell(main, point.Readings[0])))
		}
	}
	return notes
}

func sweepMethod(s *odds.Sweep) string {
	return methodOfSeveral(each(allPoints(s), func(p odds.Point) *odds.Sample { return p.Sample }))
}

// The least and the most columns for a curve.
const leastCurve, mostCurve = 20, 40

// printCurve shows as many figures as fit, and the first as bars.
func printCurve(w *term.Writer, s *odds.Sweep) {
	axis, sc := s.Axes[0], scaleOf(s)
	table, header := term.Table{Right: []int{0}}, []any{term.Bold.Of(axis.Name)}
	room := w.Width - 2 - widest(axis.Values, axis.Name)
	shown := 0
	for ; shown < len(s.Figures); shown++ {
		label := Label(s.Figures[shown])
		width := 2 + max(term.Width(label), len("~100.0%"))
		if shown > 0 && room-width < leastCurve {
			break
		}
		room, table.Right, header = room-width, append(table.Right, len(header)), append(header, term.Bold.Of(label))
	}
	table.Row(header...)
	for j, point := range s.Series[0].Points {
		cells := []any{axis.Values[j]}
		for i, figure := range s.Figures[:shown] {
			cells = append(cells, spell(figure, point.Readings[i]))
		}
		if r := point.Readings[0]; r != nil {
			cells = append(cells, term.Cyan.Of(term.Bar(sc.share(r.Value), min(max(room, leastCurve/2), mostCurve))))
		}
		if !isUnplayedSheet(s, j) {
			table.Row(cells...)
		}
	}
	w.Table(&table)
	printUnplayedSheets(w, s)
	w.Println()
	if left := len(s.Figures) - shown; left > 0 {
		w.Printf("--csv has %s.\n", counted(left, "more figure"))
	}
}

// widest is the width of the widest of some texts.
func widest(texts []string, more ...string) int {
	return slices.Max(each(slices.Concat(texts, more), term.Width))
}

// printCurves shows the main figure under each set of rules. On the curve, each has the mark that heads its column.
func printCurves(w *term.Writer, s *odds.Sweep) {
	axis, main, sc := s.Axes[0], s.Figures[0], scaleOf(s)
	marks := []rune("o123456789")
	if len(s.Series) == 2 {
		marks[1] = '*'
	}
	table, header := term.Table{Right: []int{0}}, []any{term.Bold.Of(axis.Name)}
	room := w.Width - 4 - widest(axis.Values, axis.Name)
	for i, name := range seriesNames(s) {
		label := string(marks[min(i, len(marks)-1)]) + " " + name
		table.Right, header = append(table.Right, len(header)), append(header, term.Bold.Of(label))
		room -= 2 + max(term.Width(label), len("~100.0%"))
		if i > 0 {
			table.Right, header = append(table.Right, len(header)), append(header, term.Bold.Of("change"))
			changes := make([]string, len(axis.Values))
			for j := range changes {
				changes[j] = spellMeasure(s, i, j)
			}
			room -= 2 + widest(changes, "change")
		}
	}
	heading(w, Label(main), "")
	table.Row(header...)
	for j, value := range axis.Values {
		cells, curve := []any{value}, []rune(strings.Repeat("·", min(max(room, 0), mostCurve)))
		for i, series := range s.Series {
			r := series.Points[j].Readings[0]
			cells = append(cells, spell(main, r))
			if i > 0 {
				cells = append(cells, spellChange(main, changeAt(s, i, j)))
			}
			if r != nil && len(curve) > 0 {
				curve[int(math.Round(sc.share(r.Value)*float64(len(curve)-1)))] = marks[min(i, len(marks)-1)]
			}
		}
		if room >= leastCurve/2 {
			cells = append(cells, term.Cyan.Of(string(curve)))
		}
		if !isUnplayedSheet(s, j) {
			table.Row(cells...)
		}
	}
	w.Table(&table)
	printUnplayedSheets(w, s)
	w.Println()
}

// printHeatMap has the first axis down and the second across, in as many blocks as its width needs.
func printHeatMap(w *term.Writer, s *odds.Sweep, series odds.Series, title string) {
	down, across, sc := s.Axes[0], s.Axes[1], scaleOf(s)
	heading(w, title, down.Name+" down, "+across.Name+" across")
	cells := each(series.Points, func(point odds.Point) string {
		r, shades := point.Readings[0], []rune("·░▒▓█")
		if r == nil {
			return noReading + " "
		}
		return spellShort(s.Figures[0], r) + string(shades[min(int(sc.share(r.Value)*float64(len(shades))), len(shades)-1)])
	})
	cellWidth := 2 + max(widest(cells), 1+widest(across.Values))
	fit := max((w.Width-2-widest(down.Values))/cellWidth, 1)
	for first := 0; first < len(across.Values); first += fit {
		last := min(first+fit, len(across.Values))
		table, header := term.Table{Indent: 2, Right: []int{0}}, []any{""}
		for _, value := range across.Values[first:last] {
			table.Right, header = append(table.Right, len(header)), append(header, term.Bold.Of(value+" "))
		}
		table.Row(header...)
		for i, value := range down.Values {
			row := each(cells[i*len(across.Values):][first:last], func(cell string) any { return cell })
			table.Row(append([]any{term.Bold.Of(value)}, row...)...)
		}
		w.Table(&table)
		w.Println()
	}
}
