package vm

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

// A log gathers the events of a step.
type log struct {
	on         bool
	events     []*explain.Event
	open       []*explain.Event // the events that are taking parts, outermost first
	count      int
	emitted    int
	bytes      int // of the events' text
	lastScore  map[string]*explain.Event
	stacked    []stacked
	candidates []int
	// causes has, for each cell with a change waiting to land, the event that made it, or nil if several did.
	causes    map[int32]*explain.Event
	postponed bool // the outermost open event has made such a change
}

// TakeEvents gives the events since it was last called.
func (m *Machine) TakeEvents() []*explain.Event {
	events := m.log.events
	if m.log.on {
		events = withoutIdleRules(events)
	}
	if m.log.full() {
		events = append(events, &explain.Event{Kind: explain.Say,
			Text: fmt.Sprintf("The account of this step stops here, at its limit of %d events or %d MiB.", limits.Events, limits.AccountBytes>>20)})
	}
	if m.log.count > 0 {
		m.log = log{on: m.log.on}
	}
	return events
}

func (l *log) siblings() *[]*explain.Event {
	if len(l.open) == 0 {
		return &l.events
	}
	return &l.open[len(l.open)-1].Parts
}

func (l *log) full() bool { return l.count > limits.Events || l.bytes > limits.AccountBytes }

func (m *Machine) add(event *explain.Event) {
	if m.log.count, m.log.bytes = m.log.count+1, m.log.bytes+len(event.Text); !m.log.full() {
		siblings := m.log.siblings()
		*siblings = append(*siblings, event)
	}
}

// emit adds an event that a host may act on, so it is never left out of an account that is full.
func (m *Machine) emit(event *explain.Event, span dsl.Span) {
	if m.log.emitted++; m.log.emitted > limits.Events {
		fail(span, "emit once for the whole loop", "this step emits too many events: the limit is %d", limits.Events)
	}
	if m.add(event); m.log.full() {
		m.log.events = append(m.log.events, event)
	}
}

func (m *Machine) open(event *explain.Event) {
	m.add(event)
	m.log.open = append(m.log.open, event)
}

func (m *Machine) innermost() *explain.Event { return m.log.open[len(m.log.open)-1] }

func (m *Machine) close([]int64) { m.log.open = m.log.open[:len(m.log.open)-1] }

// closeUnless closes the innermost event, and takes it back if idle says that nothing came of it.
func (m *Machine) closeUnless(idle func(*explain.Event) bool) {
	event := m.innermost()
	m.close(nil)
	if siblings := m.log.siblings(); !m.log.full() && idle(event) {
		*siblings = (*siblings)[:len(*siblings)-1]
		m.log.count, m.log.bytes = m.log.count-1, m.log.bytes-len(event.Text)
	}
}

func (m *Machine) closeIfUsed() {
	m.closeUnless(func(e *explain.Event) bool { return len(e.Parts) == 0 })
}

// closeRule keeps a rule that has yet to show anything if its changes are still to land.
func (m *Machine) closeRule([]int64) {
	m.closeUnless(func(rule *explain.Event) bool { return !m.log.postponed && idle(rule) })
}

func withoutIdleRules(events []*explain.Event) []*explain.Event {
	return slices.DeleteFunc(events, func(event *explain.Event) bool {
		event.Parts = withoutIdleRules(event.Parts)
		return event.Kind == explain.Rule && idle(event)
	})
}

// idle reports whether an event only worked out numbers.
func idle(event *explain.Event) bool {
	for _, part := range event.Parts {
		switch part.Kind {
		case explain.Score, explain.Modifier, explain.Let, explain.Effect:
			if !idle(part) {
				return false
			}
		default:
			return false
		}
	}
	return true
}
