package verify

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// withTactics returns a copy of a fight in which every choice consults its chooser's tactic, and so meets any error in that.
func withTactics(scene *game.Fight) *game.Fight {
	g := dropTactics(scene, func(tactic *program.Tactic) bool { return tactic == program.Best })
	g.Automatic = true
	return g
}

// dropTactics returns a copy of a fight without some of its combatants' tactics.
func dropTactics(scene *game.Fight, drop func(*program.Tactic) bool) *game.Fight {
	g := scene.Clone(scene.Code())
	g.Entrants = slices.Clone(g.Entrants)
	for who, entrant := range g.Entrants {
		if drop(entrant.Tactic) {
			g.Entrants[who].Tactic = nil
		}
	}
	return g
}

// consultTactics works out what the tactics would decide now, to meet any error in them. It changes nothing,
// and returns its work. The runtime's counts take every line of a tactic to be run, though few are, so they are scaled down.
func consultTactics(g *game.Fight) (work int64) {
	const operationsInUnit = 256
	journal, effort := len(g.State.Journal), g.Effort
	g.Refill()
	if g.InRounds() {
		g.Submit(schedule.Decision{Follows: schedule.Everybody})
	} else if who := g.Turn(); g.Defeat(who) == nil {
		g.Value(g.TacticProc("consult", who, func(b *compile.Builder, tactic *program.Tactic, actor asm.Operand) {
			b.Tactic(tactic, actor, compile.InFull, func(*program.Line, []asm.Operand, *asm.Label) { b.Return(asm.Const(0)) })
		}), int64(who))
	}
	work, g.Effort = max(g.Spent(), g.Effort-effort)/operationsInUnit, effort
	g.State.Rewind(journal)
	g.Refill()
	return work
}
