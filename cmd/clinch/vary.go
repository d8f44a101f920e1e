package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/chart"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// sweepFlags turn odds or compare into a sweep.
type sweepFlags struct {
	Vary   []string `sep:"none" placeholder:"NAME=VALUES" help:"Try each: bob.ST=8..20:4, x=1,5 or bob.sheet=FOLDER. Two give a heat map."`
	Target string   `placeholder:"50%" help:"Name the value at which the first side's wins, or the first --ask, come closest to this."`

	axes   []odds.Axis
	target float64
}

func (f *sweepFlags) readAxes() (err error) {
	if f.Target != "" {
		number, isPercent := strings.CutSuffix(strings.TrimSpace(f.Target), "%")
		f.target, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
		switch {
		case err != nil || math.IsNaN(f.target) || math.IsInf(f.target, 0):
			return fmt.Errorf("--target %q is not a number: write it as 50%%, or as 3.5 for a mean", f.Target)
		case f.Vary == nil:
			return errors.New("--target needs something to --vary, as in --vary bob.ST=8..20")
		case isPercent:
			f.target /= 100
		}
	}
	if f.Vary != nil {
		f.axes, err = odds.ParseAxes(f.Vary...)
	}
	return err
}

// A sweepReport is the JSON of a sweep.
type sweepReport struct {
	*odds.Sweep
	Closest []*odds.Point `json:"closest,omitempty"` // for each series
}

func (f *oddsFlags) sweep(ctx context.Context, console *term.Console, title string,
	e *interpreter.Encounter, variants []odds.Variant, q odds.Query) error {
	progress := console.Err.Progress("varying")
	if q.Best {
		progress = console.Err.Progress("solving or learning best play at each value")
	}
	q.Progress = progress.Set
	sweep, err := odds.Vary(ctx, e, variants, f.axes, q)
	progress.Clear()
	if err != nil {
		return err
	}
	report, notes := sweepReport{Sweep: sweep}, []string(nil)
	if f.Target != "" {
		if err := f.suitTarget(sweep.Figures[0]); err != nil {
			return err
		}
		for _, series := range sweep.Series {
			report.Closest = append(report.Closest, series.Closest(f.target))
		}
		notes = chart.Closest(sweep, f.target)
	}
	return f.show(console, formats{
		json:  report,
		notes: slices.Concat(notes, chart.SweepNotes(sweep)),
		text:  func(w *term.Writer) { chart.Sweep(w, sweep, notes) },
		csv:   func() []byte { return chart.SweepCSV(sweep) },
		svg:   func() []byte { return chart.SweepSVG(title, sweep, notes) },
	})
}

// suitTarget reads a bare 50 as a percentage where it can be nothing else.
func (f *sweepFlags) suitTarget(main odds.Figure) error {
	isPercent := strings.Contains(f.Target, "%")
	if main.IsChance() && !isPercent && f.target > 1 {
		f.target /= 100
	}
	switch {
	case !main.IsChance() && isPercent:
		return usagef("--target %s is a chance, but it would apply to the %s: give a plain number, or ask a condition first",
			f.Target, chart.Label(main))
	case main.IsChance() && (f.target < 0 || f.target > 1):
		return usagef("--target %s is not a chance: give one from 0%% to 100%%", f.Target)
	}
	return nil
}
