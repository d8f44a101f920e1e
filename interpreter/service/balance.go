package service

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/balance"
)

// balanceParams ask what best play shows about an encounter.
type balanceParams struct {
	encounterParams
	balance.Options
	// House rules are stacked together, and weighed against the encounter without them.
	House texts `json:"house,omitempty"`
}

// A balanceReply is a report, with any warnings about the encounter.
type balanceReply struct {
	*balance.Report
	warned
}

func (c *call) balance(p balanceParams) (*balanceReply, error) {
	stacked := p.encounterParams
	stacked.Rules = slices.Concat(p.Rules, p.House)
	e, err := c.encounter(stacked)
	if err = cmp.Or(err, checkEffort(p.Effort)); err != nil {
		return nil, err
	}
	var before *interpreter.Encounter
	if len(p.House) == 0 {
		err = c.detach()
	} else {
		before, _, err = c.variants(compareParams{encounterParams: p.encounterParams, House: p.House})
	}
	if err != nil {
		return nil, err
	}
	p.Progress = c.progress("weighing")
	report, err := balance.Of(c.ctx, e, before, p.Options)
	return &balanceReply{report, warningsOf(e)}, err
}
