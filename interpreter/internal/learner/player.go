package learner

import (
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A player is the mind of learned play. It looks one step ahead, or in rounds to the end of the round, at the few candidates that
// its model's policy proposes, and weighs each by the values of its outcomes.
type player struct {
	proposer
	own *appraiser
	// rival, if it has a model, plays the other side than the one that is learning a reply.
	rival   *appraiser
	replier graph.Side

	matrix                 // of the present decision
	rivals, scouted matrix // the same as the rival sees it, and one that lies ahead
	rows, columns   []*schedule.Request
	tree            arena.Tree
	work            int64 // which unlike the Space's doesn't depend on what is memoized

	first vm.Call // of those that toRoundEnd makes
	toEnd *vm.Proc
}

func newPlayer(w *arena.World, e *encoding, breadth int) *player {
	p := &player{proposer: proposer{w: w}, own: newAppraiser(e, w), rival: newAppraiser(e, w), tree: arena.Tree{Sides: w.Sides}}
	w.Space.Thin(breadth)
	if w.Fight.InRounds() {
		p.toEnd = w.Code.Plain(p, p.toRoundEnd)
	}
	return p
}

// toRoundEnd compiles a procedure that makes the first call and then all that follow from it, so that the enumerator merges
// and thins their paths as one step's.
func (p *player) toRoundEnd(b *compile.Builder) {
	f := p.w.Fight
	b.Dispatch(func(vm.Host, int64) vm.Call { return p.first }, asm.Const(0))
	b.Loop(func(done *asm.Label) {
		b.JumpIf(b.Native(asm.Boolean, func(*compile.Runtime, []int64) int64 {
			return program.Truth(f.Next(schedule.Anyone).Kind.Concludes())
		}), false, done)
		b.Dispatch(func(vm.Host, int64) vm.Call { return f.Conclude() }, asm.Const(0))
	})
}

func (p *player) World() *arena.World { return p.w }

func (p *player) look() {
	p.own.look()
	if p.rival.model != nil {
		p.rival.look()
	}
}

func (p *player) results(first vm.Call, begun []int64) (results *enumerate.Results) {
	const callWork, outcomeWork, roundOutcomeWork, linksInUnit = 35, 2, 20, 8
	switch {
	case p.toEnd != nil:
		p.first = first
		results = p.w.Space.Replay(vm.Call{Proc: p.toEnd}, begun)
		p.work += roundOutcomeWork * int64(len(results.Outcomes))
	case len(begun) > 0:
		results = p.w.Space.Replay(first, begun)
	default:
		results = p.w.Space.Results(first)
	}
	p.work += callWork + int64(outcomeWork*len(results.Outcomes)+len(results.Links)/linksInUnit)
	return results
}

func (p *player) appraiseLeaves(a *appraiser) {
	t, s := &p.tree, &p.w.Fight.State
	t.Leaves = t.Leaves[:0]
	for i := range t.Outcomes {
		o := &t.Outcomes[i]
		if len(o.Writes) == 0 || o.Writes[0] != state.Over {
			t.Leaves = append(t.Leaves, arena.Worth{Value: a.after(o.Writes)})
			continue
		}
		mark := len(s.Journal)
		p.w.Space.Apply(o)
		t.Leaves = append(t.Leaves, arena.Worth{Value: p.w.Payoff()})
		s.Rewind(mark)
	}
}

func (p *player) Appraise(call vm.Call, begun []int64) *arena.Tree {
	p.look()
	p.tree.Reset(p.results(call, begun))
	p.appraiseLeaves(p.own)
	return &p.tree
}

// outlook returns what a call is worth to an appraiser, and leaves its tree with all the choices answered.
func (p *player) outlook(call vm.Call, a *appraiser) float64 {
	t, free := &p.tree, arena.Both
	t.Reset(p.results(call, nil))
	var sets []*arena.InformationSet
	if p.toEnd != nil && len(t.Links) > 0 {
		sets = t.InformationSets()
	}
	answer := func(a *appraiser) float64 {
		p.appraiseLeaves(a)
		if sets == nil {
			return t.Backward(free).Value
		}
		t.FictitiousPlay(sets, free, fictitiousRounds)
		return t.Backward(arena.Neither).Value
	}
	rivalChooses := func(link enumerate.Link) bool { return t.Chooses(&link, arena.Both&^arena.Only(p.replier)) }
	if p.rival.model != nil && a != p.rival && slices.ContainsFunc(t.Links, rivalChooses) {
		answer(p.rival)
		free = arena.Only(p.replier)
	}
	return answer(a)
}

func (p *player) submit(slates *[2]slate, row, column int) vm.Call {
	p.rows, p.columns = slates[graph.Max].appendRequests(p.rows[:0], row), slates[graph.Min].appendRequests(p.columns[:0], column)
	return p.w.Submit(p.rows, p.columns)
}

func (p *player) Decide() (mixes [2][]arena.Plan) {
	p.weigh(nil)
	for side := range mixes {
		for i, share := range p.slates[side].mix {
			if share > 0 {
				mixes[side] = append(mixes[side], arena.Plan{Requests: p.slates[side].appendRequests(nil, i), P: share})
			}
		}
	}
	return mixes
}

// weigh fills the slates for the present decision, with their mixes, and returns its value. A generator is for exploring.
func (p *player) weigh(random *rand.Rand) float64 {
	p.look()
	if random != nil {
		p.novelty = p.own.novelty()
	}
	rivalSide := 1 - p.replier
	rivalDecides := p.rival.model != nil && len(p.w.Deciders(rivalSide)) > 0
	if rivalDecides {
		for side := range p.slates {
			p.propose(&p.rivals.slates[side], graph.Side(side), p.rival, nil)
		}
		p.settle(&p.rivals, p.rival)
		p.slates[rivalSide], p.rivals.slates[rivalSide] = p.rivals.slates[rivalSide], p.slates[rivalSide]
		p.slates[rivalSide].fixed = true
	}
	for side := range graph.Side(2) {
		if !rivalDecides || side == p.replier {
			p.propose(&p.slates[side], side, p.own, random)
		}
	}
	return p.settle(&p.matrix, p.own)
}
