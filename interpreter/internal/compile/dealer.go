package compile

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Dealer supplies dice and answers from outside. It may abort the step.
type Dealer interface {
	// Roll returns a total that the dice can show, or false to have them generated.
	Roll(Question) (int64, bool)
	// Asks reports whether Choose should be asked about a combatant's choices.
	Asks(who int) bool
	// Choose returns one of the allowed answers.
	Choose(Question) int64
}

// A Question is a roll or a choice that a step needs.
type Question struct {
	Who  int // program.Nobody for a roll that is nobody's
	Span dsl.Span

	Dice       value.Dice
	Purpose    string
	Against    *explain.Event // the score last worked out for the roller, in code that explains
	Candidates []int          // for a draw by lot, whom each total picks

	Choice  *program.Function
	Allowed []int64
	Default int64
}

// SetDealer says who answers questions. Nil leaves dice to the generator, and choices to tactics and defaults.
func (r *Runtime) SetDealer(dealer Dealer) { r.dealer, r.HostRolls = dealer, dealer != nil || r.Log.On }

// Roll makes a Runtime a vm.Host. It offers the roll to the dealer, and tells it.
func (r *Runtime) Roll(site *vm.RollSite, dice value.Dice, who int) int64 {
	q := Question{Who: who, Span: site.Span, Dice: dice, Purpose: cmp.Or(site.Purpose, r.Log.Occasion(), site.Within)}
	if site.Lot {
		q.Who, q.Candidates = program.Nobody, r.candidates
	}
	if q.Who != program.Nobody {
		q.Against = r.Log.LastScore(q.Who)
	}
	total, given := int64(0), false
	if r.dealer != nil {
		total, given = r.dealer.Roll(q)
	}
	if !given {
		total = dice.Roll(&r.Generator)
	}
	if r.Log.On {
		r.Log.Roll(dice, total, q.Who, q.Candidates, q.Span)
	}
	return total
}

// CheckTotal returns an error if the dice cannot show total.
func (q Question) CheckTotal(total int64) *dsl.Diagnostic {
	if q.Dice.CanTotal(total) {
		return nil
	}
	low, high := q.Dice.Bounds()
	problem := dsl.Errorf(q.Span, "%v cannot total %d", q.Dice, total)
	if total > low && total < high {
		return problem.WithHint("a die that shows its highest face is rolled again, and the two are added")
	}
	return problem.WithHint("give a total from %d to %d", low, high)
}
