package service

import (
	"errors"
	"sync"

	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// bestParams name the combatant whose moves are to be ranked.
type bestParams struct {
	fightParams
	moves.Query
}

func (c *call) best(p bestParams) (*moves.Advice, error) {
	if err := checkEffort(p.Effort); err != nil {
		return nil, err
	}
	fight, err := c.copyOf(p.fightParams)
	if err != nil {
		return nil, err
	}
	advice, err := moves.Best(c.ctx, fight, p.Query)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return nil, errorf(Limit, `%v: name one target as "on", or give more "effort"`, err)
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
	if errors.Is(err, moves.ErrTooManyToPick) {
		return pick, errorf(Limit, "%v", err)
	}
	return pick, err
}
