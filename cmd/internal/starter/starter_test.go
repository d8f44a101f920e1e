package starter_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/cmd/internal/starter"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/format"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
	"github.com/clinch-rules/clinch/rulesets"
)

// awkwardBase has no tactic and no defeat, stats without defaults, and a stat with the name that a starter would give a combatant.
const awkwardBase = `play in turns
enum Pace = slow | fast
stat speed: 12..limit
stat stamina = (speed + 1) * 2
stat ada by Pace: dice
state pace: Pace = slow
threshold limit = 10 * 2
score dash(who) = who.speed
modifier uphill on dash: times 1/3 rounded up when who.pace is slow
maneuver run {
  option bonus: 0..actor.speed = 0 by gm
  score effort = dash(actor)
  outcome done otherwise { actor.pace = fast }
}
maneuver rest { outcome done otherwise }`

const houseRule = `extends "./base.rules"
replace limit = previous + 1
replace uphill = 1/2
remove rest`

func TestStartersWorkOnAnyBase(t *testing.T) {
	bases := []string{"./base.rules", "./ours.rules", "gurps/grip-bands"}
	for _, entry := range rulesets.Catalog() {
		if entry.Kind == rulesets.System {
			bases = append(bases, entry.Name)
		}
	}
	for _, base := range bases {
		loader := interpreter.Loader{Texts: map[string]string{"base.rules": awkwardBase, "ours.rules": houseRule}}
		rules, err := loader.Load(base)
		require.NoError(t, err, base)
		house := starter.HouseRule(rules, "new.rules", base)
		loader.Texts["new.rules"], loader.Texts["new.yaml"] = house, starter.Encounter(rules, base)
		loader.Texts["used.rules"] = regexp.MustCompile(`(?m)^# (replace|modifier) `).ReplaceAllString(house, "$1 ")

		formatted, err := format.Source(&dsl.Source{Text: house})
		require.NoError(t, err, base)
		assert.Equal(t, formatted, house, base)
		rules, err = loader.Load("new.rules")
		require.NoError(t, err, base)
		report, err := ruletest.Run(t.Context(), rules, ruletest.Options{})
		require.NoError(t, err, base)
		assert.Equal(t, 1, report.Passed, base)
		_, err = loader.Load("used.rules")
		assert.NoError(t, err, "the examples for %s", base)

		encounter, err := loader.Open("new.yaml", nil)
		require.NoError(t, err, base)
		fight, err := encounter.Start(interpreter.Options{Quiet: true})
		require.NoError(t, err, base)
		require.NoError(t, fight.Finish(t.Context(), 1000, nil), base)
		assert.Equal(t, base[0] != '.', fight.Over(), base)
	}
}
