package handout_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/handout"
	"github.com/clinch-rules/clinch/rulesets"
)

const base = `# Credit where it is due.
ruleset "Tag"
play in turns
enum Pace = slow | fast
stat speed: 0..20 = 5
state tired = false
state points: 0..9 = 0
relation chase(hunter chases prey)
# An arm is two feet long.
threshold reach = 2
# A dash is plain speed.
score dash(who) = who.speed
# Hills are slow.
modifier uphill on dash: -reach when who.tired
# Anything done at a run.
family run(target) {
  # You are fresh.
  requires fit: not actor.tired else "no"
  score effort = dash(actor)
}
# Points go to your head.
modifier proud on run.effort: reach * actor.points
# Run after somebody.
maneuver follow(target) is run {
  outcome close when roll 1d2 by actor == 1 { start chase(actor, target) }
  outcome lost otherwise
}
# Touch somebody.
maneuver tag(target) is run {
  requires near: actor chases target else "no"
  # A good roll scores.
  outcome touched when roll 1d4 by actor + effort > reach * 4 { actor.points += 1 }
  outcome missed otherwise
}
forbid spent on follow when actor.points > 5 because "no"
`

// load stacks house rules on the base, each extending the one before.
func load(t *testing.T, houseRules ...string) *interpreter.Ruleset {
	t.Helper()
	name, texts := "a.rules", map[string]string{"a.rules": base}
	for _, house := range houseRules {
		texts["a"+name] = "extends \"./" + name + "\"\n" + house
		name = "a" + name
	}
	rules, err := interpreter.Loader{Texts: texts}.Load(name)
	require.NoError(t, err)
	return rules
}

// plain is a handout without its emphasis and escapes.
func plain(t *testing.T, rules *interpreter.Ruleset, options handout.Options) string {
	t.Helper()
	text, err := handout.Markdown(rules, options)
	require.NoError(t, err)
	return strings.NewReplacer("*", "", `\`, "").Replace(text)
}

func TestARuleIsToldByItsCommentOrItsLine(t *testing.T) {
	text := plain(t, load(t), handout.Options{})
	for _, want := range []string{
		"### Any run\n\nAnything done at a run. (follow, tag)\n\nOnly if\n\n- You are fresh.\n",
		"- Proud. varies: Points go to your head. `2 × actor.points`\n",
		"### Tag\n\nTouch somebody. (see Any run)\n\nOnly if\n\n- `requires near: actor chases target else \"no\"`\n",
		"- Touched. A good roll scores. (reach 2)\n- Missed.\n",
		"- Uphill. −2: Hills are slow.\n",
		"(bars follow)",
	} {
		assert.Equal(t, 1, strings.Count(text, want), want)
	}
	assert.Contains(t, plain(t, load(t, "replace reach = 3"), handout.Options{}), "- Uphill. −3: Hills are slow.\n")
}

func TestTablesShowTheirBands(t *testing.T) {
	text := plain(t, load(t, `table luck(share: fraction): int {
  ..<0.5: -1
  0.5..1: 0
  1..: reach
}
table stride(pace: Pace): int { slow, fast: 1 }
stat pace: Pace = slow
# Long legs help.
modifier striding on dash: stride(who.pace)`), handout.Options{OnlyChanges: true})
	assert.Contains(t, text, "Luck. under 0.5: −1 · 0.5 to 1: 0 · over 1: 2\n")
	assert.Contains(t, text, "Long legs help. slow, fast: 1\n")
}

func TestAModifierIsListedUnderTheScoresThatItChanges(t *testing.T) {
	text := plain(t, load(t, `score leap(who) = 1
score hop(who) = 1
# Mud clings.
modifier muddy on leap, hop: -1
# Springs help.
modifier sprung on leap: +2`), handout.Options{OnlyChanges: true})
	assert.Contains(t, text, "- ★ Sprung. +2: Springs help.\n\nTo leap and hop\n\n- ★ Muddy. −1: Mud clings.\n")
	assert.Contains(t, text, "(see Leap for modifiers)")
}

