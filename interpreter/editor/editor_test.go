package editor_test

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/rulesets"
)

const house = "extends \"./bout.rules\"\n"

// open analyzes ours.rules beside the example rules, and gives the offset that ‸ marks.
func open(t require.TestingT, marked string) (*editor.Document, int) {
	before, after, _ := strings.Cut(marked, "‸")
	loader := interpreter.Loader{Disk: true, Texts: map[string]string{"../../testdata/examples/ours.rules": before + after}}
	d, err := new(editor.Workspace).Open(context.Background(), loader, "../../testdata/examples/ours.rules")
	require.NoError(t, err)
	return d, len(utf16.Encode([]rune(before)))
}

func TestCompletion(t *testing.T) {
	for _, c := range []struct{ text, first, has, lacks string }{
		{"‸", "", "modifier replace amend", "grip"},
		{"replace ‸", "", "size_bonus dazed score", "grapple"},
		{"replace si‸", "", "size_bonus", "grapple"},
		{"replace score ‸", "", "grip defense", "size_bonus"},
		{"replace score grip(who, foe) = ‸", "", "previous who foe size_bonus", "actor"},
		{"remove ‸", "", "two_handed grapple", ""},
		{"amend ‸", "", "maneuver enum", "score"},
		{"amend maneuver ‸", "", "pin", "grip"},
		{"amend maneuver pin {\n  remove ‸\n}", "", "grounded holding resisted", "missed"},
		{"amend maneuver pin {\n  outcome x before ‸\n}", "", "held_down", "missed"},
		{"amend maneuver pin {\n  outcome x when ‸", "", "result target actor hp_left", "attack"},
		{"amend maneuver pin {\n  ‸\n}", "", "requires outcome", "stat"},
		{"modifier x on ‸", "", "grip strangle.squeeze", "size_bonus"},
		{"modifier x on grip, ‸", "", "defense", "size_bonus"},
		{"modifier x on strangle.‸", "squeeze", "", "choked ST"},
		{"modifier x on grip: ‸", "who", "foe times", "actor"},
		{"modifier x on grip: -2 when who.‸", "", "ST posture", "grip"},
		{"modifier x on grip: -2\n  when foe.posture is ‸", "standing", "prone foe", ""},
		{"modifier x on grip: -2 when who ‸", "holds", "and", "ST"},
		{"modifier x on grip: -2 when hold(who, foe).‸", "pinned", "", "ST"},
		{"rule x on ‸", "", "turn_start injure pin.held_down", "grip"},
		{"rule x on pin.‸", "held_down", "resisted", "result"},
		{"rule x on injure {\n  ‸", "who", "amount let injure", "outcome"},
		{"rule x on turn_end {\n  who.stunned = ‸\n}", "true", "who", ""},
		{"rule x on turn_end {\n  start ‸\n}", "hold", "", "who"},
		{"rule x on turn_end {\n  say \"{who.‸\"\n}", "", "ST", "grip"},
		{"rule x on turn_end {\n  say \"hello ‸\"\n}", "", "", "who ST"},
		{"forbid x on ‸", "", "pin follow_up all", "grip"},
		{"maneuver x(target) is ‸", "follow_up", "", "pin"},
		{"maneuver x(victim) {\n  let a = 1\n  let b = ‸\n}\nthreshold late = 1", "actor", "victim a late", "target"},
		{"state x: ‸", "Posture", "int", "grip"},
		{"state x = Posture.‸", "standing", "prone", "ST"},
		{"tactic x {\n  ‸\n}", "", "pin pass choose", "grip"},
		{"tactic x {\n  pin ‸\n}", "", "foe when", "grip"},
		{"test \"x\" {\n  given ada with ‸", "", "ST side", "grip"},
		{"test \"x\" {\n  given ada\n  do ada ‸", "grapple", "pass", "grip"},
		{"test \"x\" {\n  given ada\n  expect outcome ‸", "", "thrown", "grip"},
		{"modifier x on grip: -2 when who.ST >\n  ‸", "who", "size_bonus", "modifier"},
		{"modifier x on grip: max(1,\n  2 +\n  ‸", "who", "size_bonus", "modifier"},
		{"rule x on turn_end {\n  say “{‸", "who", "size_bonus", "and"},
		{"hidden ‸", "state", "rule", "let"},
		{"hidden shared state x: ‸", "Posture", "int", ""},
		{"maneuver x {\n  ‸", "", "cost hidden", ""},
		{"maneuver x {\n  option n = 1\n  cost ‸", "", "n size_bonus", "and"},
		{"maneuver x(target) is follow_up {\n  remove ‸", "", "holding", "grip"},
		{"rule x ‸", "on", "before", ""},
		{"rule x before ‸", "", "pin follow_up", "grip turn_start"},
		{"hidden rule x before pin {\n  ‸", "actor", "target spoil do", "return"},
		{"rule x before pin {\n  do target ‸", "grapple", "", "grip"},
		{"rule x before pin {\n  if outcome(‸", "", "pin.held_down", "grip"},
		{"rule x before pin {\n  if outcome(pin.‸", "held_down", "", "ST"},
		{"rule x on pin {\n  end ‸", "hold", "turn", ""},
		{"rule x on pin {\n  actor.stunned = true until end of next round or ‸", "longer", "", "grip"},
		{"define x(who) {\n  let dice = roll ‸", "each", "who", ""},
		{"define x(who) {\n  let hand = roll each 3d6 by who\n  return sum(die for die in ‸", "everyone", "hand", "grip"},
		{"define x(who) {\n  let hand = roll each 3d6 by who\n  return hand.‸", "", "count", ""},
		{"shared state dark = false\nstat gap(a, b) = 0\ndefine x(who) = ‸", "", "dark gap", "ST"},
		{"shared state dark = false\nstat gap(a, b) = 0\ndefine x(who) = who.‸", "", "ST", "dark gap"},
		{"stat gap(a, b) = 0\ntest \"x\" {\n  given ‸", "gap", "", "ST"},
		{"modifier half on grip: times 1/2 rounded up\nmodifier x on grip: times 2 after ‸", "half", "", "dazed grip"},
		{"modifier x on grip: times 2 ‸", "rounded", "after before when", ""},
		{"tactic calm { pass }\ntactic x {\n  follow ‸", "", "calm", "pin"},
		{"# replace ‸", "", "", "size_bonus replace"},
		{"threshold ‸", "", "", "size_bonus"},
		{"maneuver x {\n  let a = (\nreplace ‸", "", "size_bonus", ""},
		{"# 😀\r\nmodifier x on grip: -2 when who.S‸", "", "ST", ""},
	} {
		d, at := open(t, house+c.text)
		var labels []string
		for _, item := range d.Complete(at).Items {
			labels = append(labels, item.Label)
		}
		if c.first != "" && assert.NotEmpty(t, labels, c.text) {
			assert.Equal(t, c.first, labels[0], c.text)
		}
		assert.Subset(t, labels, strings.Fields(c.has), c.text)
		for _, label := range strings.Fields(c.lacks) {
			assert.NotContains(t, labels, label, c.text)
		}
	}
}

