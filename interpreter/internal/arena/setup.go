// Package arena presents a fight as a two-player, zero-sum game, knowing nothing of its rules.
//
// One side, Max, plays for its chance of winning, with a draw or an endless fight worth a half. A second, Min, may play against
// it, and whoever else there is follows his tactic. A World says whose decision it is, lists the legal plans and gives the payoff.
// The enumerator runs the rules in code that leaves choices open, so each step is a small game Tree with a state at each leaf.
// Packages solver and learner differ only in how they find what a leaf is worth, and each provides a Mind.
package arena

import (
	"encoding/binary"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Setup is a fight as best play sees it. It never changes.
type Setup struct {
	Start *game.Fight // with the usual tactics
	Code  *compile.Code
	// Sides gives each combatant's, if he follows best play, and otherwise Bystander.
	Sides   []graph.Side
	Members [2][]int
	Names   []string // of the sides
	// HasChoices is that of the program, which the solver asks at every step.
	HasChoices bool
	// fixed marks the cells that no rule changes. Another fight may differ in them only by what its host holds, so they are ignored.
	fixed []bool
}

// Bystander is the side of a combatant who follows his own tactic.
const Bystander graph.Side = -1

// NewSetup takes the combatants with their usual tactics, and marks those who play well instead.
func NewSetup(fight *game.Fight, entrants program.Entrants, free []bool, mode compile.Mode) *Setup {
	g := &Setup{HasChoices: fight.Rules().Program.HasChoices()}
	for who, e := range entrants {
		g.Sides = append(g.Sides, Bystander)
		if !free[who] {
			continue
		}
		if !slices.Contains(g.Names, e.Side) {
			g.Names = append(g.Names, e.Side)
		}
		side := graph.Side(min(slices.Index(g.Names, e.Side), 1))
		g.Sides[who], g.Members[side] = side, append(g.Members[side], who)
	}
	mode.Use, mode.OpenChoices, mode.Answers, mode.TacticsOnly = compile.Enumerating, true, true, false
	mode.ManyActions = true
	g.Start = fight.Clone(fight.Code())
	g.Start.Guide, g.Start.Entrants, g.Start.Automatic, g.Start.Free = nil, entrants, true, free
	g.Start.Use(fight.Rules().Code(compile.Mode{Answers: true}))
	g.Start.SetRound(0)
	g.Code = g.Start.Specialize(mode)

	s := &g.Start.State
	g.fixed = make([]bool, len(s.Cells))
	g.fixed[state.Round], g.fixed[state.HostsOrder], g.fixed[state.HostsEnd] = true, true, true
	for _, plane := range s.Layout.Planes {
		isFixed := g.Code.IsConstant(plane) || plane == s.Layout.Side || plane.Field != nil && plane.Field.Stat && plane.Visible()
		for address := s.Bases[plane.ID]; address < s.Bases[plane.ID+1] && isFixed; address++ {
			g.fixed[address] = true
		}
	}
	return g
}

// Serves reports whether play that is found for the setup holds for a fight with some cells, whose other parts are as for NewSetup:
// it has the same stats and sides, the same combatants play well, and the others have the same tactics.
func (g *Setup) Serves(fight *game.Fight, entrants program.Entrants, free []bool, cells []int64) bool {
	if fight.Rules() != g.Code.Rules || !slices.Equal(free, g.Start.Free) {
		return false
	}
	for who, e := range entrants {
		if own := g.Start.Entrants[who]; e.ID != own.ID || e.Side != own.Side || !free[who] && !SameTactic(e, own) {
			return false
		}
	}
	return g.Agrees(cells)
}

// Agrees reports whether some cells of a fight of this size have the setup's own values wherever no rule changes them.
func (g *Setup) Agrees(cells []int64) bool {
	for address, own := range g.Start.State.Cells {
		if cells[address] != own && g.fixed[address] && address != state.Round {
			return false
		}
	}
	return true
}

// SameTactic allows for a combatant's own lines having been compiled again, as they are when a fight is resumed.
func SameTactic(a, b program.Entrant) bool {
	return a.Tactic == b.Tactic ||
		a.Tactic != nil && b.Tactic != nil && a.Tactic.Written != nil && slices.Equal(a.Tactic.Written, b.Tactic.Written)
}

// ChanceOf turns a payoff to Max into one to a combatant's side.
func (g *Setup) ChanceOf(who int, value float64) float64 {
	return Draw + Sign(g.Sides[who])*(value-Draw)
}

// Key is the same for two sets of cells just when they are one state of the game. So it leaves out the number of the round.
func (g *Setup) Key(cells []int64) string {
	key := make([]byte, 0, len(cells))
	for address, cell := range cells {
		if !g.fixed[address] {
			key = binary.AppendVarint(key, cell)
		}
	}
	return string(key)
}
