package odds_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

func compared(t *testing.T, q odds.Query, houseRule string) *odds.Comparison {
	loader := interpreter.Loader{Disk: true, Texts: map[string]string{
		"ours.rules": houseRule, "fight.yaml": "combatants: {ada: {sides: 4}, bob: {sides: 4}}",
	}}
	house := []string{"ours.rules"}
	each, err := loader.OpenEach("fight.yaml", []string{games}, house)
	require.NoError(t, err)
	q.TacticsOnly = true
	c, err := odds.Compare(t.Context(), each[0], odds.Variants(house, each), q)
	require.NoError(t, err)
	return c
}

func TestCompareOrdersChangesAndNamesTheirCause(t *testing.T) {
	c := compared(t, odds.Query{}, "replace needed = 2")
	assert.Equal(t, odds.Differs, c.After[0].Verdict)
	assert.Equal(t, []odds.Change{{Verb: "replaced", Name: "needed", Place: "ours.rules:1"}}, c.After[0].Changes)
	hit := slices.IndexFunc(c.Rows, func(r odds.Row) bool { return r.Kind == odds.OutcomeKind })
	assert.Equal(t, odds.Figure{Kind: odds.OutcomeKind, Of: "shoot", Name: "missed"}, c.Rows[hit].Figure)
	assert.InDelta(t, -0.25, *c.Rows[hit].After[0].Change, 1e-12)
	assert.Equal(t, []odds.Player{{Who: "ada", Tactic: "shooter"}, {Who: "bob", Tactic: "shooter"}}, c.Before.Players)
	wins := c.Rows[slices.IndexFunc(c.Rows, func(r odds.Row) bool { return r.Kind == odds.WinsKind })]
	assert.InDelta(t, 2./3-4./7, *wins.After[0].Change, 1e-12)
}

func TestCompareSaysWhyNothingShows(t *testing.T) {
	const untried = "maneuver wave { outcome waved otherwise }\nrule sore on tug { actor.tired = true }"
	c := compared(t, odds.Query{}, untried)
	assert.Equal(t, odds.NotUsed, c.After[0].Verdict)
	assert.Equal(t, []string{"tug", "wave"}, c.After[0].Untried)
	assert.Equal(t, odds.NotUsed, compared(t, odds.Query{Sample: 1000}, untried).After[0].Verdict)
	const idle = "rule hum on round_start when roll 1d2 by who == 1 { say \"hum\" }"
	assert.Equal(t, odds.Noise, compared(t, odds.Query{Sample: 1000}, idle).After[0].Verdict)
	assert.Equal(t, odds.Differs, compared(t, odds.Query{Sample: 1000}, "replace needed = 2").After[0].Verdict)
}

func TestCompareGoesOnWhereOneSideCannotPlayTheScript(t *testing.T) {
	c := compared(t, odds.Query{Do: []string{"ada shoot bob"}}, `forbid peace on shoot when true because "no shooting"`)
	assert.Nil(t, c.After[0].Result)
	assert.Contains(t, c.After[0].Error, "no shooting")

	c = compared(t, odds.Query{Do: []string{"ada wave"}}, "maneuver wave { outcome waved otherwise }")
	assert.Equal(t, []string{"ada wave"}, c.Before.Replaced)
	assert.Equal(t, 0.25, c.Before.Wins["ada"], "she shoots instead, and only she")
	assert.Equal(t, 0.75, c.Before.Stopped)
	assert.Equal(t, 1.0, c.After[0].Result.Actions[0].Outcomes[0].P)
}

