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

func (m *Machine) closeScore(t program.Type, total int64, who int) {
	score := m.innermost()
	m.close(nil)
	score.Value = m.Export(t, total)
	if score.Text = m.setting(score.Name, t, total) + breakdown(score); who != nobody {
		score.Text = m.Entrants[who].Name + "'s " + score.Text
	}
	if len(m.log.open) == 0 || m.innermost().Kind != explain.Score && m.innermost().Kind != explain.Modifier {
		if m.log.lastScore == nil {
			m.log.lastScore = map[int]*explain.Event{}
		}
		m.log.lastScore[who] = score
	}
}

// breakdown spells a score's base and modifiers in brackets, or is empty if there is nothing to add.
func breakdown(score *explain.Event) string {
	terms, plain := termsOf(score, "")
	if plain {
		return ""
	}
	return " (" + strings.Join(terms, ", ") + ")"
}

// termsOf lists a score's base and then its modifiers. A base that is another score gives way to that one's terms.
// It is plain if no modifier counts.
func termsOf(score *explain.Event, label string) (terms []string, plain bool) {
	terms, plain = []string{label + fmt.Sprint(score.Old)}, true
	var within []string
	for _, part := range score.Parts {
		switch {
		case part.Kind == explain.Score && part.Value == score.Old && part.Who == score.Who && len(terms) == 1:
			terms, plain = termsOf(part, dsl.Words(part.Name)+" ")
			within = nil
		case part.Kind == explain.Score:
			if inner := breakdown(part); inner != "" {
				within = append(within, fmt.Sprint(dsl.Words(part.Name), " ", part.Value, inner))
			}
		}
	}
	if within != nil && plain {
		terms[0], plain = terms[0]+" from "+strings.Join(within, " and "), false
	}
	for _, part := range score.Parts {
		if part.Kind == explain.Modifier && !part.Skipped {
			terms, plain = append(terms, part.Text), false
		}
	}
	return terms, plain
}
