package odds

import (
	"context"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
)

// A Sweep is one query answered for every value of one axis, or every pair of values of two.
type Sweep struct {
	Axes []Axis `json:"axes"`
	// Figures are what each point has a reading of. The first is the main one: the first ask, or else
	// the first outcome of the first action, or else the first side's wins.
	Figures []Figure `json:"figures"`
	// Series has the encounter as it is, and then each variant.
	Series []Series `json:"series"`
}

// A Series is a sweep's points under one set of rules. The last axis changes fastest.
type Series struct {
	Name   string  `json:"name"` // empty for the encounter as it is
	Points []Point `json:"points"`
}

// A Point is the answer for one value of each axis.
type Point struct {
	At       []string   `json:"at"`
	Method   Method     `json:"method,omitempty"`
	Sample   *Sample    `json:"sample,omitempty"`
	Readings []*Reading `json:"readings"`        // for each figure; nil where there is none
	Error    string     `json:"error,omitempty"` // why the script could not be played here
}

// sweepEffort is how many queries' worth of effort the points of a sweep share.
const sweepEffort = 4

// Vary answers a query at each point of one or two axes, for an encounter and for any variants of it.
// The points share a budget, so with more of them fewer are exact, and samples are smaller.
func Vary(ctx context.Context, e *interpreter.Encounter, variants []Variant, axes []Axis, q Query) (*Sweep, error) {
	points, err := countPoints(axes)
	if err != nil {
		return nil, err
	}
	variants = append([]Variant{{Encounter: e}}, variants...)
	count := points * len(variants)
	at := func(point int) []string {
		last := axes[len(axes)-1].Values
		if len(axes) == 1 {
			return []string{last[point]}
		}
		return []string{axes[0].Values[point/len(last)], last[point%len(last)]}
	}
	answers, err := answerAll(ctx, count, q, min(1, sweepEffort/float64(count)), func(i int) (e *interpreter.Encounter, err error) {
		e = variants[i/points].Encounter
		for j, value := range at(i % points) {
			if e, err = axes[j].apply(e, value); err != nil {
				return nil, err
			}
		}
		return e, nil
	})
	if err != nil {
		return nil, err
	}
	var all []readings
	for _, answer := range answers {
		all = append(all, read(answer.result))
	}
	s := &Sweep{Axes: axes, Figures: slices.DeleteFunc(figuresOf(all), func(f Figure) bool { return f.Kind == EndingKind })}
	if len(q.Do) > 0 && !q.Then && len(s.Figures) > 1 {
		s.Figures = slices.DeleteFunc(s.Figures, func(f Figure) bool { return f == Figure{Kind: EndKind, Name: "stopped"} })
	}
	for i, answer := range answers {
		if i%points == 0 {
			s.Series = append(s.Series, Series{Name: variants[i/points].Name})
		}
		point := Point{At: at(i % points), Error: answer.why()}
		if answer.result != nil {
			point.Method, point.Sample = answer.result.Method, answer.result.Sample
		}
		for _, figure := range s.Figures {
			point.Readings = append(point.Readings, all[i].get(figure))
		}
		s.Series[i/points].Points = append(s.Series[i/points].Points, point)
	}
	return s, nil
}

// Closest gives the first point whose main figure comes nearest to a target, or nil if none has a reading of it.
func (s Series) Closest(target float64) (closest *Point) {
	distance := math.Inf(1)
	for i, point := range s.Points {
		if reading := point.Readings[0]; reading != nil && math.Abs(reading.Value-target) < distance-rounding {
			closest, distance = &s.Points[i], math.Abs(reading.Value-target)
		}
	}
	return closest
}
