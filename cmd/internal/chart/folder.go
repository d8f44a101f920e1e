package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// valueName is an axis's value, without the folder that all its sheets are in.
func valueName(axis odds.Axis, value string) string {
	if axis.Folder == "" {
		return value
	}
	return strings.TrimPrefix(value, axis.Folder+"/")
}

// withShortValues gives the sweep with its sheets named to fit a column. A name keeps its end, which tells the most.
func withShortValues(s *odds.Sweep) *odds.Sweep {
	const longest = 28
	shown := *s
	shown.Axes = slices.Clone(s.Axes)
	for i, axis := range s.Axes {
		if axis.Folder == "" {
			continue
		}
		shown.Axes[i].Values = each(axis.Values, func(value string) string {
			name := []rune(valueName(axis, value))
			if len(name) > longest {
				return "…" + string(name[len(name)-longest+1:])
			}
			return string(name)
		})
	}
	return &shown
}

// reasonAt says why a point could not be played under some rules, if it couldn't.
func reasonAt(s *odds.Sweep, point int) string {
	for _, series := range s.Series {
		if reason := series.Points[point].Error; reason != "" {
			return firstLine(reason)
		}
	}
	return ""
}

// isUnplayedSheet reports whether a point is a folder's sheet that has no figures under any rules.
func isUnplayedSheet(s *odds.Sweep, point int) bool {
	return s.Axes[0].Folder != "" && !slices.ContainsFunc(s.Series, func(series odds.Series) bool { return series.Points[point].Error == "" })
}

// printUnplayedSheets ends a folder's table with a row for each sheet that could not be played.
func printUnplayedSheets(w *term.Writer, s *odds.Sweep) {
	axis := s.Axes[0]
	width := widest(axis.Values, axis.Name)
	for point, name := range axis.Values {
		if reason := reasonAt(s, point); reason != "" && axis.Folder != "" {
			reason = strings.TrimPrefix(reason, axis.Folder+"/")
			w.Wrap(strings.Repeat(" ", width-term.Width(name))+name+"  ", strings.Repeat(" ", width+2), term.Yellow.Of(reason))
		}
	}
}

// spellMeasure gives a sheet's main figure or, under a house rule, its change.
func spellMeasure(s *odds.Sweep, series, point int) string {
	if series == 0 {
		return spell(s.Figures[0], s.Series[0].Points[point].Readings[0])
	}
	return spellChange(s.Figures[0], changeAt(s, series, point)).Text
}

// summary words a folder's means and extremes. For a comparison, the extremes are those of each change that is not noise.
func summary(s *odds.Sweep) (lines []string) {
	main := s.Figures[0]
	for i, series := range s.Series {
		sum := series.Summary
		if sum == nil {
			return nil
		}
		if i > 0 {
			lines = append(lines, fmt.Sprintf("With %s: %s, a change of %s.",
				seriesNames(s)[i], spell(main, &sum.Mean), spellMeanChange(main, sum.Change)))
		} else {
			lines = append(lines, fmt.Sprintf("Over %s, %s: %s on average.", counted(sum.Sheets, "sheet"), Label(main), spell(main, &sum.Mean)))
		}
		if i == 0 && len(s.Series) > 1 || sum.Sheets == 1 {
			continue
		}
		extreme := func(title string, points []int) {
			var names []string
			for _, point := range points {
				if i == 0 || changeAt(s, i, point).Verdict == odds.Differs {
					names = append(names, valueName(s.Axes[0], series.Points[point].At[0])+" ("+spellMeasure(s, i, point)+")")
				}
			}
			last := spellMeasure(s, i, points[len(points)-1])
			if ties := countSpelled(s, i, last) - strings.Count(strings.Join(names, ""), "("+last+")"); ties > 0 && len(names) == len(points) {
				names = append(names, fmt.Sprintf("and %s more at %s", thousands(ties), last))
			}
			if names != nil {
				lines = append(lines, title+strings.Join(names, ", ")+".")
			}
		}
		extreme("Lowest: ", sum.Lowest)
		extreme("Highest: ", sum.Highest)
	}
	if left := len(s.Series[0].Points) - s.Series[0].Summary.Sheets; left > 0 {
		lines = append(lines, "That leaves out "+counted(left, "sheet")+" with no figure.")
	}
	return lines
}

// countSpelled counts the sheets whose measure is shown as some text. Many tie where one side always wins.
func countSpelled(s *odds.Sweep, series int, text string) (count int) {
	for point := range s.Series[series].Points {
		if spellMeasure(s, series, point) == text {
			count++
		}
	}
	return count
}

func spellMeanChange(f odds.Figure, d *odds.Difference) string {
	switch d.Verdict {
	case odds.Same:
		return "0"
	case odds.Noise:
		return "no more than noise"
	default:
		return spellChange(f, d).Text
	}
}

// sheets draws a folder's sheets as sorted bars: of the main figure, or of each house rule's change to it.
func (c *canvas) sheets(s *odds.Sweep) {
	for i := min(1, len(s.Series)-1); i < len(s.Series); i++ {
		var points []int
		sc := scale{}
		for point := range s.Series[i].Points {
			if x, ok := s.Measure(i, point); ok {
				points, sc = append(points, point), scale{min(sc.low, x), max(sc.high, x)}
			}
		}
		if i == 0 {
			sc = scaleOf(s)
			c.heading(Label(s.Figures[0]), "")
		} else {
			sc.high = max(sc.high, sc.low+0.01)
			c.heading(Label(s.Figures[0]), "change with "+seriesNames(s)[i])
		}
		// Of many sheets, only those at each end are named, and the rest are hairlines between them.
		const named, middleHeight = 15, 240
		for place, point := range points {
			height, isNamed := 18.0, place < named || place >= len(points)-named || len(points) <= 3*named
			if !isNamed {
				height = middleHeight / float64(len(points)-2*named)
			}
			x, _ := s.Measure(i, point)
			from, to := barsAt+barsWidth*sc.share(min(x, 0)), barsAt+barsWidth*sc.share(max(x, 0))
			if isNamed {
				c.rect(from, c.y+2, to-from, 14, colorOf(i))
				c.text(barsAt-8, c.y+14, toRight, s.Axes[0].Values[point])
				c.text(barsAt+barsWidth+8, c.y+14, "", spellMeasure(s, i, point))
			} else {
				c.rect(from, c.y, to-from, math.Ceil(height), colorOf(i))
			}
			c.y += height
			if !isNamed && place == len(points)/2 {
				c.text(barsAt-8, c.y, toRight+isFaint, counted(len(points)-2*named, "more sheet"))
			}
		}
	}
}
