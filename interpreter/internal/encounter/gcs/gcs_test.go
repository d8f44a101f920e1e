package gcs

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

const attributes = `"attributes": [
  {"attr_id": "st", "adj": 2, "calc": {"value": 12}}, {"attr_id": "dx", "calc": {"value": 11}}, {"attr_id": "ht", "calc": {"value": 12}},
  {"attr_id": "divider"}, {"attr_id": "will", "calc": {"value": 9}}, {"attr_id": "basic_speed", "calc": {"value": 5.75}},
  {"attr_id": "hp", "calc": {"value": 12, "current": 12}}, {"attr_id": "fp", "calc": {"value": 10, "current": 10}}]`

const locations = `{"locations": [
  {"id": "torso", "calc": {"dr": {"all": 5, "crushing": -2, "burning": 4}}}, {"id": "skull", "calc": {"dr": {"all": 7}}},
  {"id": "arm", "calc": {"dr": {"all": 2}}}, {"id": "arm", "calc": {"dr": {"all": 1}}},
  {"id": "top", "sub_table": {"locations": [{"id": "face", "calc": {"dr": 4}}]}}]}`

const current = `{"version": 5, "id": "A1", "profile": {"title": "Ferryman", "SM": 1, "weight": "1,100 lb"},
"settings": {"body_type": ` + locations + `}, ` + attributes + `,
"traits": [TRAITS],
"skills": [{"name": "Knife", "defaults": [{"name": "Judo"}], "calc": {"level": 15}},
  {"name": "Sport", "children": [{"name": "Sumo Wrestling", "calc": {"level": 13}}, {"name": "Wrestling", "calc": {"level": -1}}]}],
"equipment": [{"calc": {"extended_weight": "10 kg"}, "children": [{"calc": {"extended_weight": "9 kg"}}]},
  {"calc": {"extended_weight": "8 oz"}}],
"other_equipment": [{"calc": {"extended_weight": "99 lb"}}],
"calc": {"dodge": [9, 8, 7, 6, 5], "dodge_bonus": 1}}`

const early = `{"type": "character", "version": 2, "profile": {"name": "Eel"},
"settings": {"hit_locations": ` + locations + `}, ` + attributes + `,
"advantages": [{"name": "Extra Arms", "levels": "2"}, {"features": [{"type": "attribute_bonus", "attribute": "dodge", "amount": 2},
  {"type": "attribute_bonus", "attribute": "parry", "amount": 1}]}]}`

func edited(pairs ...string) string {
	return strings.NewReplacer(append(pairs, "TRAITS", "")...).Replace(current)
}

// gurps gives the shipped rules with some lines of a house rule on top.
func gurps(t testing.TB, house string) *program.Program {
	t.Helper()
	files := link.Memory(map[string]string{"house.rules": "extends \"gurps\"\n" + house})
	linked, problems := link.Link(files, []link.Ref{{Name: "house.rules"}}, link.Options{})
	require.NoError(t, problems.Err())
	rules, problems := check.Check(linked)
	require.NoError(t, problems.Err())
	return rules.Program
}

func fit(t *testing.T, rules *program.Program, text string, wields ...string) *Fit {
	t.Helper()
	sheet, fault := Read(text)
	require.Nil(t, fault)
	fitted, err := sheet.Fit(rules, wields, func(string) bool { return false })
	require.NoError(t, err)
	fitted.Values = append(fitted.Values, Value{Name: "name", Text: sheet.Name})
	return fitted
}

// summary gives the values by name, and what the warnings are about.
func summary(fitted *Fit) (values map[string]string, warnings []string) {
	values = map[string]string{}
	for _, v := range fitted.Values {
		values[strings.TrimSpace(v.Name+" "+v.Member)] = v.Text
	}
	for _, warning := range fitted.Warnings {
		warnings = append(warnings, warning.About)
	}
	return values, warnings
}

func read(t *testing.T, text string) (values map[string]string, warnings []string) {
	t.Helper()
	return summary(fit(t, gurps(t, ""), text))
}

// assertValues checks such as "arms=2 no_neck=", where nothing after the sign means that the value is absent.
func assertValues(t *testing.T, want string, values map[string]string, context string) {
	t.Helper()
	for setting := range strings.FieldsSeq(want) {
		name, value, _ := strings.Cut(setting, "=")
		assert.Equal(t, value, values[name], "%s of %s", name, context)
	}
}

