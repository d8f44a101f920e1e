// Package chart shows odds, comparisons, sweeps and reports of balance: on a terminal, as SVG and as CSV.
//
// It works out no figure, and only words and lays out those that it is given. The wording of figures (figures.go) and of
// the notes under them (notes.go, best.go) is shared by all three forms, so that they cannot disagree.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A section is one bar chart of a result.
type section struct {
	title, note string
	bars        []bar
}

type bar struct {
	label    string
	p        float64
	interval *odds.Interval
}

// mostBars is how many bars an ask may have before its values are put in groups.
const mostBars = 24

func sectionsOf(r *odds.Result) (sections []section) {
	sections = each(r.Actions, actionSection)
	// After a few actions, that the fight goes on is no news.
	if len(r.Endings) > 0 || r.Endless+r.Unfinished > 0 || len(r.Actions)+len(r.Asks) == 0 {
		sections = append(sections, winsSection(r))
	}
	for _, answer := range r.Asks {
		sections = append(sections, askSection(answer, r))
	}
	return sections
}

func (b bar) isPossible() bool { return b.p > 0 }

func actionSection(action odds.Action) section {
	bars := each(action.Outcomes, func(o odds.Outcome) bar { return bar{dsl.Words(o.Name), o.P, o.Interval} })
	bars = append(bars, bar{"(" + skipped + ")", action.Skipped, action.Interval})
	return section{title: action.Action, bars: those(bars, bar.isPossible)}
}

func winsSection(r *odds.Result) section {
	s, intervals := section{title: "Who wins"}, cmp.Or(r.Intervals, &odds.Intervals{})
	const mostSides = 8
	isOneWay := len(r.Endings) > 0 && !slices.ContainsFunc(r.Endings, func(e odds.Ending) bool { return !slices.Equal(e.By, r.Endings[0].By) })
	if isOneWay {
		s.title += " (" + defeats(r.Endings[0]) + ")"
	}
	for _, side := range r.Sides {
		if r.Wins[side] > 0 || len(r.Sides) <= mostSides {
			s.bars = append(s.bars, bar{side, r.Wins[side], intervals.Wins[side]})
		}
		for _, ending := range r.Endings {
			if ending.Winner == side && !isOneWay {
				s.bars = append(s.bars, bar{"  " + defeats(ending), ending.P, ending.Interval})
			}
		}
	}
	others := []bar{{"(" + draw + ")", r.Draw, intervals.Draw}, {"(" + stopped + ")", r.Stopped, intervals.Stopped}}
	s.bars = slices.Concat(s.bars, those(others, bar.isPossible), withoutEnd(r))
	return s
}

// withoutEnd gives a bar for the fights that don't stop, if there are any.
func withoutEnd(r *odds.Result) []bar {
	switch {
	case r.Endless > 0:
		return []bar{{"(" + endless + ")", r.Endless, nil}}
	case r.Unfinished > 0:
		return []bar{{"(" + unfinished + ")", r.Unfinished, r.Intervals.Unfinished}}
	}
	return nil
}

func defeats(ending odds.Ending) string { return "foe " + dsl.Words(strings.Join(ending.By, ", ")) }

func askSection(answer odds.Answer, r *odds.Result) section {
	s := section{title: answer.Ask}
	if answer.Mean != nil {
		s.note = "mean " + withMargin(*answer.Mean, answer.Interval)
	}
	if answer.Mean == nil || len(answer.Values) <= mostBars {
		s.bars = each(answer.Values, func(v odds.Value) bar { return bar{v.Text, v.P, v.Interval} })
	} else {
		s.bars = grouped(answer.Values, r.Sample)
	}
	s.bars = append(s.bars, withoutEnd(r)...)
	return s
}

// grouped puts numbers in bands of one width.
func grouped(values []odds.Value, sample *odds.Sample) (bars []bar) {
	number := func(i int) float64 {
		if whole, ok := values[i].Value.(int64); ok {
			return float64(whole)
		}
		return values[i].Value.(float64)
	}
	width := roundStep((number(len(values)-1) - number(0)) / (mostBars - 1))
	for first, next := 0, 0; first < len(values); first = next {
		b := bar{label: values[first].Text}
		for ; next < len(values) && (next == first || math.Floor(number(next)/width) == math.Floor(number(first)/width)); next++ {
			b.p += values[next].P
		}
		b.interval = sample.IntervalOf(b.p)
		if next-1 > first {
			b.label += " to " + values[next-1].Text
		}
		bars = append(bars, b)
	}
	return bars
}

// roundStep gives the least of 1, 2 or 5 times a power of ten that is at least x.
func roundStep(x float64) float64 {
	if !(x > 0) {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x {
			return factor * power
		}
	}
	return 10 * power
}

func withMargin(x float64, interval *odds.Interval) string {
	if interval == nil {
		return decimal(x)
	}
	if interval.Margin(x) == 0 {
		return fmt.Sprintf("%s%.2f", sampledMark, x)
	}
	return fmt.Sprintf("%.2f ±%.2f", x, interval.Margin(x))
}

// margin spells how far a sampled chance may be off.
func margin(p float64, interval *odds.Interval) string {
	if interval == nil {
		return ""
	}
	return fmt.Sprintf("±%.2f", max(100*interval.Margin(p), 0.01))
}

// thousands spells a count with commas.
func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return thousands(n) + " " + noun + "s"
}

// method says how a result was found, in a sentence or a few.
func method(r *odds.Result) string {
	s := r.Sample
	if s == nil {
		text := "Exact, over " + counted(r.States, "situation") + "."
		if r.Endless >= 1-1e-12 {
			text += " This fight can never end: give somebody a tactic that can win, or stop it with --rounds."
		}
		return text
	}
	text := fmt.Sprintf("Sampled from %s (seed %d), with 95%% margins.", counted(s.Fights, "fight"), s.Seed)
	switch s.Reason {
	case odds.TooSlow:
		text += " Exact odds would take too long; --exact waits for them."
	case odds.Asked, odds.Matched, odds.Guided:
	case odds.TooLarge:
		text += " Exact odds would not fit in memory."
	}
	if s.GivenUp > 0 {
		text += " " + cutOff(s.GivenUp)
	}
	switch {
	case s.Fights == s.Wanted:
	case s.Reason == odds.Asked:
		text += fmt.Sprintf(" Those took so long that the sample stopped short of %s; --rounds would bound them.", thousands(s.Wanted))
	case s.Reason == odds.Guided:
		text += " --sample N plays more."
	default:
		text += " These fights are long, so there are fewer than usual; --sample N plays more."
	}
	return text
}

// Result prints some odds as bar charts.
func Result(w *term.Writer, r *odds.Result) {
	for _, s := range sectionsOf(r) {
		s.print(w)
		w.Println()
	}
	if r.Length != nil {
		printLength(w, r.Length)
		w.Println()
	}
	printFoot(w, nil, withBest(PlayNote(r.Players), r.Best), method(r))
}

// Action prints the odds of one action's outcomes.
func Action(w *term.Writer, action odds.Action) {
	actionSection(action).print(w)
	if note := Assumed(&action); note != "" {
		w.Wrap("", "", term.Dim.Of(note))
	}
}

func heading(w *term.Writer, title, note string) {
	if note == "" {
		w.Println(term.Bold.Of(title))
	} else {
		w.Printf("%s: %s\n", term.Bold.Of(title), note)
	}
}

func (s section) print(w *term.Writer) {
	heading(w, s.title, s.note)
	w.Chart(2, each(s.bars, func(b bar) term.Share { return term.Share{Label: b.label, P: b.p, Note: margin(b.p, b.interval)} }))
}
