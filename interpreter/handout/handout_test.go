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
relation chase(hunter chases prey) { gap = 0 }
threshold reach = 2
define can_run(who) = not who.tired
score dash(who) = who.speed
# Hills are slow.
modifier uphill on dash: -reach when who.tired
maneuver tag(target) {
  option wild = false
  requires fit: not wild or can_run(actor) else "no"
  let margin = roll 2d6 by actor + dash(actor) - dash(target)
  outcome touched when margin > reach * 2 { actor.points += 1 }
  outcome missed otherwise
}
`

func load(t *testing.T, house string) *interpreter.Ruleset {
	t.Helper()
	rules, err := interpreter.Loader{Texts: map[string]string{"base.rules": base, "ours.rules": "extends \"./base.rules\"\n" + house}}.Load("ours.rules")
	require.NoError(t, err)
	return rules
}

// plain is a handout without its emphasis.
func plain(t *testing.T, rules *interpreter.Ruleset, options handout.Options) string {
	t.Helper()
	text, err := handout.Markdown(rules, options)
	require.NoError(t, err)
	return strings.NewReplacer("*", "", `\`, "").Replace(text)
}

func TestExpressionsReadAsEnglish(t *testing.T) {
	for expression, english := range map[string]string{
		"who.speed + reach * 3":                                           "your speed + 6.",
		"who.speed - (foe.speed - 1)":                                     "your speed − (the foe's speed − 1).",
		"(who.speed + 1) * 2":                                             "(your speed + 1) × 2.",
		"who.speed / (foe.speed * 2)":                                     "your speed ÷ (the foe's speed × 2).",
		"-(who.speed + 1)":                                                "−(your speed + 1).",
		"max(1, floor(who.speed / 2))":                                    "your speed ÷ 2, rounded down, but at least 1.",
		"ceil(max(1, who.speed) / 2) + 1":                                 "((your speed, but at least 1) ÷ 2, rounded up) + 1.",
		"min(who.speed, foe.speed)":                                       "the lower of your speed and the foe's speed.",
		"abs(who.speed)":                                                  "your speed, ignoring its sign.",
		"if who.tired then 1 else 2":                                      "1 if you are tired; otherwise 2.",
		"roll 2d20 keep highest 1 by foe":                                 "the foe's roll of 2d20 keeping the highest 1.",
		"roll (who.speed)d6 by who":                                       "your roll of as many d6 as your speed.",
		"count(x for x in everyone if x chases who)":                      "1 for each x where the x chases you.",
		"not (who.tired or foe.speed > 3)":                                "if you are not tired and the foe's speed is at most 3.",
		"who.tired and (foe.tired or not can_run(foe))":                   "if you are tired and (the foe is tired or the foe cannot run).",
		"not anyone chases who":                                           "if nobody chases you.",
		"not who chases foe and not foe chases who":                       "if you do not chase the foe and the foe does not chase you.",
		"all(x.tired for x in everyone if allied(x, who))":                "if there is nobody (the x) such that the x is on the same side as you and the x is not tired.",
		"not all(x.speed < 3 for x in everyone)":                          "if there is someone (the x) such that the x's speed is at least 3.",
		"chase(who, foe).gap not in (1, 2)":                               "if the gap of your chase on the foe is not 1 or 2.",
		"(if who.tired then Pace.slow else Pace.fast) < Pace.fast":        "is listed before fast.",
		"who is not foe":                                                  "if you are not the foe.",
		"sum(x.speed for x in everyone) + min(x.speed for x in everyone)": "(the x's speed, added up for each x) + (the lowest value of the x's speed for each x).",
	} {
		assert.Contains(t, plain(t, load(t, "define it(who, foe) = "+expression), handout.Options{OnlyChanges: true}), english, expression)
	}
}

func TestStatementsAndTablesReadAsEnglish(t *testing.T) {
	text := plain(t, load(t, `
