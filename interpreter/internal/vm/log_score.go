package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// stacked is a modifier that may yet turn out not to count.
type stacked struct {
	event  *explain.Event
	kind   string
	amount int64
}

func (m *Machine) openScore(decl *program.Decl, who int) { m.open(m.about(explain.Score, decl, who)) }

func (m *Machine) noteBase(t program.Type, base int64) { m.innermost().Old = m.Export(t, base) }

func (m *Machine) openModifier(modifier *program.Modifier) {
	event := m.about(explain.Modifier, &modifier.Decl, nobody)
	event.Skipped, event.Text = true, event.Text+" doesn't apply"
	m.open(event)
}

func (m *Machine) noteAmount(modifier *program.Modifier, t program.Type, amount int64) {
	event, spelled := m.innermost(), t.Format(amount)
	switch {
	case modifier.Kind == program.Times:
		spelled = "×" + spelled
	case modifier.Kind == program.AtMost:
		spelled = "at most " + spelled
	case modifier.Kind == program.AtLeast:
		spelled = "at least " + spelled
	case amount >= 0:
		spelled = "+" + spelled
	}
	event.Value, event.Text = m.Export(t, amount), dsl.Words(modifier.Name)+" "+spelled
	event.Skipped = amount == 0 && modifier.Kind <= program.MinusDice
	if modifier.BestAndWorst {
		m.log.stacked = append(m.log.stacked, stacked{event, modifier.Stacking, amount})
	}
}

// noteStacking marks the modifiers of a kind that are neither its best bonus nor its worst penalty.
func (m *Machine) noteStacking(kind string, best, worst int64) {
	m.log.stacked = slices.DeleteFunc(m.log.stacked, func(s stacked) bool {
		switch {
		case s.kind != kind || !slices.Contains(m.innermost().Parts, s.event):
			return false
		case s.amount == best:
			best = 0
		case s.amount == worst:
			worst = 0
		case s.amount != 0:
			s.event.Skipped, s.event.Text = true, s.event.Text+" doesn't stack with another "+dsl.Words(kind)
		}
		return true
	})
}

func (m *Machine) closeScore(t program.Type, total int64) {
	score := m.innermost()
	m.close(nil)
	score.Value, score.Text = m.Export(t, total), m.setting(score.Name, t, total)
	// A maneuver's score that only passes on somebody else's is his.
	if base := baseOf(score); base != nil && base.Who != "" {
		score.Who = base.Who
	}
	if who := slices.IndexFunc(m.Entrants, func(e program.Entrant) bool { return e.ID == score.Who }); who != nobody {
		score.Text = m.Entrants[who].Name + "'s " + score.Text
	}
	if sums := sumsOf(score, ""); sums != nil {
		score.Text += " (" + strings.Join(sums, "; ") + ")"
	}
	if len(m.log.open) == 0 || m.innermost().Kind != explain.Score && m.innermost().Kind != explain.Modifier {
		if m.log.lastScore == nil {
			m.log.lastScore = map[string]*explain.Event{}
		}
		m.log.lastScore[score.Who] = score
	}
}

// baseOf finds the score within a score that gave it its base, if one did.
func baseOf(score *explain.Event) *explain.Event {
	for _, part := range score.Parts {
		if part.Kind == explain.Score && part.Value == score.Old {
			return part
		}
	}
	return nil
}

// sumsOf spells a score as its base and its modifiers, and then each other modified score that went into it.
// A base that is itself a score gives way to that one's terms. It is empty if no modifier counts anywhere.
func sumsOf(score *explain.Event, label string) []string {
	var modifiers, others []string
	for {
		var own []string
		base := baseOf(score)
		for _, part := range score.Parts {
			if part.Kind == explain.Modifier && !part.Skipped {
				own = append(own, part.Text)
			} else if part.Kind == explain.Score && part != base {
				others = append(others, sumsOf(part, dsl.Words(part.Name)+" ")...)
			}
		}
		if modifiers = append(own, modifiers...); base == nil {
			break
		}
		score, label = base, dsl.Words(base.Name)+" "
	}
	if modifiers == nil && others == nil {
		return nil
	}
	return append([]string{strings.Join(append([]string{label + fmt.Sprint(score.Old)}, modifiers...), ", ")}, others...)
}
