package solver

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/graph"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// Without solves the game again with some actions forbidden, and returns its value. The margin is 0.
func (s *Solver) Without(ctx context.Context, forbids arena.Ban) (value, margin float64, err error) {
	err = s.try(ctx, func() {
		if s.moves == nil {
			s.moves = newMoveIndex(s)
		}
		forbidden, matters := make([]bool, len(s.moves.plans)), false
		for i, deeds := range s.moves.plans {
			forbidden[i] = slices.ContainsFunc(deeds, func(d arena.Deed) bool { return forbids(d.Maneuver, d.Args) })
			matters = matters || forbidden[i] && s.moves.isPlayed[i]
		}
		// If neither strategy makes a forbidden move in any state, both are still optimal.
		value = s.Value
		if matters {
			value = s.parts[0].game.Solve(func(side graph.Side, node, move int32) bool {
				numbers := s.moves.numbers[side][node]
				return numbers != nil && forbidden[numbers[move]]
			}).Value(0)
		}
	})
	return value, 0, err
}

// A moveIndex says what each move of a solver's first part does, so that the moves are listed once for any number of solutions.
type moveIndex struct {
	plans    [][]arena.Deed // each different one, by its number
	isPlayed []bool         // by a strategy, in some state
	numbers  [2][][]int32   // by side, node and move; nil for a node that isn't a decision
}

func newMoveIndex(s *Solver) *moveIndex {
	w, part, numbers := s.w, s.parts[0], map[string]int32{}
	index := &moveIndex{numbers: [2][][]int32{make([][]int32, len(part.states)), make([][]int32, len(part.states))}}
	var key []byte
	number := func(deeds []arena.Deed) int32 {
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
		w.Space.Load(state)
		if !w.Decides(w.Fight.Next(schedule.Anyone)) {
			continue
		}
		for side := range graph.Side(2) {
			moves := &index.numbers[side][node]
			for _, plan := range w.Plans(side, nil) {
				w.Fight.Refill()
				*moves = append(*moves, number(w.Deeds(plan)))
			}
			for _, choice := range part.Strategy(side, int32(node)) {
				index.isPlayed[(*moves)[choice.Move]] = true
			}
		}
	}
	return index
}
