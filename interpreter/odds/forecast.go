package odds

import (
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
)

// A forecast notices early that a graph won't fit its budget, so that the time goes into a sample instead.
// A wrong guess either way costs only time or precision, since the budget itself still holds.
type forecast struct {
	budget  int64
	history []measurement
}

// A measurement records the graph's growth each time another fraction of the budget has been spent.
type measurement struct {
	work              int64
	expanded, waiting int
}

// A graph is measured a fixed number of times within its budget, and the first few measurements are not acted on.
// Before that, states cost far more than they will, since nothing has been memoized yet.
const measurements, firstJudged = 32, 4

// expandIfAllMayFit expands a state of a graph whose every state will be needed. It gives up if this one alone
// takes a large share of the budget, or if the frontier is both wide and still growing fast.
func (g *fightGraph) expandIfAllMayFit(state int32) {
	if g.play != nil { // the states have all been met already, in solving
		g.expand(state)
		return
	}
	f, work := &g.forecast, g.space.Work()
	g.space.Allow(work + min(f.budget-work, f.budget/measurements*firstJudged))
	g.expand(state)
	g.space.Allow(f.budget)
	if frontier := len(g.met) - g.expanded; f.measureIfDue(g, frontier) {
		halfway := f.history[len(f.history)/2-1]
		if 3*frontier > g.expanded && 2*frontier > 3*halfway.waiting {
			fault.Abort(enumerate.ErrTooLarge)
		}
	}
}

// expandIfRestMayFit expands a state near the query's last round, where only the waiting states are sure to be needed.
func (g *fightGraph) expandIfRestMayFit(state int32, waiting int) {
	g.expand(state)
	if g.play == nil {
		g.forecast.measureIfDue(g, waiting)
	}
}

// measureIfDue takes a measurement if one is due, and reports whether it is late enough to act on. It gives up if the waiting states,
// at their recent cost, would use up what is left of the budget several times over.
func (f *forecast) measureIfDue(g *fightGraph, waiting int) bool {
	var last measurement
	if len(f.history) > 0 {
		last = f.history[len(f.history)-1]
	}
	now := measurement{g.space.Work(), g.expanded, waiting}
	if now.work-last.work < f.budget/measurements {
		return false
	}
	f.history = append(f.history, now)
	if len(f.history) < firstJudged {
		return false
	}
	const safety = 4
	each := float64(now.work-last.work) / float64(now.expanded-last.expanded)
	if each*float64(waiting) > safety*float64(f.budget-now.work) {
		fault.Abort(enumerate.ErrTooLarge)
	}
	return true
}
