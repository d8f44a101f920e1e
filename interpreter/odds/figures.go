package odds

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is what a Figure measures.
type Kind string

// The kinds, and what a Figure's Of and Name hold for each.
const (
	WinsKind    Kind = "wins"    // Of is a side
	EndingKind  Kind = "ending"  // Of is a side, and Name the defeats of the others
	EndKind     Kind = "end"     // Name is draw, stopped, endless or unfinished
	RoundsKind  Kind = "rounds"  // the mean length
	MeanKind    Kind = "mean"    // Of is an ask
	ValueKind   Kind = "value"   // Of is an ask, and Name one of its values
	ActionKind  Kind = "action"  // Of is an action of the script, and Name an outcome, or empty for not being made
	TriesKind   Kind = "tries"   // Of is a maneuver: how often it is made in a fight
	OutcomeKind Kind = "outcome" // Of is a maneuver, and Name an outcome
)

// A Figure names one number of a Result, so that it can be followed from one result to another.
type Figure struct {
	Kind Kind   `json:"kind"`
	Of   string `json:"of,omitempty"`
	Name string `json:"name,omitempty"`
}

// IsChance reports whether the figure is a probability, rather than a mean.
func (f Figure) IsChance() bool {
	return f.Kind != RoundsKind && f.Kind != MeanKind && f.Kind != TriesKind
}

// A Reading is a figure's value in one result.
type Reading struct {
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval,omitempty"`

	// Under learned play, the interval allows for the learning only if the figure is decisive: a chance of winning the whole fight.
	learned, decisive bool
}

// Learned reports whether the reading is under best play that was learned.
func (r Reading) Learned() bool { return r.learned }

// Figures lists the result's figures, but for the chances that are 0.
func (r *Result) Figures() []Figure { return figuresOf([]readings{read(r)}) }

// Read gives a figure's reading, or nil if it has none here.
func (r *Result) Read(f Figure) *Reading { return read(r).get(f) }

// readings are a result's figures, in the order in which they are worth showing.
type readings struct {
	figures []Figure
	of      map[Figure]*Reading
	result  *Result
}

func (r *Result) reading(f Figure, value float64, interval *Interval) *Reading {
	return &Reading{value, interval, r.Best.Learned(), f.Kind == WinsKind && r.Stopped == 0}
}

func read(r *Result) readings {
	all := readings{of: map[Figure]*Reading{}, result: r}
	add := func(kind Kind, of, name string, value float64, interval *Interval) {
		if figure := (Figure{kind, of, name}); all.of[figure] == nil {
			all.figures, all.of[figure] = append(all.figures, figure), r.reading(figure, value, interval)
		}
	}
	if r == nil {
		return all
	}
	for _, answer := range r.Asks {
		if answer.Mean != nil {
			add(MeanKind, answer.Ask, "", *answer.Mean, answer.Interval)
			continue
		}
		if answer.Type == "bool" && !slices.ContainsFunc(answer.Values, func(v Value) bool { return v.Value == true }) {
			add(ValueKind, answer.Ask, "true", 0, r.Sample.IntervalOf(0))
		}
		for _, v := range answer.Values {
			if v.Value != false {
				add(ValueKind, answer.Ask, v.Text, v.P, v.Interval)
			}
		}
	}
	for i, action := range r.Actions {
		name := r.actionName(i)
		for _, outcome := range action.Outcomes {
			add(ActionKind, name, outcome.Name, outcome.P, outcome.Interval)
		}
		add(ActionKind, name, "", action.Skipped, action.Interval)
	}
	for _, side := range r.Sides {
		add(WinsKind, side, "", r.Wins[side], r.Sample.IntervalOf(r.Wins[side]))
	}
	add(EndKind, "", "draw", r.Draw, r.Sample.IntervalOf(r.Draw))
	add(EndKind, "", "stopped", r.Stopped, r.Sample.IntervalOf(r.Stopped))
	add(EndKind, "", "unfinished", r.Unfinished, r.Sample.IntervalOf(r.Unfinished))
	if r.Unfinished == 0 {
		add(EndKind, "", "endless", r.Endless, r.Sample.IntervalOf(r.Endless))
	}
	if r.Length != nil {
		add(RoundsKind, "", "", r.Length.Mean, r.Length.Interval)
	}
	for _, ending := range r.Endings {
		if ending.Winner != "" {
			add(EndingKind, ending.Winner, strings.Join(ending.By, ", "), ending.P, ending.Interval)
		}
	}
	for _, maneuver := range r.Maneuvers {
		add(TriesKind, maneuver.Name, "", maneuver.Tries, maneuver.Interval)
		for _, outcome := range maneuver.Outcomes {
			add(OutcomeKind, maneuver.Name, outcome.Name, outcome.P, outcome.Interval)
		}
	}
	return all
}

// actionName numbers an action that the script takes more than once.
func (r *Result) actionName(i int) string {
	name := r.Actions[i].Action
	for j, other := range r.Actions {
		if j != i && other.Action == name {
			return fmt.Sprintf("%d. %s", i+1, name)
		}
	}
	return name
}

// get gives a figure's reading. A chance that the result doesn't list is 0, but there is no reading of a mean over no
// fights, of the outcomes of a maneuver that nobody tried, of an ask or an action that was left out, or of how many
// unfinished fights are endless.
func (all readings) get(f Figure) *Reading {
	r := all.result
	if reading := all.of[f]; reading != nil || r == nil {
		return reading
	}
	switch f.Kind {
	case RoundsKind, MeanKind, EndKind:
		return nil
	case OutcomeKind:
		if r.tries(f.Of) == 0 {
			return nil
		}
		return &Reading{} // these rules have no such outcome
	case ValueKind:
		if !slices.ContainsFunc(r.Asks, func(a Answer) bool { return a.Ask == f.Of }) {
			return nil
		}
	case ActionKind:
		if all.of[Figure{Kind: ActionKind, Of: f.Of}] == nil {
			return nil
		}
	case WinsKind, EndingKind, TriesKind:
	}
	return r.reading(f, 0, r.Sample.IntervalOf(0))
}

func (r *Result) tries(maneuver string) float64 {
	for _, m := range r.Maneuvers {
		if m.Name == maneuver {
			return m.Tries
		}
	}
	return 0
}

// figuresOf lists what some results have between them, leaving out the chances that are 0 in all.
func figuresOf(all []readings) (figures []Figure) {
	isShown := map[Figure]bool{}
	for _, one := range all {
		for _, f := range one.figures {
			if _, isListed := isShown[f]; !isListed {
				figures = append(figures, f)
			}
			isShown[f] = isShown[f] || one.of[f].Value != 0 || !f.IsChance() || f.Kind == ValueKind || f.Kind == WinsKind && one.isDuel()
		}
	}
	return slices.DeleteFunc(figures, func(f Figure) bool { return !isShown[f] })
}

// isDuel reports whether two sides played a whole fight, in which case a 0% chance of winning is worth showing.
func (all readings) isDuel() bool { return len(all.result.Sides) == 2 && len(all.result.Endings) > 0 }
