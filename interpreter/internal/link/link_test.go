package link

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
)

const base = `ruleset "Base"
play in turns { order = who.ST }
enum Pose = up | down
stat ST: 1..20 = 10
state pose: Pose = up
# The bonus.
threshold bonus = 3
define near(who) = any(other.ST > who.ST for other in everyone)
define margin(who, goal: int) {
  let total = roll 3d6 by who
  return goal - total
}
score guard(who) = who.ST
score grip(who) = who.ST
modifier low on guard: -3 when who.pose is down
modifier weak on guard, grip: times 1/2 rounded up when who.ST < 5
modifier capped on grip: at most 9
relation tie(a ties b) {
  tight = false
  while a.ST > 1
  while b.ST > 1
}
table harm(n: int): int {
  ..0: 0
  1..: 1
}
family blow(target) {
  score aim = actor.ST
}
maneuver shove(target) {
  requires upright: target.pose is up else "down"
  score push = actor.ST
  outcome felled when push > 10
  outcome stood otherwise
}
maneuver kick(target) is blow {
  outcome done otherwise
}
modifier keen on kick.aim: +1
modifier strong on shove.push: +1
rule after on shove.felled, kick { actor.pose = up }
forbid tired on shove when actor.ST < 2 because "tired"
forbid floored on all except shove, kick when actor.pose is down because "down"
tactic plain {
  shove foe
  kick foe
}
test "of the base" { given ada }
`

const extends = "extends \"./base.rules\"\n"

func refsTo(names ...string) (refs []Ref) {
	for _, name := range names {
		refs = append(refs, Ref{Name: name})
	}
	return refs
}

// linked stacks the named texts, which may extend base.rules.
func linked(texts map[string]string, options Options, names ...string) (*Ruleset, dsl.Diagnostics) {
	all := map[string]string{"base.rules": base}
	for name, text := range texts {
		all[name] = text
	}
	return Link(Memory(all), refsTo(names...), options)
}

func find(r *Ruleset, name string) dsl.Decl {
	if at := slices.IndexFunc(r.Decls, func(decl dsl.Decl) bool { return nameOf(decl) == name }); at >= 0 {
		return r.Decls[at]
	}
	return nil
}

// assertHas checks that each declaration of want is in the ruleset, just as it is written.
func assertHas(t *testing.T, r *Ruleset, want string) {
	t.Helper()
	file, problems := dsl.Parse(&dsl.Source{Name: "want", Text: want})
	require.NoError(t, problems.Err())
	for _, decl := range file.Decls {
		got := find(r, nameOf(decl))
		assert.True(t, got != nil && dsl.Equal(decl, got), "want %s\ngot names %v", decl.Where().Text(), wordsOf(got))
	}
}

func wordsOf(node dsl.Node) (words []string) {
	dsl.Walk(node, func(node dsl.Node) bool {
		switch node := node.(type) {
		case *dsl.Name:
			words = append(words, node.Text)
		case *dsl.Number:
			words = append(words, node.Text())
		}
		return true
	})
	return words
}

