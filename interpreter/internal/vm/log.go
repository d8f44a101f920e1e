package vm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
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

// Place is the file and line of a rule.
func Place(span dsl.Span) string {
	if span.Source == nil {
		return ""
	}
	return span.Source.Name + ":" + strconv.Itoa(span.Line())
}

// Format spells a value for a person.
func (m *Machine) Format(t program.Type, raw int64) string {
	switch t.Kind {
	case program.Combatant:
		return m.Entrants[raw].Name
	case program.Member:
		return dsl.Words(t.Format(raw))
	}
	return t.Format(raw)
}

// Export gives a value as explain.Event describes them.
func (m *Machine) Export(t program.Type, raw int64) any {
	if t.Kind == program.Combatant {
		return m.Entrants[raw].ID
	}
	return t.Export(raw)
}

// Phrase states a relation, as in "ada sees bob".
func (m *Machine) Phrase(relation *program.Relation, first, second int) string {
	a, b := m.Entrants[first].Name, m.Entrants[second].Name
	if relation.Verb != "" {
		return a + " " + dsl.Words(relation.Verb) + " " + b
	}
	return fmt.Sprintf("%s(%s, %s)", dsl.Words(relation.Name), a, b)
}

// about starts an event about a declaration, and perhaps a combatant.
func (m *Machine) about(kind explain.Kind, decl *program.Decl, who int) *explain.Event {
	event := &explain.Event{Kind: kind, Name: decl.Name, Text: dsl.Words(decl.Name), Place: Place(decl.Span)}
	if who != nobody {
		event.Who = m.Entrants[who].ID
	}
	return event
}

func (m *Machine) noteRound([]int64) {
	m.add(&explain.Event{Kind: explain.Round, Value: int64(m.Round()), Text: "Round " + strconv.Itoa(m.Round())})
}

func (m *Machine) openPhase(name string) {
	m.open(&explain.Event{Kind: explain.Phase, Name: name, Text: "after " + dsl.Words(name)})
}

func (m *Machine) openRule(rule *program.Rule, who int) {
	event := m.about(explain.Rule, &rule.Decl, who)
	m.log.postponed = m.log.postponed && len(m.log.open) > 0
	if who != nobody && len(m.log.open) == 0 {
		event.Text = m.Entrants[who].Name + ": " + event.Text
	}
	m.open(event)
}

func (m *Machine) openAction(kind explain.Kind, maneuver *program.Maneuver, args []int64) *explain.Event {
	event := m.about(kind, &maneuver.Decl, int(args[0]))
	event.Text = m.Entrants[args[0]].Name + ": " + event.Text
	for _, target := range args[1 : 1+len(maneuver.Params)] {
		event.With, event.Text = append(event.With, m.Entrants[target].ID), event.Text+" "+m.Entrants[target].Name
	}
	var notable []string
	for i, option := range maneuver.Options {
		raw, usual := args[1+len(maneuver.Params)+i], int64(0)
		if option.Default != nil && option.Default.Op == program.Const {
			usual = option.Default.Value
		}
		if event.Args = append(event.Args, explain.Arg{Name: option.Name, Value: m.Export(option.Var.Type, raw)}); raw != usual {
			notable = append(notable, m.setting(option.Name, option.Var.Type, raw))
		}
	}
	if notable != nil {
		event.Text += " (" + strings.Join(notable, ", ") + ")"
	}
	clear(m.log.lastScore)
	m.open(event)
	return event
}

// setting spells a named value, as in "size 2", "hidden" or "not hidden".
func (m *Machine) setting(name string, t program.Type, raw int64) string {
	switch {
	case t.Kind != program.Bool:
		return dsl.Words(name) + " " + m.Format(t, raw)
	case raw == 0:
		return "not " + dsl.Words(name)
	}
	return dsl.Words(name)
}

func (m *Machine) callEvent(kind explain.Kind, decl *program.Decl, params []*program.Var, args []int64) *explain.Event {
	event := m.about(kind, decl, nobody)
	var spelled []string
	for i, param := range params {
		event.Args = append(event.Args, explain.Arg{Name: param.Name, Value: m.Export(param.Type, args[i])})
		if param.Type.Kind == program.Combatant {
			spelled = append(spelled, m.Entrants[args[i]].Name)
		} else {
			spelled = append(spelled, m.setting(param.Name, param.Type, args[i]))
		}
	}
	if spelled != nil {
		event.Text += ": " + strings.Join(spelled, ", ")
	}
	return event
}

// noteLet tells a value. One that is no number is worth a mention only if a roll has just decided it.
func (m *Machine) noteLet(decl *program.Decl, t program.Type, raw int64, who int, countBefore int64) {
	event := m.about(explain.Let, decl, who)
	if event.Value, event.Text = m.Export(t, raw), m.setting(decl.Name, t, raw); who != nobody {
		event.Text = m.Entrants[who].Name + "'s " + event.Text + ", as before"
	}
	siblings := *m.log.siblings()
	rolled := int64(m.log.count) > countBefore && len(siblings) > 0 && siblings[len(siblings)-1].Kind == explain.Roll
	event.Skipped = t.Kind == program.Bool || t.Kind == program.Member && !rolled
	m.add(event)
}

func (m *Machine) noteRoll(q Question, total int64) {
	if !m.log.on {
		return
	}
	event := m.about(explain.Roll, &program.Decl{Name: q.Dice.String(), Span: q.Span}, q.Who)
	switch event.Value = total; {
	case len(q.Candidates) >= int(total) && q.Candidates != nil:
		event.Text = fmt.Sprintf("%s is drawn by lot, of %d", m.Entrants[q.Candidates[total-1]].Name, len(q.Candidates))
	case q.Who == nobody:
		event.Text = fmt.Sprintf("%v comes up %d", q.Dice, total)
	default:
		event.Text = fmt.Sprintf("%s rolls %d on %v", m.Entrants[q.Who].Name, total, q.Dice)
	}
	delete(m.log.lastScore, event.Who)
	m.add(event)
}

func (m *Machine) noteChoice(f *program.Function, args []int64) {
	who, answer := int(args[0]), args[len(args)-1]
	event := m.about(explain.Choice, &f.Decl, who)
	event.Value, event.Text = m.Export(f.Type, answer), m.Entrants[who].Name+" chooses "+m.setting(f.Name, f.Type, answer)
	if f.Type.Kind != program.Bool {
		event.Text = fmt.Sprintf("%s's %s: %s", m.Entrants[who].Name, dsl.Words(f.Name), m.Format(f.Type, answer))
	}
	// Declining something is not worth a line of the short account.
	event.Skipped = f.Type.Kind == program.Bool && answer == 0
	m.add(event)
}

func (m *Machine) noteDisallowed(f *program.Function, who int, answer int64) {
	if m.log.on {
		m.add(&explain.Event{Kind: explain.Say, Place: Place(f.Span),
			Text: fmt.Sprintf("%s cannot choose %s here", m.Entrants[who].Name, m.setting(f.Name, f.Type, answer))})
	}
}

func (m *Machine) noteDefeat(who int) {
	if defeat := m.Defeat(who); defeat != nil {
		event := m.about(explain.Defeat, &defeat.Decl, who)
		event.Text = m.Entrants[who].Name + " is defeated: " + event.Text
		m.add(event)
	}
}
