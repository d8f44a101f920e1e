package service

import (
	"errors"

	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// BestParams name the combatant whose moves are to be ranked.
type BestParams struct {
	FightParams
	moves.Query
}

func (c *call) best(p BestParams) (*moves.Advice, error) {
	if err := checkEffort(p.Effort); err != nil {
		return nil, err
	}
	fight, err := c.copyOf(p.FightParams)
	if err != nil {
		return nil, err
	}
	advice, err := moves.Best(c.ctx, fight, p.Query)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return nil, errorf(Limit, `%v: name one target as "on", or give more "effort"`, err)
	}
	return advice, err
}
