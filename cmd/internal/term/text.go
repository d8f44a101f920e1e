package term

import (
	"fmt"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Width is how many columns text takes.
func Width(text string) int { return runewidth.StringWidth(text) }

// Wrap breaks text at spaces into a line of at most first columns and others of at most rest.
// A word that is too long for a line is left whole.
func Wrap(text string, first, rest int) []string {
	if Width(text) <= first {
		return []string{text}
	}
	var lines, line []string
	room := first
	for _, word := range strings.Fields(text) {
		if Width(word) > room && len(line) > 0 {
			lines, line, room = append(lines, strings.Join(line, " ")), nil, rest
		}
		line, room = append(line, word), room-Width(word)-1
	}
	return append(lines, strings.Join(line, " "))
}

// Count is a number with its noun, as in "1 test" and "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Percent spells a probability to two places. What is merely unlikely never reads as impossible, nor likely as certain.
func Percent(p float64) string { return percent(p, 2) }

// WholePercent is Percent with no places.
func WholePercent(p float64) string { return percent(p, 0) }

func percent(p float64, places int) string {
	const rounding = 1e-12 // what sums of floats may be off by
	spell := func(points float64) string { return fmt.Sprintf("%.*f%%", places, points) }
	switch text, least := spell(100*p), math.Pow10(-places); {
	case p <= 0:
		return "0%"
	case p >= 1-rounding:
		return "100%"
	case text == spell(0):
		return "<" + spell(least)
	case text == spell(100):
		return ">" + spell(100-least)
	default:
		return text
	}
}

// Bar draws a share, from 0 to 1, of some columns. Any share above 0 shows.
func Bar(share float64, columns int) string {
	if !(share > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(min(share, 1)*float64(columns)*8)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
