package best

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

// A worth is what Max can expect from some point on, and how many steps the fight should then last.
type worth struct{ value, steps float64 }

func (w *worth) add(p float64, other worth) {
	w.value, w.steps = w.value+p*other.value, w.steps+p*other.steps
}

// beats reports whether a side prefers one worth to another.
func (w worth) beats(other worth, side graph.Side) bool {
	const rounding = 1e-12
	gain := (w.value - other.value) * sign(side)
	return gain > rounding || gain > -rounding && w.steps < other.steps*(1-1e-9)
}

func sign(side graph.Side) float64 { return float64(1 - 2*side) }

// A tree is the results of a step, with a worth for each outcome, and a way to answer the choices among them.
type tree struct {
	enumerate.Results
	sides  []graph.Side
	leaves []worth
	// weights give, for the node of each answer, the probability that it is given.
	weights []float64
	worths  []worth   // of each node, after backward
	reach   []float64 // of each node, after forward
}

// reset readies the tree for some results. Every choice has its first answer.
func (t *tree) reset(results *enumerate.Results) {
	t.Results, t.leaves = *results, t.leaves[:0]
	zeroed(&t.weights, int(t.Nodes)+1)
	for i := range t.Links {
		t.weights[t.Links[i].To] = 1
	}
}

// zeroed sets a list to n zero values, reusing its storage.
func zeroed[T any](list *[]T, n int) []T {
	*list = slices.Grow((*list)[:0], n)[:n]
	clear(*list)
	return *list
}

// targets returns the end of the nodes that a link leads to, which begin at its To.
func targets(link *enumerate.Link) int32 {
	if link.Offer == nil {
		return link.To + 1
	}
	return link.To + int32(len(link.Offer.Answers))
}

// Sets of sides, by which a caller says whose choices are to be made.
type sideSet uint8

const neither, both sideSet = 0, 3

func only(side graph.Side) sideSet { return 1 << side }

func (t *tree) chooses(link *enumerate.Link, free sideSet) bool {
	return link.Offer != nil && free&only(t.sides[link.Offer.Who]) != 0
}

// backward finds the worth of each node by backward induction, and returns the root's. The free sides see everything,
// and give their best answers.
func (t *tree) backward(free sideSet) worth {
	worths := zeroed(&t.worths, int(t.Nodes)+1)
	for i := range t.Outcomes {
		worths[t.Outcomes[i].From].add(t.Outcomes[i].P, t.leaves[i])
	}
	for i := len(t.Links) - 1; i >= 0; i-- {
		link := &t.Links[i]
		end := targets(link)
		if t.chooses(link, free) {
			best := link.To
			for node := link.To + 1; node < end; node++ {
				if worths[node].beats(worths[best], t.sides[link.Offer.Who]) {
					best = node
				}
			}
			clear(t.weights[link.To:end])
			t.weights[best] = 1
		}
		for node := link.To; node < end; node++ {
			worths[link.From].add(link.P*t.weights[node], worths[node])
		}
	}
	return worths[0]
}

// forward finds the probability of reaching each node.
func (t *tree) forward() []float64 {
	reach := zeroed(&t.reach, int(t.Nodes)+1)
	reach[0] = 1
	for i := range t.Links {
		link := &t.Links[i]
		for node := link.To; node < targets(link); node++ {
			reach[node] += reach[link.From] * link.P * t.weights[node]
		}
	}
	return reach
}

// An informationSet is some choices that their chooser cannot tell apart, and so must answer alike.
type informationSet struct {
	side    graph.Side
	answers int
	links   []*enumerate.Link
}

// informationSets returns nil if every chooser sees everything.
func (t *tree) informationSets() (sets []*informationSet) {
	type name struct {
		set     uint64
		answers int
	}
	byName, hidden := map[name]*informationSet{}, false
	for i := range t.Links {
		link := &t.Links[i]
		if link.Offer == nil {
			continue
		}
		set := byName[name{link.Set, len(link.Offer.Answers)}]
		hidden = hidden || set != nil
		if set == nil {
			set = &informationSet{side: t.sides[link.Offer.Who], answers: len(link.Offer.Answers)}
			byName[name{link.Set, set.answers}], sets = set, append(sets, set)
		}
		set.links = append(set.links, link)
	}
	if !hidden {
		return nil
	}
	return sets
}

// mix moves a share of the weight of a set's answers to one of them.
func (t *tree) mix(set *informationSet, answer int, share float64) {
	for _, link := range set.links {
		for i := range int32(set.answers) {
			t.weights[link.To+i] *= 1 - share
		}
		t.weights[link.To+int32(answer)] += share
	}
}

// mostProfiles is the size of the largest matrix that simultaneous choices are solved as.
const mostProfiles = 1 << 14

// A normalForm is simultaneous choices as a matrix game, in which a pure strategy answers each of a side's information sets.
type normalForm struct {
	*tree
	sets   []*informationSet
	counts [2]int
}

// normalForm reports false if the matrix would be too large.
func (t *tree) normalForm(sets []*informationSet) (normalForm, bool) {
	form := normalForm{t, sets, [2]int{1, 1}}
	for _, set := range sets {
		form.counts[set.side] *= set.answers
		if form.counts[0]*form.counts[1] > mostProfiles {
			return form, false
		}
	}
	return form, true
}

// use sets the weights to a pure strategy for each side, whose number has a digit for each set.
func (form normalForm) use(strategies [2]int) {
	for _, set := range form.sets {
		form.mix(set, strategies[set.side]%set.answers, 1)
		strategies[set.side] /= set.answers
	}
}

// equilibria calls see with the weights set to each of the ways in which best play answers the choices, and its probability.
// In rounds, a chooser sees only what his information set tells him.
func (t *tree) equilibria(inRounds bool, see func(p float64)) {
	var sets []*informationSet
	if inRounds {
		sets = t.informationSets()
	}
	form, fits := t.normalForm(sets)
	switch {
	case sets == nil:
		t.backward(both)
		see(1)
	case !fits:
		t.fictitiousPlay(sets, both, 200)
		see(1)
	default:
		var payoffs []float64
		for profile := range form.counts[0] * form.counts[1] {
			form.use([2]int{profile / form.counts[1], profile % form.counts[1]})
			payoffs = append(payoffs, t.backward(neither).value)
		}
		optimal := graph.SolveMatrix(payoffs, form.counts[1])
		for _, row := range optimal[graph.Max] {
			for _, column := range optimal[graph.Min] {
				form.use([2]int{int(row.Move), int(column.Move)})
				see(row.P * column.P)
			}
		}
	}
}

// fictitiousPlay approximates an equilibrium: each set of the free sides is answered, over and over, with the best reply to the
// average of what has been played. It stops early if nobody would change.
func (t *tree) fictitiousPlay(sets []*informationSet, free sideSet, rounds int) {
	const settling = 3 // so many rounds look for a pure equilibrium, before any averaging
	for round, changed := 0, true; changed && round < rounds; round++ {
		changed = false
		t.backward(neither)
		reach := t.forward()
		for _, set := range sets {
			if free&only(set.side) == 0 {
				continue
			}
			best, bestWorth := 0, worth{}
			for answer := range set.answers {
				var sum worth
				for _, link := range set.links {
					sum.add((reach[link.From]+1e-6)*link.P, t.worths[link.To+int32(answer)])
				}
				if answer == 0 || sum.beats(bestWorth, set.side) {
					best, bestWorth = answer, sum
				}
			}
			changed = changed || t.weights[set.links[0].To+int32(best)] < 1
			t.mix(set, best, 1/float64(max(round+2-settling, 1)))
		}
	}
}
