package odds

import (
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

func forgetRounds(m *vm.Machine) vm.Stage {
	m.SetRound(0)
	return vm.Stage{}
}

// chancesOfWinning gives, for every state, the chance that a side wins from there.
func (s *solver) chancesOfWinning(side int) []float64 {
	wins := make([]float64, len(s.nodes))
	for state, n := range s.nodes {
		if n.kind != final {
			continue
		}
		s.space.Load(int32(state))
		if survivor := s.space.Machine.Survivor(); survivor >= 0 && s.sideOf[survivor] == side {
			wins[state] = 1
		}
	}
	for i := range s.ends {
		members := s.members(i)
		if !s.extract(members, wins) {
			continue
		}
		// The members' own chances are still 0, so this is what each gains by leaving the component.
		for j, state := range members {
			to, p := s.edges(state)
			for k, target := range to {
				s.part.waiting[j] += p[k] * wins[target]
			}
		}
		s.part.solveBackward(s.graph)
		for j, state := range members {
			wins[state] = s.part.visits[j]
		}
	}
	return wins
}

// solveBackward takes what each state gains by leaving at once, in waiting, and leaves its worth in visits.
// It is Quatmann and Katoen's sound value iteration: a fight that has yet to leave is worth no less than the least,
// and no more than the most, that those which have left from any one state were worth on average.
func (c *component) solveBackward(g *graph) {
	n := len(c.ends)
	c.gained = grown(c.gained[:0], n)
	worth, left := c.visits, c.gained
	for {
		g.spend(2*len(c.to) + 8*n)
		least, most, staying := 1.0, 0.0, 0.0
		for i := n - 1; i >= 0; i-- {
			from := int32(0)
			if i > 0 {
				from = c.ends[i-1]
			}
			x, y, p := c.waiting[i], c.exit[i], c.p[from:c.ends[i]]
			for k, j := range c.to[from:c.ends[i]] {
				x, y = x+p[k]*worth[j], y+p[k]*left[j]
			}
			worth[i], left[i] = x/c.leave[i], y/c.leave[i]
			if staying = max(staying, 1-left[i]); y == 0 {
				least, most = 0, 1
			} else {
				least, most = min(least, x/y), max(most, x/y)
			}
		}
		const tolerance = 1e-11
		if staying*math.Abs(most-least) < tolerance {
			for i := range worth {
				worth[i] += (1 - left[i]) * (least + most) / 2
			}
			return
		}
	}
}
