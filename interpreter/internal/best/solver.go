package best

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A solver is the mind of play that is solved exactly.
//
// It solves all that a state leads to when it is first asked about that state. Nearly always that is the start, but a script or
// a GM may lead elsewhere. The new states are then solved as a part of their own, in which those solved before are terminal.
type solver struct {
	w         *world
	allowance int64 // of work, for each part
	parts     []*part
	places    []place // by the Space's number for a state
	held      int64   // the bytes of the finished parts

	tree  tree
	edges []enumerate.Edge
}

// A part is a graph that has been solved.
type part struct {
	*graph.Solution
	game   *graph.Game
	states []int32 // for each node, or notAState
}

// notAState marks a node that is in the middle of a step.
const notAState = -1

// A place is a state's node in a part. Parts count from 1, and the zero place is for a state that is in none.
type place struct{ part, node int32 }

func (s *solver) world() *world { return s.w }

// arrive advances the fight as far as is certain, and returns the number of that state.
func (s *solver) arrive(until horizon) int32 {
	s.w.advance(until)
	return s.w.space.Intern()
}

func (s *solver) place(state int32) *place {
	for int(state) >= len(s.places) {
		s.places = append(s.places, place{})
	}
	return &s.places[state]
}

func (s *solver) worth(state int32) worth {
	at := s.places[state]
	return worth{s.parts[at.part-1].Value(at.node), s.parts[at.part-1].Steps(at.node)}
}

// ensure solves whichever of some states are not solved yet. It may leave the fight in any state.
func (s *solver) ensure(states []int32) {
	if !slices.ContainsFunc(states, func(state int32) bool { return s.place(state).part == 0 }) {
		return
	}
	space, graphBytes := s.w.space, int64(0)
	b := &builder{solver: s, number: int32(len(s.parts) + 1), solved: map[int32]int32{}, firstWork: space.Work()}
	b.graph = graph.New(graph.Meter{
		Spend: func(operations int) { space.Spend(1 + int64(operations)/enumerate.ArithmeticInUnit) },
		Hold: func(bytes int64) {
			graphBytes = bytes + int64(8*cap(s.places)+4*cap(b.states))
			space.Held = s.held + graphBytes
		},
	})
	defer func() {
		if len(s.parts) < int(b.number) { // it was aborted
			for _, state := range b.states {
				if state != notAState && s.places[state].part == b.number {
					s.places[state] = place{}
				}
			}
		}
	}()
	space.Allow(space.Work() + s.allowance)
	var roots []int32
	for _, state := range states {
		roots = append(roots, b.nodeOf(state))
	}
	b.build()
	game := b.graph.Game(roots)
	s.parts = append(s.parts, &part{game.Solve(nil), game, b.states})
	s.held += graphBytes
	space.Allow(space.Work() + s.allowance)
}

func (s *solver) decide() (mixes [2][]plan) {
	state := s.w.space.Intern()
	s.ensure([]int32{state})
	s.w.space.Load(state)
	at := s.places[state]
	for side := range mixes {
		plans := s.w.plans(graph.Side(side), nil)
		for _, choice := range s.parts[at.part-1].Strategy(graph.Side(side), at.node) {
			mixes[side] = append(mixes[side], plan{plans[choice.Move], choice.P})
		}
	}
	return mixes
}

func (s *solver) appraise(call call, begun []int64) *tree {
	s.tree.reset(s.w.space.Replay(call, begun))
	s.appraiseLeaves()
	return &s.tree
}

// appraiseLeaves fills in the worths of the tree's outcomes. It may leave the fight in any state.
func (s *solver) appraiseLeaves() {
	t, f := &s.tree, s.w.fight
	f.SetRound(0) // a script may count rounds there
	leaves := s.arrivals(&t.Results, toDecision)
	t.sides, t.Outcomes, t.Links, t.Tallies = s.w.sides, slices.Clone(t.Outcomes), slices.Clone(t.Links), slices.Clone(t.Tallies)
	s.ensure(leaves)
	for _, state := range leaves {
		t.leaves = append(t.leaves, s.worth(state))
	}
}

// arrivals returns the state that each outcome comes to.
func (s *solver) arrivals(results *enumerate.Results, until horizon) []int32 {
	states, mark := make([]int32, len(results.Outcomes)), len(s.w.fight.State.Journal)
	for i := range results.Outcomes {
		s.w.space.Apply(&results.Outcomes[i])
		states[i] = s.arrive(until)
		s.w.fight.State.Rewind(mark)
	}
	return states
}

// A builder makes the graph of one part.
type builder struct {
	*solver
	number    int32
	graph     *graph.Graph
	states    []int32
	solved    map[int32]int32 // the nodes of the states that an earlier part has
	firstWork int64

	node  graph.Node
	plans [2][][]*schedule.Request
}

func (b *builder) newNode(state int32) int32 {
	b.states = append(b.states, state)
	return int32(len(b.states) - 1)
}

