package gcs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpellingsOfATrait(t *testing.T) {
	rules := gurps(t, "stat no_blood = false\nstat immunity_poison = false\nstat night_vision = 0")
	for _, test := range [][2]string{
		{`{"name": "Double Jointed"}`, "double_jointed=yes"},
		{`{"name": "Flexibility (Double-Jointed)"}`, "double_jointed=yes"},
		{`{"name": "Injury Tolerance (No Eyes, No Blood)"}`, "no_blood=yes"},
		{`{"name": "Injury Tolerance", "modifiers": [{"name": "Kinds", "children": [{"name": "No Blood"}]}]}`, "no_blood=yes"},
		{`{"name": "Injury Tolerance", "modifiers": [{"name": "No Blood", "disabled": true}]}`, "no_blood="},
		{`{"name": "Body", "disabled": true, "children": [{"name": "No Blood"}]}`, "no_blood="},
		{`{"name": "Affliction (No Blood)"}`, "no_blood="},
		{`{"name": "Immunity (@what@)", "replacements": {"what": "Poison"}}`, "immunity_poison=yes"},
		{`{"name": "Terrain Adaptation (Slippery)", "levels": 1}`, "slippery="},
		{`{"name": "Talent (Brawling)", "levels": 2}`, "brawling="},
		{`{"name": "Slippery", "levels": "2"}, {"name": "Slippery (Wet)", "levels": 1}`, "slippery=3"},
		{`{"name": "Slippery"}, {"name": "Night Vision 4"}`, "slippery=1 night_vision=4"},
		{`{"name": "Night Vision", "levels": 2.5}`, "night_vision=2"},
		{`{"name": "Doesn’t Breathe", "modifiers": [{"name": "Oxygen Absorption"}]}`, "doesnt_breathe=yes"},
		{`{"name": "Doesn't Breathe", "modifiers": [{"name": "Oxygen Storage"}]}`, "doesnt_breathe="},
		{`{"name": "Doesn't Breathe (Gills)"}`, "doesnt_breathe="},
		{`{"name": "Doesn't Breathe", "local_notes": "Gills"}`, "doesnt_breathe="},
		{`{"name": "Doesn't Breathe", "notes": "It has no gills or lungs"}`, "doesnt_breathe=yes"},
		{`{"name": "No Blood", "container_type": "meta_trait", "children": [{"name": "Pale"}]}`, "no_blood=yes"},
		{`{"name": "Slippery", "container_type": "meta_trait", "children": [{"name": "Slippery", "levels": 2}]}`, "slippery=2"},
		{`{"name": "Pick one: No Blood or Pale", "children": [{"name": "Pale"}]}`, "no_blood="},
	} {
		values, _ := summary(fit(t, rules, edited("TRAITS", test[0])))
		assertValues(t, test[1], values, test[0])
	}
}

func TestAStatTakesASkillOrAnAttributeOfItsName(t *testing.T) {
	rules := gurps(t, "stat knife = 0\nstat survival = 0\nstat survival_desert = 0\nstat per = 0\nstat perception = 0\nstat stealth = 7")
	values, _ := summary(fit(t, rules, edited(
		`"settings": {`, `"settings": {"attributes": [{"id": "per", "name": "Per", "full_name": "Perception"}], `,
		`{"attr_id": "divider"}`, `{"attr_id": "per", "calc": {"value": 14}}`,
		`"skills": [`, `"skills": [{"name": "Survival", "specialization": "Desert", "calc": {"level": 9}},
			{"name": "Survival", "specialization": "Arctic", "calc": {"level": 12}},`)))
	assertValues(t, "knife=15 survival=12 survival_desert=9 per=14 perception=14 stealth=", values, "the sheet")
}

func TestWhatIsLeftOutIsListed(t *testing.T) {
	text := edited("TRAITS", `{"name": "Injury Tolerance (Diffuse, No Neck)"}, {"name": "Hard to Subdue", "levels": 2}, {"name": "Greed"},
		{"name": "Extra Arm"}, {"name": "Reflexes", "features": [{"type": "attribute_bonus", "attribute": "dodge"}]}`)
	fitted := fit(t, gurps(t, ""), text)
	assert.Equal(t, []string{"Diffuse", "Hard to Subdue"}, fitted.Unmodeled)
	assert.Equal(t, []string{"Hard to Subdue 2", "Greed"}, fitted.Unused)

	fitted = fit(t, gurps(t, "stat hard_to_subdue = 0\namend enum UnmodeledTrait { greed }"), text)
	assert.Equal(t, []string{"Diffuse", "Greed"}, fitted.Unmodeled)
	assert.Equal(t, []string{"Greed"}, fitted.Unused)
}

