package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (m *Machine) aboutPair(kind explain.Kind, relation *program.Relation, first, second int) *explain.Event {
	return &explain.Event{
		Kind: kind, Name: relation.Name, Who: m.Entrants[first].ID, With: []string{m.Entrants[second].ID},
		Text: m.Phrase(relation, first, second),
	}
}

func (m *Machine) noteChange(c Cell, old, now int64) {
	switch plane := c.Plane; {
	case !plane.visible():
	case plane.Field == nil:
		m.noteRelation(c, now != 0)
	case plane.Relation == nil:
		m.add(m.changeOf(&explain.Event{Who: m.Entrants[c.Who[0]].ID, Text: m.Entrants[c.Who[0]].Name}, c.Name(), plane.Type, old, now))
	case m.cells[m.address(Cell{Plane: plane.presence, Who: c.Who})] != 0:
		m.noteRelationField(c, old, now)
	}
}

func (m *Machine) changeOf(event *explain.Event, name string, t program.Type, old, now int64) *explain.Event {
	event.Kind, event.Old, event.Value = explain.Change, m.Export(t, old), m.Export(t, now)
	event.Name = strings.TrimPrefix(event.Name+"."+name, ".")
	switch {
	case t.Kind != program.Bool:
		event.Text += fmt.Sprintf(": %s %s → %s", dsl.Words(name), m.Format(t, old), m.Format(t, now))
	case now == 0:
		event.Text += ": no longer " + dsl.Words(name)
	default:
		event.Text += ": now " + dsl.Words(name)
	}
	return event
}

func (m *Machine) noteRelation(c Cell, exists bool) {
	relation := c.Plane.Relation
	event := m.aboutPair(explain.Start, relation, c.Who[0], c.Who[1])
	verb, adverb := " begins", " now "
	if !exists {
		event.Kind, verb, adverb = explain.End, " ends", " no longer "
	}
	if event.Text += verb; relation.Verb != "" {
		first, rest, _ := strings.Cut(dsl.Words(relation.Verb)+" "+m.Entrants[c.Who[1]].Name, " ")
		if event.Text = m.Entrants[c.Who[0]].Name + adverb + first + " " + rest; first == "is" {
			event.Text = m.Entrants[c.Who[0]].Name + " is" + adverb + rest
		}
	}
	m.add(event)
}

// noteRelationField tells a new relation's fields along with its start.
func (m *Machine) noteRelationField(c Cell, old, now int64) {
	f, event := c.Plane.Field, m.aboutPair(explain.Change, c.Plane.Relation, c.Who[0], c.Who[1])
	siblings := *m.log.siblings()
	const nearby = 1000
	for _, start := range slices.Backward(siblings[max(len(siblings)-nearby, 0):]) {
		if old == 0 && start.Kind == explain.Start && start.Name == event.Name && start.Who == event.Who && start.With[0] == event.With[0] {
			separator := ", "
			if start.Args == nil {
				separator = ": "
			}
			start.Args = append(start.Args, explain.Arg{Name: f.Name, Value: m.Export(f.Type, now)})
			start.Text += separator + m.setting(f.Name, f.Type, now)
			return
		}
	}
	m.add(m.changeOf(event, f.Name, f.Type, old, now))
}

func (m *Machine) noteWhile(relation *program.Relation, condition *program.Expr, first, second int) {
	event := m.aboutPair(explain.While, relation, first, second)
	written := strings.Join(strings.Fields(condition.Span.Text()), " ")
	event.Value, event.Place = written, Place(condition.Span)
	event.Text += " only while " + written
	m.add(event)
}

func (m *Machine) noteLeaving(c Cell, who int) {
	if m.log.on {
		event := m.aboutPair(explain.While, c.Plane.Relation, c.Who[0], c.Who[1])
		event.Value, event.Place = m.Entrants[who].Name+" is in the fight", Place(c.Plane.Relation.Span)
		event.Text += fmt.Sprint(" only while ", event.Value)
		m.add(event)
	}
}