func TestChanges(t *testing.T) {
	for name, c := range map[string]struct{ house, want, gone string }{
		"a threshold's value":   {house: "replace bonus = previous * 2", want: "threshold bonus = 3 * 2"},
		"a modifier's amount":   {house: "replace low = previous + 1", want: "modifier low on guard: -3 + 1 when who.pose is down"},
		"a factor stays one":    {house: "replace weak = 1/3", want: "modifier weak on guard, grip: times 1/3 rounded up when who.ST < 5"},
		"a sign makes it a sum": {house: "replace weak = -2", want: "modifier weak on guard, grip: -2 when who.ST < 5"},
		"a cap stays one":       {house: "replace capped = 10", want: "modifier capped on grip: at most 10"},
		"a default":             {house: "replace ST = 11", want: "stat ST: 1..20 = 11"},
		"the end of a range":    {house: "replace stat ST: 0..previous + 5 = previous", want: "stat ST: 0..20 + 5 = 10"},
		"the order of turns": {house: "replace play in turns { order = who.pose, previous }",
			want: "play in turns { order = who.pose, who.ST }"},
		"a threshold's kind": {house: "replace define bonus = previous + 1", want: "define bonus = 3 + 1"},
		"a condition": {house: "replace modifier low on grip: previous when previous or true",
			want: "modifier low on grip: -3 when who.pose is down or true"},
		"a condition not there": {house: "replace modifier keen on kick.aim: +2 when previous", want: "modifier keen on kick.aim: +2 when true"},
		"a loop around previous": {house: "replace define near(who) = all(previous for other in everyone)",
			want: "define near(who) = all(any(other.ST > who.ST for other in everyone) for other_ in everyone)"},
		"a loop takes the old name": {
			house: "replace define near(x) = previous and any(who is x for who in everyone)",
			want:  "define near(who) = any(other.ST > who.ST for other in everyone) and any(who_ is who for who_ in everyone)",
		},
		"renamed parameters": {
			house: "replace score guard(x) = previous - x.ST\nmodifier mine on guard: x.ST",
			want:  "score guard(who) = who.ST - who.ST\nmodifier mine on guard: who.ST\nmodifier low on guard: -3 when who.pose is down",
		},
		"removing a score": {house: "remove guard", gone: "guard low", want: "modifier weak on grip: times 1/2 rounded up when who.ST < 5"},
		"removing a maneuver": {house: "remove maneuver shove", gone: "shove strong tired", want: `rule after on kick { actor.pose = up }
			forbid floored on all except kick when actor.pose is down because "down"
			tactic plain { kick foe }`},
		"removing a family's score": {house: "amend family blow { remove aim }", gone: "keen"},
		"removing an outcome": {house: "amend maneuver shove { remove outcome felled }",
			want: "rule after on kick { actor.pose = up }"},
		"aiming at what one removes": {house: "remove guard\nmodifier mine on guard: +1", want: "modifier mine on guard: +1"},
		"declaring what one removes": {house: "score guard(x) = 1\nremove guard\nmodifier mine on guard: +1", gone: "low",
			want: "score guard(x) = 1\nmodifier mine on guard: +1"},
		"an enum and a state of a name": {house: "remove Pose", gone: "Pose", want: "state pose: Pose = up"},
		"an enum":                       {house: "amend enum Pose { flat | low before down }", want: "enum Pose = up | low | down | flat"},
		"a table": {house: "amend table harm {\nreplace ..0: previous - 1\nremove 1..\n1..2: 1\n3..: 2\n}",
			want: "table harm(n: int): int {\n..0: 0 - 1\n1..2: 1\n3..: 2\n}"},
		"a tactic": {house: "amend tactic plain {\npass when true\nremove shove\nkick foe when false\n}",
			want: "tactic plain {\npass when true\nkick foe when false\nkick foe\n}"},
		"a relation": {
			house: "amend relation tie {\nknots = 0\nreplace tight = true\nreplace while previous or tight\n}",
			want:  "relation tie(a ties b) {\ntight = true\nknots = 0\nwhile (a.ST > 1 and b.ST > 1) or tight\n}",
		},
		"a maneuver": {
			house: `amend maneuver shove {
				outcome tied when push == 10
				let edge = push - 10
				outcome flung before felled when edge > 5
				requires near: true else "far"
				replace outcome felled when previous and edge > 1
			}`,
			want: `maneuver shove(target) {
				requires upright: target.pose is up else "down"
				score push = actor.ST
				let edge = push - 10
				requires near: true else "far"
				outcome flung when edge > 5
				outcome felled when push > 10 and edge > 1
				outcome tied when push == 10
				outcome stood otherwise
			}`,
		},
		"a family's parts are left to the checker": {
			house: "amend maneuver kick {\nreplace score aim = previous + 1\nlet luck before aim = 1\n}",
			want:  "maneuver kick(target) is blow {\nlet luck before aim = 1\noutcome done otherwise\nreplace score aim = previous + 1\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cache := new(Cache)
			r, problems := linked(map[string]string{"ours.rules": extends + c.house}, Options{Cache: cache}, "ours.rules")
			require.NoError(t, problems.Err())
			assertHas(t, r, c.want)
			for name := range strings.FieldsSeq(c.gone) {
				assert.Nil(t, find(r, name), name)
				assert.Contains(t, r.Removed, name)
			}
			for key, kept := range cache.files {
				again, _ := dsl.Parse(&dsl.Source{Text: kept.text})
				assert.True(t, dsl.Equal(again, kept.parse().file), "linking changed the tree of %s", key)
			}
		})
	}
}