func TestCurrentVersion(t *testing.T) {
	values, warnings := read(t, edited())
	assert.Empty(t, warnings)
	assert.Equal(t, map[string]string{
		"name": "Ferryman", "ST": "12", "DX": "11", "HT": "12", "Will": "9", "HP": "12", "FP": "10", "Speed": "5.75",
		"injury": "0", "fatigue": "0",
		"dodge": "9", "judo": "0", "wrestling": "0", "sumo": "13", "SM": "1", "arms": "2", "weight": "1100", "load": "20.5",
		"DR torso": "3", "DR neck": "3", "DR head": "4", "DR arm": "1", "DR leg": "3", "no_neck": "yes", "no_legs": "yes",
		"lifting_ST": "0", "striking_ST": "0", "parry_bonus": "0",
	}, values)
}

func TestEarlyVersion(t *testing.T) {
	values, warnings := read(t, early)
	assertValues(t, "name=Eel arms=4 dodge=10 parry_bonus=1 weight=216", values, "the sheet")
	assert.Equal(t, "3", values["DR torso"])
	assert.Equal(t, []string{"dodge"}, warnings)
}

func TestTraits(t *testing.T) {
	const size = `"features": [{"type": "attribute_bonus", "attribute": "sm", "amount": 1, "per_level": true}]`
	for traits, want := range map[string]string{
		`{"name": "Body", "children": [{"name": "Extra Arm", "levels": 3}, {"name": "Extra Arm (Long)"}]}`: "arms=6",
		`{"disabled": true, "children": [{"name": "Extra Arm", "levels": 3}]}, {"name": "Extra Armor"}`:    "arms=2",
		`{"name": "Extra Arm", "can_level": true}`:                                                         "arms=2",
		`{"name": "One Arm"}`:         "arms=1",
		`{"name": "No Manipulators"}`: "arms=0",
		`{"name": "No Manipulators"}, {"name": "Constriction Attack"}`:                                "arms=2",
		`{"name": "No Fine Manipulators"}`:                                                            "arms=2",
		`{"levels": 2, "calc": {"current_level": 3}, ` + size + `}`:                                   "SM=4",
		`{"modifiers": [{"levels": 2, ` + size + `}, {"disabled": true, "levels": 5, ` + size + `}]}`: "SM=3",
	} {
		values, _ := read(t, edited("TRAITS", traits))
		assertValues(t, want, values, traits)
	}
}

func TestSizeBonuses(t *testing.T) {
	const size = `"features": [{"type": "attribute_bonus", "attribute": "sm", "amount": 1, "per_level": true SWITCH}]`
	for _, test := range [][3]string{
		{`{"levels": 3, "modifiers": [{"use_level_from_trait": true, SIZE}]}`, ``, "SM=4"},
		{`{"levels": 3, SIZE, "children": [{}]}`, ``, "SM=1"},
		{`{"levels": 3, SWITCHABLE}`, ``, "SM=1"},
		{`{"switched_on": true, "modifiers": [{"levels": 3, SWITCHABLE}]}`, ``, "SM=4"},
		{``, `{"equipped": true, "level": 2, SIZE},`, "SM=3"},
		{``, `{"children": [{"equipped": true, "level": 2, SIZE}]},`, "SM=1"},
	} {
		text := edited("TRAITS", test[0], `"equipment": [`, `"equipment": [`+test[1])
		values, _ := read(t, strings.NewReplacer(
			"SIZE", strings.Replace(size, "SWITCH", "", 1), "SWITCHABLE", strings.Replace(size, "SWITCH", `, "switchable": true`, 1)).Replace(text))
		assertValues(t, test[2], values, test[0]+test[1])
	}
}

func TestBodyParts(t *testing.T) {
	values, _ := read(t, edited(`"skull"`, `"neck"`, `"top"`, `"Hind Legs"`))
	assertValues(t, "no_neck= no_legs=", values, "a whole body")

	values, warnings := read(t, edited(locations, "{}"))
	assertValues(t, "no_neck= no_legs=", values, "a sheet with no body")
	assert.Equal(t, []string{"DR"}, warnings)
}

