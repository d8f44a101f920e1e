package service

import (
	"cmp"
	"errors"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// BestParams name the combatant whose moves are to be ranked.
type BestParams struct {
	FightParams
	moves.Query
}

func (c *call) best(p BestParams) (*moves.Advice, error) {
	fight, err := using(c, p.FightParams, func(t *table) (*interpreter.Fight, error) { return t.fight.Clone(), nil })
	if err = cmp.Or(err, checkEffort(p.Effort)); err == nil {
		err = c.aside()
	}
	if err != nil {
		return nil, err
	}
	advice, err := moves.Best(c.ctx, fight, p.Query)
	if errors.Is(err, odds.ErrTooManyToRank) {
		return nil, errorf(Limit, `%v: name one target as "on", or give more "effort"`, err)
	}
	return advice, err
}
