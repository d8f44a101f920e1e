package best

import (
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A setup is a fight as best play sees it. It never changes.
type setup struct {
	start *game.Fight // with the usual tactics
	code  *compile.Code
	// sides gives each combatant's, if he follows best play, and otherwise bystander.
	sides   []graph.Side
	members [2][]int
	names   []string
	// fixed marks the cells that no rule changes. Another fight may differ in them only by what its host holds, so they are ignored.
	fixed []bool
}

const bystander graph.Side = -1

func newSetup(fight *game.Fight, o Options) (*setup, error) {
	g := &setup{}
	entrants, free := o.recast(fight)
	for who, e := range entrants {
		g.sides = append(g.sides, bystander)
		if !free[who] {
			continue
		}
		if !slices.Contains(g.names, e.Side) {
			g.names = append(g.names, e.Side)
		}
		side := graph.Side(min(slices.Index(g.names, e.Side), 1))
		g.sides[who], g.members[side] = side, append(g.members[side], who)
	}
	if len(g.names) == 0 {
		return nil, errors.New("nobody in this fight follows best play")
	}
	if len(g.names) > 1 {
		if err := needTwoSides(entrants, g.members[0][0]); err != nil {
			return nil, err
		}
	}
	mode := o.Mode
	mode.Use, mode.OpenChoices, mode.Answers, mode.TacticsOnly = compile.Enumerating, true, true, false
	g.start = fight.Clone(fight.Code())
	g.start.Guide, g.start.Entrants, g.start.Automatic, g.start.Free = nil, entrants, true, free
	g.start.Use(fight.Rules().Code(compile.Mode{Answers: true}))
	g.start.SetRound(0)
	g.code = g.start.Specialize(mode)

	s := &g.start.State
	g.fixed = make([]bool, len(s.Cells))
	g.fixed[state.Round], g.fixed[state.HostsOrder], g.fixed[state.HostsEnd] = true, true, true
	for _, plane := range s.Layout.Planes {
		isFixed := g.code.IsConstant(plane) || plane == s.Layout.Side || plane.Field != nil && plane.Field.Stat && plane.Visible()
		for address := s.Bases[plane.ID]; address < s.Bases[plane.ID+1] && isFixed; address++ {
			g.fixed[address] = true
		}
	}
	return g, nil
}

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
	if sides := sidesOf(entrants); len(sides) > 2 {
		return dsl.Errorf(dsl.Span{}, "with %d sides, only one of them can follow best play", len(sides)).
			WithHint("give the tactic best to one side, as in --tactic %s=best, and other tactics to the rest", entrants[example].ID)
	}
	return nil
}

func sidesOf(entrants program.Entrants) (sides []string) {
	for _, e := range entrants {
		if !slices.Contains(sides, e.Side) {
			sides = append(sides, e.Side)
		}
	}
	return sides
}

// serves reports whether play that is found for the setup holds for a fight with some cells, given what recast says of it:
// it has the same stats and sides, the same combatants play well, and the others have the same tactics.
func (g *setup) serves(fight *game.Fight, entrants program.Entrants, free []bool, cells []int64) bool {
	if fight.Rules() != g.code.Rules || !slices.Equal(free, g.start.Free) {
		return false
	}
	for who, e := range entrants {
		if own := g.start.Entrants[who]; e.ID != own.ID || e.Side != own.Side || !free[who] && !sameTactic(e, own) {
			return false
		}
	}
	return g.agrees(cells)
}

// agrees reports whether some cells of a fight of this size have the setup's own values wherever no rule changes them.
func (g *setup) agrees(cells []int64) bool {
	for address, own := range g.start.State.Cells {
		if cells[address] != own && g.fixed[address] && address != state.Round {
			return false
		}
	}
	return true
}

// sameTactic allows for a combatant's own lines having been compiled again, as they are when a fight is resumed.
func sameTactic(a, b program.Entrant) bool {
	return a.Tactic == b.Tactic ||
		a.Tactic != nil && b.Tactic != nil && a.Tactic.Written != nil && slices.Equal(a.Tactic.Written, b.Tactic.Written)
}
