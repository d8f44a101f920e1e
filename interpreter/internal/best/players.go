package best

import (
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Wanted reports whether anybody in a fight follows program.Best.
func Wanted(fight *game.Fight) bool { return slices.ContainsFunc(fight.Entrants, followsBest) }

func followsBest(e program.Entrant) bool { return e.Tactic == program.Best }

// recast returns a fight's combatants with their usual tactics, and marks those who play well instead.
func (o Options) recast(fight *game.Fight) (entrants program.Entrants, free []bool) {
	entrants, free = slices.Clone(fight.Entrants), make([]bool, len(fight.Entrants))
	for who := range entrants {
		e := &entrants[who]
		free[who] = followsBest(*e) || o.Also != nil && o.Also(who)
		if followsBest(*e) && o.Usual != nil {
			e.Tactic = o.Usual[who]
		}
		if followsBest(*e) {
			e.Tactic = nil
		}
	}
	return entrants, free
}

// GiveAll has everybody in a fight follow program.Best, and returns the tactics that they had, for Options.Usual.
func GiveAll(fight *game.Fight) (usual []*program.Tactic, err error) {
	fight.Entrants = slices.Clone(fight.Entrants)
	for who := range fight.Entrants {
		entrant := &fight.Entrants[who]
		usual, entrant.Tactic = append(usual, entrant.Tactic), program.Best
	}
	return usual, needTwoSides(fight.Entrants, 0)
}

func needTwoSides(entrants program.Entrants, example int) error {
	if sides := entrants.Sides(); len(sides) > 2 {
		return dsl.Errorf(dsl.Span{}, "with %d sides, only one of them can follow best play", len(sides)).
			WithHint("give the tactic best to one side, as in --tactic %s=best, and other tactics to the rest", entrants[example].ID)
	}
	return nil
}

// setUp returns the setup of a fight.
func (o Options) setUp(fight *game.Fight) (*arena.Setup, error) {
	entrants, free := o.recast(fight)
	first := slices.Index(free, true)
	if first < 0 {
		return nil, errors.New("nobody in this fight follows best play")
	}
	g := arena.NewSetup(fight, entrants, free, o.Mode)
	if len(g.Names) > 1 {
		return g, needTwoSides(entrants, first)
	}
	return g, nil
}
