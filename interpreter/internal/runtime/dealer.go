package runtime

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Dealer supplies dice and answers from outside. It may abort the step.
type Dealer interface {
	// Roll returns what Question.Accept has given, or false to have the dice generated.
	Roll(Question) (value.Rolled, bool)
	// Asks reports whether Choose should be asked about a combatant's choices.
	Asks(who int) bool
	// Choose returns one of the allowed answers.
	Choose(Question) int64
}

// An Adviser answers choices from what has happened in the running step, which it is told of in code with compile.Mode.Answers.
type Adviser interface {
	// Observe is told the result of each roll and each choice.
	Observe(result int64)
	// Advise returns an answer to the choice that the step has come to, or false to leave it to its default.
	// The args are the choice's own, and then that default.
	Advise(choice *program.Function, args []int64) (int64, bool)
}

// A Question is a roll or a choice that a step needs.
type Question struct {
	Who  int // program.Nobody for a roll that is nobody's
	Span dsl.Span

	Dice       value.Dice
	Each       bool // they are a pool, so their faces are needed
	Purpose    string
	Against    *explain.Event // the score last worked out for the roller, in code that explains
	Candidates []int          // for a draw by lot, whom each total picks

	Choice  *program.Function
	Allowed []int64
	Default int64
}

// Dealer returns who answers questions, or nil.
func (r *Env) Dealer() Dealer { return r.dealer }

// SetDealer says who answers questions. Nil leaves dice to the generator, and choices to tactics and defaults.
func (r *Env) SetDealer(dealer Dealer) {
	r.dealer, r.HostRolls = dealer, dealer != nil || r.Log.On || r.Adviser != nil
}

// Roll makes an Env a vm.Host. It asks the dealer for the roll, or else generates it, and records it in the log.
func (r *Env) Roll(site *vm.RollSite, dice value.Dice, who int) value.Rolled {
	q := Question{Who: who, Span: site.Span, Dice: dice, Each: site.Each, Purpose: cmp.Or(site.Purpose, r.Log.Occasion(), site.Within)}
	if site.Lot {
		q.Who, q.Candidates = program.Nobody, r.Candidates
	}
	if q.Who != program.Nobody {
		q.Against = r.Log.LastScore(q.Who)
		if q.Purpose != site.Within { // a define's own name says more than the score does
			q.Purpose = cmp.Or(r.Log.Response(q.Who), q.Purpose)
		}
	}
	rolled, given := value.Rolled{}, false
	if r.dealer != nil {
		rolled, given = r.dealer.Roll(q)
	}
	switch {
	case given:
	case site.Each || r.Log.On:
		rolled = dice.RollFaces(&r.Generator, false)
	default:
		rolled.Total = dice.Roll(&r.Generator)
	}
	switch {
	case r.Adviser != nil && site.Each:
		pool, _ := r.Pools.Intern(value.AppendPool(nil, slices.Clone(rolled.Faces)))
		r.Adviser.Observe(pool)
	case r.Adviser != nil:
		r.Adviser.Observe(rolled.Total)
	}
	if !r.Log.On || r.Log.Full() {
		return rolled
	}
	if rolled.Faces == nil {
		// A copy of the generator leaves later dice as they were, and makes the same faces whenever the step is replayed.
		unused := r.Generator
		rolled.Faces = dice.FacesFor(rolled.Total, rand.NewPCG(unused.Uint64(), uint64(r.State.Cells[state.Round]<<32)+uint64(r.Log.Count())))
	}
	r.Log.Roll(dice, rolled, site.Each, q.Who, q.Candidates, q.Span)
	return rolled
}

// Accept checks a total or faces that somebody gives for the roll.
func (q Question) Accept(given value.Rolled) (value.Rolled, *dsl.Diagnostic) {
	rolled, wrong := q.Dice.Accept(given, q.Each)
	if wrong != nil {
		return rolled, dsl.Errorf(q.Span, "%s", wrong.Reason).WithHint("%s", wrong.Hint)
	}
	return rolled, nil
}