func TestCompletionOfPaths(t *testing.T) {
	d, at := open(t, `extends "gu‸`)
	completion := d.Complete(at)
	assert.Equal(t, []int{9, 11}, []int{completion.Start.Offset, completion.End.Offset})
	assert.Contains(t, completion.Items, editor.Item{Label: "gurps", Kind: "ruleset", Detail: "shipped ruleset"})
	assert.Contains(t, completion.Items, editor.Item{Label: "./bout.rules", Kind: "file"})
	assert.NotContains(t, completion.Items, editor.Item{Label: "./ours.rules", Kind: "file"})
}

func TestDiagnostics(t *testing.T) {
	for text, want := range map[string]string{
		"replace size_bonus = 2":                    "",
		"# 😀\r\nreplace size_bonsu = 2":             "error 2:8",
		"threshold idle = 2":                        "warning 1:10",
		"test \"😀\" { expect nobody.ST == 1 }":      "error 1:19",
		"remove hp_left":                            "error 1:",
		"include \"./none.rules\"":                  "error 1:8",
		"threshold x = \uFFFD":                      "error 1:14",
		"modifier x on grip: -2 when who.stunned +": "error 1:",
	} {
		d, _ := open(t, house+text)
		got := ""
		for _, problem := range d.Diagnostics() {
			kind := map[bool]string{true: "warning", false: "error"}[problem.Warning]
			got += fmt.Sprintf("%s %d:%d;", kind, problem.Start.Line, problem.Start.Character)
		}
		assert.True(t, strings.HasPrefix(got, want) && (got == "") == (want == ""), "%q gave %q", text, got)
	}
}

