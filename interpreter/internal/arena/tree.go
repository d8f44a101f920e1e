package arena

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
)

// A Worth is what Max can expect from some point on, and how many steps the fight should then last.
type Worth struct{ Value, Steps float64 }

// Add adds another worth, weighted by its probability.
func (w *Worth) Add(p float64, other Worth) {
	w.Value, w.Steps = w.Value+p*other.Value, w.Steps+p*other.Steps
}

// Beats reports whether a side prefers one worth to another.
func (w Worth) Beats(other Worth, side graph.Side) bool {
	const rounding = 1e-12
	gain := (w.Value - other.Value) * Sign(side)
	return gain > rounding || gain > -rounding && w.Steps < other.Steps*(1-1e-9)
}

// Sign is 1 for Max and -1 for Min.
func Sign(side graph.Side) float64 { return float64(1 - 2*side) }

// A Tree is the results of a step, with a worth for each outcome, and a way to answer the choices among them.
type Tree struct {
	enumerate.Results
	Sides  []graph.Side
	Leaves []Worth
	// Weights give, for the node of each answer, the probability that it is given.
	Weights []float64
	Worths  []Worth   // of each node, after Backward
	reach   []float64 // of each node, after Forward
}

// Reset readies the tree for some results. Every choice has its first answer.
func (t *Tree) Reset(results *enumerate.Results) {
	t.Results, t.Leaves = *results, t.Leaves[:0]
	Zeroed(&t.Weights, int(t.Nodes)+1)
	for i := range t.Links {
		t.Weights[t.Links[i].To] = 1
	}
}

// Zeroed sets a list to n zero values, reusing its storage.
func Zeroed[T any](list *[]T, n int) []T {
	*list = slices.Grow((*list)[:0], n)[:n]
	clear(*list)
	return *list
}

// A SideSet says whose choices are to be made.
type SideSet uint8

// The empty set and the full one.
const Neither, Both SideSet = 0, 3

// Only returns the set of one side.
func Only(side graph.Side) SideSet { return 1 << side }

// Chooses reports whether a link is a choice for one of the free sides.
func (t *Tree) Chooses(link *enumerate.Link, free SideSet) bool {
	return link.Offer != nil && free&Only(t.Sides[link.Offer.Who]) != 0
}

// Backward finds the worth of each node by backward induction, and returns the root's. The free sides see everything,
// and give their best answers.
func (t *Tree) Backward(free SideSet) Worth {
	worths := Zeroed(&t.Worths, int(t.Nodes)+1)
	for i := range t.Outcomes {
		worths[t.Outcomes[i].From].Add(t.Outcomes[i].P, t.Leaves[i])
	}
	for i := len(t.Links) - 1; i >= 0; i-- {
		link := &t.Links[i]
		end := link.End()
		if t.Chooses(link, free) {
			best := link.To
			for node := link.To + 1; node < end; node++ {
				if worths[node].Beats(worths[best], t.Sides[link.Offer.Who]) {
					best = node
				}
			}
			clear(t.Weights[link.To:end])
			t.Weights[best] = 1
		}
		for node := link.To; node < end; node++ {
			worths[link.From].Add(link.P*t.Weights[node], worths[node])
		}
	}
	return worths[0]
}

// Forward finds the probability of reaching each node.
func (t *Tree) Forward() []float64 {
	t.reach = t.Reach(t.reach, func(_ *enumerate.Link, node int32) float64 { return t.Weights[node] })
	return t.reach
}

// An InformationSet is some choices that their chooser cannot tell apart, and so must answer alike.
type InformationSet struct {
	side    graph.Side
	answers int
	links   []*enumerate.Link
}

