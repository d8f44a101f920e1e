package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A histogram is the chance of stopping in each band of rounds. It leaves out the longest hundredth of fights.
type histogram struct {
	first, width int
	chances      []float64
	longer       float64
}

func histogramOf(length *odds.Length, bands int) histogram {
	h, last := histogram{first: 1, longer: length.Longer}, len(length.Rounds)-1
	if length.Rounds[0] > 0 {
		h.first = 0
	}
	for tail := 0.01 * stopping(length); last > h.first && h.longer+length.Rounds[last] < tail; last-- {
		h.longer += length.Rounds[last]
	}
	h.width = max(1, int(roundStep(float64(last-h.first+1)/float64(bands))))
	h.longer = length.Longer
	for round := h.first; round < len(length.Rounds); round++ {
		switch band := (round - h.first) / h.width; {
		case band > (last-h.first)/h.width:
			h.longer += length.Rounds[round]
		case band == len(h.chances):
			h.chances = append(h.chances, length.Rounds[round])
		default:
			h.chances[band] += length.Rounds[round]
		}
	}
	return h
}

// stopping is the chance that the fight stops at all.
func stopping(length *odds.Length) float64 { return sum(length.Longer, length.Rounds) }

func sum(total float64, more []float64) float64 {
	for _, p := range more {
		total += p
	}
	return total
}

// isWorthDrawing is false for one bar, and for only the first few of fights that are too long to follow.
func (h histogram) isWorthDrawing() bool { return len(h.chances) > 1 && sum(0, h.chances) > h.longer }

// lastOf is the last round of a band.
func (h histogram) lastOf(band int) int { return h.first + (band+1)*h.width - 1 }

// lengthNote gives the mean, and the round by which half of the fights have stopped.
func lengthNote(length *odds.Length) string {
	note, left := "mean "+withMargin(length.Mean, length.Interval), stopping(length)/2
	for round, p := range length.Rounds {
		if left -= p; left <= 0 {
			return fmt.Sprintf("%s, half stop by round %d", note, round)
		}
	}
	return note
}

func printLength(w *term.Writer, length *odds.Length) {
	heading(w, "Rounds", lengthNote(length))
	const rows, columns, labelWidth = 5, 60, 9
	h := histogramOf(length, min(columns, w.Width-labelWidth-8))
	if !h.isWorthDrawing() {
		if h.longer > 0 && length.Interval == nil && len(h.chances) > 1 {
			w.Println("  These fights are too long to chart exactly; --sample N draws them.")
		}
		return
	}
	barWidth, tallest := min(max(columns/len(h.chances), 1), 4), slices.Max(h.chances)
	for row := rows - 1; row >= 0; row-- {
		line, label := "", ""
		for _, p := range h.chances {
			eighths := int(math.Round(p/tallest*rows*8)) - 8*row
			line += strings.Repeat(string([]rune(" ▁▂▃▄▅▆▇█")[min(max(eighths, 0), 8)]), barWidth)
		}
		if row == rows-1 {
			label = term.Percent(tallest)
		}
		w.Printf("%s │%s\n", term.Dim.Of(fmt.Sprintf("%*s", labelWidth-1, label)), term.Cyan.Of(strings.TrimRight(line, " ")))
	}
	axis, every := "", int(roundStep(float64(len(fmt.Sprint(h.lastOf(len(h.chances))))+2)/float64(barWidth)))
	for band := range h.chances {
		if (band+h.first)%max(every, 1) == 0 && band*barWidth >= len(axis) {
			axis += strings.Repeat(" ", band*barWidth-len(axis)) + fmt.Sprint(h.lastOf(band), " ")
		}
	}
	w.Printf("%s%s\n", strings.Repeat(" ", labelWidth+1), term.Dim.Of(strings.TrimRight(axis, " ")))
	if h.longer > 0 {
		w.Printf("  %s go on past round %d\n", term.Percent(h.longer), h.lastOf(len(h.chances)-1))
	}
}