func TestAnIncludedFileIsSeenThroughItsRuleset(t *testing.T) {
	loader := interpreter.Loader{Texts: map[string]string{
		"game/game.rules":       "play in turns\nstat size = 1\ninclude \"./topic.rules\"",
		"game/topic.rules":      "# For hosts.\ndefine big(who) = who.size > 1\ninclude \"./tests/size.rules\"",
		"game/tests/size.rules": "test \"size\" {\n  given ada\n  expect big(ada) and ada.sise == 1\n}",
	}}
	diagnostics := func(file string) []editor.Diagnostic {
		d, err := new(editor.Workspace).Open(t.Context(), loader, file)
		require.NoError(t, err)
		return d.Diagnostics()
	}
	assert.Empty(t, diagnostics("game/topic.rules"))
	require.Len(t, diagnostics("game/tests/size.rules"), 1)
	assert.Contains(t, diagnostics("game/tests/size.rules")[0].Hint, "size")

	loader.Texts["game/topic.rules"] = "define big(who) = who.girth"
	outer := diagnostics("game/game.rules")
	require.Len(t, outer, 1)
	assert.Equal(t, 2, outer[0].Start.Line)
	assert.Contains(t, outer[0].Message, "in topic.rules, line 1: ")
}

func TestEveryShippedFileIsClean(t *testing.T) {
	var w editor.Workspace
	require.NoError(t, fs.WalkDir(rulesets.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".rules") {
			d, err := w.Open(t.Context(), interpreter.Loader{}, "@"+name)
			require.NoError(t, err)
			assert.Empty(t, d.Diagnostics(), name)
		}
		return err
	}))
}

func TestHover(t *testing.T) {
	d, at := open(t, house+"replace size_‸bonus = previous + 2")
	hover := d.Hover(at)
	require.NotNil(t, hover)
	hover.Range = editor.Range{}
	assert.Equal(t, editor.Hover{
		Kind: "threshold", Declaration: "threshold size_bonus = 3", Doc: "What each step of size is worth in a pin.", Value: "5",
		History: []string{"ours.rules:2: replace size_bonus = previous + 2"},
	}, *hover)

	d, at = open(t, house+"modifier x on grip: f‸oe.ST")
	assert.Equal(t, "parameter", d.Hover(at).Kind)
	assert.Nil(t, d.Hover(at-17))
}

func places(locations []editor.Location) (list []string) {
	for _, l := range locations {
		list = append(list, fmt.Sprintf("%s:%d", l.File[strings.LastIndex(l.File, "/")+1:], l.Start.Line+1))
	}
	return list
}

func TestDefinitionAndReferences(t *testing.T) {
	d, at := open(t, house+"replace score defense(who) = 9\nmodifier x on def‸ense: 1")
	assert.Equal(t, []string{"bout.rules:50", "ours.rules:2"}, places(d.Definition(at)))
	assert.Equal(t, []string{"bout.rules:55", "bout.rules:56", "bout.rules:76", "ours.rules:2", "ours.rules:3"},
		places(d.References(at, false)))
	assert.Len(t, d.References(at, true), 6)

	d, at = open(t, house+"amend maneuver pin {\n  remove groun‸ded\n}")
	assert.Equal(t, []string{"bout.rules:97"}, places(d.Definition(at)))

	d, at = open(t, "extends \"gu‸rps\"\ndefine x(who) = who.ST")
	assert.Equal(t, "@gurps/gurps.rules", d.Definition(at)[0].File)
	assert.Equal(t, "@gurps/sheet.rules", d.Definition(d.Offset(1, 21))[0].File)
}

