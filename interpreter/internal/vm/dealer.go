package vm

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Dealer supplies dice and answers from outside. It may Abort the step.
type Dealer interface {
	// Roll gives a total that the dice can show, or false to have them generated.
	Roll(Question) (int64, bool)
	// Asks reports whether Choose should be asked about a combatant's choices.
	Asks(who int) bool
	// Choose gives one of the allowed answers.
	Choose(Question) int64
}

// A Question is a roll or a choice that a step needs.
type Question struct {
	Who  int // negative for a roll that is nobody's
	Span dsl.Span

	Dice       value.Dice
	Purpose    string
	Against    *explain.Event // the score last worked out for the roller, in code that explains
	Candidates []int          // for a draw by lot, whom each total picks

	Choice  *program.Function
	Allowed []int64
	Default int64
}

func (m *Machine) roll(site *rollSite, dice value.Dice, who int64) int64 {
	parts := dice.Parts()
	if parts.Count == 0 {
		return parts.Add
	}
	// Only dice that have no table count as work, so that it is the same however the roll was compiled.
	if parts.Count > value.FewDice {
		if m.budget -= parts.Work(); m.budget < 0 {
			outOfWork(site.span)
		}
	}
	if m.Dealer == nil && !m.log.on {
		return dice.Roll(&m.Generator)
	}
	q := Question{Who: int(who), Span: site.span, Dice: dice, Purpose: cmp.Or(site.purpose, m.occasion(), site.within)}
	if site.lot {
		q.Who, q.Candidates = nobody, m.log.candidates
	}
	if q.Who != nobody {
		q.Against = m.log.lastScore[m.Entrants[q.Who].ID]
	}
	total, given := int64(0), false
	if m.Dealer != nil {
		total, given = m.Dealer.Roll(q)
	}
	if !given {
		total = dice.Roll(&m.Generator)
	}
	m.noteRoll(q, total)
	return total
}

// occasion names the maneuver or rule that is being explained, if any.
func (m *Machine) occasion() string {
	for _, event := range slices.Backward(m.log.open) {
		if event.Kind == explain.Action || event.Kind == explain.Rule {
			return event.Name
		}
	}
	return ""
}

// CheckTotal gives an error if the dice cannot show total.
func (q Question) CheckTotal(total int64) *dsl.Diagnostic {
	if q.Dice.CanTotal(total) {
		return nil
	}
	low, high := q.Dice.Bounds()
	problem := dsl.Errorf(q.Span, "%v cannot total %d", q.Dice, total)
	problem.Hint = "give a total from " + program.Type{}.Format(low) + " to " + program.Type{}.Format(high)
	if total > low && total < high {
		problem.Hint = "a die that shows its highest face is rolled again, and the two are added"
	}
	return problem
}