func TestOddValuesAreLeftOutWithAWarning(t *testing.T) {
	for _, test := range [][4]string{
		{"TRAITS", `{"name": 3}, {"name": "Slippery", "levels": 2}`, "slippery=2", ""},
		{"TRAITS", `{"name": "Slippery", "levels": 500}`, "slippery=100", "slippery"},
		{`"SM": 1`, `"SM": -40`, "SM=-30", "SM"},
		{"5.75", "1e999999999", "Speed=", "Speed"},
		{"8 oz", "8 stone", "load=20", "load"},
		{"1,100 lb", "999999999999999999 lb", "weight=216", "weight"},
	} {
		values, warnings := read(t, edited(test[0], test[1]))
		assertValues(t, test[2], values, test[1])
		assert.Equal(t, []string{test[3]}, warnings, test[1])
	}
}

func TestHurtAndTired(t *testing.T) {
	values, warnings := read(t, edited(`"current": 12`, `"current": 11`))
	assert.Subset(t, values, map[string]string{"injury": "1", "dodge": "9"})
	assert.Empty(t, warnings)

	values, warnings = read(t, edited(`"current": 12`, `"current": 2`, `"current": 10`, `"current": -3`, "[9, 8, 7, 6, 5]", "[3, 2, 1, 1, 1]"))
	assert.Subset(t, values, map[string]string{"injury": "10", "fatigue": "10", "dodge": "9"})
	assert.Equal(t, []string{"fatigue", "dodge"}, warnings)

	values, warnings = read(t, edited(`"value": 10, "current": 10`, `"value": 0, "current": 0`, "[9, 8, 7, 6, 5]", "[5, 4, 3, 2, 1]"))
	assert.Subset(t, values, map[string]string{"FP": "0", "dodge": "9"})
	assert.Empty(t, warnings)
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`<?xml version="1.0"?><character/>`:     "XML",
		`{"version": 1, "ST": 10, "skills": 3}`: "version 1;",
		edited(`"version": 5`, `"version": 6`):  "version 6;",
		`{"version": 5, "traits": []}`:          "not a GCS character",
		`[1]`:                                   "the start is not what GCS writes",
		``:                                      "not JSON",
		edited(`"calc": {"value"`, `"old": {"was"`):                     "no worked-out values",
		edited("TRAITS", strings.Repeat("0,", limits.SheetEntries)+"0"): "too many entries",
	} {
		if _, fault := Read(text); assert.NotNil(t, fault, want) {
			assert.Contains(t, fault.Message, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(edited("TRAITS", `{"name": "Extra Arm", "levels": 1, "modifiers": [{"children": [{}]}]}`))
	f.Add(early)
	f.Add(edited("TRAITS", `{"name": "Teeth (Sharp)", "weapons": [{"id": "w", "calc": {"level": 9, "damage": "2d-1x2(5) pi+ + 1d"}}]}`))
	rules := gurps(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		sheet, fault := Read(text)
		if fault != nil {
			assert.LessOrEqual(t, fault.Offset, len(text))
			return
		}
		fitted, err := sheet.Fit(rules, nil, func(string) bool { return false })
		require.NoError(t, err)
		for _, v := range fitted.Values {
			assert.Regexp(t, `^(-?[\d.]+|\d+d\d+([+-]\d+)?|yes|close|long|ready)$`, v.Text, v.Name)
		}
	})
}

func TestTypedTextIsReadAsMeant(t *testing.T) {
	clean, _ := read(t, edited("TRAITS", `{"name": "One Arm"}`))
	typed, _ := read(t, edited("TRAITS", "{\"name\": \"ONE\u00a0ARM\"}", "Sumo Wrestling", "sumo\u00a0wrestling ", `"torso"`, `"Torso"`))
	assert.Equal(t, clean, typed)

	for _, weight := range []string{"85,5 kg", "0,500 kg", "1.100,5 lb", "1234,567 lb"} {
		values, warnings := read(t, edited("1,100 lb", weight))
		assert.Equal(t, "216", values["weight"], weight)
		assert.Equal(t, []string{"weight"}, warnings, weight)
	}
}

func TestBonusesAreRead(t *testing.T) {
	values, warnings := read(t, edited(`"dodge_bonus"`, `"lifting_st_bonus": 3, "striking_st_bonus": -2, "parry_bonus": 4, "dodge_bonus"`))
	assertValues(t, "lifting_ST=3 striking_ST=-2 parry_bonus=4", values, "the sheet")
	assert.Empty(t, warnings)
}
