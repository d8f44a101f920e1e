package learner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A slate is the candidates that one side weighs at a decision. In the first, each member does what the policy ranks highest.
// Each of the others differs from that in one member's proposal.
type slate struct {
	usual      []*proposal // for each member
	candidates []*proposal // the first is nil
	values     []float64   // of each candidate, against the other side's mix
	mix        []float64
	fixed      bool // the mix is given
	isSwept    bool // it has every legal action of some member
}

// isOpen reports whether the side has a choice to make.
func (s *slate) isOpen() bool { return !s.fixed && len(s.candidates) > 1 }

// appendRequests adds those of a candidate.
func (s *slate) appendRequests(requests []*schedule.Request, candidate int) []*schedule.Request {
	for _, p := range s.usual {
		if other := s.candidates[candidate]; other != nil && other.who == p.who {
			p = other
		}
		requests = append(requests, p.requests...)
	}
	return requests
}

// leadsItsFamily reports whether no candidate of the same family is as good as one, unless that comes later.
func (s *slate) leadsItsFamily(candidate int, side graph.Side) bool {
	own := s.candidates[candidate]
	for i, p := range s.candidates {
		gain := (s.values[i] - s.values[candidate]) * arena.Sign(side)
		if p = cmp.Or(p, s.usual[0]); p.who == own.who && p.family == own.family && (gain > 0 || gain == 0 && i < candidate) {
			return false
		}
	}
	return true
}

// regret is how much worse than the best a candidate is. It is scaled by the standard deviation of the payoff, to count for more
// where one side has all but won: a point is then much of what the other has left.
func (s *slate) regret(candidate int, side graph.Side) float64 {
	const leastVariance = 0.0006
	best := slices.Max(s.values)
	if side == graph.Min {
		best = slices.Min(s.values)
	}
	return math.Abs(best-s.values[candidate]) / (2 * math.Sqrt(max(best*(1-best), leastVariance)))
}

// isRedundant reports whether a candidate isn't played and is worth just what an earlier one of the same member is. It is then
// as a rule the same action with options that make no difference here, and many such would crowd all others out of a slate.
func (s *slate) isRedundant(candidate int) bool {
	for i, p := range s.candidates[:candidate] {
		if s.values[i] == s.values[candidate] && (p == nil || p.who == s.candidates[candidate].who) {
			return s.mix[candidate] == 0
		}
	}
	return false
}

// drawSoftly draws a candidate from the Boltzmann distribution of their regrets.
func (s *slate) drawSoftly(side graph.Side, temperature float64, random *rand.Rand) (drawn int) {
	sum := 0.0
	for i := range s.candidates {
		weight := math.Exp(-s.regret(i, side) / temperature)
		if sum += weight; random.Float64()*sum < weight {
			drawn = i
		}
	}
	return drawn
}

func (s *slate) add(p *proposal) {
	switch {
	case len(s.usual) == 0 || s.usual[len(s.usual)-1].who != p.who:
		s.usual = append(s.usual, p)
	case p != s.usual[len(s.usual)-1] && !slices.Contains(s.candidates, p):
		s.candidates = append(s.candidates, p)
	}
}
