package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (c *checker) declarePlay(linked *link.Ruleset) {
	d, play := c.play, &c.program.Play
	if d == nil {
		var start dsl.Span
		if len(linked.Sources) > 0 {
			start = linked.Sources[0].Span(0, 0)
		}
		c.failed = true
		if !c.broken["play"] {
			c.diagnose(dsl.Errorf(start, "these rules don't say how time passes").
				WithHint(`add "play in turns" or "play in rounds", or build on other rules with: extends "their name"`))
		}
		return
	}
	play.Rounds, play.Span = d.Rounds, d.Span
	if !d.Rounds {
		return
	}
	names := d.Phases
	if len(names) == 0 {
		names = []dsl.Name{{Span: d.Name.Span, Text: "main"}}
	}
	heads := make([]*dsl.Head, len(names))
	for i, name := range names {
		heads[i] = &dsl.Head{Span: name.Span, Keyword: "phase", Name: name}
		if _, taken := timeEvents(play)[name.Text]; taken {
			c.errorf(name.Span, "%q is already an event", name.Text).WithHint("give this phase another name")
		}
	}
	phases := c.declareEnum(&dsl.Head{Span: d.Span, Keyword: "enum", Name: dsl.Name{Span: d.Name.Span, Text: "Phase"}}, heads)
	if c.enums[phases.Name] == nil {
		c.enums[phases.Name] = phases
	}
	play.Phases, play.OnPhase = phases.Enum, make([][]*program.Trigger, len(phases.Members))
}

// timeEvents maps each event that runs its rules for every combatant to the list in play that holds them.
func timeEvents(play *program.Play) map[string]*[]*program.Trigger {
	events := map[string]*[]*program.Trigger{
		"turn_start": &play.TurnStart, "turn_end": &play.TurnEnd,
		"round_start": &play.RoundStart, "round_end": &play.RoundEnd, "change": &play.Change,
	}
	for i := range play.OnPhase {
		events[play.Phases.Members[i]] = &play.OnPhase[i]
	}
	return events
}

// A timedRule is a rule on one of the timeEvents.
type timedRule struct {
	rule     *rule
	event    string
	triggers *[]*program.Trigger
}

func (c *checker) checkPlay(rules []timedRule) {
	byEvent := map[string]*summary{} // an event's rules are compiled together
	for _, r := range rules {
		who := builtIn("who", combatantType)
		s := c.newSite().nested(who)
		if byEvent[r.event] == nil {
			byEvent[r.event] = s.summary
		}
		s.summary = byEvent[r.event]
		trigger := s.trigger(r.rule, "the event "+r.event)
		trigger.Who = who.variable
		at := len(*r.triggers)
		if play := &c.program.Play; r.triggers == &play.TurnEnd && r.rule.decl.Hidden {
			at = play.Tidying
			play.Tidying++
		}
		*r.triggers = slices.Insert(*r.triggers, at, trigger)
		c.limitSize(&r.rule.decl.Head, *s.summary)
	}
	if c.play == nil {
		return
	}
	play, who := &c.program.Play, builtIn("who", combatantType)
	s := c.newSite().nested(who).withoutDice("the order of play or the number of actions")
	play.Who = who.variable
	for _, key := range c.play.Order {
		play.Order = append(play.Order, s.number(key))
	}
	play.Actions = s.optional(c.play.Actions, intType)
	if play.Actions == nil {
		play.Actions = constant(play.Span, intType, 1)
	}
	c.limitSize(&c.play.Head, *s.summary)
}

// cost checks a maneuver's "cost" or "free". A maneuver's own takes the place of the other one in its family.
func (s *site) cost(m *maneuver, part dsl.Part) {
	if free, cost := m.byName[" free"], m.byName[" cost"]; free != nil && cost != nil && m.writtenIn[free] == m.writtenIn[cost] {
		s.errorf(cost.Where(), "%s is free, so it cannot have a cost too", title(&m.writtenIn[cost].Head)).
			WithHint(`keep one of the two: a maneuver that is "free" may be made once, and one of "cost 0" again and again`)
	}
	d, costs := part.(*dsl.Cost)
	m.Free, m.Cost = !costs, nil
	if !costs {
		return
	}
	m.Cost = s.withoutDice("a cost").typed(d.Value, intType)
	switch {
	case !isConstant(m.Cost):
	case m.Cost.Value < 0:
		s.errorf(m.Cost.Span, "nothing can cost %d actions", m.Cost.Value).WithHint(`write 0 or more; "act again" gives an action back`)
	case m.Cost.Value == 0:
		s.needTurns(d.Span, `"cost 0"`, `write "free"`)
	}
}

func (c *checker) needTurns(span dsl.Span, what, hint string) {
	if c.play != nil && c.play.Rounds {
		c.errorf(span, "%s only works in turns, and these rules are played in rounds", what).WithHint("%s", hint)
	}
}

// needRounds reports whether the rules are known to be played in rounds.
func (c *checker) needRounds(span dsl.Span, what, hint string) bool {
	if c.play != nil && !c.play.Rounds {
		c.errorf(span, "%s only works in rounds, and these rules are played in turns", what).WithHint("%s", hint)
	}
	return c.program.Play.Rounds
}
