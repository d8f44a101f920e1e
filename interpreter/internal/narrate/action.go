package narrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// Round tells that a round begins.
func (l *Log) Round(number int64) {
	l.add(&explain.Event{Kind: explain.Round, Value: number, Text: "Round " + strconv.FormatInt(number, 10)})
}

// OpenPhase heads the changes that land as a phase ends.
func (l *Log) OpenPhase(name string) {
	l.push(&explain.Event{Kind: explain.Phase, Name: name, Text: "after " + dsl.Words(name)})
}

// OpenRule begins a rule, which runs for a combatant or for nobody.
func (l *Log) OpenRule(rule *program.Rule, who int) {
	event := l.about(explain.Rule, &rule.Decl, who)
	l.postponed = l.postponed && len(l.open) > 0
	if who != program.Nobody && len(l.open) == 0 {
		event.Text = l.entrants[who].Name + ": " + event.Text
	}
	l.push(event)
}

// OpenAction begins a maneuver, given its actor, targets and options.
func (l *Log) OpenAction(m *program.Maneuver, args []int64) {
	l.push(l.aboutAction(explain.Action, m, args))
}

// Lapse tells that a maneuver is no longer legal, and why.
func (l *Log) Lapse(m *program.Maneuver, args []int64, reason string, span dsl.Span) {
	event := l.aboutAction(explain.Lapse, m, args)
	event.Value, event.Place, event.Text = reason, span.Place(), event.Text+" lapses: "+reason
	l.add(event)
}

// NotMade tells, in the full account alone, why a maneuver that the rules called for was not made.
func (l *Log) NotMade(m *program.Maneuver, who int, reason string, span dsl.Span) {
	event := l.about(explain.Lapse, &program.Decl{Name: m.Name, Span: span}, who)
	event.Value, event.Text, event.Skipped = reason, l.entrants[who].Name+": "+event.Text+" is not made: "+reason, true
	l.add(event)
}

// NoExtraAction tells, in the full account alone, that an "act again" came to nothing.
func (l *Log) NoExtraAction(span dsl.Span) {
	const text = "act again is dropped: a turn has it once at most, and not after it has been ended"
	l.add(&explain.Event{Kind: explain.Lapse, Name: "act again", Text: text, Skipped: true, Place: span.Place()})
}

// Pass tells that a combatant does nothing.
func (l *Log) Pass(who int) {
	l.add(&explain.Event{Kind: explain.Action, Name: "pass", Who: l.entrants[who].ID, Text: l.entrants[who].Name + ": pass"})
}

func (l *Log) aboutAction(kind explain.Kind, m *program.Maneuver, args []int64) *explain.Event {
	event := l.about(kind, &m.Decl, int(args[0]))
	event.Text = l.entrants[args[0]].Name + ": " + event.Text
	for _, target := range args[1 : 1+len(m.Params)] {
		event.With, event.Text = append(event.With, l.entrants[target].ID), event.Text+" "+l.entrants[target].Name
	}
	var notable []string
	for i, option := range m.Options {
		raw, usual := args[1+len(m.Params)+i], int64(0)
		if option.Default != nil && option.Default.Op == program.Const {
			usual = option.Default.Value
		}
		event.Args = append(event.Args, explain.Arg{Name: option.Name, Value: l.entrants.Export(option.Var.Type, raw)})
		if raw != usual {
			notable = append(notable, l.setting(option.Name, option.Var.Type, raw))
		}
	}
	if notable != nil {
		event.Text += " (" + strings.Join(notable, ", ") + ")"
	}
	clear(l.lastScore)
	return event
}

// Outcome tells how the open maneuver ends.
func (l *Log) Outcome(step *program.Step) {
	l.add(l.about(explain.Outcome, &step.Decl, program.Nobody))
}

// OpenEffect begins a call of an effect.
func (l *Log) OpenEffect(f *program.Function, args []int64) {
	l.push(l.aboutCall(explain.Effect, &f.Decl, f.Params, args))
}

