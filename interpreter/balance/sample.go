package balance

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A position is a state in which a fight comes to a decision.
type position struct {
	cells  []int64
	visits float64 // in an average fight
}

// A sample is some fights, with each decision that they came to.
type sample struct {
	positions []position // each once, in the order in which they were first met
	fights    []record
	undecided float64
	// choices give, for each position, what best play has each of its deciders do. They are nil if tactics played.
	choices []map[int][]best.Alternative
}

// A record is one fight of a sample.
type record struct {
	path    []int // in the sample's positions
	answers []answer
}

// An answer is one that best play gave to a choice, with the state at that time.
type answer struct {
	best.Answer
	cells []int64
}

// parts is how many a sample is cut into. Each has dice of its own, so that it doesn't matter which core plays it.
const parts = 8

// longestFight is the decisions, or the rounds, after which a sampled fight counts as undecided.
const longestFight = 400

// arena returns a function that makes fights for sampling. Any who follow best play are guided by play.
func (s *study) arena(tactics []*program.Tactic, play *best.Play) (start *game.Fight, begin func(seed uint64, part int) *game.Fight) {
	start = s.under(tactics)
	code := start.Specialize(compile.Mode{Use: compile.Sampling, TacticsOnly: true})
	if play != nil {
		start.Guide = play
	}
	return start, func(seed uint64, part int) *game.Fight {
		fight := start.Clone(code)
		fight.Seed(state.Mix(s.Seed+1) + state.Mix(seed*parts+uint64(part)))
		return fight
	}
}

// load puts a fight in a state.
func load(fight *game.Fight, cells []int64) *game.Fight {
	copy(fight.State.Cells, cells)
	fight.State.Journal = fight.State.Journal[:0]
	fight.Refill()
	return fight
}

// scratch returns a fight of the caller's own, for looking at positions.
func (s *study) scratch() *game.Fight { return s.start.Clone(s.start.Code()) }

// deciders lists those who follow the strategy, and must act at the decision that a fight has come to.
func (p *strategy) deciders(fight *game.Fight) (list []int) {
	for who, tactic := range p.tactics {
		if tactic == program.Best && fight.HasSay(who) {
			list = append(list, who)
		}
	}
	return list
}

func isDecided(fight *game.Fight) bool { return fight.Over() && fight.Survivor() != program.Nobody }

// scaled returns a number of things to do, under the study's Effort.
func (s *study) scaled(usual, least int) int {
	return max(int(min(s.Effort, 100)*float64(usual)), least)
}

