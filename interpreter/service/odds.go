package service

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/odds"
	"github.com/clinch-rules/clinch/interpreter/verify"
)

// situationParams name an encounter, or else a fight as it stands now.
type situationParams struct {
	encounterParams
	// Fight is the id of a kept fight, in place of an encounter.
	Fight string `json:"fight,omitempty"`
	// State is a saved fight, in place of an encounter.
	State object `json:"state,omitempty"`
	coached
}

// situation returns a private copy of a fight, and then detaches the call.
func (c *call) situation(p situationParams) (start odds.Start, warned warned, err error) {
	switch {
	case p.Fight == "" && !isGiven(p.State):
		var e *interpreter.Encounter
		if e, err = c.encounter(p.encounterParams); err == nil {
			start, warned = odds.FromEncounter(e), warningsOf(e)
		}
	case len(p.Encounter)+len(p.Sheets)+len(p.Edits)+len(p.Rules)+len(p.Set) > 0:
		err = badParams(`a fight has its own rules and combatants: give only "fight" or "state"`)
	default:
		err = c.withFight(fightParams{p.Fight, p.State, p.sent, p.coached}, func(held fightCall) { start = odds.FromFight(held.Fight) })
	}
	if err != nil {
		return start, warned, err
	}
	return start, warned, c.detach()
}

// warned is the part of a reply that says what the figures leave out.
type warned struct {
	// Warnings are doubts about character sheets, and their traits that the rules do not model.
	Warnings []editor.Diagnostic `json:"warnings,omitempty"`
}

func warningsOf(e *interpreter.Encounter) warned { return warned{editor.Describe(e.Warnings())} }

func checkEffort(effort float64) error {
	if effort < 0 || effort > limits.RequestEffort {
		return errorf(Limit, `"effort" must be from 0 to the limit of %d`, limits.RequestEffort)
	}
	return nil
}

func checkQuery(q odds.Query) error {
	if q.Sample < 0 || q.Sample > limits.RequestSample {
		return errorf(Limit, `"sample" must be from 0 to the limit of %d`, limits.RequestSample)
	}
	return checkEffort(q.Effort)
}

// oddsParams ask for odds. An "effort" of 0.02 gives an estimate at once.
type oddsParams struct {
	situationParams
	odds.Query
}

// An oddsReply is the odds, with any warnings about the encounter.
type oddsReply struct {
	*odds.Result
	warned
}

func (c *call) odds(p oddsParams) (*oddsReply, error) {
	if err := checkQuery(p.Query); err != nil {
		return nil, err
	}
	start, warned, err := c.situation(p.situationParams)
	if err != nil {
		return nil, err
	}
	result, err := odds.Of(c.ctx, start, c.reporting(p.Query))
	return &oddsReply{result, warned}, err
}

// partParams ask for one part of the odds of an encounter's whole fight.
type partParams struct {
	encounterParams
	Part odds.Part `json:"part"`
}

// A partReply has exact odds, which the first part may give, or else counts for "pool".
type partReply struct {
	Exact  *oddsReply   `json:"exact,omitempty"`
	Counts *odds.Counts `json:"counts,omitempty"`
}

func (c *call) part(p partParams) (reply partReply, err error) {
	start, warned, err := c.situation(situationParams{encounterParams: p.encounterParams})
	if err != nil {
		return reply, err
	}
	exact, counts, err := odds.OfPart(c.ctx, start, p.Part)
	if exact != nil {
		return partReply{Exact: &oddsReply{exact, warned}}, err
	}
	return partReply{Counts: counts}, err
}

// poolParams hold the counts of different parts of one encounter's odds.
type poolParams struct {
	encounterParams
	Counts []odds.Counts `json:"counts"`
}

func pool(e *interpreter.Encounter, p poolParams) (*oddsReply, error) {
	result, err := odds.Pool(odds.FromEncounter(e), p.Counts)
	return &oddsReply{result, warningsOf(e)}, err
}

