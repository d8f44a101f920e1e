package narrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Postponed notes which event made a change that is waiting to land, so that it can be told as a part of that event.
func (l *Log) Postponed(address int) {
	if l.causes == nil {
		l.causes = map[int]*explain.Event{}
	}
	var cause *explain.Event
	if _, several := l.causes[address]; !several && len(l.open) > 0 {
		cause = l.innermost()
	}
	l.causes[address], l.postponed = cause, true
}

// Landed notes that no change is waiting any longer.
func (l *Log) Landed() { l.causes = nil }

func (l *Log) changed(c state.Cell, old, now int64) {
	if !c.Plane.Visible() || l.Full() {
		return
	}
	if cause := l.causes[l.state.Address(c)]; cause != nil {
		l.open = append(l.open, cause)
		defer l.Close()
	}
	switch {
	case c.Plane.Field == nil:
		l.relationChanged(c, now != 0)
	case c.Plane.Shape == state.Global:
		l.fieldChanged(&explain.Event{Text: "the fight"}, c.Name(), c.Plane.Type, old, now)
	case c.Plane.Relation == nil && c.Plane.Shape == state.Pair:
		first, second := l.entrants[c.Who[0]], l.entrants[c.Who[1]]
		event := &explain.Event{Who: first.ID, With: []string{second.ID}, Text: first.Name + " to " + second.Name}
		l.fieldChanged(event, c.Name(), c.Plane.Type, old, now)
	case c.Plane.Relation == nil:
		owner := l.entrants[c.Who[0]]
		l.fieldChanged(&explain.Event{Who: owner.ID, Text: owner.Name, Hidden: c.Plane.Field.Hidden}, c.Name(), c.Plane.Type, old, now)
	case l.state.Exists(c):
		l.relationFieldChanged(c, old, now)
	}
}

// fieldChanged completes an event that already says whose field it is.
func (l *Log) fieldChanged(event *explain.Event, name string, t program.Type, old, now int64) {
	event.Kind, event.Old, event.Value = explain.Change, l.entrants.Export(t, old), l.entrants.Export(t, now)
	event.Name = strings.TrimPrefix(event.Name+"."+name, ".")
	switch {
	case t.Kind != program.Bool:
		event.Text += fmt.Sprintf(": %s %s → %s", dsl.Words(name), l.entrants.Format(t, old), l.entrants.Format(t, now))
	case now == 0:
		event.Text += ": no longer " + dsl.Words(name)
	default:
		event.Text += ": now " + dsl.Words(name)
	}
	l.add(event)
}

func (l *Log) aboutPair(kind explain.Kind, relation *program.Relation, who [2]int) *explain.Event {
	return &explain.Event{
		Kind: kind, Name: relation.Name, Who: l.entrants[who[0]].ID, With: []string{l.entrants[who[1]].ID},
		Text: l.entrants.Phrase(relation, who[0], who[1]),
	}
}

func (l *Log) relationChanged(c state.Cell, exists bool) {
	relation := c.Plane.Relation
	event := l.aboutPair(explain.Start, relation, c.Who)
	verb, adverb := " begins", " now "
	if !exists {
		event.Kind, verb, adverb = explain.End, " ends", " no longer "
	}
	subject, predicate := l.entrants[c.Who[0]].Name, dsl.Words(relation.Verb)+" "+l.entrants[c.Who[1]].Name
	if relation.Verb == "" {
		event.Text += verb
	} else if rest, isCopula := strings.CutPrefix(predicate, "is "); isCopula {
		event.Text = subject + " is" + adverb + rest
	} else {
		event.Text = subject + adverb + predicate
	}
	l.add(event)
}

// relationFieldChanged tells a new relation's fields along with its start.
func (l *Log) relationFieldChanged(c state.Cell, old, now int64) {
	f, event := c.Plane.Field, l.aboutPair(explain.Change, c.Plane.Relation, c.Who)
	siblings := *l.siblings()
	const nearby = 1000
	for _, start := range slices.Backward(siblings[max(len(siblings)-nearby, 0):]) {
		if old == 0 && start.Kind == explain.Start && start.Name == event.Name && start.Who == event.Who && start.With[0] == event.With[0] {
			separator := ", "
			if start.Args == nil {
				separator = ": "
			}
			start.Args = append(start.Args, explain.Arg{Name: f.Name, Value: l.entrants.Export(f.Type, now)})
			start.Text += separator + l.setting(f.Name, f.Type, now)
			return
		}
	}
	l.fieldChanged(event, f.Name, f.Type, old, now)
}

// OpenExpiry heads the changes whose time has run out.
func (l *Log) OpenExpiry() { l.push(&explain.Event{Kind: explain.Expiry, Text: "wearing off"}) }

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\p{L}\p{Nd}_]+`) })

// OpenWhile heads the end of a relation whose condition has failed. It tells the condition with the combatants' names
// in place of the relation's words for them.
func (l *Log) OpenWhile(relation *program.Relation, condition *program.Expr, who [2]int) {
	names := map[string]string{relation.Params[0].Name: l.entrants[who[0]].Name, relation.Params[1].Name: l.entrants[who[1]].Name}
	text := strings.Join(strings.Fields(condition.Span.Text()), " ")
	l.openWhile(relation, who, word().ReplaceAllStringFunc(text, func(w string) string { return cmp.Or(names[w], w) }), condition.Span)
}

// OpenLeaving heads the end of a relation because one of its combatants is leaving the fight.
func (l *Log) OpenLeaving(c state.Cell, leaver int) {
	l.openWhile(c.Plane.Relation, c.Who, l.entrants[leaver].Name+" is in the fight", c.Plane.Relation.Span)
}

func (l *Log) openWhile(relation *program.Relation, who [2]int, condition string, span dsl.Span) {
	event := l.aboutPair(explain.While, relation, who)
	event.Value, event.Place, event.Text = condition, span.Place(), event.Text+" only while "+condition
	l.push(event)
}
