package explain

import (
	"slices"
	"strings"
)

// A Line is one line of an account. Its Text holds users' text as they wrote it, so escape it for its medium.
type Line struct {
	Depth int    `json:"depth"`
	Kind  Kind   `json:"kind"`
	Text  string `json:"text"`
	Place string `json:"place,omitempty"`
}

// Account tells events as a GM would, in one short block for each action.
// With why, it takes every score apart, adds the modifiers that didn't apply, and gives each rule's place.
func Account(events []*Event, why bool) []Line {
	t := teller{why: why, fleeting: fleeting(events)}
	t.tell(events, 0)
	return t.lines
}

// String gives the account as indented plain text.
func String(events []*Event, why bool) string {
	var text strings.Builder
	for _, line := range Account(events, why) {
		text.WriteString(strings.Repeat("  ", line.Depth) + line.Text)
		if line.Place != "" {
			text.WriteString("  (" + line.Place + ")")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// lineWidth is how long a line may grow by taking in the small things that follow it.
const lineWidth = 76

type teller struct {
	why      bool
	lines    []Line
	fleeting map[*Event]bool
	block    int // where the current block's lines begin
}

func (t *teller) tell(events []*Event, depth int) {
	for i, event := range events {
		if depth == 0 {
			t.block = len(t.lines)
		}
		switch {
		case t.why:
			t.lines = append(t.lines, Line{depth, event.Kind, event.Text, event.Place})
			t.tell(event.Parts, depth+1)
		case event.Hidden:
			t.tell(consequences(event), depth)
		case event.Kind == Modifier, event.Skipped, t.fleeting[event]:
		case event.Kind == While:
			t.tell(event.Parts, depth)
		case event.Kind == Score:
			t.tell(find(event.Parts, Roll, Choice), depth)
			if !isMereBase(events[i:]) {
				t.addOnce(Line{Depth: depth, Kind: Score, Text: event.Text})
			}
		case event.Kind == Effect && depth > 0:
			t.tell(event.Parts, depth)
		case event.Kind == Let && t.joins(event, depth, Roll, Let):
		case event.Kind == Change && t.joins(event, depth, Change):
		default:
			t.lines = append(t.lines, Line{Depth: depth, Kind: event.Kind, Text: event.Text})
			told := len(t.lines)
			t.tell(event.Parts, depth+1)
			if len(t.lines) == told && (event.Kind == Rule || event.Kind == Expiry || event.Kind == Phase) {
				t.lines = t.lines[:told-1]
			}
		}
	}
}

// fleeting finds the changes that wear off within the same events, along with their wearing off.
func fleeting(events []*Event) map[*Event]bool {
	type subject struct{ name, who, with string }
	made, found := map[subject]*Event{}, map[*Event]bool{}
	var search func(events []*Event, expiring bool)
	search = func(events []*Event, expiring bool) {
		for _, event := range events {
			about := subject{event.Name, event.Who, strings.Join(event.With, "")}
			switch {
			case event.Kind != Start && event.Kind != Change && event.Kind != End:
				search(event.Parts, event.Kind == Expiry)
			case !expiring:
				made[about] = event
			case made[about] != nil && made[about].Old == event.Value:
				found[made[about]], found[event] = true, true
			}
		}
	}
	search(events, false)
	return found
}

// isMereBase reports whether the first event is a score without modifiers that is only the base of the next, and so needs no line.
func isMereBase(events []*Event) bool {
	score := events[0]
	return len(events) > 1 && events[1].Kind == Score && events[1].Old == score.Value && events[1].Who == score.Who &&
		!slices.ContainsFunc(Find(score.Parts, Modifier), func(modifier *Event) bool { return !modifier.Skipped })
}

// addOnce adds a line unless this block has said it already.
func (t *teller) addOnce(line Line) {
	if !slices.ContainsFunc(t.lines[t.block:], func(l Line) bool { return l.Text == line.Text }) {
		t.lines = append(t.lines, line)
	}
}

// joins appends an event to the last line, if that is of one of the kinds and has room, and reports whether it did.
func (t *teller) joins(event *Event, depth int, kinds ...Kind) bool {
	if len(t.lines) == 0 {
		return false
	}
	last := &t.lines[len(t.lines)-1]
	if last.Depth != depth || !slices.Contains(kinds, last.Kind) || len(last.Text)+len(event.Text)+2*depth > lineWidth {
		return false
	}
	last.Text += "; " + event.Text
	return true
}

// consequences lists the events within a hidden one that are not its own bookkeeping: what it says, and what it sets off.
func consequences(hidden *Event) (found []*Event) {
	for _, part := range hidden.Parts {
		if slices.Contains([]Kind{Say, Emit, Rule, While, Action, Defeat}, part.Kind) {
			found = append(found, part)
		} else {
			found = append(found, consequences(part)...)
		}
	}
	return found
}
