package enumerate

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Results are all that a roll, a choice or a call can do.
//
// Without open choices they are a list of outcomes. With them they are an acyclic graph, whose root is node 0 and whose
// leaves are the outcomes. Each node is a chance node, and each answer to a choice has one.
type Results struct {
	Outcomes []Outcome
	// Links are in topological order: all that lead to a node come before any that leads from it.
	Links   []Link
	Nodes   int32 // besides the root
	Tallies []Tally

	index writeIndex // made when it is first needed
}

// An Outcome is one way to end.
type Outcome struct {
	From   int32   // the node that leads to it
	number int32   // in its wave
	P      float64 // given that node
	Writes []int64 // address, value, address, value…, in order of address

	result  int64
	pending []state.Pending
}

// A Link leads, with probability P, from a node to another or to a choice.
type Link struct {
	From, To int32 // for a choice, To is the node of its first answer, and those of the others follow
	P        float64
	Offer    *vm.Offer // set for a choice
	// Key tells apart the choices of a call by what the chooser has seen, and is the same however the call is explored.
	// Choices with one Set are an information set: they differ only in what he cannot see.
	Key, Set uint64
}

// End returns the end of the nodes that a link leads to, which begin at its To.
func (l *Link) End() int32 {
	if l.Offer == nil {
		return l.To + 1
	}
	return l.To + int32(len(l.Offer.Answers))
}

// Reach returns the probability of coming to each node, given that of going on from a link to each of its nodes. It reuses reach.
func (r *Results) Reach(reach []float64, weight func(link *Link, node int32) float64) []float64 {
	reach = append(reach[:0], make([]float64, r.Nodes+1)...)
	reach[0] = 1
	for i := range r.Links {
		link := &r.Links[i]
		for node := link.To; node < link.End(); node++ {
			reach[node] += reach[link.From] * link.P * weight(link, node)
		}
	}
	return reach
}

// A Tally is how many times an entry of Runtime.Tallies is expected, given a node.
type Tally struct {
	From, Index int32
	Times       float64
}

// Results returns what a call can do from the Fight's state. They are valid until the Space next runs a call.
// The call must read the state only through its ReadLog, since its results are memoized.
func (s *Space) Results(call vm.Call) *Results { return s.resultsOfCall(call) }

// Paths runs a call that comes to no open choice, and calls arrive with the Fight at the end of each path, and its probability.
// Unlike Results, it neither merges equal ends nor memoizes them.
func (s *Space) Paths(call vm.Call, arrive func(p float64)) { s.explore(call, arrive) }

// Replay is Results for any call, given how it began: the totals of its first rolls and the answers to its first choices.
func (s *Space) Replay(call vm.Call, begun []int64) *Results {
	s.script = begun
	defer func() { s.script = nil }()
	return s.explore(call, nil)
}

// Apply makes an outcome's changes to the Fight.
func (s *Space) Apply(o *Outcome) { s.apply(o.Writes) }

// Arrivals calls arrive with the Fight as each outcome leaves it, and appends the numbers that it returns.
func (s *Space) Arrivals(states []int32, r *Results, arrive func() int32) []int32 {
	mark := len(s.fight.State.Journal)
	for i := range r.Outcomes {
		s.apply(r.Outcomes[i].Writes)
		states = append(states, arrive())
		s.fight.State.Rewind(mark)
	}
	return states
}

// RunIfCertain runs a call that comes to no roll or choice, and reports whether it did. If not, it changes nothing.
// Either way, earlier Results stay valid.
func (s *Space) RunIfCertain(call vm.Call) bool {
	r, body, mark := s.fight, call.Proc.Body(), len(s.fight.State.Journal)
	s.registers = slices.Grow(append(s.registers[:0], call.Args...), body.Registers)
	r.Refill()
	_, _, stopped := r.Resume(body, vm.Start, s.registers[:body.Registers])
	if stopped {
		r.State.Rewind(mark)
	}
	r.Tallies, r.State.Pending = r.Tallies[:0], r.State.Pending[:0]
	s.spend(1 + r.Spent()/operationsInUnit)
	return !stopped
}

// finish completes the frame's Results with the paths that have returned. They are valid until the frame next captures a path.
func (f *frame) finish() *Results {
	f.Outcomes = f.waves[0].paths
	f.index.reset()
	if f.body.Concealed {
		concealAnswers(&f.Results)
	}
	return &f.Results
}

