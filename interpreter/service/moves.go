package service

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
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

func (c *call) moves(p movesParams) (list moveList, err error) {
	if !p.Odds {
		failure := c.withFight(p.fightParams, func(held fightCall) {
			var declared []*interpreter.Action
			if declared, err = prepare(held.Fight, p.Declared); err == nil {
				list.Moves, err = moves.Unweighed(held.Fight, p.Who, p.On, declared...)
			}
		})
		return list, cmp.Or(failure, err)
	}
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return moveList{}, err
	}
	offers, err := moves.List(c.ctx, fight, moves.Query{Who: p.Who, On: p.On, Declared: p.Declared})
	return moveList{offers}, err
}

// bestParams name the combatant whose moves are to be ranked.
type bestParams struct {
	fightParams
	moves.Query
}

func (c *call) best(p bestParams) (*moves.Advice, error) { return c.rank(p, moves.Best) }

func (c *call) advise(p bestParams) (*moves.Advice, error) { return c.rank(p, moves.Advise) }

func (c *call) rank(p bestParams, by func(context.Context, *interpreter.Fight, moves.Query) (*moves.Advice, error)) (*moves.Advice, error) {
	if err := checkEffort(p.Effort); err != nil {
		return nil, err
	}
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return nil, err
	}
	advice, err := by(c.ctx, fight, p.Query)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return nil, errorf(Limit, `%v: ask for "best", and name one target as "on" or give more "effort"`, err)
	}
	return advice, err
}

// pickParams name a combatant, and what he wants.
type pickParams struct {
	fightParams
	Who string `json:"who"`
	// Goal is a number or a condition, in which "actor" is who. The move after which it is highest on average is picked.
	Goal string `json:"goal"`
}

// pickers keeps them warm between requests, and lets the idle ones be collected.
var pickers = sync.Pool{New: func() any { return new(moves.Picker) }}

func (c *call) pick(p pickParams) (moves.Pick, error) {
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return moves.Pick{}, err
	}
	picker := pickers.Get().(*moves.Picker)
	pick, err := picker.Pick(c.ctx, fight, p.Who, p.Goal)
	pickers.Put(picker)
	return pick, err
}
