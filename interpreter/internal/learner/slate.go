package learner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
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

// A proposer fills slates.
type proposer struct {
	w       *arena.World
	forbids arena.Ban
	// thoroughness is the chance that exploring weighs every legal action.
	thoroughness float64
	ranked       []rankedProposal
	covered      []bool // for each family, whether the slate has one of it
}

type rankedProposal struct {
	*proposal
	logit float32
}

// propose fills a side's slate with the proposals that the policy ranks highest in the state that an appraiser has looked at.
// With a generator, it takes fewer of those and adds some at random, for training.
func (p *proposer) propose(s *slate, side graph.Side, a *appraiser, random *rand.Rand) {
	*s = slate{usual: s.usual[:0], candidates: append(s.candidates[:0], nil), values: s.values, mix: s.mix}
	members := p.w.Deciders(side)
	if len(members) == 0 {
		return
	}
	hidden := a.policyLayer()
	for _, who := range members {
		repertoire := a.model.repertoires[who]
		p.ranked = p.ranked[:0]
		for _, family := range repertoire {
			if _, refusal := p.w.Fight.ConsiderOne(family[0].requests[0]); refusal != nil && !refusal.Late {
				continue
			}
			for _, known := range family {
				p.ranked = append(p.ranked, rankedProposal{known, a.model.policy.Outputs[known.output].Of(&hidden)})
			}
		}
		arena.Zeroed(&p.covered, len(repertoire))
		leaders, others := playLeaders, playOthers
		if p.w.Fight.InRounds() {
			leaders, others = roundLeaders, roundOthers
		} else if random != nil {
			leaders, others = trainingLeaders, trainingOthers
		}
		for range max(leaders/len(members), 2) {
			p.takeBest(s, func(*proposal) bool { return true })
		}
		for range others / len(members) {
			p.takeBest(s, func(known *proposal) bool { return !p.covered[known.family] })
		}
		if random != nil {
			p.explore(s, repertoire, random)
		}
	}
}

// takeBest moves the highest legal proposal that is wanted from the ranking to the slate.
func (p *proposer) takeBest(s *slate, wanted func(*proposal) bool) {
	for {
		best, highest := -1, float32(math.Inf(-1))
		for i, r := range p.ranked {
			if r.logit > highest && wanted(r.proposal) {
				best, highest = i, r.logit
			}
		}
		if best < 0 {
			return
		}
		p.ranked[best].logit = float32(math.Inf(-1))
		if p.offer(s, p.ranked[best].proposal) {
			return
		}
	}
}

func (p *proposer) offer(s *slate, offered *proposal) bool {
	plan := offered.requests
	if arena.NeedsGM(plan) || p.forbids != nil && p.w.Forbidden(plan, p.forbids) || !p.w.Fight.Allows(plan...) {
		return false
	}
	s.add(offered)
	p.covered[offered.family] = true
	return true
}

// explore adds the best of another family, and one more that is known or now and then new. Rarely it adds every legal action.
func (p *proposer) explore(s *slate, repertoire []family, random *rand.Rand) {
	if who := p.w.Fight.Turn(); who != program.Nobody && random.Float64() < p.thoroughness {
		for family, move := range p.w.Space.Lister().Listings(who) {
			for _, request := range p.w.Space.Lister().Append(nil, move) {
				p.offer(s, &proposal{[]*schedule.Request{request}, who, family, unknown})
			}
		}
		return
	}
	if !p.w.Fight.InRounds() || random.IntN(2) == 0 {
		family, families := -1, 0
		for i, r := range p.ranked {
			if !p.covered[r.family] && (i == 0 || p.ranked[i-1].family != r.family) {
				families++
				if random.IntN(families) == 0 {
					family = r.family
				}
			}
		}
		p.takeBest(s, func(known *proposal) bool { return known.family == family })
	}
	const ways = 10
	switch random.IntN(ways) {
	case 0:
		p.mutate(s, s.usual[len(s.usual)-1], repertoire, random)
	case 1:
		p.mutate(s, p.ranked[random.IntN(len(p.ranked))].proposal, repertoire, random)
	case 2, 3:
		p.offer(s, p.ranked[random.IntN(len(p.ranked))].proposal)
	default:
		kin := repertoire[s.usual[len(s.usual)-1].family]
		p.offer(s, kin[random.IntN(len(kin))])
	}
}

// mutate offers a proposal that differs from another in some options or, in rounds, in one of its declarations.
func (p *proposer) mutate(s *slate, from *proposal, repertoire []family, random *rand.Rand) {
	const tries = 3
	f := p.w.Fight
	for range tries {
		requests := slices.Clone(from.requests)
		at, other := random.IntN(len(requests)), p.ranked[random.IntN(len(p.ranked))].requests[0]
		switch kind := random.IntN(3); {
		case f.InRounds() && kind == 0 && other.Maneuver != nil:
			requests = append(requests, other)
		case f.InRounds() && kind == 1 && len(requests) > 1:
			requests = slices.Delete(requests, at, at+1)
		case kind == 2 && len(requests[at].Options) > 1 && random.IntN(4) == 0:
			requests[at] = p.moveOf(requests[at], from.who).Pick(random.IntN)
		default:
			requests[at] = f.Vary(requests[at], random.IntN)
			for requests[at] != nil && random.IntN(3) == 0 {
				requests[at] = f.Vary(requests[at], random.IntN)
			}
		}
		if slices.Contains(requests, nil) || len(requests) > 1 && requests[0].Maneuver == nil {
			continue
		}
		family := slices.IndexFunc(repertoire, func(family family) bool { return family[0].requests[0].SameMove(requests[0]) })
		if p.offer(s, &proposal{requests, from.who, family, unknown}) {
			return
		}
	}
}

func (p *proposer) moveOf(request *schedule.Request, who int) *game.Move {
	moves := p.w.Fight.Menu().Moves(who)
	return moves[slices.IndexFunc(moves, func(move *game.Move) bool { return move.SameMove(request) })]
}

// firstRepertoires gives each who follows best play a family for each of his moves, and one for a pass.
func firstRepertoires(w *arena.World) [][]family {
	repertoires := make([][]family, len(w.Sides))
	for _, who := range slices.Concat(w.Members[:]...) {
		add := func(request *schedule.Request) {
			repertoires[who] = append(repertoires[who], family{{[]*schedule.Request{request}, who, len(repertoires[who]), unknown}})
		}
		for _, move := range w.Fight.Menu().Moves(who) {
			w.Fight.Refill()
			usual, _ := move.Usual(nil)
			add(usual)
		}
		add(w.Fight.Menu().Pass(who))
	}
	return repertoires
}
