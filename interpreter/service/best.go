package service

import (
	"errors"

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