// sample plays fights until they have come to some number of decisions.
func (s *study) sample(tactics []*program.Tactic, play *best.Play, seed uint64, decisions int) (*sample, error) {
	type played struct {
		states  [][]int64
		answers []answer
		over    bool
		decided bool
	}
	start, begin := s.arena(tactics, play)
	var all [parts][]played
	err := s.each(parts, func(part int) error {
		fight, current := begin(seed, part), played{}
		if play != nil {
			best.Watch(fight, func(a best.Answer) {
				current.answers = append(current.answers, answer{a, slices.Clone(fight.State.Cells)})
			})
		}
		return fight.Try(func() {
			for left := decisions / parts; left > 0; left -= min(len(current.states)+1, longestFight/8) {
				current = played{}
				load(fight, start.State.Cells)
				for steps := 0; !fight.Over() && len(current.states) < longestFight && steps < 100*longestFight; steps++ {
					fault.Must(0, s.ctx.Err())
					step := fight.Next(schedule.Anyone)
					if step.Kind == schedule.Decide {
						current.states = append(current.states, slices.Clone(fight.State.Cells))
					}
					fight.Refill()
					fight.Run(fight.Start(step))
				}
				current.over, current.decided = fight.Over(), isDecided(fight)
				all[part] = append(all[part], current)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	fights, result, numbers := slices.Concat(all[:]...), &sample{}, map[string]int{}
	weight := 1 / float64(len(fights))
	for _, fight := range fights {
		r := record{answers: fight.answers}
		for _, cells := range fight.states {
			key := s.main.Key(cells)
			if _, known := numbers[key]; !known {
				numbers[key], result.positions = len(result.positions), append(result.positions, position{cells: cells})
			}
			// A stalemate would swamp the counts, so a fight that was cut off counts each of its positions once.
			if fight.over || !slices.Contains(r.path, numbers[key]) {
				result.positions[numbers[key]].visits += weight
				r.path = append(r.path, numbers[key])
			}
		}
		result.fights = append(result.fights, r)
		if !fight.decided {
			result.undecided += weight
		}
	}
	return result, nil
}

// inspect shows, on several cores, a fight in each of some positions.
func (s *study) inspect(positions []position, see func(at int, fight *game.Fight) error) error {
	return s.each(parts, func(part int) error {
		fight := s.scratch()
		return fight.Try(func() {
			for at := part; at < len(positions); at += parts {
				fault.Must(0, s.ctx.Err())
				fault.Must(0, see(at, load(fight, positions[at].cells)))
			}
		})
	})
}

// observe gives a strategy its sample, unless it has one.
func (s *study) observe(p *strategy, decisions int) (err error) {
	if p.sample != nil {
		return nil
	}
	if p.sample, err = s.sample(p.tactics, p.Play, 0, decisions); err != nil {
		return err
	}
	p.sample.choices = make([]map[int][]best.Alternative, len(p.sample.positions))
	return s.inspect(p.sample.positions, func(at int, fight *game.Fight) error {
		p.sample.choices[at] = map[int][]best.Alternative{}
		for _, who := range p.deciders(fight) {
			p.sample.choices[at][who] = fault.Must(p.Choices(fight, who))
		}
		return nil
	})
}

// moments add up a figure over some fights.
type moments struct{ sum, squares float64 }

func (m *moments) add(x float64) { m.sum, m.squares = m.sum+x, m.squares+x*x }

// estimate returns the mean over some fights, and the half width of its 95% confidence interval.
// The rule of three keeps that above 0 when every fight was alike.
func (m moments) estimate(fights int) (mean, margin float64) {
	n := float64(fights)
	mean = m.sum / n
	return mean, max(1.96*math.Sqrt(max(m.squares/n-mean*mean, 0)/max(n-1, 1)), 3/n)
}

// score estimates a side's value under some tactics, from about so many rounds of fighting. A fight that is cut off counts as
// a draw, and since it might have gone either way, as much is added to the margin.
func (s *study) score(tactics []*program.Tactic, side string, seed uint64, rounds int) (value, margin float64, err error) {
	start, begin := s.arena(tactics, nil)
	var payoffs [parts]moments
	var fights, cutOff [parts]int
	err = s.each(parts, func(part int) error {
		fight := begin(seed, part)
		return fight.Try(func() {
			for left := rounds / parts; left > 0; fights[part]++ {
				fault.Must(0, s.ctx.Err())
				left -= 1 + load(fight, start.State.Cells).PlayOut(longestFight, nil)
				if !fight.Over() && !fight.BetweenRounds() { // a turn that never ends is very slow to give up on
					left -= rounds / parts / 4
				}
				cutOff[part] += int(program.Truth(!fight.Over()))
				payoff := 0.5
				if isDecided(fight) {
					payoff = float64(program.Truth(fight.Entrants[fight.Survivor()].Side == side))
				}
				payoffs[part].add(payoff)
			}
		})
	})
	all, count, cut := moments{}, 0, 0
	for part, m := range payoffs {
		all, count, cut = moments{all.sum + m.sum, all.squares + m.squares}, count+fights[part], cut+cutOff[part]
	}
	value, margin = all.estimate(count)
	return value, margin + 0.5*float64(cut)/float64(max(count, 1)), err
}

// first returns the positions of as many of a sample's fights as it takes to come to some number of different ones.
func (s *sample) first(count int) []position {
	var positions []position
	fights := 0
	for ; fights < len(s.fights) && len(positions) < count; fights++ {
		for _, at := range s.fights[fights].path {
			if at == len(positions) {
				positions = append(positions, position{cells: s.positions[at].cells})
			}
			positions[at].visits++
		}
	}
	for at := range positions {
		positions[at].visits /= float64(fights)
	}
	return positions
}
