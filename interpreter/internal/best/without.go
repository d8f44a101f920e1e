package best

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// Without returns the Value and the Margin of the fight if some actions are forbidden, and both sides adapt to that.
// It shows forbids the parts of each Deed. Nothing else may use the play meanwhile.
func (p *Play) Without(ctx context.Context, forbids func(m *program.Maneuver, args []int64) bool) (value, margin float64, err error) {
	if p.Learned {
		without, err := p.learner.without(ctx, forbids)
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
