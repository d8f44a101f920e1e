package service

import (
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// MovesParams name the combatant whose moves are wanted.
type MovesParams struct {
	FightParams
	Who string `json:"who"`
	// Declared are the actions chosen so far for a round.
	Declared Texts `json:"declared,omitempty"`
	// Odds adds the chance of each outcome to each legal move.
	Odds bool `json:"odds,omitempty"`
}

// Moves are each maneuver on each target, legal or not, and lastly pass.
type Moves struct {
	Moves []Offer `json:"moves"`
}

// An Offer is a move, which is legal unless it has a refusal.
type Offer struct {
	interpreter.Move
	Odds *odds.Action `json:"odds,omitempty"`
}

func (c *call) moves(p MovesParams) (list Moves, err error) {
	start, err := using(c, p.FightParams, func(t *table) (start odds.Start, err error) {
		declared, err := prepare(t.fight, p.Declared)
		if err != nil {
			return start, err
		}
		moves, err := t.fight.Moves(p.Who, declared...)
		for _, move := range moves {
			list.Moves = append(list.Moves, Offer{Move: move})
		}
		return odds.FromFight(t.fight), err
	})
	if err != nil || !p.Odds {
		return list, err
	}
	err = c.aside()
	for i, move := range list.Moves[:len(list.Moves)-1] {
		if err == nil && move.Refusal == nil {
			list.Moves[i].Odds, err = odds.Outcomes(c.ctx, start, move.Action, p.Declared...)
		}
	}
	return list, err
}