// clone returns a compact copy of some Results, and its size in bytes.
func (r *Results) clone() (*Results, int64) {
	c := &Results{Outcomes: slices.Clone(r.Outcomes), Links: slices.Clone(r.Links), Nodes: r.Nodes, Tallies: slices.Clone(r.Tallies)}
	var values, waiting int
	for i := range r.Outcomes {
		values, waiting = values+len(r.Outcomes[i].Writes), waiting+len(r.Outcomes[i].pending)
	}
	writes, pending := make([]int64, 0, values), make([]state.Pending, 0, waiting)
	for i := range c.Outcomes {
		o := &c.Outcomes[i]
		writes, pending = append(writes, o.Writes...), append(pending, o.pending...)
		o.Writes, o.pending = writes[len(writes)-len(o.Writes):], pending[len(pending)-len(o.pending):]
	}
	return c, int64(resultsBytes + len(c.Outcomes)*outcomeBytes + len(c.Links)*linkBytes + values*8 + waiting*writeBytes)
}

// concealAnswers hides each side's answers from the other's later choices, if both have some.
func concealAnswers(r *Results) {
	var sides []int
	for _, link := range r.Links {
		if link.Offer != nil && !slices.Contains(sides, link.Offer.Side) {
			sides = append(sides, link.Offer.Side)
		}
	}
	for i := 0; len(sides) > 1 && i < len(sides); i++ {
		concealFrom(sides[i], r)
	}
}

// concealFrom gives each of a side's choices that follows an opposing one the information set of what he has seen since: his own
// answers, and the rolls, for which the place of a link among those from its node stands.
func concealFrom(side int, r *Results) {
	seen := make([]uint64, r.Nodes+1) // a hash of that for each node, or 0 before any opposing choice
	for i := range r.Links {
		link := &r.Links[i]
		history := seen[link.From]
		if history != 0 {
			seen[link.From], history = state.Hash(history, -1), state.Hash(history, -2)
		}
		switch {
		case link.Offer == nil:
			seen[link.To] = cmp.Or(seen[link.To], history)
		case link.Offer.Side != side:
			for answer := range link.Offer.Answers {
				seen[int(link.To)+answer] = cmp.Or(history, link.Key)
			}
		case history != 0:
			link.Set = history
			for answer := range link.Offer.Answers {
				seen[int(link.To)+answer] = state.Hash(history, int64(answer))
			}
		}
	}
}

// offered returns the results of an open choice.
func offered(offer *vm.Offer) *Results {
	if len(offer.Answers) == 1 {
		return certain(offer.Answers[0])
	}
	r := &Results{Links: []Link{{To: 1, P: 1, Offer: offer}}, Nodes: int32(len(offer.Answers))}
	for i, answer := range offer.Answers {
		r.Outcomes = append(r.Outcomes, Outcome{From: int32(1 + i), P: 1, result: answer})
	}
	return r
}

func certain(result int64) *Results { return &Results{Outcomes: []Outcome{{P: 1, result: result}}} }

// A graft maps the nodes of a stop's results to those of the frame that has come to the stop.
type graft struct {
	root   int32
	p      float64
	offset int32
}

func (g graft) place(node int32, p float64) (int32, float64) {
	if node == 0 {
		return g.root, g.p * p
	}
	return node + g.offset, p
}

// graft adds the nodes and tallies of a stop's results to the frame. It mixes the salt into the keys of the choices among them.
func (f *frame) graft(from *Outcome, possible *Results, salt uint64) graft {
	g := graft{from.From, from.P, f.Nodes}
	f.Nodes += possible.Nodes
	for _, link := range possible.Links {
		link.From, link.P = g.place(link.From, link.P)
		link.To, link.Key, link.Set = link.To+g.offset, state.Mix(salt+link.Key), state.Mix(salt+link.Set)
		f.Links = append(f.Links, link)
	}
	for _, tally := range possible.Tallies {
		tally.From, tally.Times = g.place(tally.From, tally.Times)
		f.tally(tally)
	}
	return g
}

// join merges a path that leaves a node with probability p into an equal path. If the two leave different nodes,
// it adds a node at which they meet.
func (f *frame) join(same *Outcome, joined *bool, from int32, p float64) {
	switch {
	case same.From == from:
		same.P += p
		return
	case !*joined:
		f.Nodes++
		f.Links = append(f.Links, Link{From: same.From, To: f.Nodes, P: same.P})
		same.From, same.P, *joined = f.Nodes, 1, true
	}
	f.Links = append(f.Links, Link{From: from, To: same.From, P: p})
}