// compareParams ask for the same odds without some house rules and with each.
type compareParams struct {
	encounterParams
	odds.Query
	// House rules are each stacked alone on the encounter's rules.
	House texts `json:"house,omitempty"`
}

// variants opens the encounter under each house rule, and then detaches the call.
func (c *call) variants(p compareParams) (*interpreter.Encounter, []odds.Variant, error) {
	if len(p.House) > limits.KeptRulesets {
		return nil, nil, errorf(Limit, "there are too many house rules to compare: the limit is %d", limits.KeptRulesets)
	}
	each, err := c.encounters(p.encounterParams, p.House)
	if err = cmp.Or(err, checkQuery(p.Query)); err != nil {
		return nil, nil, err
	}
	return each[0], odds.Variants(p.House, each), c.detach()
}

// A compareReply is a comparison, with any warnings about the encounter.
type compareReply struct {
	*odds.Comparison
	warned
}

func (c *call) compare(p compareParams) (*compareReply, error) {
	if len(p.House) == 0 {
		return nil, badParams(`give "house": the house rules to compare, by shipped names or paths`)
	}
	e, variants, err := c.variants(p)
	if err != nil {
		return nil, err
	}
	comparison, err := odds.Compare(c.ctx, e, variants, c.reporting(p.Query))
	return &compareReply{comparison, warningsOf(e)}, err
}

// played is an encounter with what "odds" gave for its whole fight, with "maneuvers".
type played struct {
	encounterParams
	Result oddsReply `json:"result"`
}

// unusedParams hold one fight without a house rule and with it.
type unusedParams struct {
	Before played `json:"before"`
	After  played `json:"after"`
}

// unusedList is what a house rule adds or changes that had no part in the odds.
type unusedList struct {
	Unused []odds.Unused `json:"unused"`
}

func (c *call) unused(p unusedParams) (list unusedList, err error) {
	if p.Before.Result.Result == nil || p.After.Result.Result == nil {
		return list, badParams(`give "before" and "after", each with the "result" of "odds"`)
	}
	before, beforeErr := c.encounter(p.Before.encounterParams)
	after, afterErr := c.encounter(p.After.encounterParams)
	if err = cmp.Or(beforeErr, afterErr); err != nil {
		return list, err
	}
	list.Unused, err = odds.UnusedBetween(before, after, p.Before.Result.Result, p.After.Result.Result)
	return list, err
}

// varyParams ask for odds over the values of one or two thresholds or stats.
type varyParams struct {
	compareParams
	// Vary holds each axis, as in "ada.speed=8..20", "size_bonus=0..6 by 2" or "blow=1d4,1d6".
	Vary texts `json:"vary"`
}

// An oddsSweep is a sweep, with any warnings about the encounter.
type oddsSweep struct {
	*odds.Sweep
	warned
}

func (c *call) vary(p varyParams) (*oddsSweep, error) {
	if len(p.Vary) < 1 || len(p.Vary) > 2 {
		return nil, badParams(`"vary" takes one or two axes, such as "ada.speed=8..20"`)
	}
	axes, err := odds.ParseAxes(p.Vary...)
	if err != nil {
		return nil, badParams("%v", err)
	}
	e, variants, err := c.variants(p.compareParams)
	if err != nil {
		return nil, err
	}
	sweep, err := odds.Vary(c.ctx, e, variants, axes, c.reporting(p.Query))
	return &oddsSweep{sweep, warningsOf(e)}, err
}

// verifyParams ask for a search of an encounter.
type verifyParams struct {
	encounterParams
	verify.Options
}

func (c *call) verify(p verifyParams) (*verify.Report, error) {
	e, err := c.encounter(p.encounterParams)
	if err = cmp.Or(err, checkEffort(p.Effort)); err == nil {
		err = c.detach()
	}
	if err != nil {
		return nil, err
	}
	return verify.Run(c.ctx, e, p.Options)
}