func TestPreviousCallsWhatHadABlock(t *testing.T) {
	r, problems := linked(map[string]string{"ours.rules": extends + "replace define margin(x, n: int) = previous + previous(x, 1)"},
		Options{}, "ours.rules")
	require.NoError(t, problems.Err())
	const kept = "margin (previous 1)"
	assert.Equal(t, map[string]bool{kept: true}, r.Hidden)
	assert.Len(t, find(r, kept).(*dsl.Define).Body, 2)
	assert.Equal(t, []string{kept, "who", "goal", kept, "who", "1"}, wordsOf(find(r, "margin").(*dsl.Define).Value))
}

func TestAFamilysPartIsReplacedTwice(t *testing.T) {
	r, problems := linked(map[string]string{
		"a.rules": extends + "amend maneuver kick { replace score aim = previous + 1 }",
		"b.rules": "extends \"./a.rules\"\namend maneuver kick { replace aim = previous * 2 }",
	}, Options{}, "b.rules")
	require.NoError(t, problems.Err())
	assertHas(t, r, "maneuver kick(target) is blow {\noutcome done otherwise\nreplace score aim = (previous + 1) * 2\n}")
	part, problem := Replaced(find(r, "blow").(*dsl.Maneuver).Parts[0], find(r, "kick").(*dsl.Maneuver).Parts[1].(*dsl.Replace))
	require.Nil(t, problem)
	assert.Equal(t, []string{"aim", "actor", "ST", "1", "2"}, wordsOf(part))
}

func TestMistakes(t *testing.T) {
	for house, want := range map[string]string{
		"threshold bonus = 2":                                  `put "replace" at the start`,
		"threshold Bonus = 2":                                  "only in letter case",
		"stat shove = 2":                                       "already the name of a maneuver",
		"stat a = 1\nstat a = 2":                               "declared twice",
		"replace bonsu = 2":                                    `did you mean "bonus"?`,
		"replace BONUS = 2":                                    `did you mean "bonus"?`,
		"replace threshold brand_new = 2":                      `without "replace"`,
		"replace bonus = 1\nreplace bonus = 2":                 "replaces \"bonus\" twice",
		"replace shove = 2":                                    "no single value",
		"replace bonus = times 2":                              "only a modifier",
		"replace stat shove = 2":                               `"shove" is a maneuver, not a stat`,
		"replace score guard = previous":                       "needs the parameters",
		"remove bonus\nreplace bonus = 1":                      "was removed",
		"remove stat bonus":                                    "a threshold, not a stat",
		"amend maneuver blow { free }":                         `write "family" in place of "maneuver"`,
		"amend maneuver shove { remove outcome feled }":        `did you mean "felled"?`,
		"amend maneuver shove { let x before nothing = 1 }":    "it has: upright; push",
		"amend maneuver shove { score push = 1 }":              "the maneuver shove already has",
		"amend table harm { replace 5: 1 }":                    "it has: ..0; 1..",
		"amend tactic plain { remove kik }":                    `did you mean "kick"?`,
		"replace rule after on kick { actor.pose = previous }": "nothing to stand for",
		"ruleset \"A\"\nruleset \"B\"":                         "already has a title",
	} {
		_, problems := linked(map[string]string{"ours.rules": extends + house}, Options{}, "ours.rules")
		if assert.Len(t, problems, 1, house) {
			assert.ErrorContains(t, problems, want, house)
			assert.Equal(t, "ours.rules", problems[0].Span.Source.Name)
		}
	}
}

