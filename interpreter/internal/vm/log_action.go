package vm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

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
