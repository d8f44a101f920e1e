package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// SweepSVG draws curves for one axis, and heat maps for two. The findings go under them.
func SweepSVG(title string, s *odds.Sweep, findings []string) []byte {
	notes := slices.Concat(summary(s), findings, SweepNotes(s))
	if s = withShortValues(s); len(s.Axes) == 1 {
		c := newCanvas(title, 0)
		if s.Series[0].Summary != nil {
			c.sheets(s)
		} else {
			c.curves(s)
		}
		return c.finish(notes, sweepPlay(s), sweepMethod(s))
	}
	cell := max(44, 8+letterWidth*float64(min(widest(s.Axes[1].Values), longestValue)))
	c := newCanvas(title, mapAt+cell*float64(len(s.Axes[1].Values))+padding)
	for i, series := range s.Series {
		c.heading(Label(s.Figures[0])+underRules(s, i), "")
		c.heatMap(s, series)
	}
	return c.finish(notes, sweepPlay(s), sweepMethod(s))
}

const mapAt, longestValue = 130, 12

// positions spreads an axis's values from 0 to 1: to scale if they are numbers in order, and otherwise evenly.
func positions(values []string) (at []float64, areNumbers bool) {
	areNumbers = true
	for _, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		at, areNumbers = append(at, x), areNumbers && err == nil
	}
	first, span := at[0], at[len(at)-1]-at[0]
	for i := range at {
		at[i] = (at[i] - first) / span
	}
	if areNumbers && at[len(at)-1] == 1 && slices.IsSorted(at) {
		return at, true
	}
	for i := range at {
		at[i] = (float64(i) + 0.5) / float64(len(at))
	}
	return at, false
}

type curve struct {
	name     string
	points   []odds.Point
	readings int // which of each point's
}

// curvesOf gives the main figure under each set of rules or, if there is one set, the figures that add up with it.
func curvesOf(s *odds.Sweep) (curves []curve) {
	if len(s.Series) > 1 {
		for i, name := range seriesNames(s) {
			curves = append(curves, curve{name, s.Series[i].Points, 0})
		}
		return curves
	}
	const most = 6
	main := s.Figures[0]
	for i, f := range s.Figures {
		isPart := f.Kind == main.Kind && f.Of == main.Of || main.Kind == odds.WinsKind && (f.Kind == odds.WinsKind || f.Kind == odds.EndKind)
		if isPart && len(curves) < most {
			curves = append(curves, curve{Label(f), s.Series[0].Points, i})
		}
	}
	return curves
}

func (c *canvas) curves(s *odds.Sweep) {
	curves, sc := curvesOf(s), scaleOf(s)
	if len(s.Series) > 1 {
		c.heading(Label(s.Figures[0]), "")
	}
	c.legend(each(curves, func(curve curve) string { return curve.name }))
	const left, height = 72, 280
	width, top := c.width-left-2*padding, c.y+12
	y := func(value float64) float64 { return top + height*(1-min(max(sc.share(value), 0), 1)) }
	step := roundStep((sc.high - sc.low) / 5.001)
	if s.Figures[0].IsChance() {
		step = 0.25
	}
	for tick := math.Ceil(sc.low / step); tick*step <= sc.high+step/1000; tick++ {
		label := fmt.Sprintf("%.6g", tick*step)
		if s.Figures[0].IsChance() {
			label = fmt.Sprintf("%.0f%%", 100*tick*step)
		}
		c.line(left, y(tick*step), left+width, y(tick*step), rule, 1)
		c.text(left-10, y(tick*step)+4, toRight+isFaint, label)
	}
	at, areNumbers := positions(s.Axes[0].Values)
	free := 0.0
	for i, value := range s.Axes[0].Values {
		value = shorten(value, longestValue)
		if x, half := left+width*at[i], letterWidth*float64(term.Width(value)+2)/2; x-half >= free {
			c.text(x, top+height+20, centered+isFaint, value)
			free = x + half
		}
	}
	c.text(left+width/2, top+height+42, centered, s.Axes[0].Name)
	for n, curve := range slices.Backward(curves) {
		var last *odds.Reading
		for i, point := range curve.points {
			r, x := point.Readings[curve.readings], left+width*at[i]
			if r != nil && last != nil && areNumbers {
				c.line(left+width*at[i-1], y(last.Value), x, y(r.Value), colorOf(n), 2)
			}
			last = r
			if r == nil {
				continue
			}
			if r.Interval != nil {
				c.line(x, y(r.Interval[0]), x, y(r.Interval[1]), colorOf(n), 1.5)
			}
			fmt.Fprintf(&c.body, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"><title>%s</title></circle>\n", x, y(r.Value),
				min(4, 1+100/float64(len(at))), colorOf(n), escape(place(s, point)+": "+spell(s.Figures[curve.readings], r)))
		}
	}
	c.y = top + height + 42
}

func (c *canvas) heatMap(s *odds.Sweep, series odds.Series) {
	const height = 26
	down, across, sc := s.Axes[0], s.Axes[1], scaleOf(s)
	width := min((c.width-mapAt-padding)/float64(len(across.Values)), 96)
	c.y += lineHeight - 4
	c.text(mapAt+width*float64(len(across.Values))/2, c.y, centered, across.Name)
	c.y += lineHeight
	c.text(mapAt-8, c.y, toRight, shorten(down.Name, 17))
	for j, value := range across.Values {
		c.text(mapAt+width*(float64(j)+0.5), c.y, centered+isFaint, shorten(value, longestValue))
	}
	c.y += 8
	for i, value := range down.Values {
		c.text(mapAt-8, c.y+17, toRight+isFaint, shorten(value, longestValue))
		for j, point := range series.Points[i*len(across.Values):][:len(across.Values)] {
			x, style := mapAt+width*float64(j), centered+` font-size="12"`
			if r := point.Readings[0]; r != nil {
				color, isDark := shade(sc.share(r.Value), s.Figures[0].IsChance())
				c.rect(x, c.y, width-1, height-1, color)
				if isDark {
					style += ` fill="#fff"`
				}
			}
			c.text(x+width/2, c.y+17, style, spellShort(s.Figures[0], point.Readings[0]))
		}
		c.y += height
	}
}

// shade runs from white to blue or, for a chance, from orange through white at even odds.
func shade(share float64, isChance bool) (color string, isDark bool) {
	full := [3]float64{0x00, 0x5a, 0x9c}
	if isChance {
		if share = 2*share - 1; share < 0 {
			share, full = -share, [3]float64{0xb8, 0x48, 0x00}
		}
	}
	color = "#"
	for _, part := range full {
		color += fmt.Sprintf("%02x", int(0xf7+(part-0xf7)*share))
	}
	return color, share > 0.7
}