func TestUnrelatedHouseRules(t *testing.T) {
	const newOutcome = "amend maneuver shove { outcome %s when true }"
	for _, c := range []struct {
		a, b     string
		conflict bool
		mend     string
	}{
		{a: "replace bonus = 1", b: "replace threshold bonus = 2", conflict: true, mend: "replace bonus = 5"},
		{a: "replace bonus = previous + 1", b: "replace threshold bonus = previous + 1"},
		{a: "remove bonus", b: "remove threshold bonus"},
		{a: "remove bonus", b: "replace bonus = 1", conflict: true, mend: "replace bonus = 5"},
		{a: "stat luck = 1", b: "stat luck = 1"},
		{a: "stat luck = 1", b: "stat luck = 2", conflict: true, mend: "replace stat luck = 3"},
		{a: "remove shove", b: fmt.Sprintf(newOutcome, "x"), conflict: true, mend: "remove shove"},
		{a: "remove guard", b: "modifier mine on guard: +1"},
		{a: fmt.Sprintf(newOutcome, "x"), b: fmt.Sprintf(newOutcome, "y")},
		{a: fmt.Sprintf(newOutcome, "x"), b: fmt.Sprintf(newOutcome, "x")},
		{a: "amend maneuver shove { remove felled }", b: "amend maneuver shove { outcome x before felled when true }"},
		{a: "amend maneuver shove { replace push = 1 }", b: "amend maneuver shove { replace push = 2 }", conflict: true,
			mend: "amend maneuver shove { replace push = 3 }"},
		{a: "amend maneuver kick { replace aim = 1 }", b: "amend maneuver kick { remove aim }", conflict: true,
			mend: "amend maneuver kick { replace aim = 3 }"},
		{a: "amend relation tie { while tight }", b: "amend relation tie { replace while true }"},
		{a: "amend relation tie { replace while tight }", b: "amend relation tie { replace while true }", conflict: true,
			mend: "amend relation tie { replace while false }"},
		{a: "amend tactic plain { pass }", b: "amend tactic plain { kick foe when true }"},
		{a: "amend enum Pose { flat }", b: "amend enum Pose { low }"},
	} {
		t.Run(c.a+" and "+c.b, func(t *testing.T) {
			for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
				texts := map[string]string{
					"a.rules": extends + pair[0], "b.rules": extends + pair[1],
					"both.rules": "extends \"./a.rules\"\nextends \"./b.rules\"\n" + c.mend,
				}
				forward, problems := linked(texts, Options{}, "a.rules", "b.rules")
				if c.conflict {
					require.Len(t, problems, 1)
					assert.ErrorContains(t, problems, "a.rules:2:")
					assert.ErrorContains(t, problems, "b.rules:2:")
					_, problems = linked(texts, Options{}, "both.rules")
					assert.NoError(t, problems.Err())
					continue
				}
				require.NoError(t, problems.Err())
				backward, _ := linked(texts, Options{}, "b.rules", "a.rules")
				require.Len(t, backward.Decls, len(forward.Decls))
				for _, decl := range forward.Decls {
					assert.True(t, dsl.Equal(decl, find(backward, nameOf(decl))), nameOf(decl))
				}
			}
		})
	}
}

func TestPreviousDoesNotSettleAClash(t *testing.T) {
	_, problems := linked(map[string]string{
		"a.rules": extends + "replace bonus = 1", "b.rules": extends + "replace bonus = 2", "c.rules": "replace bonus = previous",
	}, Options{}, "a.rules", "b.rules", "c.rules")
	assert.ErrorContains(t, problems, `without "previous"`)
}

func TestStackWithSettings(t *testing.T) {
	r, problems := linked(map[string]string{
		"a.rules":   extends + "ruleset \"Ours\"\nreplace bonus = previous + 1\ntest \"of a\" { given ada }",
		"top.rules": "replace bonus = previous * 2\nrule last on kick { actor.pose = up }",
	}, Options{Set: []*dsl.Source{{Name: "--set", Text: "BONUS = previous - 1"}, {Name: "--set", Text: "Low=-1"}}},
		"base.rules", "a.rules", "top.rules")
	require.NoError(t, problems.Err())
	assertHas(t, r, "threshold bonus = (3 + 1) * 2 - 1\nmodifier low on guard: -1 when who.pose is down")
	assert.Equal(t, "The bonus.", find(r, "bonus").Header().Doc)
	assert.Equal(t, "last", nameOf(r.Decls[len(r.Decls)-1]))
	assert.Equal(t, "Ours", r.Title)
	assert.Equal(t, refsTo("base.rules"), r.Bases)
	assert.Len(t, r.Sources, 3)
	assert.Equal(t, "of a", r.Tests[0].Name.Text)
	assert.Equal(t, "of the base", r.BaseTests[0].Name.Text)

	var history []string
	for _, change := range r.History("bonus") {
		history = append(history, fmt.Sprint(change.Verb, " in ", change.File, " ", change.Own))
	}
	want := []string{"declared in base.rules false", "replaced in a.rules true", "replaced in top.rules true", "replaced in --set true"}
	assert.Equal(t, want, history)
}

func TestBadSettings(t *testing.T) {
	for setting, want := range map[string]string{
		"bonus": "name=value", "bonus=": "name=value", "bonsu=1": `did you mean "bonus"?`, "st=1": "in the encounter", "bonus=1 +": "--set:1:",
	} {
		_, problems := linked(nil, Options{Set: []*dsl.Source{{Name: "--set", Text: setting}}}, "base.rules")
		assert.ErrorContains(t, problems, want, setting)
	}
}
