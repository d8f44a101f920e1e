package odds

import (
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

func forgetRounds(g *game.Fight) vm.Call {
	g.SetRound(0)
	return vm.Call{}
}

// chancesOfWinning returns, for every state that the given ones lead to, the chance that a side wins from there.
func (g *fightGraph) chancesOfWinning(from []edge, side int) []float64 {
	return g.Values(targets(from), func(state int32) float64 {
		if g.kinds[state] != final {
			return 0
		}
		g.space.Load(state)
		if survivor := g.space.Fight.Survivor(); survivor >= 0 && g.sideOf[survivor] == side {
			return 1
		}
		return 0
	})
}