func TestFollowAndAfterLeadToTheirNames(t *testing.T) {
	d, at := open(t, house+"tactic calm { pass }\ntactic x { follow ca‸lm }")
	assert.Equal(t, []string{"ours.rules:2"}, places(d.Definition(at)))
	d, at = open(t, house+"modifier a on grip: times 2\nmodifier b on grip: times 3 after ‸a")
	assert.Equal(t, "modifier a on grip: times 2", d.Hover(at).Declaration)
}

func TestRename(t *testing.T) {
	const family = "family f { score ‸s = 1 }\nmaneuver m is f {\n replace score s = previous + 1\n" +
		" outcome o when s > 1\n outcome p otherwise\n}\n"
	for _, c := range []struct{ text, name, want string }{
		{"tactic ‸calm { pass }\ntactic x { follow calm }\ntest \"t\" { given ada with tactic = calm }", "cool", "2 3 4"},
		{"modifier a on grip: times 2\nmodifier b on grip: times 3 after ‸a", "first", "2 3"},
		{"relation ‸lead(a leads b)\ndefine x(a, b) = a leads b\ndefine y(a, b) = lead(a, b)", "guide", "2 4"},
		{"hidden shared state dark = false\nrule r on pin { ‸dark = not dark }", "night", "2 3 3"},
		{"stat ‸gap(a, b) = 0\ntest \"t\" {\n given ada\n given bob\n" +
			" given gap(ada, bob) = 1\n expect gap(ada, bob) == 1\n}", "far", "2 6 7"},
		{"maneuver m {\n option n = 1\n cost ‸n\n outcome o otherwise\n}", "effort", "3 4"},
		{family + "modifier x on f.s: 1", "total", "2 4 5 8"},
		{"define x(who) = who.‸ST", "might", "only build on"},
		{"threshold ‸a = 1", "size_bonus", "would have an error"},
		{"threshold a = 1\ndefine x(‸n: int) = n + a", "a", "already means something else"},
		{"threshold ‸a = 1", "2d6", "cannot be a name"},
		{"threshold ‸a = missing", "b", "mend the errors"},
		{"threshold a = ‸1", "b", "no declared name"},
	} {
		d, at := open(t, house+c.text)
		edits, err := d.Rename(at, c.name)
		if err != nil {
			assert.ErrorContains(t, err, c.want, c.text)
		} else {
			assert.Equal(t, c.want, strings.ReplaceAll(strings.Join(places(edits), " "), "ours.rules:", ""), c.text)
		}
	}
}

func TestHalfTypedTextIsAnsweredWithinItsBounds(t *testing.T) {
	words := strings.Fields(`replace amend remove maneuver rule modifier test tactic relation enum start given do on with is before
		pin grip hold who size_bonus . , : = ( ) [ ] { } " # \ 😀 1`)
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom(append(words, "\n", "\n", "\r\n")), 0, 10).Draw(t, "pieces")
		d, _ := open(t, house+strings.Join(pieces, " "))
		end := d.Whole().End.Offset
		for at := -1; at <= end+1; at++ {
			assert.LessOrEqual(t, d.Complete(at).Start.Offset, max(at, 0))
			d.Hover(at)
			d.Definition(at)
		}
		for _, problem := range d.Diagnostics() {
			assert.LessOrEqual(t, problem.End.Offset, end)
		}
	})
}

func BenchmarkKeystroke(b *testing.B) {
	var w editor.Workspace
	for i := 0; b.Loop(); i++ {
		text := fmt.Sprintf("extends \"gurps\"\ndefeat x(who) when who.ST > %d", i)
		d, err := w.Open(b.Context(), interpreter.Loader{Texts: map[string]string{"ours.rules": text}}, "ours.rules")
		require.NoError(b, err)
		require.Empty(b, d.Diagnostics())
	}
}
