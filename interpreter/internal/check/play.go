package check

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (c *checker) declarePlay(linked *link.Ruleset) {
	at := slices.IndexFunc(linked.Decls, func(decl dsl.Decl) bool { return decl.Header().Keyword == "play" })
	if at < 0 {
		var start dsl.Span
		if len(linked.Sources) > 0 {
			start = linked.Sources[0].Span(0, 0)
		}
		if !linked.Broken["play"] {
			c.log.Add(dsl.Errorf(start, "these rules don't say how time passes").
				WithHint(`add "play in turns" or "play in rounds", or build on other rules with: extends "their name"`))
		}
		return
	}
	d, play := linked.Decls[at].(*dsl.Play), &c.program.Play
	c.names.Play, play.Rounds, play.Span = d, d.Rounds, d.Span
	if !d.Rounds {
		return
	}
	written := d.Phases
	if len(written) == 0 {
		written = []dsl.Name{{Span: d.Name.Span, Text: "main"}}
	}
	var members []*dsl.Member
	for _, name := range written {
		members = append(members, &dsl.Member{Head: dsl.Head{Span: name.Span, Keyword: "phase", Name: name}})
		if timeEvents(play)[name.Text] != nil {
			c.log.Errorf(name.Span, "%q is already an event", name.Text).WithHint("give this phase another name")
		}
	}
	phases := c.declareEnum(&dsl.Head{Span: d.Span, Keyword: "enum", Name: dsl.Name{Span: d.Name.Span, Text: "Phase"}}, members)
	c.names.Enums[phases.Name] = cmp.Or(c.names.Enums[phases.Name], phases)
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

// timeEvent checks the name of one of the timeEvents, after a rule's "on".
func (c *checker) timeEvent(name dsl.Name) {
	if name.Text == "turn_start" || name.Text == "turn_end" {
		c.names.NeedTurns(name.Span, "the event "+name.Text, "write round_start, round_end or the name of a phase")
	}
	if phases := c.names.EnumOf[c.program.Play.Phases]; phases != nil {
		c.names.Member(phases, name) // to note the reference
	}
	if sym := c.names.Symbols[name.Text]; sym.Is(eventKinds...) {
		c.log.Errorf(name.Span, "%q is both a moment of play and %s", name.Text, report.Kind(sym.Head)).
			WithHint("give one of them another name").WithNote(sym.Head.Name.Span, "%s is declared here", report.Title(sym.Head))
	}
}

// A timedRule is a rule on one of the timeEvents.
type timedRule struct {
	*rule
	event    string
	triggers *[]*program.Trigger
}

func (c *checker) checkPlay(rules []timedRule) {
	play, byEvent := &c.program.Play, map[string]*expr.Site{} // an event's rules are compiled together, so they share a summary
	for _, r := range rules {
		who, s := names.BuiltIn("who", types.Combatant), cmp.Or(byEvent[r.event], expr.NewSite(c.names))
		trigger, at := r.trigger(s.Nested(who), "the event "+r.event), len(*r.triggers)
		trigger.Who, byEvent[r.event] = who.Var, s
		if r.triggers == &play.TurnEnd && r.Hidden {
			at = play.Tidying
			play.Tidying++
		}
		*r.triggers = slices.Insert(*r.triggers, at, trigger)
		c.names.LimitSize(&r.syntax.Head, *s.Summary)
	}
	d, who := c.names.Play, names.BuiltIn("who", types.Combatant)
	if d == nil {
		return
	}
	s := expr.NewSite(c.names).Nested(who).WithoutDice("the order of play or the number of actions")
	for _, key := range d.Order {
		play.Order = append(play.Order, s.Number(key))
	}
	play.Who, play.Actions = who.Var, cmp.Or(s.Typed(d.Actions, types.Int), types.Const(play.Span, types.Int, 1))
	c.names.LimitSize(&d.Head, *s.Summary)
}