func TestCompareFindsWhatWentUnused(t *testing.T) {
	const (
		option = "amend maneuver shoot { option aimed = false }\nrule dazzle on shoot when aimed { target.tired = true }\n"
		stat   = "stat keen = 0\nrule dazzle on shoot when actor.keen > 0 { target.tired = true }\n"
		choice = "choice duck(who): bool = false\nrule dazzle on shoot when duck(target) { target.tired = true }\n"
	)
	dazzle := odds.Unused{Kind: odds.UnusedRule, Name: "dazzle"}
	for house, want := range map[string][]odds.Unused{
		option: {{Kind: odds.UnusedOption, Name: "aimed", Maneuver: "shoot"}, dazzle},
		stat:   {dazzle, {Kind: odds.UnusedStat, Name: "keen"}},
		choice: {{Kind: odds.UnusedChoice, Name: "duck"}, dazzle},
		option + "replace tactic shooter { shoot foe aimed=true }":            {},
		choice + "replace tactic shooter {\nshoot foe\nchoose duck = true\n}": {},
		"tactic coward { rest }": {{Kind: odds.UnusedTactic, Name: "coward"}},
		"state hot = false\nrule heat on shoot { actor.hot = true }\nrule dazzle on turn_end when who.hot { who.tired = true }": {},
		"rule dazzle on shoot when actor.sides == 6 { target.tired = true }":                                                    {dazzle},
		"replace needed = 2": {},
	} {
		assert.Equal(t, want, compared(t, odds.Query{}, house).After[0].Unused, house)
	}
}

func TestColumnsAreCutOffAlike(t *testing.T) {
	// Before, half of the fights never end, which exact odds can see. The count makes that too large to solve.
	loader := interpreter.Loader{Disk: true, Texts: map[string]string{
		"fight.yaml":  "combatants: {ada: {tactic: gambler}, bob: {tactic: idler}}",
		"tally.rules": "state turns = 0\nrule tally on turn_start { who.turns += 1 }",
	}}
	house := []string{"tally.rules"}
	each, err := loader.OpenEach("fight.yaml", []string{games}, house)
	require.NoError(t, err)
	c, err := odds.Compare(t.Context(), each[0], odds.Variants(house, each), odds.Query{Effort: 0.05, TacticsOnly: true})
	require.NoError(t, err)
	before, after := c.Before, c.After[0].Result
	assert.Equal(t, odds.Matched, before.Sample.Reason)
	assert.Zero(t, before.Endless+after.Endless)
	assert.NotZero(t, after.Unfinished)
	assert.Equal(t, before.Unfinished, after.Unfinished)
	assert.Equal(t, before.Sample.GivenUp, after.Sample.GivenUp)
	assert.NotEqual(t, odds.Differs, c.After[0].Verdict)
}

func TestVary(t *testing.T) {
	axes, err := odds.ParseAxes("ada.sides=2..6:2", "needed=1,2")
	require.NoError(t, err)
	sweep, err := odds.Vary(t.Context(), staged(t, games, "ada: {}, bob: {sides: 8}"), nil, axes, odds.Query{})
	require.NoError(t, err)
	assert.Equal(t, odds.Figure{Kind: odds.WinsKind, Of: "ada"}, sweep.Figures[0])
	for i, point := range sweep.Series[0].Points {
		needed := float64(1 + i%2)
		ada, bob := needed/float64(2+i/2*2), needed/8
		assert.InDelta(t, ada/(1-(1-ada)*(1-bob)), point.Readings[0].Value, 1e-12)
	}
	assert.Equal(t, []string{"6", "1"}, sweep.Series[0].Closest(0.5).At)
}

func TestParseAxes(t *testing.T) {
	for text, want := range map[string][]string{
		"x=-1..1": {"-1", "0", "1"}, "x = 3 .. 1": {"3", "2", "1"}, "x=010..020 by 5": {"10", "15", "20"},
		"x=0..0.3:0.1": {"0", "0.1", "0.2", "0.3"},
		"x=0..1:1/3":   {"0", "1/3", "2/3", "1"}, "x=1d4, 1d6": {"1d4", "1d6"}, "x=1,4…5": {"1", "4", "5"},
	} {
		axes, err := odds.ParseAxes(text)
		require.NoError(t, err, text)
		assert.Equal(t, []odds.Axis{{Name: "x", Values: want}}, axes, text)
	}
	for text, want := range map[string]string{
		"x": "needs a name and values", "=1": "needs a name", "x=1..": "not a range", "x=1..5:0": "not a range",
		"x=1..1e999999999": "not a range", "x=0..99999999": "the limit",
	} {
		_, err := odds.ParseAxes(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAChangeFromACertainLookingFigureAllowsForItsWholeInterval(t *testing.T) {
	before := &odds.Reading{Value: 1, Interval: &odds.Interval{0.8, 1}}
	d := odds.Between(before, &odds.Reading{Value: 0.85})
	assert.InDelta(t, 0.2, d.Margin, 1e-12)
	assert.Equal(t, odds.Noise, d.Verdict)
}
