package odds

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// A Summary sums up a series over a folder of sheets, by the sweep's main figure.
// It counts the sheets that could be played under every set of rules.
type Summary struct {
	Sheets int         `json:"sheets"`
	Mean   Reading     `json:"mean"`
	Change *Difference `json:"change,omitempty"` // of the mean, for a variant
	// Lowest and Highest are the places in Points of the sheets at each extreme, the most extreme first.
	// For a variant they go by the change.
	Lowest  []int `json:"lowest"`
	Highest []int `json:"highest"`
}

// withFolders gives the axes with each folder of sheets replaced by the sheets in it.
func withFolders(axes []Axis, e *interpreter.Encounter) ([]Axis, error) {
	axes, files := slices.Clone(axes), FromEncounter(e).ruleset.Recipe.Files
	for i, axis := range axes {
		if !axis.isOfSheets() || files.List == nil {
			continue
		}
		// A folder's name may have commas, at which the values were split.
		for _, comma := range []string{",", ", "} {
			folder := link.Locate(link.Ref{Name: strings.Join(axis.Values, comma)})
			if len(files.List(folder)) == 0 {
				continue
			}
			sheets, err := sheetsIn(files, folder)
			if err != nil {
				return nil, err
			}
			axes[i].Folder, axes[i].Values = folder, sheets
			break
		}
	}
	return axes, nil
}

// sheetsIn lists the sheets in a folder and in the folders within it, but for hidden ones.
func sheetsIn(files link.Files, top string) (sheets []string, err error) {
	seen, entries := map[string]bool{}, 0
	for waiting := []string{top}; len(waiting) > 0; waiting = waiting[1:] {
		folder, identity := waiting[0], waiting[0]
		if files.Identify != nil {
			identity = files.Identify(folder)
		}
		if seen[identity] {
			continue
		}
		seen[identity] = true
		for _, name := range files.List(folder) {
			entries++
			switch {
			case entries > limits.FolderEntries || len(sheets) > limits.SweepPoints:
				return nil, fmt.Errorf("%s holds too much: the limit is %d sheets among %d files, so name a folder within it",
					top, limits.SweepPoints, limits.FolderEntries)
			case strings.HasPrefix(name, "."):
			case slices.Contains([]string{".gcs", ".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
				sheets = append(sheets, path.Join(folder, name))
			default:
				waiting = append(waiting, path.Join(folder, name))
			}
		}
	}
	if sheets == nil {
		return nil, fmt.Errorf("%s holds no character sheets, whose names end in .gcs, .yaml or .json", top)
	}
	slices.Sort(sheets)
	return sheets, nil
}

// fightsForSheet is enough for a margin of 2 points, and twice as many for that on a change.
const fightsForSheet = 2500

// fitToFolder sizes a sample for one sheet of many, some of which may give a fight that never ends.
// Each has dice of its own, so that their errors cancel in the mean.
func (p *plan) fitToFolder(at []string, isCompared bool) {
	hash := fnv.New64a()
	for _, value := range at {
		hash.Write([]byte(path.Base(value)))
	}
	p.stream, p.leastFights = hash.Sum64(), fightsForSheet
	if isCompared {
		p.leastFights *= 2
	}
	if p.Rounds == 0 {
		p.horizon = longFight
	}
}

// Measure is what a series' sheets are ranked by at a point: the main figure or, for a variant, its change.
func (s *Sweep) Measure(series, point int) (x float64, ok bool) {
	before, after := s.Series[0].Points[point].Readings[0], s.Series[series].Points[point].Readings[0]
	switch {
	case before == nil || after == nil:
		return 0, false
	case series == 0:
		return before.Value, true
	}
	return after.Value - before.Value, true
}

// ranked gives the places of the points in rising order of a series' Measure, and then those that have none.
func (s *Sweep) ranked(series int) (places []int) {
	key := func(point int) float64 {
		if x, ok := s.Measure(series, point); ok {
			return x
		}
		return math.Inf(1)
	}
	for i := range s.Series[0].Points {
		places = append(places, i)
	}
	slices.SortStableFunc(places, func(x, y int) int { return cmp.Compare(key(x), key(y)) })
	return places
}

// sortAndSumUp orders a folder's sheets by the main figure, or by what the first variant does to it.
func (s *Sweep) sortAndSumUp() {
	order := s.ranked(min(1, len(s.Series)-1))
	for i, series := range s.Series {
		s.Series[i].Points = nil
		for place, point := range order {
			s.Series[i].Points = append(s.Series[i].Points, series.Points[point])
			s.Axes[0].Values[place] = series.Points[point].At[0]
		}
	}
	for i := range s.Series {
		places := slices.DeleteFunc(s.ranked(i), func(point int) bool {
			return slices.ContainsFunc(s.Series, func(series Series) bool { return series.Points[point].Readings[0] == nil })
		})
		if len(places) == 0 {
			return
		}
		const mostExtremes = 3
		extremes := max(min(mostExtremes, len(places)/2), 1)
		summary := &Summary{Sheets: len(places), Mean: s.Series[i].mean(places), Lowest: slices.Clone(places[:extremes])}
		slices.Reverse(places)
		summary.Highest = places[:extremes]
		if i > 0 {
			summary.Change = Between(&s.Series[0].Summary.Mean, &summary.Mean)
		}
		s.Series[i].Summary = summary
	}
}

// mean averages the main figure over some points, whose errors are independent.
func (s Series) mean(places []int) (mean Reading) {
	margin, count := 0.0, float64(len(places))
	for _, place := range places {
		reading := s.Points[place].Readings[0]
		mean.Value, margin = mean.Value+reading.Value/count, math.Hypot(margin, reading.Interval.Margin(reading.Value)/count)
	}
	if margin > 0 {
		mean.Interval = &Interval{mean.Value - margin, mean.Value + margin}
	}
	return mean
}
