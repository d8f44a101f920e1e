package inspect_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/inspect"
)

func files() interpreter.Loader {
	return interpreter.Loader{Texts: map[string]string{
		"base.rules": `play in turns
enum Pace = slow | fast
stat speed: 12..limit
stat stamina = (speed + 1) * 2
stat ada by Pace: dice
state pace: Pace = slow
# The most.
threshold limit = 10 * 2
threshold share = 1/3
score dash(who) = who.speed
modifier uphill on dash: times share rounded up when who.pace is slow
family move { score effort = dash(actor) }
maneuver run is move {
  option bonus: 0..actor.speed = 0 by gm
  outcome done otherwise { actor.pace = fast }
}
maneuver rest { outcome done otherwise }`,
		"ours.rules": "# Ours.\nextends \"./base.rules\"\nreplace limit = previous + 1\nreplace uphill = 1/2\nremove rest",
		"part.rules": "extends \"./base.rules\"\namend maneuver run { replace effort = 1 }",
		"sheet.yaml": "speed: 13\nside: us",
		"fight.yaml": "rules: ./base.rules\ncombatants:\n  eve: {sheet: ./sheet.yaml, ada: 1d6, tactic: [run]}",
	}}
}

func load(t *testing.T, name string) *interpreter.Ruleset {
	t.Helper()
	rules, err := files().Load(name)
	require.NoError(t, err)
	return rules
}

func TestDescribeGivesWhatAFormNeeds(t *testing.T) {
	d := inspect.Describe(load(t, "ours.rules"))
	assert.Equal(t, "Ours.", d.Doc)
	assert.Equal(t, inspect.Threshold{
		Entry: inspect.Entry{Name: "limit", Doc: "The most.", Place: "ours.rules:3"},
		Type:  inspect.Type{Kind: "int"}, Formula: inspect.Formula{Text: "21", Value: int64(21)},
	}, d.Thresholds[0])
	assert.Equal(t, "1/3", d.Thresholds[1].Text)
	assert.Equal(t, "12..21", d.Stats[0].Type.String())
	assert.Nil(t, d.Stats[0].Default)
	assert.Equal(t, &inspect.Formula{Text: "(speed + 1) * 2"}, d.Stats[1].Default)
	assert.Equal(t, []string{"slow", "fast"}, d.Stats[2].By)
	assert.Equal(t, inspect.Type{Kind: "enum", Enum: "Pace", Members: []string{"slow", "fast"}}, d.State[0].Type)
	assert.Equal(t, "times 1/2 rounded up on dash when who.pace is slow", d.Modifiers[0].String())
	assert.Equal(t, []string{"move"}, d.Maneuvers[0].Families)
	assert.Len(t, d.Changes, 3)

	option, err := json.Marshal(d.Maneuvers[0].Options[0])
	require.NoError(t, err)
	assert.JSONEq(t, `{"name": "bonus", "doc": "", "place": "base.rules:14", "byGM": true, "default": {"text": "0", "value": 0},
		"type": {"kind": "int", "min": {"text": "0", "value": 0}, "max": {"text": "actor.speed"}}}`, string(option))
}

func TestLookup(t *testing.T) {
	look := func(file, name string) []inspect.Definition {
		found, err := inspect.Lookup(load(t, file), name)
		require.NoError(t, err)
		return found
	}
	influences := func(d inspect.Definition) (names []string) {
		for _, influence := range d.AffectedBy {
			names = append(names, influence.Name)
		}
		return names
	}
	limit := look("ours.rules", "LIMIT")[0]
	assert.Equal(t, "21", limit.Value)
	assert.Equal(t, []string{"speed"}, limit.UsedBy)
	assert.Equal(t, []inspect.Change{
		{Verb: "declared", Name: "limit", File: "base.rules", Place: "base.rules:8", Source: "threshold limit = 10 * 2"},
		{Verb: "replaced", Name: "limit", File: "ours.rules", Place: "ours.rules:3", Source: "replace limit = previous + 1"},
	}, limit.History)
	assert.Equal(t, []string{"share", "uphill"}, influences(look("base.rules", "run.effort")[0]))
	assert.Equal(t, []string{"share"}, influences(look("base.rules", "uphill")[0]))
	assert.Equal(t, []string{"run"}, influences(look("base.rules", "pace")[0]))
	assert.Equal(t, "enum", look("base.rules", "Pace")[0].Kind)
	assert.Len(t, look("base.rules", "done"), 2)
	assert.Len(t, look("part.rules", "run.effort")[0].History, 1)
	assert.Len(t, look("base.rules", "effort"), 1)

	for name, hint := range map[string]string{
		"limti": `did you mean "limit"?`, "hill": "in their names: uphill", "rest": "ours.rules:5:1: note: it is removed",
	} {
		_, err := inspect.Lookup(load(t, "ours.rules"), name)
		assert.ErrorContains(t, err, hint)
	}
}

func TestFiles(t *testing.T) {
	for name, sort := range map[string]inspect.Sort{
		"Gurps": inspect.RulesFile, "base.rules": inspect.RulesFile,
		"gurps/duel": inspect.EncounterFile, "gurps/dual": inspect.EncounterFile,
		"fight.yaml": inspect.EncounterFile, "sheet.yaml": inspect.SheetFile, "Ogre.GCS": inspect.SheetFile,
	} {
		assert.Equal(t, sort, inspect.SortOf(files(), name), name)
	}
	sheet, err := inspect.ReadSheet(files(), "sheet.yaml")
	require.NoError(t, err)
	assert.Equal(t, []inspect.SheetValue{{Name: "speed", Value: "13"}, {Name: "side", Value: "us"}}, sheet.Values)

	encounter, err := files().Open("fight.yaml", nil)
	require.NoError(t, err)
	scene, err := inspect.DescribeEncounter(encounter)
	require.NoError(t, err)
	eve := scene.Combatants[0]
	assert.Equal(t, []string{"us", "./sheet.yaml", "run", "28"}, []string{eve.Side, eve.Sheet, eve.Tactic, eve.Stats[1].Value.String()})

	for _, shipped := range inspect.Catalog() {
		assert.NotEmpty(t, shipped.Doc, shipped.Name)
	}
}

func TestLookupFindsWhatSetsSharedState(t *testing.T) {
	texts := map[string]string{"dark.rules": "play in turns\nshared state dark = false\neffect douse { dark = true }"}
	rules, err := interpreter.Loader{Texts: texts}.Load("dark.rules")
	require.NoError(t, err)
	found, err := inspect.Lookup(rules, "dark")
	require.NoError(t, err)
	require.Len(t, found[0].AffectedBy, 1)
	assert.Equal(t, "douse sets it", found[0].AffectedBy[0].Name+" "+found[0].AffectedBy[0].Detail)
}
