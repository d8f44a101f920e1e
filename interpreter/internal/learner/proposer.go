package learner

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A proposer fills slates.
type proposer struct {
	w       *arena.World
	forbids arena.Ban

	// These set how often exploring weighs every legal action.
	earliness  float64 // is 1 at the start of a fight, and soon falls to 0
	novelty    float64 // of the present state
	sweepScale float64 // see sweepScaleFor

	ranked  []rankedProposal
	covered []bool // for each family, whether the slate has one of it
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
		switch {
		case random == nil:
		case random.Float64() < p.sweepScale*(sweepChance+openingSweep*p.earliness+novelSweep*p.novelty)/float64(len(members)):
			p.sweep(s, who, random)
		default:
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

// sweep offers every legal action of a combatant. In rounds each takes the place of the first of his usual declarations,
// and if there are very many, only a random few are offered.
func (p *proposer) sweep(s *slate, who int, random *rand.Rand) {
	lister, rest := p.w.Space.Lister(), s.usual[len(s.usual)-1].requests[1:]
	var all []*proposal
	for family, move := range lister.Listings(who) {
		for _, request := range lister.Append(nil, move) {
			all = append(all, &proposal{append([]*schedule.Request{request}, rest...), who, family, unknown})
		}
	}
	if p.w.Fight.InRounds() && len(all) > roundSweep {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		all = all[:roundSweep]
	}
	for _, one := range all {
		if !p.offer(s, one) && len(rest) > 0 {
			one.requests = one.requests[:1]
			p.offer(s, one)
		}
	}
	s.isSwept = true
}

// explore adds the best of another family, or in a new kind of state of every other, and one more that is known or now and then new.
func (p *proposer) explore(s *slate, repertoire []family, random *rand.Rand) {
	if !p.w.Fight.InRounds() && random.Float64() < novelWidening*p.novelty {
		for range repertoire {
			p.takeBest(s, func(known *proposal) bool { return !p.covered[known.family] })
		}
	} else if !p.w.Fight.InRounds() || random.IntN(2) == 0 {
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

// sweepScaleFor returns how many times as often as usual a game can afford to weigh every action, given how many it has.
func sweepScaleFor(w *arena.World) float64 {
	const usualActions, mostScale = 400, 10
	most := 1
	for _, members := range w.Members {
		if len(members) > 0 {
			most = max(most, len(w.Space.Lister().AppendAll(nil, members[0])))
		}
	}
	return min(max(usualActions/float64(most), 1), mostScale)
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
