package narrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// stacked is a modifier of a kind that doesn't stack, which may yet turn out not to count.
type stacked struct {
	event  *explain.Event
	kind   string
	amount int64
}

// OpenScore begins a score, which is a combatant's or nobody's.
func (l *Log) OpenScore(decl *program.Decl, owner int) { l.push(l.about(explain.Score, decl, owner)) }

// Base tells what the open score starts from.
func (l *Log) Base(t program.Type, base int64) { l.innermost().Old = l.entrants.Export(t, base) }

// OpenModifier begins a modifier, which doesn't apply unless Amount follows.
func (l *Log) OpenModifier(modifier *program.Modifier) {
	event := l.about(explain.Modifier, &modifier.Decl, program.Nobody)
	event.Skipped, event.Text = true, event.Text+" doesn't apply"
	l.push(event)
}

// Amount tells that the open modifier applies.
func (l *Log) Amount(modifier *program.Modifier, t program.Type, amount int64) {
	event, spelled := l.innermost(), t.Format(amount)
	event.Skipped = false
	switch modifier.Kind {
	case program.Times:
		spelled = "×" + spelled
	case program.AtMost:
		spelled = "at most " + spelled
	case program.AtLeast:
		spelled = "at least " + spelled
	case program.Plus, program.PlusDice, program.MinusDice:
		event.Skipped = amount == 0
		if amount >= 0 {
			spelled = "+" + spelled
		}
	}
	event.Value, event.Text = l.entrants.Export(t, amount), dsl.Words(modifier.Name)+" "+spelled
	if modifier.BestAndWorst {
		l.stacked = append(l.stacked, stacked{event, modifier.Stacking, amount})
	}
}

// Scaled tells whether the open modifier, a factor or a cap, made any difference.
func (l *Log) Scaled(before, after int64) { l.innermost().Skipped = before == after }

// Stacking marks the open score's modifiers of a kind that are neither its best bonus nor its worst penalty.
func (l *Log) Stacking(kind string, best, worst int64) {
	l.stacked = slices.DeleteFunc(l.stacked, func(s stacked) bool {
		switch {
		case s.kind != kind || !slices.Contains(l.innermost().Parts, s.event):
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

// CloseScore ends a score. Its owner may roll against it next, and so may its user.
func (l *Log) CloseScore(t program.Type, total int64, user int) {
	score := l.innermost()
	l.Close()
	score.Value, score.Text = l.entrants.Export(t, total), l.setting(score.Name, t, total)
	// A score that only passes on somebody else's is his alone.
	if base := baseOf(score); base != nil && base.Who != "" {
		score.Who, user = base.Who, program.Nobody
	}
	if owner := slices.IndexFunc(l.entrants, func(e program.Entrant) bool { return e.ID == score.Who }); owner >= 0 {
		score.Text = l.entrants[owner].Name + "'s " + score.Text
	}
	if sums := sumsOf(score, ""); sums != nil {
		score.Text += " (" + strings.Join(sums, "; ") + ")"
	}
	if len(l.open) > 0 && (l.innermost().Kind == explain.Score || l.innermost().Kind == explain.Modifier) {
		return
	}
	if l.lastScore == nil {
		l.lastScore = map[string]*explain.Event{}
	}
	l.lastScore[score.Who] = score
	if user != program.Nobody && l.LastScore(user) == nil {
		l.lastScore[l.entrants[user].ID] = score
	}
}

// LastScore returns the score that a combatant's next roll is likely to be against, or nil.
func (l *Log) LastScore(who int) *explain.Event { return l.lastScore[l.entrants[who].ID] }

// Response names what a combatant rolls for during somebody else's maneuver.
// That is the score that his LastScore is based on, such as a dodge. It is empty if there is none.
func (l *Log) Response(who int) string {
	score := l.LastScore(who)
	for _, event := range slices.Backward(l.open) {
		switch {
		case event.Kind != explain.Action && event.Kind != explain.Rule:
		case event.Kind == explain.Rule || event.Who == l.entrants[who].ID || score == nil || baseOf(score) == nil:
			return ""
		default:
			return baseOf(score).Name
		}
	}
	return ""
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
		modifiers = append(own, modifiers...)
		if base == nil {
			break
		}
		score, label = base, dsl.Words(base.Name)+" "
	}
	if modifiers == nil && others == nil {
		return nil
	}
	return append([]string{strings.Join(append([]string{label + fmt.Sprint(score.Old)}, modifiers...), ", ")}, others...)
}
