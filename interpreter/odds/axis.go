package odds

import (
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// An Axis is something to vary: a threshold, or a combatant's stat or other key, as in "ada.speed".
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	// Folder is set, in a Sweep, if the values are the character sheets that were found there.
	Folder string `json:"folder,omitempty"`
}

// key gives whose key the axis varies, unless it is a threshold.
func (a Axis) key() (who, key string, ok bool) {
	dot := strings.LastIndex(a.Name, ".")
	return strings.TrimSpace(a.Name[:max(dot, 0)]), strings.TrimSpace(a.Name[dot+1:]), dot >= 0
}

func (a Axis) isOfSheets() bool {
	_, key, ok := a.key()
	return ok && dsl.Fold(key) == "sheet"
}

// ParseAxes reads one or two of "name=8..20", "name=8..20:4" or "name=8..20 by 4" for steps of 4, or a list such as
// "name=1d4,1d6", whose entries may be ranges too. For "who.sheet", the value may be a folder of sheets.
func ParseAxes(texts ...string) (axes []Axis, err error) {
	for _, text := range texts {
		axis, err := parseAxis(text)
		if err != nil {
			return nil, err
		}
		axes = append(axes, axis)
	}
	_, err = countPoints(axes)
	return axes, err
}

func parseAxis(text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	axis := Axis{Name: strings.TrimSpace(name)}
	for entry := range strings.SplitSeq(strings.ReplaceAll(list, "…", ".."), ",") {
		if entry = strings.TrimSpace(entry); entry == "" || axis.Name == "" {
			return axis, fmt.Errorf("%q needs a name and values, as in ada.speed=8..20, ada.speed=8..20:4 or bonus=1,2,5", text)
		}
		if !strings.Contains(entry, "..") || axis.isOfSheets() {
			axis.Values = append(axis.Values, entry)
		} else if err := axis.addRange(entry); err != nil {
			return axis, err
		}
	}
	return axis, nil
}

var errTooManyPoints = fmt.Errorf("that is too many values to try: the limit is %d in all, so take larger steps, as in 0..1000:50",
	limits.SweepPoints)

func (a *Axis) addRange(text string) error {
	ends, stepText, hasStep := strings.Cut(strings.Replace(text, " by ", ":", 1), ":")
	if !hasStep {
		stepText = "1"
	}
	fromText, toText, _ := strings.Cut(ends, "..")
	from, to, step := value.ParseNumber(fromText), value.ParseNumber(toText), value.ParseNumber(stepText)
	if from == nil || to == nil || step == nil || step.Sign() == 0 {
		return fmt.Errorf("%q is not a range: give two numbers, as in 8..20, and perhaps a step that isn't 0, as in 8..20:4", text)
	}
	direction := 1
	step.Abs(step)
	if from.Cmp(to) > 0 {
		direction, step = -1, step.Neg(step)
	}
	for x := from; x.Cmp(to) != direction; x.Add(x, step) {
		if len(a.Values) >= limits.SweepPoints {
			return errTooManyPoints
		}
		if digits, isExact := x.FloatPrec(); isExact {
			a.Values = append(a.Values, x.FloatString(digits))
		} else {
			a.Values = append(a.Values, x.String())
		}
	}
	return nil
}

// apply gives the encounter with one of the axis's values.
func (a Axis) apply(e *interpreter.Encounter, value string) (*interpreter.Encounter, error) {
	if who, key, ok := a.key(); ok {
		return e.With(who, key, value)
	}
	rules, err := e.Ruleset().Set(a.Name + "=" + value)
	if err != nil {
		return nil, err
	}
	return e.Under(rules)
}

func countPoints(axes []Axis) (int, error) {
	if len(axes) < 1 || len(axes) > 2 {
		return 0, fmt.Errorf("one or two things can be varied, not %d", len(axes))
	}
	if len(axes) == 2 && dsl.Fold(axes[0].Name) == dsl.Fold(axes[1].Name) {
		return 0, fmt.Errorf("%s is varied twice: give all its values at once, as in 1,2,5..8", axes[0].Name)
	}
	points := 1
	for _, axis := range axes {
		if points *= len(axis.Values); points == 0 {
			return 0, fmt.Errorf("%s has no values to try", axis.Name)
		}
	}
	if points > limits.SweepPoints {
		return 0, errTooManyPoints
	}
	return points, nil
}
