package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// Bars run from barsAt, and leave room on the right for their figures.
const barsAt, barsWidth, longestLabel = 250, 280, 32

func (c *canvas) bar(p float64, interval *odds.Interval, color, figure string) {
	c.y += 18
	c.rect(barsAt, c.y-12, barsWidth, 14, "#f1f3f5")
	c.rect(barsAt, c.y-12, p*barsWidth, 14, color)
	if interval != nil {
		c.line(barsAt+interval[0]*barsWidth, c.y-5, barsAt+interval[1]*barsWidth, c.y-5, ink, 2)
	}
	c.text(barsAt+barsWidth+8, c.y, "", figure)
}

// ResultSVG draws some odds as bar charts.
func ResultSVG(title string, r *odds.Result) []byte {
	c := newCanvas(title, 0)
	for _, s := range sectionsOf(r) {
		c.heading(s.title, s.note)
		for _, b := range s.bars {
			color, style := colorOf(0), toRight
			if strings.HasPrefix(b.label, " ") {
				color, style = "#8fc1de", toRight+isFaint
			}
			c.bar(b.p, b.interval, color, term.Percent(b.p)+" "+margin(b.p, b.interval))
			c.text(barsAt-8, c.y, style, shorten(b.label, longestLabel))
		}
	}
	if r.Length != nil {
		c.heading("Rounds", lengthNote(r.Length))
		c.histogram(histogramOf(r.Length, 60))
	}
	return c.finish(nil, withBest(PlayNote(r.Players), r.Best), method(r))
}

func (c *canvas) histogram(h histogram) {
	if !h.isWorthDrawing() {
		return
	}
	const left, height = 80, 110
	tallest, top := slices.Max(h.chances), c.y+10
	barWidth := min((c.width-left-padding)/float64(len(h.chances)), 48)
	every := max(int(roundStep(40/barWidth)), 1)
	c.line(left, top, left+barWidth*float64(len(h.chances)), top, rule, 1)
	c.text(left-8, top+4, toRight+isFaint, term.Percent(tallest))
	for band, p := range h.chances {
		x := left + barWidth*float64(band)
		c.rect(x, top+height*(1-p/tallest), barWidth-1, height*p/tallest, colorOf(0))
		if (band+h.first)%every == 0 {
			c.text(x+barWidth/2, top+height+16, centered+isFaint, strconv.Itoa(h.lastOf(band)))
		}
	}
	c.y = top + height + 16
}

// ComparisonSVG draws each chance as a bar before and one for each house rule.
// If they were all weighed under best play, it draws that.
func ComparisonSVG(title string, comparison *odds.Comparison) []byte {
	findings := BestFindings(comparison)
	if len(findings) == len(comparison.After) && comparison.Best != nil {
		title, comparison = title+", under best play", comparison.Best
	}
	c := newCanvas(title, 0)
	c.legend(append([]string{"before"}, columnNames(comparison)...))
	whole, outcomes, _ := worthShowing(comparison)
	const mostOutcomes = 10
	c.rows("Odds", whole)
	if len(outcomes) > mostOutcomes {
		c.rows("Maneuvers that change most", outcomes[:mostOutcomes])
	} else if len(outcomes) > 0 {
		c.rows("Maneuvers", outcomes)
	}
	return c.finish(append(findings, ComparisonNotes(comparison)...), comparisonPlay(comparison), comparisonMethod(comparison))
}

func (c *canvas) rows(title string, rows []odds.Row) {
	c.heading(title, "")
	for _, row := range rows {
		c.text(barsAt-8, c.y+18, toRight, shorten(Label(row.Figure), longestLabel))
		most := 0.0
		readings := append([]*odds.Reading{row.Before}, each(row.After, readingOf)...)
		for _, r := range readings {
			if r != nil {
				most = max(most, r.Value)
			}
		}
		for i, r := range readings {
			figure := spell(row.Figure, r)
			if i > 0 && !isUnmatched(row.After[i-1]) {
				figure += " (" + spellChange(row.Figure, row.After[i-1]).Text + ")"
			}
			switch {
			case r != nil && row.IsChance():
				c.bar(r.Value, r.Interval, colorOf(i), figure)
			case r != nil && r.Value > 0:
				c.bar(r.Value/most, nil, colorOf(i), figure)
			default:
				c.bar(0, nil, colorOf(i), figure)
			}
		}
		c.y += 8
	}
}
