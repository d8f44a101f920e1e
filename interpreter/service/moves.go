package service

import (
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
)

// movesParams name the combatant whose moves are wanted.
type movesParams struct {
	fightParams
	Who string `json:"who"`
	// On, if set, leaves out the moves that have targets but not this one.
	On string `json:"on,omitempty"`
	// Declared are the actions chosen so far for a round.
	Declared texts `json:"declared,omitempty"`
	// Odds adds the chance of each outcome to each legal move.
	Odds bool `json:"odds,omitempty"`
}

// A moveList holds each maneuver on each target, legal or not, and lastly pass.
type moveList struct {
	Moves []moves.Offer `json:"moves"`
}

// copyOf returns a private copy of a fight, and then detaches the call.
func (c *call) copyOf(p fightParams) (*interpreter.Fight, error) {
	fight, err := using(c, p, func(t *session) (*interpreter.Fight, error) { return t.fight.Clone(), nil })
	if err != nil {
		return nil, err
	}
	return fight, c.detach()
}

func (c *call) moves(p movesParams) (moveList, error) {
	if !p.Odds {
		return using(c, p.fightParams, func(t *session) (list moveList, err error) {
			declared, err := prepare(t.fight, p.Declared)
			if err == nil {
				list.Moves, err = moves.Unweighed(t.fight, p.Who, p.On, declared...)
			}
			return list, err
		})
	}
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return moveList{}, err
	}
	offers, err := moves.List(c.ctx, fight, moves.Query{Who: p.Who, On: p.On, Declared: p.Declared})
	return moveList{offers}, err
}
