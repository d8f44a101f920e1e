package best

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// Without returns the Value and the Margin of the fight if some actions are forbidden, and both sides adapt to that.
// It shows forbids the parts of each Deed. Nothing else may use the play meanwhile.
func (p *Play) Without(ctx context.Context, forbids func(m *program.Maneuver, args []int64) bool) (value, margin float64, err error) {
	if p.Learned {
		without, err := p.learner.without(ctx, forbids, p.Value)
		return without.mean, without.margin, err
	}
	err = p.solver.try(ctx, func() {
		if p.moves == nil {
			p.moves = newMoveIndex(p.solver)
		}
		forbidden, matters := make([]bool, len(p.moves.plans)), false
		for i, deeds := range p.moves.plans {
			forbidden[i] = slices.ContainsFunc(deeds, func(d Deed) bool { return forbids(d.Maneuver, d.Args) })
			matters = matters || forbidden[i] && p.moves.isPlayed[i]
		}
		// If neither strategy makes a forbidden move in any state, both are still optimal.
		value = p.Value
		if matters {
			value = p.solver.parts[0].game.Solve(func(side graph.Side, node, move int32) bool {
				numbers := p.moves.numbers[side][node]
				return numbers != nil && forbidden[numbers[move]]
			}).Value(0)
		}
	})
	return value, 0, err
}

// without adapts the result to the loss of some actions, and measures how it then fares. A large change from the value that
// it had may mean that it has yet to adapt. So then it trains for longer, and how far that moves the value is added to the margin.
func (l *learner) without(ctx context.Context, forbids func(*program.Maneuver, []int64) bool, value float64) (last estimate, err error) {
	const small, mostShare = 0.025, 2 * withoutShare
	c := l.fork()
	c.forbids = forbids
	defer l.release()
	for _, p := range l.players {
		p.w.space.SetContext(ctx)
	}
	drift := math.Inf(1)
	for share := withoutShare / 2; drift > max(small, last.margin) && share <= mostShare; share *= 2 {
		if err := l.train(c, share, false); err != nil {
			return last, err
		}
		if last, err = l.measure(c, measureShare/3); err != nil {
			return last, err
		}
		value, drift = last.mean, math.Abs(last.mean-value)
	}
	last.margin += drift
	return last, nil
}

func (w *world) forbidden(plan []*schedule.Request, forbids func(*program.Maneuver, []int64) bool) bool {
	return slices.ContainsFunc(w.deeds(plan), func(d Deed) bool { return forbids(d.Maneuver, d.Args) })
}

// A moveIndex says what each move of a solver's first part does, so that the moves are listed once for any number of solutions.
type moveIndex struct {
	plans    [][]Deed     // each different one, by its number
	isPlayed []bool       // by a strategy, in some state
	numbers  [2][][]int32 // by side, node and move; nil for a node that isn't a decision
}

func newMoveIndex(s *solver) *moveIndex {
	w, part, numbers := s.w, s.parts[0], map[string]int32{}
	index := &moveIndex{numbers: [2][][]int32{make([][]int32, len(part.states)), make([][]int32, len(part.states))}}
	var key []byte
	number := func(deeds []Deed) int32 {
		key = key[:0]
		for _, deed := range deeds {
			key = append(append(key, deed.Maneuver.Name...), 0)
			for _, arg := range deed.Args {
				key = binary.AppendVarint(key, arg)
			}
		}
		n, known := numbers[string(key)]
		if !known {
			n = int32(len(index.plans))
			numbers[string(key)], index.plans, index.isPlayed = n, append(index.plans, deeds), append(index.isPlayed, false)
		}
		return n
	}
	for node, state := range part.states {
		if state == notAState {
			continue
		}
		w.space.Load(state)
		if !w.decides(w.fight.Next(schedule.Anyone)) {
			continue
		}
		for side := range graph.Side(2) {
			moves := &index.numbers[side][node]
			for _, plan := range w.plans(side, nil) {
				w.fight.Refill()
				*moves = append(*moves, number(w.deeds(plan)))
			}
			for _, choice := range part.Strategy(side, int32(node)) {
				index.isPlayed[(*moves)[choice.Move]] = true
			}
		}
	}
	return index
}
