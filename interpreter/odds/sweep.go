package odds

import (
	"context"
	"math"
	"reflect"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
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
	// Summary is set for a sweep over just a folder of sheets.
	Summary *Summary `json:"summary,omitempty"`

	Players  []Player `json:"players,omitempty"`  // those who follow the same tactic at every point
	Omitted  []string `json:"omitted,omitempty"`  // as in a Result, at any point
	Replaced []string `json:"replaced,omitempty"` // as in a Result
	Unused   []Unused `json:"unused,omitempty"`   // as in a Column, at every point
}

// A Point is the answer for one value of each axis.
type Point struct {
	At         []string   `json:"at"`
	Method     Method     `json:"method,omitempty"`
	Sample     *Sample    `json:"sample,omitempty"`
	Best       *Best      `json:"best,omitempty"`       // as in a Result
	Unfinished float64    `json:"unfinished,omitempty"` // as in a Result
	Readings   []*Reading `json:"readings"`             // for each figure; nil where there is none
	Error      string     `json:"error,omitempty"`      // why it could not be played
	Warnings   []string   `json:"warnings,omitempty"`   // doubts about a sheet that is varied
}

// sweepEffort is how many queries' worth of effort the points of a sweep share.
const sweepEffort = 4

// Vary answers a query at each point of one or two axes, for an encounter and for any variants of it.
// The points share a budget, so with more of them fewer are exact, and samples are smaller.
// The sheets of a folder are each sampled to within 2 points, and one that cannot be played is a point with an Error.
func Vary(ctx context.Context, e *interpreter.Encounter, variants []Variant, axes []Axis, q Query) (*Sweep, error) {
	axes, err := withFolders(axes, e)
	if err != nil {
		return nil, err
	}
	points, err := countPoints(axes)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Axes: axes}
	variants = append([]Variant{{Encounter: e}}, variants...)
	each := q.sharing(min(1, sweepEffort/float64(points*len(variants))))
	each.Progress, each.Learning = nil, nil
	found := make([][]sweptAnswer, points)
	err = q.forEach(ctx, points, func(ctx context.Context, point int) (err error) {
		found[point], err = s.answerAt(ctx, point, variants, each)
		return err
	})
	if err != nil {
		return nil, err
	}
	var all []readings
	var answers []answer
	for i := range variants {
		for _, row := range found {
			all, answers = append(all, read(row[i].result)), append(answers, row[i].answer)
		}
	}
	if err := allFailed(answers); err != nil {
		return nil, err
	}
	s.Figures = slices.DeleteFunc(figuresOf(all), func(f Figure) bool { return f.Kind == EndingKind || f.IsOfManeuver() && !q.Maneuvers })
	if len(q.Do) > 0 && !q.Then && len(s.Figures) > 1 {
		s.Figures = slices.DeleteFunc(s.Figures, func(f Figure) bool { return f == Figure{Kind: EndKind, Name: "stopped"} })
	}
	for i, variant := range variants {
		series := Series{Name: variant.Name}
		for j, row := range found {
			point := Point{At: s.at(j), Error: row[i].why(), Warnings: row[i].warnings}
			for _, figure := range s.Figures {
				point.Readings = append(point.Readings, all[i*points+j].get(figure))
			}
			series.add(point, row[i])
		}
		s.Series = append(s.Series, series)
	}
	if len(axes) == 1 && axes[0].Folder != "" {
		s.sortAndSumUp()
	}
	return s, nil
}

// at gives the value of each axis at a point.
func (s *Sweep) at(point int) []string {
	last := s.Axes[len(s.Axes)-1].Values
	if len(s.Axes) == 1 {
		return []string{last[point]}
	}
	return []string{s.Axes[0].Values[point/len(last)], last[point%len(last)]}
}

// A sweptAnswer is what is kept of one point under one set of rules.
type sweptAnswer struct {
	answer
	unused   []Unused
	warnings []string
}