rule rest on turn_end when who.tired {
  who.tired = false until start of who's next turn
  who.points -= reach for 3 more rounds
  for other in everyone if other chases who { end chase(other, who) }
  if who.points == 0 { say "{who} rests" } else { act_up(who, 1) }
}
effect act_up(who, by_how_much: int) { who.points = by_how_much until end of this round }
table luck(share: fraction): int {
  ..<0.5: -1
  0.5..1: 0
  1..: reach
}
modifier halved on dash: times 1/2 rounded up
modifier lucky on dash: -1d4`), handout.Options{})
	for _, english := range []string{
		"As your turn ends, if you are tired:",
		"You are no longer tired, until the start of your next turn.",
		"Your points goes down by 2, for 3 more rounds.",
		"For each other where the other chases you: the other no longer chases you.",
		"If your points is 0: the GM says “[your name] rests”.",
		"Otherwise: apply act up to you (by how much: 1).",
		"| Share | under 0.5 | 0.5 to 1 | over 1 |\n|---|---|---|---|\n| Luck | −1 | 0 | 2 |",
		"| Uphill. Hills are slow. | dash | −2 | you are tired |",
		"| × 0.5, rounded up | always |", "| −1d4 | always |",
		"If you chose wild, then you can run.",
		"2. If margin is more than 4, the result is touched: your points goes up by 1.",
		"Credit where it is due.",
	} {
		assert.Contains(t, text, english)
	}
}

func TestAHouseRuleLeadsWithWhatDiffers(t *testing.T) {
	rules := load(t, `replace reach = 3
remove uphill
amend maneuver tag { outcome tripped before touched when margin > 9 }
replace score dash(who) = previous + 1`)
	changes := plain(t, rules, handout.Options{OnlyChanges: true})
	assert.True(t, strings.HasPrefix(plain(t, rules, handout.Options{}), changes))
	for _, english := range []string{
		"| Reach | 2 | 3 |", "### Gone\n\n- Uphill. Hills are slow.", "before “touched”: If margin is more than 9",
		"Was: Your dash is your speed.\n  - Now: Your dash is your speed + 1.",
	} {
		assert.Contains(t, changes, english)
	}
	assert.NotContains(t, changes, "can run")
}

func TestUsersTextStaysText(t *testing.T) {
	rules := load(t, "# <script>x</script> | [a](http://b) *c* \x1b[2J\x01\nthreshold odd = 1\nruleset \"</title><b>&\"")
	page, err := handout.HTML(rules, handout.Options{})
	require.NoError(t, err)
	assert.Contains(t, page, "<title>&lt;/title&gt;&lt;b&gt;&amp;</title>")
	assert.Contains(t, page, "<td>&lt;script&gt;x&lt;/script&gt; | [a](http://b) *c* \uFFFD[2J\uFFFD</td>")
	text, err := handout.Markdown(rules, handout.Options{})
	require.NoError(t, err)
	assert.Contains(t, text, `| \<script\>x\</script\> \| \[a\](http:/\/b) \*c\* `+"\uFFFD"+`\[2J`)
}

func TestEveryShippedHandoutIsFreeOfSourceCode(t *testing.T) {
	sourceCode := regexp.MustCompile(`([_{}\x00-\x09]|[=!<>]=|you's).*`)
	for _, entry := range rulesets.Catalog() {
		if entry.Kind == rulesets.Encounter {
			continue
		}
		rules, err := interpreter.Loader{}.Load(entry.Name)
		require.NoError(t, err)
		text := plain(t, rules, handout.Options{})
		assert.Empty(t, sourceCode.FindAllString(text, 3), entry.Name)
		assert.Equal(t, entry.Kind == rulesets.HouseRule, strings.Contains(text, "## What differs"), entry.Name)
		assert.Equal(t, entry.System == "5e", strings.Contains(text, "Creative Commons"), entry.Name)
	}
}
