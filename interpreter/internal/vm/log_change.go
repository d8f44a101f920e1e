package vm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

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

func (m *Machine) noteCause(address int32) {
	if m.log.causes == nil {
		m.log.causes = map[int32]*explain.Event{}
	}
	var cause *explain.Event
	if _, several := m.log.causes[address]; !several && len(m.log.open) > 0 {
		cause = m.innermost()
	}
	m.log.causes[address], m.log.postponed = cause, true
}

// writeAsCaused lands a change, and tells it as a part of the one event that made it, if just one did.
func (m *Machine) writeAsCaused(address int, v int64) {
	if m.log.on && m.log.causes[int32(address)] != nil {
		m.log.open = append(m.log.open, m.log.causes[int32(address)])
		defer m.close(nil)
	}
	m.Write(address, v)
}

func (m *Machine) noteChange(c Cell, old, now int64) {
	switch plane := c.Plane; {
	case !plane.visible(), m.log.full():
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

func (m *Machine) openWhile(relation *program.Relation, condition *program.Expr, first, second int) {
	event := m.aboutPair(explain.While, relation, first, second)
	// The condition is told with the combatants' names in place of the relation's words for them.
	names := map[string]string{relation.Params[0].Name: m.Entrants[first].Name, relation.Params[1].Name: m.Entrants[second].Name}
	var named strings.Builder
	for rest := strings.Join(strings.Fields(condition.Span.Text()), " "); rest != ""; {
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		word := rest[:max(end, 1)]
		named.WriteString(cmp.Or(names[word], word))
		rest = rest[len(word):]
	}
	event.Value, event.Place = named.String(), Place(condition.Span)
	event.Text += " only while " + named.String()
	m.open(event)
}

func (m *Machine) openLeaving(c Cell, who int) {
	event := m.aboutPair(explain.While, c.Plane.Relation, c.Who[0], c.Who[1])
	event.Value, event.Place = m.Entrants[who].Name+" is in the fight", Place(c.Plane.Relation.Span)
	event.Text += fmt.Sprint(" only while ", event.Value)
	m.open(event)
}