// InformationSets returns nil if every chooser sees everything.
func (t *Tree) InformationSets() (sets []*InformationSet) {
	type name struct {
		set     uint64
		answers int
	}
	byName, hidden := map[name]*InformationSet{}, false
	for i := range t.Links {
		link := &t.Links[i]
		if link.Offer == nil {
			continue
		}
		set := byName[name{link.Set, len(link.Offer.Answers)}]
		hidden = hidden || set != nil
		if set == nil {
			set = &InformationSet{side: t.Sides[link.Offer.Who], answers: len(link.Offer.Answers)}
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
func (t *Tree) mix(set *InformationSet, answer int, share float64) {
	for _, link := range set.links {
		for i := range int32(set.answers) {
			t.Weights[link.To+i] *= 1 - share
		}
		t.Weights[link.To+int32(answer)] += share
	}
}

// mostProfiles is the size of the largest matrix that simultaneous choices are solved as.
const mostProfiles = 1 << 14

// A normalForm is simultaneous choices as a matrix game, in which a pure strategy answers each of a side's information sets.
type normalForm struct {
	*Tree
	sets   []*InformationSet
	Counts [2]int
}

// NormalForm reports false if the matrix would be too large.
func (t *Tree) NormalForm(sets []*InformationSet) (normalForm, bool) {
	form := normalForm{t, sets, [2]int{1, 1}}
	for _, set := range sets {
		form.Counts[set.side] *= set.answers
		if form.Counts[0]*form.Counts[1] > mostProfiles {
			return form, false
		}
	}
	return form, true
}

// Profiles sets the weights to each pair of pure strategies in turn, row by row.
func (form normalForm) Profiles(yield func() bool) {
	for profile := range form.Counts[0] * form.Counts[1] {
		form.use([2]int{profile / form.Counts[1], profile % form.Counts[1]})
		if !yield() {
			return
		}
	}
}

// use sets the weights to a pure strategy for each side, whose number has a digit for each set.
func (form normalForm) use(strategies [2]int) {
	for _, set := range form.sets {
		form.mix(set, strategies[set.side]%set.answers, 1)
		strategies[set.side] /= set.answers
	}
}

// Equilibria calls see with the weights set to each of the ways in which best play answers the choices, and its probability.
// In rounds, a chooser sees only what his information set tells him.
func (t *Tree) Equilibria(inRounds bool, see func(p float64)) {
	var sets []*InformationSet
	if inRounds {
		sets = t.InformationSets()
	}
	form, fits := t.NormalForm(sets)
	switch {
	case sets == nil:
		t.Backward(Both)
		see(1)
	case !fits:
		t.FictitiousPlay(sets, Both, 200)
		see(1)
	default:
		var payoffs []float64
		for range form.Profiles {
			payoffs = append(payoffs, t.Backward(Neither).Value)
		}
		optimal := graph.SolveMatrix(payoffs, form.Counts[1])
		for _, row := range optimal[graph.Max] {
			for _, column := range optimal[graph.Min] {
				form.use([2]int{int(row.Move), int(column.Move)})
				see(row.P * column.P)
			}
		}
	}
}

// FictitiousPlay approximates an equilibrium: each set of the free sides is answered, over and over, with the best reply to the
// average of what has been played. It stops early if nobody would change.
func (t *Tree) FictitiousPlay(sets []*InformationSet, free SideSet, rounds int) {
	const settling = 3 // so many rounds look for a pure equilibrium, before any averaging
	for round, changed := 0, true; changed && round < rounds; round++ {
		changed = false
		t.Backward(Neither)
		reach := t.Forward()
		for _, set := range sets {
			if free&Only(set.side) == 0 {
				continue
			}
			best, bestWorth := 0, Worth{}
			for answer := range set.answers {
				var sum Worth
				for _, link := range set.links {
					sum.Add((reach[link.From]+1e-6)*link.P, t.Worths[link.To+int32(answer)])
				}
				if answer == 0 || sum.Beats(bestWorth, set.side) {
					best, bestWorth = answer, sum
				}
			}
			changed = changed || t.Weights[set.links[0].To+int32(best)] < 1
			t.mix(set, best, 1/float64(max(round+2-settling, 1)))
		}
	}
}