func TestAReplacedRuleDoesNotKeepItsComment(t *testing.T) {
	for _, c := range []struct{ house, comment, instead string }{
		{"replace reach = 3", "An arm is two feet long.", "| Reach | 2 | 3 |"},
		{"replace uphill = +1", "Hills are slow.", "★ Uphill. +1: `replace uphill = +1`"},
		{"remove uphill", "Hills are slow.", "Gone\n\n- Uphill."},
		{"replace score dash(who) = previous + 1", "A dash is plain speed.", "`score dash(who) = who.speed` `"},
		{"amend maneuver tag { remove touched }", "A good roll scores.", "- Tag: touched."},
		{"remove follow", "Run after somebody.", "wherever it appears.\n\nGone\n\n- Follow."},
		{"replace maneuver tag(target) { outcome waved otherwise }", "Touch somebody.", "### ★ Tag"},
		{"# Ours.\namend family run { replace requires fit: true else \"no\" }", "You are fresh.", "requires fit: true"},
	} {
		text := plain(t, load(t, c.house), handout.Options{})
		assert.Contains(t, text, c.instead, c.house)
		assert.NotContains(t, strings.ReplaceAll(text, "Originally: "+c.comment, ""), c.comment, c.house)
	}
}

func TestChangesCoverEveryHouseRuleInTheStack(t *testing.T) {
	rules := load(t, "replace reach = 3\namend enum Pace { brisk }",
		"amend maneuver tag {\n# You fall.\noutcome tripped before touched when effort > 9\n}")
	changes := plain(t, rules, handout.Options{OnlyChanges: true})
	for _, want := range []string{
		"| Reach | 2 | 3 |", "★ Tripped. You fall. (comes before Touched)", "brisk", "Credit where it is due.",
	} {
		assert.Contains(t, changes, want)
	}
	assert.NotContains(t, changes, "Hills")
	assert.Contains(t, plain(t, load(t, ""), handout.Options{OnlyChanges: true}), "Nothing differs for players.")
}

func TestChancesReachMovesThatNeedASetup(t *testing.T) {
	ada := interpreter.Combatant{ID: "ada", Sheet: map[string]int{"speed": 7}}
	encounter, err := load(t).Encounter(ada, interpreter.Combatant{ID: "bob"})
	require.NoError(t, err)
	text := plain(t, encounter.Ruleset(), handout.Options{Encounter: encounter})
	assert.Contains(t, text, "### ada against bob\n\n- Follow. close 50% · lost 50%\n")
	assert.Contains(t, text, "- Tag. touched 75% · missed 25% (after ada's follow)\n")
	assert.Contains(t, text, "- Tag. touched 25% · missed 75% (after bob's follow)\n")
	assert.Contains(t, plain(t, load(t, "modifier keen on tag.effort: +1"), handout.Options{Encounter: encounter}), "touched 50%")
}

func TestUsersTextStaysText(t *testing.T) {
	const comment = "# <script>x</script> | [a](http://b) *c* \x1b[2J\x01\n"
	rules := load(t, comment+"threshold odd = 1\nruleset \"</title><b>&\"\nrule loud on tag { say \"`<i>\" }")
	page, err := handout.HTML(rules, handout.Options{})
	require.NoError(t, err)
	assert.Contains(t, page, "<title>&lt;/title&gt;&lt;b&gt;&amp;</title>")
	assert.Contains(t, page, "<td>&lt;script&gt;x&lt;/script&gt; | [a](http://b) *c* \uFFFD[2J\uFFFD</td>")
	assert.Contains(t, page, "`&lt;i&gt;")
	text, err := handout.Markdown(rules, handout.Options{})
	require.NoError(t, err)
	assert.Contains(t, text, `| \<script\>x\</script\> \| \[a\](http:/\/b) \*c\* `+"\uFFFD"+`\[2J`)
	assert.Contains(t, text, "`` rule loud on tag { say \"`<i>\" } ``")
}

func TestEveryShippedHandout(t *testing.T) {
	uncommented := regexp.MustCompile("`(maneuver|requires|modifier|outcome) .*|Originally: .*")
	removals := regexp.MustCompile(`Gone\*?\n\n(- .*\n)+`) // which have only their original comments
	for _, entry := range rulesets.Catalog() {
		if entry.Kind == rulesets.Encounter {
			continue
		}
		rules, err := interpreter.Loader{}.Load(entry.Name)
		require.NoError(t, err)
		text := plain(t, rules, handout.Options{})
		assert.NotContains(t, text, "Nothing differs", entry.Name)
		assert.Empty(t, uncommented.FindAllString(removals.ReplaceAllString(text, ""), -1),
			"%s: these need a comment of their own, for players", entry.Name)
		assert.Equal(t, entry.Kind == rulesets.HouseRule, strings.Contains(text, "## What differs"), entry.Name)
		assert.Equal(t, entry.System == "5e", strings.Contains(text, "Creative Commons"), entry.Name)
	}
}