// answerAt answers the query at one point, under each set of rules.
func (s *Sweep) answerAt(ctx context.Context, point int, variants []Variant, q Query) ([]sweptAnswer, error) {
	hasFolder := slices.ContainsFunc(s.Axes, func(a Axis) bool { return a.Folder != "" })
	var encounters []*interpreter.Encounter
	var omitted [][]string
	var staged []*sweptAnswer
	found := make([]sweptAnswer, len(variants))
	for i, variant := range variants {
		e, lacked, err := s.stage(variant.Encounter, point, variants)
		found[i].err = err
		if err == nil {
			encounters, omitted, staged = append(encounters, e), append(omitted, lacked), append(staged, &found[i])
			found[i].warnings = newWarnings(variant.Encounter, e)
		}
	}
	if staged == nil && !hasFolder {
		return nil, found[0].err
	}
	answers := plansFor(encounters, q)
	for i, a := range answers {
		if a.err == nil {
			a.plan.omitted, a.plan.cannotLearn = append(a.plan.omitted, omitted[i]...), s.tooManyToLearn(len(variants))
		}
		if a.err == nil && hasFolder {
			a.plan.fitToFolder(s.at(point), len(variants) > 1)
		}
	}
	failure := answerAlike(ctx, answers, q)
	if failure != nil && (!hasFolder || ctx.Err() != nil) {
		return nil, failure
	}
	for i, a := range answers {
		staged[i].answer = a
		if failure != nil {
			staged[i].answer = answer{err: failure}
		}
	}
	for i := range slices.Backward(found) {
		if i > 0 {
			found[i].unused = unusedBetween(found[0].answer, found[i].answer)
		}
		found[i].plan = nil // it may hold a ruleset of its own
	}
	return found, nil
}

// tooManyToLearn gives an error if the sweep has too many points for best play to be learned at each, under some sets of rules.
func (s *Sweep) tooManyToLearn(rules int) error {
	points, _ := countPoints(s.Axes) // they have been counted before
	if points*rules <= limits.LearnedPoints {
		return nil
	}
	return dsl.Errorf(dsl.Span{}, "best play must be learned here, and this sweep would do that %d times: the limit is %d",
		points*rules, limits.LearnedPoints).WithHint("vary fewer values, as with a step in 8..20:4")
}

// stage returns the encounter with one point's values set, and the thresholds that were skipped because only other variants have them.
func (s *Sweep) stage(e *interpreter.Encounter, point int, variants []Variant) (_ *interpreter.Encounter, lacked []string, err error) {
	var others []*core.Ruleset
	for _, variant := range variants {
		others = append(others, FromEncounter(variant.Encounter).ruleset)
	}
	for i, value := range s.at(point) {
		if axis := s.Axes[i]; FromEncounter(e).ruleset.Lacks(axis.Name, others) {
			lacked = append(lacked, axis.Name)
		} else if e, err = axis.apply(e, value); err != nil {
			return nil, nil, err
		}
	}
	return e, lacked, nil
}

func newWarnings(before, after *interpreter.Encounter) (warnings []string) {
	for _, warning := range after.Warnings() {
		if !slices.ContainsFunc(before.Warnings(), func(known *dsl.Diagnostic) bool { return known.Error() == warning.Error() }) {
			warnings = append(warnings, warning.Message)
		}
	}
	return warnings
}

// add appends a point, and keeps what the series says of all its points true.
func (s *Series) add(point Point, a sweptAnswer) {
	if r := a.result; r != nil {
		point.Method, point.Sample, point.Best, point.Unfinished = r.Method, r.Sample, r.Best, r.Unfinished
		if !slices.ContainsFunc(s.Points, func(p Point) bool { return p.Method != "" }) {
			s.Players, s.Unused, s.Replaced = r.Players, a.unused, r.Replaced
		}
		s.Players, s.Unused = common(s.Players, r.Players), common(s.Unused, a.unused)
		for _, omitted := range r.Omitted {
			if !slices.Contains(s.Omitted, omitted) {
				s.Omitted = append(s.Omitted, omitted)
			}
		}
	}
	s.Points = append(s.Points, point)
}

// common gives the items of one list that another has too.
func common[T any](list, other []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool {
		return !slices.ContainsFunc(other, func(y T) bool { return reflect.DeepEqual(x, y) })
	})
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
