// Package narrate records what happens in a step as explain's events, and words each one for a GM.
//
// Compiled code that explains itself calls a Log as it runs. Events nest: a maneuver, a rule or a score is opened, takes
// whatever happens next as its parts, and is closed. One that turns out to have done nothing is taken back. Changes to
// the state are not announced by the code, but observed as they are written, so none can go untold.
package narrate

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Log gathers the events of a step. One that isn't On takes only those that rules emit.
type Log struct {
	On       bool
	entrants program.Entrants
	state    *state.State
	step

	labels map[named]label
}

// A named is a declaration, or a roll or an emit, at its place in the rules.
type named struct {
	name string
	span dsl.Span
}

// A label is how every event about one of those spells it.
type label struct{ words, place string }

// step is what a Log forgets when its events are taken.
type step struct {
	events  []*explain.Event
	open    []*explain.Event // the events that are taking parts, outermost first
	count   int
	emitted int
	bytes   int // of the events' text

	lastScore map[string]*explain.Event // by the id of whoever may roll against it
	stacked   []stacked
	// causes has, for each cell with a change waiting to land, the event that made it, or nil if several did.
	causes    map[int]*explain.Event
	postponed bool // the outermost open event has made such a change
}

// Start readies the log for a fight. If it is to be on, it observes the state from now on.
func (l *Log) Start(s *state.State, entrants program.Entrants, on bool) {
	*l = Log{On: on, entrants: entrants, state: s}
	s.Observe(nil)
	if on {
		s.Observe(l.changed)
	}
}

// Take returns the events since it was last called.
func (l *Log) Take() []*explain.Event {
	if l.count == 0 {
		return nil
	}
	events := withoutIdleRules(l.events)
	if l.Full() {
		const message = "The account of this step stops here, at its limit of %d events or %d MiB."
		events = append(events, &explain.Event{Kind: explain.Say, Text: fmt.Sprintf(message, limits.Events, limits.AccountBytes>>20)})
	}
	l.step = step{}
	return events
}

// Full reports whether the account has reached its limit, after which the step goes on untold.
func (l *Log) Full() bool { return l.count > limits.Events || l.bytes > limits.AccountBytes }

// Count is the number of events so far.
func (l *Log) Count() int { return l.count }

// siblings is the list that the next event joins.
func (l *Log) siblings() *[]*explain.Event {
	if len(l.open) == 0 {
		return &l.events
	}
	return &l.innermost().Parts
}

func (l *Log) innermost() *explain.Event { return l.open[len(l.open)-1] }

func (l *Log) add(event *explain.Event) {
	l.count, l.bytes = l.count+1, l.bytes+len(event.Text)
	if !l.Full() {
		siblings := l.siblings()
		*siblings = append(*siblings, event)
	}
}

// Emit adds an event that a host may act on, so it is never left out of an account that is full.
func (l *Log) Emit(emitted *program.Event, args []int64, span dsl.Span) {
	l.emitted++
	if l.emitted > limits.Events {
		fault.Fail(span, "emit once for the whole loop", "this step emits too many events: the limit is %d", limits.Events)
	}
	event := l.aboutCall(explain.Emit, &program.Decl{Name: emitted.Name, Span: span}, emitted.Params, args)
	l.add(event)
	if l.Full() {
		l.events = append(l.events, event)
	}
}

func (l *Log) push(event *explain.Event) {
	l.add(event)
	l.open = append(l.open, event)
}

// Close closes the innermost event.
func (l *Log) Close() { l.open = l.open[:len(l.open)-1] }

// CloseIfUsed is Close, but it takes the event back if it has no parts.
func (l *Log) CloseIfUsed() { l.closeOrDrop(len(l.innermost().Parts) == 0) }

// CloseRule is Close, but it takes back a rule that only worked out numbers, unless its changes are still to land.
func (l *Log) CloseRule() { l.closeOrDrop(!l.postponed && idle(l.innermost())) }

func (l *Log) closeOrDrop(drop bool) {
	event := l.innermost()
	l.Close()
	if drop && !l.Full() {
		siblings := l.siblings()
		*siblings = (*siblings)[:len(*siblings)-1]
		l.count, l.bytes = l.count-1, l.bytes-len(event.Text)
	}
}

func withoutIdleRules(events []*explain.Event) []*explain.Event {
	return slices.DeleteFunc(events, func(event *explain.Event) bool {
		event.Parts = withoutIdleRules(event.Parts)
		return event.Kind == explain.Rule && idle(event)
	})
}

// idle reports whether an event only worked out numbers.
func idle(event *explain.Event) bool {
	return !slices.ContainsFunc(event.Parts, func(part *explain.Event) bool {
		return !slices.Contains([]explain.Kind{explain.Score, explain.Modifier, explain.Let, explain.Effect}, part.Kind) || !idle(part)
	})
}

// about starts an event about a declaration, and perhaps a combatant.
func (l *Log) about(kind explain.Kind, decl *program.Decl, who int) *explain.Event {
	key := named{decl.Name, decl.Span}
	known, found := l.labels[key]
	if !found {
		if l.labels == nil {
			l.labels = map[named]label{}
		}
		known = label{dsl.Words(decl.Name), decl.Span.Place()}
		l.labels[key] = known
	}
	event := &explain.Event{Kind: kind, Name: decl.Name, Text: known.words, Place: known.place, Hidden: decl.Hidden}
	if who != program.Nobody {
		event.Who = l.entrants[who].ID
	}
	return event
}

// setting spells a named value, as in "size 2", "hidden" or "not hidden".
func (l *Log) setting(name string, t program.Type, raw int64) string {
	switch {
	case t.Kind != program.Bool:
		return dsl.Words(name) + " " + l.entrants.Format(t, raw)
	case raw == 0:
		return "not " + dsl.Words(name)
	}
	return dsl.Words(name)
}