func (b *builder) nodeOf(state int32) int32 {
	at := b.place(state)
	switch at.part {
	case 0:
		*at = place{b.number, b.newNode(state)}
	case b.number:
	default:
		if _, known := b.solved[state]; !known {
			b.solved[state] = b.newNode(notAState)
			b.graph.Set(b.solved[state], &graph.Node{Payoff: b.worth(state).value})
		}
		return b.solved[state]
	}
	return at.node
}

// build expands the states breadth first. It gives up early if those that are waiting, at the cost so far, are sure to pass the budget.
func (b *builder) build() {
	const judgedFrom, safety = 8, 3
	for node := 0; node < len(b.states); node++ {
		if b.states[node] == notAState {
			continue
		}
		b.expand(b.states[node])
		b.graph.Set(int32(node), &b.node)
		spent := b.w.space.Work() - b.firstWork
		if spent > b.allowance/judgedFrom && float64(spent)/float64(node+1)*float64(len(b.states)) > safety*float64(b.allowance) {
			fault.Abort(enumerate.ErrTooLarge)
		}
	}
}

func (b *builder) expand(state int32) {
	w, n := b.w, &b.node
	w.space.Load(state)
	n.Reset()
	step := w.fight.Next(schedule.Anyone)
	switch {
	case step.Kind == schedule.Done:
		n.Payoff = w.payoff()
	case !w.decides(step):
		n.Instant = step.Kind != schedule.Decide
		b.addEdges(w.fight.Start(step))
	default:
		rows, columns := w.plans(graph.Max, b.plans[0][:0]), w.plans(graph.Min, b.plans[1][:0])
		b.plans, n.Columns = [2][][]*schedule.Request{rows, columns}, int32(len(columns))
		for _, row := range rows {
			for _, column := range columns {
				b.addEdges(w.submit(row, column))
				n.EndMove()
				w.fight.State.Rewind(0)
			}
		}
	}
}

// addEdges gives the node that is being expanded the distribution of a call's results.
func (b *builder) addEdges(call call) {
	w := b.w
	results := w.space.Results(call)
	w.space.Spend(1 + int64(len(results.Outcomes)))
	if len(results.Links) == 0 {
		mark := len(w.fight.State.Journal)
		for i := range results.Outcomes {
			w.space.Apply(&results.Outcomes[i])
			b.node.Add(b.nodeOf(b.arrive(toDecision)), results.Outcomes[i].P)
			w.fight.State.Rewind(mark)
		}
		return
	}
	leaves := b.arrivals(results, toDecision)
	for i, state := range leaves {
		leaves[i] = b.nodeOf(state)
	}
	t := &tree{sides: w.sides}
	t.reset(results)
	if sets := t.informationSets(); sets != nil && w.fight.InRounds() {
		b.node.Add(b.addMatrix(t, sets, leaves), 1)
	} else {
		b.node.Add(b.addTree(t, leaves), 1)
	}
}

// addTree adds a node for each of a tree's nodes and choices, and returns the root's.
func (b *builder) addTree(t *tree, leaves []int32) int32 {
	root, nodes := int32(len(b.states)), make([]graph.Node, t.Nodes+1)
	for range nodes {
		b.newNode(notAState)
	}
	for i, outcome := range t.Outcomes {
		nodes[outcome.From].Add(leaves[i], outcome.P)
	}
	for _, link := range t.Links {
		if link.Offer == nil {
			nodes[link.From].Add(root+link.To, link.P)
			continue
		}
		choice := graph.Node{Instant: true}
		for answer := link.To; answer < targets(&link); answer++ {
			choice.Add(root+answer, 1)
			choice.EndMove()
		}
		if t.sides[link.Offer.Who] == graph.Min {
			choice.Columns = int32(len(link.Offer.Answers))
		}
		node := b.newNode(notAState)
		b.graph.Set(node, &choice)
		nodes[link.From].Add(node, link.P)
	}
	for i := range nodes {
		nodes[i].Instant = true
		b.graph.Set(root+int32(i), &nodes[i])
	}
	return root
}

// addMatrix adds one node for simultaneous choices, and returns it.
func (b *builder) addMatrix(t *tree, sets []*informationSet, leaves []int32) int32 {
	form, fits := t.normalForm(sets)
	if !fits {
		fault.Abort(enumerate.ErrTooLarge)
	}
	matrix := graph.Node{Columns: int32(form.counts[graph.Min]), Instant: true}
	for profile := range form.counts[0] * form.counts[1] {
		form.use([2]int{profile / form.counts[1], profile % form.counts[1]})
		reach := t.forward()
		for i, outcome := range t.Outcomes {
			if reach[outcome.From] > 0 {
				matrix.Add(leaves[i], reach[outcome.From]*outcome.P)
			}
		}
		matrix.EndMove()
		b.w.space.Spend(int64(len(t.Links)+len(t.Outcomes)) / 8)
	}
	node := b.newNode(notAState)
	b.graph.Set(node, &matrix)
	return node
}