func TestDamage(t *testing.T) {
	for written, want := range map[string]string{
		"2d+1 cut": "2d6+1 1.5", "1d imp": "1d6 2", "1d+1 pi++": "1d6+1 2", "1d pi+": "1d6 1.5", "1d−2 PI-": "1d6-2 0.5", "1d3 pi": "1d3 1",
		"2 cr": "0d6+2 1", "d8 Cutting": "1d8 1.5", "3d": "3d6 1", "1d - 1 cr": "1d6-1 1",
		"2d(2) cut": "2d6 1.5 simplified", "1d-1 cr + 1d tox": "1d6-1 1 simplified", "6dx2": "12d6 1 simplified",
		"1d+1x2(0.5) imp": "2d6+2 2 simplified", "1d cut+1d burn": "1d6 1.5 simplified", "2d cr ex [1d cut]": "2d6 1 simplified",
		"": "", "Special": "", "HT-2 aff": "", "drain": "", "-1 cr": "", "9999d cr": "",
	} {
		got := ""
		if d, ok := parseDamage(written); ok {
			got = fmt.Sprint(d.dice(), " ", d.wounding, map[bool]string{true: " simplified"}[d.simplified])
		}
		assert.Equal(t, want, got, written)
	}
}

// armed writes a row with one melee attack for each "usage|reach|level|damage".
func armed(keys string, attacks ...string) string {
	var weapons []string
	for _, a := range attacks {
		part := strings.Split(a, "|")
		weapons = append(weapons, fmt.Sprintf(`{"id": "w1", "usage": %q, "reach": %q, "calc": {"level": %s, "damage": %q}}`,
			part[0], part[1], part[2], part[3]))
	}
	return fmt.Sprintf(`{%s, "weapons": [%s]}`, keys, strings.Join(weapons, ", "))
}

func TestChoiceOfWeapon(t *testing.T) {
	item := func(name string, attacks ...string) string {
		return armed(fmt.Sprintf(`"description": %q, "equipped": true`, name), attacks...) + ","
	}
	sword, shield := item("Sword", "Swung|1|12|2d cut", "Thrust|1|12|1d+2 imp"), item("Shield", "Bash|1|15|1d cr")
	knife := item("Knife", "Thrust|C, 1|13|1d-1 imp")
	rules := gurps(t, "")
	for _, test := range [][3]string{
		{shield + sword, "", "weapon=ready weapon_skill=12 weapon_damage=1d6+2 weapon_wounding=2 weapon_reach=long"},
		{sword + knife, "", "weapon_skill=13 weapon_reach=close"},
		{sword + knife, "sword", "weapon_damage=1d6+2"},
		{sword + knife, "Sword (swung)", "weapon_damage=2d6"},
		{shield, "", "weapon_skill=15"},
		{item("Whip", "Lash|Special|12|1d cr"), "", "weapon_reach=long"},
		{strings.Replace(knife, `"w1"`, `"W1"`, 1), "", "weapon="},
		{strings.Replace(knife, `"w1"`, `"w1", "type": "ranged_weapon"`, 1), "", "weapon="},
		{strings.Replace(knife, `true`, `false`, 1), "", "weapon="},
		{strings.Replace(knife, `true`, `true, "quantity": 0`, 1), "", "weapon="},
		{`{"children": [` + knife + `{}]},`, "", "weapon="},
	} {
		values, warnings := summary(fit(t, rules, edited(`"equipment": [`, `"equipment": [`+test[0]), test[1]))
		assertValues(t, test[2], values, test[0])
		assert.Empty(t, warnings)
	}
	for _, doubtful := range []string{"Swung|1|12|2d(2) cut", "Swung|1|12|Special", "Swung|1|null|2d cut"} {
		_, warnings := summary(fit(t, rules, edited(`"equipment": [`, `"equipment": [`+item("Wand", doubtful))))
		assert.Equal(t, []string{"weapon_damage"}, warnings, doubtful)
	}
}

func TestChoiceOfNaturalAttack(t *testing.T) {
	everyones := armed(`"name": "Natural Attacks"`, "Punch|C|14|1d cr", "Kick|C,1|14|1d+1 cr")
	rules := gurps(t, "")
	for _, test := range [][2]string{
		{everyones, "natural_skill= weapon="},
		{everyones + "," + armed(`"name": "Claws"`, "Kick|C,1|10|1d cut"), "natural_skill=10 natural_damage=1d6 natural_wounding=1.5"},
		{armed(`"name": "Teeth"`, "Gnaw|C|12|1d-5 cr", "Bite|C|12|1d-5 cut"), "natural_wounding=1.5"},
		{armed(`"name": "Horn", "disabled": true`, "Gore|C|12|1d imp"), "natural_skill="},
	} {
		values, _ := summary(fit(t, rules, edited("TRAITS", test[0])))
		assertValues(t, test[1], values, test[0])
	}
}
