package odds

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Ranking orders some ways to go on by the chance that one side then wins.
type Ranking struct {
	Method    Method     `json:"method"`
	Side      string     `json:"side"`
	Prospects []Prospect `json:"prospects"`        // the best first
	Players   []Player   `json:"players"`          // whose play the chances assume
	States    int        `json:"states,omitempty"` // how many situations exact odds went through
	Fights    int        `json:"fights,omitempty"` // how many a sample played in all
}

// A Prospect is how one script turns out.
type Prospect struct {
	Do []string `json:"do"`
	// Same are the later scripts that lead to the same situations with the same chances.
	Same     [][]string `json:"same,omitempty"`
	Win      float64    `json:"win"`
	Interval *Interval  `json:"interval,omitempty"`
	Share    float64    `json:"share,omitempty"`  // in best play's advice, how often it makes this move
	Fights   int        `json:"fights,omitempty"` // fewer are spent on a script that is clearly behind
	// Unfinished counts the fights that were cut off, and so count as no win.
	Unfinished int `json:"unfinished,omitempty"`
}

// ErrTooManyToRank says that the budget doesn't reach to a few fights for each script.
var ErrTooManyToRank = errors.New("there are too many moves to rank in a fight of this size")

// A candidate is a script being ranked.
type candidate struct {
	Prospect
	plan   *plan
	starts []edge // where it leads
	wins   float64
	rounds float64 // of its sampled fights together
	passes bool
}

// Rank gives the chance that the side of who wins if a script, as in Query.Do, is played and everybody then follows
// a tactic. An action that is refused becomes a pass. Of the query it takes only Exact, Effort, Seed, Cores and
// Sample. If that is set, each script is given a few fights however low the effort, as far as the usual effort reaches.
// Of equal scripts a pass comes last, and of those that never won in a sample the first is the one that holds out longest.
// Whoever follows best play goes by the fight's own, and the chances are then sampled.
func Rank(ctx context.Context, start Start, who string, scripts [][]string, q Query) (*Ranking, error) {
	position, err := start.roster.Find(who)
	if err != nil {
		return nil, err
	}
	hasFloor := q.Sample > 0
	q = Query{Then: true, Exact: q.Exact, Effort: q.Effort, Seed: q.Seed, Cores: q.Cores}
	whole, err := newPlan(start, q, nil)
	if err != nil {
		return nil, err
	}
	r := &ranker{plan: whole, side: whole.sideOf[position], hasFloor: hasFloor}
	for _, q.Do = range scripts {
		p, err := newPlan(start, q, nil)
		if err != nil {
			return nil, err
		}
		r.contenders = append(r.contenders, &candidate{Prospect: Prospect{Do: q.Do}, plan: p, passes: len(p.watched) == 0})
		r.answers = r.answers || p.mode().Answers
	}
	ranking := &Ranking{Method: Exact, Side: whole.sides[r.side], Prospects: []Prospect{}, Players: whole.players()}
	whole.coached, err = true, enumerate.ErrTooLarge
	if !best.Wanted(whole.position) {
		ranking.States, err = r.solve(ctx)
	}
	if errors.Is(err, enumerate.ErrTooLarge) {
		ranking.Method, ranking.States = Sampled, 0
		err = r.successiveHalving(ctx)
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(r.contenders, ahead)
	for _, c := range r.contenders {
		ranking.Prospects, ranking.Fights = append(ranking.Prospects, c.Prospect), ranking.Fights+c.Fights
	}
	return ranking, nil
}

// ahead orders candidates, the better first. An estimate goes by the low end of its interval, so that luck in a few fights wins no place.
func ahead(a, b *candidate) int {
	passLast := int(program.Truth(a.passes) - program.Truth(b.passes))
	switch {
	case a.Interval == nil || b.Interval == nil:
		return cmp.Or(cmp.Compare(withoutNoise(b.Win), withoutNoise(a.Win)), passLast)
	case a.wins+b.wins == 0:
		return cmp.Or(passLast, cmp.Compare(b.Fights, a.Fights), cmp.Compare(b.rounds, a.rounds))
	}
	return cmp.Or(cmp.Compare(b.Interval[0], a.Interval[0]), passLast)
}

// withoutNoise drops the digits of an exact chance that rounding errors may have changed.
func withoutNoise(p float64) float64 { return math.Round(p * 1e9) }

type ranker struct {
	*plan
	side       int
	hasFloor   bool // each script gets fewestFights, whatever the effort
	answers    bool // some script answers a choice
	contenders []*candidate
}

// solve finds every script's chance in one graph, which they nearly all share.
func (r *ranker) solve(ctx context.Context) (states int, err error) {
	g, mode := r.fightToCompile()
	mode.Answers, mode.TacticsOnly, mode.ManyActions = r.answers, false, true
	space := enumerate.NewSpace(ctx, g, mode, r.budget())
	err = space.Fight.Try(func() {
		r.merge(space)
		g := newGraph(r.compile(space.Fight.Code()), space)
		var all []edge
		for _, c := range r.contenders {
			all = append(all, c.starts...)
		}
		g.classify(targets(all))
		g.expandAll()
		wins := g.chancesOfWinning(all, r.side)
		for _, c := range r.contenders {
			for _, e := range c.starts {
				c.Win += e.P * wins[e.To]
			}
			c.Win = min(c.Win, 1)
		}
	})
	return space.Len(), err
}

// merge finds where each script leads, and folds it into an earlier one that does the same.
// If the budget runs out, the rest are left as they are.
func (r *ranker) merge(space *enumerate.Space) {
	waiting, byResult := r.contenders, map[string]*candidate{}
	r.contenders = nil
	defer func() { r.contenders = append(r.contenders, waiting...) }()
	for ; len(waiting) > 0; waiting = waiting[1:] {
		c, spread := waiting[0], space.Spread(0)
		runner := c.plan.compile(space.Fight.Code()).runnerOn(spread)
		spread.Each((*game.Fight).Settle)
		for step := range c.plan.steps {
			runner.play(step)
		}
		spread.Each(forgetRounds)
		c.starts = slices.SortedStableFunc(slices.Values(spread.States), func(a, b edge) int { return cmp.Compare(a.To, b.To) })
		space.Held += 16 * int64(len(c.starts))
		var key []byte
		for _, e := range c.starts {
			const digits = 1e12
			key = binary.AppendVarint(binary.AppendVarint(key, int64(e.To)), int64(math.Round(e.P*digits)))
		}
		if first := byResult[string(key)]; first != nil {
			first.Same = append(first.Same, c.Do)
		} else {
			byResult[string(key)], r.contenders = c, append(r.contenders, c)
		}
	}
}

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