func (l *Log) aboutCall(kind explain.Kind, decl *program.Decl, params []*program.Var, args []int64) *explain.Event {
	event := l.about(kind, decl, program.Nobody)
	var spelled []string
	for i, param := range params {
		if param.Type.Kind == program.Pool { // its roll has been told
			continue
		}
		event.Args = append(event.Args, explain.Arg{Name: param.Name, Value: l.entrants.Export(param.Type, args[i])})
		if param.Type.Kind == program.Combatant {
			spelled = append(spelled, l.entrants[args[i]].Name)
		} else {
			spelled = append(spelled, l.setting(param.Name, param.Type, args[i]))
		}
	}
	if spelled != nil {
		event.Text += ": " + strings.Join(spelled, ", ")
	}
	return event
}

// Say tells the table a message, given the values in it.
func (l *Log) Say(text *program.Text, values []int64, span dsl.Span) {
	if !l.Full() {
		l.add(&explain.Event{Kind: explain.Say, Text: l.entrants.Compose(text, values), Place: span.Place()})
	}
}

// Let tells a value, or with a combatant, one that he has from earlier in the round. A member of an enum is worth a
// mention only if a roll has just decided it, so countBefore is what Count was before it was worked out.
func (l *Log) Let(decl *program.Decl, t program.Type, raw int64, who int, countBefore int64) {
	event := l.about(explain.Let, decl, who)
	event.Value, event.Text = l.entrants.Export(t, raw), l.setting(decl.Name, t, raw)
	if who != program.Nobody {
		event.Text = l.entrants[who].Name + "'s " + event.Text + ", as before"
	}
	siblings := *l.siblings()
	rolled := int64(l.count) > countBefore && len(siblings) > 0 && siblings[len(siblings)-1].Kind == explain.Roll
	event.Skipped = t.Kind == program.Bool || t.Kind == program.Member && !rolled
	l.add(event)
}

// Occasion names the maneuver or rule that is open, if any.
func (l *Log) Occasion() string {
	for _, event := range slices.Backward(l.open) {
		if event.Kind == explain.Action || event.Kind == explain.Rule {
			return event.Name
		}
	}
	return ""
}

// Roll tells a roll, which is somebody's, nobody's, or a draw by lot among candidates.
func (l *Log) Roll(dice value.Dice, rolled value.Rolled, pool bool, who int, candidates []int, span dsl.Span) {
	event := l.about(explain.Roll, &program.Decl{Name: dice.String(), Span: span}, who)
	total := rolled.Total
	event.Value, event.Faces = total, rolled.Faces
	switch {
	case pool:
		slices.Sort(event.Faces)
		slices.Reverse(event.Faces)
		event.Text = fmt.Sprintf("%s rolls %v on %v", l.entrants[who].Name, rolled, dice)
	case candidates != nil && len(candidates) >= int(total):
		event.Text = fmt.Sprintf("%s is drawn by lot, of %d", l.entrants[candidates[total-1]].Name, len(candidates))
	case who == program.Nobody:
		event.Text = fmt.Sprintf("%v comes up %d", dice, total)
	default:
		event.Text = fmt.Sprintf("%s rolls %d on %v", l.entrants[who].Name, total, dice)
	}
	delete(l.lastScore, event.Who)
	l.add(event)
}

// Choice tells a combatant's answer.
func (l *Log) Choice(f *program.Function, who int, answer int64) {
	event, name := l.about(explain.Choice, &f.Decl, who), l.entrants[who].Name
	event.Value, event.Text = l.entrants.Export(f.Type, answer), name+" chooses "+l.setting(f.Name, f.Type, answer)
	if f.Type.Kind != program.Bool {
		event.Text = fmt.Sprintf("%s's %s: %s", name, dsl.Words(f.Name), l.entrants.Format(f.Type, answer))
	}
	// Declining something is not worth a line of the short account.
	event.Skipped = f.Type.Kind == program.Bool && answer == 0
	l.add(event)
}

// Disallowed tells that an answer which was given ahead of time cannot be taken.
func (l *Log) Disallowed(f *program.Function, who int, answer int64) {
	text := fmt.Sprintf("%s cannot choose %s here", l.entrants[who].Name, l.setting(f.Name, f.Type, answer))
	l.add(&explain.Event{Kind: explain.Say, Text: text, Place: f.Span.Place()})
}

// Defeat tells that a combatant is out of the fight.
func (l *Log) Defeat(defeat *program.Function, who int) {
	event := l.about(explain.Defeat, &defeat.Decl, who)
	event.Text = l.entrants[who].Name + " is defeated: " + event.Text
	l.add(event)
}
